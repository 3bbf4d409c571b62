"""VS Code as a subject. Its tools are compared by the names that `tools:` knows them by."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from harness.vscode.survey import UNSEEN, Survey, survey
from harness.vscode.window import opened
from harness.vscode.install import VS_CODE
from harness.world import World

from .. import case
from ..scene import Agent, Config, Scene, server, tool
from ..subject import Offers, Role, Run, Subject
from .worlds import WORKSPACE_FILE, generate

# Servers that real agents often name.
HOUSE_SERVERS = {
    "github": ("get_file_contents", "search_code", "issue_read", "create_pull_request"),
    "playwright": ("browser_navigate", "browser_click"),
    "context7": ("resolve-library-id", "get-library-docs"),
}


class VsCodeSubject(Subject):
    name = "vscode"
    needs = VS_CODE
    unseen = UNSEEN

    def root(self, scene: Scene) -> str:
        has_file = any(file.path == WORKSPACE_FILE for file in scene.files)
        return WORKSPACE_FILE if has_file else "workspace"

    def generate(self, dice: Random) -> Scene:
        return generate(dice)

    def housing(self, headers: Sequence[Agent]) -> Scene:
        folder = "workspace/.github/agents"
        agents = [replace(agent, path=f"{folder}/{agent.path}.agent.md") for agent in headers]
        entries = {name: server(name) for name in HOUSE_SERVERS}
        servers = {name: tuple(map(tool, tools)) for name, tools in HOUSE_SERVERS.items()}
        return Scene((*agents, Config("workspace/.vscode/mcp.json", {"servers": entries})), servers)

    def observe(self, world: World, scene: Scene) -> Offers:
        # The window shows the project, wherever in it the user's terminal is.
        file = world.root / WORKSPACE_FILE
        with opened(world, file if file.exists() else world.workspace) as window:
            found = survey(window, subagents=True)
        offers: Offers = {}
        for agent in scene.agents:
            path = world.root / agent.path
            offers[Run(agent.path, Role.MAIN)] = found.main.get(path)
            offers |= as_subagent(agent, path, found)
        return offers


def as_subagent(agent: Agent, path: Path, found: Survey) -> Offers:
    run = Run(agent.path, Role.SUBAGENT)
    if path not in found.names:
        return {run: None}
    name = found.names[path]
    for called in found.subagents:
        if called.name == name:
            # A file in UTF-16 is read as UTF-8.
            prompt = called.prompt.replace("\0", "")
            if agent.marker in prompt or list(found.names.values()).count(name) == 1:
                return {run: called.tools}
            if prompt:
                return {run: None}
    return {}


class VsCodeDifferential(case.Differential):
    subject = VsCodeSubject()
