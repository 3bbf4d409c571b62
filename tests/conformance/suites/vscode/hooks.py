"""What VS Code does with our hooks."""

import json
import os
import shlex
from pathlib import Path

from harness.vscode.conversation import converse
from harness.wire import ToolCall
from harness.world import write

from .logs import DELEGATION, QUERY, ChatCase


class VsCodeHooks(ChatCase):
    """`db/insert` has been written into the agent, which a heal takes out again."""

    def setUp(self) -> None:
        super().setUp()
        self.add_agent("probe", "tools: [read/readFile, db/query, db/insert]")
        self.world.agent_doctor("check", status=1)

    def assert_healed_but_not_named(self, agent: Path | None, *first: ToolCall) -> None:
        """A hook beside those of `hook copilot` notes what the guard is told."""
        self.world.agent_doctor("hook", "copilot", "--write")
        notes = self.world.root / "hook-inputs"
        hooks = {"preToolUse": [{"type": "command", "bash": f"cat > {shlex.quote(str(notes))}"}]}
        write(self.world.home / ".copilot/hooks/witness.json", {"version": 1, "hooks": hooks})
        converse(self.world, agent, [*first, ToolCall(QUERY)])
        self.world.agent_doctor("check")
        last = notes.read_text(encoding="utf-8")
        self.assertEqual(json.loads(last)["tool_name"], QUERY)
        self.assertNotIn("probe", last)

    def test_a_main_agent(self) -> None:
        self.assert_healed_but_not_named(self.agent)

    def test_a_subagent(self) -> None:
        self.assert_healed_but_not_named(None, DELEGATION)

    def test_a_workspaces_own_hook_heals(self) -> None:
        command = shlex.join([os.environ["AGENT_DOCTOR"], "watch", "--write", "--once"])
        hooks = {"SessionStart": [{"type": "command", "command": command}]}
        write(self.world.workspace / ".github/hooks/agent-doctor.json", {"hooks": hooks})
        converse(self.world, self.agent, [ToolCall(QUERY)])
        self.world.agent_doctor("check")
