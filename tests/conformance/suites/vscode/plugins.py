"""Intent follows a plugin's agent when the plugin is installed again."""

import shutil
from collections.abc import Callable

from harness.hosts import CopilotCli
from harness.marketplace import Marketplace
from harness.world import write

from ..hosts.case import definitions
from ..hosts.plugins import AGENT, FIRST, GRANTED, REVOKED, SECOND
from ..hosts.prediction import PLUGIN_SERVERS
from .case import VsCodeCase
from .prediction import predicted


class PluginCase(VsCodeCase):
    def setUp(self) -> None:
        super().setUp()
        self.cli = CopilotCli(self.world)
        self.market = Marketplace(self.cli)

    def publish(self, version: str, leaves: list[str], *header: str) -> None:
        self.market.publish(version, {"helper": str(leaves)}, definitions(PLUGIN_SERVERS), *header)


class VsCodePlugins(PluginCase):
    def assert_survives(self, install: Callable[[], None], granted: list[str]) -> None:
        # VS Code puts the plugin's name only before an agent that has no `name:`.
        intent = {"helper": predicted(FIRST + granted)}
        self.publish("1.0.0", FIRST)
        install()
        self.world.agent_doctor("adopt", "--write")
        self.world.agent_doctor("grant", AGENT, *granted, "--write")
        self.assert_enabled(intent)

        self.publish("1.1.0", SECOND)
        install()
        self.assert_enabled({"helper": SECOND})
        self.world.agent_doctor("check", status=1)
        self.world.agent_doctor("assign", "--write")
        self.world.agent_doctor("check")
        self.assert_enabled(intent)

        self.world.agent_doctor("revoke", AGENT, REVOKED, "--write")
        self.world.agent_doctor("accept", "--write")
        self.world.agent_doctor("check")
        self.assert_enabled({"helper": predicted(SECOND + granted) - {REVOKED}})

    def test_a_plugin_that_the_settings_name(self) -> None:
        root = self.world.home / "plugins" / self.market.plugin
        write(self.profile / "settings.json", {"chat.pluginLocations": {str(root): True}})

        def install() -> None:
            shutil.rmtree(root, ignore_errors=True)
            shutil.copytree(self.market.plugin_folder, root)

        self.assert_survives(install, GRANTED)

    def test_a_plugin_that_copilot_cli_installs(self) -> None:
        def install() -> None:
            if (self.cli.home / "installed-plugins").exists():
                self.cli.run("plugin", "uninstall", self.market.plugin_id)
                self.cli.run("plugin", "marketplace", "update", self.market.name)
            else:
                self.cli.run("plugin", "marketplace", "add", self.market.git_url())
            self.cli.run("plugin", "install", self.market.plugin_id)

        self.assert_survives(install, ["search/textSearch", "db/query"])
