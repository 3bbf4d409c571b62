// Commands, and the buttons that copy them.

const CONFIRMATION_MS = 1500;

async function copy(button, text) {
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Some browsers keep the clipboard from a page on file://.
    Object.assign($("by-hand"), { hidden: false, value: text });
    $("by-hand").focus();
    $("by-hand").select();
    isCopied = document.execCommand("copy");
    $("by-hand").hidden = isCopied;
    if (isCopied) button.focus();
  }
  $("copied").textContent = isCopied ? "Copied" : "The text is selected. Copy it with the keyboard.";
  $("copied").classList.add("shown");
  if (isCopied) setTimeout(() => fill($("copied"), []).classList.remove("shown"), CONFIRMATION_MS);
}

function copyButton(text) {
  const button = el("button", { class: "copy", title: text, "aria-label": `Copy ${text}` }, "Copy");
  button.addEventListener("click", () => copy(button, text));
  return button;
}

/** `shown` may leave out the flags that name the workspace and the store. */
function command(whole, shown = whole) {
  // A line would otherwise break after the dash of a flag.
  const words = shown.split(" ").map((word, at) => [at > 0 && " ", el("span", {}, word)]);
  return el("span", { class: "command" }, code(words), copyButton(whole));
}

/** The `audit` command that answers these filters on tool, server and tier. */
function auditCommand({ tool, server, tier }) {
  const name = tool.trim() || (server && server !== data.built_in && `${server}/*`);
  const quoted = (word) => (/^[\w./:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", data.quote)}'`);
  const flags = [
    name && `--tool${name.startsWith("-") ? "=" : " "}${quoted(name)}`,
    tier && tier !== "unknown" && `--tier ${tier}`,
  ].filter(Boolean).join(" ");
  return command(`${data.ask} ${flags}`, `agent-doctor audit ${flags}`);
}
