"""What the tests of VS Code have in common."""

import json
import unittest
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.vscode.survey import UNSEEN, survey
from harness.vscode.window import USER_DATA, opened
from harness.wire import Json
from harness.world import World, write

from ..hosts.case import definitions
from .prediction import SERVERS


class VsCodeCase(unittest.TestCase):
    """A user who has VS Code, a few MCP servers and no store.

    A window takes long to open, so a test asks about all its agents at once.
    """

    def setUp(self) -> None:
        self.world = World.of(self)
        self.profile = self.world.home / USER_DATA / "User"
        write(self.profile / "settings.json", {})
        write(self.profile / "mcp.json", {"servers": definitions(SERVERS)})

    def add_agent(self, name: str, *header: str, folder: Path | None = None) -> Path:
        lines = ["---", f"name: {name}", "description: A test agent", *header, "---", "Help.", ""]
        folder = folder or self.world.workspace / ".github/agents"
        return write(folder / f"{name}.agent.md", "\n".join(lines))

    def assign(self, intents: Mapping[Path, Json]) -> None:
        self.world.agent_doctor("init")
        records = (json.dumps({"filepath": str(path), **rest}) for path, rest in intents.items())
        text = "agents:\n" + "".join(f"  - {record}\n" for record in records)
        write(self.world.store / "assignments.yaml", text)
        self.world.agent_doctor("assign", "--write")

    def enabled(self) -> dict[str, frozenset[str]]:
        """The tools of each agent, by its name."""
        with opened(self.world, self.world.workspace) as window:
            found = survey(window)
        return {found.names[path]: tools for path, tools in found.main.items()}

    def assert_enabled(self, predictions: Mapping[str, Iterable[str]]) -> None:
        self.assert_agree(self.enabled(), predictions)

    def assert_agree(
        self, seen: Mapping[str, frozenset[str]], predictions: Mapping[str, Iterable[str]]
    ) -> None:
        for name, prediction in predictions.items():
            with self.subTest(name):
                got, wanted = seen[name] - UNSEEN, set(prediction)
                difference = {"extra": sorted(got - wanted), "missing": sorted(wanted - got)}
                self.assertEqual(difference, {"extra": [], "missing": []})
