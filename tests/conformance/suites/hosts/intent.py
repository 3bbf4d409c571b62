"""From `assignments.yaml`, `grant`, `revoke` and `restrict` to what the host offers."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import ClassVar

from harness.hosts import ClaudeCode, CopilotCli, GeminiCli
from harness.wire import Json, ToolCall
from harness.world import write

from .case import HostCase, definitions
from .prediction import CLAUDE, COPILOT, GEMINI, LONG_NAME, template_groups

GROUPS = template_groups()

# An intent of which nothing is left is an error, so this goes beside leaves that may give nothing.
COMPANION = "db/query"


class Intent(HostCase):
    no_tools: ClassVar[str] = "tools: []"
    # What an agent loses with `edit/createFile`, where the host has one permission for both.
    joint: ClassVar[frozenset[str]] = frozenset()

    def while_unchanged(self) -> AbstractContextManager[None]:
        """Lets a host that is slow to start answer for several agents."""
        return nullcontext()

    def record(self, intents: Mapping[Path, Json]) -> None:
        self.world.agent_doctor("init")
        records = (json.dumps({"filepath": str(path), **rest}) for path, rest in intents.items())
        text = "agents:\n" + "".join(f"  - {record}\n" for record in records)
        write(self.world.store / "assignments.yaml", text)

    def assign(self, intent: Json, *header: str) -> None:
        """Write `intent` into a new agent called `probe`."""
        self.record({self.host.add_agent("probe", *header): intent})
        self.world.agent_doctor("assign", "--write")

    def adopt(self, *header: str) -> None:
        self.host.add_agent("probe", *header)
        self.world.agent_doctor("adopt", "--write")

    def assert_each(self, intents: list[list[str]]) -> None:
        """Give each list of groups and leaves to an agent that starts with every tool."""
        agents = {f"probe-{number}": entries for number, entries in enumerate(intents)}
        self.record({self.host.add_agent(name): {"groups": agents[name]} for name in agents})
        self.world.agent_doctor("assign", "--write")
        with self.while_unchanged():
            for name, entries in agents.items():
                with self.subTest(intent=entries):
                    leaves = (leaf for entry in entries for leaf in GROUPS.get(entry, [entry]))
                    self.assert_offers(name, leaves)

    def test_each_builtin_leaf_with_an_equivalent(self) -> None:
        self.assert_each([[leaf] for leaf in self.prediction.builtins])

    def test_all_other_builtin_leaves_give_nothing(self) -> None:
        others = set().union(*GROUPS.values()) - set(self.prediction.builtins)
        self.assert_each([[*sorted(others), COMPANION]])

    def test_each_group_and_preset_of_the_template(self) -> None:
        self.assert_each([[group, COMPANION] for group in GROUPS])

    def test_mcp_leaves(self) -> None:
        self.assert_each([["db/query"], ["db/get.item"], ["io.example/wiki/search"]])

    def test_an_mcp_leaf_never_turns_into_a_shell_or_delegation(self) -> None:
        # Copilot CLI takes `server/tool` for the built-in `tool` when no server offers it.
        self.assert_each([["io.example/wiki/execute", "db/bash", "absent/execute", "absent/task"]])

    def test_a_granted_mcp_tool_can_be_called(self) -> None:
        self.assign({"groups": ["db/get.item"]})
        tool = self.prediction.mcp["db/get.item"]
        call = ToolCall(tool, {"text": "ping"})
        model = self.host.converse_as("probe", *self.host.approving(tool), calls=[call])
        self.assertEqual([json.loads(result) for result in model.results], [call.arguments])

    def test_no_tools(self) -> None:
        self.assert_each([[]])

    def test_unrestricted(self) -> None:
        self.host.add_agent("untouched")
        everything = self.host.offered("untouched")
        self.assertLess(self.prediction.of(["execute/runInTerminal", "db/drop"]), everything)
        self.assign({"unrestricted": True}, self.no_tools)
        self.assertEqual(self.host.offered("probe"), everything)

    def test_except(self) -> None:
        taken = ["write_terminal_delete", "edit/createFile", *self.joint]
        self.assign({"groups": ["~developer"], "except": taken})
        left = GROUPS["~developer"] - GROUPS["write_terminal_delete"] - set(taken)
        self.assert_offers("probe", left)

    def test_revoke_from_a_preset(self) -> None:
        self.assign({"groups": ["~developer"]})
        taken = {"execute/runInTerminal", "edit/createFile", "agent/runSubagent"}
        self.world.agent_doctor("revoke", "probe", *sorted(taken), "--write")
        self.assert_offers("probe", GROUPS["~developer"] - taken - self.joint)

    def test_restrict_then_grant(self) -> None:
        self.adopt()
        self.world.agent_doctor("restrict", "probe", "~reader", "--write")
        self.assert_offers("probe", GROUPS["~reader"])
        granted = {"edit/editFiles", "db/get.item"}
        self.world.agent_doctor("grant", "probe", *sorted(granted), "--write")
        self.assert_offers("probe", GROUPS["~reader"] | granted)


class ClaudeIntent(Intent):
    host_type = ClaudeCode
    prediction = CLAUDE

    def test_disallowed_tools_win_over_intent(self) -> None:
        granted = ["read/readFile", "execute/runInTerminal", "db/query"]
        self.assign({"groups": granted}, "disallowedTools: Bash(rm *), mcp__db")
        self.assert_offers("probe", ["read/readFile"])

    def test_revoke_from_a_pattern(self) -> None:
        self.adopt("tools: Read, Bash(git:*)")
        self.assert_offers("probe", ["read/readFile", "execute/runInTerminal"])
        self.world.agent_doctor("revoke", "probe", "execute/runInTerminal", "--write")
        self.assert_offers("probe", ["read/readFile"])


class CopilotIntent(Intent):
    host_type = CopilotCli
    prediction = COPILOT

    def test_revoke_from_aliases(self) -> None:
        self.adopt("tools: [read, edit, shell]")
        taken = ["edit/createFile", "execute/runInTerminal"]
        left = ["read/readFile", "edit/editFiles"]
        self.assert_offers("probe", left + taken)
        self.world.agent_doctor("revoke", "probe", *taken, "--write")
        self.assert_offers("probe", left)

    def test_a_milder_fallback_to_a_builtin_is_announced(self) -> None:
        self.record({self.host.add_agent("probe"): {"groups": ["absent/search"]}})
        issues = self.world.agent_doctor("assign", "--write")["issues"]
        self.assertIn("spelling.ambiguous", [issue["code"] for issue in issues])
        self.assert_offers("probe", ["search/codebase"])


class GeminiIntent(Intent):
    host_type = GeminiCli
    prediction = GEMINI
    host: GeminiCli

    def test_names_that_the_host_changes(self) -> None:
        self.host.set_servers(definitions({"my_db": ("a b", LONG_NAME, "query")}))
        self.assert_each([["my_db/a b"], [f"my_db/{LONG_NAME}"]])

    def test_a_name_that_would_unload_the_agent_is_left_out(self) -> None:
        # The host calls these `mcp__acme_find` and `mcp_db__`, and accepts neither in a list.
        self.host.set_servers(definitions({"@acme": ("find",), "db": ("é", "query")}))
        self.assert_each([["@acme/find", "db/é", COMPANION]])

    def test_revoke_from_a_wildcard(self) -> None:
        self.adopt("tools: [mcp_db_*]")
        self.assert_offers("probe", ["db/query", "db/get.item", "db/drop"])
        self.world.agent_doctor("onboard", "db", "--write")
        self.world.agent_doctor("revoke", "probe", "db/drop", "--write")
        self.assert_offers("probe", ["db/query", "db/get.item"])

    def test_every_tool_of_a_server_that_has_no_wildcard(self) -> None:
        # `mcp_io.example_wiki_*` would unload the agent.
        self.adopt("tools: [read_file]")
        wiki = ["io.example/wiki/search", "io.example/wiki/execute"]
        self.world.agent_doctor("onboard", "io.example/wiki", "--write")
        self.world.agent_doctor("grant", "probe", *wiki, "--write")
        self.assert_offers("probe", ["read/readFile", *wiki])

    def test_revoke_from_an_old_name(self) -> None:
        self.adopt("tools: [read_file, search_file_content]")
        self.assert_offers("probe", ["read/readFile", "search/textSearch"])
        self.world.agent_doctor("revoke", "probe", "search/textSearch", "--write")
        self.assert_offers("probe", ["read/readFile"])

    def test_an_edited_project_agent_waits_for_the_user(self) -> None:
        def mentions(report: Json) -> list[Json]:
            return [issue for issue in report["issues"] if "accept" in json.dumps(issue)]

        folder = self.world.workspace / ".gemini/agents"
        agent = self.host.add_agent("probe", "tools: [read_file]", folder=folder)
        self.host.acknowledge(agent)
        self.world.agent_doctor("adopt", "--write")
        self.assert_offers("probe", ["read/readFile"])
        self.assertEqual(mentions(self.world.agent_doctor("doctor")), [])

        self.assertTrue(mentions(self.world.agent_doctor("grant", "probe", "db/query")))
        self.world.agent_doctor("grant", "probe", "db/query", "--write")
        self.assertEqual(self.host.offered("probe"), set())
        self.assertTrue(mentions(self.world.agent_doctor("doctor")))

        self.host.acknowledge(agent)
        self.assert_offers("probe", ["read/readFile", "db/query"])
        self.assertEqual(mentions(self.world.agent_doctor("doctor")), [])
