"""MCP servers: their names, their tools and the entries that start them."""

from dataclasses import dataclass, field
from random import Random

from harness.wire import Json

from ..chance import happens, pick
from ..scene import SERVERS, server, tool
from .entries import McpTool

KEYS = (
    *("db", "db", "docs", "jira", "DB", "TeamMail", "My Wiki", "io.example/wiki", "my_notes"),
    *("github", "io.github.github/github-mcp-server", "microsoft/playwright-mcp", "search"),
)
TOOLS = """query list_tables create-issue getPage search fetch execute read get.item files/read
    größe drop_table""".split()
LONG_NAME = "export_every_page_of_the_space_with_attachments_and_comments_as_"
ODD_DEFINITIONS: tuple[Json, ...] = (
    {"inputSchema": {}},
    {"inputSchema": {"properties": {"id": {"type": "string"}}}},
    {"inputSchema": {"type": "string"}},
    {"inputSchema": {"type": "object", "properties": {"id": {"type": "text"}}}},
    {"inputSchema": {"type": "object", "properties": {"id": {"required": True}}}},
    {"inputSchema": {"type": "object", "properties": {"ids": {"type": "array"}}}},
    {"inputSchema": {"type": "object", "required": "id"}},
    {"description": ""},
    {"_meta": {"ui": {"visibility": ["app"]}}},
    {"_meta": {"ui": {"visibility": ["model", "app"]}}},
)
VARIABLES = {"MCP_HOME": SERVERS}


@dataclass
class Servers:
    """Every entry starts a server of its own, so the tools show which namesake won."""

    dice: Random
    rosters: dict[str, tuple[Json, ...]] = field(default_factory=dict)
    tools: list[McpTool] = field(default_factory=list)

    def entries(self, *folders: str) -> Json:
        """The servers of one file. `folders` are ways to write `SERVERS` with variables."""
        keys = self.dice.choices(KEYS, k=self.dice.randint(1, 3))
        # Within one file, keys that differ only in case are not what people write.
        unique = {key.lower(): key for key in keys}.values()
        return {key: self.entry(key, folders) for key in unique}

    def entry(self, key: str, folders: tuple[str, ...]) -> Json:
        name = f"s{len(self.rosters)}"
        self.rosters[name] = self.roster()
        self.tools += [(key, it["name"]) for it in self.rosters[name]]
        entry = server(name)
        if folders and happens(self.dice, 0.25):
            entry["command"] = entry["command"].replace(SERVERS, self.dice.choice(folders))
        extras: list[Json] = [{}, {"type": "stdio"}, {"type": "local"}]
        extras += [{"disabled": True}, {"tools": [self.rosters[name][0]["name"]]}]
        return entry | self.dice.choices(extras, [12, 12, 1, 1, 1])[0]

    def roster(self) -> tuple[Json, ...]:
        names = self.dice.sample(TOOLS, self.dice.randint(2, 5))
        clashes = {(): 18, ("get.row", "get_row"): 1, (f"{LONG_NAME}pdf", f"{LONG_NAME}html"): 1}
        tools = [
            tool(name) | (self.dice.choice(ODD_DEFINITIONS) if happens(self.dice, 0.12) else {})
            for name in names
        ]
        tools += [tool(name) | {"description": f"Does {name}"} for name in pick(self.dice, clashes)]
        self.dice.shuffle(tools)
        return tuple(tools)
