// Draws the state, and wires the controls to it.

const drawn = new Map();
let result;

/** Whether `part` was last drawn from other `inputs`. Drawing it again would lose focus and scroll. */
function isStale(part, ...inputs) {
  const [before, now] = [drawn.get(part), JSON.stringify(inputs)];
  drawn.set(part, now);
  return before !== now;
}

function draw() {
  const view = state.view === "findings" ? "findings" : "agents";
  for (const id of ["agents", "findings"]) {
    $(id).hidden = id !== view;
    $(`show-${id}`).setAttribute("aria-pressed", id === view);
  }
  for (const key of FILTERS) {
    if ($(key).value !== state[key]) $(key).value = state[key];
    // An address may be from another page, or typed by hand.
    if ($(key).selectedIndex === -1) $(key).value = state[key] = "";
    $(key).classList.toggle("set", state[key] !== "");
  }
  $("unfold").checked = Boolean(state.unfold);
  $("clear").hidden = FILTERS.every((key) => !state[key]);
  if (view === "agents") drawAgents();
  else if (isStale("findings", state)) drawFindings();
}

function drawAgents() {
  const filters = FILTERS.map((key) => state[key]);
  if (isStale("matrix", filters, state.unfold)) drawMatrix((result = search(state)));
  if (isStale("notice", state)) drawNotice(result);
  const agent = agentsByKey.get(state.agent);
  const row = rowOf(agent);
  markRow(agent);
  if (row && !row.contains(current())) moveTo(row.firstChild);
  const server = row && current().dataset.server;
  if (!isStale("details", state, server)) return;
  const matches = [...result.yes, ...result.perhaps].find((it) => it.agent === agent)?.matches;
  drawDetails(agent, matches ?? [], server);
  if (isStale("scroll", state.agent)) $("details").scrollTop = 0;
}

/** Following a link removes it, and the keyboard would start again from the top. */
function keepFocus() {
  if (document.activeElement !== document.body && document.activeElement.checkVisibility()) return;
  const places = [$("details"), $("stages"), current()];
  places.find((it) => it?.checkVisibility())?.focus({ preventScroll: true });
}

function onFilterInput({ target }) {
  const value = target.type === "checkbox" ? (target.checked ? "yes" : "") : target.value;
  go({ [target.id]: value }, target.type === "search" ? target.id : null);
}

drawFrame();
draw();
if (state.agent) keepFocus();
window.addEventListener("hashchange", () => {
  onAddressChange();
  keepFocus();
});
$("filters").addEventListener("input", onFilterInput);
$("filters").addEventListener("change", () => (lastGesture = null));
$("clear").addEventListener("click", () => {
  go(NO_FILTERS);
  $("tool").focus();
});
$("matrix").addEventListener("click", onMatrixClick);
$("matrix").addEventListener("keydown", onMatrixKey);
$("copy").addEventListener("click", () => copy($("copy"), JSON.stringify(data.doctor, null, 2)));
$("show-agents").addEventListener("click", () => go({ view: "", about: "" }));
$("show-findings").addEventListener("click", () => go({ view: "findings", about: "" }));
for (const button of $("severities").children) button.addEventListener("click", () => go({ severity: button.value }));
document.addEventListener("keydown", onKey);
