"""`doctor session` reads the logs that the real hosts write."""

import json
import unittest
from typing import ClassVar

from harness import mcp_server
from harness.hosts import (
    CLAUDE_CODE,
    COPILOT_CLI,
    GEMINI_CLI,
    ClaudeCode,
    CopilotCli,
    GeminiCli,
    Host,
)
from harness.wire import Json, ToolCall
from harness.world import World

NEEDS = (CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI)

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

    def converse(self, *, delegated: bool = False) -> Json:
        """The report on the session. Unless `delegated`, the agent is the main one if it can be."""
        calls = [ToolCall(tool, {"text": PRIVATE}) for tool in (self.query, self.insert)]
        approvals = self.host.approving(f"{self.query},{self.insert}")
        if delegated:
            self.host.converse(*approvals, calls=[self.host.delegation("probe", PRIVATE), *calls])
        else:
            self.host.converse_as("probe", *approvals, calls=calls)
        return self.world.agent_doctor("doctor", "session")

    def assert_tells_the_story(self, report: Json) -> None:
        sessions = report["sessions"]
        self.assertEqual({session["format"] for session in sessions}, {self.log_format})
        (session,) = (session for session in sessions if "probe" in session["agents"])
        calls = counts(session)
        self.assertEqual((calls[self.query], calls[self.insert]), ((1, 0, 0), (1, 1, 1)))
        (issue,) = report["issues"]
        self.assertEqual((issue["code"], issue["name"]), ("session.tool_unavailable", "probe"))
        self.assertIn("grant probe db/insert", issue["remediation"])
        self.assertNotIn(PRIVATE, json.dumps(report))

    def test_a_main_agent(self) -> None:
        self.assert_tells_the_story(self.converse())

    def test_a_subagent(self) -> None:
        self.assert_tells_the_story(self.converse(delegated=True))

    def test_the_suggested_grant_ends_the_refusal(self) -> None:
        self.assertNotEqual(self.converse()["issues"], [])
        self.world.agent_doctor("grant", "probe", "db/insert", "--write")
        self.assertEqual(self.converse()["issues"], [])

    def test_taking_a_used_tool_away_is_announced(self) -> None:
        self.converse()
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


class GeminiLogs(Logs):
    host_type = GeminiCli
    log_format = "gemini-cli"
    query, insert = "mcp_db_query", "mcp_db_insert"
    tools = "[read_file, mcp_db_query]"

    def test_a_main_agent(self) -> None:
        # It has no file. The host repeats a call in the log as it advances.
        calls = [
            ToolCall(self.query, {"text": PRIVATE}),
            ToolCall(self.query, {"text": "again"}),
            ToolCall("read_file", {"file_path": "absent.txt"}),
            ToolCall("mcp_db_absent"),
        ]
        self.host.converse(calls=calls)
        report = self.world.agent_doctor("doctor", "session")
        (session,) = report["sessions"]
        expected = {self.query: (2, 0, 0), "read_file": (1, 1, 0), "mcp_db_absent": (1, 1, 1)}
        self.assertEqual(counts(session), expected)
        self.assertNotIn(PRIVATE, json.dumps(report))


def counts(session: Json) -> dict[str, tuple[int, int, int]]:
    return {it["tool"]: (it["count"], it["failed"], it["refused"]) for it in session["calls"]}


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, Logs.__subclasses__()))
