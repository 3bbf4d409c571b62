// The small parts that every view is made of.
"use strict";

const $ = (id) => document.getElementById(id);

const TIERS = {
  read: { letter: "R", label: "read", rank: 1 },
  write_safe: { letter: "S", label: "safe write", rank: 2 },
  write: { letter: "W", label: "write", rank: 3 },
  delete: { letter: "D", label: "delete", rank: 4 },
  unknown: { letter: "?", label: "unknown tier", rank: 0 },
};
const STATUSES = {
  in_sync: { label: "✓ in sync", style: "muted" },
  out_of_sync: { label: "≠ out of sync", style: "warning" },
  missing: { label: "✕ missing", style: "error" },
  unreadable: { label: "✕ unreadable", style: "error" },
  invalid: { label: "✕ invalid", style: "error" },
  unassigned: { label: "○ unassigned", style: "muted" },
};
const SEVERITIES = { error: "✕ error", warning: "! warning", info: "○ info" };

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

const rank = (tier) => TIERS[tier ?? "unknown"].rank;
const worstFirst = (items) => items.toSorted((a, b) => rank(b.tier) - rank(a.tier));
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const muted = (text) => el("span", { class: "muted" }, text);
const code = (text) => el("code", {}, text);
const list = (items, show, style = "") =>
  el("ul", { class: style }, items.map((item) => el("li", {}, show(item))));
/** Text in which backticks mark code. */
const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? code(part) : part));
const someOf = (names, most) =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

/** `isMixed` says that there are tools of unknown tier too. */
function badge(tier, isMixed = false) {
  const { letter, label } = TIERS[tier ?? "unknown"];
  const more = tier && isMixed;
  const title = more ? `${label}, and tools of unknown tier` : label;
  return el("span", { class: `tier ${tier ?? "unknown"}`, role: "img", "aria-label": title, title }, more ? `${letter}?` : letter);
}

function highest({ tier, uncertain }) {
  if (tier || uncertain) return badge(tier, uncertain);
  return el("span", { class: "tier muted", role: "img", "aria-label": "no tools", title: "no tools" }, "–");
}

function status(agent) {
  const { label, style } = STATUSES[agent.state];
  return el("span", { class: `status ${style}` }, label);
}
