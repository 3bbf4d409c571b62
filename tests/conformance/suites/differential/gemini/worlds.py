"""A whole scene: where each file lies, and where the host starts."""

from collections.abc import Iterator, Sequence
from random import Random

from ..chance import happens, mostly
from ..scene import WORLD, Agent, File, Link, Scene
from . import agents, extensions, settings
from .servers import VARIABLES, Servers

# Few, since a world takes one run whatever its size, and settings vary only between worlds.
AGENTS = 12
BUILT_IN_AGENTS = ("generalist", "cli_help", "codebase_investigator")
# The session's model decides whether there is a `write_todos`.
USUAL_MODEL = {"GEMINI_MODEL": "gemini-2.5-flash"}
OTHER_MODEL = {"GEMINI_MODEL": "gemini-3-pro-preview"}
TRUST_VARIABLE = "GEMINI_CLI_TRUST_WORKSPACE"


def generate(dice: Random) -> Scene:
    servers = Servers(dice)
    folder = mostly(dice, "workspace", ["workspace/app"], 0.2)
    variables = VARIABLES | mostly(dice, USUAL_MODEL, [OTHER_MODEL], 0.25)
    home = mostly(dice, "home/.gemini", ["home/elsewhere/.gemini"], 0.1)
    if home != "home/.gemini":
        variables["GEMINI_CLI_HOME"] = f"{WORLD}/home/elsewhere"
    if happens(dice, 0.15):
        variables[TRUST_VARIABLE] = mostly(dice, "true", ("false", "1"), 0.1)
    names = [f"agent-{number}" for number in range(AGENTS)]
    names[-1] = mostly(dice, names[-1], (*BUILT_IN_AGENTS, "my_agent", "42"), 0.3)

    entries = {home: servers.entries(1, 3), f"{folder}/.gemini": servers.entries(1, 3)}
    # The host reads no settings above the folder in which it starts.
    entries.setdefault("workspace/.gemini", servers.entries(0, 1))
    present = extensions.choose(dice, home, folder)
    taken: set[str] = set()
    files = [file for extension in present for file in extension.files(servers, taken)]
    files.append(extensions.switches(dice, home, folder, present))
    for place, own in entries.items():
        value = {"mcpServers": own, **settings.values(servers, names)}
        if happens(dice, 0.08):
            value["security"] = {"folderTrust": {"enabled": False}}
        files.append(settings.essential(dice, f"{place}/settings.json", value))
    files += settings.policies(servers, home, names)
    files += settings.server_switches(servers, home)
    files.append(settings.trust(dice, home, folder))

    project, users = f"{folder}/.gemini/agents", f"{home}/agents"
    if happens(dice, 0.1):
        files.append(Link(users, "home/dotfiles/agents"))
        users = "home/dotfiles/agents"
    shipped = [f"{extension.root}/agents" for extension in present]
    made = list(agent_files(servers, names, folder, (project, users), shipped))
    own_agents = [it for it in made if isinstance(it, Agent) and it.path.startswith("workspace/")]
    files.append(settings.acknowledgments(dice, home, folder, own_agents))
    return Scene((*files, *made), servers.tools, folder, variables)


def agent_files(
    servers: Servers,
    names: Sequence[str],
    folder: str,
    usual: Sequence[str],
    shipped: Sequence[str],
) -> Iterator[File]:
    """Namesakes never share a folder, where the file system's order would pick the winner."""
    dice = servers.dice
    for name in names:
        first = mostly(dice, dice.choice(usual), shipped or usual, 0.25)
        first = mostly(dice, first, ("workspace/.gemini/agents", "workspace/.agents"), 0.02)
        for place in dict.fromkeys((first, mostly(dice, first, usual, 0.12))):
            odd_files = (f"{name}.agent.md", f"old-{name}.md", f".{name}.md")
            unread_files = (f"team/{name}.md", f"_{name}.md", f"{name}.MD")
            file = mostly(dice, mostly(dice, f"{name}.md", odd_files, 0.1), unread_files, 0.025)
            path = f"{place}/{file}"
            if happens(dice, 0.02):
                target = f"{place}-shared/{name}.md"
                yield Link(path, target)
                path = target
            yield agents.generate(servers, path, name, folder)
