"""Whole worlds: where the files are, and what the settings say."""

from random import Random

from harness.wire import Json

from ..chance import happens, pick
from ..scene import WORLD, Config, Encoding, File, Scene, Syntax
from .agents import agent
from .servers import VARIABLES, Servers

USER = "home/.config/Code/User"
WORKSPACE_FILE = "workspace/team.code-workspace"
SECOND_FOLDER = "services/api"
COPILOT = "github.copilot.chat"
SWITCHES = (
    f"{COPILOT}.executionSubagent.enabled",
    f"{COPILOT}.exploreAgent.enabled",
    f"{COPILOT}.getChangedFilesTool.enabled",
    f"{COPILOT}.installExtensionSkill.enabled",
    f"{COPILOT}.newWorkspaceCreation.enabled",
    f"{COPILOT}.searchSubagent.enabled",
    f"{COPILOT}.skillTool.enabled",
    f"{COPILOT}.switchAgent.enabled",
    f"{COPILOT}.tools.viewImage.enabled",
    "chat.subagents.allowInvocationsFromSubagents",
)
# Each has its chance of being in a settings file.
RARE_SETTINGS: tuple[tuple[float, Json], ...] = (
    (0.04, {"chat.mcp.access": "none"}),
    (0.08, {"chat.mcp.collisionBehavior": "suffix"}),
    (0.05, {"chat.plugins.enabled": False}),
    (0.08, {"chat.mcp.deniedServers": [{"serverName": "db"}, {"serverName": "docs"}]}),
    (0.15, {"chat.mcp.discovery.enabled": {"copilot": True}}),
)
AGENT_LOCATIONS = {
    "team/agents": True,
    "~/shared-agents": True,
    f"{WORLD}/workspace/absolute": True,
    ".claude/agents": False,
    "~/.claude/agents": False,
}
FOLDERS = {
    "workspace/.github/agents": 45,
    "workspace/.claude/agents": 12,
    "home/.copilot/agents": 8,
    "home/.claude/agents": 5,
    f"{USER}/prompts": 7,
    "workspace/team/agents": 3,
    "home/shared-agents": 2,
    "workspace/absolute": 1,
    "workspace/.github/agents/more": 1.5,
    "workspace/.github/chatmodes": 1,
}
SUFFIXES = {".agent.md": 70, ".md": 22, ".chatmode.md": 5, ".prompt.md": 1, ".instructions.md": 1}
MANIFESTS = (".claude-plugin/plugin.json", ".plugin/plugin.json", "plugin.json")


def generate(dice: Random) -> Scene:
    return Builder(dice).scene()


class Builder:
    def __init__(self, dice: Random) -> None:
        self.dice = dice
        self.servers = Servers(dice)
        self.files: list[File] = []
        self.folders = dict(FOLDERS)
        self.plugin_locations: Json = {}

    def scene(self) -> Scene:
        self.add_server_files()
        for name in ("kit", "Ops Pack"):
            if happens(self.dice, 0.6):
                self.add_plugin(name)
        self.add_config(f"{USER}/settings.json", self.settings())
        if happens(self.dice, 0.6):
            self.add_config("workspace/.vscode/settings.json", self.settings())
        if happens(self.dice, 0.25):
            self.add_workspace_file()
        if happens(self.dice, 0.3):
            groups = {"reader": {"tools": ["read/readFile", "search", "db/query"]}}
            self.add_config(f"{USER}/prompts/mine.toolsets.jsonc", groups)
        self.add_agents()
        folder = pick(self.dice, {"workspace": 4, "workspace/src/deep": 1})
        return Scene(tuple(self.files), self.servers.rosters, folder, VARIABLES)

    def add_config(self, path: str, value: Json) -> None:
        syntaxes = {Syntax.PLAIN: 76, Syntax.COMMENT: 12, Syntax.TRAILING_COMMA: 8}
        syntax = pick(self.dice, syntaxes | {Syntax.CUT_SHORT: 4})
        encoding = pick(self.dice, {Encoding.UTF8: 92, Encoding.UTF8_BOM: 6, Encoding.UTF16: 2})
        self.files.append(Config(path, value, syntax, encoding=encoding))

    def add_server_files(self) -> None:
        anywhere = ("${env:MCP_HOME}", "${userHome}/../servers")
        in_project = (*anywhere, "${workspaceFolder}/../servers")
        for chance, path, key, folders in (
            (0.85, "workspace/.vscode/mcp.json", "servers", in_project),
            (0.5, "workspace/.mcp.json", "mcpServers", ()),
            (0.6, f"{USER}/mcp.json", "servers", anywhere),
            (0.3, "home/.copilot/mcp-config.json", "mcpServers", ()),
        ):
            if happens(self.dice, chance):
                mistaken = "servers" if key == "mcpServers" else "mcpServers"
                written = mistaken if happens(self.dice, 0.06) else key
                self.add_config(path, {written: self.servers.entries(*folders)})

    def add_plugin(self, name: str) -> None:
        slug = name.lower().replace(" ", "-")
        if happens(self.dice, 0.6):
            root = f"home/.copilot/installed-plugins/shop/{slug}"
        else:
            root = f"home/plugins/{slug}"
            written = self.dice.choice([f"{WORLD}/{root}", f"~/plugins/{slug}"])
            self.plugin_locations[written] = happens(self.dice, 0.85)
        manifest: Json = {"name": name}
        self.folders[f"{root}/agents"] = 7
        if happens(self.dice, 0.3):
            only = {"paths": ["./extra"], "exclusive": True}
            manifest["agents"] = self.dice.choice(["./extra", ["./extra"], only])
            self.folders[f"{root}/extra"] = 4
        if happens(self.dice, 0.7):
            entries = self.servers.entries("${env:MCP_HOME}", "${MCP_HOME}")
            if happens(self.dice, 0.25):
                manifest["mcpServers"] = entries
            else:
                value = {"mcpServers": entries} if happens(self.dice, 0.8) else entries
                self.add_config(f"{root}/.mcp.json", value)
        self.add_config(f"{root}/{self.dice.choice(MANIFESTS)}", manifest)

    def add_workspace_file(self) -> None:
        settings = self.settings()
        if happens(self.dice, 0.5):
            settings["mcp"] = {"servers": self.servers.entries()}
        if happens(self.dice, 0.5):
            servers = {"servers": self.servers.entries()}
            self.add_config(f"workspace/{SECOND_FOLDER}/.vscode/mcp.json", servers)
        self.folders[f"workspace/{SECOND_FOLDER}/.github/agents"] = 10
        value = {"folders": [{"path": "."}, {"path": SECOND_FOLDER}], "settings": settings}
        syntax = pick(self.dice, {Syntax.PLAIN: 3, Syntax.COMMENT: 1, Syntax.TRAILING_COMMA: 1})
        self.files.append(Config(WORKSPACE_FILE, value, syntax))

    def settings(self) -> Json:
        switches = self.dice.sample(SWITCHES, self.dice.randint(0, 5))
        settings: Json = {key: happens(self.dice, 0.7) for key in switches}
        for chance, setting in RARE_SETTINGS:
            if happens(self.dice, chance):
                settings |= setting
        if happens(self.dice, 0.5):
            paths = self.dice.sample(list(AGENT_LOCATIONS), 2)
            settings["chat.agentFilesLocations"] = {path: AGENT_LOCATIONS[path] for path in paths}
        if self.plugin_locations and happens(self.dice, 0.85):
            settings["chat.pluginLocations"] = self.plugin_locations
        return settings

    def add_agents(self) -> None:
        for number in range(self.dice.randint(40, 60)):
            folder = pick(self.dice, self.folders)
            path = f"{folder}/helper-{number}{pick(self.dice, SUFFIXES)}"
            namesake = f"helper-{self.dice.randint(0, number)}"
            name = pick(self.dice, {f"Helper {number}": 5, namesake: 1, f"helper-{number}": 9})
            self.files.append(agent(self.dice, path, name, self.servers.tools))
