"""The entries of a `tools:` list."""

import re
from collections.abc import Sequence
from random import Random

from ..chance import mostly
from .servers import BUILT_IN_NAMES, Servers

ALIASES = "read edit search execute agent todo web shell custom-agent".split()
NATIVE = """view create grep glob bash read_bash task read_agent list_agents update_todo skill sql
    tool_search_tool powershell apply_patch rg web_fetch read_file grep_search""".split()
VS_CODE = """read/readFile read/problems read/skill search/codebase search/textSearch
    search/fileSearch search/usages search/readFile edit/editFiles edit/createFile
    edit/createDirectory edit/editNotebook execute/runInTerminal execute/runTests
    execute/getTerminalOutput agent/runSubagent web/fetch vscode/askQuestions codebase editFiles
    runCommands runCommands/runInTerminal runTasks todos fetch problems runSubagent
    ms-python.python/installPythonPackage""".split()
CLAUDE = """Read Write Edit MultiEdit NotebookEdit NotebookRead Grep Glob Bash Task Agent TodoWrite
    WebFetch Skill LS Bash(git:*)""".split()
MISTAKES = "read/* execute/* */* terminal list_dir tools/edit local/shell all".split()


def entries(dice: Random, servers: Servers, own: Sequence[str]) -> list[str]:
    """`own` holds the keys of the servers in the agent's header."""
    dialect = dice.choice((ALIASES, ALIASES, NATIVE, VS_CODE, VS_CODE, CLAUDE))
    chosen = dice.sample(dialect, dice.randint(0, 4))
    keys = [*own, *dice.choices(servers.keys, k=dice.randint(0, 3))]
    chosen += [mcp_entry(dice, key, servers.tools[key]) for key in keys]
    chosen += mostly(dice, [], [[it] for it in [*MISTAKES, "*", "*", "*"]], 0.12)
    dice.shuffle(chosen)
    return [mostly(dice, it, (it.lower(), it.upper(), it.title()), 0.06) for it in chosen]


def mcp_entry(dice: Random, key: str, tools: Sequence[str]) -> str:
    name = dice.choice(tools)
    odd = (
        key,
        name,
        f"{key}/{dice.choice(BUILT_IN_NAMES)}",
        f"{key}/{name[:3]}*",
        f"{key.partition('/')[0]}/*",
        f"mcp__{key}__{name}",
        # VS Code's spelling, and twice the host's own runtime name.
        f"{key.lower().replace(' ', '-')}/{re.sub('[^A-Za-z0-9_-]', '_', name)}",
        *[re.sub("[^A-Za-z0-9_-]", "-", f"{key}-{name}")[:64]] * 2,
    )
    return mostly(dice, dice.choice((f"{key}/*", f"{key}/{name}")), odd, 0.3)
