"""`doctor session` reads the logs that the real hosts write."""

import json
import unittest
from typing import ClassVar

from harness import mcp_server
from harness.hosts import CLAUDE_CODE, COPILOT_CLI, ClaudeCode, CopilotCli, Host
from harness.wire import Json, ToolCall
from harness.world import World

NEEDS = (CLAUDE_CODE, COPILOT_CLI)

PRIVATE = "words that must stay in the log"


class Logs(unittest.TestCase):
    """An agent that has `db/query` calls it, and then calls `db/insert`, which it lacks."""

    host_type: ClassVar[type[Host]]
    log_format: ClassVar[str]
    query: ClassVar[str]
    insert: ClassVar[str]
    tools: ClassVar[str]

    def setUp(self) -> None:
        self.world = World.of(self)
        self.host = self.host_type(self.world)
        self.host.set_servers({"db": mcp_server.definition("query", "insert")})
        self.host.add_agent("probe", f"tools: {self.tools}")
        self.world.agent_doctor("adopt", "--write")

    def converse(self, *args: str, first: tuple[ToolCall, ...] = ()) -> Json:
        """The report on the session."""
        calls = [ToolCall(tool, {"text": PRIVATE}) for tool in (self.query, self.insert)]
        approvals = self.host.approving(f"{self.query},{self.insert}")
        self.host.converse(*args, *approvals, calls=[*first, *calls])
        return self.world.agent_doctor("doctor", "session")

    def assert_tells_the_story(self, report: Json) -> None:
        sessions = report["sessions"]
        self.assertEqual({session["format"] for session in sessions}, {self.log_format})
        (session,) = (session for session in sessions if "probe" in session["agents"])
        calls = {it["tool"]: (it["count"], it["failed"], it["refused"]) for it in session["calls"]}
        self.assertEqual((calls[self.query], calls[self.insert]), ((1, 0, 0), (1, 1, 1)))
        (issue,) = report["issues"]
        self.assertEqual((issue["code"], issue["name"]), ("session.tool_unavailable", "probe"))
        self.assertIn("grant probe db/insert", issue["remediation"])
        self.assertNotIn(PRIVATE, json.dumps(report))

    def test_a_main_agent(self) -> None:
        self.assert_tells_the_story(self.converse("--agent", "probe"))

    def test_a_subagent(self) -> None:
        self.assert_tells_the_story(self.converse(first=(self.host.delegation("probe", PRIVATE),)))

    def test_the_suggested_grant_ends_the_refusal(self) -> None:
        self.converse("--agent", "probe")
        self.world.agent_doctor("grant", "probe", "db/insert", "--write")
        self.assertEqual(self.converse("--agent", "probe")["issues"], [])

    def test_taking_a_used_tool_away_is_announced(self) -> None:
        self.converse("--agent", "probe")
        issues = self.world.agent_doctor("revoke", "probe", "db/query")["issues"]
        self.assertIn("session.tool_in_use", [issue["code"] for issue in issues])


class ClaudeLogs(Logs):
    host_type = ClaudeCode
    log_format = "claude-code"
    query, insert = "mcp__db__query", "mcp__db__insert"
    tools = "Read, mcp__db__query"


class CopilotLogs(Logs):
    host_type = CopilotCli
    log_format = "copilot-cli"
    query, insert = "db-query", "db-insert"
    tools = "[view, db/query]"


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, (ClaudeLogs, CopilotLogs)))
