"""Agent files: their keys, the shapes of their lists, and how they are saved."""

import json
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ..chance import happens, pick
from ..scene import Agent, Encoding
from .entries import McpTool, entry

DESCRIPTIONS = {
    "description: Helps with a task": 30,
    "description: 'Helps with a task'": 10,
    "description: Use when: a task is hard": 4,
    "description: >\n  Helps with\n  a task": 4,
    "description: Helps with\n  a task": 2,
    "description: Helps # with a task": 1,
    "description: 'It's for a task'": 1,
    'description: "Helps" with a task': 0.5,
    "description: Helps with\na task": 0.5,
    "": 3,
}
OTHER_KEYS = {
    "argument-hint: A file to look at": 4,
    "argument-hint: [file] [line]": 1,
    "agents: ['*']": 2,
    "agents: []": 2,
    "agents: [helper-1, helper-2]": 2,
    "target: vscode": 3,
    "target: github-copilot": 2,
    "user-invocable: false": 3,
    "user-invocable: true": 1,
    "user-invocable: False": 0.5,
    "user-invokable: false": 0.5,
    "disable-model-invocation: true": 2,
    "infer: false": 1,
    "disallowedTools: Bash, Edit, execute": 2,
    "allowed-tools: [read]": 1,
    "memory: project": 1,
    "handoffs:\n  - label: Go on\n    agent: agent\n    prompt: Go on": 2,
    "metadata:\n  tools: [execute]": 1,
    "# tools: [execute]": 1,
}


def agent(dice: Random, path: str, name: str, mcp: Sequence[McpTool]) -> Agent:
    keys = [f"name: {name}" if happens(dice, 0.6) else "", pick(dice, DESCRIPTIONS)]
    keys += [pick(dice, OTHER_KEYS) for _ in range(pick(dice, {0: 5, 1: 4, 2: 1}))]
    for _ in range(pick(dice, {0: 3, 1: 40, 2: 1})):
        for_claude = happens(dice, 0.9 if "/.claude/" in path else 0.03)
        entries = [entry(dice, mcp, for_claude=for_claude) for _ in range(dice.randint(1, 7))]
        keys.insert(dice.randint(1, len(keys)), tools_key(dice, entries))
    return saved(dice, Agent(path, tuple(key for key in keys if key)))


def tools_key(dice: Random, entries: list[str]) -> str:
    quoted = [f"'{it}'" for it in entries]
    commas = ", ".join(entries)
    shapes = [
        (30, f"tools: [{', '.join(quoted)}]"),
        (8, f"tools: {json.dumps(entries, ensure_ascii=False)}"),
        (10, f"tools: [{commas}]"),
        (10, f"tools: {commas}"),
        (2, f'tools: "{commas}"'),
        (10, "tools:" + "".join(f"\n  - {it}" for it in entries)),
        (2, "tools:" + "".join(f"\n- {it} # Needed." for it in quoted)),
        (4, "tools:\n  [" + "".join(f"\n    {it}," for it in quoted) + "\n  ]"),
        (1, f"tools: >\n  {commas}"),
        (1, f"tools: {' '.join(entries)}"),
        (1, "tools:" + "".join(f"\n  {it}: true" for it in entries)),
        (0.5, f"tools: [[{quoted[0]}], {', '.join(quoted[1:])}]"),
        (0.5, f"tools:[{commas}]"),
        (0.5, f"Tools: [{commas}]"),
        (0.5, "tools:" + "".join(f"\n\t- {it}" for it in entries)),
        (3, "tools: []"),
        (2, dice.choice(["tools:", "tools: null", 'tools: ""', "tools: '*'", "tools: 1"])),
    ]
    return dice.choices([text for _, text in shapes], [weight for weight, _ in shapes])[0]


def saved(dice: Random, plain: Agent) -> Agent:
    openings = {"---\n": 96, "--- \n": 1.5, "\n---\n": 1.5, "<!-- An agent. -->\n---\n": 1}
    return replace(
        plain,
        encoding=pick(dice, {Encoding.UTF8: 96, Encoding.UTF8_BOM: 3, Encoding.UTF16: 1}),
        newline=pick(dice, {"\n": 9, "\r\n": 1}),
        opening=pick(dice, openings),
        closing=pick(dice, {"---\n": 97, "---  \n": 1.5, "": 1.5}),
    )
