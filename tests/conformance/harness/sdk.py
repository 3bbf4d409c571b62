"""A session with `agent-doctor serve`, held by the official Python MCP SDK."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .installs import PyPI
from .wire import Json
from .world import World

MCP_SDK = PyPI("mcp", "2.4.1")


class Session:
    def __init__(self, calls: IO[str], replies: IO[str]) -> None:
        self._calls, self._replies = calls, replies
        self.tools: dict[str, Json] = {tool["name"]: tool for tool in self._reply()["tools"]}

    def call(self, name: str, /, **arguments: object) -> Json:
        print(json.dumps({"name": name, "arguments": arguments}), file=self._calls, flush=True)
        return self._reply()

    def _reply(self) -> Json:
        if not (line := self._replies.readline()):
            raise AssertionError("the SDK gave up; its error is above")
        reply: Json = json.loads(line)
        return reply


@contextmanager
def serving(world: World, *flags: str) -> Iterator[Session]:
    relay = [MCP_SDK.program("python"), "-I", Path(__file__).with_name("sdk_relay.py")]
    with subprocess.Popen(
        [*map(str, relay), os.environ["AGENT_DOCTOR"], "serve", *flags],
        cwd=world.workspace,
        env=world.environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        assert process.stdin and process.stdout
        yield Session(process.stdin, process.stdout)
