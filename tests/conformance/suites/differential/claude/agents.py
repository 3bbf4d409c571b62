"""Agent files: their keys, the shapes of their lists, and slips of the pen."""

import json
from dataclasses import replace
from random import Random

from ..chance import mostly, some
from ..scene import Agent, Encoding
from .servers import KEYS, Servers, spelled

COMMON = ("Read", "Grep", "Glob", "Bash", "Edit", "Write", "WebFetch", "WebSearch")
RARE = (
    *("Agent", "Skill", "NotebookEdit", "Monitor", "TaskStop", "SendMessage", "ListAgents"),
    *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree"),
    *("CronCreate", "CronList", "ScheduleWakeup", "Workflow", "ReportFindings", "ToolSearch"),
    *("TodoWrite", "TaskCreate", "TaskList", "LSP", "PowerShell"),
    *("Task", "KillShell", "MultiEdit", "LS", "BashOutput", "NotebookRead"),
    *("Bash(git *)", "Bash(npm test:*)", "Read(./src/**)", "Agent(a, b)", "Task(a)"),
    *("read", "bash", "Web*", "search/codebase", "*"),
)
NO_LISTS = ("", ' ""', " []", " null", " true", " 5", " *", ' "*"', "\n  read: true\n  bash: false")
ODD_DESCRIPTIONS = (
    "description: Use it when: the build fails",
    'description: "Quoted: and fine"',
    "description: |\n  Two lines\n  of text",
    "description: Reviews --- and reports",
    'description: "Quoted" and then not',
    "description: Examples:\n<example>\nuser: hi\n</example>",
    'description: ""',
    "summary: No description",
)
MEMORIES = ("user", "project", "local", "true")
MODELS = ("sonnet", "opus", "haiku", "inherit", "claude-sonnet-4-5", "GPT-5")
OTHER_KEYS = (
    "permissionMode: plan",
    "permissionMode: plan",
    "permissionMode: acceptEdits",
    "background: true",
    "background: true",
    "background: false",
    "skills: [release]",
    "color: blue",
    "allowed-tools: Read",
    "disallowed-tools: Bash",
    "argument-hint: [file] [line]",
    "tools: Read",
    "hooks: []",
)


def generate(servers: Servers, path: str, name: str) -> Agent:
    dice = servers.dice
    odd_names = (f"name: The {name}", f"name: team:{name}", f"title: {name}")
    header = [
        mostly(dice, f"name: {name}", odd_names, 0.04),
        mostly(dice, "description: A test agent", ODD_DESCRIPTIONS, 0.1),
    ]
    keys = some(dice, OTHER_KEYS, 0, mostly(dice, 0, (1, 2), 0.5))
    own_entries: list[str] = []
    if dice.random() < 0.2:
        key, own_entries = own_servers(servers)
        keys.append(key)
    if dice.random() < 0.8:
        tools = shaped(dice, entries(servers, 1, 7) + own_entries)
        keys.append(f"tools:{mostly(dice, tools, NO_LISTS, 0.08)}")
    if dice.random() < 0.25:
        keys.append(f"disallowedTools:{shaped(dice, entries(servers, 1, 3))}")
    if dice.random() < 0.15:
        keys.append(f"memory: {dice.choice(MEMORIES)}")
    if dice.random() < 0.3:
        keys.append(f"model: {dice.choice(MODELS)}")
    dice.shuffle(keys)
    return as_saved(dice, Agent(path, (*header, *keys)))


def entries(servers: Servers, least: int, most: int) -> list[str]:
    dice = servers.dice
    chosen = (
        servers.reference() if dice.random() < 0.3 else mostly(dice, dice.choice(COMMON), RARE, 0.3)
        for _ in range(dice.randint(least, most))
    )
    return list(dict.fromkeys(chosen))


def shaped(dice: Random, items: list[str]) -> str:
    """All that follows the key's colon."""
    commas = ", ".join(items)
    lines = "".join(f"\n  - {item}" for item in items)
    usual = (f" {commas}", f" {commas}", f" [{commas}]", f" {json.dumps(items)}", lines)
    odd = (
        f" {' '.join(items)}",
        f' "{commas}"',
        f" {commas} # not Write",
        f" [{commas}",
        f" [\n  {commas}\n]",
        f" >\n  {commas}",
        " |" + lines.replace("- ", ""),
        lines.replace("  -", "\t-"),
        f"{lines}\n  - [Write]\n  - 5",
    )
    return mostly(dice, dice.choice(usual), odd, 0.2)


def own_servers(servers: Servers) -> tuple[str, list[str]]:
    """The `mcpServers` key, and entries for `tools` that go with it."""
    dice = servers.dice
    if dice.random() < 0.5:
        names = servers.keys(1, 2)
        return f"mcpServers: {mostly(dice, json.dumps(names), [json.dumps(names[0])], 0.1)}", []
    key = dice.choice(("own", "own", *KEYS[:3]))
    command = servers.start(key)["command"]
    _, tools = servers.known.pop()
    dash = mostly(dice, "- ", ["  "], 0.15)
    listed = [f"mcp__{key}__{spelled(name)}" for name in some(dice, tools, 0, 1)]
    return f'mcpServers:\n  {dash}{key}:\n      command: "{command}"', listed


def as_saved(dice: Random, agent: Agent) -> Agent:
    return replace(
        agent,
        encoding=mostly(dice, Encoding.UTF8, list(Encoding), 0.08),
        newline=mostly(dice, "\n", ["\r\n"], 0.1),
        opening=mostly(dice, "---\n", ("\n---\n", "--- \n"), 0.04),
        closing=mostly(dice, "---\n", ("", "--- \n"), 0.03),
    )
