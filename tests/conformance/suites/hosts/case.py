"""What the tests of all hosts have in common."""

import unittest
from collections.abc import Iterable, Mapping
from typing import ClassVar

from harness import mcp_server
from harness.hosts import Host
from harness.wire import Json
from harness.world import World

from .prediction import USER_SERVERS, Prediction


class HostCase(unittest.TestCase):
    """A user who has one host, a few MCP servers and no store."""

    host_type: ClassVar[type[Host]]
    prediction: ClassVar[Prediction]

    def setUp(self) -> None:
        self.world = World.of(self)
        self.host = self.host_type(self.world)
        self.host.set_servers(definitions(USER_SERVERS))

    def assert_offers(self, agent: str, leaves: Iterable[str]) -> None:
        offered, predicted = self.host.offered(agent), self.prediction.of(leaves)
        difference = {"extra": sorted(offered - predicted), "missing": sorted(predicted - offered)}
        self.assertEqual(difference, {"extra": [], "missing": []}, f"tools of {agent}")


def definitions(servers: Mapping[str, Iterable[str]]) -> dict[str, Json]:
    return {name: mcp_server.definition(*tools) for name, tools in servers.items()}
