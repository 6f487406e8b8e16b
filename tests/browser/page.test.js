// report.html in a real browser. `.ci/page` runs this, with the binary in $BRIDGEFUZZ and the browser in $CHROMIUM.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = readFileSync(new URL("hostile.txt", import.meta.url), "utf8");
const CORPUS = fileURLToPath(new URL("../../corpus", import.meta.url));
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

const home = mkdtempSync(join(tmpdir(), "bridgefuzz-page-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: OFFLINE });
after(async () => {
  await browser.close();
  rmSync(home, { recursive: true });
});

/** @param {string} name */
const read = (name) => readFileSync(join(home, name), "utf8");

/** @param {string} id */
const witness = (id) => join(CORPUS, `witnesses/${id}.json`);

/** @param {...string} words */
function bridgefuzz(...words) {
  const { status, stderr } = spawnSync(process.env.BRIDGEFUZZ, words, { cwd: home, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
}

/** @param {string} folder */
const addressOf = (folder) => pathToFileURL(join(home, folder, "report.html")).href;

/** A real campaign, edited to have bugs of every status, the new one full of hostile text. */
function makeEditedReport() {
  bridgefuzz("run", "--cases=200", "--seed=1", "--shard=1/1", "--out=shard");
  const single = JSON.parse(read("shard/summary.json")).bugs.filter((bug) => bug.kind === "bug" && bug.findings.length === 1);
  const [fresh, accepted, fixed] = single.map((bug) => bug.findings[0]);
  const shard = JSON.parse(read("shard/shard.json"));
  const text = HOSTILE + "w".repeat(300);
  shard.settings.engines.bridge = text;
  shard.settings.accept = [{ id: accepted, reason: text, link: "javascript:alert(1)" }];
  shard.course.incidents = [{ engine: "bridge", cause: text, case: null, repeats: false }];
  for (const [, finding] of shard.leads.flatMap((lead) => lead.candidates)) {
    if (finding.id === fixed) finding.standing = "fixed";
    if (finding.id !== fresh) continue;
    Object.assign(finding, { id: "unexplained-1.crash", causes: [], known: false, step: 0, headline: [{ words: text }, { json: text }] });
    finding.site = { location: { file: text, function: text }, basis: "stack" };
    const stack = [{ function: "f", file: text, line: 1 }];
    finding.pulumi.steps[0] = { outcome: "crash", error: text, state: { [text]: text }, stack };
    finding.reproducers.push(["hostile.txt", text]);
  }
  writeFileSync(join(home, "shard/shard.json"), JSON.stringify(shard));
  bridgefuzz("merge", "shard", "--out=edited");
}

/** Its resources are alike, so that each bug reaches more of them than a finding names. */
function makeAudit() {
  const optional = (type) => ({ type, optional: true });
  const attributes = { id: { ...optional("string"), computed: true }, labels: optional(["map", "string"]) };
  const block_types = { network_interface_configuration: { nesting_mode: "set", max_items: 1, block: { attributes: { size: optional("number") } } } };
  const names = Array.from({ length: 12 }, (_, index) => `cloud_disk_${String(index).padStart(2, "0")}`);
  const resource_schemas = Object.fromEntries(names.map((name) => [name, { block: { attributes, block_types } }]));
  writeFileSync(join(home, "dump.json"), JSON.stringify({ provider_schemas: { cloud: { resource_schemas } } }));
  bridgefuzz("run", "--cases=1500", "--seed=1", "--schema=dump.json", "--out=audit");
}

makeEditedReport();
makeAudit();
const lostUpdate = ["--cases=100", "--seed=1", "--corpus", witness("refresh-forgets-defaults.action")];
bridgefuzz("run", "--cases=300", "--seed=1", "--canary", "--out=plain");
bridgefuzz("run", ...lostUpdate, "--bridge=model@v3.136.0", "--against=model@v3.120.0", "--out=regressed");
bridgefuzz("run", ...lostUpdate, "--against=model@v3.136.0", "--out=mended");
bridgefuzz("run", "--cases=600", "--seed=1", "--focus=default", "--state-from=model@v3.120.0", "--out=upgraded");
bridgefuzz("run", "--cases=0", "--corpus", join(CORPUS, "cases/sdkv2-empty-string.json"), "--out=empty");

/** Each kind of report, and what its heading says. */
const VERDICTS = {
  plain: /^Nothing new$/,
  "plain/canary": /^\d+ new bugs?$/,
  shard: /^Nothing new$/,
  edited: /^1 new bug$/,
  audit: /^Audit of cloud: \d+ known bugs/,
  regressed: /^1 regression since the model of bridge v3.120.0$/,
  mended: /^No regression since the model of bridge v3.136.0$/,
  upgraded: /on state from the model of bridge v3.120.0$/,
  empty: /^Nothing new$/,
};

/**
 * A test that also fails on any request, dialog, script error or console message.
 * @param {string} name
 * @param {string} folder
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: import("playwright-core").Page, summary: any) => Promise<void>} check
 */
function onPage(name, folder, options, check) {
  test(name, async () => {
    const page = await browser.newPage(options);
    /** @type {string[]} */
    const noise = [];
    page.on("request", (request) => request.url().startsWith(addressOf(folder)) || noise.push(request.url()));
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.on("dialog", (dialog) => noise.push(dialog.message()) && dialog.dismiss());
    await page.goto(addressOf(folder));
    await check(page, JSON.parse(read(`${folder}/summary.json`)));
    await page.close();
    assert.deepEqual(noise, []);
  });
}

/** @param {import("playwright-core").Page} page */
const shown = (page) => page.$$eval(".bug:not([hidden])", (bugs) => bugs.map((bug) => bug.dataset.id));
/** @param {import("playwright-core").Locator} locator */
const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight;
  });

for (const [folder, verdict] of Object.entries(VERDICTS)) {
  for (const [width, colorScheme] of [[320, "dark"], [700, "light"], [1280, "light"]]) {
    onPage(`${folder} at ${width} pixels`, folder, { viewport: { width, height: 800 }, colorScheme }, async (page, { bugs }) => {
      assert.match(await page.locator("h1").textContent(), verdict);
      if (bugs.length > 0) {
        assert.ok(folder === "edited" || (await isOnScreen(page.locator(".bug > summary").first())), "the top bug is on the first screen");
        const id = bugs.at(-1).findings.at(-1);
        await page.goto("about:blank");
        await page.goto(`${addressOf(folder)}#${id}`);
        assert.ok(await page.locator(`[id="${id}"] .sides`).isVisible(), "a link opens its finding");
      }
      await page.$$eval(".bug, .finding, .resource, .bug:first-of-type .file", (all) => all.forEach((details) => (details.open = true)));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      // The policy has let the style through.
      assert.equal(await page.$eval(".grid", (grid) => getComputedStyle(grid).display), "grid");
    });
  }
}

onPage("bugs come in the order of summary.json, and can be sorted", "plain", {}, async (page, { bugs }) => {
  assert.deepEqual(await shown(page), bugs.map((bug) => bug.id));
  const inFirstGroup = (key) => page.$$eval(".group:first-of-type .bug", (all, key) => all.map((bug) => Number(bug.dataset[key])), key);
  for (const [key, sign] of [["cases", -1], ["resources", -1], ["rank", 1]]) {
    const before = await inFirstGroup(key);
    await page.selectOption("[name=order]", key);
    assert.notDeepEqual(await inFirstGroup(key), before);
    assert.deepEqual(await inFirstGroup(key), before.sort((a, b) => sign * (a - b)));
  }
});

onPage("each filter shows what summary.json has for it", "edited", {}, async (page, { bugs, findings, fixed }) => {
  const assertShown = async (fits) => assert.deepEqual((await shown(page)).filter((id) => !id.startsWith("fixed-")).sort(), bugs.filter(fits).map((bug) => bug.id).sort());
  const leadOf = (bug) => findings.find((finding) => finding.id === bug.findings[0]);
  const clear = () => page.getByRole("button", { name: "Clear" }).click();
  const last = bugs.findLast((bug) => bug.kind === "bug");
  for (const [name, value, fits] of [
    ["status", "new", (bug) => bug.new],
    ["status", "accepted", (bug) => leadOf(bug).accepted],
    ["status", "known", (bug) => !bug.new && !leadOf(bug).accepted],
    ["kind", "inherent", (bug) => bug.kind === "inherent"],
    ["severity", last.harm, (bug) => bug.harm === last.harm],
  ]) {
    await page.selectOption(`[name=${name}]`, value);
    await assertShown(fits);
    await clear();
  }
  await page.selectOption("[name=status]", "fixed");
  assert.deepEqual(await shown(page), [`fixed-${fixed[0].id.split(".")[0]}`]);
  await page.locator(`.matrix [data-severity=${last.harm}][data-class=${leadOf(last).class}]`).click();
  await assertShown((bug) => bug.kind === "bug" && bug.harm === last.harm && leadOf(bug).class === leadOf(last).class);
  await clear();
  const spoken = bugs.find((bug) => !bug.new && bug.messages.length > 0);
  await page.getByRole("searchbox").fill(spoken.messages[0].toUpperCase());
  assert.ok((await shown(page)).includes(spoken.id));
  await page.getByRole("searchbox").fill("nothing-has-this");
  assert.equal(await page.locator("output").textContent(), `0 of ${bugs.length + 1} shown`);
  assert.ok(await page.getByText("Nothing matches").isVisible());

  // A link opens its bug, though the search had hidden it.
  await page.goto(`${addressOf("edited")}#${last.id}`);
  await page.locator(`[id="${last.id}"] mark`).first().waitFor();
});

onPage("filtering from far down the list shows its results", "plain", {}, async (page, { bugs }) => {
  await page.locator(".bug").last().scrollIntoViewIfNeeded();
  await page.getByRole("searchbox").fill(bugs[0].title);
  assert.ok(await isOnScreen(page.locator(`[data-id="${bugs[0].id}"] > summary`)));
});

onPage("a search finds every exposed resource, with its bugs", "audit", {}, async (page, { findings, resources: { exposures } }) => {
  const names = new Set(exposures.map((row) => row.resource));
  assert.equal(names.size, 12);
  for (const name of names) {
    await page.getByRole("searchbox").fill(name);
    const rows = exposures.filter((row) => row.resource === name);
    // A finding that rests on an assumption may have its case on a resource, and no row there.
    const ids = [...rows.map((row) => row.finding), ...findings.filter((finding) => finding.resource === name).map((finding) => finding.id)];
    assert.deepEqual((await shown(page)).sort(), [...new Set(ids.map((id) => id.split(".")[0]))].sort());
    assert.equal(await page.locator(".resource tbody tr:visible").count(), rows.length);
  }
  const link = page.locator(".resource a:visible").first();
  const id = await link.textContent();
  await link.click();
  await page.locator(`[id="${id}"] .sides`).waitFor();
});

onPage("a phone gives each cell of a resource's table a line of its own", "audit", { viewport: { width: 360, height: 800 } }, async (page) => {
  await page.locator(".resource > summary").first().click();
  const widths = await page.locator(".resource td:visible").evaluateAll((cells) => cells.map((cell) => cell.offsetWidth));
  assert.ok(widths.length > 0 && widths.every((width) => width > 300), String(widths));
  await page.getByRole("button", { name: "Filter and sort" }).click();
  assert.ok(await page.locator("[name=order]").isVisible());
});

onPage("the keyboard opens a bug and copies its texts", "plain", { permissions: ["clipboard-read", "clipboard-write"] }, async (page, { bugs }) => {
  const [id] = bugs[0].findings;
  const finding = page.locator(`[id="${id}"]`);
  /** @param {import("playwright-core").Locator} file */
  async function copied(file) {
    await file.locator("button").press("Enter");
    await file.getByText("Copied", { exact: true }).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  }
  await page.locator(".bug > summary").first().press("Enter");
  const own = finding.locator(".file", { has: page.getByText("repro_test.go", { exact: true }) });
  for (const [file, name] of [[page.locator(".issue").first(), "description.md"], [own, "repro_test.go"]]) {
    await file.locator("summary").press("Enter");
    assert.equal(await copied(file), read(`plain/findings/${id}/${name}`));
  }

  const script = `bridgefuzz() { "$BRIDGEFUZZ" "$@"; }; ${await copied(finding.locator(".command"))}`;
  assert.match(spawnSync("sh", ["-c", script], { cwd: tmpdir(), encoding: "utf8" }).stdout, new RegExp(`cause: .*${bugs[0].id}`));

  const link = finding.locator(".shared a").last();
  await link.press("Enter");
  assert.equal(await copied(page.locator("#shared .file[open]")), read(`plain/findings/${id}/${await link.textContent()}`));
});

onPage("hostile text is only text, and every finding has a mark", "edited", {}, async (page, { findings, fixed }) => {
  assert.deepEqual([await page.locator("script").count(), await page.locator("img, [onerror], [href^=javascript]").count()], [1, 0]);
  for (const place of [".subtitle", ".warning", ".title", ".headline", "dd", ".stack", ".sides td", ".file code"]) {
    assert.ok((await page.locator(place).allTextContents()).some((text) => text.includes(HOSTILE)), place);
  }
  assert.equal(await page.locator(".finding:has(mark)").count(), findings.length + fixed.length);
});

onPage("without JavaScript it has every bug, and no control that does nothing", "plain", { javaScriptEnabled: false }, async (page, { bugs }) => {
  assert.equal(await page.locator(".bug:visible").count(), bugs.length);
  assert.equal(await page.locator("button:visible, select:visible, input:visible").count(), 0);
  const id = bugs.at(-1).findings.at(-1);
  await page.goto(`${addressOf("plain")}#${id}`);
  assert.ok(await page.locator(`[id="${id}"] .sides`).isVisible());
});

test("the policy stops a script that is not the page's own", async () => {
  const page = await browser.newPage();
  await page.setContent(read("edited/report.html").replace("</main>", "</main><script>document.title = 'ran'</script>"));
  assert.equal(await page.title(), "1 new bug · bridgefuzz");
});
