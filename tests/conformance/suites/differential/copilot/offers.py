"""What Copilot CLI offers each agent of a scene."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.hosts import CopilotCli
from harness.model import Model
from harness.wire import Json, ToolCall
from harness.world import World, write

from ..scene import Agent, Scene
from ..subject import Offers, Role, Run
from .acp import editing

NOT_OFFLINE = frozenset({"web_fetch", "web_search", "ask_user"})
NOT_IN_EDITORS = frozenset({"fetch_copilot_cli_documentation", "session_store_sql"})

BUILT_IN_AGENTS = set("explore task general-purpose code-review research security-review".split())
MARKER = re.compile(r"This is the agent <(.*?)>\.")
PLUGIN = re.compile(r"/installed-plugins/[^/]+/([^/]+)/")
SKILL = "---\nname: probe\ndescription: A test skill\n---\nHelp.\n"
# Each request repeats the whole conversation, so a long one is slow.
DELEGATIONS_PER_PROCESS = 80


class Sight(NamedTuple):
    """The file whose body was in a request, and the tools of that request."""

    path: str
    tools: frozenset[str]


def observe(world: World, scene: Scene) -> Offers:
    host = prepared(CopilotCli(world))
    offers: Offers = {Run(agent.path, role): None for agent in scene.agents for role in Role}
    for path, tools in as_subagents(host):
        offers[Run(path, Role.SUBAGENT)] = tools
    seen = as_main_agents(host, scene)
    at_root = world.folder == world.workspace
    for path, tools in seen.values() if at_root else in_subfolder(host, scene, seen):
        offers[Run(path, Role.MAIN)] = tools
    return offers


def prepared(host: CopilotCli) -> CopilotCli:
    """An editor session lacks the host's own skills, and has no `skill` tool without any."""
    write(host.world.home / ".copilot/skills/probe/SKILL.md", SKILL)
    return host


def sight(request: Json) -> Sight | None:
    marker = MARKER.search(json.dumps(request["messages"], ensure_ascii=False))
    tools = (tool[tool["type"]]["name"] for tool in request.get("tools") or [])
    return Sight(marker[1], frozenset(tools)) if marker else None


def only_sight(model: Model, selector: str) -> Sight:
    sights = {seen for request in model.requests if (seen := sight(request))}
    if len(sights) != 1:
        raise AssertionError(f"the agent {selector} made {len(sights)} kinds of request")
    return sights.pop()


def by_flag(host: CopilotCli, selector: str) -> Sight:
    return only_sight(host.converse("--agent", selector), selector)


def in_subfolder(host: CopilotCli, scene: Scene, in_editor: dict[str, Sight]) -> Iterator[Sight]:
    """Here only a prompt obeys the project's switches for plugins, and ranks its servers right."""
    reached = {it.path for it in in_editor.values()}
    switched_on = [
        f"{plugin[1]}:{agent_id(agent).rpartition('--')[2]}"
        for agent in scene.agents
        if agent.path not in reached and (plugin := PLUGIN.search(agent.path))
    ]
    for selector in [*in_editor, *switched_on]:
        try:
            yield by_flag(host, selector)
        except AssertionError as error:
            if f"No such agent: {selector}," not in str(error):
                raise


def as_main_agents(host: CopilotCli, scene: Scene) -> dict[str, Sight]:
    """By the name or id that selected each."""
    model = Model()
    seen: dict[str, Sight] = {}
    with model.serving() as url, editing(host, url) as editor:

        def select(selector: str) -> None:
            model.requests.clear()
            if selector not in seen and editor.prompt(selector):
                seen[selector] = only_sight(model, selector)

        for name in editor.agent_names():
            select(name)
        # Of two agents with one name, the second answers only to its id.
        reached = {it.path for it in seen.values()}
        for agent in scene.agents:
            if agent.path not in reached:
                select(agent_id(agent))
    return seen


def agent_id(agent: Agent) -> str:
    below = agent.path.rpartition("/agents/")[2]
    return below.removesuffix(".md").removesuffix(".agent").replace("/", "--")


class Delegator(Model):
    """Starts the custom agents that `task` lists, in turn, from the one at `start`."""

    def __init__(self, start: int) -> None:
        super().__init__()
        self.next, self.end = start, start + DELEGATIONS_PER_PROCESS
        self.names: list[str] | None = None
        self.sights: list[Sight] = []

    def answer(self, request: Json) -> ToolCall | None:
        if seen := sight(request):
            self.sights.append(seen)
            return None
        tools = {it["function"]["name"]: it["function"] for it in request.get("tools") or []}
        if "task" not in tools:
            return None
        listed = tools["task"]["parameters"]["properties"]["agent_type"]["enum"]
        self.names = sorted(set(listed) - BUILT_IN_AGENTS)
        if self.next >= min(self.end, len(self.names)):
            return None
        self.next += 1
        return CopilotCli.delegation(self.names[self.next - 1])


def as_subagents(host: CopilotCli) -> Iterator[Sight]:
    start = 0
    while True:
        model = Delegator(start)
        with model.serving() as url:
            settings = host.model_settings(url)
            output = host.run("-p", "hi", *host.approving("task"), settings=settings)
        if model.names is None or model.next < min(model.end, len(model.names)):
            raise AssertionError(f"copilot stopped before it had started every agent:\n{output}")
        yield from model.sights
        start = model.next
        if start >= len(model.names):
            return
