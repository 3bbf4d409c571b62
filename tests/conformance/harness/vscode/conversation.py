"""A chat between the real Copilot Chat and a scripted model."""

import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from ..wire import ToolCall
from ..world import TIMEOUT_SECONDS, World
from .window import USER_DATA, opened


@dataclass(frozen=True)
class Conversation:
    offered: set[str]  # In the first request, as the model knows them.
    log: Path


def converse(world: World, agent: Path | None, calls: Iterable[ToolCall]) -> Conversation:
    """Run one prompt against a model that makes `calls`. With no `agent`, VS Code's own runs."""
    earlier = finished_logs(world)
    with opened(world, world.workspace, copilot_answers=True) as window:
        script = list(map(asdict, calls))
        offers = window.order("converse", agent and str(agent), script)
        if not offers:
            raise AssertionError("Copilot Chat did not ask the model")
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (logs := finished_logs(world) - earlier):
            if time.monotonic() > deadline:
                raise AssertionError("VS Code did not save the end of the chat")
            time.sleep(0.2)
    return Conversation(set(offers[0]), logs.pop())


def finished_logs(world: World) -> set[Path]:
    """VS Code saves a chat now and then. The rounds of calls come with the result."""
    logs = (world.home / USER_DATA).glob("User/workspaceStorage/*/chatSessions/*.jsonl")
    return {log for log in logs if b'"toolCallRounds"' in log.read_bytes()}
