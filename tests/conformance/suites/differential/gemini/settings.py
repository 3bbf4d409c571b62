"""Settings files, policies, and the switches and records in the host's home folder."""

import json
from collections.abc import Iterator, Sequence
from random import Random

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import WORLD, Agent, Config, Encoding, File, Syntax, Text, digest_of
from .agents import COMMON
from .offers import name_of
from .servers import Servers

ODD_EXCLUSIONS = (
    *("ShellTool", "WriteFileTool", "EditTool", "search_file_content", "run_shell_command(rm)"),
    *("read_background_output", "write_todos", "web_*", "Glob", "complete_task"),
)
ODD_CORE_TOOLS = ("ShellTool", "ReadFileTool", "run_shell_command(git)", "search_file_content")
ODD_SETTINGS: tuple[Json, ...] = (
    {"useWriteTodos": False},
    {"experimental": {"taskTracker": True}},
    {"general": {"plan": {"enabled": False}}},
    {"skills": {"enabled": False}},
    {"excludeTools": ["glob"]},
    {"anUnknownKey": 1},
    {"general": {"vimMode": "yes"}},
    {"admin": {"mcp": {"enabled": False}}},
)


def config(dice: Random, path: str, value: Json, faults: float) -> Config:
    """In the share `faults`, the file has a syntax or an encoding that is not plain JSON's."""
    if not happens(dice, faults):
        return Config(path, value)
    if happens(dice, 0.6):
        return Config(path, value, dice.choice(list(Syntax)[1:]))
    return Config(path, value, encoding=dice.choice(list(Encoding)[1:]))


def essential(dice: Random, path: str, value: Json) -> Config:
    """A file whose faults stop the host. They are rare, since such a world shows little."""
    commented = Config(path, value, Syntax.COMMENT)
    return commented if happens(dice, 0.2) else config(dice, path, value, faults=0.012)


def values(servers: Servers, agent_names: Sequence[str]) -> Json:
    """All of one settings file but its servers."""
    dice = servers.dice
    value = {"tools": tools(servers), "mcp": server_lists(servers)}
    if happens(dice, 0.4):
        chosen = some(dice, agent_names, 1, 3)
        value["agents"] = {"overrides": {name: override(servers) for name in chosen}}
    value |= mostly(dice, {}, ODD_SETTINGS, 0.25)
    value |= mostly(dice, {}, [{"experimental": {"enableAgents": False}}], 0.01)
    return {key: it for key, it in value.items() if it != {}}


def tools(servers: Servers) -> Json:
    dice = servers.dice
    value: Json = {}
    if happens(dice, 0.4):
        rules = (dice.choice(COMMON), dice.choice(ODD_EXCLUSIONS), servers.reference(slips=0.4))
        excluded = some(dice, rules, 1, 3) + mostly(dice, [], [["invoke_agent"]], 0.01)
        value["exclude"] = mostly(dice, excluded, [excluded[0]], 0.05)
    if happens(dice, 0.08):
        too_few: tuple[list[str], ...] = (["invoke_agent"], ["invoke_agent"], [])
        needed = mostly(dice, ["invoke_agent", "complete_task"], too_few, 0.3)
        odd = some(dice, (*ODD_CORE_TOOLS, servers.reference(slips=0), "mcp_*"), 0, 3)
        value["core"] = needed + some(dice, COMMON, 2, 6) + odd
    if happens(dice, 0.15):
        value["allowed"] = some(dice, (*COMMON, "run_shell_command(git)"), 1, 3)
    return value


def server_lists(servers: Servers) -> Json:
    dice = servers.dice

    def keys(least: int, most: int) -> list[str]:
        return [mostly(dice, key, (key.swapcase(), "*"), 0.15) for key in servers.keys(least, most)]

    value: Json = {}
    if happens(dice, 0.15):
        value["allowed"] = mostly(dice, keys(2, 5), [[]], 0.1)
    if happens(dice, 0.2):
        value["excluded"] = keys(1, 2)
    return value


def override(servers: Servers) -> Json:
    dice = servers.dice
    choices: tuple[Json, ...] = (
        {"enabled": False},
        {"enabled": False},
        {"enabled": True},
        {"runConfig": {"maxTurns": 5}},
        {"tools": some(dice, COMMON, 0, 3)},
        {"mcpServers": {f"extra{len(servers.tools)}": servers.start()[0]}},
    )
    return dice.choice(choices)


def policies(servers: Servers, home: str, agent_names: Sequence[str]) -> Iterator[File]:
    dice = servers.dice
    if not happens(dice, 0.2):
        return
    rules = []
    for name in some(dice, (*COMMON, servers.reference(slips=0)), 1, 3):
        scopes = (f'subagent = "{dice.choice(agent_names)}"\n', 'argsPattern = "secret"\n')
        decision = mostly(dice, "deny", ("allow", "ask_user"), 0.2)
        rule = f'toolName = {json.dumps(name)}\ndecision = "{decision}"\npriority = 100\n'
        rules.append(f"[[rule]]\n{rule}{mostly(dice, '', scopes, 0.5)}")
    yield Text(f"{home}/policies/rules.toml", "\n".join(rules))


def server_switches(servers: Servers, home: str) -> Iterator[File]:
    dice = servers.dice
    if happens(dice, 0.25):
        keys = (mostly(dice, key.lower(), [key], 0.2) for key in servers.keys(1, 2))
        value = {key: {"enabled": happens(dice, 0.2)} for key in keys}
        yield config(dice, f"{home}/mcp-server-enablement.json", value, faults=0.1)


def trust(dice: Random, home: str, folder: str) -> Config:
    here = f"{WORLD}/{folder}"
    trusting: tuple[Json, ...] = (
        {here: "TRUST_FOLDER"},
        {WORLD: "TRUST_FOLDER"},
        {f"{WORLD}/other": "TRUST_PARENT"},
        {WORLD: "DO_NOT_TRUST", here: "TRUST_FOLDER"},
    )
    others: tuple[Json, ...] = (
        {},
        {f"{here}/src": "TRUST_FOLDER"},
        {here: "DO_NOT_TRUST", WORLD: "TRUST_FOLDER"},
        {here: "trusted"},
    )
    value = mostly(dice, dice.choice(trusting), others, 0.04)
    return essential(dice, f"{home}/trustedFolders.json", value)


def acknowledgments(dice: Random, home: str, folder: str, agents: Sequence[Agent]) -> Config:
    """Most agents were accepted as they are, some before an edit, and some never."""
    digests = {
        name_of(agent): mostly(dice, digest_of(agent), ["0" * 64], 0.05)
        for agent in agents
        if happens(dice, 0.95)
    }
    project = mostly(dice, f"{WORLD}/{folder}", (WORLD, f"{WORLD}/{folder}/"), 0.04)
    return config(dice, f"{home}/acknowledgments/agents.json", {project: digests}, faults=0.04)
