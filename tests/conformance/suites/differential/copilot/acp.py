"""A client of the Agent Client Protocol, through which editors drive Copilot CLI."""

import json
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from harness.hosts import CopilotCli
from harness.wire import Json
from harness.world import TIMEOUT_SECONDS


class Refused(Exception):
    """The host answered a request with an error."""


class Editor:
    def __init__(self, process: "subprocess.Popen[str]", folder: str) -> None:
        assert process.stdin and process.stdout
        self.process = process
        self.folder = folder
        self.requests: IO[str] = process.stdin
        self.replies: IO[str] = process.stdout

    def call(self, method: str, **params: Any) -> Json:
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=self.requests, flush=True)
        watchdog = threading.Timer(TIMEOUT_SECONDS, self.process.terminate)
        watchdog.start()
        try:
            for message in map(json.loads, self.replies):
                if "error" in message:
                    raise Refused(f"{method}: {message['error']}")
                if "result" in message:
                    return dict(message["result"])
        finally:
            watchdog.cancel()
        raise AssertionError(f"copilot did not answer {method}")

    @contextmanager
    def session(self) -> Iterator[Json]:
        session = self.call("session/new", cwd=self.folder, mcpServers=[])
        yield session
        self.call("session/close", sessionId=session["sessionId"])

    def agent_names(self) -> list[str]:
        with self.session() as session:
            menus = (it["options"] for it in session["configOptions"] if it["id"] == "agent")
            return [option["value"] for menu in menus for option in menu if option["value"]]

    def prompt(self, agent: str) -> bool:
        """Whether the host knows `agent`. A new session keeps out the servers of earlier ones."""
        with self.session() as session:
            at = {"sessionId": session["sessionId"]}
            try:
                self.call("session/set_config_option", **at, configId="agent", value=agent)
            except Refused:
                return False
            self.call("session/prompt", **at, prompt=[{"type": "text", "text": "hi"}])
            return True


@contextmanager
def editing(host: CopilotCli, model_url: str) -> Iterator[Editor]:
    world = host.world
    with subprocess.Popen(
        [host.program, "--acp"],
        cwd=world.folder,
        env={**world.environment, **host.offline, **host.model_settings(model_url)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as process:
        try:
            editor = Editor(process, str(world.folder))
            editor.call("initialize", protocolVersion=1, clientCapabilities={})
            yield editor
        finally:
            process.terminate()
