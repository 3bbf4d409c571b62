"""`doctor` on the profiles and logs of the real DeepSeek Harness, and beside dsh-doctor."""

import json
import os
import socket
import tomllib
import unittest
from collections.abc import Callable

from harness import mcp_server
from harness.dsh import DSH_DOCTOR, HARNESS, PNPM, WEB, WEB_PORT, Dsh
from harness.installs import REPOSITORY
from harness.listener import listening
from harness.vscode.install import NODE
from harness.wire import Json, ToolCall
from harness.world import World, write

NEEDS = (NODE, PNPM, HARNESS, DSH_DOCTOR)

CASES = tomllib.loads((REPOSITORY / "tests/support/dsh_cases.toml").read_text(encoding="utf-8"))
PRIVATE = "words that must stay in the log"
DELEGATION = ToolCall("helper", {"description": "Probe", "prompt": PRIVATE})
# It wants an `.npmrc` that the harness does not write, and `zstd` to read logs itself.
ALWAYS_THEIRS = {"E1", "E8"}


def server_row(config: str) -> str:
    return f"- insert: [{{id: db, name: '@deepseek-ai/dsh-mcp-client', config: {config}}}]\n"


def helper_row(tools: str) -> str:
    config = f"{{provider: spawn, toolName: helper, toolFilter: {tools}}}"
    return f"- insert: [{{id: helper, name: '@deepseek-ai/dsh-tool-subagent', config: {config}}}]\n"


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        self.dsh = Dsh(self.world)

    def issues(self) -> list[Json]:
        done = self.world.attempt(os.environ["AGENT_DOCTOR"], "doctor", "capabilities", "--json")
        return list(json.loads(done.stdout)["issues"])


class Fresh(Case):
    """Profiles that the harness made itself."""

    def test_they_have_no_finding(self) -> None:
        self.dsh.create("web")
        self.assertIsNotNone(self.dsh.converse(), self.dsh.output)
        self.assertEqual(self.world.agent_doctor("doctor", "--strict")["issues"], [])

    def test_a_taken_port_stops_the_web(self) -> None:
        self.assertTrue(self.dsh.serves(), self.dsh.output)
        with socket.create_server(("127.0.0.1", WEB_PORT)):
            self.assertEqual([it["code"] for it in self.issues()], ["dsh.port_taken"])
            self.assertFalse(self.dsh.serves())

    def test_the_harness_may_hold_its_own_port(self) -> None:
        with listening(self.world, WEB_PORT, WEB, {}):
            self.assertEqual(self.issues(), [])

    def test_the_suggested_name_of_a_servers_tool_works(self) -> None:
        server = mcp_server.definition("get.item") | {"transport": "stdio", "serverName": "db"}
        write(self.dsh.home / "cordis.patch.yml", server_row(json.dumps(server)))
        model = self.dsh.converse()
        assert model, self.dsh.output
        (name,) = (it for it in model.offered if it.startswith("mcp__"))
        write(self.dsh.profile / "cordis.patch.yml", helper_row("{allow: [mcp__db__get.item]}"))
        self.assertEqual([it["remediation"] for it in self.issues()], [f"write `{name}`"])

    def test_the_installation_is_found_without_path(self) -> None:
        self.dsh.create("web")
        self.world.environment["PATH"] = str(NODE.program("node").parent)
        write(self.dsh.home / "cordis.patch.yml", "- insert: [{id: tools, name: 'cordis:group'}]")
        complaints = [it["code"] for it in self.issues() if it["severity"] != "info"]
        self.assertEqual(complaints, ["dsh.duplicate_id"])

    def test_a_copy_of_each_shipped_preset_has_no_finding(self) -> None:
        self.dsh.create("web")
        shipped = HARNESS.folder / "node_modules" / HARNESS.package / "config/agent-presets"
        for preset in shipped.glob("*/agent.cordis.yml"):
            copy = self.dsh.home / f".agent-presets/my-{preset.parent.name}" / preset.name
            write(copy, preset.read_text(encoding="utf-8"))
        self.assertEqual(self.issues(), [])

    def test_a_bundle_that_the_harness_added_has_no_finding(self) -> None:
        for path, text in CASES["sound"]["files"].items():
            write(self.world.root / path, text)
        kit = self.world.root / "node_modules/kit"
        manifest = json.loads((kit / "package.json").read_text(encoding="utf-8"))
        write(kit / "package.json", manifest | {"name": "kit"})
        self.world.run("dsh", "plugin", "--profile", "headless", "add", "--offline", kit)
        self.assertIsNotNone(self.dsh.converse(), self.dsh.output)
        self.assertEqual(self.issues(), [])

    def test_a_filter_may_name_every_tool_that_is_offered(self) -> None:
        model = self.dsh.converse()
        assert model, self.dsh.output
        names = json.dumps({"allow": sorted(model.offered)})
        write(self.dsh.profile / "cordis.patch.yml", helper_row(names))
        self.assertEqual(self.issues(), [])

    def test_the_logs_of_an_agent_and_its_subagent_are_read(self) -> None:
        server = mcp_server.definition("query", "insert") | {"transport": "stdio"}
        rows = server_row(json.dumps(server | {"serverName": "db"}))
        write(self.dsh.home / "cordis.patch.yml", rows + helper_row("{allow: [mcp__db__query]}"))
        query = ToolCall("mcp__db__query", {"text": PRIVATE})
        insert = ToolCall("mcp__db__insert")
        absent = ToolCall("read", {"file_path": "absent.txt"})
        model = self.dsh.converse([absent, DELEGATION, query, insert])
        self.assertIsNotNone(model, self.dsh.output)
        self.assertEqual(self.issues(), [])

        report = self.world.agent_doctor("doctor", "session", "--all")
        self.assertEqual([session["format"] for session in report["sessions"]], ["dsh", "dsh"])
        calls = (call for session in report["sessions"] for call in session["calls"])
        self.assertEqual(
            {it["tool"]: (it["count"], it["failed"], it["refused"]) for it in calls},
            {"read": (1, 1, 0), "helper": (1, 0, 0), query.name: (1, 0, 0), insert.name: (1, 1, 1)},
        )
        codes = [it["code"] for it in report["issues"]]
        self.assertEqual(codes, ["session.tool_unavailable", "session.tool_failed"])
        self.assertIn("toolFilter", report["issues"][0]["remediation"])
        self.assertNotIn(PRIVATE, json.dumps(report))


class Profiles(Case):
    """One test for each of `CASES`."""

    def lay_out(self, case: Json) -> None:
        files = CASES["sound"]["files"] | case.get("files", {})
        for key, expand in (("patch", str), ("server", server_row), ("filter", helper_row)):
            if key in case:
                files["cordis.patch.yml"] = expand(case[key])
        for path in files.keys() - case.get("absent", []):
            write((self.dsh.profile / path).resolve(), files[path])

    def outcome(self, case: Json) -> str:
        if case.get("real") == "stops the web":
            return "works" if self.dsh.serves() else "stops the web"
        model = self.dsh.converse([DELEGATION] if "filter" in case else [])
        if model is None:
            return "stops"
        self.dsh.output += "".join(model.results)
        return "cannot delegate" if any("Error" in it for it in model.results) else "works"

    def compare(self, case: Json) -> None:
        self.lay_out(case)
        # Before the harness runs, which changes its home.
        issues = self.issues()
        ours = " ".join(issue["code"] for issue in issues)
        expected = {"ours": case.get("ours", ""), "real": case.get("real", "works")}
        seen = {"ours": ours}
        if DSH_DOCTOR.script.exists():
            expected["theirs"] = case.get("theirs", "")
            seen["theirs"] = " ".join(sorted(self.dsh.doctors_complaints() - ALWAYS_THEIRS))
        seen["real"] = self.outcome(case)
        self.assertEqual(seen, expected, self.dsh.output)
        if any(issue["severity"] == "error" for issue in issues):
            self.assertNotEqual(seen["real"], "works")


def comparing(case: Json) -> Callable[[Profiles], None]:
    return lambda test: test.compare(case)


for _name, _case in CASES.items():
    setattr(Profiles, f"test_{_name}", comparing(_case))
