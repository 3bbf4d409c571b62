// Usage: node steps.cjs CHROMIUM PAGE STEP. Any request, script error or dialog fails the step.
const assert = require("node:assert/strict");
const { dirname } = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [executablePath, file, step] = process.argv.slice(2);
const names = (page) => page.$$eval(".name", (all) => all.map((it) => it.title).sort());
const focused = (page) =>
  page.evaluate(() => document.activeElement.id || document.activeElement.title || document.activeElement.firstChild.title);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const steps = {
  async filters(page) {
    const all = await names(page);
    assert.equal(all.length, 12);
    await page.fill("#search", "DB/run_migration");
    assert.deepEqual(await names(page), ["migrator", "scout"], "scout is unrestricted");
    await page.click("#clear");
    await page.selectOption("#tier", "delete");
    await page.selectOption("#host", "copilot");
    assert.deepEqual(await names(page), ["janitor", "on-call"]);
    await page.selectOption("#server", "storage");
    assert.deepEqual(await names(page), ["janitor"]);
    await page.selectOption("#status", "unassigned");
    assert.equal(await page.innerText("#nothing"), "No agent matches.");
    await press(page, "Escape");
    assert.deepEqual(await names(page), all);
  },

  async keyboard(page) {
    await press(page, "/");
    await page.keyboard.type("reviewer");
    await press(page, "ArrowDown");
    assert.equal(await focused(page), "reviewer");
    await press(page, "ArrowRight");
    assert.match(await focused(page), /^built-in: read/);
    await press(page, "Enter");
    assert.match(await page.innerText("#details"), /~common.*not intended:\s+\+\s+forge\/delete_branch/s);
    await press(page, "Escape");
    assert.equal(await page.isVisible("#details"), false);
    assert.match(await focused(page), /^built-in: read/);
    assert.equal(await page.locator("#matrix [tabindex='0']").count(), 1);
    await press(page, "Escape");
    await page.click(".name[title=migrator]");
    assert.match(await page.innerText("#details"), /write_db_delete/);
    await press(page, "ArrowDown");
    assert.notEqual(await focused(page), "migrator");
    assert.equal(await page.innerText("#details h2"), await focused(page));
  },

  async findings(page) {
    await page.click("#show-findings");
    assert.match(await page.innerText("#stages section:has(h2:text-is('intent'))"), /Checked.*reviewer.*Remedy:/s);
    const copy = async () => {
      await page.click("#copy");
      await page.waitForSelector("#copied:text-is('Copied')");
      return page.evaluate(() => navigator.clipboard.readText());
    };
    const text = await copy();
    assert.equal(await page.innerText("#show-findings span"), `${JSON.parse(text).issues.length}`);
    assert.ok(text.includes("<workspace>/") && !text.includes(dirname(file)));
    await page.reload();
    await page.click("#show-findings");
    await page.evaluate(async () => {
      await navigator.clipboard.writeText("");
      navigator.clipboard.writeText = () => Promise.reject(new Error("not allowed"));
    });
    assert.equal(await copy(), text);
  },

  async names(page) {
    await page.fill("#search", "<img");
    await page.click(".name");
    assert.match(await page.innerText("#details"), /<img src=x>{{script}}.*<img src=x>/s);
    assert.match(await page.innerText("#matrix"), /__proto__/);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
  },

  async large(page) {
    assert.equal((await names(page)).length, 512);
    assert.ok((await page.locator("[role=columnheader]").count()) <= 14);
    await page.check("#unfold");
    assert.ok((await page.locator("[role=columnheader]").count()) > 100);
    assert.ok((await page.locator("[role=gridcell]").count()) < 6000, "empty cells are no elements");
    await press(page, "/", "Enter", "Control+End", "End");
    const [head, scroller] = [await page.locator(".head .lead").boundingBox(), await page.locator("#scroller").boundingBox()];
    assert.ok(await page.$eval("#scroller", (it) => it.scrollTop > 10000));
    assert.deepEqual([head.x - 1, head.y - 1].map(Math.round), [scroller.x, scroller.y].map(Math.round));
    await page.fill("#search", "bulk-499");
    assert.deepEqual(await names(page), ["bulk-499"]);
  },
};

(async () => {
  const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
  try {
    const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(15000);
    const url = pathToFileURL(file).href;
    const surprises = [];
    page.on("request", (it) => it.url() === url || surprises.push(it.url()));
    page.on("console", (it) => it.type() === "error" && surprises.push(it.text()));
    page.on("pageerror", (it) => surprises.push(it.message));
    page.on("dialog", (it) => surprises.push(it.message()) && it.dismiss());
    await page.goto(url);
    await steps[step](page);
    assert.deepEqual(surprises, []);
  } finally {
    await browser.close();
  }
})();
