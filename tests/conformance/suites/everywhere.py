"""One group in one store gives an agent of every host the same tools, and no more."""

from collections.abc import Mapping

from harness.hosts import ClaudeCode, CopilotCli, GeminiCli, Host
from harness.vscode.install import VS_CODE

from . import hosts
from .hosts import prediction
from .hosts.case import definitions
from .hosts.opencode_host import OpenCode1Host, OpenCode2Host
from .hosts.reasonix_host import ReasonixHost
from .vscode import case
from .vscode.prediction import predicted

NEEDS = (*hosts.NEEDS, *VS_CODE)

GROUP = "read_support"
# The server also has `db/drop`.
LEAVES = ("read/readFile", "search/textSearch", "search/fileSearch", "db/query", "db/get.item")
CLIS: Mapping[type[Host], prediction.Prediction] = {
    ClaudeCode: prediction.CLAUDE,
    CopilotCli: prediction.COPILOT,
    GeminiCli: prediction.GEMINI,
    OpenCode1Host: prediction.OPENCODE_1,
    OpenCode2Host: prediction.OPENCODE_2,
    ReasonixHost: prediction.REASONIX,
}


class Everywhere(case.VsCodeCase):
    def test_one_group_in_every_host(self) -> None:
        clis = {kind.__name__.lower(): kind(self.world) for kind in CLIS}
        self.add_agent("vscode")
        for name, host in clis.items():
            host.set_servers(definitions(prediction.USER_SERVERS))
            host.add_agent(name)
        self.world.agent_doctor("init")
        additions = (word for leaf in LEAVES for word in ("--add", leaf))
        self.world.agent_doctor("groups", GROUP, *additions, "--write")
        self.world.agent_doctor("adopt", "--write")
        for name in (*clis, "vscode"):
            self.world.agent_doctor("restrict", name, GROUP, "--write")
        self.world.agent_doctor("check")

        for name, host in clis.items():
            with self.subTest(name):
                self.assertEqual(host.offered(name), CLIS[type(host)].of(LEAVES))
        self.assert_enabled({"vscode": predicted(LEAVES)})
