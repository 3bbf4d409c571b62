"""Drivers of the real OpenCode, whose two major versions share a command name and their folders."""

import json
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from .installs import Npm
from .wire import Json, ToolCall
from .world import TIMEOUT_SECONDS, World

# The packages that `opencode-ai` and `@opencode/cli` take their program from.
OPENCODE_1 = Npm("opencode-linux-x64", "1.19.5")
OPENCODE_2 = Npm("@opencode/cli-linux-x64", "2.2.5")

# The second model gets a patch tool in place of `edit` and `write`.
MODEL, GPT_MODEL = "stub/m", "stub/gpt-6"
# An agent of the driver's own, which may delegate whatever the world's rules say.
DELEGATOR = "delegator"
PASSWORD = "unused"
OFFLINE = {
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "npm_config_offline": "true",
}


class Refusal(Exception):
    """The host answered a request with an error."""


@dataclass(frozen=True)
class Loaded:
    """An agent, as the host lists it."""

    name: str
    prompt: str
    runs_as_main: bool  # Whether `run --agent` takes it.
    model: Json | None


@dataclass(frozen=True)
class Api:
    """The server that the host's own interfaces talk to."""

    port: int

    def __call__(self, path: str, body: Json | None = None) -> Any:
        login = b64encode(f"opencode:{PASSWORD}".encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = Request(f"http://127.0.0.1:{self.port}{path}", data, headers)
        try:
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                return json.loads(response.read() or "null")
        except HTTPError as error:
            raise Refusal(f"{path}: {error.code} {error.read().decode()}") from error


class OpenCode(ABC):
    """One version, set up for a user of `world` and the stub model at `url`."""

    package: ClassVar[Npm]
    run_flags: ClassVar[tuple[str, ...]] = ()

    def __init__(self, world: World, url: str) -> None:
        self.world = world
        self.program = self.package.folder / "node_modules" / self.package.package / "bin/opencode"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": "unused"},
            "models": {model.partition("/")[2]: {} for model in (MODEL, GPT_MODEL)},
        }
        delegator = {"mode": "primary", "prompt": DELEGATOR, "permission": {"task": "allow"}}
        config = {
            "provider": {"stub": provider},
            "enabled_providers": ["stub"],
            "agent": {DELEGATOR: delegator},
        }
        self.settings = OFFLINE | {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}

    @staticmethod
    @abstractmethod
    def delegation(agent: str) -> ToolCall:
        """The call with which the main agent starts `agent` and waits for it."""

    @abstractmethod
    def agents(self, api: Api) -> dict[str, Loaded]:
        """Every agent by its name, once the host is ready."""

    @abstractmethod
    def converse(self, api: Api, agent: Loaded) -> None:
        """One prompt in a new session, set up as `run --agent` would."""

    def run(self, agent: str) -> subprocess.CompletedProcess[str]:
        """One prompt from the command line, which takes seconds where `converse` takes a tenth."""
        args = ("run", *self.run_flags, "--title", "Probe", "--agent", agent, "hi")
        return self.world.attempt(self.program, *args, settings=self.settings)

    @contextmanager
    def serving(self) -> Iterator[Api]:
        port, log = free_port(), self.world.root / "tmp/opencode.log"
        command = (str(self.program), "serve", "--hostname", "127.0.0.1", "--port", str(port))
        login = {"OPENCODE_SERVER_PASSWORD": PASSWORD}
        with log.open("wb") as output:
            server = subprocess.Popen(
                command,
                cwd=self.world.folder,
                env=self.world.environment | self.settings | login,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        try:
            await_address(server, log, port)
            yield Api(port)
        finally:
            server.kill()
            server.wait()


class OpenCode1(OpenCode):
    package = OPENCODE_1

    @staticmethod
    def delegation(agent: str) -> ToolCall:
        return ToolCall("task", {"subagent_type": agent, "description": "Probe", "prompt": "hi"})

    def agents(self, api: Api) -> dict[str, Loaded]:
        loaded = (
            Loaded(it["name"], it.get("prompt") or "", it["mode"] != "subagent", it.get("model"))
            for it in api("/agent")
        )
        return {it.name: it for it in loaded}

    def converse(self, api: Api, agent: Loaded) -> None:
        needs_a_person = ("question", "plan_enter", "plan_exit")
        rules = [{"permission": it, "pattern": "*", "action": "deny"} for it in needs_a_person]
        session = api("/session", {"title": "Probe", "permission": rules})["id"]
        prompt = {"agent": agent.name, "parts": [{"type": "text", "text": "hi"}]}
        api(f"/session/{session}/message", prompt)


class OpenCode2(OpenCode):
    package = OPENCODE_2
    run_flags = ("--standalone",)  # Otherwise it leaves a service running.

    @staticmethod
    def delegation(agent: str) -> ToolCall:
        return ToolCall("subagent", {"agent": agent, "description": "Probe", "prompt": "hi"})

    def agents(self, api: Api) -> dict[str, Loaded]:
        # It loads in the background, and a session would start without what is not there yet.
        for _ in ticks():
            if any(it["id"] == DELEGATOR for it in api("/api/agent")["data"]):
                if all(it["status"]["status"] != "pending" for it in api("/api/mcp")["data"]):
                    break
        # A server's tools arrive a tenth of a second after it connects, and nothing says when.
        time.sleep(1)
        return {
            it["id"]: Loaded(it["id"], it.get("system", ""), True, it.get("model"))
            for it in api("/api/agent")["data"]
        }

    def converse(self, api: Api, agent: Loaded) -> None:
        model = {"model": agent.model} if agent.model else {}
        start = {"title": "Probe", "agent": agent.name, **model}
        session = api("/api/session", start)["data"]["id"]
        api(f"/api/session/{session}/prompt", {"text": "hi"})
        api(f"/api/experimental/session/{session}/wait", {})


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def await_address(server: subprocess.Popen[bytes], log: Path, port: int) -> None:
    for _ in ticks():
        if f":{port}" in log.read_text():
            return
        if server.poll() is not None:
            raise Refusal(log.read_text())


def ticks() -> Iterator[None]:
    """Paces a loop that waits for something."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        yield
        time.sleep(0.05)
    raise TimeoutError("OpenCode did not get ready")
