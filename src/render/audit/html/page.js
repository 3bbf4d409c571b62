"use strict";

const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);

const TIERS = {
  read: { letter: "R", label: "read", rank: 1 },
  write_safe: { letter: "S", label: "safe write", rank: 2 },
  write: { letter: "W", label: "write", rank: 3 },
  delete: { letter: "D", label: "delete", rank: 4 },
  unknown: { letter: "?", label: "unknown tier", rank: 0 },
};
const STATUSES = {
  in_sync: { label: "✓ in sync", style: "muted" },
  out_of_sync: { label: "≠ drifted", style: "warning" },
  missing: { label: "✕ missing", style: "error" },
  invalid: { label: "✕ invalid", style: "error" },
  unassigned: { label: "○ unassigned", style: "muted" },
};
const SEVERITIES = { error: "✕ error", warning: "! warning", info: "○ info" };
/** Beyond this many servers, the least used share one column. */
const MOST_COLUMNS = 12;
/** There, a server needs this share of the agents for a column of its own. */
const LEAST_SHARE = 0.02;
/** How many servers the shared column names in a row. */
const MOST_RARE = 2;
/** A longer list starts folded. */
const MOST_OPEN = 8;

/** Makes an element. Strings become text nodes, so that no name is ever read as markup. */
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function fill(node, children) {
  node.textContent = "";
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const muted = (text) => el("span", { class: "muted" }, text);
const code = (text) => el("code", {}, text);
const list = (items, show, style = "") =>
  el("ul", { class: style }, items.map((item) => el("li", {}, show(item))));
/** Text in which backticks mark code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? code(part) : part));

function badge(tier) {
  const { letter, label } = TIERS[tier ?? "unknown"];
  return el("span", { class: `tier ${tier ?? "unknown"}`, role: "img", "aria-label": label }, letter);
}

function status(agent) {
  const { label, style } = STATUSES[agent.status];
  return el("span", { class: style }, label);
}

// Search and filters

const FILTERS = ["search", "tier", "host", "status", "server"];
const rank = (tier) => TIERS[tier ?? "unknown"].rank;
const reaches = (cell, tier) => (tier === "unknown" ? cell.unknown > 0 : rank(cell.tier) >= rank(tier));

// The command's own filter could neither pass nor rule out these.
data.agents = data.agents.concat(data.undecided.map((agent) => ({ ...agent, note: "may match" })));
data.servers = [...new Set(data.agents.flatMap(({ cells }) => cells.map((it) => it.server)))].sort();
const namesakes = Map.groupBy(data.agents, (agent) => agent.id);
data.agents.forEach((agent, index) => {
  const tools = agent.cells.flatMap((cell) => [cell.server, ...cell.tools.map(([tool]) => `${cell.server}/${tool}`)]);
  agent.index = index;
  agent.file = namesakes.get(agent.id).length > 1 && agent.path?.split("/").pop().replace(agent.id, "");
  agent.note ??= agent.unrestricted && "all tools";
  agent.words = [agent.id, agent.path, ...agent.groups, ...tools].join("\n").toLowerCase();
});

function matching() {
  const [search, tier, host, state, server] = FILTERS.map((id) => $(id).value);
  const words = search.toLowerCase().split(/\s+/);
  const fits = (cell) => (!server || cell.server === server) && (!tier || reaches(cell, tier));
  return data.agents.filter((agent) =>
    (!host || agent.host === host) &&
    (!state || (state === "unrestricted" ? agent.unrestricted : agent.status === state)) &&
    (!(tier || server) || agent.cells.some(fits)) &&
    words.every((word) => agent.words.includes(word)));
}

function clearFilters() {
  for (const id of FILTERS) $(id).value = "";
  drawMatrix();
}

// The matrix

/** The servers that `agents` hold: the built-ins, the chosen one, then the most used. `shown` get a column. */
function serversOf(agents) {
  const users = new Map();
  for (const { cells } of agents) {
    for (const { server } of cells) users.set(server, (users.get(server) ?? 0) + 1);
  }
  const weight = (server) => users.get(server) +
    agents.length * (2 * (server === data.built_in) + (server === $("server").value));
  const servers = data.servers.filter((server) => users.has(server)).sort((a, b) => weight(b) - weight(a));
  if ($("unfold").checked || servers.length <= MOST_COLUMNS) return { servers, shown: servers };
  const common = servers.filter((server) => weight(server) >= LEAST_SHARE * agents.length);
  return { servers, shown: common.slice(0, MOST_COLUMNS) };
}

function drawMatrix() {
  const agents = matching();
  const { servers, shown } = serversOf(agents);
  const columns = new Map(shown.map((server, at) => [server, at + 1]));
  $("matrix").style.setProperty("--columns", shown.length);
  $("matrix").setAttribute("aria-colcount", shown.length + 1 + (servers.length > shown.length));
  fill($("matrix"), [head(shown, servers.length - shown.length), agents.map((agent) => row(agent, columns))]);
  $("matrix").querySelector("[role=rowheader]")?.setAttribute("tabindex", 0);
  $("matrix").hidden = !agents.length;
  $("nothing").hidden = agents.length > 0;
  $("unfolding").hidden = servers.length <= MOST_COLUMNS;
  $("clear").hidden = FILTERS.every((id) => !$(id).value);
  $("count").textContent = `${agents.length} of ${count(data.agents.length, "agent")}`;
  if (agents.includes(opened)) select(opened);
  else closeDetails();
}

function head(servers, rare) {
  const header = (attributes, ...children) => el("div", { role: "columnheader", ...attributes }, children);
  return el("div", { class: "row head", role: "row" },
    header({ class: "lead" }, ["Agent", "Host", "Status"].map(muted)),
    el("div", { class: "cells", role: "none" }, servers.map((name) => header({}, el("span", { title: name }, name)))),
    rare > 0 && header({ class: "rare" }, count(rare, "more server")));
}

function row(agent, columns) {
  const placed = agent.cells.filter((it) => columns.has(it.server));
  const rare = agent.cells.filter((it) => !columns.has(it.server));
  placed.sort((a, b) => columns.get(a.server) - columns.get(b.server));
  const name = el("span", { class: "name", title: agent.id }, agent.id,
    agent.note && el("small", { class: "warning" }, agent.note),
    agent.file && el("small", { class: "muted" }, agent.file));
  return el("div", { class: "row", role: "row", "data-agent": agent.index },
    el("div", { class: "lead", role: "rowheader", "aria-colindex": 1, tabindex: -1 }, name, muted(agent.host), status(agent)),
    el("div", { class: "cells", role: "none" }, placed.map((it) => heatCell(it, columns.get(it.server)))),
    rare.length > 0 && rareCell(rare, columns.size + 1));
}

const gridCell = (column, attributes, ...children) =>
  el("div", { role: "gridcell", "aria-colindex": column + 1, tabindex: -1, ...attributes }, children);

function heatCell({ server, tier, tools, unknown }, column) {
  const { letter, label } = TIERS[tier ?? "unknown"];
  const isMixed = tier && unknown > 0;
  const title = `${server}: ${label}, ${count(tools.length, "tool")}${isMixed ? `, ${unknown} of unknown tier` : ""}`;
  const attributes = { class: `tier ${tier ?? "unknown"}`, title, "aria-label": title, "data-server": server };
  const node = gridCell(column, attributes, letter + (isMixed ? "?" : ""));
  node.style.gridColumn = column;
  return node;
}

function rareCell(cells, column) {
  const worst = cells.sort((a, b) => rank(b.tier) - rank(a.tier)).slice(0, MOST_RARE);
  return gridCell(column, { class: "rare" },
    worst.map(({ server, tier }) => [badge(tier), el("span", { title: server }, server)]),
    cells.length > MOST_RARE && el("b", { class: "muted" }, `+${cells.length - MOST_RARE}`));
}

// One agent

let opened = null;

function select(agent) {
  opened = agent;
  $("matrix").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  $("matrix").querySelector(`[data-agent="${agent?.index}"]`)?.setAttribute("aria-selected", true);
}

function openDetails(cell) {
  const agent = data.agents[cell.closest(".row").dataset.agent];
  const close = el("button", {}, "Close");
  close.addEventListener("click", backToMatrix);
  const section = (title, content) => content && [el("h3", {}, title), content];
  const isShort = agent.cells.reduce((sum, it) => sum + it.tools.length, 0) <= 2 * MOST_OPEN;
  const isOpen = ({ server }) => (cell.dataset.server ? server === cell.dataset.server : isShort);
  fill($("details"), [
    el("div", { class: "bar" }, el("h2", {}, agent.id), close),
    el("p", {}, muted(`${agent.host} · `), status(agent), agent.max_tier && muted(` · at most ${TIERS[agent.max_tier].label}`)),
    agent.path && el("code", { class: "muted" }, agent.path),
    section("Groups", agent.groups.length ? list(agent.groups, code, "chips") : muted("None")),
    section("Drift", drift(agent)),
    section("Unused grants", unused(agent)),
    section("Tools", [
      agent.unrestricted && el("p", { class: "warning" }, "Unrestricted: it gets every tool that its host offers, also ones not listed here."),
      agent.cells.map((it) => toolsOf(it, isOpen(it))),
      !agent.unrestricted && !agent.cells.length && muted("None"),
    ]),
  ]);
  $("details").hidden = false;
  $("details").scrollTop = 0;
  select(agent);
}

function drift({ status: state, drift: { extra, lacking, has_all, should_have_all, cause } }) {
  if (state !== "out_of_sync") return state === "in_sync" && muted("None: the file is as intended.");
  const lines = (ids, sign) => list(ids, (id) => [code(sign), code(id)]);
  return [
    cause && el("p", { class: "muted" }, `Cause: ${cause}`),
    has_all && el("p", {}, "The file has no list, which grants every tool."),
    should_have_all && el("p", {}, "The file has a list, and is meant to have every tool."),
    extra.length > 0 && !should_have_all && [el("p", {}, "In the file, but not intended:"), lines(extra, "+")],
    lacking.length > 0 && (has_all
      ? [el("p", {}, "Intended:"), list(lacking, code)]
      : [el("p", {}, "Intended, but not in the file:"), lines(lacking, "−")]),
  ];
}

function unused({ unused: grants }) {
  return grants?.leaves.length > 0 && [
    el("p", {}, `Never called in ${count(grants.logs, "log")}:`),
    list(grants.leaves, code),
    grants.revoke && el("code", { class: "command" }, grants.revoke),
  ];
}

function toolsOf({ server, tier, tools }, isOpen) {
  const worstFirst = [...tools].sort(([, a], [, b]) => rank(b) - rank(a));
  return el("details", isOpen ? { open: "" } : {},
    el("summary", {}, badge(tier), ` ${server}`, muted(count(tools.length, "tool"))),
    list(worstFirst, ([tool, its]) => [badge(its), code(tool)]));
}

function closeDetails() {
  $("details").hidden = true;
  select(null);
}

/** `audit.html#ID` opens that agent. */
function openLinked() {
  const agent = data.agents.find(({ id }) => [id, encodeURI(id)].includes(location.hash.slice(1)));
  const cell = agent && $("matrix").querySelector(`[data-agent="${agent.index}"] .lead`);
  if (!cell) return;
  openDetails(cell);
  focusCell(cell);
  $("details").focus();
}

// The keyboard. One cell at a time is in the tab order.

const CELL = "[aria-colindex]";
const ROWS_A_PAGE = 10;
const current = () => $("matrix").querySelector("[tabindex='0']");
const columnOf = (cell) => Number(cell.getAttribute("aria-colindex"));
/** The column that moving up and down keeps to, across rows that have no cell there. */
let wantedColumn = 1;

function focusCell(cell) {
  current().tabIndex = -1;
  cell.tabIndex = 0;
  cell.focus({ preventScroll: true });
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function backToMatrix() {
  closeDetails();
  current()?.focus();
}

function neighbour(cell, { key, ctrlKey }) {
  const clamped = (items, at) => items[Math.max(0, Math.min(items.length - 1, at))];
  const end = { Home: -Infinity, End: Infinity }[key];
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key] ?? (!ctrlKey && end);
  const down = { ArrowUp: -1, ArrowDown: 1, PageUp: -ROWS_A_PAGE, PageDown: ROWS_A_PAGE }[key] ?? end;
  if (across) {
    const cells = [...cell.closest(".row").querySelectorAll(CELL)];
    const next = clamped(cells, cells.indexOf(cell) + across);
    wantedColumn = columnOf(next);
    return next;
  }
  if (!down) return null;
  const rows = [...$("matrix").querySelectorAll("[data-agent]")];
  const next = clamped(rows, rows.indexOf(cell.closest(".row")) + down);
  return [...next.querySelectorAll(CELL)].findLast((it) => columnOf(it) <= wantedColumn);
}

function onMatrixKey(event) {
  if (event.altKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") {
    openDetails(event.target);
    $("details").focus();
  } else {
    const next = neighbour(event.target, event);
    if (!next) return;
    focusCell(next);
    if (opened) openDetails(next);
  }
  event.preventDefault();
}

function onMatrixClick({ target }) {
  const cell = target.closest(CELL) ?? target.closest("[data-agent]")?.firstChild;
  if (!cell) return;
  wantedColumn = columnOf(cell);
  openDetails(cell);
  focusCell(cell);
}

function onKey(event) {
  const isSearching = event.target === $("search");
  if (event.key === "/" && !isSearching && !event.ctrlKey && !event.metaKey) {
    showView("agents");
    $("search").focus();
    $("search").select();
  } else if (isSearching && ["ArrowDown", "Enter"].includes(event.key) && !event.isComposing) {
    wantedColumn = 1;
    current()?.focus();
  } else if (event.key === "Escape" && !$("agents").hidden) {
    if (!opened) clearFilters();
    backToMatrix();
  } else {
    return;
  }
  event.preventDefault();
}

// Findings

const issues = data.doctor.issues;
const tally = (some) => Object.keys(SEVERITIES)
  .map((severity) => [some.filter((it) => it.severity === severity).length, severity])
  .filter(([number]) => number > 0)
  .map((pair) => count(...pair))
  .join(", ") || "no findings";

function stage({ name, state, positions }) {
  const own = positions.map((position) => issues[position]);
  const alike = Map.groupBy(own, (it) => `${it.severity} ${it.code}`);
  const outcome = own.length || state === "Checked" ? `${state} · ${tally(own)}` : state;
  return el("section", { class: "card" },
    el("div", { class: "bar" }, el("h2", {}, name), muted(outcome)),
    [...alike.values()].map(findingsOfCode));
}

function findingsOfCode(alike) {
  const { severity, code: id } = alike[0];
  const node = el("details", {},
    el("summary", {}, el("b", { class: severity }, SEVERITIES[severity]), code(id), muted(` × ${alike.length}`)));
  const draw = () => node.childElementCount === 1 && node.append(list(alike, finding));
  node.addEventListener("toggle", draw);
  node.open = severity !== "info" && alike.length <= MOST_OPEN;
  if (node.open) draw();
  return node;
}

function finding({ source, line, name, message, remediation }) {
  return [
    el("code", { class: "muted" }, source ? source + (line ? `:${line}` : "") : name),
    el("p", {}, prose(message)),
    el("p", {}, el("b", {}, "Remedy: "), prose(remediation)),
  ];
}

async function copyJson() {
  const text = JSON.stringify(data.doctor, null, 2);
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Some browsers keep the clipboard from a page on file://.
    Object.assign($("by-hand"), { hidden: false, value: text });
    $("by-hand").focus();
    $("by-hand").select();
    isCopied = document.execCommand("copy");
  }
  $("by-hand").hidden = isCopied;
  if (isCopied) $("copy").focus();
  $("copied").textContent = isCopied ? "Copied" : "The JSON is selected below. Copy it with the keyboard.";
}

// The frame

function showView(view) {
  for (const id of ["agents", "findings"]) {
    $(id).hidden = id !== view;
    $(`show-${id}`).setAttribute("aria-pressed", id === view);
  }
}

function drawFrame() {
  const agents = (test) => data.agents.filter(test).length;
  const holding = (tier) => agents((agent) => agent.cells.some((cell) => reaches(cell, tier)));
  const figures = [
    ["Agents", data.agents.length],
    ["Can delete", holding("delete")],
    ["Hold unknown tiers", holding("unknown")],
    ["Unrestricted", agents((it) => it.unrestricted)],
    ["Drifted", agents((it) => it.status === "out_of_sync")],
    ["Unassigned", agents((it) => it.status === "unassigned")],
  ];
  fill($("summary"), figures.map(([label, number]) => el("div", {}, el("dt", {}, label), el("dd", {}, `${number}`))));
  $("legend").prepend(...Object.entries(TIERS).map(([tier, { label }]) => el("span", {}, badge(tier), label)));
  $("about").textContent = [`agent-doctor ${data.version}`, data.logs > 0 && count(data.logs, "session log"), data.scope]
    .filter(Boolean).join(" · ");
  $("nothing").textContent = data.agents.length || data.scope ? "No agent matches." : "No agents were found.";
  $("show-findings").append(" ", muted(`${issues.length}`));
  $("tally").textContent = `The doctor reports ${tally(issues)}.`;
  fill($("stages"), data.stages.map(stage));

  const offer = (id, choices) => choices.forEach(([value, label]) => $(id).add(new Option(label, value)));
  offer("tier", Object.entries(TIERS).map(([tier, { label }]) => [tier, ["delete", "unknown"].includes(tier) ? label : `${label} or higher`]));
  offer("host", [...new Set(data.agents.map((it) => it.host))].sort().map((host) => [host, host]));
  offer("status", [...Object.entries(STATUSES).map(([id, { label }]) => [id, label]), ["unrestricted", "∗ unrestricted"]]);
  offer("server", data.servers.map((server) => [server, server]));
}

drawFrame();
drawMatrix();
openLinked();
$("filters").addEventListener("input", drawMatrix);
$("clear").addEventListener("click", () => {
  clearFilters();
  $("search").focus();
});
$("matrix").addEventListener("click", onMatrixClick);
$("matrix").addEventListener("keydown", onMatrixKey);
$("copy").addEventListener("click", copyJson);
$("show-agents").addEventListener("click", () => showView("agents"));
$("show-findings").addEventListener("click", () => showView("findings"));
document.addEventListener("keydown", onKey);
