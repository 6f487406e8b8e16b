// report.html in a real browser. `.ci/page` runs this, with the binary in $BRIDGEFUZZ and the browser in $CHROMIUM.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const HOSTILE = readFileSync(new URL("hostile.txt", import.meta.url), "utf8");
const OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

const home = mkdtempSync(join(tmpdir(), "bridgefuzz-page-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: OFFLINE });
after(async () => {
  await browser.close();
  rmSync(home, { recursive: true });
});

/** @param {string} name */
const read = (name) => readFileSync(join(home, name), "utf8");

/** @param {...string} words */
function bridgefuzz(...words) {
  const { status, stderr } = spawnSync(process.env.BRIDGEFUZZ, words, { cwd: home, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
}

/** A real campaign, edited to have findings of every status, the new one full of hostile text. */
function makeReport() {
  bridgefuzz("run", "--cases=200", "--seed=1", "--shard=1/1", "--out=shard");
  const [fresh, accepted, fixed] = JSON.parse(read("shard/summary.json")).findings.map((finding) => finding.id);
  const shard = JSON.parse(read("shard/shard.json"));
  const text = HOSTILE + "w".repeat(300);
  shard.settings.engines.bridge = text;
  shard.settings.accept = [{ id: accepted, reason: text, link: "javascript:alert(1)" }];
  shard.course.incidents = [{ engine: "bridge", cause: text, case: null, repeats: false }];
  for (const [, finding] of shard.leads.flatMap((lead) => lead.candidates)) {
    if (finding.id === fixed) finding.standing = "fixed";
    if (finding.id !== fresh) continue;
    Object.assign(finding, { known: false, headline: [{ words: text }, { json: text }] });
    finding.pulumi.steps[0] = { outcome: "error", error: text, state: { [text]: text } };
    finding.reproducers.push(["hostile.txt", text]);
  }
  writeFileSync(join(home, "shard/shard.json"), JSON.stringify(shard));
  bridgefuzz("merge", "shard", "--out=out");
  return JSON.parse(read("out/summary.json"));
}

const summary = makeReport();
const total = summary.findings.length + summary.fixed.length;
const address = pathToFileURL(join(home, "out/report.html")).href;

/**
 * A test that also fails on any request, dialog, error or console message.
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {(page: import("playwright-core").Page) => Promise<void>} check
 */
function onPage(name, options, check) {
  test(name, async () => {
    const page = await browser.newPage(options);
    /** @type {string[]} */
    const noise = [];
    page.on("request", (request) => request.url().startsWith(address) || noise.push(request.url()));
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.on("dialog", (dialog) => noise.push(dialog.message()) && dialog.dismiss());
    await page.goto(address);
    await check(page);
    await page.close();
    assert.deepEqual(noise, []);
  });
}

/** @param {import("playwright-core").Page} page */
const shown = (page) => page.$$eval(".finding:not([hidden]) .body", (bodies) => bodies.map((body) => body.id).sort());
/** @param {(finding: {id: string, severity: string, class: string, new: boolean, accepted?: object}) => boolean} fits */
const listed = (fits) => summary.findings.filter(fits).map((finding) => finding.id).sort();

onPage("each filter shows what summary.json has for it", {}, async (page) => {
  const last = summary.findings.at(-1);
  const clear = () => page.getByRole("button", { name: "Clear" }).click();
  assert.equal(await page.locator("h1").textContent(), "1 new finding");
  for (const [status, expected] of [
    ["new", listed((finding) => finding.new)],
    ["accepted", listed((finding) => finding.accepted)],
    ["fixed", [`fixed-${summary.fixed[0].id}`]],
    ["known", listed((finding) => !finding.new && !finding.accepted)],
  ]) {
    await page.selectOption("[name=status]", status);
    assert.deepEqual(await shown(page), expected);
    assert.equal(await page.locator(".finding:visible").count(), expected.length);
  }
  await page.selectOption("[name=severity]", last.severity);
  assert.deepEqual(await shown(page), listed((finding) => finding.severity === last.severity));
  await clear();
  await page.locator(`.matrix [data-severity=${last.severity}][data-class=${last.class}]`).click();
  assert.deepEqual(await shown(page), listed((finding) => finding.severity === last.severity && finding.class === last.class));
  await clear();
  await page.getByRole("searchbox").fill(last.id.toUpperCase());
  assert.deepEqual(await shown(page), [last.id]);
  await page.getByRole("searchbox").fill("nothing-has-this");
  assert.equal(await page.locator("output").textContent(), `0 of ${total} shown`);

  // A link opens its finding, though the search had hidden it.
  await page.goto(`${address}#${last.id}`);
  await page.locator(`[id="${last.id}"] mark`).first().waitFor();
});

onPage("the keyboard opens a finding and copies its files", { permissions: ["clipboard-read", "clipboard-write"] }, async (page) => {
  const { id } = summary.findings.at(-1);
  const finding = page.locator(".finding", { has: page.locator(`[id="${id}"]`) });
  /** @param {import("playwright-core").Locator} file */
  async function copied(file) {
    await file.locator("button").press("Enter");
    await file.getByText("Copied", { exact: true }).waitFor();
    return page.evaluate(() => navigator.clipboard.readText());
  }
  await finding.locator("> summary").press("Enter");
  const own = finding.locator(".file", { has: page.getByText("repro_test.go", { exact: true }) });
  await own.locator("summary").press("Enter");
  assert.equal(await copied(own), read(`out/findings/${id}/repro_test.go`));

  const link = finding.locator(".shared a").last();
  await link.press("Enter");
  assert.equal(await copied(page.locator("#shared .file[open]")), read(`out/findings/${id}/${await link.textContent()}`));
});

onPage("hostile text is only text, and every finding has a mark", {}, async (page) => {
  assert.deepEqual([await page.locator("script").count(), await page.locator("img, [onerror], [href^=javascript]").count()], [1, 0]);
  for (const place of [".subtitle", ".warning", ".headline", "dd", ".sides td", ".file code"]) {
    assert.ok((await page.locator(place).allTextContents()).some((text) => text.includes(HOSTILE)), place);
  }
  assert.equal(await page.locator(".finding:has(mark)").count(), total);
});

for (const [width, colorScheme] of [[320, "dark"], [700, "light"], [1000, "dark"], [1600, "light"]]) {
  onPage(`nothing overflows at ${width} pixels`, { viewport: { width, height: 800 }, colorScheme }, async (page) => {
    await page.$$eval(".finding, .finding:first-of-type .file", (all) => all.forEach((details) => (details.open = true)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    // The policy has let the style through.
    assert.equal(await page.$eval(".grid", (grid) => getComputedStyle(grid).display), "grid");
  });
}

onPage("without JavaScript it has every finding, and no control that does nothing", { javaScriptEnabled: false }, async (page) => {
  assert.equal(await page.locator(".finding:visible").count(), total);
  assert.equal(await page.locator("button:visible, select:visible, input:visible").count(), 0);
  const { id } = summary.findings.at(-1);
  await page.goto(`${address}#${id}`);
  assert.ok(await page.locator(`[id="${id}"] .sides`).isVisible());
});

test("the policy stops a script that is not the page's own", async () => {
  const page = await browser.newPage();
  await page.setContent(read("out/report.html").replace("</main>", "</main><script>document.title = 'ran'</script>"));
  assert.equal(await page.title(), "1 new finding · bridgefuzz");
});
