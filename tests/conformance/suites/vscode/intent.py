"""From `assignments.yaml`, `grant` and `revoke` to what VS Code enables."""

from collections.abc import Iterable

from harness.world import write

from .case import VsCodeCase
from .prediction import BUILTINS, GROUPS, OFF_BY_DEFAULT, SERVERS, leaves_of, predicted

MCP_LEAVES = [f"{server}/{tool}" for server, tools in SERVERS.items() for tool in tools]


class VsCodeIntent(VsCodeCase):
    def assert_each(self, entries: Iterable[str], off: Iterable[str] = OFF_BY_DEFAULT) -> None:
        """Give each group or leaf to an agent that starts with every tool."""
        agents = {f"probe-{number}": entry for number, entry in enumerate(entries)}
        self.assign({self.add_agent(name): {"groups": [agents[name]]} for name in agents})
        seen = {agents[name]: tools for name, tools in self.enabled().items()}
        self.assert_agree(seen, {it: predicted(leaves_of([it]), off) for it in agents.values()})

    def test_each_builtin_leaf_with_every_setting_on(self) -> None:
        write(self.profile / "settings.json", dict.fromkeys(OFF_BY_DEFAULT.values(), True))
        self.assert_each(sorted(BUILTINS), off=())

    def test_each_group_and_preset_of_the_template(self) -> None:
        self.assert_each(GROUPS)

    def test_mcp_leaves(self) -> None:
        self.assert_each(MCP_LEAVES)

    def test_no_tools_unrestricted_and_except(self) -> None:
        taken = ["write_terminal_delete", "edit/createFile"]
        self.assign(
            {
                self.add_agent("nothing"): {"groups": []},
                self.add_agent("freed", "tools: []"): {"unrestricted": True},
                self.add_agent("less"): {"groups": ["~developer"], "except": taken},
            }
        )
        self.add_agent("untouched")
        everything = predicted([*BUILTINS, *MCP_LEAVES])
        less = predicted(GROUPS["~developer"] - leaves_of(taken))
        self.assert_enabled(
            {"nothing": [], "freed": everything, "untouched": everything, "less": less}
        )

    def test_revoke_from_a_preset(self) -> None:
        self.assign({self.add_agent("probe"): {"groups": ["~developer"]}})
        taken = {"execute/runInTerminal", "edit/createFile", "agent/runSubagent"}
        self.world.agent_doctor("revoke", "probe", *sorted(taken), "--write")
        self.assert_enabled({"probe": predicted(GROUPS["~developer"] - taken)})

    def test_revoke_from_sets_and_old_names_takes_only_that_tool(self) -> None:
        taken = {
            "edit": "edit/createFile",
            "search": "search/textSearch",
            "shell": "execute/runInTerminal",
            "runCommands": "execute/runInTerminal",
            "new": "vscode/runCommand",
            "vscodeGeneral": "execute/runTests",
            "vscodeNotebooks": "execute/runNotebookCell",
            "vscodeTasks": "execute/runTask",
        }
        write(self.profile / "mcp.json", {"servers": {}})
        for name in taken:
            self.add_agent(name, f"tools: [{name}]")
        self.world.agent_doctor("adopt", "--write")
        before = self.enabled()
        for name, leaf in taken.items():
            self.assertIn(leaf, before[name])
            self.world.agent_doctor("revoke", name, leaf, "--write")
        self.assert_enabled({name: predicted(before[name] - {taken[name]}) for name in taken})
