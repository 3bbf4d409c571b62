"""Config files: servers, rules for every agent, and rules for one."""

from collections.abc import Sequence

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import Config, Encoding, Syntax
from . import rules
from .servers import Servers

EXPERIMENTS: tuple[Json, ...] = ({"todo": True}, {"primary_tools": ["bash", "webfetch"]})


def config(servers: Servers, path: str, names: Sequence[str], mcp: Json, major: int) -> Config:
    dice = servers.dice
    value: Json = {"mcp": mcp} if mcp else {}
    # Version 1 does not start with a `permissions` anywhere in a config file.
    native = 0.2 if major == 2 else servers.faults
    for key, share in {"permission": 0.3, "tools": 0.2, "permissions": native}.items():
        if happens(dice, share):
            value[key] = rules.FORMS[key](servers, 3, 0.1)
    for name in some(dice, names, 0, 2):
        key = mostly(dice, "agent", ("agents", "agents", "mode"), 0.25)
        value.setdefault(key, {})[name] = override(servers, key, native)
    if happens(dice, 0.1):
        value["experimental"] = dice.choice(EXPERIMENTS)
    syntax = mostly(dice, Syntax.PLAIN, (Syntax.COMMENT, Syntax.TRAILING_COMMA), 0.3)
    return Config(
        path,
        value,
        mostly(dice, syntax, [Syntax.CUT_SHORT], servers.faults),
        encoding=mostly(dice, Encoding.UTF8, [Encoding.UTF8_BOM], 0.08),
    )


def override(servers: Servers, key: str, native: float) -> Json:
    """What a config file says about one agent. `agents` is version 2's key."""
    dice = servers.dice
    value: Json = {}
    if key != "agents":
        form = mostly(dice, "permission", ["tools"], 0.35)
        value[form] = rules.FORMS[form](servers, 3, 0.2)
    elif happens(dice, 4 * native):
        value["permissions"] = rules.permissions(servers, 3, 0.2)
    if happens(dice, 0.2):
        value["mode"] = dice.choice(("subagent", "primary", "all"))
    if happens(dice, 0.12):
        value["disabled" if key == "agents" else "disable"] = True
    return value
