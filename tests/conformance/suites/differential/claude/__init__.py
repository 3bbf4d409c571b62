"""Claude Code, with each agent as the main agent and as a subagent."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from harness.world import World

from .. import case
from ..scene import Agent, Scene
from ..subject import Offers, Subject
from . import offers, worlds


class Claude(Subject):
    name = "claude"
    unseen = frozenset(
        {
            "ToolSearch",  # Switched off, since it keeps granted tools out of the request.
            "TodoWrite",  # Never offered in this release.
            "LSP",  # Needs a language server.
            *("ListMcpResourcesTool", "ReadMcpResourceTool", "ReadMcpResourceDirTool"),
        }
    )

    def generate(self, dice: Random) -> Scene:
        return worlds.generate(dice)

    def housing(self, headers: Sequence[Agent]) -> Scene:
        return Scene(tuple(map(housed, headers)))

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(world, scene)


def housed(agent: Agent) -> Agent:
    """Claude Code skips a file without a `name:`, which other hosts do not need."""
    lacks_name = agent.header and not any(key.startswith("name:") for key in agent.header)
    header = (*agent.header, f"name: {agent.path}") if lacks_name else agent.header
    return replace(agent, path=f"workspace/.claude/agents/{agent.path}.md", header=header)


class ClaudeDifferential(case.Differential):
    subject = Claude()
