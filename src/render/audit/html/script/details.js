// The panel of one agent.

/** With more tools than this, each server starts folded. */
const MOST_TOOLS_OPEN = 16;
const SIGNS = { "+": "gained", "-": "lost", "=": "muted", "!": "warning" };

/** `matches` are its tools that pass the filters, and `server` is the column that was chosen. */
function drawDetails(agent, matches, server) {
  $("details").hidden = !agent;
  if (!agent) return;
  const close = el("button", {}, "Close");
  close.addEventListener("click", backToMatrix);
  const section = (title, content) => content && el("section", {}, el("h3", {}, title), content);
  const ceiling = TIERS[agent.max_tier]?.label;
  fill($("details"), [
    el("div", { class: "bar" }, el("h2", {}, highest(agent), " ", agent.id), close),
    el("p", {}, muted(`${agent.host} · `), status(agent), ceiling && muted(` · at most ${ceiling}`)),
    agent.path && el("code", { class: "muted" }, agent.path),
    section("Matching tools", matches.length > 0 && toolList(worstFirst(matches), "matching")),
    section("Drift", drift(agent)),
    section("Unused grants", unused(agent)),
    section("What to do", steps(agent)),
    section("Findings", findingsOf(agent)),
    section("Groups", agent.groups.length > 0 && list(agent.groups, groupChip, "chips")),
    section("Tools", toolsOf(agent, server)),
  ]);
}

const groupChip = (name) => (toolNames.has(name) ? link({ tool: name }, { class: "chip" }, name) : code(name));

/** The lines of `check`, with its signs: what writing the intent would add and take away. */
function drift({ status: own, cause, drift: lines }) {
  const line = ([sign, label, text]) =>
    [el("b", { class: SIGNS[sign] }, sign), label && el("code", { class: SIGNS[sign] }, label), code(text)];
  return own === "out_of_sync" && [
    el("p", {}, cause && `${cause[0].toUpperCase()}${cause.slice(1)}. `, "Writing the intent would change:"),
    lines.length > 0 ? list(lines, line, "delta") : muted("Only how the same tools are written."),
  ];
}

function unused({ unused: grants }) {
  if (!grants?.leaves.length) return null;
  const logs = count(grants.logs, "log");
  if (grants.logs < data.enough_logs) return muted(`Seen in only ${logs}, which is too few to go by: it takes ${data.enough_logs}.`);
  return [el("p", {}, `Never called in ${logs}:`), list(grants.leaves, code)];
}

function steps({ status: own, steps: all }) {
  const isBlocked = own === "out_of_sync" && !all.some(([, text]) => text.startsWith("agent-doctor assign "));
  return (isBlocked || all.length > 0) && [
    isBlocked && el("p", { class: "warning" }, "Its intent cannot be written until the ",
      link({ view: "findings", about: "", severity: "" }, {}, "findings"), " are mended."),
    all.map(([purpose, text]) => el("p", { class: "step" }, `${purpose}:`, command(text))),
  ];
}

function findingsOf({ key, findings }) {
  const entry = ({ severity, code: id, message, remedy }) => [
    el("p", {}, el("b", { class: severity }, SEVERITIES[severity]), " ", link({ view: "findings", about: key, severity: "" }, {}, id)),
    el("p", {}, prose(message)),
    severity === "error" && remedyOf(remedy),
  ];
  return findings.length > 0 && list(findings, entry, "own-findings");
}

function toolsOf(agent, server) {
  if (agent.unknown) {
    const cause = agent.status === "missing" ? "is missing" : "cannot be read";
    return el("p", { class: "warning" }, `Unknown: its file ${cause}, so it may have any tool.`);
  }
  const isShort = toolsIn(agent.held).size <= MOST_TOOLS_OPEN;
  const ofServer = (cell) => el("details", (server ? cell.server === server : isShort) ? { open: "" } : {},
    el("summary", {}, badge(cell.tier, cell.unknown > 0), ` ${cell.server}`, muted(count(cell.tools.length, "tool"))),
    toolList(cell.tools));
  return [
    agent.unrestricted && el("p", { class: "warning" }, "Unrestricted: it gets every tool that its host offers, also ones not listed here."),
    agent.elsewhere.map(([host, tier]) => el("p", { class: "warning" }, `${host} also loads the file, and gives it tier ${TIERS[tier].label}.`)),
    agent.cells.map(ofServer),
    !agent.unrestricted && agent.cells.length === 0 && muted("None"),
  ];
}

/** Each tool leads to all who have it. */
function toolList(own, style) {
  const named = (name) => (toolNames.has(name) ? link({ tool: name }, { title: `Who has ${name}?` }, code(name)) : code(name));
  return list(own, ({ name, tier }) => [badge(tier), named(name)], style);
}
