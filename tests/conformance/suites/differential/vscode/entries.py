"""The entries that people put in `tools:`."""

import re
from collections.abc import Sequence
from random import Random

from ..chance import pick

SETS = "read search edit execute web agent vscode browser todo".split()
LEAVES = """agent/runSubagent browser/readPage edit/createDirectory edit/createFile
    edit/createJupyterNotebook edit/editFiles edit/editNotebook edit/rename execute/createAndRunTask
    execute/executionSubagent execute/getTerminalOutput execute/killTerminal execute/runInTerminal
    execute/runNotebookCell execute/runTask execute/runTests execute/sendToTerminal
    execute/testFailure read/getNotebookSummary read/getTaskOutput read/problems read/readFile
    read/readNotebookCellOutput read/skill read/terminalLastCommand read/terminalSelection
    read/viewImage search/changes search/codebase search/fileSearch search/listDirectory
    search/searchSubagent search/textSearch search/usages vscode/askQuestions vscode/extensions
    vscode/installExtension vscode/memory vscode/newWorkspace vscode/resolveMemoryFileUri
    vscode/runCommand vscode/switchAgent vscode/vscodeAPI web/fetch web/githubRepo
    web/githubTextSearch""".split()
OLD = """runCommands runTasks runNotebooks new shell custom-agent runSubagent todos search/readFile
    runCommands/runInTerminal runCommands/terminalSelection runTasks/runTask runNotebooks/runCell
    runCell new/newWorkspace new/runVscodeCommand runVscodeCommand newJupyterNotebook
    copilot_testFailure vscode_askQuestions vscodeGeneral vscodeTasks vscodeNotebooks""".split()
MISTAKES = """* read/* Read SEARCH read_file run_in_terminal think openSimpleBrowser findTestFiles
    searchResults vscodeTasks/runTask vscodeGeneral/rename vscodeGeneral/runCommand edit/applyPatch
    applyPatch symbols execute/awaitTerminal search/problems view bash reader absent/tool""".split()
CLAUDE = """Read Grep Glob Edit Write Bash WebFetch WebSearch Task Agent NotebookEdit Skill
    TodoWrite AskUserQuestion MultiEdit Bash(git:*) bash""".split()
OLD_SERVER_NAMES = {
    "github": (
        "github/github-mcp-server",
        "io.github.github/github-mcp-server",
        "github-mcp-server",
    ),
    "playwright": ("microsoft/playwright-mcp", "com.microsoft/playwright-mcp"),
}

# The key of a server, and the name of one of its tools.
McpTool = tuple[str, str]


def entry(dice: Random, mcp: Sequence[McpTool], *, for_claude: bool) -> str:
    native = {"set": 5, "leaf": 6, "bare": 2, "old": 2, "mcp": 7, "mistake": 1, "claude": 0.3}
    match pick(dice, {"claude": 12, "mcp": 2, "set": 1, "leaf": 1} if for_claude else native):
        case "set":
            return dice.choice(SETS)
        case "leaf":
            return dice.choice(LEAVES)
        case "bare":
            return dice.choice(LEAVES).partition("/")[2]
        case "old":
            return dice.choice(OLD)
        case "claude":
            return dice.choice(CLAUDE)
        case "mcp" if mcp:
            return mcp_entry(dice, *dice.choice(mcp))
        case _:
            return dice.choice(MISTAKES)


def mcp_entry(dice: Random, key: str, tool: str) -> str:
    server = "-".join(key.lower().split())
    for present, old in OLD_SERVER_NAMES.items():
        if server == present or server in old:
            server = dice.choice((present, present, *old))
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", tool)
    forms = [
        *[f"{server}/{plain}"] * 8,
        *[f"{server}/*"] * 4,
        *[plain] * 2,
        server,
        f"{key}/{tool}",
        f"{key}/*",
        f"{server}/{plain[:3]}*",
        f"mcp__{key}__{plain}",
    ]
    return dice.choice(forms)
