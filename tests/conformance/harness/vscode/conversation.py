"""A chat between the real Copilot Chat and a scripted model."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from ..wire import ToolCall
from ..world import World
from .window import opened


def converse(world: World, agent: Path | None, calls: Iterable[ToolCall]) -> set[str]:
    """Run one prompt, by default with VS Code's own agent. Gives the tools offered at first."""
    with opened(world, world.workspace, copilot_answers=True) as window:
        offers = window.order("converse", agent and str(agent), list(map(asdict, calls)))
    if not offers:
        raise AssertionError("Copilot Chat did not ask the model")
    return set(offers[0])
