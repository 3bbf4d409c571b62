// The chat view, as a user works it.
const vscode = require("vscode");

const VENDOR = "scripted";

// The id of the agent in a file. Unlike its name, no other agent has it.
// code-server addresses the files of a profile without the server's name.
function idOf(path) {
  const authority = path.includes("/User/prompts/") ? "" : process.env.WITNESS_AUTHORITY;
  return vscode.Uri.from({ scheme: "vscode-remote", authority, path }).toString();
}

// Also makes VS Code write the log of the chat that it leaves.
const startOver = () => vscode.commands.executeCommand("workbench.action.chat.newChat");

// If VS Code does not know `mode`, it silently stays with the agent that it had.
function send(mode, more = {}) {
  const options = { mode, query: "hi", modelSelector: { vendor: VENDOR }, blockOnResponse: true };
  return vscode.commands.executeCommand("workbench.action.chat.open", { ...options, ...more });
}

module.exports = { VENDOR, idOf, send, startOver };
