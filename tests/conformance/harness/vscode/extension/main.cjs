// Carries out the orders of `window.py`: one line of JSON in, one line out.
const { createConnection } = require("node:net");
const { createInterface } = require("node:readline");
const model = require("./model.cjs");
const startup = require("./startup.cjs");
const survey = require("./survey.cjs");

const ORDERS = {
  converse: model.converse,
  enableCopilot: startup.enableCopilot,
  membersOf: survey.membersOf,
  settle: startup.settle,
  survey: survey.survey,
};

async function serve(socket) {
  for await (const line of createInterface(socket)) {
    const [order, ...args] = JSON.parse(line);
    let reply;
    try {
      reply = { value: (await ORDERS[order](...args)) ?? null };
    } catch (error) {
      reply = { fault: error.stack ?? String(error) };
    }
    socket.write(`${JSON.stringify(reply)}\n`);
  }
}

exports.activate = ({ extension }) => {
  model.register();
  for (const { id } of extension.packageJSON.contributes.chatParticipants) survey.register(id);
  serve(createConnection(process.env.WITNESS_SOCKET));
};
