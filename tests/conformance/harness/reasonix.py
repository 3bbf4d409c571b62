"""A driver of the real Reasonix, whose agents are skills that run as subagents."""

import json
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from .installs import Npm
from .model import Model
from .wire import Json, ToolCall
from .world import World, write

# The `reasonix` package only starts this one.
REASONIX = Npm("@reasonix/cli-linux-x64", "1.38.11")
# The model sees no MCP tool, only this proxy for all of them.
PROXY = "use_capability"
# A row of `subagent list`. Its description may go on for more lines.
OWN_SUBAGENT = re.compile(r"^(\S+) +\[(?:project|custom|global)\b", re.MULTILINE)

PROVIDER = """
[[providers]]
name = "stub"
kind = "openai"
base_url = "{url}/v1"
model = "mock"
api_key_env = "STUB_KEY"
"""


class Reasonix:
    """Reasonix, set up for a user of `world`."""

    program = REASONIX.folder / "node_modules" / REASONIX.package / "bin/reasonix"
    offline = {"REASONIX_TELEMETRY": "0"}

    def __init__(self, world: World) -> None:
        self.world = world
        self.home = Path(world.environment.get("REASONIX_HOME", world.home / ".reasonix"))
        self.output = ""  # What the last conversation printed.

    def attempt(self, *args: str) -> subprocess.CompletedProcess[str]:
        return self.world.attempt(self.program, *args, settings=self.offline)

    def doctor(self) -> Json:
        """The report of `doctor capabilities`, whatever it finds."""
        report: Json = json.loads(self.attempt("doctor", "capabilities", "--json").stdout)
        return report

    def subagents(self, project: Path) -> list[str]:
        """The names that `subagent run` takes in `project`, without the built-in ones."""
        done = self.with_model(Model(), "subagent", "list", "--dir", str(project))
        return OWN_SUBAGENT.findall(done.stdout)

    def converse_as(self, agent: str, calls: Iterable[ToolCall] = ()) -> Model:
        """Run `agent` on a model that makes `calls`. It gets no request if the host refuses."""
        model = Model(calls)
        # An agent that is named `review` otherwise stops after eight calls.
        options = ("--model", "stub", "--max-steps", "200")
        done = self.with_model(model, "subagent", "run", agent, *options, "hi")
        self.output = done.stdout + done.stderr
        if model.offered and model.pending:
            raise AssertionError(f"{agent} ended early:\n{self.output}")
        return model

    def with_model(self, model: Model, *args: str) -> subprocess.CompletedProcess[str]:
        # No variable names a provider, so one is added to the user's config for this run.
        config = self.home / "config.toml"
        own = config.read_text(encoding="utf-8") if config.exists() else ""
        write(self.home / ".env", "STUB_KEY=unused\n")
        with model.serving() as url:
            write(config, own + PROVIDER.format(url=url))
            done = self.attempt(*args)
        write(config, own)
        return done


def proxied(capability: str, arguments: Json) -> ToolCall:
    """The call that reaches `mcp-tool:SERVER/TOOL`, or the built-in `tool:NAME`."""
    return ToolCall(PROXY, {"action": "call", "capability_id": capability, "arguments": arguments})
