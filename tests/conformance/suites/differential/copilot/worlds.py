"""Whole scenes: where the agents are, the settings, and the folder to start in."""

from collections.abc import Sequence
from random import Random

from harness.wire import Json

from ..chance import hand_written, mostly, some
from ..scene import WORLD, Agent, Config, File, Scene
from .agents import agent
from .plugins import Plugin, plugin
from .servers import VARIABLES, Servers

FOLDERS = {
    "workspace/.github/agents": 40,
    "home/.copilot/agents": 22,
    "workspace/.claude/agents": 16,
    "workspace/.github/agents/team": 5,
    "workspace/.claude/agents/team": 2,
    "workspace/pkg/.github/agents": 5,
    "workspace/pkg/.claude/agents": 3,
    "home/.claude/agents": 3,
    "workspace/.github/agents/.drafts": 1,
}
SUBFOLDERS = ("workspace/pkg", "workspace/pkg/src", "workspace/docs")
SUFFIXES = {".agent.md": 60, ".md": 35, ".chatmode.md": 2, ".instructions.md": 2}
SETTINGS = {
    "workspace/.github/copilot/settings.json": 0.4,
    "workspace/.github/copilot/settings.local.json": 0.2,
}


def generate(dice: Random) -> Scene:
    servers = Servers(dice)
    files: list[File] = [*servers.files()]
    agents = loose_agents(dice, servers)
    plugins = [plugin(dice, servers, name) for name in some(dice, ("kit", "ops-pack"), 0, 2)]
    files += [*agents, *(file for it in plugins for file in it.files)]
    files += [state(dice, plugins), *settings(dice, servers, agents, plugins)]
    folder = mostly(dice, "workspace", SUBFOLDERS, 0.4)
    return Scene(tuple(files), servers.rosters, folder, VARIABLES)


def loose_agents(dice: Random, servers: Servers) -> list[Agent]:
    """The agents outside plugins. A few share a file name, and a few a `name:`."""
    agents: dict[str, Agent] = {}
    for number in range(dice.randint(30, 42)):
        stem = f"agent-{mostly(dice, number, range(number + 1), 0.1)}"
        (folder,) = dice.choices(list(FOLDERS), list(FOLDERS.values()))
        (suffix,) = dice.choices(list(SUFFIXES), list(SUFFIXES.values()))
        name = mostly(dice, dice.choice((None, stem, f"Agent {number}")), ["Reviewer"], 0.05)
        path = f"{folder}/{stem}{suffix}"
        agents[path] = agent(dice, servers, path, name)
    return list(agents.values())


def state(dice: Random, plugins: Sequence[Plugin]) -> Config:
    """The file that the host itself writes, and so always well formed."""
    # Never a subfolder alone: an editor session then trusts more than a prompt does.
    others: list[list[str]] = [[], [WORLD], [f"{WORLD}/home"]]
    trusted = mostly(dice, [f"{WORLD}/workspace"], others, 0.25)
    value = {"trustedFolders": trusted, "installedPlugins": [it.record for it in plugins]}
    return Config("home/.copilot/config.json", value)


def settings(
    dice: Random, servers: Servers, agents: Sequence[Agent], plugins: Sequence[Plugin]
) -> list[Config]:
    def switches(share: float, on: float) -> Json:
        return {it.id: dice.random() < on for it in plugins if dice.random() < share}

    def disabled() -> Json:
        return {"disabledMcpServers": some(dice, servers.keys, 0, 1)}

    user = disabled() | {"enabledPlugins": switches(0.9, 0.9)}
    if dice.random() < 0.3:
        names = [f"agent-{number}" for number in some(dice, range(len(agents)), 1, 4)]
        user["subagents"] = {"disabledSubagents": names}
    files = [hand_written(dice, "home/.copilot/settings.json", user)]
    # Unlike a prompt, an editor session keeps the servers of a plugin that a project turns off,
    # and ranks those of one that it turns on last.
    serverless = {it.id for it in plugins if not it.has_servers}
    for path, share in SETTINGS.items():
        if dice.random() < share:
            value = disabled()
            chosen = {key: on for key, on in switches(0.3, 0.5).items() if key in serverless}
            files.append(hand_written(dice, path, value | {"enabledPlugins": chosen}))
    if dice.random() < 0.2:
        rules = disabled() | {"permissions": {"deny": ["Bash", "Edit"]}}
        files.append(Config("workspace/.claude/settings.json", rules))
    return files
