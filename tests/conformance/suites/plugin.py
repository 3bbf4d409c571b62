"""The plugin of this repository, installed into the real hosts."""

import json
import os
import unittest
from typing import ClassVar

from harness import mcp_server
from harness.hosts import CLAUDE_CODE, COPILOT_CLI, ClaudeCode, CopilotCli, Host
from harness.installs import REPOSITORY
from harness.wire import ToolCall
from harness.world import World

from .serve import READ_ONLY_TOOLS

NEEDS = (CLAUDE_CODE, COPILOT_CLI)

DRAGENT = "agent-doctor:dragent"


class Plugin(unittest.TestCase):
    host_type: ClassVar[type[Host]]
    prefix: ClassVar[str]  # Of the runtime names of the plugin's tools.
    query: ClassVar[str]
    load_skill: ClassVar[ToolCall]

    def setUp(self) -> None:
        self.world = World.of(self)
        programs = self.world.root / "bin"
        programs.mkdir()
        (programs / "agent-doctor").symlink_to(os.environ["AGENT_DOCTOR"])
        folders = (programs, self.host_type.program.parent, self.world.environment["PATH"])
        self.world.environment["PATH"] = ":".join(map(str, folders))
        self.host = self.host_type(self.world)
        self.host.set_servers({"db": mcp_server.definition("query")})
        self.host.run("plugin", "marketplace", "add", REPOSITORY)
        self.host.run("plugin", "install", "agent-doctor@agent-doctor")

    def test_dragent_loads_and_is_offered_everything(self) -> None:
        model = self.host.converse("--agent", DRAGENT)
        self.assertIn("You are DrAgent", json.dumps(model.requests))
        ours = {tool for tool in model.offered if tool.startswith(self.prefix)}
        self.assertEqual(ours, {self.prefix + tool for tool in READ_ONLY_TOOLS})
        self.assertIn(self.query, model.offered)
        self.assertEqual(self.host.converse().offered - model.offered, set())

    def test_check_sees_the_workspace(self) -> None:
        folder = self.world.workspace / ".claude/agents"
        self.host.add_agent("probe", "tools: Read", folder=folder)
        self.world.agent_doctor("adopt", "probe", "--write")
        self.host.add_agent("probe", "tools: Read, Bash", folder=folder)
        self.host.add_agent("stray", "tools: Read", folder=folder)
        agents = json.loads(self.call(ToolCall(f"{self.prefix}check")))["agents"]
        statuses = {agent["id"]: agent["status"] for agent in agents}
        self.assertEqual((statuses["probe"], statuses.get("stray")), ("out_of_sync", "unassigned"))

    def test_the_skill_loads(self) -> None:
        approval = self.host.approving(self.load_skill.name)
        model = self.host.converse("--agent", DRAGENT, *approval, calls=[self.load_skill])
        self.assertIn("The two halves", json.dumps(model.requests[-1]))

    def test_doctor_finds_nothing_wrong(self) -> None:
        self.assertEqual(self.world.agent_doctor("doctor", "--strict", "--live")["issues"], [])

    def call(self, call: ToolCall) -> str:
        approval = self.host.approving(call.name)
        (result,) = self.host.converse("--agent", DRAGENT, *approval, calls=[call]).results
        return result


class ClaudePlugin(Plugin):
    host_type = ClaudeCode
    prefix = "mcp__plugin_agent-doctor_agent-doctor__"
    query = "mcp__db__query"
    load_skill = ToolCall("Skill", {"skill": "agent-doctor:agent-doctor"})


class CopilotPlugin(Plugin):
    host_type = CopilotCli
    prefix = "agent-doctor-"
    query = "db-query"
    load_skill = ToolCall("skill", {"skill": "agent-doctor"})


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, (ClaudePlugin, CopilotPlugin)))
