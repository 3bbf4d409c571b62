"""A whole scene: where each file lies, and where the host starts."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from harness.opencode import GPT_MODEL, MODEL

from ..chance import happens, mostly, some
from ..scene import WORLD, Agent, Config, File, Link, Scene
from . import agents, rules, settings
from .servers import VARIABLES, Servers

# Few, since config files vary only between worlds.
AGENTS = 12
BUILT_IN_AGENTS = ("build", "plan", "general", "explore")
USER, PROJECT = "home/.config/opencode", "workspace/.opencode"
# One invalid value stops version 1 altogether, while version 2 skips only what holds it.
FAULTS = {1: 0.001, 2: 0.03}


def generate(dice: Random, major: int) -> Scene:
    servers = Servers(dice, FAULTS[major])
    variables = dict(VARIABLES)
    folder = mostly(dice, "workspace", ["workspace/app"], 0.3)
    user = mostly(dice, USER, ["home/xdg/opencode"], 0.15)
    if user != USER:
        variables["XDG_CONFIG_HOME"] = f"{WORLD}/home/xdg"
    # The last is above the repository.
    rare = [USER, "home/.opencode", "workspace/app/.opencode", ".opencode"]
    usual = [user, PROJECT, f"{folder}/.opencode"]
    if happens(dice, 0.12):
        variables["OPENCODE_CONFIG_DIR"] = f"{WORLD}/home/team"
        usual.append("home/team")
    if happens(dice, 0.04):
        variables["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
    names = [f"agent-{number}" for number in range(AGENTS - 2)]
    names += [dice.choice(BUILT_IN_AGENTS), dice.choice(("my_agent", "Code Review", "a.agent"))]

    others = (f"{it}/opencode.json" for it in (*usual[1:], *rare[1:], folder))
    paths = [f"{user}/opencode.json", "workspace/opencode.json"]
    paths += some(dice, (*others, f"{user}/config.json", "workspace/opencode.jsonc"), 0, 3)
    if happens(dice, 0.1):
        variables["OPENCODE_CONFIG"] = f"{WORLD}/home/extra.json"
        paths.append("home/extra.json")
    mcp = {path: servers.entries(1 if path in paths[:2] else 0, 2) for path in dict.fromkeys(paths)}
    configs = [settings.config(servers, path, names, it, major) for path, it in mcp.items()]
    model = {"model": mostly(dice, MODEL, [GPT_MODEL], 0.15)}
    # In each folder that may be the user's, so that the model is never left to chance.
    models = [Config(f"{it}/opencode.jsonc", model) for it in (user, *usual[3:])]
    if happens(dice, 0.12):
        variables["OPENCODE_PERMISSION"] = json.dumps(rules.actions(servers, 3, 0.1))

    files = [file for name in names for file in agent_files(servers, name, usual, rare, major)]
    return Scene((*configs, *models, *files), servers.tools, folder, variables)


def agent_files(
    servers: Servers, name: str, usual: Sequence[str], rare: Sequence[str], major: int
) -> Iterator[File]:
    """Namesakes never share a config folder, where version 1 takes them in no fixed order."""
    dice = servers.dice
    file = mostly(dice, f"{name}.md", (f"team/{name}.md", f".{name}.md", f"{name}.MD"), 0.12)
    count = mostly(dice, 1, (2, 2, 3), 0.3)
    for place in dict.fromkeys(mostly(dice, dice.choice(usual), rare, 0.12) for _ in range(count)):
        kind = mostly(dice, dice.choice(("agents", "agents", "agent")), ("mode", "modes"), 0.04)
        path = f"{place}/{kind}/{file}"
        if happens(dice, 0.03):
            target = f"{place}/{kind}-shared/{file}"
            yield Link(path, target)
            path = target
        yield agents.generate(servers, path, name, major)


def housing(headers: Sequence[Agent]) -> Scene:
    def housed(agent: Agent) -> Agent:
        # Only the stub's models can answer.
        header = (re.sub(r"^model:.*/.*", f"model: {MODEL}", key) for key in agent.header)
        return replace(agent, path=f"{PROJECT}/agents/{agent.path}.md", header=tuple(header))

    return Scene((*map(housed, headers), Config(f"{USER}/opencode.json", {"model": MODEL})))
