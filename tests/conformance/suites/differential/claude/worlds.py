"""A whole scene: where each file lies, and where the host starts."""

from collections.abc import Iterator, Sequence
from random import Random

from ..chance import hand_written, mostly, some
from ..scene import Agent, Config, File, Scene
from . import agents, plugins, settings
from .plugins import Plugin
from .servers import VARIABLES, Servers

AGENTS = 30
PROJECT_AGENTS, USER_AGENTS = "workspace/.claude/agents", "home/.claude/agents"
ODD_AGENT_FOLDERS = ("workspace/app/.claude/agents", "workspace/.github/agents")
# Claude Code reads only the first.
ODD_SERVER_FILES = (
    "workspace/app/.mcp.json",
    "workspace/.claude/.mcp.json",
    "home/.claude/mcp.json",
)


def generate(dice: Random) -> Scene:
    servers = Servers(dice)
    present = [plugin for plugin, share in plugins.SHARES.items() if dice.random() < share]
    names = [f"agent-{number}" for number in range(AGENTS)]
    files: list[File] = [*server_files(servers), *plugins.registry()]
    files += [file for plugin in present for file in plugin.files(servers)]
    files.append(settings.state(servers))
    files += settings.files(servers, names, [plugin.id for plugin in present])
    files += agent_files(servers, names, present)
    folder = mostly(dice, "workspace", ("workspace/app", "workspace/app/src"), 0.35)
    return Scene(tuple(files), servers.tools, folder, VARIABLES)


def server_files(servers: Servers) -> Iterator[Config]:
    dice = servers.dice
    key = mostly(dice, "mcpServers", ["servers"], 0.05)
    yield hand_written(dice, "workspace/.mcp.json", {key: servers.entries(2, 4)})
    for path in some(dice, ODD_SERVER_FILES, 0, 2):
        yield hand_written(dice, path, {"mcpServers": servers.entries(1, 2)})


def agent_files(
    servers: Servers, names: Sequence[str], present: Sequence[Plugin]
) -> Iterator[Agent]:
    """Namesakes never share a folder, where the file system's order would pick the winner."""
    dice = servers.dice
    shipped = [f"{plugin.root}/agents" for plugin in present]
    for name in names:
        folder = mostly(dice, dice.choice((PROJECT_AGENTS, USER_AGENTS)), shipped, 0.2)
        folder = mostly(dice, folder, ODD_AGENT_FOLDERS, 0.04)
        namesake = mostly(dice, folder, (PROJECT_AGENTS, USER_AGENTS), 0.06)
        for place in dict.fromkeys((folder, namesake)):
            odd_files = (f"team/{name}.md", f"{name}.agent.md", f"old-{name}.md")
            file = mostly(dice, f"{name}.md", odd_files, 0.15)
            yield agents.generate(servers, f"{place}/{file}", name)
