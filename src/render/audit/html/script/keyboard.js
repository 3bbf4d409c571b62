// Keys and clicks in the matrix. One cell at a time is in the tab order.

const CELL = "[aria-colindex]";
const ROWS_A_PAGE = 10;
const current = () => $("matrix").querySelector("[tabindex='0']");
const columnOf = (cell) => Number(cell.getAttribute("aria-colindex"));
/** A narrow window has no columns. */
const cellsIn = (line) => [...line.querySelectorAll(CELL)].filter((cell) => cell.checkVisibility());
/** The column that moving up and down keeps to, across rows that have no cell there. */
let wantedColumn = 1;

function moveTo(cell) {
  current().tabIndex = -1;
  cell.tabIndex = 0;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function focusCell(cell) {
  moveTo(cell);
  cell.focus({ preventScroll: true });
}

function openCell(cell, gesture) {
  focusCell(cell);
  go({ agent: data.agents[cell.closest(".row").dataset.agent].key }, gesture);
  // The agent may be the same, and the column another.
  draw();
}

function backToMatrix() {
  go({ agent: "" });
  (current() ?? $("tool")).focus();
}

function neighbour(cell, { key, ctrlKey }) {
  const clamped = (items, at) => items[Math.max(0, Math.min(items.length - 1, at))];
  const end = { Home: -Infinity, End: Infinity }[key];
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key] ?? (!ctrlKey && end);
  const down = { ArrowUp: -1, ArrowDown: 1, PageUp: -ROWS_A_PAGE, PageDown: ROWS_A_PAGE }[key] ?? end;
  if (across) {
    const cells = cellsIn(cell.closest(".row"));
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
    openCell(event.target, "browse");
    $("details").focus();
  } else {
    const next = neighbour(event.target, event);
    if (!next) return;
    if (state.agent) openCell(next, "browse");
    else focusCell(next);
  }
  event.preventDefault();
}

function onMatrixClick({ target }) {
  const cell = target.closest(CELL) ?? target.closest("[data-agent]")?.firstChild;
  if (!cell) return;
  wantedColumn = columnOf(cell);
  openCell(cell);
}

function onKey(event) {
  const isTyping = event.target.matches("input[type=search]");
  if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
    go({ view: "" });
    $("tool").focus();
    $("tool").select();
  } else if (isTyping && ["ArrowDown", "Enter"].includes(event.key) && !event.isComposing) {
    wantedColumn = 1;
    current()?.focus();
  } else if (event.key === "Escape" && !$("by-hand").hidden) {
    $("by-hand").hidden = true;
    $("copied").classList.remove("shown");
  } else if (event.key === "Escape" && !$("agents").hidden) {
    if (!state.agent) go(NO_FILTERS);
    backToMatrix();
  } else {
    return;
  }
  event.preventDefault();
}
