"""The tools that VS Code enables for each agent that it has loaded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from .window import Window

# VS Code reports these tools under a hidden set. In `tools:`, such a name gives nothing.
WORKING_NAMES = {
    "vscodeGeneral/rename": "edit/rename",
    "vscodeGeneral/runTests": "execute/runTests",
    "vscodeGeneral/testFailure": "execute/testFailure",
    "vscodeGeneral/toolSearch": "vscode/toolSearch",
    "vscodeGeneral/usages": "search/usages",
    "vscodeNotebooks/createJupyterNotebook": "edit/createJupyterNotebook",
    "vscodeNotebooks/editNotebook": "edit/editNotebook",
    "vscodeNotebooks/getNotebookSummary": "read/getNotebookSummary",
    "vscodeNotebooks/readNotebookCellOutput": "read/readNotebookCellOutput",
    "vscodeNotebooks/runNotebookCell": "execute/runNotebookCell",
    "vscodeTasks/createAndRunTask": "execute/createAndRunTask",
    "vscodeTasks/getTaskOutput": "read/getTaskOutput",
    "vscodeTasks/problems": "read/problems",
    "vscodeTasks/runTask": "execute/runTask",
}

BROWSER_TOOLS = """clickElement dragElement handleDialog hoverElement navigatePage openBrowserPage
    readPage runPlaywrightCode screenshotPage typeInPage"""
# Whether an agent has these cannot be seen here.
UNSEEN = frozenset(
    {
        *(f"browser/{tool}" for tool in BROWSER_TOOLS.split()),  # Only on the desktop.
        "web/fetch",  # Likewise.
        "vscode/toolSearch",  # Only for some of Copilot's models.
        "new",  # Stands in for `vscode/newWorkspace` until the user signs in.
    }
)


@dataclass(frozen=True)
class Subagent:
    name: str
    prompt: str
    tools: frozenset[str]


@dataclass(frozen=True)
class Survey:
    names: Mapping[Path, str]  # Of every agent.
    main: Mapping[Path, frozenset[str]]  # Of those that a user can pick.
    subagents: tuple[Subagent, ...]  # One for each name, called by the default agent.


def survey(window: Window, *, subagents: bool = False) -> Survey:
    found = window.order("survey", subagents)
    runs = (Subagent(it["name"], it["prompt"], working(it["tools"])) for it in found["subagents"])
    return Survey(
        {Path(path): name for path, name in found["names"].items()},
        {Path(path): working(tools) for path, tools in found["main"].items()},
        tuple(runs),
    )


def members_of(window: Window, tool_set: str) -> frozenset[str]:
    return working(window.order("membersOf", tool_set))


def working(names: Iterable[str]) -> frozenset[str]:
    return frozenset(WORKING_NAMES.get(name, name) for name in names)
