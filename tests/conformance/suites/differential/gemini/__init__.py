"""Gemini CLI, whose agents run only as subagents."""

from collections.abc import Sequence
from random import Random

from harness.hosts import GEMINI_CLI
from harness.world import World

from .. import case, corpus
from ..scene import WORLD, Agent, Config, Scene, digest_of
from ..subject import Offers, Subject
from . import offers, worlds


class Gemini(Subject):
    name = "gemini"
    needs = (GEMINI_CLI,)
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
        agents = [corpus.named(agent, "workspace/.gemini/agents") for agent in headers]
        accepted = {offers.name_of(agent): digest_of(agent) for agent in agents}
        records = (
            Config("home/.gemini/trustedFolders.json", {project: "TRUST_FOLDER"}),
            Config("home/.gemini/acknowledgments/agents.json", {project: accepted}),
        )
        return Scene((*agents, *records), variables=worlds.USUAL_MODEL)

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(world, scene)


class GeminiDifferential(case.Differential):
    subject = Gemini()
