"""The copy of the toolsets that `deploy` gives VS Code."""

from harness.vscode.survey import members_of, survey
from harness.vscode.window import opened

from .case import VsCodeCase
from .prediction import GROUPS, predicted

MAIL = ["Team Mail/send", "db/get.item"]


class VsCodeDeploy(VsCodeCase):
    def test_each_group_holds_its_leaves_and_no_agent_changes(self) -> None:
        self.assign({self.add_agent("probe"): {"groups": ["read/readFile", "db/query"]}})
        self.add_agent("by-group", "tools: [read_workspace]")
        toolsets = self.world.store / "toolsets.toolsets.jsonc"
        rest = toolsets.read_text(encoding="utf-8").rstrip().removesuffix("}").rstrip()
        members = ", ".join(f'"{leaf}"' for leaf in MAIL)
        toolsets.write_text(f'{rest},\n  "write_mail": {{"tools": [{members}]}}\n}}\n', "utf-8")
        self.world.agent_doctor("deploy", "--write")

        # The other groups are named like VS Code's own sets, and are left out.
        deployed = {name: GROUPS[name] for name in GROUPS if "_" in name or "~" in name}
        groups = {name: predicted(it) for name, it in (deployed | {"write_mail": MAIL}).items()}
        groups = {name: tools for name, tools in groups.items() if tools}
        with opened(self.world, self.world.workspace) as window:
            found = survey(window)
            self.assert_agree({name: members_of(window, name) for name in groups}, groups)
        agents = {found.names[path]: tools for path, tools in found.main.items()}
        self.assert_agree(agents, {"probe": ["read/readFile", "db/query"], "by-group": []})
