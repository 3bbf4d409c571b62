// Agents against servers.

/** Beyond this many servers, the least used share one column. */
const MOST_COLUMNS = 12;
/** There, a server needs this share of the agents for a column of its own. */
const LEAST_SHARE = 0.02;
/** How many servers the shared column names in a row. */
const MOST_RARE = 2;
const MOST_MATCHES = 3;

/** The servers that `rows` hold: the built-ins, those with a match, then the most used. `shown` get a column. */
function columnsOf(rows) {
  const users = new Map();
  for (const { agent } of rows) {
    for (const { server } of agent.cells) users.set(server, (users.get(server) ?? 0) + 1);
  }
  const isAsked = state.tool || state.server;
  const matched = new Set(isAsked ? rows.flatMap(({ matches }) => matches.map((tool) => tool.server)) : []);
  const weight = (server) => users.get(server) + rows.length * (2 * (server === data.built_in) + matched.has(server));
  const held = servers.filter((server) => users.has(server)).sort((a, b) => weight(b) - weight(a));
  if (state.unfold || held.length <= MOST_COLUMNS) return { held, shown: held };
  return { held, shown: held.filter((server) => weight(server) >= LEAST_SHARE * rows.length).slice(0, MOST_COLUMNS) };
}

function drawMatrix({ asked, yes, perhaps }) {
  const rows = [...yes, ...perhaps];
  const { held, shown } = columnsOf(rows);
  const columns = new Map(shown.map((server, at) => [server, at + 1]));
  const matrix = $("matrix");
  matrix.style.setProperty("--columns", shown.length);
  matrix.setAttribute("aria-colcount", shown.length + 1 + (held.length > shown.length));
  matrix.classList.toggle("filtered", Boolean(asked.has || state.tier || state.server));
  fill(matrix, [head(shown, held.length - shown.length), rows.map((it) => row(it, columns))]);
  matrix.querySelector("[role=rowheader]")?.setAttribute("tabindex", 0);
  matrix.hidden = rows.length === 0;
  $("scroller").scrollTop = 0;
  $("unfolding").hidden = held.length <= MOST_COLUMNS;
}

function head(shown, rare) {
  const header = (attributes, ...children) => el("div", { role: "columnheader", ...attributes }, children);
  return el("div", { class: "row head", role: "row" },
    header({ class: "lead" }, el("span", {}, "Tier"), el("span", {}, "Agent"), el("span", { class: "host" }, "Host"), el("span", {}, "Status")),
    el("div", { class: "cells", role: "none" }, shown.map((name) => header({}, el("span", { title: name }, name)))),
    rare > 0 && header({ class: "rare" }, count(rare, "more server")));
}

function row({ agent, verdict, matches }, columns) {
  const matched = new Set(matches.map((tool) => tool.server));
  const placed = [...columns].map(([server, column]) => {
    const cell = agent.cells.find((it) => it.server === server);
    const isAside = matched.size > 0 && !matched.has(server);
    if (cell) return heatCell(cell, column, isAside);
    return agent.unrestricted && agent.reply.open.includes(server) && anyCell(server, column, isAside);
  });
  const rare = agent.cells.filter((it) => !columns.has(it.server));
  const name = el("span", { class: "name", title: agent.id }, agent.id,
    agent.unrestricted && el("small", { class: "warning" }, "all tools"),
    agent.folder && el("small", { class: "muted" }, agent.folder));
  return el("div", { class: "row", role: "row", "data-agent": agent.index, "data-verdict": verdict },
    el("div", { class: "lead", role: "rowheader", "aria-colindex": 1, tabindex: -1 },
      highest(agent), name, el("span", { class: "host muted" }, agent.host), status(agent), reason(agent, verdict, matches)),
    agent.unknown
      ? el("div", { class: "untold muted", role: "none" }, "unknown")
      : el("div", { class: "cells", role: "none" }, placed),
    rare.length > 0 && rareCell(rare, columns.size + 1));
}

/** Why a row passes the filters. */
function reason(agent, verdict, matches) {
  const names = worstFirst(matches).map((tool) => tool.name);
  let text = someOf(names, MOST_MATCHES);
  if (agent.unknown) text = "its tools are unknown";
  else if (!text && verdict === "yes") text = agent.unrestricted ? "whatever is installed" : "";
  else if (!text) text = "only the command can tell";
  return el("span", { class: "matches" }, verdict === "perhaps" && el("b", { class: "warning" }, "may match "), text);
}

function gridCell(column, attributes, ...children) {
  const cell = el("div", { role: "gridcell", "aria-colindex": column + 1, tabindex: -1, ...attributes }, children);
  cell.style.gridColumn = column;
  return cell;
}

function heatCell({ server, tier, tools: own, unknown }, column, isAside) {
  const { letter, label } = TIERS[tier ?? "unknown"];
  const isMixed = tier && unknown > 0;
  const title = `${server}: ${label}, ${count(own.length, "tool")}${isMixed ? `, ${unknown} of unknown tier` : ""}`;
  const style = `tier ${tier ?? "unknown"}${isAside ? " aside" : ""}`;
  return gridCell(column, { class: style, title, "aria-label": title, "data-server": server }, letter + (isMixed ? "?" : ""));
}

function anyCell(server, column, isAside) {
  const title = `${server}: any tool, once its host has this server`;
  return gridCell(column, { class: `tier any${isAside ? " aside" : ""}`, title, "aria-label": title }, "any");
}

function rareCell(cells, column) {
  return gridCell(column, { class: "rare" },
    worstFirst(cells).slice(0, MOST_RARE).map(({ server, tier }) => [badge(tier), el("span", { title: server }, server)]),
    cells.length > MOST_RARE && el("b", { class: "muted" }, `+${cells.length - MOST_RARE}`));
}

const rowOf = (agent) => $("matrix").querySelector(`[data-agent="${agent?.index}"]`);

function markRow(agent) {
  $("matrix").querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  rowOf(agent)?.setAttribute("aria-selected", true);
}
