"""The commands that the page offers, run by a shell in another folder as they were copied."""

import os
import unittest
from pathlib import Path

from harness.world import World

from . import fleets
from .browser import browse, lay_out_sample

ODD = "it's $HOME; <b>"


class Commands(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        lay_out_sample(self.world)
        self.programs = self.world.root / "bin"
        self.programs.mkdir()
        (self.programs / "agent-doctor").symlink_to(os.environ["AGENT_DOCTOR"])

    def paste(self, command: str) -> None:
        path = f"{self.programs}{os.pathsep}{os.environ['PATH']}"
        line = f"unset AGENT_DOCTOR_STORE; cd ../tmp && {command}"
        self.world.run("sh", "-c", line, settings={"PATH": path})

    def statuses(self, *flags: str | Path) -> dict[str, str]:
        return {it["id"]: it["status"] for it in self.world.agent_doctor("audit", *flags)["agents"]}

    def mend(self, *flags: str | Path) -> None:
        fleets.agent(self.world, "vscode", ODD)
        (self.world.workspace / ".github/agents/planner.agent.md").unlink()
        fleets.agent(self.world, "vscode", "engineer", fleets.listing(["db/query"]))
        agents = ["reviewer", "engineer", ODD, "planner"]
        panels = browse(self.world, "panels", *flags, given={"agents": agents})
        for agent in agents:
            for command in reversed(panels[agent]["commands"]):
                self.paste(command)
        statuses = self.statuses(*flags)
        self.assertEqual([statuses.get(it) for it in agents], [*["in_sync"] * 3, None])

    def moved_store(self) -> Path:
        return self.world.store.rename(self.world.root / "my store")

    def test_with_the_usual_store(self) -> None:
        self.mend()

    def test_with_a_relative_store_and_root(self) -> None:
        self.moved_store()
        self.world.folder = self.world.home
        self.mend("--store", "../my store", "--root", "../workspace")

    def test_with_a_store_from_the_environment(self) -> None:
        self.world.environment["AGENT_DOCTOR_STORE"] = str(self.moved_store())
        self.mend()

    def test_the_command_of_a_finding(self) -> None:
        copied = browse(self.world, "remedy", given={"code": "drift.file_overwritten"})
        self.paste(f"{copied['command']} --write")
        self.assertEqual(self.statuses()["reviewer"], "in_sync")

    def test_drift_has_the_signs_of_check(self) -> None:
        drift = browse(self.world, "panels", given={"agents": ["reviewer"]})["reviewer"]["drift"]
        printed = self.world.run(os.environ["AGENT_DOCTOR"], "check", "reviewer", status=1)
        lines = [" ".join(it.split()) for it in printed.splitlines() if it[:3] in ("  +", "  -")]
        self.assertEqual(drift, lines)
        self.assertEqual(drift, ["+ forge add_review", "- forge delete_branch"])
