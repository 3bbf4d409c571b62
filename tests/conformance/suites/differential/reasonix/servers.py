"""MCP servers, their tools, and the ways to spell those in a list."""

import re
from random import Random

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import SERVERS, Scene, server, tool

USUAL_NAMES = ("db", "db_admin", "github", "my-docs", "api.v2")
# No plugin has these, since the host would refuse it or rename them.
ODD_NAMES = ("My Wiki", "db__eu", "_notes")
NAMES = (*USUAL_NAMES, *ODD_NAMES)
TOOLS = ("query", "drop", "read_file", "list-items", "Search")
ODD_TOOLS = ("get.item", "get_item", "issues/list", "a__b", "_private", "long_" * 14 + "name")
ANNOTATIONS: tuple[Json, ...] = (
    *({"readOnlyHint": True},) * 3,
    {"readOnlyHint": True, "destructiveHint": True},
    {"readOnlyHint": False},
)
VARIABLES = {"TEST_SERVERS": SERVERS}


class Servers:
    """The servers of one world. Namesakes have other tools, which shows the one that won."""

    def __init__(self, dice: Random) -> None:
        self.dice = dice
        self.tools: dict[str, tuple[Json, ...]] = {}

    def entries(self, least: int, most: int) -> dict[str, Json]:
        """For a config file."""
        return {name: self.entry(name) for name in some(self.dice, NAMES, least, most)}

    def shipped(self) -> dict[str, Json]:
        """For a plugin, where a command that starts with a variable is a relative path."""
        return {name: server(self.add(name)) for name in some(self.dice, USUAL_NAMES, 1, 2)}

    def entry(self, name: str) -> Json:
        key = self.add(name)
        folders = ("${TEST_SERVERS}", f"${{UNSET:-{SERVERS}}}")
        odd: list[Json] = [
            *({"command": f"{folder}/{key}/start"} for folder in folders),
            *({"type": kind} for kind in ("stdio", "STDIO")),
            *({"auto_start": on} for on in (True, False)),
            {"disabled": True},
        ]
        return server(key) | mostly(self.dice, {}, odd, 0.3)

    def add(self, name: str) -> str:
        """Makes up a server's tools, and returns their key."""
        dice = self.dice
        key = f"{NAMES.index(name)}-{len(self.tools)}"
        self.tools[key] = tuple(
            tool(it, annotations=dice.choice(ANNOTATIONS)) if happens(dice, 0.6) else tool(it)
            for it in some(dice, TOOLS, 1, 2) + some(dice, ODD_TOOLS, 0, 2)
        )
        return key

    def any_tool(self) -> tuple[str, str]:
        """A server's name and one of its tools."""
        key = self.dice.choice(list(self.tools))
        return name_of(key), self.dice.choice(self.tools[key])["name"]

    def spelling(self, plugin: str | None = None) -> str:
        """An entry that means MCP tools. Most odd forms work only within a plugin, if at all."""
        dice = self.dice
        owner, name = self.any_tool()
        usual = (
            *(f"mcp-tool:{owner}/{name}",) * 3,
            f"mcp__{owner}__{name}",
            runtime_name(owner, name),
            f"mcp__{normalized(owner)}__*",
        )
        odd = (
            *(name, f"{owner}/{name}", f"{owner}/*", f"mcp-tool:{owner}/*", f"mcp-server:{owner}"),
            *(f"mcp__{owner}", f"mcp__{owner}*", f"mcp__{owner}__*", "mcp__*", f"*__{name}"),
            *(f"mcp-tool:{owner.upper()}/{name}", f"mcp__{plain(owner)}__{plain(name)}"),
        )
        if not plugin:
            return mostly(dice, dice.choice(usual), odd, 0.35)
        prefix = f"mcp__plugin_{plugin}_{plain(owner)}__"
        return mostly(dice, dice.choice(usual), (*odd, prefix + plain(name), f"{prefix}*"), 0.6)


def name_of(key: str) -> str:
    """The configured name of `Scene.servers[key]`."""
    return NAMES[int(key.partition("-")[0])]


def capabilities(scene: Scene) -> list[str]:
    """The id of each tool of every server in `scene`, loaded or not."""
    pairs = ((name_of(key), it["name"]) for key, tools in scene.servers.items() for it in tools)
    return sorted({f"mcp-tool:{owner}/{name}" for owner, name in pairs})


def runtime_name(owner: str, name: str) -> str:
    return f"mcp__{normalized(owner)}__{normalized(name)}"


def plain(name: str) -> str:
    """As Claude Code would spell it."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def normalized(name: str) -> str:
    """A name that the host must change ends in the start of its FNV-1a hash."""
    safe = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_")
    if safe == name:
        return name
    digest = 0x811C9DC5
    for byte in name.encode():
        digest = (digest ^ byte) * 0x01000193 % 2**32
    return f"{safe}_{digest >> 8:06x}"
