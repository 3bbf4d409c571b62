"""Agent files: the keys of the header, their shapes, and the bytes around them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ..chance import mostly
from ..scene import Agent, Encoding
from .entries import entries
from .servers import Servers

ODD_TOOLS = (
    "tools:",
    "tools: null",
    "tools: []",
    'tools: ""',
    'tools: "*"',
    "tools: *",
    "tools: read edit",
    "tools: {read: true, edit: false}",
    "tools: [read, 3]",
    "tools: [read, [edit]]",
    'tools: ["read, edit"]',
    "tools: [read]\ntools: [edit]",
    "tools:\n\t- read",
    "tools:[read]",
    "Tools: [read]",
    "allowed-tools: Read, Grep",
    "shared: &shared [read, search]\ntools: *shared",
)
ODD_DESCRIPTIONS = (
    "",
    "description:",
    'description: ""',
    "description: Use when: it fails",
    "description: 'It's a test'",
    "description: >\n  Use when: it fails",
    "description: [A test]",
)
OTHER_KEYS = (
    "infer: false",
    "infer: true",
    "disable-model-invocation: true",
    "disable-model-invocation: false\ninfer: false",
    "user-invocable: false",
    "target: vscode",
    "target: github-copilot",
    "model: sonnet",
    "model: [GPT-4.1, Claude Sonnet 4.5]",
    "disallowedTools: Bash, Edit",
    "memory: project",
    "mcpServers: [db]",
    "mcp-servers:",
    "agents: []",
    "argument-hint: A file",
    "handoffs:\n  - label: Next\n    agent: reviewer",
    "skills: [probe]",
    "deferred-tool-loading: true",
    "# A comment.",
)
BAD_KEYS = (
    "argument-hint: [file] [line]",
    'disable-model-invocation: "true"',
    "user-invocable: no",
    "skills: probe",
    "model:",
    "color: red\ncolor: blue",
    "mcp-servers: [db]",
)


def agent(dice: Random, servers: Servers, path: str, name: str | None) -> Agent:
    own = servers.entries(1, 2) if dice.random() < 0.18 else {}
    for entry in own.values():
        # In a header, an entry without `tools` is an error.
        if dice.random() < 0.93:
            entry.setdefault("tools", ["*"])
    listed = tools(dice, entries(dice, servers, list(own)))
    keys = [
        f"name: {name}" if name else "",
        mostly(dice, "description: A test agent", ODD_DESCRIPTIONS, 0.05),
        mostly(dice, mostly(dice, listed, [""], 0.12), ODD_TOOLS, 0.08),
        "\n".join(["mcp-servers:", *block(own)]) if own else "",
        mostly(dice, "", OTHER_KEYS, 0.45),
        mostly(dice, "", BAD_KEYS, 0.03),
    ]
    dice.shuffle(keys)
    return replace(
        Agent(path, tuple(filter(None, keys))),
        opening=mostly(dice, "---\n", ("--- \n", "\n---\n", "<!-- Generated. -->\n---\n"), 0.03),
        closing=mostly(dice, "---\n", ("--- \n", "...\n", ""), 0.03),
        encoding=mostly(dice, Encoding.UTF8, [*[Encoding.UTF8_BOM] * 3, Encoding.UTF16], 0.06),
        newline=mostly(dice, "\n", ["\r\n"], 0.1),
    )


def tools(dice: Random, names: Sequence[str]) -> str:
    quoted = [f"'{name}'" for name in names]
    plain = [f"'{name}'" if name[0] in "*@" else name for name in names]
    flow = f"tools: [{', '.join(quoted)}]"
    if not names:
        return flow
    text = ", ".join(names)
    return dice.choice(
        (
            flow,
            flow,
            f"tools: {json.dumps(names)}",
            f"tools: '{text}'" if text[0] in "*@" else f"tools: {text}",
            "\n".join(["tools:", *(f"  - {name}" for name in plain)]),
            "\n".join(["tools: [", *(f"  {name}," for name in quoted), "]"]),
        )
    )


def block(value: dict[str, object], depth: int = 1) -> list[str]:
    """The lines of a YAML block mapping."""
    lines = []
    for key, it in value.items():
        start = "  " * depth + (f"'{key}':" if key[0] == "@" else f"{key}:")
        if isinstance(it, dict):
            lines += [start, *block(it, depth + 1)]
        else:
            lines.append(f"{start} {json.dumps(it)}")
    return lines
