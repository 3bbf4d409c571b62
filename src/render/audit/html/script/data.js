// Unpacks what the program has worked out. `data.rs` packs it.

const data = JSON.parse($("data").textContent);
const tools = data.tools.map(([name, server, tier]) => ({ name, server, tier }));
const toolNames = new Map(Object.entries(data.names));

function memoised(make) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key);
  };
}

/** The set of tools that has this number. */
const toolsIn = memoised((number) =>
  new Set(data.lists[number].flatMap((run) => (Array.isArray(run) ? tools.slice(run[0], run[1] + 1) : tools[run]))));

/** The same tools by server, each server with its highest tier. */
const cellsOf = memoised((number) =>
  [...Map.groupBy(toolsIn(number), (tool) => tool.server)].map(([server, own]) => ({
    server,
    tools: worstFirst(own),
    tier: worstFirst(own)[0].tier,
    unknown: own.filter((tool) => !tool.tier).length,
  })));

const namesakes = Map.groupBy(data.agents, (agent) => agent.id);
data.agents.forEach((agent, index) => {
  const alike = namesakes.get(agent.id);
  agent.index = index;
  // What the address calls it.
  agent.key = alike[0] === agent ? agent.id : `${agent.id}~${alike.indexOf(agent) + 1}`;
  agent.folder = alike.length > 1 && agent.path?.replace("<workspace>/", "").replace(/\/[^/]*$/, "");
  agent.state = agent.unknown && agent.status !== "missing" ? "unreadable" : agent.status;
  agent.cells = cellsOf(agent.held);
  agent.findings = [];
  agent.words = [agent.id, agent.path, ...agent.groups].join("\n").toLowerCase();
});
for (const finding of data.findings) {
  finding.agent = finding.agent === null ? undefined : data.agents[finding.agent];
  finding.agent?.findings.push(finding);
}

const agentsByKey = new Map(data.agents.map((agent) => [agent.key, agent]));
const servers = [...new Set(data.agents.flatMap(({ cells }) => cells.map((it) => it.server)))].sort();
