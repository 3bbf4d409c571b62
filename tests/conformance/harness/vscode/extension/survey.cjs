// Stands in for Copilot Chat as the default participant, the only one that is sent subagents.
const { setTimeout: pause } = require("node:timers/promises");
const vscode = require("vscode");
const chat = require("./chat.cjs");
const startup = require("./startup.cjs");

const TRIES = 5;
const REQUESTS_TO_A_CHAT = 10;

let onRequest = () => {};

function register(id) {
  vscode.chat.createChatParticipant(id, async (request) => void (await onRequest(request)));
}

function enabledIn(request) {
  const tools = [...request.tools].filter(([, enabled]) => enabled);
  return tools.map(([tool]) => tool.fullReferenceName ?? tool.name);
}

async function asMain({ uri, name }) {
  for (let tries = 0; tries < TRIES; tries++) {
    let tools;
    onRequest = (request) => {
      if (request.modeInstructions2?.uri?.path === uri.path) tools = enabledIn(request);
    };
    await chat.send(chat.idOf(uri.path));
    if (tools) return tools;
    await pause(1000);
  }
  throw new Error(`VS Code lists ${name} but does not switch to it`);
}

// Subagents are called by name, so only the prompt tells which file ran.
async function asSubagents(names) {
  const runs = [];
  onRequest = async ({ toolInvocationToken, modeInstructions2: parent }) => {
    if (parent && !parent.isBuiltin) throw new Error(`${parent.name} is not the default agent`);
    onRequest = (request) => {
      const { name, content: prompt } = request.modeInstructions2;
      runs.push({ name, prompt, tools: enabledIn(request) });
    };
    for (const agentName of names) {
      const input = { agentName, description: "Survey", prompt: "hi" };
      await vscode.lm.invokeTool("runSubagent", { input, toolInvocationToken });
    }
  };
  await chat.send("agent");
  if (runs.length !== names.length) throw new Error(`${runs.length} of ${names.length} ran`);
  return runs;
}

async function inBatches(items, work) {
  for (let start = 0; start < items.length; start += REQUESTS_TO_A_CHAT) {
    await chat.startOver();
    await work(items.slice(start, start + REQUESTS_TO_A_CHAT));
  }
}

async function surveyOnce(withSubagents) {
  const agents = (await startup.agents()).filter((agent) => agent.source !== "extension");
  const found = { names: {}, main: {}, subagents: [] };
  for (const { uri, name } of agents) found.names[uri.path] = name;
  await inBatches(agents.filter((agent) => agent.userInvocable), async (batch) => {
    for (const agent of batch) found.main[agent.uri.path] = await asMain(agent);
  });
  // A call trims the name that it is given, and takes a blank one for the caller itself.
  const names = [...new Set(agents.map((it) => it.name))].filter((it) => it && it === it.trim());
  await inBatches(withSubagents ? names : [], async (batch) => {
    found.subagents.push(...(await asSubagents(batch)));
  });
  return found;
}

// Anything that loads late would leave the first agents with too little, so then it starts again.
async function survey(withSubagents) {
  for (let tries = 0; tries < TRIES; tries++) {
    const before = await startup.inventory();
    const found = await surveyOnce(withSubagents);
    if (before === (await startup.inventory())) return found;
  }
  throw new Error("the agents and tools keep changing");
}

// What a chat has when it is limited to one tool set, which may be one of the user's.
async function membersOf(toolSet) {
  let tools;
  onRequest = (request) => (tools = enabledIn(request));
  await chat.send("agent", { toolsInclude: [toolSet] });
  return tools;
}

module.exports = { membersOf, register, survey };
