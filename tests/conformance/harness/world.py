"""A scratch home and workspace, and the one way to run a program in them."""

import json
import os
import shlex
import subprocess
import tempfile
import unittest
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .wire import Json

TIMEOUT_SECONDS = 120
GIT_CONFIG = "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n"


class World:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.home = root / "home"
        self.workspace = root / "workspace"
        self.folder = self.workspace  # Where programs are started.
        self.store = self.home / ".copilot/agent-doctor"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        for folder in (self.workspace, root / "tmp"):
            folder.mkdir()
        write(self.home / ".gitconfig", GIT_CONFIG)
        # Hosts look for configuration in parent folders, up to the root of a repository.
        self.run("git", "init")

    @classmethod
    def of(cls, test: unittest.TestCase) -> "World":
        """A new world that is removed when `test` ends."""
        return test.enterContext(scratch())

    def run(
        self,
        *command: str | Path,
        status: int = 0,
        settings: Mapping[str, str] | None = None,
        typed: str = "",
    ) -> str:
        """The output of `command`, which must exit with `status`."""
        done = self.attempt(*command, settings=settings, typed=typed)
        if done.returncode != status:
            raise AssertionError(
                f"{shlex.join(map(str, command))} exited with {done.returncode}, not {status}\n"
                f"{done.stdout}{done.stderr}"
            )
        return done.stdout

    def attempt(
        self, *command: str | Path, settings: Mapping[str, str] | None = None, typed: str = ""
    ) -> subprocess.CompletedProcess[str]:
        """Run `command` with any result. `typed` is its input."""
        return subprocess.run(
            command,
            cwd=self.folder,
            env={**self.environment, **(settings or {})},
            stdin=None if typed else subprocess.DEVNULL,
            input=typed or None,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )

    def agent_doctor(self, *args: str | Path, status: int = 0) -> Json:
        """The JSON report of the program under test."""
        report: Json = json.loads(
            self.run(os.environ["AGENT_DOCTOR"], "--json", *args, status=status)
        )
        return report


@contextmanager
def scratch() -> Iterator[World]:
    with tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as folder:
        yield World(Path(folder).resolve())


def write(path: Path, content: str | Json) -> Path:
    """Write text, or an object as JSON, creating the folders above it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return path
