"""Claude Code, with each agent as the main agent and as a subagent."""

from collections.abc import Sequence
from random import Random

from harness.hosts import CLAUDE_CODE
from harness.world import World

from .. import case, corpus
from ..scene import Agent, Scene
from ..subject import Offers, Subject
from . import offers, worlds


class Claude(Subject):
    name = "claude"
    needs = (CLAUDE_CODE,)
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
        return Scene(tuple(corpus.named(it, "workspace/.claude/agents") for it in headers))

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(world, scene)


class ClaudeDifferential(case.Differential):
    subject = Claude()
