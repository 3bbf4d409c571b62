"""Agent files: their keys, the shapes of their lists, and slips of the pen."""

import json
from posixpath import relpath
from random import Random

from ..chance import happens, mostly, some
from ..claude.agents import NO_LISTS, ODD_DESCRIPTIONS, as_saved
from ..scene import WORLD, Agent
from .servers import Servers, spelled

COMMON = (
    *("read_file", "grep_search", "glob", "list_directory", "replace", "write_file"),
    *("run_shell_command", "web_fetch", "google_web_search"),
)
RARE = (
    *("write_todos", "activate_skill", "search_file_content", "invoke_agent", "ask_user", "*"),
    *("read_many_files", "get_internal_docs", "enter_plan_mode", "exit_plan_mode", "update_topic"),
    *("complete_task", "read_mcp_resource", "tracker_create_task", "discovered_tool_lint"),
)
INVALID = (
    *("Read", "READ_FILE", "read_flie", "ShellTool", "run_shell_command(git)", "search/codebase"),
    *("read_background_output", "save_memory", "web_*", "mcp_db__", ""),
)
MODELS = ("inherit", "gemini-2.5-pro", "gemini-3-pro-preview", "flash", "sonnet")
OTHER_KEYS = (
    *("kind: local", "display_name: The Probe", "temperature: 0.2"),
    *("max_turns: 5", "timeout_mins: 2", "# A comment"),
)
BAD_KEYS = (
    *("color: blue", "disallowedTools: [glob]", "mcpServers: {}", "kind: remote", "kind: agent"),
    *('temperature: "0.2"', "max_turns: 0", "max_turns: 2.5", "timeout_mins:", "model: 4"),
    *("display_name: 7", "mcp_servers: [db]", "description: Twice", "tools: [glob]"),
)
ODD_SERVER_FIELDS = (
    *("trust: true", "timeout: 30000", "type: stdio", "args: --stdio", "env: {PORT: 8080}"),
    *("includeTools: [query]", "disabled: true"),
)


def generate(servers: Servers, path: str, name: str, folder: str) -> Agent:
    """`folder` is where the host starts."""
    dice = servers.dice
    odd_names = (
        *(f'name: "{name}"', f"name: {name} # Keep", f"name: {name.title()}"),
        *(f"name: team.{name}", f"title: {name}"),
    )
    header = [
        mostly(dice, f"name: {name}", odd_names, 0.03),
        mostly(dice, "description: A test agent", ODD_DESCRIPTIONS, 0.04),
    ]
    keys = some(dice, OTHER_KEYS, 0, mostly(dice, 0, (1, 2), 0.5))
    keys += mostly(dice, [], [[key] for key in BAD_KEYS], 0.03)
    own_entries: list[str] = []
    if happens(dice, 0.15):
        key, own_entries = own_server(servers, folder)
        keys.append(key)
    if happens(dice, 0.8):
        tools = shaped(dice, entries(servers) + own_entries)
        keys.append(f"tools:{mostly(dice, tools, (' []',) * 3 + NO_LISTS, 0.04)}")
    if happens(dice, 0.25):
        keys.append(f"model: {dice.choice(MODELS)}")
    dice.shuffle(keys)
    agent = Agent(path, (*header, *keys))
    return mostly(dice, agent, [as_saved(dice, agent)], 0.5)


def entries(servers: Servers) -> list[str]:
    dice = servers.dice

    def entry() -> str:
        if happens(dice, 0.35):
            return servers.reference(slips=0.03)
        return mostly(dice, mostly(dice, dice.choice(COMMON), RARE, 0.25), INVALID, 0.01)

    return [entry() for _ in range(dice.randint(1, 7))]


def shaped(dice: Random, items: list[str]) -> str:
    """All that follows the key's colon."""
    plain = [mostly(dice, '"*"', ["*"], 0.1) if item == "*" else item for item in items]
    commas = ", ".join(plain)
    lines = "".join(f"\n  - {item}" for item in plain)
    usual = (f" [{commas}]", f" {json.dumps(items)}", lines, lines)
    odd = (
        *(f" {commas}", f" [{commas}", f" [{commas},]", f" [{commas}] # not write_file"),
        *(f" [\n  {commas}\n]", f" &tools [{commas}]", f"{lines}\n  - 5"),
        *(lines.replace("  -", "-"), lines.replace("  -", "\t-")),
    )
    return mostly(dice, dice.choice(usual), odd, 0.06)


def own_server(servers: Servers, folder: str) -> tuple[str, list[str]]:
    """The `mcp_servers` key, and entries for `tools` that go with it.

    The host merges the servers of one name that a session has seen, so no two agents share one.
    """
    dice = servers.dice
    entry, names = servers.start()
    free = [key for key in servers.keys(2, 2) if key not in servers.taken]
    fresh = f"own{len(servers.tools)}"
    key = mostly(dice, fresh, free or [fresh], 0.3)
    servers.taken.add(key)
    # Relative, since the file's digest may not depend on where the world is.
    lines = [f"command: {relpath(entry['command'], f'{WORLD}/{folder}')}"]
    for rule in ("include_tools", "exclude_tools"):
        if happens(dice, 0.2):
            lines.append(f"{rule}: {json.dumps(servers.filter(key, names))}")
    lines += mostly(dice, [], [[line] for line in ODD_SERVER_FIELDS], 0.25)
    fields = "".join(f"\n    {line}" for line in lines)
    listed = [spelled(key, name) for name in some(dice, names, 0, 1)]
    return f"mcp_servers:\n  {json.dumps(key)}:{fields}", listed
