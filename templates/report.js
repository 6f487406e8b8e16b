// Filters, links and copy buttons. The page reads well without them.
"use strict";

/** @param {HTMLFormElement} form */
function enableFilters(form) {
  const findings = [...document.querySelectorAll(".finding")];
  /** @type {Map<Element, string>} */
  const texts = new Map();

  /** Reproducers are left out, since they all have the same words. @param {Element} finding */
  function textOf(finding) {
    if (!texts.has(finding)) {
      const parts = finding.querySelectorAll(":scope > summary, dd, .sides tbody td");
      texts.set(finding, [...parts].map((part) => part.textContent).join(" ").toLowerCase());
    }
    return texts.get(finding);
  }

  function apply() {
    const words = form.elements.text.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const finding of findings) {
      const chosen = (name) => ["", finding.dataset[name]].includes(form.elements[name].value);
      const fits = ["severity", "class", "status"].every(chosen) && words.every((word) => textOf(finding).includes(word));
      finding.hidden = !fits;
    }
    for (const group of document.querySelectorAll(".group")) {
      const count = group.querySelectorAll(".finding:not([hidden])").length;
      group.hidden = count === 0;
      group.querySelector(".count").textContent = count;
    }
    form.elements.shown.value = `${findings.filter((finding) => !finding.hidden).length} of ${findings.length} shown`;
  }

  /** @param {{severity?: string, class?: string}} choices */
  function choose(choices) {
    for (const name of ["text", "severity", "class", "status"]) form.elements[name].value = choices[name] ?? "";
    apply();
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    choose({});
  });
  for (const cell of document.querySelectorAll(".matrix a")) cell.addEventListener("click", () => choose(cell.dataset));
  // A browser may restore the choices after the script has run.
  addEventListener("pageshow", apply);
  form.hidden = false;
  apply();
}

/** Opens what the address points to, even if a filter hides it. */
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const folded = target?.closest("details");
  if (!folded) return;
  if (folded.hidden) document.forms.filters.reset();
  folded.open = true;
  folded.scrollIntoView();
}

/** @param {Element} holder */
function addCopyButton(holder) {
  const code = holder.querySelector("code");
  const button = Object.assign(document.createElement("button"), { type: "button", className: "copy", textContent: "Copy" });
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP there is no clipboard to write to.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  code.parentElement.before(button);
}

if (document.forms.filters) enableFilters(document.forms.filters);
document.querySelectorAll(".file, .command").forEach(addCopyButton);
addEventListener("hashchange", revealTarget);
revealTarget();
