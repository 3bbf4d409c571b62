"""Agent files: their keys, the layouts of their rules, and slips of the pen."""

import json
import re
from typing import Any

from harness.opencode import GPT_MODEL, MODEL

from ..chance import happens, mostly, pick, some
from ..claude.agents import ODD_DESCRIPTIONS, as_saved
from ..scene import Agent
from . import rules
from .servers import Servers

RULE_KEYS: dict[tuple[str, ...], float] = {
    ("permission",): 45,
    ("tools",): 18,
    ("tools", "permission"): 14,
    ("permissions",): 12,
    ("permissions", "permission"): 3,
    (): 8,
}
OTHER_KEYS = (
    *("temperature: 0.2", "steps: 20", "hidden: true", 'color: "#44BA81"', "color: accent"),
    *("disable: false", "reasoningEffort: high", "disallowedTools: Bash", "# A comment"),
)
RARE_KEYS = ("disable: true", "disabled: true", "disabled: false", "description: Twice")
INVALID_KEYS = (
    *("color: blue", "color: #44BA81", 'temperature: "0.2"', "steps: 0", "hidden: yes"),
    *("model: 4", "top_p:", "options: []"),
)


def generate(servers: Servers, path: str, name: str, major: int) -> Agent:
    dice = servers.dice
    keys = [mostly(dice, "description: A test agent", ODD_DESCRIPTIONS, 0.08)]
    if happens(dice, 0.2):
        keys.append(f"name: {mostly(dice, name, (f'{name}-named', f'The {name}'), 0.5)}")
    if mode := pick(dice, {"subagent": 40, "all": 25, "primary": 12, "": 23}):
        keys.append(f"mode: {mostly(dice, mode, ('Subagent', 'agent'), servers.faults / 2)}")
    if happens(dice, 0.2):
        # Version 1 would load an agent with a model that it lacks, and fail at the first request.
        keys.append(f"model: {dice.choice((MODEL, GPT_MODEL, 'sonnet' if major == 2 else MODEL))}")
    rest = some(dice, OTHER_KEYS, 0, 2)
    rest += mostly(dice, [], [[key] for key in RARE_KEYS], 0.08)
    rest += mostly(dice, [], [[key] for key in INVALID_KEYS], servers.faults)
    rest += [entry(servers, key) for key in pick(dice, RULE_KEYS)]
    dice.shuffle(rest)
    agent = Agent(path, (*keys, *rest))
    headless = Agent(path, (), opening="", closing="")
    return mostly(dice, mostly(dice, agent, [as_saved(dice, agent)], 0.7), [headless], 0.01)


def entry(servers: Servers, key: str) -> str:
    dice, value = servers.dice, rules.FORMS[key](servers, 6, 0.45)
    block = f"{key}:{nested(value, '  ')}"
    slips = (block.replace('"*":', "*:"), f"{block}\n{block.splitlines()[-1]}")
    odd = (f"{key}: {json.dumps(value)}", f"{block} # For now", block.replace('"', "'"))
    text = mostly(dice, mostly(dice, block, odd, 0.15), slips, 0.05)
    # With tabs, the host's parser reads the key as null and its rules as further keys.
    return mostly(dice, text, [block.replace("\n  ", "\n\t")], servers.faults)


def nested(value: Any, indent: str) -> str:
    """All that follows a key's colon, in block style."""
    if value and isinstance(value, dict):
        lines = (f"{scalar(key)}:{nested(it, indent + '  ')}" for key, it in value.items())
    elif value and isinstance(value, list):
        lines = (f"- {nested(it, indent + '  ').lstrip()}" for it in value)
    else:
        return "" if value is None else f" {scalar(value)}"
    return "".join(f"\n{indent}{line}" for line in lines)


def scalar(value: Any) -> str:
    is_plain = isinstance(value, str) and re.fullmatch(r"\w[\w*./-]*", value)
    return value if is_plain and not value.isdigit() else json.dumps(value, ensure_ascii=False)
