"""OpenCode as a `Host`, so that it takes the same tests as the others."""

import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar

from harness import opencode
from harness.hosts import Host
from harness.model import Model
from harness.wire import Json, ToolCall
from harness.world import World, write

from ..differential.opencode.offers import LIST_TOOLS

Server = tuple[opencode.OpenCode, opencode.Api, dict[str, opencode.Loaded]]


class OpenCodeHost(Host):
    """Its agents run on its server, since `run` of version 2 does not wait for MCP servers."""

    version: ClassVar[type[opencode.OpenCode]]
    home_folder = ".config/opencode"
    agent_suffix = ".md"
    servers_file = f"{home_folder}/opencode.json"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.model = Model()
        self.server: Server | None = None
        # As for a user, `PATH` shows which version is installed.
        folder = self.version(world, "").program.parent
        world.environment["PATH"] = f"{folder}{os.pathsep}{world.environment['PATH']}"

    def model_settings(self, url: str) -> Mapping[str, str]:
        return self.version(self.world, url).settings

    def approving(self, tool: str) -> list[str]:
        return []

    def set_servers(self, servers: Mapping[str, Json]) -> None:
        mcp = {
            name: {"type": "local", "command": [it["command"], *it["args"]]}
            for name, it in servers.items()
        }
        write(self.world.home / self.servers_file, {"model": opencode.MODEL, "mcp": mcp})

    @contextmanager
    def running(self) -> Iterator[None]:
        """One server for several conversations. It reads the agents only as it starts."""
        with self.model.serving() as url:
            driver = self.version(self.world, url)
            with driver.serving() as api:
                self.server = (driver, api, driver.agents(api))
                try:
                    yield
                finally:
                    self.server = None

    def converse_as(self, agent: str, *args: str, calls: Iterable[ToolCall] = ()) -> Model:
        if not self.server:
            with self.running():
                return self.converse_as(agent, calls=calls)
        driver, api, agents = self.server
        self.model.requests.clear()
        self.model.pending = deque(calls)
        driver.converse(api, agents[agent])
        if not self.model.requests:
            raise AssertionError(f"OpenCode did not ask the model for {agent}")
        return self.model


class OpenCode1Host(OpenCodeHost):
    version = opencode.OpenCode1

    @staticmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        return opencode.OpenCode1.delegation(agent)


class OpenCode2Host(OpenCodeHost):
    version = opencode.OpenCode2

    @staticmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        return opencode.OpenCode2.delegation(agent)

    def offered(self, agent: str) -> set[str]:
        """With `execute`, also the tools that only its scripts can call."""
        model = self.converse_as(agent, calls=[LIST_TOOLS])
        tools = model.offered
        return tools | set(json.loads(model.results[0]) if LIST_TOOLS.name in tools else ())
