"""MCP servers, their entries and the files that hold them."""

from collections.abc import Sequence
from random import Random

from harness.wire import Json

from ..chance import hand_written, mostly, some
from ..scene import SERVERS, Config, server, tool

VARIABLES = {"TEST_SERVERS": SERVERS}
KEYS = ("db", "jira", "notes", "Docs", "My Wiki", "io.github.acme/files", "team_mail", "github")
RARE_KEYS = ("github-mcp-server", "playwright", "@acme/kb", "search")
PLAIN_TOOLS = ("query", "list_items", "create_issue", "getPage", "drop-table", "Export")
ODD_TOOLS = ("get.item", "files/stat", "run report", "describe_" + "everything_" * 6)
# A list entry falls back on the built-in of such a name when its server is not there.
BUILT_IN_NAMES = ("search", "execute", "read", "edit", "task", "write")
ODD_DEFINITIONS: tuple[Json, ...] = (
    {"inputSchema": {}},
    {"inputSchema": {"type": "string"}},
    {"inputSchema": {"type": "object", "properties": {"a": {"type": "text"}}}},
    {"_meta": {"ui": {"visibility": ["app"]}}},
)
HARMLESS: tuple[Json, ...] = (
    {"type": "local"},
    {"type": "stdio"},
    {"enabled": False},
    {"disabled": False},
    {"timeout": 30000},
    {"env": {"TOKEN": "${UNSET_TOKEN}"}},
    {"description": "A test server"},
)
INVALID: tuple[Json, ...] = (
    {"type": "process"},
    {"args": "--stdio"},
    {"env": {"PORT": 8080}},
    {"tools": "*"},
    {"timeout": "30"},
)
# The host knows all but the last.
FOLDERS = ("${TEST_SERVERS}", "$TEST_SERVERS", f"${{UNSET:-{SERVERS}}}", "${env:TEST_SERVERS}")


class Servers:
    """Every entry starts a server of its own, so the offer shows which namesake won."""

    def __init__(self, dice: Random) -> None:
        self.dice = dice
        self.keys = some(dice, KEYS, 4, 6) + some(dice, RARE_KEYS, 0, 1)
        self.rosters: dict[str, tuple[Json, ...]] = {}
        self.tools: dict[str, list[str]] = {
            key: some(dice, PLAIN_TOOLS, 2, 3)
            + some(dice, ODD_TOOLS, 0, 2)
            + some(dice, BUILT_IN_NAMES, 0, 2)
            for key in self.keys
        }

    def entry(self, key: str) -> Json:
        dice, label = self.dice, f"s{len(self.rosters)}"
        names = [name for name in self.tools[key] if dice.random() < 0.85] + [f"only_{label}"]
        self.rosters[label] = tuple(
            tool(name, **mostly(dice, {}, ODD_DEFINITIONS, 0.1)) for name in names
        )
        entry = server(label)
        entry["command"] = entry["command"].replace(SERVERS, mostly(dice, SERVERS, FOLDERS, 0.15))
        chosen = some(dice, names, 1, 3)
        filters: list[Json] = [
            {"tools": ["*"]},
            {"tools": ["*"]},
            {"tools": chosen},
            {"tools": [name.lower() for name in chosen]},
            {"tools": []},
            {"excludeTools": chosen},
        ]
        entry |= mostly(dice, {}, filters, 0.45) | mostly(dice, {}, HARMLESS, 0.4)
        return entry | mostly(dice, {}, [*INVALID, *[{"disabled": True}] * 4], 0.1)

    def entries(self, least: int, most: int) -> Json:
        return {key: self.entry(key) for key in some(self.dice, self.keys, least, most)}

    def file(self, path: str, least: int, most: int) -> Config:
        entries = self.entries(least, most)
        forms: Sequence[Json] = (entries, {"servers": entries})
        value = mostly(self.dice, {"mcpServers": entries}, forms, 0.12)
        return hand_written(self.dice, path, value)

    def files(self) -> list[Config]:
        shares = {
            "workspace/.mcp.json": 0.7,
            "workspace/.github/mcp.json": 0.35,
            "workspace/pkg/.mcp.json": 0.3,
            "home/.mcp.json": 0.1,
        }
        files = [self.file("home/.copilot/mcp-config.json", 2, 4)]
        files += [self.file(path, 1, 3) for path, it in shares.items() if self.dice.random() < it]
        if self.dice.random() < 0.4:
            files.append(Config("workspace/.vscode/mcp.json", {"servers": self.entries(1, 2)}))
        return files
