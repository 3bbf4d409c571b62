"""Updates of a plugin in VS Code's clone of a marketplace.

Only the desktop application runs git; in a browser, VS Code downloads from GitHub. So these tests
run the commands of its `LocalGitService` themselves, and a window then loads the result.
"""

from pathlib import Path

from harness.world import write

from ..hosts.plugins import AGENT, FIRST, GRANTED, MERGED, REVOKED, SECOND
from .plugins import PluginCase
from .prediction import predicted

OURS = [leaf for leaf in FIRST + GRANTED if leaf != REVOKED]


class VsCodeClones(PluginCase):
    def setUp(self) -> None:
        super().setUp()
        self.publish("1.0.0", FIRST)
        plugins, url = self.world.home / ".vscode/agent-plugins", self.market.git_url()
        self.clone = plugins / "localhost" / self.market.name
        self.world.run("git", "clone", "--", url, self.clone)
        self.root = self.clone / self.market.plugin
        entry = {"pluginUri": self.root.as_uri(), "marketplace": url, "name": self.market.plugin}
        write(plugins / "installed.json", {"version": 1, "installed": [entry]})
        self.world.agent_doctor("adopt", "--write")
        self.world.agent_doctor("grant", AGENT, *GRANTED, "--write")
        self.world.agent_doctor("revoke", AGENT, REVOKED, "--write")

    def git(self, *args: str, status: int = 0, at: Path | None = None) -> str:
        return self.world.run("git", "-C", at or self.clone, *args, status=status).strip()

    def newest(self) -> str:
        return self.git("rev-parse", "HEAD", at=self.market.folder)

    def assert_updated(self, added: list[str], removed: list[str]) -> None:
        """The new version has arrived with our list in it, and upstream's changes are on offer."""
        self.assertEqual(self.git("rev-parse", "HEAD"), self.newest())
        self.assertEqual(self.git("status", "--porcelain"), "")
        (agent,) = self.world.agent_doctor("check")["agents"]
        self.assertEqual(agent["status"], "in_sync")
        self.assertEqual(agent["upstream"], {"added": added, "removed": removed})

    def assert_second_arrived(self) -> None:
        self.assert_updated(["execute/runInTerminal", "notes/purge"], ["notes/find"])

    def assert_loads(self, leaves: list[str]) -> None:
        # A browser does not read the desktop's `installed.json`.
        write(self.profile / "settings.json", {"chat.pluginLocations": {str(self.root): True}})
        self.assert_enabled({"helper": predicted(leaves)})
        write(self.profile / "settings.json", {})

    def test_a_pull_that_changes_the_list_and_then_accept(self) -> None:
        self.publish("1.1.0", SECOND)
        self.git("pull", "--ff-only")
        self.assert_second_arrived()
        self.assert_loads(OURS)
        self.world.agent_doctor("accept", "--write")
        self.assert_loads(MERGED)

        self.publish("1.2.0", [*SECOND, "todo"])
        self.git("pull", "--ff-only")
        self.assert_updated(["todo"], [])

    def test_a_pull_that_changes_another_line(self) -> None:
        self.publish("1.1.0", FIRST, "argument-hint: A question")
        self.git("pull", "--ff-only")
        self.assert_updated([], [])
        self.assertIn("A question", (self.root / "agents/helper.agent.md").read_text())

    def test_without_the_filter_the_pull_fails(self) -> None:
        (self.clone / ".git/info/attributes").unlink()
        (self.root / "agents/helper.agent.md").touch()
        self.publish("1.1.0", SECOND)
        self.git("pull", "--ff-only", status=1)
        issues = self.world.agent_doctor("check")["issues"]
        self.assertIn("clone.blocks_update", [issue["code"] for issue in issues])
        self.world.agent_doctor("assign", AGENT, "--write")
        self.git("pull", "--ff-only")
        self.assert_second_arrived()

    def test_a_reset_after_upstream_rewrote_its_history(self) -> None:
        self.git("commit", "--amend", "--message", "Reworded", at=self.market.folder)
        self.publish("1.1.0", SECOND)
        self.git("pull", "--ff-only", status=128)
        self.assertEqual(self.git("status", "--porcelain"), "", "or else VS Code gives up")
        self.git("reset", "--hard", "@{u}")
        self.assert_second_arrived()

    def test_a_checkout_of_a_pinned_commit(self) -> None:
        self.publish("1.1.0", SECOND)
        self.git("fetch")
        self.git("checkout", "--detach", self.newest())
        self.assert_second_arrived()
