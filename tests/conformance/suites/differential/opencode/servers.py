"""MCP servers, their tools, and the entries that start them."""

import re
from dataclasses import dataclass, field
from random import Random

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import SERVERS, server, tool

KEYS = ("db", "db_admin", "github", "My Wiki", "team.mail", "file-io", "Linear")
TOOLS = ("query", "search", "list_items", "create_issue", "admin_query", "send", "read")
ODD_TOOLS = ("get.item", "a_b", "a/b", "read page", "getUser", "x__y", "café", "long" * 17)
ODD_DEFINITIONS: tuple[Json, ...] = (
    {"inputSchema": {"type": "object", "properties": {"id": {"type": "text"}}}},
    {"inputSchema": {"type": "object", "properties": {"ids": {"type": "array"}}}},
    {"inputSchema": {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}},
    {"_meta": {"ui": {"visibility": ["app"]}}},
    {"annotations": {"readOnlyHint": True}},
)
ODD_FIELDS: tuple[Json, ...] = (
    {"enabled": True},
    {"enabled": False},
    {"enabled": False},
    {"disabled": True},
    {"disabled": False},
    {"codemode": False},
    {"timeout": 30000},
    {"environment": {"TOKEN": "{env:UNSET}"}},
    {"cwd": "/no/such/folder"},
    {"tools": ["query"]},
)
INVALID_FIELDS: tuple[Json, ...] = (
    {"type": "stdio"},
    {"command": "npx", "args": []},
    {"environment": {"PORT": 8080}},
    {"enabled": "no"},
)
VARIABLES = {"SERVERS": SERVERS}
ODD_FOLDERS = ("{env:SERVERS}", "{env:SERVERS}", "{env:UNSET}", "${SERVERS}")


def spelled(key: str, name: str) -> str:
    return re.sub(r"[^\w-]", "_", f"{key}_{name}", flags=re.ASCII)


@dataclass
class Servers:
    """All servers of one scene, as they are made."""

    dice: Random
    faults: float  # The share of values that do not fit the host's schema.
    tools: dict[str, tuple[Json, ...]] = field(default_factory=dict)
    # The key and the tools' names of each, for rules to refer to.
    known: list[tuple[str, list[str]]] = field(default_factory=list)

    def entries(self, least: int, most: int) -> Json:
        """The `mcp` of one file."""
        dice = self.dice
        entries: Json = {}
        if self.known and happens(dice, 0.2):
            entries[dice.choice(self.known)[0]] = {"enabled": happens(dice, 0.3)}
        for key in some(dice, KEYS, least, most):
            place = entries.setdefault("servers", {}) if happens(dice, 0.2) else entries
            place[key] = self.entry(key)
        return entries

    def entry(self, key: str) -> Json:
        dice, folder = self.dice, f"s{len(self.tools)}"
        names = some(dice, TOOLS, 2, 3) + some(dice, ODD_TOOLS, 0, 2)
        self.tools[folder] = tuple(
            tool(name, **mostly(dice, {}, ODD_DEFINITIONS, 0.15)) for name in names
        )
        self.known.append((key, names))
        start = server(folder)["command"].replace(SERVERS, mostly(dice, SERVERS, ODD_FOLDERS, 0.15))
        more = mostly(dice, mostly(dice, {}, ODD_FIELDS, 0.35), INVALID_FIELDS, self.faults)
        return {"type": "local", "command": [start], **more}

    def reference(self) -> str:
        """The key of a rule that means some MCP tools, or tries to."""
        key, names = self.dice.choice(self.known)
        name = self.dice.choice(names)
        exact = spelled(key, name)
        odd = (
            *(key, f"{key}*", f"{key}_{name}", f"{key}/{name}", f"mcp__{key}__{name}", "mcp_*"),
            *(exact.lower(), f"{exact[:-1]}?", f"*_{name}", "*_*"),
        )
        return mostly(self.dice, mostly(self.dice, exact, [spelled(key, "") + "*"], 0.4), odd, 0.2)
