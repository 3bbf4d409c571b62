"""Intent in OpenCode, where the entry is a map of rules that is edited in place."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from . import intent
from .case import definitions
from .opencode_host import OpenCode1Host, OpenCode2Host, OpenCodeHost
from .prediction import LONG_NAME, OPENCODE_1, OPENCODE_2

SHELL, EDIT, FETCH = "execute/runInTerminal", "edit/editFiles", "web/fetch"


class OpenCodeIntent(intent.Intent):
    host: OpenCodeHost
    no_tools = "permission: deny"
    joint = frozenset({EDIT})

    def while_unchanged(self) -> AbstractContextManager[None]:
        return self.host.running()

    def change(self, command: str, *leaves: str) -> str:
        """The agent's file after `grant` or `revoke`."""
        report = self.world.agent_doctor(command, "probe", *leaves, "--write")
        self.world.agent_doctor("check")
        with open(report["agents"][0]["path"], encoding="utf-8") as file:
            return file.read()

    def assert_all_but(self, leaves: Iterable[str]) -> None:
        taken = self.prediction.of(leaves) - self.prediction.keeps
        with self.host.running():
            everything = self.host.offered("build")
            self.assertLessEqual(taken, everything)
            self.assertEqual(self.host.offered("probe"), everything - taken)

    def test_names_that_the_host_changes(self) -> None:
        self.host.set_servers(definitions({"my_db": ("a b", LONG_NAME, "query")}))
        self.assert_each([["my_db/a b"], [f"my_db/{LONG_NAME}"]])

    def test_one_permission_takes_every_way_to_edit(self) -> None:
        self.assign({"groups": ["read/readFile", EDIT]}, "model: stub/gpt-6")
        self.assertEqual(sum("patch" in it for it in self.host.offered("probe")), 1)
        self.change("revoke", EDIT)
        self.assert_offers("probe", ["read/readFile"])

    def test_half_of_that_permission_cannot_be_excepted(self) -> None:
        half = {"groups": ["edit"], "except": ["edit/createFile"]}
        self.record({self.host.add_agent("probe"): half})
        self.world.agent_doctor("assign", "--write", status=2)

    def test_a_list_with_ask_and_patterns(self) -> None:
        kept = '  edit: ask\n  bash:\n    "*": deny\n    "git *": allow # Any branch\n'
        self.adopt(f'permission:\n  "*": deny\n{kept}  read: allow')
        self.assert_offers("probe", [EDIT, SHELL, "read/readFile"])
        self.change("grant", "db/get.item", SHELL, EDIT)
        self.assertIn(kept, self.change("revoke", "read/readFile"))
        self.assert_offers("probe", [EDIT, SHELL, "db/get.item"])
        self.change("revoke", SHELL, EDIT)
        self.assert_offers("probe", ["db/get.item"])

    def test_all_but_these(self) -> None:
        self.adopt('permission:\n  edit: ask\n  bash:\n    "git *": allow\n  webfetch: deny')
        self.assert_all_but([FETCH])
        self.assertIn("edit: ask", self.change("grant", FETCH))
        self.change("revoke", SHELL, "db/get.item")
        self.assert_all_but([SHELL, "db/get.item"])

    def test_revoke_from_an_agent_without_rules(self) -> None:
        self.adopt()
        self.change("revoke", EDIT, "agent/runSubagent", "db/drop")
        self.assert_all_but([EDIT, "agent/runSubagent", "db/drop"])

    def test_the_older_tools_map(self) -> None:
        self.adopt("tools:\n  write: false\n  edit: false")
        self.assert_all_but([EDIT])
        self.change("grant", EDIT)
        self.assertNotIn("permission", self.change("revoke", SHELL))
        self.assert_all_but([SHELL])

    def test_revoke_from_a_wildcard(self) -> None:
        self.adopt('permission:\n  "*": deny\n  "db_*": allow')
        self.world.agent_doctor("onboard", "db", "--write")
        self.change("revoke", "db/drop")
        self.assert_offers("probe", ["db/query", "db/get.item"])

    def test_grant_from_a_denied_server(self) -> None:
        self.adopt('permission:\n  "db_*": deny')
        self.change("grant", "db/query")
        self.assert_all_but(["db/drop", "db/get.item"])


class OpenCode1Intent(OpenCodeIntent):
    host_type = OpenCode1Host
    prediction = OPENCODE_1


class OpenCode2Intent(OpenCodeIntent):
    host_type = OpenCode2Host
    prediction = OPENCODE_2

    def adopt_rules(self, *rules: tuple[str, str, str]) -> None:
        form = '  - action: "{}"\n    resource: "{}"\n    effect: {}'
        self.adopt("permissions:", *(form.format(*rule) for rule in rules))

    def test_a_list_in_permissions(self) -> None:
        self.adopt_rules(("*", "*", "deny"), ("shell", "git *", "allow"), ("read", "*", "ask"))
        self.assert_offers("probe", [SHELL, "read/readFile"])
        self.change("grant", EDIT, "agent/runSubagent", "db/get.item")
        self.assertIn("effect: ask", self.change("revoke", SHELL))
        self.assert_offers("probe", ["read/readFile", EDIT, "agent/runSubagent", "db/get.item"])
        self.world.agent_doctor("restrict", "probe", FETCH, "--write")
        self.assert_offers("probe", [FETCH])

    def test_all_but_these_in_permissions(self) -> None:
        self.adopt_rules(("edit", "*", "deny"), ("shell", "rm *", "deny"))
        self.assert_all_but([EDIT])
        self.assertIn("rm *", self.change("grant", EDIT))
        self.change("revoke", SHELL, "agent/runSubagent")
        self.assert_all_but([SHELL, "agent/runSubagent"])
