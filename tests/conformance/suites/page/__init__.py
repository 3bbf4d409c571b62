"""The page of `audit --html` in headless Chromium. The steps are in `steps.cjs`."""

import os
import shutil
import unittest
from pathlib import Path

from harness.installs import REPOSITORY, Chromium, Npm
from harness.world import World, write

PLAYWRIGHT = Npm("playwright-core", "1.64.1")
NEEDS = (Chromium(), PLAYWRIGHT)
FLEET = REPOSITORY / "fixtures/fleet"


class Page(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        shutil.copytree(FLEET / "home", self.world.home, dirs_exist_ok=True)
        shutil.copytree(FLEET / "workspace", self.world.workspace, dirs_exist_ok=True)
        shutil.copytree(FLEET / "store", self.world.store)

    def agent(self, name: str, tools: list[str]) -> None:
        path = self.world.workspace / f".github/agents/{name}.agent.md"
        write(path, f"---\ndescription: An agent\ntools: {tools}\n---\nWork.\n")

    def browse(self, step: str) -> None:
        page = self.world.root / "audit.html"
        self.world.run(os.environ["AGENT_DOCTOR"], "audit", "--html", page)
        modules = {"NODE_PATH": str(PLAYWRIGHT.folder / "node_modules")}
        steps = Path(__file__).with_name("steps.cjs")
        self.world.run("node", steps, str(Chromium()), page, step, settings=modules)

    def test_search_and_filters(self) -> None:
        self.browse("filters")

    def test_keyboard_and_details(self) -> None:
        self.browse("keyboard")

    def test_findings_and_copying(self) -> None:
        self.browse("findings")

    def test_names_stay_text(self) -> None:
        self.agent("<img src=x>{{script}}", ["<!--<script></script><img src=x>", "__proto__/t"])
        self.browse("names")

    def test_500_agents_on_100_servers(self) -> None:
        for number in range(500):
            self.agent(f"bulk-{number:03}", [f"s{(number + 7 * n) % 100}/t" for n in range(10)])
        self.browse("large")
