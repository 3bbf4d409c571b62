// Usage: node browser.cjs CHROMIUM PAGE STEP < JSON. Prints what the step returns, as JSON.
// Any request, script error or dialog fails the step.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");
const steps = require("./steps.cjs");

const [executablePath, file, step] = process.argv.slice(2);

(async () => {
  const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
  try {
    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(30000);
    const url = pathToFileURL(file).href;
    const surprises = [];
    page.on("request", (it) => it.url().split("#")[0] === url || surprises.push(it.url()));
    page.on("console", (it) => it.type() === "error" && surprises.push(it.text()));
    page.on("pageerror", (it) => surprises.push(it.message));
    page.on("dialog", (it) => surprises.push(it.message()) && it.dismiss());
    await page.goto(url);
    const result = await steps[step](page, JSON.parse(readFileSync(0, "utf8")));
    assert.deepEqual(surprises, []);
    console.log(JSON.stringify(result ?? {}));
  } finally {
    await browser.close();
  }
})();
