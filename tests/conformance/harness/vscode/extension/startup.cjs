// VS Code finds agents, plugins and servers bit by bit, and has no event for the end of that.
const { setTimeout: pause } = require("node:timers/promises");
const vscode = require("vscode");

const QUIET_MS = 1500;
const SERVER_START_MS = 15_000;

const copilot = () => vscode.extensions.getExtension("GitHub.copilot-chat");
const agents = () => vscode.chat.getCustomAgents(new vscode.CancellationTokenSource().token);

// The caller has the deadline.
async function waitFor(condition) {
  while (!condition()) await pause(100);
}

// A new profile starts with Copilot Chat disabled. A change of this setting enables it.
async function enableCopilot() {
  while (!copilot()) {
    for (const disabled of [true, false]) {
      await vscode.workspace.getConfiguration("chat").update("disableAIFeatures", disabled, true);
      await pause(2 * QUIET_MS);
    }
  }
}

// The command never returns if a server's program is missing.
function startServers() {
  const options = { autoTrustChanges: true, waitForLiveTools: true };
  const started = vscode.commands.executeCommand("workbench.mcp.startServer", "*", options);
  return Promise.race([started, pause(SERVER_START_MS)]);
}

// All that has loaded, in a form that can be compared.
async function inventory() {
  await startServers();
  const tools = vscode.lm.tools.map((tool) => `${tool.name} ${tool.fullReferenceName}`);
  const files = (await agents()).filter((it) => it.source !== "extension").map((it) => it.uri.path);
  return [...tools, ...files].sort().join("\n");
}

async function settle() {
  await waitFor(() => copilot()?.isActive);
  // The sets that the picker hides are the last built-ins to arrive.
  await waitFor(() => vscode.lm.tools.some((it) => /^vscodeGeneral\//.test(it.fullReferenceName)));
  let last;
  for (let now = await inventory(); now !== last; now = await inventory()) {
    last = now;
    await pause(QUIET_MS);
  }
}

module.exports = { agents, enableCopilot, inventory, settle };
