"""What VS Code should enable for an intent, without reading the program's catalogue."""

from collections.abc import Iterable

from harness.vscode.survey import UNSEEN

from ..hosts.prediction import template_groups

GROUPS = template_groups()
BUILTINS = frozenset[str]().union(*GROUPS.values())
# Each of these leaves gives nothing until its setting is true.
OFF_BY_DEFAULT = {
    "execute/executionSubagent": "github.copilot.chat.executionSubagent.enabled",
    "read/skill": "github.copilot.chat.skillTool.enabled",
    "search/changes": "github.copilot.chat.getChangedFilesTool.enabled",
    "search/searchSubagent": "github.copilot.chat.searchSubagent.enabled",
    "vscode/switchAgent": "github.copilot.chat.switchAgent.enabled",
}

SERVERS = {
    "db": ("query", "get.item", "drop"),
    "io.example/wiki": ("search", "execute"),
    "Team Mail": ("send", "größe"),
}
# Any other leaf is called in VS Code what the store calls it.
RESPELLED = {
    "db/get.item": "db/get_item",
    "notes/get.page": "notes/get_page",
    "Team Mail/send": "team-mail/send",
    "Team Mail/größe": "team-mail/gr__e",
}


def leaves_of(entries: Iterable[str]) -> set[str]:
    return {leaf for entry in entries for leaf in GROUPS.get(entry, [entry])}


def predicted(leaves: Iterable[str], off: Iterable[str] = OFF_BY_DEFAULT) -> set[str]:
    return {RESPELLED.get(leaf, leaf) for leaf in leaves} - UNSEEN - set(off)
