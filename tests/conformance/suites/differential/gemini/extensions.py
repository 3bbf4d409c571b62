"""Extensions, as an install or a link leaves them, and the file that switches them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from posixpath import relpath
from random import Random

from harness.wire import Json

from ..chance import happens, mostly, some
from ..scene import SERVERS, WORLD, Config, File, Link
from .agents import COMMON
from .servers import Servers
from .settings import config


@dataclass(frozen=True)
class Extension:
    name: str
    entry: str  # Its folder among the host's extensions.
    root: str  # Where its files are.

    def files(self, servers: Servers, taken: set[str]) -> Iterator[File]:
        """`taken` has the keys of other extensions' servers, since a race would pick the winner."""
        dice = servers.dice
        entries = {key: it for key, it in servers.entries(0, 2).items() if key not in taken}
        taken |= set(entries)
        beside = f"${{extensionPath}}${{/}}{relpath(SERVERS, f'{WORLD}/{self.root}')}"
        for entry in entries.values():
            if entry["command"].startswith(SERVERS) and happens(dice, 0.4):
                entry["command"] = entry["command"].replace(SERVERS, beside)
        manifest: Json = {"name": self.name, "version": "1.0.0", "mcpServers": entries}
        if happens(dice, 0.2):
            rules = (*COMMON, "run_shell_command(rm)", "ShellTool", servers.reference(slips=0.3))
            manifest["excludeTools"] = some(dice, rules, 1, 2)
        faults = ({"version": ""}, {"name": f"{self.name} two"}, {"name": f"{self.name}_2"})
        manifest |= mostly(dice, {}, faults, 0.04)
        yield config(dice, f"{self.root}/gemini-extension.json", manifest, faults=0.05)
        yield from self.records(dice)

    def records(self, dice: Random) -> Iterator[File]:
        record = f"{self.entry}/.gemini-extension-install.json"
        if self.root == self.entry:
            if happens(dice, 0.7):
                yield Config(record, {"source": f"https://localhost/{self.name}", "type": "git"})
        elif happens(dice, 0.7):
            yield Config(record, {"source": f"{WORLD}/{self.root}", "type": "link"})
        else:
            yield Link(self.entry, self.root)


def choose(dice: Random, home: str, folder: str) -> list[Extension]:
    users, projects = f"{home}/extensions", f"{folder}/.gemini/extensions"
    shares = {
        Extension("dev-kit", f"{users}/dev-kit", f"{users}/dev-kit"): 0.9,
        Extension("notes", f"{users}/my-notes", f"{users}/my-notes"): 0.4,
        Extension("ops", f"{users}/ops", "home/src/ops"): 0.4,
        Extension("local", f"{projects}/local", f"{projects}/local"): 0.1,
    }
    return [extension for extension, share in shares.items() if happens(dice, share)]


def switches(dice: Random, home: str, folder: str, present: Sequence[Extension]) -> Config:
    here = f"{WORLD}/{folder}"
    rules = (
        *(f"{WORLD}/home/*", f"!{WORLD}/home/*", f"{here}/*", f"!{here}/*", f"!{here}/"),
        *(f"!{here}", f"!{WORLD}/*", f"!{WORLD}/", f"!{WORLD}/work*", f"{WORLD}/*"),
    )
    # An install writes the first rule.
    value = {
        it.name: {"overrides": [rules[0], *mostly(dice, [], [some(dice, rules, 1, 2)], 0.4)]}
        for it in present
    }
    return config(dice, f"{home}/extensions/extension-enablement.json", value, faults=0.1)
