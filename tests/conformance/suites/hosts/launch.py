"""We start a server, and run its `headersHelper`, as Claude Code does."""

import json
import unittest
from collections.abc import Callable

from harness.hosts import ClaudeCode
from harness.marketplace import Marketplace
from harness.wire import Json
from harness.world import World, write

VARIABLES = (
    "CLAUDE_PLUGIN_ROOT CLAUDE_PLUGIN_DATA CLAUDE_PROJECT_DIR CLAUDE_CODE_MCP_SERVER_NAME "
    "CLAUDE_CODE_MCP_SERVER_URL FROM_SETTINGS MY_TOKEN"
)


class ClaudeLaunch(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        self.world.environment["MY_TOKEN"] = "inherited-secret"
        self.host = ClaudeCode(self.world)
        self.records = self.world.root / "records"
        self.records.mkdir()

    def test_in_a_trusted_workspace(self) -> None:
        self.assert_agree(is_trusted=True)

    def test_in_an_untrusted_one_the_projects_helper_does_not_run(self) -> None:
        self.assert_agree(is_trusted=False)

    def assert_agree(self, is_trusted: bool) -> None:
        shop = Marketplace(self.host)
        options = ["${user_config.set}", "${user_config.list}", "(${user_config.unset})"]
        local = self.local("plugin", *options, "${CLAUDE_PLUGIN_DATA}")
        shop.publish("1.0.0", {}, {"plugin": local, "plugin-helper": self.remote("plugin-helper")})
        option = {"type": "string", "title": "Title", "description": "About"}
        declared = {"set": option, "unset": option, "list": {**option, "multiple": True, "default": ["a", "b"]}}
        write(shop.plugin_folder / ".claude-plugin/plugin.json", {"name": shop.plugin, "userConfig": declared})
        self.host.run("plugin", "marketplace", "add", shop.folder)
        self.host.run("plugin", "install", shop.plugin_id, "--config", "set=given")
        settings = json.loads((self.host.home / "settings.json").read_text(encoding="utf-8"))
        more = {"env": {"FROM_SETTINGS": "yes"}, "enableAllProjectMcpServers": True}
        write(self.host.home / "settings.json", {**settings, **more})
        write(self.world.workspace / ".mcp.json", {"mcpServers": {"project-helper": self.remote("project-helper")}})

        own = {"user": self.local("user"), "user-helper": self.remote("user-helper")}
        projects = {str(self.world.workspace): {"hasTrustDialogAccepted": is_trusted}}
        write(self.world.home / ".claude.json", {"mcpServers": own, "projects": projects})
        theirs = self.recorded(self.host.converse)
        onboard = ["onboard", "--all", "--host", "claude"]
        ours = self.recorded(lambda: self.world.agent_doctor(*onboard, status=2))
        self.assertEqual(len(theirs), 5 if is_trusted else 4, list(theirs))
        self.assertEqual(ours, theirs)

    def recorded(self, run: Callable[[], object]) -> dict[str, list[str]]:
        for path in self.records.iterdir():
            path.unlink()
        run()
        return {path.name: path.read_text(encoding="utf-8").splitlines() for path in self.records.iterdir()}

    def script(self, name: str) -> str:
        return f'(pwd; echo "$@"; printenv {VARIABLES}) > {self.records / name}; echo {{}}'

    def local(self, name: str, *args: str) -> Json:
        return {"command": "sh", "args": ["-c", self.script(name), "sh", *args]}

    def remote(self, name: str) -> Json:
        return {"type": "http", "url": f"http://127.0.0.1:9/{name}", "headersHelper": self.script(name)}
