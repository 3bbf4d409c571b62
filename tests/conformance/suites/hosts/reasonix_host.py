"""Reasonix as a `Host`, so that it takes the same tests as the others."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from harness.hosts import Host
from harness.model import Model
from harness.reasonix import PROXY, Reasonix, proxied
from harness.wire import Json, ToolCall
from harness.world import World, write

from ..differential.reasonix.offers import ANY_BUILT_IN, ECHO, REFUSALS
from .prediction import PLUGIN_SERVERS, USER_SERVERS

MCP = "mcp-tool:"


class ReasonixHost(Host):
    """Its agents run only as subagents, and reach MCP tools only through a proxy."""

    program = Reasonix.program
    home_folder = ".reasonix"
    agent_suffix = ".md"
    servers_file = f"{home_folder}/config.toml"
    offline = Reasonix.offline

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.driver = Reasonix(world)
        # The proxy lists nothing, so each tool that may exist is tried.
        self.candidates: dict[str, Iterable[str]] = {**USER_SERVERS, **PLUGIN_SERVERS}

    def model_settings(self, url: str) -> Mapping[str, str]:
        return {}

    def approving(self, tool: str) -> list[str]:
        return []

    @staticmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        return proxied(f"skill:{agent}", {"task": prompt})

    def add_agent(self, name: str, *header: str, folder: Path | None = None) -> Path:
        if folder:
            return super().add_agent(name, *header, folder=folder)
        return super().add_agent(name, "runAs: subagent", *header, folder=self.home / "skills")

    def set_servers(self, servers: Mapping[str, Json]) -> None:
        def table(name: str, entry: Json) -> str:
            keys = {"name": name, **entry}.items()
            return "[[plugins]]\n" + "".join(f"{key} = {json.dumps(it)}\n" for key, it in keys)

        write(self.world.home / self.servers_file, "".join(table(*it) for it in servers.items()))

    def converse_as(self, agent: str, *args: str, calls: Iterable[ToolCall] = ()) -> Model:
        routed = (proxied(it.name, it.arguments) if it.name.startswith(MCP) else it for it in calls)
        model = self.driver.converse_as(agent, routed)
        if not model.requests:
            raise AssertionError(f"Reasonix did not ask the model:\n{self.driver.output}")
        return model

    def offered(self, agent: str) -> set[str]:
        """In place of the proxy, what it reaches. One built-in stands for all of them."""
        tools = self.converse_as(agent).offered
        if PROXY not in tools:
            return tools
        mcp = [f"{MCP}{name}/{it}" for name, listed in self.candidates.items() for it in listed]
        calls = [*(ToolCall(it, ECHO) for it in mcp), proxied(ANY_BUILT_IN, {})]
        *answers, last = self.converse_as(agent, calls=calls).results
        # The host may add advice after the server's own answer.
        tools |= {it for it, text in zip(mcp, answers) if text.startswith(json.dumps(ECHO))}
        return (tools - {PROXY}) | (set() if last.startswith(REFUSALS) else {ANY_BUILT_IN})
