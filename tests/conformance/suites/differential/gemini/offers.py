"""Starts each agent of a world in Gemini CLI, and notes the tools in its request."""

from collections.abc import Iterable

from harness.hosts import GeminiCli
from harness.model import Model
from harness.wire import Json, ToolCall, tool_names
from harness.world import World

from ..scene import MARKER, Agent, Scene
from ..subject import Offers, Role, Run

# After 30 turns the host asks a second model whether the first is in a loop.
SUBAGENTS_A_RUN = 28
# The exit statuses for a config file that cannot be read and for a folder that is not trusted.
REFUSALS = (52, 55)
# It crashes with this if `agents.overrides` gives `tools` to a built-in agent.
CRASH = "critical error occurred: Cannot set property toolConfig"


class Recorder(Model):
    """Only the main agent follows the script. Any other ends at once."""

    def __init__(self, calls: Iterable[ToolCall]) -> None:
        super().__init__(calls)
        self.tools_by_path: dict[str, frozenset[str]] = {}

    def answer(self, request: Json) -> ToolCall | None:
        tools = frozenset(tool_names(request))
        if "invoke_agent" in tools:
            return super().answer(request)
        if marker := MARKER.search(request["systemInstruction"]["parts"][0]["text"]):
            self.tools_by_path.setdefault(marker[1], tools)
        return None


def observe(world: World, scene: Scene) -> Offers:
    host = GeminiCli(world)
    offers: Offers = {Run(agent.path, Role.SUBAGENT): None for agent in scene.agents}
    names = list(dict.fromkeys(filter(None, map(name_of, scene.agents))))
    for start in range(0, len(names), SUBAGENTS_A_RUN):
        model = Recorder(host.delegation(name) for name in names[start:][:SUBAGENTS_A_RUN])
        with model.serving() as url:
            settings = {**host.offline, **host.model_settings(url), **world.environment}
            done = world.attempt(host.program, "-p", "hi", *host.unattended, settings=settings)
        if done.returncode in REFUSALS or CRASH in done.stderr:
            break
        if done.returncode or (model.requests and model.pending):
            raise AssertionError(f"Gemini CLI ended early, with {done.returncode}:\n{done.stderr}")
        for path, tools in model.tools_by_path.items():
            offers[Run(path, Role.SUBAGENT)] = tools
    return offers


def name_of(agent: Agent) -> str:
    """The name by which to ask for `agent`, or nothing if its header has none."""
    names = (key.removeprefix("name:") for key in agent.header if key.startswith("name:"))
    return next(names, "").partition(" #")[0].strip(" \"'")
