"""A plugin marketplace with one plugin, which both hosts can install from."""

from collections.abc import Mapping

from .hosts import Host
from .wire import Json
from .world import write


class Marketplace:
    name = "shop"
    plugin = "kit"
    plugin_id = f"{plugin}@{name}"

    def __init__(self, host: Host) -> None:
        self.host = host
        self.folder = host.world.root / "marketplace"
        listing = {
            "name": self.name,
            "owner": {"name": "Test"},
            "plugins": [{"name": self.plugin, "source": f"./{self.plugin}"}],
        }
        write(self.folder / ".claude-plugin/marketplace.json", listing)
        self._git("init")

    def publish(self, version: str, agents: Mapping[str, str], servers: Mapping[str, Json]) -> None:
        """Commit a version of the plugin. `agents` gives each one's `tools:` value by name."""
        root = self.folder / self.plugin
        write(root / ".claude-plugin/plugin.json", {"name": self.plugin, "version": version})
        write(root / ".mcp.json", {"mcpServers": servers})
        for name, tools in agents.items():
            self.host.add_agent(name, f"tools: {tools}", folder=root / "agents")
        self._git("add", "--all")
        self._git("commit", "--message", version)

    def git_url(self) -> str:
        """A URL that hosts treat as remote, and that the scratch user's git reads from disk."""
        url = f"https://localhost/{self.name}.git"
        self._git("config", "--global", f"url.{self.folder.as_uri()}.insteadOf", url)
        return url

    def _git(self, *args: str) -> None:
        self.host.world.run("git", "-C", self.folder, *args)
