"""Installed plugins, with each kind of manifest."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from harness.wire import Json

from ..chance import happens, mostly, pick, some
from ..scene import WORLD, Config, File, Syntax
from .servers import Servers

MANIFESTS = {
    "claude": ".claude-plugin/plugin.json",
    "codex": ".codex-plugin/plugin.json",
    "reasonix": "reasonix-plugin.json",
}


@dataclass(frozen=True)
class Plugin:
    name: str
    root: str
    kind: str
    skills: str  # The folder below `root`.

    def files(self, servers: Servers) -> Iterator[File]:
        dice = servers.dice
        manifest: Json = {"name": mostly(dice, self.name, ["renamed"], 0.1), "version": "1.0.0"}
        entries = servers.shipped()
        if self.kind == "reasonix":
            parts = {"skills": [self.skills], "agents": ["agents"], "mcpServers": entries}
            manifest |= {"apiVersion": "reasonix.io/plugin/v2", "contributes": parts}
        else:
            if self.skills != "skills" or happens(dice, 0.3):
                manifest["skills"] = f"./{self.skills}"
            yield Config(f"{self.root}/.mcp.json", {"mcpServers": entries})
        syntax = mostly(dice, Syntax.PLAIN, [Syntax.TRAILING_COMMA], 0.05)
        yield Config(f"{self.root}/{MANIFESTS[self.kind]}", manifest, syntax)


def choose(dice: Random, home: str) -> list[Plugin]:
    return [
        Plugin(
            name,
            mostly(dice, f"{home}/plugins/{name}", [f"home/src/{name}"], 0.2),
            pick(dice, {"claude": 6, "reasonix": 3, "codex": 1}),
            mostly(dice, "skills", ["playbooks"], 0.25),
        )
        for name in some(dice, ("engflow", "kit"), 0, 2)
    ]


def registry(dice: Random, home: str, plugins: list[Plugin]) -> Config:
    def record(plugin: Plugin) -> Json:
        copied = plugin.root.startswith(home)
        root = plugin.root.removeprefix(f"{home}/") if copied else f"{WORLD}/{plugin.root}"
        enabled = happens(dice, 0.9)
        return {"name": plugin.name, "root": root, "manifestKind": plugin.kind, "enabled": enabled}

    records = [record(plugin) for plugin in plugins]
    return Config(f"{home}/plugin-packages.json", {"version": 1, "plugins": records})
