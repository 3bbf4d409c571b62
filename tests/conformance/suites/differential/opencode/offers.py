"""Starts each agent of a world in OpenCode, and notes the tools that it can call."""

import json
import re
from collections.abc import Sequence

from harness.model import Model
from harness.opencode import DELEGATOR, Api, OpenCode, Refusal
from harness.wire import Json, ToolCall, tool_names, tool_results
from harness.world import World

from ..scene import MARKER, Agent, Scene
from ..subject import Offers, Role, Run

# Version 2 keeps MCP tools and some of its own out of the request, for scripts to call.
LIST_TOOLS = ToolCall(
    "execute",
    {"code": "return Object.keys(tools).flatMap(s => Object.keys(tools[s]).map(t => s + '_' + t))"},
)
# Version 1 runs no agent after one of these, from its server or as it starts.
FAULTS = ("ConfigInvalidError", "ConfigJsonError", "Configuration is invalid", "not valid JSON")
AGENT_FOLDER = re.compile(r".*?/(agent|mode)s?(-shared)?/")


class Recorder(Model):
    """Only the delegator follows the script."""

    def __init__(self) -> None:
        super().__init__()
        self.role = Role.MAIN
        self.offers: Offers = {}

    def answer(self, request: Json) -> ToolCall | None:
        prompt = request["messages"][0]["content"]
        if prompt.startswith(DELEGATOR):
            return super().answer(request)
        if not (path := path_in(prompt)):
            return None
        tools = tool_names(request)
        if LIST_TOOLS.name in tools:
            if not (results := tool_results(request)):
                return LIST_TOOLS
            tools |= set(json.loads(results[0]))
        self.offers[Run(path, self.role)] = frozenset(tools)
        return None


def observe(version: type[OpenCode], world: World, scene: Scene) -> Offers:
    model, paths = Recorder(), {}
    with model.serving() as url:
        host = version(world, url)
        try:
            with host.serving() as api:
                paths = run_all(host, api, model)
        except Refusal as refusal:
            if not any(fault in str(refusal) for fault in FAULTS):
                raise
    # Namesakes merge into one agent, which counts for the file that gave it its prompt.
    compared = (
        agent
        for agent in scene.agents
        if agent.path in paths.values() or not paths.keys() & names_of(agent)
    )
    return {Run(agent.path, role): None for agent in compared for role in Role} | model.offers


def run_all(host: OpenCode, api: Api, model: Recorder) -> dict[str, str]:
    """Tries each agent in both roles. Returns the file that each name's prompt came from."""
    agents = host.agents(api)
    paths = {name: path for name, it in agents.items() if (path := path_in(it.prompt))}
    for name in paths:
        if agents[name].runs_as_main:
            host.converse(api, agents[name])
    model.role = Role.SUBAGENT
    model.pending.extend(map(host.delegation, paths))
    host.converse(api, agents[DELEGATOR])
    if model.pending:
        raise AssertionError(f"OpenCode ended early, before {model.pending[0]}")
    return paths


def by_command(version: type[OpenCode], world: World, agents: Sequence[Agent]) -> Offers:
    """What `run --agent` offers each of `agents`."""
    model = Recorder()
    with model.serving() as url:
        for name in {name for agent in agents for name in names_of(agent)}:
            version(world, url).run(name)
    runs = (Run(agent.path, Role.MAIN) for agent in agents)
    return {run: model.offers.get(run) for run in runs}


def path_in(prompt: str) -> str:
    # The prompt of a UTF-16 file has a NUL after each letter.
    marker = MARKER.search(prompt.replace("\0", ""))
    return marker[1] if marker else ""


def names_of(agent: Agent) -> set[str]:
    """What either version may call `agent`."""
    given = (key.removeprefix("name: ") for key in agent.header if key.startswith("name: "))
    return {AGENT_FOLDER.sub("", agent.path, count=1).removesuffix(".md"), *given}
