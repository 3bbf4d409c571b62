"""Copilot CLI, with each agent as the main agent and as a subagent."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from harness.hosts import CopilotCli
from harness.hosts import COPILOT_CLI
from harness.world import World, scratch

from .. import case
from ..scene import Agent, Scene
from ..subject import Offers, Subject
from . import offers, worlds

FLAG_SAMPLE = 8


class Copilot(Subject):
    name = "copilot"
    needs = (COPILOT_CLI,)
    unseen = offers.NOT_OFFLINE | offers.NOT_IN_EDITORS | {"lsp"}  # It needs a language server.

    def generate(self, dice: Random) -> Scene:
        return worlds.generate(dice)

    def housing(self, headers: Sequence[Agent]) -> Scene:
        folder = "workspace/.github/agents"
        return Scene(tuple(replace(it, path=f"{folder}/{it.path}.agent.md") for it in headers))

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(world, scene)


class CopilotDifferential(case.Differential):
    subject = Copilot()

    def test_an_editor_session_stands_for_the_agent_flag(self) -> None:
        """At a project's root, main agents run in editor sessions, at a tenth of the cost."""
        dice = Random(self.options.seed)
        scene = replace(self.subject.generate(dice), folder="workspace")
        with scratch() as world:
            scene.build(world)
            host = offers.prepared(CopilotCli(world))
            seen = offers.as_main_agents(host, scene)
            for selector in dice.sample(sorted(seen), min(FLAG_SAMPLE, len(seen))):
                with self.subTest(seed=self.options.seed, agent=selector):
                    path, tools = offers.by_flag(host, selector)
                    self.assertEqual((path, tools - offers.NOT_IN_EDITORS), seen[selector])
