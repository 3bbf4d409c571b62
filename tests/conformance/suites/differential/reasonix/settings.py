"""The user's and the project's TOML config, and the switches of servers."""

import json
from collections.abc import Mapping, Sequence

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import Config
from .servers import NAMES, Servers, runtime_name

ENABLED_TOOLS = ("read_file", "grep", "ls", "bash", "Bash", "write_file", "task", "*_file")
# The host also offers each of the first three as a tool.
BUILT_IN_SKILLS = ("explore", "review", "security-review", "init")
# Never the project's `.reasonix/skills`, which holds the scout.
EXCLUDABLE = (".claude/skills", ".agents/skills", "~/.agents/skills", "team/skills", ".agents")


def tables(servers: Servers, names: Sequence[str], paths: Sequence[str]) -> dict[str, Json]:
    """`names` are the world's agents, and `paths` further folders of skills."""
    dice = servers.dice
    owner, tool = servers.any_tool()
    # Only MCP tools: a built-in that a rule denies is still in the request.
    idle_rules = (f"mcp__{owner}__*", f"mcp__{owner}", f"mcp-tool:{owner}/{tool}", "*")
    rule = mostly(dice, runtime_name(owner, tool), idle_rules, 0.3)
    choices: tuple[tuple[float, str, str, object], ...] = (
        (0.6, "skills", "paths", list(paths)),
        (0.15, "skills", "excluded_paths", some(dice, EXCLUDABLE, 1, 2)),
        (0.3, "skills", "disabled_skills", some(dice, (*names, *BUILT_IN_SKILLS), 0, 3)),
        (0.1, "skills", "max_depth", dice.choice((1, 2, 5))),
        (0.06, "skills", "disable_implicit_invocation", happens(dice, 0.8)),
        (0.1, "tools", "enabled", some(dice, ENABLED_TOOLS, 0, 5)),
        (0.1, "agent", "max_subagent_depth", dice.choice((1, 1, 2))),
        (0.1, "lsp", "enabled", happens(dice, 0.2)),
        (0.06, "browser", "enabled", happens(dice, 0.8)),
        (0.3, "permissions", "deny", [rule]),
        (0.1, "permissions", "ask", [runtime_name(*servers.any_tool())]),
    )
    chosen: dict[str, Json] = {}
    for share, table, key, value in choices:
        if happens(dice, share):
            chosen.setdefault(table, {})[key] = value
    return chosen


def toml(values: Mapping[str, Json], entries: Mapping[str, Json]) -> str:
    """JSON's strings, numbers and arrays are TOML's too."""
    sections = [(f"[{name}]", table) for name, table in values.items()]
    sections += [("[[plugins]]", {"name": name, **entry}) for name, entry in entries.items()]
    return "\n".join(
        "".join([f"{title}\n", *(f"{key} = {json.dumps(it)}\n" for key, it in table.items())])
        for title, table in sections
    )


def switches(servers: Servers, home: str) -> Config:
    """What `reasonix mcp enable` and `disable` record. A project's records hash its path."""
    dice = servers.dice
    of_plugins = {"source": "plugin_package", "owner": "plugin_package"}
    overrides = [
        {"scope": "global", **origin, "server": name, "enabled": happens(dice, on)}
        for origin, share, on in ((of_plugins, 0.7, 0.9), ({"source": "user_config"}, 0.2, 0.3))
        for name in NAMES
        if happens(dice, share)
    ]
    return Config(f"{home}/mcp-activation.json", {"version": 1, "overrides": overrides})
