"""The hooks, in the first session after the host has reinstalled a managed plugin."""

import json
from collections.abc import Callable, Mapping
from typing import ClassVar

from harness.hosts import ClaudeCode, CopilotCli
from harness.marketplace import Marketplace
from harness.model import Model
from harness.wire import ToolCall
from harness.world import write

from .case import HostCase, definitions
from .plugins import AGENT
from .prediction import CLAUDE, COPILOT, PLUGIN_SERVERS

REFUSAL = f"agent-doctor grant {AGENT}"
STREAM = ("--output-format=stream-json", "--verbose")


class Guard(HostCase):
    """The plugin ships a shell, which the user revoked."""

    hook_name: ClassVar[str]
    shell: ClassVar[str]
    shipped: ClassVar[str]
    with_more: ClassVar[str]  # `shipped` and `notes/purge`.

    def setUp(self) -> None:
        super().setUp()
        self.proof = self.world.workspace / "proof"
        self.touch = ToolCall(self.shell, {"command": "touch proof", "description": "Touch"})
        self.market = Marketplace(self.host)
        self.publish("1.0.0", self.shipped)
        self.host.run("plugin", "marketplace", "add", self.market.git_url())
        self.host.run("plugin", "install", self.market.plugin_id)
        self.world.agent_doctor("adopt", "--write")
        self.world.agent_doctor("revoke", AGENT, "execute/runInTerminal", "--write")

    def publish(self, version: str, tools: str, *header: str) -> None:
        self.market.publish(version, {"helper": tools}, definitions(PLUGIN_SERVERS), *header)

    def hook(self, *flags: str) -> None:
        self.world.agent_doctor("hook", self.hook_name, *flags, "--write")

    def reinstall(self) -> None:
        self.host.run("plugin", "uninstall", self.market.plugin_id)
        self.host.run("plugin", "marketplace", "update", self.market.name)
        self.host.run("plugin", "install", self.market.plugin_id)
        self.assert_healed(False)

    def update_with_hooks(self) -> None:
        self.hook()
        self.publish("1.1.0", self.with_more)
        self.reinstall()

    def assert_healed(self, healed: bool) -> None:
        (agent,) = self.world.agent_doctor("check", status=0 if healed else 1)["agents"]
        self.assertEqual(agent["status"], "in_sync" if healed else "out_of_sync")

    def session(
        self, *calls: ToolCall, args: tuple[str, ...] = (), env: Mapping[str, str] | None = None
    ) -> Model:
        """The host approves every call itself, so that only the guard can refuse one."""
        approval = self.host.approving(",".join(call.name for call in calls))
        return self.host.converse(*args, *approval, calls=calls, settings=env)

    def as_main(self, *calls: ToolCall) -> list[str]:
        return self.session(*calls, args=("--agent", AGENT)).results

    def as_subagent(self, *calls: ToolCall) -> list[str]:
        """Takes at least two calls, since the longest conversation counts as the subagent's."""
        return self.session(self.host.delegation(AGENT), *calls).results

    def assert_guarded(self, run: Callable[..., list[str]], guarded: bool) -> None:
        find = ToolCall(self.prediction.mcp["notes/find"], {"text": "ping"})
        touched, found = run(self.touch, find)
        self.assertEqual((REFUSAL in touched, self.proof.exists()), (guarded, not guarded), touched)
        self.assertEqual(json.loads(found), find.arguments)
        self.proof.unlink(missing_ok=True)

    def test_a_subagent_is_refused_and_then_healed(self) -> None:
        self.hook()
        self.reinstall()
        self.assert_guarded(self.as_subagent, True)
        self.assert_healed(True)
        self.assert_offers(AGENT, ["read/readFile", "notes/find"])

    def test_without_the_hooks_the_command_runs(self) -> None:
        self.reinstall()
        self.assert_guarded(self.as_main, False)
        self.assert_guarded(self.as_subagent, False)
        self.assert_healed(False)

    def test_remove_takes_both_hooks_away(self) -> None:
        self.hook()
        self.reinstall()
        self.assert_guarded(self.as_subagent, True)
        self.hook("--remove")
        self.reinstall()
        self.assert_guarded(self.as_subagent, False)
        self.assert_healed(False)

    def test_the_default_agent_is_left_alone(self) -> None:
        self.hook()
        self.reinstall()
        self.assert_guarded(lambda *calls: self.session(*calls).results, False)
        self.assert_healed(True)

    def test_granted_tools_pass_under_the_names_that_the_host_gives_them(self) -> None:
        leaves = ["db/get.item", "io.example/wiki/search", "notes/get.page"]
        self.world.agent_doctor("grant", AGENT, *leaves, "search/codebase", "--write")
        self.hook()
        write(self.world.workspace / "haystack", "needle")
        echoes = [ToolCall(self.prediction.mcp[leaf], {"text": leaf}) for leaf in leaves]
        search = self.prediction.builtins["search/textSearch"]
        *echoed, found = self.as_subagent(*echoes, ToolCall(search, {"pattern": "needle"}))
        self.assertEqual(list(map(json.loads, echoed)), [call.arguments for call in echoes])
        self.assertIn("haystack", found)


class ClaudeGuard(Guard):
    host_type = ClaudeCode
    prediction = CLAUDE
    hook_name = "claude"
    shell = "Bash"
    shipped = "Read, Bash, mcp__plugin_kit_notes__find"
    with_more = f"{shipped}, mcp__plugin_kit_notes__purge"

    def test_a_main_agent_is_refused_and_then_healed(self) -> None:
        self.hook()
        self.reinstall()
        self.assert_guarded(self.as_main, True)
        self.assert_healed(True)

    def test_what_memory_adds_is_refused(self) -> None:
        self.publish("1.1.0", self.shipped, "memory: project")
        self.reinstall()
        self.world.agent_doctor("assign", "--write")
        create = ToolCall("Write", {"file_path": str(self.proof), "content": "Text"})
        self.as_main(create)
        self.assertTrue(self.proof.exists(), "without the hooks, `memory:` gives Write")
        self.proof.unlink()

        self.hook()
        note = write(self.world.workspace / "note", "Old")
        read = ToolCall("Read", {"file_path": str(note)})
        edit = ToolCall("Edit", {**read.arguments, "old_string": "Old", "new_string": "New"})
        for run in (self.as_main, self.as_subagent):
            refused = [REFUSAL in result for result in run(create, read, edit)]
            self.assertEqual(refused, [True, False, True])
            self.assertEqual((self.proof.exists(), note.read_text()), (False, "Old"))

    def test_structured_output_is_let_through(self) -> None:
        self.hook()
        schema = {"type": "object", "properties": {"answer": {"type": "string"}}}
        call = ToolCall("StructuredOutput", {"answer": "Yes"})
        flags = ("--agent", AGENT, "--output-format=json", f"--json-schema={json.dumps(schema)}")
        self.session(call, args=flags)
        self.assertEqual(json.loads(self.host.output)["structured_output"], call.arguments)

    def test_tool_search_is_let_through(self) -> None:
        self.hook()
        self.publish("1.1.0", f"{self.shipped}, ToolSearch")
        self.reinstall()
        find = self.prediction.mcp["notes/find"]
        search = ToolCall("ToolSearch", {"query": f"select:{find}"})
        model = self.session(search, args=("--agent", AGENT), env={"ENABLE_TOOL_SEARCH": "true"})
        self.assertIn('"tool_reference"', json.dumps(model.requests[-1]["messages"]))

    def test_the_user_is_told_what_an_update_brought(self) -> None:
        self.update_with_hooks()
        self.host.converse(*STREAM)
        events = map(json.loads, self.host.output.splitlines())
        (answer,) = (it for it in events if it.get("subtype") == "hook_response")
        self.assertEqual(answer["outcome"], "success")
        self.assertIn("purge", json.loads(answer["stdout"])["systemMessage"])


class CopilotGuard(Guard):
    host_type = CopilotCli
    prediction = COPILOT
    hook_name = "copilot"
    shell = "bash"
    shipped = "[read, execute, notes/find]"
    with_more = "[read, execute, notes/find, notes/purge]"

    def test_a_main_agent_is_not_guarded(self) -> None:
        self.hook()
        self.reinstall()
        self.assert_guarded(self.as_main, False)
        self.assert_healed(True)

    def test_skill_and_sql_are_let_through(self) -> None:
        skill = "---\nname: probe\ndescription: A test skill\n---\nHelp.\n"
        write(self.host.home / "skills/probe/SKILL.md", skill)
        self.hook()
        # Unlike a main agent, a subagent has them only if its file lists them.
        self.publish("1.1.0", "[read, skill, sql]")
        self.reinstall()
        loaded, selected = self.as_subagent(
            ToolCall("skill", {"skill": "probe"}),
            ToolCall("sql", {"description": "Multiply", "query": "SELECT 6 * 7"}),
        )
        self.assertIn("loaded successfully", loaded)
        self.assertIn("42", selected)

    def test_tool_search_is_let_through(self) -> None:
        self.hook()
        self.publish("1.1.0", '["*"]')
        self.reinstall()
        search = ToolCall("tool_search_tool", {"pattern": "absent"})
        searched, touched = self.as_subagent(search, self.touch)
        self.assertIn("No tools found", searched)
        self.assertIn(REFUSAL, touched)

    def test_the_tools_that_come_with_a_granted_one_pass(self) -> None:
        granted = ("execute/runInTerminal", "agent/runSubagent")
        self.world.agent_doctor("grant", AGENT, *granted, "--write")
        self.hook()
        _, shells, agents = self.as_subagent(
            self.touch, ToolCall("list_bash"), ToolCall("list_agents")
        )
        self.assertTrue(self.proof.exists())
        self.assertIn("touch proof", shells)
        self.assertIn(AGENT, agents)

    def test_the_model_is_told_what_an_update_brought(self) -> None:
        self.update_with_hooks()
        messages = json.dumps(self.host.converse().requests[0]["messages"])
        self.assertIn("notes/purge", messages)
