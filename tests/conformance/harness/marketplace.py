"""A plugin marketplace with one plugin, which both hosts can install from."""

from collections.abc import Mapping
from pathlib import Path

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
        self.plugin_folder = self.folder / self.plugin
        self._list(f"./{self.plugin}")
        self._git(self.folder, "init")

    def publish(
        self, version: str, agents: Mapping[str, str], servers: Mapping[str, Json], *header: str
    ) -> None:
        """Commit a version of the plugin. `agents` gives each one's `tools:` value by name."""
        root = self.plugin_folder
        write(root / ".claude-plugin/plugin.json", {"name": self.plugin, "version": version})
        write(root / ".mcp.json", {"mcpServers": servers})
        for name, tools in agents.items():
            self.host.add_agent(name, f"tools: {tools}", *header, folder=root / "agents")
        self._commit(root, version)

    def git_url(self) -> str:
        return self._url_of(self.folder)

    def split_off(self) -> str:
        """Move the plugin to a repository of its own, list it by that URL, and return the URL."""
        self.plugin_folder = self.plugin_folder.rename(self.folder.with_name(self.plugin))
        self._git(self.plugin_folder, "init")
        self._commit(self.plugin_folder, "Move in")
        url = self._url_of(self.plugin_folder)
        self._list({"source": "url", "url": url})
        self._commit(self.folder, "Move out")
        return url

    def _list(self, source: str | Json) -> None:
        plugins = [{"name": self.plugin, "source": source}]
        listing = {"name": self.name, "owner": {"name": "Test"}, "plugins": plugins}
        write(self.folder / ".claude-plugin/marketplace.json", listing)

    def _url_of(self, repository: Path) -> str:
        """A URL that hosts treat as remote, and that the scratch user's git reads from disk."""
        url = f"https://localhost/{repository.name}.git"
        self._git(repository, "config", "--global", f"url.{repository.as_uri()}.insteadOf", url)
        return url

    def _commit(self, folder: Path, message: str) -> None:
        self._git(folder, "add", "--all")
        self._git(folder, "commit", "--message", message)

    def _git(self, folder: Path, *args: str) -> None:
        self.host.world.run("git", "-C", folder, *args)
