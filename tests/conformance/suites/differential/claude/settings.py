"""Settings files, and the state that Claude Code keeps in `~/.claude.json`."""

from collections.abc import Iterator, Sequence

from harness.wire import Json

from ..chance import hand_written, mostly, some
from ..scene import WORLD, Config, Encoding
from .agents import COMMON
from .servers import Servers

# Each file, and the share of worlds that have it. Not all of them are read.
FILES = {
    "home/.claude/settings.json": 1.0,
    "home/.claude/settings.local.json": 0.1,
    "workspace/.claude/settings.json": 0.7,
    "workspace/.claude/settings.local.json": 0.5,
    "workspace/app/.claude/settings.json": 0.25,
}
ODD_RULES = (
    *("Bash(rm *)", "Bash(*)", "Read(./.env)", "Edit(*)", "WebFetch(domain:example.invalid)"),
    *("Web*", "Cron*", "*Edit", "KillShell", "Skill", "bash", "Read, Edit", "Bash("),
)
ODD_SETTINGS: tuple[Json, ...] = (
    {"autoMemoryEnabled": False},
    {"disableWorkflows": True},
    {"model": "claude-sonnet-4-5"},
    {"model": "opus"},
    {"env": {"CLAUDE_CODE_DISABLE_CRON": "1"}},
    {"enableAllProjectMcpServers": False},
    {"anUnknownKey": 1},
    {"cleanupPeriodDays": "30"},
    {"enableAllProjectMcpServers": "true"},
)


def files(servers: Servers, agent_names: Sequence[str], plugins: Sequence[str]) -> Iterator[Config]:
    dice = servers.dice
    for path, share in FILES.items():
        if dice.random() >= share:
            continue
        value = {"permissions": permissions(servers, agent_names)}
        value |= mostly(dice, {}, ODD_SETTINGS, 0.35) | server_lists(servers)
        is_users = path == "home/.claude/settings.json"
        if switched := plugins if is_users else some(dice, plugins, 0, 1):
            share_on = 0.9 if is_users else 0.6
            value["enabledPlugins"] = {plugin: dice.random() < share_on for plugin in switched}
        yield hand_written(dice, path, value)


def permissions(servers: Servers, agent_names: Sequence[str]) -> Json:
    dice = servers.dice
    rules = (
        dice.choice(COMMON),
        *some(dice, ODD_RULES, 2, 2),
        servers.reference(),
        f"Agent({dice.choice(agent_names)})",
    )
    return {"allow": some(dice, COMMON, 0, 2), "deny": some(dice, rules, 0, 3)}


def server_lists(servers: Servers) -> Json:
    lists: tuple[Json, ...] = (
        {"disabledMcpjsonServers": servers.keys(1, 2)},
        {"disabledMcpjsonServers": servers.keys(1, 2)},
        {"enabledMcpjsonServers": servers.keys(1, 2)},
        {"disabledMcpServers": servers.keys(1, 1)},
        {"deniedMcpServers": [{"serverName": key} for key in servers.keys(1, 1)]},
    )
    return mostly(servers.dice, {}, lists, 0.3)


def state(servers: Servers) -> Config:
    """Always well formed, since the host does not start otherwise."""
    dice = servers.dice
    users, projects = servers.entries(0, 2), servers.entries(0, 1)
    project = {
        "hasTrustDialogAccepted": dice.random() < 0.7,
        "mcpServers": projects,
        "disabledMcpServers": mostly(dice, [], [servers.keys(1, 1)], 0.3),
    }
    value = {"mcpServers": users, "projects": {f"{WORLD}/workspace": project}}
    encoding = mostly(dice, Encoding.UTF8, [Encoding.UTF8_BOM], 0.1)
    return Config("home/.claude.json", value, encoding=encoding)
