"""Plugins, as an install from a marketplace leaves them or as people put them among skills."""

from collections.abc import Iterator
from dataclasses import dataclass

from harness.wire import Json

from ..chance import hand_written, mostly
from ..scene import WORLD, Config, File
from .servers import Servers

FOLDER = "home/.claude/plugins"


@dataclass(frozen=True)
class Plugin:
    name: str
    source: str
    root: str

    @property
    def id(self) -> str:
        return f"{self.name}@{self.source}"

    def files(self, servers: Servers) -> Iterator[File]:
        dice = servers.dice
        manifest: Json = {"name": self.name, "version": "1.0.0"}
        entries = servers.entries(0, 2, prefix=f"plugin:{self.name}:")
        if dice.random() < 0.25:
            manifest["mcpServers"] = entries
        else:
            value = mostly(dice, {"mcpServers": entries}, [entries], 0.3)
            yield hand_written(dice, f"{self.root}/.mcp.json", value)
        if dice.random() < 0.9:
            yield Config(f"{self.root}/.claude-plugin/plugin.json", manifest)


INSTALLED = Plugin("dev-kit", "shop", f"{FOLDER}/cache/shop/dev-kit/1.0.0")
# Each plugin, and the share of worlds that have it.
SHARES = {
    INSTALLED: 1.0,
    Plugin("notes", "skills-dir", "home/.claude/skills/my-notes"): 0.7,
    Plugin("ops", "skills-dir", "workspace/.claude/skills/ops"): 0.3,
}


def registry() -> Iterator[File]:
    """The records by which the host finds `INSTALLED`."""
    name, shop = INSTALLED.name, INSTALLED.source
    clone = f"{FOLDER}/marketplaces/{shop}"
    install = {"scope": "user", "installPath": f"{WORLD}/{INSTALLED.root}", "version": "1.0.0"}
    known = {
        "source": {"source": "git", "url": f"https://localhost/{shop}.git"},
        "installLocation": f"{WORLD}/{clone}",
        "lastUpdated": "2026-01-01T00:00:00.000Z",
    }
    listed = [{"name": name, "source": f"./{name}"}]
    installed = {"version": 2, "plugins": {INSTALLED.id: [install]}}
    yield Config(f"{FOLDER}/installed_plugins.json", installed)
    yield Config(f"{FOLDER}/known_marketplaces.json", {shop: known})
    yield Config(
        f"{clone}/.claude-plugin/marketplace.json",
        {"name": shop, "owner": {"name": "Test"}, "plugins": listed},
    )
