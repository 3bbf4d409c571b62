"""MCP servers, their tools, and the entries that start them."""

import re
from dataclasses import dataclass, field
from random import Random

from harness.wire import Json

from ..chance import mostly, some
from ..scene import SERVERS, server, tool

KEYS = ("db", "github", "docs", "jira", "My Wiki", "team.mail", "@acme/search", "Linear", "file-io")
TOOLS = ("query", "search", "list_items", "create_issue", "drop_table", "send", "Read", "execute")
ODD_TOOLS = ("get.item", "get_item", "a/b", "read page", "getUser", "x__y", "café", "long" * 17)
TOO_LONG = "long" * 31
ODD_DEFINITIONS: tuple[Json, ...] = (
    {"inputSchema": {}},
    {"inputSchema": {"properties": {"id": {"type": "string"}}}},
    {"inputSchema": {"type": "object", "properties": {"id": {"type": "text"}}}},
    {"inputSchema": {"type": "object", "properties": {"id": {"type": "string", "required": True}}}},
    {"inputSchema": {"type": "object", "properties": {"$filter": {"type": "string"}}}},
    {"inputSchema": {"type": "object", "properties": {"ids": {"type": "array"}}}},
    {"inputSchema": {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}},
    {"_meta": {"ui": {"visibility": ["app"]}}},
    {"_meta": {"ui": {"visibility": ["app", "model"]}}},
)
# Claude Code ignores some of these, and drops the entry for others.
ODD_KEYS: tuple[Json, ...] = (
    {"type": "stdio"},
    {"type": "local"},
    {"disabled": True},
    {"tools": ["query"]},
    {"cwd": "/no/such/folder"},
    {"args": "--stdio"},
    {"env": {"PORT": 8080}},
    {"env": {"TOKEN": "${UNSET}"}},
)
VARIABLES = {"SERVERS": SERVERS}
ODD_FOLDERS = (
    "${SERVERS}",
    f"${{UNSET:-{SERVERS}}}",
    "${UNSET}",
    "$SERVERS",
    "${env:SERVERS}",
    "${workspaceFolder}/../servers",
)


def spelled(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


@dataclass
class Servers:
    """All servers of one scene, as they are made."""

    dice: Random
    tools: dict[str, tuple[Json, ...]] = field(default_factory=dict)
    # The key and the tools' names of each, for lists and rules to refer to.
    known: list[tuple[str, list[str]]] = field(default_factory=list)

    def start(self, key: str) -> Json:
        """A plain entry for a new server."""
        dice, folder = self.dice, f"s{len(self.tools)}"
        names = some(dice, TOOLS, 2, 4) + some(dice, (*ODD_TOOLS, TOO_LONG), 0, 2)
        self.tools[folder] = tuple(
            tool(name, **mostly(dice, {}, ODD_DEFINITIONS, 0.15)) for name in names
        )
        self.known.append((key, names))
        return server(folder)

    def entries(self, least: int, most: int, prefix: str = "") -> Json:
        """The `mcpServers` of one file."""
        dice, entries = self.dice, {}
        for key in some(dice, KEYS, least, most):
            entry = self.start(prefix + key)
            folder = mostly(dice, SERVERS, ODD_FOLDERS, 0.2)
            entry["command"] = entry["command"].replace(SERVERS, folder)
            entries[key] = entry | mostly(dice, {}, ODD_KEYS, 0.25)
        return entries

    def keys(self, least: int, most: int) -> list[str]:
        return some(self.dice, sorted({key for key, _ in self.known}), least, most)

    def reference(self) -> str:
        """An entry of a list or a rule that means some MCP tools, or tries to."""
        key, names = self.dice.choice(self.known)
        name = self.dice.choice(names)
        whole = f"mcp__{spelled(key)}"
        exact = f"{whole}__{spelled(name)}"
        slips = (
            f"mcp__{key}__{name}",
            f"{key}/{name}",
            exact.lower(),
            f"{whole}__{spelled(name)[:2]}*",
            f"mcp__*__{spelled(name)}",
            "mcp__*",
            "mcp__gone__query",
        )
        return mostly(self.dice, self.dice.choice((exact, exact, whole, f"{whole}__*")), slips, 0.2)
