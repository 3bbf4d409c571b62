"""Gemini CLI, whose agents run only as subagents."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from harness.world import World

from .. import case
from ..scene import WORLD, Agent, Config, Scene, digest_of
from ..subject import Offers, Subject
from . import offers, worlds


class Gemini(Subject):
    name = "gemini"
    unseen = frozenset(
        {
            "ask_user",  # Needs a person.
            "exit_plan_mode",  # Only in plan mode.
            *("list_mcp_resources", "read_mcp_resource"),  # No server here has resources.
        }
    )

    def generate(self, dice: Random) -> Scene:
        return worlds.generate(dice)

    def housing(self, headers: Sequence[Agent]) -> Scene:
        project = f"{WORLD}/workspace"
        agents = [housed(agent) for agent in headers]
        accepted = {offers.name_of(agent): digest_of(agent) for agent in agents}
        records = (
            Config("home/.gemini/trustedFolders.json", {project: "TRUST_FOLDER"}),
            Config("home/.gemini/acknowledgments/agents.json", {project: accepted}),
        )
        return Scene((*agents, *records), variables=worlds.USUAL_MODEL)

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(world, scene)


def housed(agent: Agent) -> Agent:
    """Gemini CLI skips a file without a `name:`, which other hosts do not need."""
    lacks_name = agent.header and not any(key.startswith("name:") for key in agent.header)
    header = (*agent.header, f"name: {agent.path}") if lacks_name else agent.header
    return replace(agent, path=f"workspace/.gemini/agents/{agent.path}.md", header=header)


class GeminiDifferential(case.Differential):
    subject = Gemini()
