// Who passes the filters. The program has worked out what each name stands for and what each
// agent has, so no rule of any host is here.

const folded = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const foldedNames = memoised(() => [...toolNames.keys()].map((name) => [name, folded(name)]));
const NOTHING = new Set();

/** The tools that `name` stands for to `agent`. */
function meantBy(name, agent) {
  const lists = toolNames.get(name);
  return lists === undefined ? NOTHING : toolsIn(Array.isArray(lists) ? lists[agent.reply.reader] : lists);
}

function heldOf(agent, asked) {
  const own = toolsIn(agent.reply.tools);
  return [...asked].filter((tool) => own.has(tool));
}

/**
 * How far the page can answer for `name`. `has` gives the tools of an agent that the name stands
 * for, and `mayHave` says whether only the command can tell.
 */
function question(name) {
  if (!name) return { kind: "none" };
  if (toolNames.has(name)) return { kind: "known", has: (agent) => heldOf(agent, meantBy(name, agent)) };
  const unanswered = { kind: "unanswered", has: () => [] };
  const lower = name.toLowerCase();
  if (foldedNames().some(([known]) => known.toLowerCase() === lower)) return unanswered;
  const [prefix, meant] = data.prefixes.filter(([it]) => name.startsWith(it)).sort(([a], [b]) => b.length - a.length)[0] ?? [];
  if (prefix && /^[^/*]+$/.test(name.slice(prefix.length))) return aboutUnnamed(meant, name.slice(prefix.length));
  if (/^[^*]+(\/|__)[^/*]+$/.test(name)) return { ...unanswered, kind: "stranger", mayHave: (agent) => agent.reply.takes_any_server };
  if (data.agents.some((agent) => agent.id.toLowerCase().includes(lower))) return { kind: "agent" };
  return unanswered;
}

/** For the tool `name` of `meant` servers, which no file, group or roster has. */
function aboutUnnamed(meant, name) {
  // A host may take the name for one of these.
  const alike = tools.filter((tool) =>
    meant.includes(tool.server)
      ? folded(tool.name.split("/").pop()) === folded(name) || name.endsWith(`_${tool.name.split("/").pop()}`)
      : [name, ...meant.flatMap((it) => [it + name, `mcp${it}${name}`])].some((it) => folded(it) === folded(tool.name)));
  const isAlike = (agent) => heldOf(agent, alike).length > 0 ||
    heldOf(agent, meantBy(name, agent)).some((tool) => tool.server === data.built_in);
  return {
    kind: "unnamed",
    servers: meant,
    has: (agent) => meant.filter((it) => agent.reply.open.includes(it)).map((server) => ({ name: `${server}/${name}`, server, tier: null })),
    mayHave: (agent) => meant.some((it) => agent.reply.doubtful.includes(it)) || isAlike(agent),
  };
}

/** The tools of `agent` that the filters on tool and server ask about. */
function askedOf(agent, asked, server) {
  const isBuiltIn = server === data.built_in;
  let own = asked.has?.(agent);
  if (!own && server && !isBuiltIn) return heldOf(agent, meantBy(`${server}/*`, agent));
  own ??= [...toolsIn(agent.held), ...toolsIn(agent.held_elsewhere)];
  return own.filter((tool) => !server || tool.server === server);
}

/** "yes", "perhaps" or "no", with the tools on which that rests, as `Sieve::judge` gives them. */
function judge(agent, asked, { tier, server }) {
  const isAboutTools = asked.has || server;
  if (!isAboutTools && !tier) return { verdict: "yes", matches: [] };
  if (agent.unknown) return { verdict: tier === "unknown" && !isAboutTools ? "yes" : "perhaps", matches: [] };
  const own = askedOf(agent, asked, server);
  const untiered = own.filter((tool) => !tool.tier);
  if (tier === "unknown") {
    return { verdict: (isAboutTools ? untiered.length > 0 : agent.uncertain) ? "yes" : "no", matches: untiered };
  }
  const sure = own.filter((tool) => rank(tool.tier) >= rank(tier || null));
  if (sure.length > 0 || (agent.unrestricted && !isAboutTools)) return { verdict: "yes", matches: sure };
  return { verdict: untiered.length > 0 || asked.mayHave?.(agent) ? "perhaps" : "no", matches: untiered };
}

function search(filters) {
  const tool = filters.tool.trim();
  const asked = question(tool);
  const words = `${filters.name} ${asked.kind === "agent" ? tool : ""}`.toLowerCase().split(/\s+/);
  const isInView = (agent) =>
    (!filters.host || agent.host === filters.host) &&
    (!filters.status || (filters.status === "unrestricted" ? agent.unrestricted : agent.state === filters.status)) &&
    words.every((word) => agent.words.includes(word));
  const inView = asked.kind === "unanswered" ? [] : data.agents.filter(isInView);
  const rows = inView.map((agent) => {
    const row = { agent, ...judge(agent, asked, filters) };
    // The filter of the command that made the page could neither pass it nor rule it out.
    return agent.may_match && row.verdict === "yes" ? { ...row, verdict: "perhaps" } : row;
  });
  const { yes = [], perhaps = [] } = Object.groupBy(rows, (row) => row.verdict);
  return { tool, asked, yes, perhaps };
}

/** Known names that hold `text`: those of tools as the page shows them first, then the shortest. */
function suggestions(text, most) {
  const [wanted, shown] = [folded(text), new Set(tools.map((tool) => tool.name))];
  const fitting = foldedNames().filter(([, name]) => wanted && name.includes(wanted)).map(([name]) => name);
  const order = (name) => (name.toLowerCase() === text.toLowerCase() ? 0 : 3 - shown.has(name) - name.includes("/"));
  fitting.sort((a, b) => order(a) - order(b) || a.length - b.length);
  const meaning = (name) => String(toolNames.get(name));
  return [...Map.groupBy(fitting, meaning).values()].slice(0, most).map(([first]) => first);
}
