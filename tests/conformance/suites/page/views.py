"""What the page shows, and how it is worked."""

import unittest
from datetime import UTC, datetime

from harness.world import World

from . import fleets
from .browser import browse, lay_out_sample


class Views(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        lay_out_sample(self.world)

    def test_filters(self) -> None:
        browse(self.world, "filters")

    def test_an_unreadable_or_missing_agent_is_unknown(self) -> None:
        fleets.add_unknown(self.world)
        browse(self.world, "unknown")

    def test_keyboard_and_details(self) -> None:
        browse(self.world, "keyboard")

    def test_the_address_the_date_and_the_workspace(self) -> None:
        start = datetime.now(UTC).replace(microsecond=0)
        seen = browse(self.world, "address")
        self.assertEqual(seen["workspace"], str(self.world.workspace))
        self.assertTrue(start <= datetime.fromisoformat(seen["date"]) <= datetime.now(UTC))

    def test_findings(self) -> None:
        fleets.add_unknown(self.world)
        copied = browse(self.world, "findings")
        self.assertEqual(copied, self.world.agent_doctor("doctor", status=1))

    def test_narrow_windows(self) -> None:
        browse(self.world, "narrow")

    def test_names_stay_text(self) -> None:
        tools = fleets.listing(["<!--<script></script><img src=x>", "__proto__/t", "<img src=x>/t"])
        fleets.agent(self.world, "vscode", "<img src=x>{{script}}", tools)
        browse(self.world, "markup")

    def test_500_agents_on_100_servers(self) -> None:
        world = World.of(self)
        fleets.large(world)
        browse(world, "large")
