// The doctor's findings, by stage and code.

/** A longer list starts folded. */
const MOST_OPEN = 8;

const ofSeverity = (findings, severity) => findings.filter((it) => !severity || it.severity === severity);
const tally = (findings) => Object.keys(SEVERITIES)
  .map((severity) => [ofSeverity(findings, severity).length, severity])
  .filter(([number]) => number > 0)
  .map((pair) => count(...pair))
  .join(", ") || "no findings";

function drawFindings() {
  const agent = agentsByKey.get(state.about);
  const all = agent?.findings ?? data.findings;
  const shown = ofSeverity(all, state.severity);
  for (const button of $("severities").children) {
    button.setAttribute("aria-pressed", button.value === state.severity);
    button.lastChild.textContent = ofSeverity(all, button.value).length;
  }
  fill($("about-agent"), agent ? ["Only those of ", agentLink(agent), " · ", link({ about: "" }, {}, "show all")] : []);
  const isFiltered = Boolean(agent || state.severity);
  const byStage = Map.groupBy(shown, (it) => it.stage ?? "any stage");
  const others = [...byStage.keys()].filter((name) => data.stages.every((it) => it.name !== name));
  const stages = [...data.stages, ...others.map((name) => ({ name, state: "Checked" }))]
    .filter(({ name, state: outcome }) => !isFiltered || byStage.has(name) || outcome !== "Checked");
  fill($("stages"), [
    isFiltered && shown.length === 0 && el("p", { class: "empty muted" }, "No finding matches."),
    stages.map((it) => stage(it, byStage.get(it.name) ?? [], isFiltered)),
  ]);
}

function stage({ name, state: outcome }, findings, isFiltered) {
  const alike = Map.groupBy(findings, (it) => `${it.severity} ${it.code}`);
  const summary = findings.length || outcome === "Checked" ? `${outcome} · ${tally(findings)}` : outcome;
  return el("section", { class: "card" },
    el("div", { class: "bar" }, el("h2", {}, name), muted(summary)),
    [...alike.values()].map((it) => findingsOfCode(it, isFiltered)));
}

function findingsOfCode(alike, isFiltered) {
  const { severity, code: id } = alike[0];
  const node = el("details", {},
    el("summary", {}, el("b", { class: severity }, SEVERITIES[severity]), code(id), muted(` × ${alike.length}`)));
  const unfold = () => node.childElementCount === 1 && node.append(list(alike, finding));
  node.addEventListener("toggle", unfold);
  node.open = (isFiltered || severity !== "info") && alike.length <= MOST_OPEN;
  if (node.open) unfold();
  return node;
}

const agentLink = (agent) => link({ view: "", about: "", agent: agent.key }, { class: "agent" }, agent.id);

function finding({ agent, place, line, message, remedy }) {
  return [
    el("p", { class: "place" }, agent && agentLink(agent), place && muted(line ? `${place}:${line}` : place)),
    el("p", {}, prose(message)),
    remedyOf(remedy),
  ];
}

function remedyOf(parts) {
  const show = (part) => (Array.isArray(part) ? [" ", command(part[1], part[0]), " "] : prose(part));
  return el("p", { class: "remedy" }, el("b", {}, "Remedy: "), parts.map(show));
}
