"""The three ways to write rules, as values for a header or a config file."""

from typing import Any

from harness.wire import Json

from ..chance import happens, mostly, pick, some
from .servers import Servers

COMMON = ("read", "grep", "glob", "edit", "write", "bash", "webfetch", "task", "todowrite", "skill")
RARE = (
    *("shell", "subagent", "execute", "execute", "patch", "apply_patch", "question", "websearch"),
    *("list", "external_directory", "doom_loop", "opencode_*", "opencode_models"),
    *("Bash", "raed", "web*", "g???", "*e*", "**", "ba*", "todo*", "read *", "7"),
)
# Version 1 refuses patterns for these, and version 2 for the last three.
WITHOUT_PATTERNS = ("todowrite", "webfetch", "question", "websearch", "doom_loop")
PATTERNS = ("*", "*", "git *", "rm *", "*.md", "src/**", "**", "7")
INVALID_MAPS: tuple[Any, ...] = (
    *(None, ["read", "grep"], "read, grep", {"bash": "never"}, {"edit": None}),
    *({"read": True, "bash": "deny"}, {"webfetch": {"*": "deny"}}, {"question": {"*": "deny"}}),
)
INVALID_LISTS: tuple[Any, ...] = (
    {"shell": "deny"},
    [{"action": "shell", "effect": "deny"}, {"action": "read", "resource": "*", "effect": "deny"}],
    [{"action": "edit", "resource": "*", "effect": "never"}],
)


def keys(servers: Servers, most: int, closed: float) -> list[str]:
    """In the share `closed`, one of them is `*`, and usually the first."""
    dice = servers.dice
    chosen = [
        servers.reference() if happens(dice, 0.3) else mostly(dice, dice.choice(COMMON), RARE, 0.3)
        for _ in range(dice.randint(1, most))
    ]
    if happens(dice, closed):
        chosen.insert(mostly(dice, 0, range(len(chosen) + 1), 0.2), "*")
    return list(dict.fromkeys(chosen))


def actions(servers: Servers, most: int, closed: float) -> dict[str, str]:
    """An allow list or a deny list, with exceptions."""
    dice, chosen = servers.dice, keys(servers, most, closed)
    allowing, denying = {"allow": 7, "ask": 2, "deny": 1}, {"allow": 2, "ask": 1, "deny": 7}
    usual = allowing if "*" in chosen else denying
    return {key: pick(dice, denying if key == "*" else usual) for key in chosen}


def permission(servers: Servers, most: int, closed: float) -> Any:
    dice = servers.dice
    rules: Json = dict(actions(servers, most, closed))
    for key in rules:
        if key not in WITHOUT_PATTERNS and happens(dice, 0.18):
            patterns = some(dice, PATTERNS, 0, 3)
            rules[key] = {it: pick(dice, {"allow": 2, "ask": 1, "deny": 4}) for it in patterns}
    odd: tuple[Any, ...] = ("deny", "allow", "ask", {})
    return mostly(dice, mostly(dice, rules, odd, 0.07), INVALID_MAPS, servers.faults)


def tools(servers: Servers, most: int, closed: float) -> Any:
    dice = servers.dice
    switches = {key: action != "deny" for key, action in actions(servers, most, closed).items()}
    return mostly(dice, mostly(dice, switches, [{}], 0.03), INVALID_MAPS, servers.faults)


def permissions(servers: Servers, most: int, closed: float) -> Any:
    """Version 2's own form, where the names of version 1 mean nothing."""
    dice = servers.dice
    renamed = {"bash": "shell", "task": "subagent"}
    rules = [
        {
            "action": mostly(dice, renamed.get(key, key), [key], 0.2),
            "resource": mostly(dice, "*", PATTERNS, 0.2),
            "effect": effect,
        }
        for key, effect in actions(servers, most, closed).items()
    ]
    return mostly(dice, mostly(dice, rules, [[]], 0.03), INVALID_LISTS, servers.faults)


FORMS = {"permission": permission, "tools": tools, "permissions": permissions}
