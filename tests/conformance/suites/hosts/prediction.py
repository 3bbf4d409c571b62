"""What each host should offer for an intent.

These tables are independent of the program's catalogues and of the files that it writes. Reading
either would make the suite agree with any mistake in them.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from harness.installs import REPOSITORY

# The user's MCP servers and the test plugin's, with their tools.
USER_SERVERS = {"db": ("query", "get.item", "drop"), "io.example/wiki": ("search", "execute")}
PLUGIN_SERVERS = {"notes": ("find", "get.page", "purge")}
LONG_NAME = "list_every_row_of_every_single_table_in_every_schema_of_the_db"
ODD_NAMES = ("a b", "a,b", "a[1]", LONG_NAME)


@dataclass(frozen=True)
class Prediction:
    builtins: Mapping[str, str]  # Leaf -> the host's tools. Any other built-in leaf gives nothing.
    mcp: Mapping[str, str]  # Leaf -> one tool, whose name may have a blank.
    keeps: frozenset[str]  # Offered whatever the file says.
    lacks: frozenset[str]  # Granted, but never offered in an offline, non-interactive run.
    replaces: Mapping[str, set[str]]  # Tool -> those that the host drops when it is granted.

    def of(self, leaves: Iterable[str]) -> set[str]:
        table = {leaf: tools.split() for leaf, tools in self.builtins.items()}
        table |= {leaf: [tool] for leaf, tool in self.mcp.items()}
        granted = {tool for leaf in leaves for tool in table.get(leaf, ())}
        replaced = {old for tool in granted for old in self.replaces.get(tool, ())}
        return (granted | self.keeps) - self.lacks - replaced


CLAUDE = Prediction(
    builtins={
        "agent/runSubagent": "Agent",
        "edit/createFile": "Write",
        "edit/editFiles": "Edit",
        "edit/editNotebook": "NotebookEdit",
        "execute/runInTerminal": "Bash",
        "read/readFile": "Read",
        "read/skill": "Skill",
        "search/codebase": "Glob Grep",
        "search/fileSearch": "Glob",
        "search/textSearch": "Grep",
        "todo": "TodoWrite",
        "vscode/askQuestions": "AskUserQuestion",
        "web/fetch": "WebFetch",
    },
    mcp={
        "db/drop": "mcp__db__drop",
        "db/get.item": "mcp__db__get_item",
        "db/query": "mcp__db__query",
        "io.example/wiki/execute": "mcp__io_example_wiki__execute",
        "io.example/wiki/search": "mcp__io_example_wiki__search",
        "notes/find": "mcp__plugin_kit_notes__find",
        "notes/get.page": "mcp__plugin_kit_notes__get_page",
        "notes/purge": "mcp__plugin_kit_notes__purge",
    },
    keeps=frozenset(),
    lacks=frozenset({"AskUserQuestion", "TodoWrite"}),
    replaces={"Bash": {"Glob", "Grep"}},
)

COPILOT = Prediction(
    builtins={
        "agent/runSubagent": "task list_agents read_agent write_agent",
        "edit/createFile": "create",
        "edit/editFiles": "edit",
        "execute/runInTerminal": "bash list_bash read_bash stop_bash",
        "read/readFile": "view",
        "search/codebase": "glob grep",
        "search/fileSearch": "glob",
        "search/textSearch": "grep",
        "todo": "update_todo",
        "web/fetch": "web_fetch",
    },
    mcp={
        "db/drop": "db-drop",
        "db/get.item": "db-get-item",
        "db/query": "db-query",
        "io.example/wiki/execute": "io-example-wiki-execute",
        "io.example/wiki/search": "io-example-wiki-search",
        "notes/find": "notes-find",
        "notes/get.page": "notes-get-page",
        "notes/purge": "notes-purge",
    },
    keeps=frozenset({"skill", "sql"}),
    lacks=frozenset({"web_fetch"}),
    replaces={},
)

GEMINI = Prediction(
    builtins={
        "agent/runSubagent": "invoke_agent",
        "edit/createFile": "write_file",
        "edit/editFiles": "replace",
        "execute/runInTerminal": "run_shell_command",
        "read/readFile": "read_file",
        "read/skill": "activate_skill",
        "search/codebase": "glob grep_search",
        "search/fileSearch": "glob",
        "search/listDirectory": "list_directory",
        "search/textSearch": "grep_search",
        "todo": "write_todos",
        "vscode/askQuestions": "ask_user",
        "web/fetch": "web_fetch",
    },
    mcp={
        "db/drop": "mcp_db_drop",
        "db/get.item": "mcp_db_get.item",
        "db/query": "mcp_db_query",
        "io.example/wiki/execute": "mcp_io.example_wiki_execute",
        "io.example/wiki/search": "mcp_io.example_wiki_search",
        "my_db/a b": "mcp_my_db_a_b",
        f"my_db/{LONG_NAME}": "mcp_my_db_list_every_row_of_ev...able_in_every_schema_of_the_db",
        "notes/find": "mcp_notes_find",
        "notes/get.page": "mcp_notes_get.page",
        "notes/purge": "mcp_notes_purge",
    },
    keeps=frozenset({"complete_task"}),
    lacks=frozenset({"ask_user", "invoke_agent"}),
    replaces={},
)

OPENCODE_1 = Prediction(
    builtins={
        "agent/runSubagent": "task",
        # One permission decides on both tools.
        "edit/createFile": "edit write",
        "edit/editFiles": "edit write",
        "execute/runInTerminal": "bash",
        "read/readFile": "read",
        "read/skill": "skill",
        "search/codebase": "glob grep",
        "search/fileSearch": "glob",
        "search/textSearch": "grep",
        "todo": "todowrite",
        "vscode/askQuestions": "question",
        "web/fetch": "webfetch",
    },
    mcp={
        "db/drop": "db_drop",
        "db/get.item": "db_get_item",
        "db/query": "db_query",
        "io.example/wiki/execute": "io_example_wiki_execute",
        "io.example/wiki/search": "io_example_wiki_search",
        "my_db/a b": "my_db_a_b",
        f"my_db/{LONG_NAME}": f"my_db_{LONG_NAME}",
    },
    keeps=frozenset(),
    lacks=frozenset({"question"}),
    replaces={},
)

OPENCODE_2 = replace(
    OPENCODE_1,
    builtins={
        **OPENCODE_1.builtins,
        "agent/runSubagent": "subagent",
        "edit/createFile": "edit write opencode_worktree_remove",
        "edit/editFiles": "edit write opencode_worktree_remove",
        "execute/runInTerminal": "shell",
    },
    keeps=frozenset({"skill"}),
    lacks=frozenset({"todowrite"}),
)

REASONIX = Prediction(
    builtins={
        "agent/runSubagent": "task",
        "edit/createFile": "write_file",
        "edit/editFiles": "edit_file",
        "edit/editNotebook": "notebook_edit",
        "execute/runInTerminal": "bash",
        "read/problems": "lsp_diagnostics",
        "read/readFile": "read_file",
        "read/skill": "read_skill",
        "read/viewImage": "view_image",
        "search/codebase": "glob grep",
        "search/fileSearch": "glob",
        "search/listDirectory": "ls",
        "search/textSearch": "grep",
        "search/usages": "lsp_references",
        "todo": "todo_write",
        "vscode/askQuestions": "ask",
        "vscode/memory": "memory",
        "web/fetch": "web_fetch",
    },
    # It can call no tool of a server with a slash in its name.
    mcp={
        f"{server}/{tool}": f"mcp-tool:{server}/{tool}"
        for server, tools in {**USER_SERVERS, **PLUGIN_SERVERS, "my_db": ODD_NAMES}.items()
        if "/" not in server
        for tool in tools
    },
    keeps=frozenset({"complete_subtask"}),
    lacks=frozenset(),
    replaces={},
)


def template_groups() -> dict[str, set[str]]:
    """The leaves of every group and preset that a new store starts with."""
    text = (REPOSITORY / "store-template/toolsets.toolsets.jsonc").read_text(encoding="utf-8")
    groups = json.loads(re.sub(r"(?m)^\s*//.*", "", text))

    def leaves(name: str) -> set[str]:
        if name not in groups:
            return {name}
        return {leaf for member in groups[name]["tools"] for leaf in leaves(member)}

    return {name: leaves(name) for name in groups if not name.startswith("_")}
