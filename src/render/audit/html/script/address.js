// All state lives after the `#` of the address, so that Back, a reload and a link restore it.

const FILTERS = ["tool", "name", "tier", "host", "status", "server"];
const NO_FILTERS = Object.fromEntries(FILTERS.map((key) => [key, ""]));
const BLANK = { view: "", ...NO_FILTERS, unfold: "", agent: "", severity: "", about: "" };

let state = readAddress();
/** What made the newest entry of the history, if more of the same is to replace it. */
let lastGesture = null;

function readAddress() {
  const hash = location.hash.slice(1);
  // `#ID` is short for `#agent=ID`.
  const given = new URLSearchParams(hash.includes("=") ? hash : `agent=${hash.replace(/[+&]/g, encodeURIComponent)}`);
  return Object.fromEntries(Object.keys(BLANK).map((key) => [key, given.get(key) ?? ""]));
}

function addressOf(change) {
  const given = Object.entries({ ...state, ...change }).filter(([, value]) => value);
  const escaped = (value) => encodeURIComponent(value.toWellFormed()).replace(/%2F|%3A/g, decodeURIComponent);
  return `#${given.map(([key, value]) => `${key}=${escaped(value)}`).join("&")}`;
}

const link = (change, attributes, ...children) => el("a", { href: addressOf(change), ...attributes }, children);

/** Changes in a row with one `gesture`, such as the letters of a word, are one step for Back. */
function go(change, gesture = null) {
  const address = addressOf(change);
  if (address === addressOf({})) return;
  const goesOn = gesture && gesture === lastGesture;
  state = { ...state, ...change };
  lastGesture = gesture;
  draw();
  history[goesOn ? "replaceState" : "pushState"](null, "", address);
}

function onAddressChange() {
  state = readAddress();
  lastGesture = null;
  draw();
}
