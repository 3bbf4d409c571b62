"""`doctor session` reads the logs that VS Code and Copilot Chat write."""

import json
from pathlib import Path

from harness import mcp_server
from harness.vscode.conversation import converse
from harness.wire import Json, ToolCall
from harness.world import write

from .case import VsCodeCase

PRIVATE = "words that must stay in the log"
# VS Code names a tool after what its server calls itself, and not after its key.
QUERY, INSERT = "mcp_echo_query", "mcp_echo_insert"
CALLS = [ToolCall(tool, {"text": PRIVATE}) for tool in (QUERY, INSERT)]
TASK = {"agentName": "probe", "description": "Probe", "prompt": PRIVATE}
DELEGATION = ToolCall("runSubagent", TASK)
ALWAYS_OFFERED = "session_store_sql"


class ChatCase(VsCodeCase):
    """An agent that has `db/query` calls it, and then calls `db/insert`, which it lacks."""

    def setUp(self) -> None:
        super().setUp()
        # VS Code calls a read-only tool without asking.
        shape = {"inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
        tools = [{"name": name, "description": name, **shape} for name in ("query", "insert")]
        roster = write(self.world.root / "tools.json", json.dumps(tools))
        write(self.profile / "mcp.json", {"servers": {"db": mcp_server.definition(f"@{roster}")}})
        self.agent = self.add_agent("probe", "tools: [read/readFile, db/query]")
        self.world.agent_doctor("adopt", "--write")


class VsCodeLogs(ChatCase):
    def report_on(self, log: Path) -> Json:
        report = self.world.agent_doctor("doctor", "session", log)
        (session,) = report["sessions"]
        self.assertEqual((session["format"], session["agents"]), ("vscode", ["probe"]))
        self.assertNotIn(PRIVATE, json.dumps(report))
        return report

    def assert_calls(self, report: Json, expected: dict[str, tuple[int, int, int]]) -> None:
        calls = report["sessions"][0]["calls"]
        counts = {it["tool"]: (it["count"], it["failed"], it["refused"]) for it in calls}
        self.assertEqual({tool: counts.get(tool) for tool in expected}, expected)

    def test_a_main_agent(self) -> None:
        conversation = converse(self.world, self.agent, CALLS)
        self.assertEqual(conversation.offered, {"read_file", QUERY, ALWAYS_OFFERED})
        report = self.report_on(conversation.log)
        with self.subTest("the calls"):
            self.assert_calls(report, {QUERY: (1, 0, 0), INSERT: (1, 1, 1)})
        with self.subTest("the advice"):
            (issue,) = report["issues"]
            self.assertEqual((issue["code"], issue["name"]), ("session.tool_unavailable", "probe"))
            self.assertIn("grant probe db/insert", issue["remediation"])
        with self.subTest("taking a used tool away"):
            issues = self.world.agent_doctor("revoke", "probe", "db/query")["issues"]
            self.assertIn("session.tool_in_use", [issue["code"] for issue in issues])

    def test_a_subagent(self) -> None:
        log = converse(self.world, None, [DELEGATION, *CALLS]).log
        # The log has no trace of a call that a subagent was refused.
        self.assert_calls(self.report_on(log), {QUERY: (1, 0, 0)})

    def test_a_grant_ends_the_refusal(self) -> None:
        self.world.agent_doctor("grant", "probe", "db/insert", "--write")
        report = self.report_on(converse(self.world, self.agent, CALLS).log)
        self.assertEqual(report["issues"], [])
        self.assert_calls(report, {QUERY: (1, 0, 0), INSERT: (1, 0, 0)})
