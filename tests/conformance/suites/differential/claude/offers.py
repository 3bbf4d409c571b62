"""Runs each agent of a world in Claude Code, and notes the tools in its request."""

import json
import re
from collections.abc import Iterable, Sequence

from harness.hosts import ClaudeCode
from harness.model import Model
from harness.wire import Json, ToolCall
from harness.world import World

from ..scene import MARKER, Scene
from ..subject import Offers, Role, Run

# With a way to ask the user, the host also offers the tools that need one.
ARGUMENTS = ("--permission-prompt-tool=stdio", "--output-format=stream-json", "--verbose")
SHIPPED_AGENTS = {"claude", "Explore", "general-purpose", "Plan", "statusline-setup"}
# Each turn repeats all earlier ones, so a long conversation costs more than a new process.
SUBAGENTS_A_RUN = 60
TRIES = 3

NO_TOOLS = re.compile(r"Agent '(.*?)' would be spawned with zero tools")


class Recorder(Model):
    """Only the default agent follows the script. An agent of the scene ends at once."""

    def __init__(self, calls: Iterable[ToolCall]) -> None:
        super().__init__(calls)
        self.tools_by_path: dict[str, frozenset[str]] = {}
        self.agent_names: list[str] = []
        self.refused_names: list[str] = []

    def answer(self, request: Json) -> ToolCall | None:
        # A file in UTF-16 arrives with a zero after each letter.
        prompt = "".join(part["text"] for part in request.get("system", [])).replace("\0", "")
        if marker := MARKER.search(prompt):
            tools = frozenset(tool["name"] for tool in request.get("tools", []))
            self.tools_by_path.setdefault(marker[1], tools)
            return None
        return super().answer(request)


def observe(world: World, scene: Scene) -> Offers:
    host = ClaudeCode(world)
    offers: Offers = {Run(agent.path, role): None for agent in scene.agents for role in Role}
    names = [name for name in record(host).agent_names if name not in SHIPPED_AGENTS]
    paths = {}
    for name in names:
        ((paths[name], tools),) = record(host, f"--agent={name}").tools_by_path.items()
        offers[Run(paths[name], Role.MAIN)] = tools
    for start in range(0, len(names), SUBAGENTS_A_RUN):
        batch = names[start:][:SUBAGENTS_A_RUN]
        seen = record(host, calls=[host.delegation(name) for name in batch])
        for path, tools in seen.tools_by_path.items():
            offers[Run(path, Role.SUBAGENT)] = tools
        # The host has loaded such an agent, and says itself that it would get nothing.
        for name in seen.refused_names:
            offers[Run(paths[name], Role.SUBAGENT)] = frozenset()
    return offers


def record(host: ClaudeCode, *args: str, calls: Sequence[ToolCall] = ()) -> Recorder:
    """On a busy machine the host may go ahead without a slow server. Such a run is repeated."""
    for _ in range(TRIES):
        model = Recorder(calls)
        with model.serving() as url:
            output = host.run("-p", "hi", *ARGUMENTS, *args, settings=host.model_settings(url))
        events = (json.loads(line) for line in output.split("\n") if line)
        start = next(event for event in events if event.get("subtype") == "init")
        if all(server["status"] != "pending" for server in start["mcp_servers"]):
            model.agent_names = start["agents"]
            model.refused_names = NO_TOOLS.findall(output)
            return model
    raise AssertionError(f"Claude Code did not wait for its servers: {start['mcp_servers']}")
