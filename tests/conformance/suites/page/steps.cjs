// What a user does on the page. A step asserts, or returns what it saw for Python to judge.
const assert = require("node:assert/strict");

const names = (page, verdict = "yes") =>
  page.$$eval(`[data-verdict=${verdict}] .name`, (all) => all.map((it) => it.title).sort());
const row = (name) => `.row:has(.name[title="${name}"])`;
const hash = (page) => new URL(page.url()).hash;
const focused = (page) => page.evaluate(() => {
  const it = document.activeElement;
  return it.id || it.title || it.querySelector(".name").title;
});

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Does `action`, and waits until the page has drawn the address that it leads to. */
async function navigate(page, action) {
  await page.evaluate(() => {
    window.arrived = new Promise((done) => addEventListener("hashchange", () => done(), { once: true }));
  });
  await action();
  await page.evaluate(() => window.arrived);
}
const follow = (page, link) => navigate(page, () => page.click(link));
const back = (page) => navigate(page, () => page.evaluate(() => history.back()));

async function copied(page, button) {
  await page.evaluate(() => (document.getElementById("copied").textContent = ""));
  await page.locator(button).first().click();
  await page.waitForSelector("#copied:text-is('Copied')");
  return page.evaluate(() => navigator.clipboard.readText());
}

module.exports = {
  async ask(page, { questions }) {
    const answers = [];
    for (const filters of questions) {
      answers.push(await page.evaluate((filters) => {
        const $ = (id) => document.getElementById(id);
        for (const id of ["tool", "tier", "host", "server"]) {
          $(id).value = filters[id] ?? "";
          $(id).dispatchEvent(new Event("input", { bubbles: true }));
        }
        // Two agents may have one id, so they go by what the address calls them.
        const rows = (verdict) => Object.fromEntries([...document.querySelectorAll(`[data-verdict=${verdict}]`)]
          .map((it) => [data.agents[it.dataset.agent].key, it.querySelector(".matches").textContent]));
        const command = $("notice").querySelector(".copy")?.title;
        return { yes: rows("yes"), perhaps: rows("perhaps"), kind: $("notice").dataset.kind, count: $("count").textContent, command };
      }, filters));
    }
    return { answers };
  },

  async filters(page) {
    const all = await names(page);
    assert.equal(all.length, 12);
    await page.fill("#tool", "db/run_migration");
    assert.deepEqual(await names(page), ["migrator", "scout"], "scout is unrestricted");
    assert.equal(await page.innerText(`${row("migrator")} .matches`), "db/run_migration");
    await page.fill("#tool", "DB/Run_Migration");
    assert.equal(await page.innerText("#count"), "Not known here");
    await follow(page, "#notice .chip:text-is('db/run_migration')");
    assert.deepEqual(await names(page), ["migrator", "scout"]);
    await page.fill("#tool", "migrato");
    assert.deepEqual(await names(page), ["migrator"]);
    assert.match(await page.innerText("#notice"), /named like/);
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
    await follow(page, "#summary a:has-text('Out of sync')");
    assert.deepEqual(await names(page), ["reviewer"]);
  },

  async unknown(page) {
    for (const [name, status] of [["binary", "unreadable"], ["gone", "missing"]]) {
      assert.match(await page.innerText(row(name)), new RegExp(`^\\?.*${status}.*unknown`, "s"));
      await page.click(`${row(name)} .name`);
      assert.match(await page.innerText("#details section:last-child"), /Unknown: its file/);
    }
    await page.selectOption("#tier", "delete");
    assert.deepEqual((await names(page, "perhaps")).filter((it) => it !== "prototyper"), ["binary", "gone"]);
    assert.match(await page.innerText(row("gone")), /may match/);
  },

  async keyboard(page) {
    await press(page, "/", "Tab");
    await page.keyboard.type("reviewer");
    await press(page, "ArrowDown");
    assert.equal(await focused(page), "reviewer");
    await press(page, "ArrowRight");
    assert.match(await focused(page), /^built-in: read/);
    await press(page, "Enter", "Tab", "Tab");
    assert.match(await focused(page), /^agent-doctor assign reviewer --write/);
    await press(page, "Escape");
    assert.equal(await page.isVisible("#details"), false);
    assert.match(await focused(page), /^built-in: read/);
    assert.equal(await page.locator("#matrix [tabindex='0']").count(), 1);
    await press(page, "Escape");
    await page.click(".name[title=migrator]");
    assert.match(await page.innerText("#details"), /write_db_delete/);
    await press(page, "ArrowDown");
    assert.notEqual(await focused(page), "migrator");
    assert.ok((await page.innerText("#details h2")).endsWith(await focused(page)));
  },

  async address(page) {
    await page.locator("#tool").pressSequentially("forge/*");
    await page.selectOption("#tier", "delete");
    await page.click(".name[title=reviewer]");
    assert.equal(hash(page), "#tool=forge/*&tier=delete&agent=reviewer");
    const holders = await names(page);
    assert.deepEqual(holders, ["release", "reviewer", "scout"]);
    await page.reload();
    assert.deepEqual([await page.inputValue("#tool"), await names(page)], ["forge/*", holders]);
    assert.match(await page.innerText("#details .matching"), /forge\/delete_branch/);
    await back(page);
    assert.deepEqual([await page.isVisible("#details"), await names(page)], [false, holders]);
    await back(page);
    assert.equal(await page.inputValue("#tier"), "");
    await back(page);
    assert.deepEqual([await page.inputValue("#tool"), (await names(page)).length], ["", 12], "a word is one step");
    await navigate(page, () => page.evaluate(() => (location.hash = "scout")));
    assert.match(await page.innerText("#details h2"), /scout/);
    await navigate(page, () => page.evaluate(() => (location.hash = "tier=no&severity=no&agent=%E0%A4&view=x")));
    assert.equal((await names(page)).length, 12);
    return { workspace: await page.innerText("#workspace"), date: await page.getAttribute("#about time", "datetime") };
  },

  async findings(page) {
    const severities = () => page.$$eval("#stages summary b", (all) => [...new Set(all.map((it) => it.className))].sort());
    await page.click("#show-findings");
    assert.deepEqual(await severities(), ["error", "info", "warning"]);
    await page.click("#severities [value=warning]");
    await page.reload();
    assert.deepEqual(await severities(), ["warning"]);
    await follow(page, "#stages a.agent:text-is('reviewer')");
    assert.match(await page.innerText("#details h2"), /reviewer/);
    assert.equal(await page.getAttribute(row("reviewer"), "aria-selected"), "true");
    await follow(page, "#details a:text-is('drift.file_overwritten')");
    const about = await page.$$eval("#stages li", (all) => all.map((it) => it.querySelector("a.agent")?.textContent));
    assert.deepEqual([...new Set(about)], ["reviewer"]);
    await back(page);
    assert.ok(await page.isVisible("#details"));

    await page.click("#show-findings");
    const text = await copied(page, "#copy");
    assert.equal(await page.innerText("#show-findings span"), `${JSON.parse(text).issues.length}`);
    await page.evaluate(async () => {
      await navigator.clipboard.writeText("");
      navigator.clipboard.writeText = () => Promise.reject(new Error("not allowed"));
    });
    assert.equal(await copied(page, "#copy"), text);
    return JSON.parse(text);
  },

  /** The lines of drift and the commands of each agent's panel, as they come from the clipboard. */
  async panels(page, { agents }) {
    const panels = {};
    for (const agent of agents) {
      await page.getByTitle(agent, { exact: true }).and(page.locator(".name")).click();
      const commands = [];
      for (let at = 0; at < (await page.locator(".step .copy").count()); at++) {
        commands.push(await copied(page, `.step .copy >> nth=${at}`));
      }
      assert.deepEqual(await page.locator(".step code").allTextContents(), commands);
      const drift = await page.$$eval(".delta li", (all) => all.map((it) => it.innerText.replace(/\s+/g, " ")));
      panels[agent] = { commands, drift };
    }
    return panels;
  },

  async remedy(page, { code }) {
    await page.click("#show-findings");
    await page.click("#severities [value=warning]");
    return { command: await copied(page, `details:has(summary code:text-is("${code}")) .copy`) };
  },

  async narrow(page) {
    for (const [width, isOpen] of [[390, false], [900, false], [900, true]]) {
      await page.setViewportSize({ width, height: 800 });
      if (isOpen) await page.click(".name[title=reviewer]");
      await page.$eval("#scroller", (it) => (it.scrollLeft = it.scrollWidth));
      for (const part of [".lead .tier", ".name", ".status"]) {
        const isInSight = await page.$eval(`${row("reviewer")} ${part}`, (it) => {
          it.scrollIntoView({ block: "center", inline: "nearest" });
          const { left, right, top, height } = it.getBoundingClientRect();
          const isOnTop = (x) => it.contains(document.elementFromPoint(x, top + height / 2));
          return isOnTop(left + 2) && isOnTop(right - 2) && it.scrollWidth <= it.clientWidth;
        });
        assert.ok(isInSight, `${part} at ${width}`);
      }
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
    }
  },

  async markup(page) {
    await page.fill("#name", "<img");
    await page.click(".name");
    await page.reload();
    assert.match(await page.innerText("#details"), /<img src=x>{{script}}.*<img src=x>/s);
    assert.match(await page.innerText("#matrix"), /__proto__/);
    for (const tool of ["__proto__/t", "__proto__", "<img src=x>/t"]) {
      await page.fill("#tool", tool);
      assert.deepEqual(await names(page), ["<img src=x>{{script}}"], tool);
    }
    await page.click("#show-findings");
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.locator("script").count(), 2);
  },

  async large(page) {
    assert.equal((await names(page)).length, 500);
    assert.ok((await page.locator("[role=columnheader]").count()) <= 14);
    await page.check("#unfold");
    assert.ok((await page.locator("[role=columnheader]").count()) > 100);
    assert.ok((await page.locator("[role=gridcell]").count()) < 6500, "empty cells are no elements");
    await press(page, "/", "Enter", "Control+End", "End");
    const [head, scroller] = [await page.locator(".head .lead").boundingBox(), await page.locator("#scroller").boundingBox()];
    assert.ok(await page.$eval("#scroller", (it) => it.scrollTop > 10000));
    assert.deepEqual([head.x - 1, head.y - 1].map(Math.round), [scroller.x, scroller.y].map(Math.round));
    await page.fill("#tool", "mcp__s7__t1");
    assert.equal((await names(page)).length, 10, "only the unrestricted have it");
    await page.fill("#tool", "mcp__s8__t1");
    assert.equal((await names(page)).length, 15);
  },
};
