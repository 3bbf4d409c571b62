"""Fleets to audit: a generated one of every host, a large one, and one of real agents."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random

from harness.wire import Json
from harness.world import World, write

#: `wiki` has no roster, and `ghost` not even a config.
ROSTERS = {
    "github": ["get_issue", "list_issues", "create_issue", "delete_repository"],
    "db": ["query", "get.item", "insert_row", "drop_table"],
}
CONFIGURED = [*ROSTERS, "wiki"]
TOOLS = {**ROSTERS, "wiki": ["search", "frobnicate"], "ghost": ["haunt", "query"]}
GROUPS = {
    "read_github": ["github/get_issue", "github/list_issues"],
    "write_github": ["github/create_issue"],
    "write_db_delete": ["db/drop_table"],
    "read_code": ["read/readFile", "search/textSearch"],
    "read_wiki": ["wiki/search"],
    "~common": ["read_code", "read_github"],
}

#: By host: its file, one tool of a server, all of a server, and some of its built-ins.
HOSTS = {
    "vscode": (
        "workspace/.github/agents/{}.agent.md",
        "{}/{}",
        "{}/*",
        ["read/readFile", "execute", "runCommands", "edit/editFiles", "codebase", "novelty"],
    ),
    "copilot": (
        "home/.copilot/agents/{}.agent.md",
        "{}/{}",
        "{}/*",
        ["read", "shell", "edit", "search", "execute/runInTerminal", "*"],
    ),
    "claude": (
        "workspace/.claude/agents/{}.md",
        "mcp__{}__{}",
        "mcp__{}__*",
        ["Read", "Bash", "Bash(git status:*)", "Edit", "Grep", "WebFetch"],
    ),
    "gemini": (
        "home/.gemini/agents/{}.md",
        "mcp_{}_{}",
        "mcp_{}_*",
        ["read_file", "run_shell_command", "write_file", "glob", "mcp_*"],
    ),
    "opencode": (
        "workspace/.opencode/agents/{}.md",
        "{}_{}",
        "{}_*",
        ["read", "bash", "edit", "grep", "webfetch"],
    ),
    "reasonix": (
        "workspace/.reasonix/skills/{}/SKILL.md",
        "mcp-tool:{}/{}",
        "mcp__{}__*",
        ["read_file", "bash", "write_file", "grep", "*_file"],
    ),
}


def agent(world: World, host: str, name: str, *header: str) -> Path:
    lines = [f"name: {json.dumps(name)}", "description: An agent", *header]
    lines += ["runAs: subagent"] if host == "reasonix" else []
    text = "---\n" + "\n".join(lines) + "\n---\nWork.\n"
    return write(world.root / HOSTS[host][0].format(name), text)


def listing(tools: Iterable[str]) -> str:
    return f"tools: {json.dumps(list(tools))}"


def configure(world: World, servers: Iterable[str]) -> None:
    """Give every host these servers. None of them is ever started."""
    entries = {name: {"command": "true", "args": [name]} for name in servers}
    write(world.workspace / ".vscode/mcp.json", {"servers": entries})
    for path in (".claude.json", ".copilot/mcp-config.json", ".gemini/settings.json"):
        write(world.home / path, {"mcpServers": entries})
    local = {name: {"type": "local", "command": ["true", name]} for name in entries}
    write(world.workspace / "opencode.json", {"mcp": local})
    plugins = (f'[[plugins]]\nname = "{it}"\ncommand = "true"\nargs = ["{it}"]\n' for it in entries)
    write(world.workspace / "reasonix.toml", "".join(plugins))


def onboard(world: World, server: str, roster: Path) -> None:
    world.run(os.environ["AGENT_DOCTOR"], "onboard", server, "--roster", roster, "--write")


def install_plugins(world: World, plugins: Mapping[str, Iterable[Path]]) -> None:
    """Install each as a plugin of Claude Code, with these files as its agents."""
    installed: Json = {}
    for name, files in plugins.items():
        folder = world.home / f".claude/plugins/cache/market/{name}/1.0.0"
        write(folder / ".claude-plugin/plugin.json", {"name": name, "version": "1.0.0"})
        copy_into(folder / "agents", files)
        installed[f"{name}@market"] = [{"scope": "user", "installPath": str(folder)}]
    listed = {"version": 2, "plugins": installed}
    write(world.home / ".claude/plugins/installed_plugins.json", listed)
    write(world.home / ".claude/settings.json", {"enabledPlugins": dict.fromkeys(installed, True)})


def copy_into(folder: Path, files: Iterable[Path]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)


def mixed(world: World, random: Random, each: int) -> None:
    """`each` agents of every host, besides one that is missing and one that is unreadable."""
    configure(world, CONFIGURED)
    world.run(os.environ["AGENT_DOCTOR"], "init")
    groups = {name: {"tools": tools} for name, tools in GROUPS.items()}
    write(world.store / "toolsets.toolsets.jsonc", groups)
    for server, names in ROSTERS.items():
        tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
        onboard(world, server, write(world.root / f"{server}.json", {"tools": tools}))
    for host in HOSTS:
        agent(world, host, f"{host}-free")
        for number in range(1, each):
            agent(world, host, f"{host}-{number}", *_header(host, random))
    # Only a file makes this name known, and the dice may have put it into none.
    agent(world, "vscode", "novel", listing(["novelty"]))
    add_unknown(world)


def add_unknown(world: World) -> None:
    gone = agent(world, "vscode", "gone", listing(["db/drop_table"]))
    world.run(os.environ["AGENT_DOCTOR"], "adopt", "gone", "--write")
    gone.unlink()
    agent(world, "vscode", "binary").write_bytes(b"---\ntools: [\xff]\n---\n")


def _header(host: str, random: Random) -> list[str]:
    _, one, whole, builtins = HOSTS[host]
    served = [one.format(server, tool) for server, tools in TOOLS.items() for tool in tools]
    ids = random.sample(builtins, random.randint(0, 2)) + random.sample(
        served, random.randint(1, 3)
    )
    ids += [whole.format(server) for server in TOOLS if random.random() < 0.15]
    denied = random.sample([*served, *builtins[:2]], 2) if random.random() < 0.4 else []
    if host == "opencode":
        rules = {"*": "deny", **dict.fromkeys(ids, "allow"), **dict.fromkeys(denied, "deny")}
        return ["permission:", *(f"  {json.dumps(id)}: {rule}" for id, rule in rules.items())]
    if host == "claude" and denied:
        kept = [listing(ids)] if random.random() < 0.5 else []
        return [*kept, f"disallowedTools: {', '.join(denied)}"]
    return [listing(ids)]


def large(world: World) -> None:
    """500 agents on 100 servers."""
    configure(world, (f"s{number}" for number in range(100)))
    for number in range(500):
        host = ("vscode", "claude")[number % 2]
        spelled = HOSTS[host][1]
        tools = [spelled.format(f"s{(number + 7 * n) % 100}", f"t{n}") for n in range(10)]
        agent(world, host, f"bulk-{number:03}", *([listing(tools)] if number % 50 else []))


def real(world: World, corpus: Path, random: Random) -> None:
    """Up to 150 of the agents under `corpus`, as plugins and as loose files of three hosts."""
    rosters = sorted((corpus / "rosters").glob("*.json"))[:6]
    configure(world, (roster.stem for roster in rosters))
    world.run(os.environ["AGENT_DOCTOR"], "init")
    for roster in rosters:
        onboard(world, roster.stem, roster)
    files = {it.name: it for it in sorted(corpus.rglob("*.md")) if it.read_bytes()[:3] == b"---"}
    chosen = random.sample(list(files.values()), min(150, len(files)))
    of_vscode = [it for it in chosen if it.name.endswith((".agent.md", ".chatmode.md"))]
    of_claude = [it for it in chosen if it not in of_vscode]
    copy_into(world.home / ".copilot/agents", of_vscode[:15])
    copy_into(world.workspace / ".github/agents", of_vscode[15:])
    copy_into(world.workspace / ".claude/agents", of_claude[:10])
    install_plugins(world, {f"kit{number}": of_claude[10 + number :: 4] for number in range(4)})
