// A model that makes the calls it is told to make, for the real Copilot Chat to talk to.
const { randomUUID } = require("node:crypto");
const vscode = require("vscode");
const chat = require("./chat.cjs");

const DESCRIPTION = {
  id: chat.VENDOR,
  name: "Scripted",
  family: chat.VENDOR,
  version: "1",
  maxInputTokens: 1_000_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
  isDefault: true,
  isUserSelectable: true,
};

let pending = [];
let offers = [];

async function respond(_model, _messages, { tools }, progress) {
  // A request without tools is a side job, such as a title for the chat.
  const call = tools?.length ? pending.shift() : undefined;
  if (tools?.length) offers.push(tools.map((tool) => tool.name));
  progress.report(
    call
      ? new vscode.LanguageModelToolCallPart(randomUUID(), call.name, call.arguments)
      : new vscode.LanguageModelTextPart("Done."),
  );
}

function register() {
  vscode.lm.registerLanguageModelChatProvider(chat.VENDOR, {
    provideLanguageModelChatInformation: () => [DESCRIPTION],
    provideLanguageModelChatResponse: respond,
    provideTokenCount: async () => 1,
  });
}

// Returns the tools of each request that the model got. With no `path`, the default agent runs.
async function converse(path, calls) {
  [pending, offers] = [calls, []];
  await chat.send(path ? chat.idOf(path) : "agent");
  await chat.startOver();
  return offers;
}

module.exports = { converse, register };
