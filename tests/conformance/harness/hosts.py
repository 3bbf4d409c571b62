"""Drivers of the real Claude Code, Copilot CLI and Gemini CLI."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar

from .installs import CACHE, Npm
from .model import Model
from .wire import Json, ToolCall, tool_names
from .world import World, write

CLAUDE_CODE = Npm("@anthropic-ai/claude-code", "2.1.358")
COPILOT_CLI = Npm("@github/copilot", "1.0.102")
GEMINI_CLI = Npm("@google/gemini-cli", "0.72.0")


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

    def converse_as(self, agent: str, *args: str, calls: Iterable[ToolCall] = ()) -> Model:
        """Like `converse`, with `agent` making the calls."""
        return self.converse("--agent", agent, *args, calls=calls)

    def offered(self, agent: str) -> set[str]:
        """The tools that the host really gives `agent`."""
        return self.converse_as(agent).offered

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


class GeminiCli(Host):
    """Its agents run only as subagents."""

    program = GEMINI_CLI.program("gemini")
    home_folder = ".gemini"
    agent_suffix = ".md"
    servers_file = ".gemini/settings.json"
    # Otherwise it starts itself a second time, with a larger heap.
    offline = {"GEMINI_CLI_NO_RELAUNCH": "true"}
    # In any other mode, a run without a person hides each tool that would need an approval.
    unattended = ("--approval-mode", "yolo")

    def model_settings(self, url: str) -> Mapping[str, str]:
        return {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "unused",
            "GEMINI_CLI_AUTH_OVERRIDE": "gemini-api-key",
            "GEMINI_MODEL": "gemini-2.5-flash",
        }

    def approving(self, tool: str) -> list[str]:
        return []

    @staticmethod
    def delegation(agent: str, prompt: str = "hi") -> ToolCall:
        return ToolCall("invoke_agent", {"agent_name": agent, "prompt": prompt})

    def converse(
        self, *args: str, calls: Iterable[ToolCall] = (), settings: Mapping[str, str] | None = None
    ) -> Model:
        self.trust()
        return super().converse(*self.unattended, *args, calls=calls, settings=settings)

    def converse_as(self, agent: str, *args: str, calls: Iterable[ToolCall] = ()) -> Model:
        """The model keeps only the requests of `agent`, so none if the host has not loaded it."""
        delegation = self.delegation(agent)
        model = self.converse(*args, calls=[delegation, *calls])
        model.requests = [it for it in model.requests if delegation.name not in tool_names(it)]
        return model

    def extensions(self, *args: str) -> None:
        """Run `gemini extensions`, as a user who agrees when it asks."""
        self.trust()
        self.world.run(self.program, "extensions", *args, settings=self.offline, typed="y\n")

    def trust(self) -> None:
        """Without a person, the host neither runs in nor installs from an untrusted folder."""
        write(self.home / "trustedFolders.json", {str(self.world.root): "TRUST_FOLDER"})

    def acknowledge(self, *agents: Path) -> None:
        """Record what the host does when the user accepts these project agents as they are now."""
        hashes = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in agents}
        write(self.home / "acknowledgments/agents.json", {str(self.world.workspace): hashes})
