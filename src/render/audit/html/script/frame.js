// What is drawn once: the heading, the figures and the choices of the filters.

function drawFrame() {
  const date = new Date(data.date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [
    el("code", { id: "workspace", title: "The workspace" }, data.workspace),
    el("time", { datetime: data.date, title: data.date }, date),
    `agent-doctor ${data.version}`,
    data.logs > 0 && count(data.logs, "session log"),
    data.scope && el("b", { class: "warning" }, data.scope),
  ];
  fill($("about"), facts.filter(Boolean).map((fact, at) => [at > 0 && " · ", fact]));
  document.title = `Who may do what · ${data.workspace}`;

  const longest = data.agents.reduce((most, { id }) => Math.max(most, id.length), 0);
  document.documentElement.style.setProperty("--longest-name", longest);

  const figures = [
    ["Agents", {}],
    ["Can delete", { tier: "delete" }],
    ["Unrestricted", { status: "unrestricted" }],
    ["Of unknown tier", { tier: "unknown" }],
    ["Out of sync", { status: "out_of_sync" }],
    ["Unassigned", { status: "unassigned" }],
  ];
  fill($("summary"), figures.map(([label, filter]) =>
    link({ ...BLANK, ...filter }, {}, el("b", {}, `${search({ ...NO_FILTERS, ...filter }).yes.length}`), muted(label))));
  $("legend").prepend(...Object.entries(TIERS).map(([tier, { label }]) => el("span", {}, badge(tier), label)));
  $("show-findings").append(" ", muted(`${data.findings.length}`));
  fill($("severities"), [["", "All"], ...Object.entries(SEVERITIES)].map(([value, label]) =>
    el("button", { value }, el("span", { class: value }, label), " ", muted(""))));

  const offer = (id, choices) => choices.forEach(([value, label]) => $(id).add(new Option(label, value)));
  offer("tier", Object.entries(TIERS).map(([tier, { label }]) => [tier, ["delete", "unknown"].includes(tier) ? label : `${label} or higher`]));
  offer("host", [...new Set(data.agents.map((it) => it.host))].sort().map((host) => [host, host]));
  offer("status", [...Object.entries(STATUSES).map(([id, { label }]) => [id, label]), ["unrestricted", "∗ unrestricted"]]);
  offer("server", servers.map((server) => [server, server]));
}
