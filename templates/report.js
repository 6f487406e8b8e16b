// Filters, sorting, links and copy buttons. The page reads well without them.
"use strict";

const CHOICES = ["severity", "class", "kind", "status"];
/** So few resources are opened, since they are what was searched for. */
const FEW_RESOURCES = 3;

/** @param {Iterable<Element>} elements */
const lowerText = (elements) => [...elements].map((element) => element.textContent).join(" ").toLowerCase();

/**
 * Each bug and each row of the table by resource, with the text that a search looks in. Reproducers are left out,
 * since they all have the same words.
 */
function indexPage() {
  const bugs = [...document.querySelectorAll(".bug")].map((element) => ({
    element,
    text: lowerText(element.querySelectorAll(":scope > summary, .headline, dd, .stack, .sides tbody td")),
    about: lowerText(element.querySelectorAll(":scope > summary b, :scope > .body > dl code")),
  }));
  const byId = new Map(bugs.map((bug) => [bug.element.dataset.id, bug]));
  const resources = [...document.querySelectorAll(".resource")].map((element) => ({
    element,
    rows: [...element.querySelectorAll("tbody tr")].map((row) => {
      const bug = byId.get(row.dataset.bug);
      return { element: row, bug, text: `${lowerText([element.firstElementChild, ...row.children])} ${bug.about}` };
    }),
  }));
  return { bugs, resources };
}

/** @param {HTMLFormElement} form */
function enableFilters(form) {
  const { bugs, resources } = indexPage();
  const severities = [...form.elements.severity.options].map((option) => option.value);
  /** @type {Record<string, (a: HTMLElement, b: HTMLElement) => number>} */
  const orders = {
    rank: () => 0,
    harm: (a, b) => severities.indexOf(a.dataset.severity) - severities.indexOf(b.dataset.severity),
    resources: (a, b) => b.dataset.resources - a.dataset.resources,
    cases: (a, b) => b.dataset.cases - a.dataset.cases,
    title: (a, b) => a.querySelector("b").textContent.localeCompare(b.querySelector("b").textContent),
  };
  let sortedBy = "rank";

  function filter() {
    const words = form.elements.text.value.toLowerCase().split(/\s+/).filter(Boolean);
    const isFound = ({ text }) => words.every((word) => text.includes(word));
    const isChosen = ({ element }) => CHOICES.every((name) => ["", element.dataset[name]].includes(form.elements[name].value));
    const reaching = new Set();
    for (const { element, rows } of resources) {
      const fitting = rows.filter((row) => isChosen(row.bug) && isFound(row));
      for (const row of rows) row.element.hidden = !fitting.includes(row);
      for (const row of fitting) reaching.add(row.bug);
      element.hidden = fitting.length === 0;
    }
    for (const bug of bugs) bug.element.hidden = !(isChosen(bug) && (isFound(bug) || reaching.has(bug)));
    for (const section of document.querySelectorAll(".group, #resources")) {
      const count = section.querySelectorAll(":scope > details:not([hidden])").length;
      section.hidden = count === 0;
      section.querySelector(".count").textContent = count;
    }

    const [bugsShown, resourcesShown] = [bugs, resources].map((all) => all.filter(({ element }) => !element.hidden));
    const isFiltered = words.length > 0 || CHOICES.some((name) => form.elements[name].value);
    const inResources = resources.length > 0 ? `, on ${resourcesShown.length} of ${resources.length} resources` : "";
    form.elements.shown.value = isFiltered ? `${bugsShown.length} of ${bugs.length} shown${inResources}` : "";
    document.getElementById("no-match").hidden = bugsShown.length > 0;
    if (isFiltered && resourcesShown.length <= FEW_RESOURCES) resourcesShown.forEach(({ element }) => (element.open = true));
  }

  function sort() {
    if (sortedBy === form.elements.order.value) return;
    sortedBy = form.elements.order.value;
    for (const group of document.querySelectorAll(".group")) {
      group.append(...[...group.querySelectorAll(".bug")].sort((a, b) => orders[sortedBy](a, b) || a.dataset.rank - b.dataset.rank));
    }
  }

  function apply() {
    filter();
    sort();
  }

  /** The list has changed under the reader, who may be scrolled past its new end. */
  function applyAndShow() {
    apply();
    if (form.parentElement.getBoundingClientRect().top < 0) form.parentElement.scrollIntoView();
  }

  /** @param {Record<string, string | undefined>} choices */
  function choose(choices) {
    for (const name of ["text", ...CHOICES]) form.elements[name].value = choices[name] ?? "";
    applyAndShow();
  }

  form.addEventListener("input", applyAndShow);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("reset", (event) => {
    event.preventDefault();
    choose({});
  });
  const { more } = form.elements;
  more.addEventListener("click", () => (more.ariaExpanded = String(more.ariaExpanded !== "true")));
  for (const cell of document.querySelectorAll(".matrix a")) {
    cell.addEventListener("click", () => {
      more.ariaExpanded = "true";
      choose(cell.dataset);
    });
  }
  // A browser may restore the choices after the script has run.
  addEventListener("pageshow", apply);
  form.hidden = false;
  apply();
}

/** Opens what the address points to, even if a filter hides it. */
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const innermost = target?.closest("details");
  if (!innermost) return;
  if (target.closest("[hidden]")) document.forms.filters.reset();
  for (let folded = innermost; folded; folded = folded.parentElement.closest("details")) folded.open = true;
  innermost.scrollIntoView();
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
// A link to the address that the page already has changes no hash.
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && revealTarget());
revealTarget();
