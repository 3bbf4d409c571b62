"""A whole scene: where each file lies, and where the host starts."""

from collections.abc import Iterator, Sequence
from random import Random

from harness.wire import Json

from ..chance import hand_written, happens, mostly
from ..scene import WORLD, File, Link, Scene, Text
from . import agents, plugins, settings
from .plugins import Plugin
from .servers import VARIABLES, Servers

# Few, since settings vary only between worlds.
AGENTS = 10
CONVENTIONS = (".agents", ".agent", ".claude")
# As `[skills].paths` names them, and where they are.
CUSTOM_ROOTS = {"team/skills": "workspace/team/skills", "~/playbooks": "home/playbooks"}
UNREAD_ROOTS = ("workspace/.claude/agents", "workspace/app/.reasonix/skills")
ODD_LAYOUTS = (
    *("team/{}.md", "team/{}/SKILL.md", "a/b/{}/SKILL.md", "a/b/c/{}.md", "{}.MD", "{}.agent.md"),
    *("old-{}/SKILL.md", "{}/skill.md", "references/{}.md", ".drafts/{}.md", "_{}.md"),
)


def generate(dice: Random) -> Scene:
    servers = Servers(dice)
    variables = dict(VARIABLES)
    home = mostly(dice, "home/.reasonix", ["home/elsewhere"], 0.15)
    if home != "home/.reasonix":
        variables["REASONIX_HOME"] = f"{WORLD}/{home}"
    names = [f"agent-{number}" for number in range(AGENTS)]
    names[-1] = mostly(dice, names[-1], ("review", "explore", "My_Agent.v2", "42"), 0.3)

    users, projects = servers.entries(0, 2), servers.entries(0, 2)
    files: list[File] = [
        hand_written(dice, "workspace/.mcp.json", {"mcpServers": servers.entries(1, 2)})
    ]
    present = plugins.choose(dice, home)
    files += [file for plugin in present for file in plugin.files(servers)]
    files += [plugins.registry(dice, home, present), settings.switches(servers, home)]

    def config(entries: dict[str, Json]) -> str:
        return settings.toml(settings.tables(servers, names, list(CUSTOM_ROOTS)), entries)

    # The user's config is never broken, since it has to name the stub model.
    damage = mostly(dice, "", ("[unclosed\n", "[sandbox]\nnetwork = [1]\n"), 0.08)
    files.append(Text(f"{home}/config.toml", config(users)))
    files.append(Text("workspace/reasonix.toml", config(projects) + damage))

    own = f"{home}/skills"
    if happens(dice, 0.1):
        files.append(Link(own, "home/dotfiles/skills"))
        own = "home/dotfiles/skills"
    roots = (
        *("workspace/.reasonix/skills", own) * 3,
        *(f"{base}/{folder}/skills" for base in ("workspace", "home") for folder in CONVENTIONS),
        *CUSTOM_ROOTS.values(),
    )
    for name in names:
        files += namesakes(servers, name, roots, present)
    folder = mostly(dice, "workspace", ["workspace/app"], 0.2)
    return Scene(tuple(files), servers.tools, folder, variables)


def namesakes(
    servers: Servers, name: str, roots: Sequence[str], present: Sequence[Plugin]
) -> Iterator[File]:
    dice = servers.dice
    shipped = {f"{it.root}/{part}": it for it in present for part in ("agents", it.skills)}

    def any_root() -> str:
        root = mostly(dice, dice.choice(roots), UNREAD_ROOTS, 0.03)
        return mostly(dice, root, list(shipped) or [root], 0.35)

    first = any_root()
    for root in dict.fromkeys((first, mostly(dice, first, [any_root()], 0.2))):
        plugin = shipped.get(root)
        if plugin and root.endswith("/agents"):
            yield agents.plugin_agent(servers, f"{root}/{name}.md", name, plugin.name)
            continue
        layout = mostly(dice, dice.choice(("{}/SKILL.md", "{}.md")), ODD_LAYOUTS, 0.2)
        path = f"{root}/{layout.format(name)}"
        if not plugin and happens(dice, 0.03):
            target = f"{root}-shared/{name}.md"
            yield Link(path, target)
            path = target
        yield agents.skill(servers, path, name, plugin.name if plugin else None)
