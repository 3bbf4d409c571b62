"""Intent in Reasonix, for the user's subagents and for a plugin's agent."""

from . import intent, plugins
from .case import definitions
from .prediction import ODD_NAMES, REASONIX
from .reasonix_host import ReasonixHost


class ReasonixIntent(intent.Intent):
    host_type = ReasonixHost
    prediction = REASONIX
    host: ReasonixHost
    no_tools = "allowed-tools: [complete_subtask]"

    def test_mcp_leaves(self) -> None:
        unreachable = "io.example/wiki/search"
        self.assert_each([["db/query"], ["db/get.item"], [unreachable, intent.COMPANION]])

    def test_names_that_the_host_changes(self) -> None:
        self.host.candidates = {"my_db": ODD_NAMES}
        self.host.set_servers(definitions(self.host.candidates))
        self.assert_each([[f"my_db/{tool}"] for tool in ODD_NAMES])

    def test_revoke_from_a_glob(self) -> None:
        self.adopt('allowed-tools: [read_file, "mcp__db__*"]')
        self.world.agent_doctor("onboard", "db", "--write")
        self.world.agent_doctor("revoke", "probe", "db/drop", "--write")
        self.assert_offers("probe", ["read/readFile", "db/query", "db/get.item"])

    def test_revoke_the_last_tool(self) -> None:
        # An empty list would give every tool.
        self.adopt("tools: read_file")
        self.world.agent_doctor("revoke", "probe", "read/readFile", "--write")
        self.assert_offers("probe", [])


class ReasonixPlugins(plugins.Shipped):
    host_type = ReasonixHost
    prediction = REASONIX
    first_tools = "Read, mcp__plugin_kit_notes__find"
    second_tools = "Read, Bash, mcp__plugin_kit_notes__purge"
    name_in_host = "kit:agent:helper"

    def install(self, *flags: str) -> None:
        self.host.run("plugin", "install", self.market.plugin_folder, "--yes", *flags)
        # The servers of a plugin in Claude Code's form start switched off.
        self.host.run("mcp", "enable", "notes")
        # Claude Code's names match only once the host has listed the server's tools.
        scout = self.host.add_agent("scout")
        self.host.offered("scout")
        scout.unlink()

    def update(self) -> None:
        self.publish("1.1.0", self.second_tools)
        self.install("--replace")

    def test_replace_and_reinstall(self) -> None:
        self.install()
        self.adopt_and_grant()
        self.update()
        self.assert_overwritten_then_healed(plugins.SECOND)

        self.host.run("plugin", "remove", self.market.plugin, "--yes")
        self.assert_checked("missing", status=1)
        self.install()
        self.assert_overwritten_then_healed(plugins.SECOND)

    def test_accept(self) -> None:
        self.install()
        self.assert_merges(self.update)
