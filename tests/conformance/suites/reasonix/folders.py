"""A healthy set-up, and mistakes for each code that Reasonix gives with no server running.

Missing are `command.read_failed`, since the suites run as root, who may read any file, and
`hook.shell_unavailable`, which needs Windows.
"""

from typing import NamedTuple

from harness.wire import Json

from ..differential.scene import Config, File, Link, Text

HOME, PROJECT = "home/.reasonix", "workspace/.reasonix"
PLUGIN = f"{HOME}/plugins/kit"
REGISTRY = f"{HOME}/plugin-packages.json"
TOML = "workspace/reasonix.toml"
DESCRIBED = "description: Reviews a change"


class Broken(NamedTuple):
    code: str
    mistake: str
    files: list[File]


def markdown(path: str, *header: str) -> File:
    return Text(path, "\n".join(["---", *header, "---", "Help.", ""]))


def skill(*header: str, folder: str = PROJECT, name: str = "probe") -> File:
    return markdown(f"{folder}/skills/{name}/SKILL.md", f"name: {name}", *header)


def listing(entry: str) -> File:
    return skill(DESCRIBED, "runAs: subagent", f'allowed-tools: [grep, "{entry}"]')


def command(folder: str) -> File:
    return markdown(f"{folder}/commands/git/commit.md", "description: Commits")


def hook(event: str, entry: Json, folder: str = PROJECT) -> File:
    return Config(f"{folder}/settings.json", {"hooks": {event: [entry]}})


def server(*keys: str, path: str = TOML) -> File:
    return Text(path, "\n".join(["[[plugins]]", 'name = "db"', *keys, ""]))


def mcp_json(entry: Json, folder: str = "workspace") -> File:
    return Config(f"{folder}/.mcp.json", {"mcpServers": {"wiki": entry}})


def plugin_hook(event: str, entry: Json) -> File:
    return Config(f"{PLUGIN}/hooks/hooks.json", {"hooks": {event: [{"hooks": [entry]}]}})


def instructions(text: str, name: str = "REASONIX.md") -> File:
    return Text(f"workspace/{name}", f"{text}\n")


def linked_out(name: str) -> list[File]:
    return [Text("home/outside.md", "Be brief."), Link(f"workspace/{name}", "home/outside.md")]


RECORD = {"name": "kit", "root": "plugins/kit", "manifestKind": "claude", "enabled": True}
REGISTERED = Config(REGISTRY, {"version": 1, "plugins": [RECORD]})
MANIFEST = f"{PLUGIN}/.claude-plugin/plugin.json"
INSTALLED = [REGISTERED, Config(MANIFEST, {"name": "kit", "version": "1.0.0"})]
NATIVE = {"apiVersion": "reasonix.io/plugin/v2", "name": "kit"}
RUN = {"type": "command", "command": "true"}
NEEDS_DB = ("auto-use: require", "requires: mcp-server:db")


def native(keys: Json) -> list[File]:
    return [REGISTERED, Config(f"{PLUGIN}/reasonix-plugin.json", NATIVE | keys)]


def claudes(keys: Json) -> list[File]:
    return [REGISTERED, Config(MANIFEST, {"name": "kit"} | keys)]


HEALTHY = [
    skill(DESCRIBED, "runAs: subagent", 'allowed-tools: [read_file, "lsp_*"]', *NEEDS_DB),
    skill(DESCRIBED, folder=HOME, name="notes"),
    command(PROJECT),
    hook("PreToolUse", {"match": "bash|write_file", "command": "true", "timeout": 5000}),
    hook("StopFailure", {"command": "true"}, HOME),
    server('command = "sh"'),
    mcp_json({"type": "http", "url": "https://wiki.example.invalid/mcp"}),
    *INSTALLED,
    markdown(f"{PLUGIN}/agents/eng.md", "name: eng", DESCRIBED, "tools: Read, Grep"),
    plugin_hook("SessionStart", RUN),
    instructions("@style.md"),
    instructions("Be brief.", "style.md"),
]

# By code, then by mistake.
MISTAKES: dict[str, dict[str, list[File]]] = {
    "config.load_failed": {
        "a config that links out of the project": [
            Text("home/shared.toml", ""),
            Link(TOML, "home/shared.toml"),
        ],
    },
    "skill.missing_description": {
        "a flat file without a header": [Text(f"{PROJECT}/skills/notes.md", "Help.")],
        "no description": [skill("runAs: subagent")],
        "a header that does not parse": [skill("description: Use it when: the build fails")],
    },
    "skill.shadowed": {
        "a project's skill over the user's": [skill(DESCRIBED), skill(DESCRIBED, folder=HOME)],
        "a skill over a built-in": [skill(DESCRIBED, name="review")],
        "two folders whose names are not valid": [
            markdown(f"{PROJECT}/skills/{name}/SKILL.md", DESCRIBED) for name in ("a b", "审查")
        ],
    },
    "skill.disabled": {
        "a disabled skill": [skill(DESCRIBED), Text(TOML, '[skills]\ndisabled_skills = ["probe"]')],
        "a padded name": [skill(DESCRIBED), Text(TOML, '[skills]\ndisabled_skills = [" probe"]')],
    },
    "skill.tool_reference_invalid": {
        "a broken glob": [listing("read_[")],
        "a server without a tool": [listing("mcp__db")],
        "an id without a tool": [listing("mcp-tool:db")],
    },
    "skill.tool_reference_unknown": {
        "names between blanks": [listing("ls glob")],
        "a misspelt tool": [listing("read_flie")],
        "Claude Code's name": [listing("Read")],
        "a misspelt tool in an inline skill": [skill(DESCRIBED, "allowed-tools: read_flie")],
        "a name that is not translated": [
            *INSTALLED,
            markdown(f"{PLUGIN}/agents/eng.md", "name: eng", DESCRIBED, "tools: Read, MultiEdit"),
        ],
    },
    "skill.tool_reference_unverified": {
        "a tool of a server": [listing("mcp-tool:db/query"), server('command = "sh"')],
        "a glob that matches no built-in": [listing("jira_*")],
    },
    "skill.mcp_dependency_missing": {"a server that is needed": [skill(DESCRIBED, *NEEDS_DB)]},
    "command.shadowed": {"a project's command over the user's": [command(PROJECT), command(HOME)]},
    "hook.malformed_settings": {
        "settings cut short": [Text(f"{PROJECT}/settings.json", '{"hooks": {')],
        "an empty file": [Text(f"{PROJECT}/settings.json", "")],
        "a comment": [Text(f"{PROJECT}/settings.json", '// Mine\n{"hooks": {}}')],
        "a timeout in words": [hook("Stop", {"command": "true", "timeout": "5s"}, HOME)],
    },
    "hook.missing_command": {
        "a hook without a command": [hook("PreToolUse", {"match": "bash"})],
        "Claude Code's shape": [hook("Stop", {"hooks": [{"type": "command", "command": "true"}]})],
    },
    "hook.missing_context_file": {
        "a context file that is gone": [hook("SessionStart", {"contextFile": "gone.md"})],
    },
    "hook.invalid_matcher": {
        "an open group": [hook("PreToolUse", {"match": "(bash", "command": "true"})],
        "a key in capitals": [hook("PreToolUse", {"Match": "(bash", "Command": "true"})],
        "Python's anchor": [hook("PreToolUse", {"match": r"bash\Z", "command": "true"})],
        "a possessive repeat": [hook("PreToolUse", {"match": r"\w++", "command": "true"})],
        "a look-ahead": [hook("PostToolUse", {"match": "(?!bash).*", "command": "true"})],
    },
    "hook.unknown_event": {"Claude Code's event": [hook("SubagentStart", {"command": "true"})]},
    "instruction.import_unreadable": {"an import that is gone": [instructions("@gone.md")]},
    "instruction.import_cycle": {
        "an import of the importer": [instructions("@a.md"), instructions("@REASONIX.md", "a.md")],
    },
    "instruction.import_outside_source": {
        "an import from outside": [instructions("@../home/a.md"), Text("home/a.md", "Be brief.")],
    },
    "instruction.import_symlink_escape": {
        "an import that links out": [instructions("@a.md"), *linked_out("a.md")],
    },
    "instruction.document_symlink_escape": {"a file that links out": linked_out("REASONIX.md")},
    "plugin.state_read_failed": {
        "a registry cut short": [Text(REGISTRY, '{"plugins": [')],
        "a switch in words": [Config(REGISTRY, {"plugins": [RECORD | {"enabled": "yes"}]})],
    },
    "plugin.missing_root": {"a plugin that is gone": [REGISTERED]},
    "plugin.invalid_manifest": {
        "a manifest cut short": [REGISTERED, Text(MANIFEST, "{")],
        "no manifest": [REGISTERED, Text(f"{PLUGIN}/README.md", "A plugin.")],
        "an unknown key": native({"colour": "blue"}),
        "an unknown part": native({"contributes": {"tools": []}}),
        "an old version": native({"apiVersion": "reasonix.io/plugin/v1"}),
        "hooks in a file": native({"hooks": "hooks.json"}),
        "npm's form of a repository": claudes({"repository": {"url": "https://example.invalid"}}),
        "commands outside the plugin": claudes({"commands": "../commands"}),
    },
    "plugin.compatibility": {
        "a hook that asks a model": [
            *INSTALLED,
            plugin_hook("SessionStart", {"type": "prompt", "prompt": "Is it safe?"}),
        ],
        "an event that it lacks": [*INSTALLED, plugin_hook("Setup", RUN)],
        "a hook that cannot block": [*INSTALLED, plugin_hook("Stop", RUN)],
        "a hook for every tool": [*INSTALLED, plugin_hook("PreToolUse", RUN)],
        "a condition": [*INSTALLED, plugin_hook("SessionStart", RUN | {"if": "Bash(ls)"})],
        "hooks cut short": [*INSTALLED, Text(f"{PLUGIN}/hooks/hooks.json", "{")],
        "a plugin's server of another type": [*INSTALLED, mcp_json({"type": "ws"}, PLUGIN)],
    },
    "mcp.invalid_transport": {
        "another type": [server('type = "ws"', 'url = "wss://db.example.invalid"')],
    },
    "mcp.missing_command": {
        "the user's server without a command": [server(path=f"{HOME}/config.toml")],
        "an address without a type": [mcp_json({"url": "https://wiki.example.invalid/mcp"})],
    },
    "mcp.command_not_found": {"a command not on PATH": [server('command = "no-such-program"')]},
    "mcp.missing_url": {"a remote server without an address": [server('type = "sse"')]},
}
BROKEN = [Broken(code, *row) for code, rows in MISTAKES.items() for row in rows.items()]
