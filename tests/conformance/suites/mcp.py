"""The MCP project's reference servers are listed, tiered, granted and then found unchanged."""

import unittest
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from harness.installs import Npm, PyPI
from harness.listener import free_port, listening
from harness.wire import Json
from harness.world import World, write

FILESYSTEM = Npm("@modelcontextprotocol/server-filesystem", "2026.8.31")
MEMORY = Npm("@modelcontextprotocol/server-memory", "2026.8.31")
EVERYTHING = Npm("@modelcontextprotocol/server-everything", "2026.8.31")
GIT = PyPI("mcp-server-git", "2026.10.19")
NEEDS = (FILESYSTEM, MEMORY, EVERYTHING, GIT)

SECRET = "planted-in-the-config"


@dataclass(frozen=True)
class Tools:
    """All the tools of a server, by what they do. Names are separated by spaces."""

    reads: str
    writes: str
    deletes: str = ""
    # Their names leave it open, so any tier will do.
    unclear: str = ""


FILESYSTEM_TOOLS = Tools(
    reads="directory_tree get_file_info list_allowed_directories list_directory "
    "list_directory_with_sizes read_file read_media_file read_multiple_files read_text_file "
    "search_files",
    writes="create_directory edit_file move_file write_file",
)
MEMORY_TOOLS = Tools(
    reads="read_graph search_nodes",
    writes="add_observations create_entities create_relations",
    deletes="delete_entities delete_observations delete_relations",
    unclear="open_nodes",
)
GIT_TOOLS = Tools(
    reads="git_branch git_diff git_diff_staged git_diff_unstaged git_log git_show git_status",
    writes="git_add git_checkout git_commit git_create_branch git_reset",
)
EVERYTHING_TOOLS = Tools(
    reads="echo get-annotated-message get-env get-resource-links get-resource-reference "
    "get-structured-content get-sum get-tiny-image",
    writes="gzip-file-as-resource toggle-simulated-logging toggle-subscriber-updates",
    unclear="simulate-research-query trigger-long-running-operation",
)


class Onboarding(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        write(
            self.world.workspace / ".github/agents/eng.agent.md",
            "---\nname: eng\ndescription: An agent\ntools: []\n---\n",
        )
        self.world.agent_doctor("adopt", "--write")

    def test_filesystem(self) -> None:
        program = FILESYSTEM.program("mcp-server-filesystem")
        self.over_stdio("files", FILESYSTEM_TOOLS, program, "${workspaceFolder}")

    def test_memory(self) -> None:
        self.over_stdio("memory", MEMORY_TOOLS, MEMORY.program("mcp-server-memory"))

    def test_git(self) -> None:
        self.over_stdio("git", GIT_TOOLS, GIT.program("mcp-server-git"), "--repository", ".")

    def test_everything_over_stdio(self) -> None:
        self.over_stdio("everything", EVERYTHING_TOOLS, EVERYTHING.program("mcp-server-everything"))

    def test_everything_over_streamable_http(self) -> None:
        self.over_network("http", f"{self.serve_everything('streamableHttp')}/mcp")

    def test_everything_over_sse(self) -> None:
        self.over_network("sse", f"{self.serve_everything('sse')}/sse")

    def over_stdio(self, name: str, tools: Tools, program: Path, *args: str) -> None:
        env = {"API_KEY": SECRET}
        self.onboard(name, tools, {"command": str(program), "args": list(args), "env": env})
        self.assertEqual(processes_in(self.world.workspace), [])

    def over_network(self, transport: str, url: str) -> None:
        entry = {"type": transport, "url": url, "headers": {"X-Api-Key": SECRET}}
        self.onboard("everything", EVERYTHING_TOOLS, entry)

    def onboard(self, name: str, tools: Tools, entry: Json) -> None:
        world = self.world
        write(world.workspace / ".vscode/mcp.json", {"servers": {name: entry}})
        report = world.agent_doctor("onboard", name, "--write")
        tiers = {tool["name"]: tool["tier"] for tool in report["tools"]}
        self.assert_tiers(tiers, tools)

        world.agent_doctor("grant", "eng", f"read_{name}", "--write")
        agent = (world.workspace / ".github/agents/eng.agent.md").read_text(encoding="utf-8")
        reads = sorted(f"{name}/{tool}" for tool, tier in tiers.items() if tier == "read")
        listed = agent.partition("[")[2].partition("]")[0].replace(",", " ").split()
        self.assertEqual(listed, reads)

        servers = world.agent_doctor("reconcile", "--live")["servers"]
        (live,) = (server for server in servers if server["name"] == name)
        found = (live["state"], live["new"], live["gone"], live["renames"])
        self.assertEqual(found, ("available", [], [], []))

        history = world.run("git", "-C", world.store, "log", "--patch")
        for private in (SECRET, entry.get("command") or entry["url"]):
            self.assertNotIn(private, history)

    def assert_tiers(self, tiers: dict[str, str], tools: Tools) -> None:
        changing = {"write_safe", "write", "delete"}
        allowed = {
            **dict.fromkeys(tools.reads.split(), {"read"}),
            **dict.fromkeys(tools.writes.split(), changing),
            **dict.fromkeys(tools.deletes.split(), {"delete"}),
            **dict.fromkeys(tools.unclear.split(), {"read", *changing}),
        }
        self.assertCountEqual(tiers, allowed)
        wrong = {name: tier for name, tier in tiers.items() if tier not in allowed[name]}
        self.assertEqual(wrong, {})

    def serve_everything(self, transport: str) -> str:
        """Start the server, which listens on every interface: here that is loopback alone."""
        port = free_port()
        program = (EVERYTHING.program("mcp-server-everything"), transport)
        return self.enterContext(listening(self.world, port, program, {"PORT": str(port)}))


def processes_in(folder: Path) -> list[str]:
    """The ids of the processes that run in `folder`."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if link.readlink() == folder:
                found.append(link.parent.name)
    return found
