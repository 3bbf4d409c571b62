"""Runs each agent of a world in Reasonix, and notes what it is offered or reaches by proxy."""

import json
from collections.abc import Sequence

from harness.reasonix import PROXY, Reasonix, proxied
from harness.world import World, write

from ..scene import MARKER, Scene
from ..subject import Offers, Role, Run
from .servers import capabilities

SCOUT = "unrestricted-scout"
ECHO = {"reached": True}
# No setting removes it, so it shows whether an agent's proxy reaches built-ins at all.
ANY_BUILT_IN = "tool:list_sessions"
# A call without arguments cannot show what a read-only agent's proxy would let through.
UNLESS_READ_ONLY = "complete_subtask"
# It needs no argument, so it starts a browser. If that fails, the host withdraws the other ones.
TRIED_LAST = "browser_tabs"
REFUSALS = ("blocked:", "capability unavailable:", "error: capability", "error: cannot proxy")


def observe(world: World, scene: Scene) -> Offers:
    host = Reasonix(world)
    mcp_tools = capabilities(scene)
    # The list is of one folder, while a run looks for the project above it.
    folders = dict.fromkeys((world.workspace, world.folder))
    names = dict.fromkeys(name for folder in folders for name in host.subagents(folder))
    built_ins = scout(host, mcp_tools)

    offers: Offers = {Run(agent.path, Role.SUBAGENT): None for agent in scene.agents}
    for name in names:
        calls = [*(proxied(it, ECHO) for it in mcp_tools), proxied(ANY_BUILT_IN, {})]
        model = host.converse_as(name, calls)
        marker = model.requests and MARKER.search(model.requests[0]["messages"][0]["content"])
        if not marker:
            continue
        tools = model.offered
        if PROXY in tools:
            *answers, last = model.results
            # The host may add advice after the server's own answer.
            echoed = (answer.startswith(json.dumps(ECHO)) for answer in answers)
            tools |= {it for it, reached in zip(mcp_tools, echoed, strict=True) if reached}
            if UNLESS_READ_ONLY in tools and not last.startswith(REFUSALS):
                others = sorted(built_ins - tools, key=lambda it: (it == TRIED_LAST, it))
                tools |= reached_by_proxy(host, name, others)
        offers[Run(marker[1], Role.SUBAGENT)] = frozenset(tools)
    return offers


def scout(host: Reasonix, mcp_tools: Sequence[str]) -> set[str]:
    """The built-ins of an agent without a list.

    Its calls also fill the host's cache of rosters, without which no glob matches an MCP tool.
    """
    text = "---\ndescription: Has no list\nrunAs: subagent\n---\nLook around.\n"
    write(host.world.workspace / f".reasonix/skills/{SCOUT}.md", text)
    model = host.converse_as(SCOUT, (proxied(it, ECHO) for it in mcp_tools))
    if not model.requests:
        raise AssertionError(f"Reasonix did not ask the model:\n{host.output}")
    return model.offered


def reached_by_proxy(host: Reasonix, agent: str, built_ins: Sequence[str]) -> set[str]:
    """Without arguments a tool changes nothing, and its own complaint shows that it was reached."""
    if not built_ins:
        return set()
    answers = host.converse_as(agent, (proxied(f"tool:{it}", {}) for it in built_ins)).results
    pairs = zip(built_ins, answers, strict=True)
    return {name for name, answer in pairs if not answer.startswith(REFUSALS)}
