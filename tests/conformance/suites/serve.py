"""`serve`, as the official Python MCP SDK sees it."""

import json
import unittest
from pathlib import Path

from harness import mcp_server
from harness.sdk import MCP_SDK, Session, serving
from harness.wire import Json
from harness.world import World, write

NEEDS = (MCP_SDK,)

# The tools that only look: their arguments, and the command that must give the same report.
QUESTIONS: dict[str, tuple[Json, list[str], int]] = {
    "check": ({}, [], 1),
    "why": ({"agent": "eng", "tool": "db/insert"}, ["eng", "db/insert"], 1),
    "doctor": ({}, [], 0),
    "audit": ({"tier": "read"}, ["--tier", "read"], 0),
    "groups": ({"name": "read_db"}, ["read_db"], 0),
}
# The previews that change the agent: their arguments, and its tools once they are applied.
CHANGES: dict[str, tuple[Json, str]] = {
    "assign": ({}, "[db/query]"),
    "restore": ({"agents": ["eng"]}, "[db/query]"),
    "grant": ({"agent": "eng", "entries": ["write_db"]}, "[db/insert, db/query]"),
    "revoke": ({"agent": "eng", "entries": ["read_db"]}, "[]"),
    "restrict": ({"agent": "eng", "entries": ["write_db"]}, "[db/insert]"),
}
ONBOARD: Json = {"server": "wiki", "tools": [{"name": "get_page"}, {"name": "delete_page"}]}
EDIT_GROUP: Json = {"name": "read_db", "add": ["db/count"], "remove": ["db/query"]}
READ_ONLY_TOOLS = {*QUESTIONS, *CHANGES, "accept", "edit_group", "onboard", "reconcile"}


class Serve(unittest.TestCase):
    """An agent that should have `read_db`, and whose file was overwritten."""

    def setUp(self) -> None:
        self.world = World.of(self)
        self.agent = self.world.workspace / ".github/agents/eng.agent.md"
        self.set_tools("[db/query]")
        servers = {"db": mcp_server.definition("query", "insert")}
        write(self.world.workspace / ".vscode/mcp.json", {"servers": servers})
        groups = {"read_db": {"tools": ["db/query"]}, "write_db": {"tools": ["db/insert"]}}
        write(self.world.store / "toolsets.toolsets.jsonc", groups)
        record = f"agents:\n  - filepath: {self.agent}\n    groups: [read_db]\n"
        write(self.world.store / "assignments.yaml", record)
        self.world.agent_doctor("assign", "--write")
        self.set_tools("[]")

    def test_tools_have_valid_schemas_and_only_apply_writes(self) -> None:
        self.assertEqual(set(self.serve().tools), READ_ONLY_TOOLS)
        tools = self.serve("--allow-write").tools
        self.assertEqual(set(tools), {*READ_ONLY_TOOLS, "apply"})
        for name, tool in tools.items():
            with self.subTest(name):
                self.assertTrue(tool["description"])
                self.assertEqual(tool["inputSchema"]["type"], "object")
                self.assertEqual(tool["annotations"]["readOnlyHint"], name != "apply")

    def test_answers_are_the_reports_of_the_commands(self) -> None:
        session = self.serve()
        for name, (arguments, words, status) in QUESTIONS.items():
            with self.subTest(name):
                expected = self.world.agent_doctor(name, *words, status=status)
                self.assertEqual(self.report(session.call(name, **arguments)), expected)

    def test_reconcile_takes_runtime_names(self) -> None:
        report = self.report(self.serve().call("reconcile", tools=["db-query", "db-vacuum"]))
        (server,) = report["servers"]
        self.assertEqual((server["new"], server["gone"]), (["db/vacuum"], ["db/insert"]))

    def test_previews_write_nothing(self) -> None:
        before = self.files()
        session = self.serve("--allow-write")
        for name, (arguments, _) in CHANGES.items():
            self.assertIn("plan_id", self.report(session.call(name, **arguments)))
        self.assertIn("plan_id", self.report(session.call("onboard", **ONBOARD)))
        self.assertEqual(self.files(), before)

    def test_each_preview_can_be_applied(self) -> None:
        session = self.serve("--allow-write")
        for name, (arguments, tools) in CHANGES.items():
            with self.subTest(name):
                before = self.agent.read_text()
                self.apply(session, session.call(name, **arguments))
                self.assertIn(f"tools: {tools}\n", self.agent.read_text())
                self.world.agent_doctor("undo", "--write")
                self.assertEqual(self.agent.read_text(), before)

    def test_onboarding_makes_groups_that_nobody_uses(self) -> None:
        session = self.serve("--allow-write")
        self.apply(session, session.call("onboard", **ONBOARD))
        (group,) = self.report(session.call("groups", name="write_wiki_delete"))["groups"]
        self.assertEqual((group["leaves"], group["archived"]), (["wiki/delete_page"], True))

    def test_restrict_sets_a_ceiling_that_no_tool_raises(self) -> None:
        self.world.agent_doctor("grant", "eng", "write_db", "--write")
        session = self.serve("--allow-write")
        self.apply(session, session.call("restrict", agent="eng", max_tier="read"))
        self.assertIn("tools: [db/query]\n", self.agent.read_text())
        raised = session.call("restrict", agent="eng", entries=["write_db"], max_tier="delete")
        self.assert_refused(raised, "serve.above_ceiling")

    def test_edit_group_changes_its_holders(self) -> None:
        self.world.agent_doctor("assign", "--write")
        session = self.serve("--allow-write")
        self.apply(session, self.preview(session, "edit_group", **EDIT_GROUP))
        (group,) = self.report(session.call("groups", name="read_db"))["groups"]
        self.assertEqual(group["leaves"], ["db/count"])
        self.assertIn("tools: [db/count]\n", self.agent.read_text())

    def test_accept_takes_all_or_a_part_or_declines(self) -> None:
        root = self.world.home / ".claude/skills/kit"

        def install(version: str, tools: str) -> Path:
            write(root / ".claude-plugin/plugin.json", {"name": "kit", "version": version})
            header = f"name: helper\ndescription: An agent\ntools: {tools}"
            return write(root / "agents/helper.md", f"---\n{header}\n---\nHelp.\n")

        install("1.0.0", "Edit, Read")
        self.world.agent_doctor("adopt", "kit:helper", "--write")
        self.world.agent_doctor("grant", "kit:helper", "WebFetch", "--write")
        helper = install("1.1.0", "Bash, Read")
        session = self.serve("--allow-write")
        choices: list[tuple[Json, str]] = [
            ({}, "Bash, Read, WebFetch"),
            ({"tools": ["Edit"]}, "Read, WebFetch"),
            ({"decline": True}, "Edit, Read, WebFetch"),
        ]
        for choice, tools in choices:
            with self.subTest(choice):
                preview = self.preview(session, "accept", agents=["kit:helper"], **choice)
                self.apply(session, preview)
                after = helper.read_text()
                self.world.agent_doctor("undo", "--write")
                self.assertIn(f"tools: {tools}\n", after)

    def test_a_stale_plan_is_refused(self) -> None:
        session = self.serve("--allow-write")
        plan = self.report(session.call("assign"))["plan_id"]
        self.set_tools("[db/insert]")
        before = self.files()
        self.assert_refused(session.call("apply", plan_id=plan), "serve.stale_plan")
        self.assertEqual(self.files(), before)

    def test_bad_arguments_leave_the_session_usable(self) -> None:
        session = self.serve()
        self.assert_refused(session.call("why", agent="eng"), "serve.bad_arguments")
        self.assert_refused(session.call("check", agents=["nobody"]), "usage.unknown_agent")
        self.assertEqual(self.report(session.call("check"))["agents"][0]["added"], ["db/query"])

    def serve(self, *flags: str) -> Session:
        return self.enterContext(serving(self.world, *flags))

    def preview(self, session: Session, tool: str, /, **arguments: object) -> Json:
        """The result of a call, which must write nothing."""
        before = self.files()
        result = session.call(tool, **arguments)
        self.assertEqual(self.files(), before)
        return result

    def apply(self, session: Session, preview: Json) -> None:
        self.report(session.call("apply", plan_id=self.report(preview)["plan_id"]))

    def report(self, result: Json) -> Json:
        """The content of a result, which must be a success that says the same in both forms."""
        self.assertFalse(result["isError"], result)
        report: Json = result["structuredContent"]
        self.assertEqual(json.loads(result["content"][0]["text"]), report)
        return report

    def assert_refused(self, result: Json, code: str) -> None:
        self.assertTrue(result["isError"], result)
        self.assertIn(code, [issue["code"] for issue in result["structuredContent"]["issues"]])

    def set_tools(self, tools: str) -> None:
        write(self.agent, f"---\nname: eng\ndescription: An agent\ntools: {tools}\n---\nHelp.\n")

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.world.root.rglob("*") if path.is_file()}
