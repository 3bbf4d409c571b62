"""Reasonix, whose agents are skills that run as subagents."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from harness.reasonix import PROXY, REASONIX
from harness.world import World

from .. import case, corpus
from ..scene import Agent, Scene
from ..subject import Offers, Subject
from . import offers, worlds

# The host refuses to run an agent that asks for a model or an effort which the stub lacks.
MODEL_KEYS = ("model:", "effort:")


class Reasonix(Subject):
    name = "reasonix"
    needs = (REASONIX,)
    unseen = frozenset(
        {
            PROXY,  # What it reaches is compared instead.
            "web_search",  # Needs a provider that can search.
        }
    )

    def generate(self, dice: Random) -> Scene:
        return worlds.generate(dice)

    def housing(self, headers: Sequence[Agent]) -> Scene:
        def as_subagent(agent: Agent) -> Agent:
            keys = [key for key in agent.header if not key.startswith(MODEL_KEYS)]
            header = (*keys, "runAs: subagent") if keys else ()
            return corpus.named(replace(agent, header=header), "workspace/.reasonix/skills")

        return Scene(tuple(map(as_subagent, headers)))

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(world, scene)


class ReasonixDifferential(case.Differential):
    subject = Reasonix()
