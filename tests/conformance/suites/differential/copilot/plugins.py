"""Plugins, laid out as the host's own `plugin install` leaves them."""

from dataclasses import dataclass
from random import Random

from harness.wire import Json

from ..chance import hand_written, mostly
from ..scene import WORLD, Config, File
from .agents import agent
from .servers import Servers

MARKETPLACE = "shop"
MANIFESTS = (".plugin/plugin.json", "plugin.json", ".claude-plugin/plugin.json")


@dataclass(frozen=True)
class Plugin:
    id: str
    record: Json  # Its item of `installedPlugins`.
    files: list[File]
    has_servers: bool


def plugin(dice: Random, servers: Servers, name: str) -> Plugin:
    root = f"home/.copilot/installed-plugins/{MARKETPLACE}/{name}"
    manifest: Json = {"name": name, "version": "1.0.0"}
    folders = ["agents"]
    if dice.random() < 0.25:
        manifest["agents"] = dice.choice(("./team", ["./team"]))
        folders += ["team"] * 2
    files: list[File] = []
    for stem in dice.sample(("helper", "review", "plan", "fix"), dice.randint(2, 4)):
        folder = mostly(dice, dice.choice(folders), ["agents/more"], 0.1)
        path = f"{root}/{folder}/{stem}{dice.choice(('.agent.md', '.md'))}"
        files.append(agent(dice, servers, path, dice.choice((None, stem, f"The {stem}"))))
    if dice.random() < 0.6:
        files.append(hand_written(dice, f"{root}/.mcp.json", {"mcpServers": servers.entries(1, 2)}))
    elif dice.random() < 0.5:
        manifest["mcpServers"] = servers.entries(1, 1)
    files.append(Config(f"{root}/{dice.choice(MANIFESTS)}", manifest))
    record = {
        "name": name,
        "marketplace": MARKETPLACE,
        "version": "1.0.0",
        "installed_at": "2026-01-01T00:00:00.000Z",
        "enabled": dice.random() < 0.9,
        "cache_path": f"{WORLD}/{root}",
    }
    has_servers = "mcpServers" in manifest or any(it.path.endswith("/.mcp.json") for it in files)
    return Plugin(f"{name}@{MARKETPLACE}", record, files, has_servers)
