"""Drivers of the real Claude Code and Copilot CLI."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar

from .installs import CACHE, Npm
from .model import Model
from .wire import Json, ToolCall
from .world import World, write

CLAUDE_CODE = Npm("@anthropic-ai/claude-code", "2.1.358")
COPILOT_CLI = Npm("@github/copilot", "1.0.102")


class Host(ABC):
    """One host, set up for a user of `world`."""

    program: ClassVar[Path]
    home_folder: ClassVar[str]
    agent_suffix: ClassVar[str]
    servers_file: ClassVar[str]  # Below the user's home.
    offline: ClassVar[Mapping[str, str]]

    def __init__(self, world: World) -> None:
        self.world = world
        self.home = world.home / self.home_folder
        self.output = ""  # What the last conversation printed.

    @abstractmethod
    def model_settings(self, url: str) -> Mapping[str, str]:
        """The environment that makes the host use the model at `url`."""

    @abstractmethod
    def approving(self, tool: str) -> list[str]:
        """Arguments that let `tool` run with no one there to approve it."""

    @staticmethod
    @abstractmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        """The call with which the main agent starts `agent` and waits for it."""

    def run(self, *args: str | Path, settings: Mapping[str, str] | None = None) -> str:
        return self.world.run(self.program, *args, settings={**self.offline, **(settings or {})})

    def converse(
        self, *args: str, calls: Iterable[ToolCall] = (), settings: Mapping[str, str] | None = None
    ) -> Model:
        """Run one prompt against a model that makes `calls`, and return what that model saw."""
        model = Model(calls)
        with model.serving() as url:
            settings = {**self.model_settings(url), **(settings or {})}
            self.output = self.run("-p", "hi", *args, settings=settings)
        if not model.requests:
            raise AssertionError(f"{self.program.name} did not ask the model:\n{self.output}")
        return model

    def offered(self, agent: str) -> set[str]:
        """The tools that the host really gives `agent`."""
        return self.converse("--agent", agent).offered

    def add_agent(self, name: str, *header: str, folder: Path | None = None) -> Path:
        """Write an agent with further `header` lines, by default among the user's own."""
        lines = ["---", f"name: {name}", "description: A test agent", *header, "---", "Help.", ""]
        path = (folder or self.home / "agents") / f"{name}{self.agent_suffix}"
        return write(path, "\n".join(lines))

    def set_servers(self, servers: Mapping[str, Json]) -> None:
        write(self.world.home / self.servers_file, {"mcpServers": servers})


class ClaudeCode(Host):
    program = CLAUDE_CODE.program("claude")
    home_folder = ".claude"
    agent_suffix = ".md"
    servers_file = ".claude.json"
    offline = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}

    def model_settings(self, url: str) -> Mapping[str, str]:
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "unused",
            # Tool search keeps granted tools out of the request until the model asks for them.
            "ENABLE_TOOL_SEARCH": "false",
        }

    def approving(self, tool: str) -> list[str]:
        return [f"--allowedTools={tool}"]

    @staticmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        # In the foreground, where a subagent has the most tools.
        task = {"description": "Probe", "prompt": prompt, "run_in_background": False}
        return ToolCall("Agent", {"subagent_type": agent, **task})


class CopilotCli(Host):
    program = COPILOT_CLI.program("copilot")
    home_folder = ".copilot"
    agent_suffix = ".agent.md"
    servers_file = ".copilot/mcp-config.json"
    offline = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        # It unpacks itself here, which is too slow to repeat in every scratch home.
        "COPILOT_CACHE_HOME": str(CACHE / f"{COPILOT_CLI.folder.name}-unpacked"),
    }

    def model_settings(self, url: str) -> Mapping[str, str]:
        return {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "mock"}

    def approving(self, tool: str) -> list[str]:
        return ["--allow-all-tools"]

    @staticmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        task = {"name": "probe", "description": "Probe", "prompt": prompt, "mode": "sync"}
        return ToolCall("task", {"agent_type": agent, **task})
