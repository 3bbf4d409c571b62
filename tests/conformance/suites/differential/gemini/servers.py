"""MCP servers, their tools, and the entries that start them."""

import re
from dataclasses import dataclass, field
from random import Random

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import SERVERS, server, tool

KEYS = ("db", "github", "docs", "db_admin", "My Wiki", "team.mail", "file-io", "Linear")
ODD_KEYS = ("@acme/search", "mcp_tools", "mcp")
TOOLS = ("query", "search", "list_items", "create_issue", "admin_query", "send", "read_file")
ODD_TOOLS = ("get.item", "a_b", "a/b", "read page", "getUser", "x__y", "café", "ns:x", "long" * 17)
ODD_DEFINITIONS: tuple[Json, ...] = (
    {"inputSchema": {"type": "object", "properties": {"id": {"type": "text"}}}},
    {"inputSchema": {"type": "object", "properties": {"$filter": {"type": "string"}}}},
    {"inputSchema": {"type": "object", "properties": {"ids": {"type": "array"}}}},
    {"inputSchema": {"type": "object", "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}},
    {"_meta": {"ui": {"visibility": ["app"]}}},
    {"annotations": {"readOnlyHint": True}},
)
# The MCP client rejects the whole list for one of these, so they are rarer.
UNTYPED_DEFINITIONS: tuple[Json, ...] = (
    {"inputSchema": {}},
    {"inputSchema": {"properties": {"id": {"type": "string"}}}},
)
ODD_FIELDS: tuple[Json, ...] = (
    {"type": "stdio"},
    {"type": "local"},
    {"trust": True},
    {"timeout": 30000},
    {"disabled": True},
    {"tools": ["query"]},
    {"cwd": "/no/such/folder"},
    {"args": "--stdio"},
    {"env": {"PORT": 8080}},
    {"env": {"TOKEN": "${UNSET}"}},
    {"includeTools": []},
)
VARIABLES = {"SERVERS": SERVERS}
ODD_FOLDERS = (
    "${SERVERS}",
    "$SERVERS",
    f"${{UNSET:-{SERVERS}}}",
    "${UNSET}",
    "${env:SERVERS}",
    "${workspacePath}/../servers",
)


def spelled(key: str, name: str) -> str:
    joined = f"{key}_{name}"
    whole = re.sub(r"[^\w.:-]", "_", f"mcp_{joined.removeprefix('mcp_')}", flags=re.ASCII)
    return whole if len(whole) <= 63 else f"{whole[:30]}...{whole[-30:]}"


@dataclass
class Servers:
    """All servers of one scene, as they are made."""

    dice: Random
    tools: dict[str, tuple[Json, ...]] = field(default_factory=dict)
    # The key and the tools' names of each, for lists and rules to refer to.
    known: list[tuple[str, list[str]]] = field(default_factory=list)
    # The keys that an agent has used for a server of its own.
    taken: set[str] = field(default_factory=set)

    def start(self) -> tuple[Json, list[str]]:
        """A plain entry for a new server, and the names of its tools."""
        dice, folder = self.dice, f"s{len(self.tools)}"
        names = some(dice, TOOLS, 2, 4) + some(dice, ODD_TOOLS, 0, 2)
        shapes = (mostly(dice, {}, ODD_DEFINITIONS, 0.15) for _ in names)
        self.tools[folder] = tuple(
            tool(name, **mostly(dice, shape, UNTYPED_DEFINITIONS, 0.01))
            for name, shape in zip(names, shapes)
        )
        return server(folder), names

    def entries(self, least: int, most: int) -> Json:
        """The `mcpServers` of one file."""
        dice, entries = self.dice, {}
        for usual in some(dice, KEYS, least, most):
            key = mostly(dice, usual, ODD_KEYS, 0.1)
            entry, names = self.start()
            self.known.append((key, names))
            folder = mostly(dice, SERVERS, ODD_FOLDERS, 0.2)
            entry["command"] = entry["command"].replace(SERVERS, folder)
            for rule in ("includeTools", "excludeTools"):
                if happens(dice, 0.15):
                    entry[rule] = self.filter(key, names)
            entries[key] = entry | mostly(dice, {}, ODD_FIELDS, 0.25)
        return entries

    def filter(self, key: str, names: list[str]) -> list[str]:
        """The list of `includeTools` or `excludeTools`."""
        return [
            mostly(self.dice, name, (f"{name}(x)", spelled(key, name), name.upper(), "*"), 0.2)
            for name in some(self.dice, names, 1, 3)
        ]

    def keys(self, least: int, most: int) -> list[str]:
        return some(self.dice, sorted({key for key, _ in self.known}), least, most)

    def reference(self, slips: float) -> str:
        """An entry of a list or a rule that means some MCP tools, or in that share tries to."""
        key, names = self.dice.choice(self.known)
        name = self.dice.choice(names)
        exact, whole = spelled(key, name), spelled(key, "") + "*"
        odd = (
            *(name, f"{key}/{name}", f"{key}__{name}", f"mcp__{key}__{name}", f"mcp_{key}_{name}"),
            *(exact.lower(), f"{exact[:-2]}*", f"mcp_{key}", f"mcp_*_{name}", "mcp_gone_query"),
        )
        # The wildcard unloads the agent if the server is spelled with `_`.
        share = 0.3 if whole.count("_") == 2 else 0.08
        usual = mostly(self.dice, exact, (whole, whole, whole, "mcp_*"), share)
        return mostly(self.dice, usual, odd, slips)
