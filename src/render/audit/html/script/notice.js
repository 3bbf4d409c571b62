// What the page says about its own answer: how many agents pass, and what it cannot know.

const MOST_SUGGESTIONS = 6;
const MOST_MEANT = 3;

function drawNotice({ tool, asked, yes, perhaps }) {
  const isOpen = ["unanswered", "stranger"].includes(asked.kind);
  const more = perhaps.length > 0 ? `, ${perhaps.length} more may match` : "";
  $("count").textContent = isOpen ? "Not known here" : `${yes.length} of ${count(data.agents.length, "agent")}${more}`;
  $("nothing").hidden = yes.length + perhaps.length > 0;
  $("nothing").textContent = isOpen ? "The page has no answer, which is not the same as nobody." : whyEmpty(asked);

  const similar = tool && asked.kind !== "known" ? suggestions(tool, MOST_SUGGESTIONS) : [];
  $("notice").hidden = !tool;
  $("notice").dataset.kind = asked.kind;
  fill($("notice"), !tool ? [] : [
    el("p", {}, explanation(tool, asked)),
    auditCommand(state),
    similar.length > 0 && el("p", { class: "similar" }, muted("Known names:"),
      similar.map((name) => link({ tool: name }, { class: "chip" }, name))),
  ]);
}

function whyEmpty({ kind }) {
  if (kind === "unnamed") return "No agent gets the unnamed tools of that server. The command answers for this very name.";
  return data.agents.length || data.scope ? "No agent matches." : "No agents were found.";
}

function explanation(tool, { kind, servers: meant }) {
  const name = code(tool);
  switch (kind) {
    case "known": {
      const readers = new Map(data.agents.map((agent) => [agent.reply.reader, agent])).values();
      const leaves = [...new Set([...readers].flatMap((agent) => [...meantBy(tool, agent)].map((it) => it.name)))];
      const isItself = leaves.every((it) => it === tool);
      return ["Who has ", name, !isItself && muted(` · ${someOf(leaves, MOST_MEANT)}`)];
    }
    case "unnamed":
      return ["No file, group or roster names ", name, ". These agents get any tool that ", code(meant.join(", ")), " has."];
    case "stranger":
      return ["The page knows no server of ", name, ", so only the command can tell. These agents take any server's tools."];
    case "agent":
      return ["These agents are named like ", name, ". The page knows no such tool; if it is one, ask the command."];
    default:
      return ["The page cannot tell who has ", name, ". The command knows more names."];
  }
}
