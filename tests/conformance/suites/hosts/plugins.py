"""Intent follows a plugin's agent through the host's own install, update and reinstall."""

from collections.abc import Callable
from typing import ClassVar

from harness.hosts import ClaudeCode, CopilotCli, GeminiCli
from harness.marketplace import Marketplace
from harness.world import write

from .case import HostCase, definitions
from .prediction import CLAUDE, COPILOT, GEMINI, PLUGIN_SERVERS

AGENT = "kit:helper"
FIRST = ["read/readFile", "notes/find"]
SECOND = ["read/readFile", "execute/runInTerminal", "notes/purge"]
GRANTED = ["search/textSearch", "notes/get.page", "db/query"]
REVOKED = "read/readFile"  # Both versions ship it.
MERGED = [leaf for leaf in SECOND + GRANTED if leaf != REVOKED]


class Shipped(HostCase):
    """An agent that someone else publishes, in two versions."""

    # FIRST and SECOND, as the plugin's author spells them for the host.
    first_tools: ClassVar[str]
    second_tools: ClassVar[str]
    name_in_host: ClassVar[str] = AGENT

    def setUp(self) -> None:
        super().setUp()
        self.market = Marketplace(self.host)
        self.publish("1.0.0", self.first_tools)

    def publish(self, version: str, tools: str) -> None:
        self.market.publish(version, {"helper": tools}, definitions(PLUGIN_SERVERS))

    def adopt_and_grant(self) -> None:
        self.world.agent_doctor("adopt", "--write")
        self.assert_checked("in_sync", status=0)
        self.assert_offers(self.name_in_host, FIRST)
        self.world.agent_doctor("grant", AGENT, *GRANTED, "--write")
        self.assert_offers(self.name_in_host, FIRST + GRANTED)

    def assert_overwritten_then_healed(self, shipped: list[str]) -> None:
        self.assert_offers(self.name_in_host, shipped)
        self.assert_checked("out_of_sync", status=1)
        self.world.agent_doctor("assign", "--write")
        self.assert_checked("in_sync", status=0)
        self.assert_offers(self.name_in_host, FIRST + GRANTED)

    def assert_checked(self, state: str, status: int) -> None:
        agents = self.world.agent_doctor("check", status=status)["agents"]
        self.assertEqual([(agent["id"], agent["status"]) for agent in agents], [(AGENT, state)])

    def assert_merges(self, update: Callable[[], None]) -> None:
        """Our edit does not stop `update`, and `accept` then joins both sides' changes."""
        self.world.agent_doctor("adopt", "--write")
        self.world.agent_doctor("grant", AGENT, *GRANTED, "--write")
        self.world.agent_doctor("revoke", AGENT, REVOKED, "--write")
        update()
        self.assert_offers(self.name_in_host, SECOND)
        self.world.agent_doctor("accept", "--write")
        self.assert_checked("in_sync", status=0)
        self.assert_offers(self.name_in_host, MERGED)


class Plugins(Shipped):
    def install(self, source: str) -> None:
        self.host.run("plugin", "marketplace", "add", source)
        self.host.run("plugin", "install", self.market.plugin_id)

    def update(self) -> None:
        self.publish("1.1.0", self.second_tools)
        self.host.run("plugin", "marketplace", "update", self.market.name)
        self.host.run("plugin", "update", self.market.plugin_id)

    def test_accept_from_a_folder(self) -> None:
        self.install(str(self.market.folder))
        self.assert_merges(self.update)

    def test_accept_from_git(self) -> None:
        self.install(self.market.git_url())
        self.assert_merges(self.update)

    def test_accept_from_a_repository_that_the_marketplace_names(self) -> None:
        self.market.split_off()
        self.install(self.market.git_url())
        self.assert_merges(self.update)

    def test_update_from_a_folder(self) -> None:
        self.install(str(self.market.folder))
        self.adopt_and_grant()
        self.update()
        self.assert_overwritten_then_healed(SECOND)

    def test_update_and_reinstall_from_git(self) -> None:
        self.install(self.market.git_url())
        self.adopt_and_grant()
        self.update()
        self.assert_overwritten_then_healed(SECOND)

        self.host.run("plugin", "uninstall", self.market.plugin_id)
        self.assert_checked("missing", status=1)
        self.host.run("plugin", "install", self.market.plugin_id)
        self.assert_overwritten_then_healed(SECOND)


class ClaudePlugins(Plugins):
    host_type = ClaudeCode
    prediction = CLAUDE
    first_tools = "Read, mcp__plugin_kit_notes__find"
    second_tools = "Read, Bash, mcp__plugin_kit_notes__purge"


class CopilotPlugins(Plugins):
    host_type = CopilotCli
    prediction = COPILOT
    first_tools = "[read, notes/find]"
    second_tools = "[read, execute, notes/purge]"

    def test_accept_after_a_direct_install(self) -> None:
        def update() -> None:
            self.publish("1.1.0", self.second_tools)
            self.host.run("plugin", "update", self.market.plugin)

        self.host.run("plugin", "install", self.market.split_off())
        self.assert_merges(update)


class GeminiExtensions(Shipped):
    host_type = GeminiCli
    prediction = GEMINI
    host: GeminiCli
    first_tools = "[read_file, mcp_notes_find]"
    second_tools = "[read_file, run_shell_command, mcp_notes_purge]"
    name_in_host = "helper"

    def publish(self, version: str, tools: str) -> None:
        servers = definitions(PLUGIN_SERVERS)
        manifest = {"name": self.market.plugin, "version": version, "mcpServers": servers}
        write(self.market.plugin_folder / "gemini-extension.json", manifest)
        super().publish(version, tools)

    def install(self, source: str | None = None) -> None:
        self.host.extensions("install", source or str(self.market.plugin_folder), "--consent")

    def update(self) -> None:
        self.publish("1.1.0", self.second_tools)
        self.host.extensions("update", self.market.plugin)

    def test_update_and_reinstall_from_a_folder(self) -> None:
        self.install()
        self.adopt_and_grant()
        self.update()
        self.assert_overwritten_then_healed(SECOND)

        self.host.extensions("uninstall", self.market.plugin)
        self.assert_checked("missing", status=1)
        self.install()
        self.assert_overwritten_then_healed(SECOND)

    def test_accept_from_a_folder(self) -> None:
        self.install()
        self.assert_merges(self.update)

    def test_accept_from_git(self) -> None:
        self.install(self.market.split_off())
        self.assert_merges(self.update)

    def test_update_of_a_link(self) -> None:
        self.host.extensions("link", str(self.market.plugin_folder), "--consent")
        self.adopt_and_grant()
        self.publish("1.1.0", self.second_tools)
        self.assert_overwritten_then_healed(SECOND)
