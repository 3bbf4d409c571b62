"""Skill files: what makes them subagents, the shapes of their lists, and slips of the pen."""

import json
import re
from random import Random

from harness.reasonix import PROXY

from ..chance import happens, mostly, some
from ..claude.agents import NO_LISTS, ODD_DESCRIPTIONS, as_saved
from ..scene import Agent
from .servers import Servers

COMMON = ("read_file", "grep", "glob", "ls", "bash", "edit_file", "write_file", "web_fetch")
RARE = (
    *("multi_edit", "move_file", "delete_range", "notebook_edit", "view_image", "todo_write"),
    *("task", "read_only_task", "explore", "security_review", "run_skill", "read_skill", "ask"),
    *("remember", "memory", "lsp_hover", "browser_open", "complete_subtask", "get_goal"),
    *("fleet", "install_skill", "job_output", "shell", "pwsh", "PowerShell"),
)
GLOBS = ("*", "*_file", "read_*", "lsp_*", "g???", "[gl]*", "[^a-r]*", "[!g]rep", "use_*", "[")
CLAUDE = (
    *("Read", "Grep", "Glob", "Bash", "Edit", "Write", "LS", "WebFetch", "read", "MultiEdit"),
    *("TodoWrite", "Task", "Bash(git status:*)"),
)
INVALID = ("read_flie", "READ_FILE", "run_command", "search_content", "tool:bash", "{ls,grep}")
ODD_KINDS = (
    *("context: fork", "context: fork", "context: Fork", "agent: Explore", "runas: subagent"),
    *('runAs: "subagent"', "metadata:\n  runAs: subagent", "runAs: Subagent", "runAs: inline"),
    "run-as: subagent",
)
ODD_LIST_KEYS = ("tools", "tools", "tools", "Allowed-Tools", "allowed_tools", "allowedTools")
ODD_READ_ONLY = ("read-only: yes", 'read-only: "On"', "read-only: false", "readonly: true")
OTHER_KEYS = (
    *("color: blue", "invocation: manual", "disallowed-tools: [bash]", "# A comment"),
    *("tools: [ls]", "allowed-tools: []", "allowed-tools: glob", "metadata:\n  tools: grep"),
    *("requires: mcp-server:absent", "disable-model-invocation: true"),
)
PLAIN_SCALAR = re.compile(r"[A-Za-z_][\w./ -]*(:\w[\w./ -]*)?")


def skill(servers: Servers, path: str, name: str, plugin: str | None = None) -> Agent:
    dice = servers.dice
    kind = mostly(dice, "runAs: subagent", ODD_KINDS, 0.3)
    key = mostly(dice, "allowed-tools", ODD_LIST_KEYS, 0.25)
    return written(dice, path, name, [kind, *listing(dice, key, entries(servers, plugin, 0.15))])


def plugin_agent(servers: Servers, path: str, name: str, plugin: str) -> Agent:
    """Written for Claude Code. Elsewhere the host would refuse these models."""
    dice = servers.dice
    key = mostly(dice, "tools", ["allowed-tools"], 0.1)
    keys = listing(dice, key, entries(servers, plugin, 0.9))
    return written(dice, path, name, keys + some(dice, ("model: sonnet", "model: inherit"), 0, 1))


def written(dice: Random, path: str, name: str, keys: list[str]) -> Agent:
    odd_names = (f"name: other-{name}", f"name: My {name}", f"title: {name}", "name: agent-0")
    header = [
        mostly(dice, f"name: {name}", odd_names, 0.15),
        mostly(dice, "description: A test agent", ODD_DESCRIPTIONS, 0.1),
    ]
    keys = keys + some(dice, OTHER_KEYS, 0, mostly(dice, 0, (1, 2), 0.4))
    dice.shuffle(keys)
    return as_saved(dice, Agent(path, (*header, *keys)))


def entries(servers: Servers, plugin: str | None, claude_share: float) -> list[str]:
    dice = servers.dice
    chosen = some(dice, CLAUDE if happens(dice, claude_share) else COMMON, 0, 4)
    for odd, share in ((RARE, 0.4), (GLOBS, 0.25), (INVALID, 0.15)):
        if happens(dice, share):
            chosen += some(dice, odd, 1, 2)
    chosen += [servers.spelling(plugin) for _ in range(dice.choice((0, 1, 2, 3)))]
    if happens(dice, 0.05):
        chosen.append(PROXY)
    dice.shuffle(chosen)
    return chosen


def listing(dice: Random, key: str, chosen: list[str]) -> list[str]:
    """The keys that decide the tools."""
    keys = []
    if happens(dice, 0.9):
        keys.append(f"{key}:{mostly(dice, shaped(dice, chosen), NO_LISTS, 0.08)}")
    # The suite cannot see the built-ins that a read-only agent reaches by proxy.
    if happens(dice, 0.2) and PROXY not in chosen:
        keys.append(mostly(dice, "read-only: true", ODD_READ_ONLY, 0.3))
    return keys


def shaped(dice: Random, chosen: list[str]) -> str:
    items = [it if PLAIN_SCALAR.fullmatch(it) else json.dumps(it) for it in chosen]
    commas = ", ".join(chosen)
    usual = (
        f" [{', '.join(items)}]",
        "".join(f"\n  - {it}" for it in items),
        f" {commas}" if commas[:1].isalpha() else f" {json.dumps(commas)}",
    )
    odd = (
        f" {json.dumps(chosen)} # Keep it short",
        f" {json.dumps(' '.join(chosen))}",
        f" '{json.dumps(chosen)}'",
        f" [{json.dumps(commas)}]",
        f" >\n  {commas}",
        "".join(f"\n- {it}" for it in items),
        f" [{', '.join(items)}",
    )
    return mostly(dice, dice.choice(usual), odd, 0.2)
