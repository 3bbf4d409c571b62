"""Drivers of the real DeepSeek Harness and of dsh-doctor."""

import json
import os
import subprocess
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .installs import CACHE, Npm
from .model import Model
from .vscode.install import NODE
from .wire import ToolCall
from .world import TIMEOUT_SECONDS, World, write

PNPM = Npm("pnpm", "10.34.10")
WEB = ("dsh", "--profile", "web", "--no-open")
WEB_PORT = 3080
# The harness crashes as it starts with the newer releases that its own ranges allow.
CORDIS = {
    "@deepseek-ai/cordis": "4.0.1",
    "@deepseek-ai/cordis-plugin-group": "1.0.1",
    "@deepseek-ai/cordis-plugin-hmr": "1.0.16",
    "@deepseek-ai/cordis-plugin-include": "1.0.6",
    "@deepseek-ai/cordis-plugin-loader": "1.0.2",
    "@deepseek-ai/cordis-plugin-timer": "1.1.3",
}


def path_with(*programs: Path) -> str:
    return os.pathsep.join([*(str(program.parent) for program in programs), os.environ["PATH"]])


class Harness(Npm):
    def download(self) -> None:
        # npm takes many minutes over its peer dependencies.
        manifest = {"dependencies": {self.package: self.version}, "pnpm": {"overrides": CORDIS}}
        write(self.folder / "package.json", manifest)
        options = ["--ignore-scripts", "--config.node-linker=hoisted", "--silent"]
        env = os.environ | {"PATH": path_with(NODE.program("node"))}
        command = [str(PNPM.program("pnpm")), "install", *options]
        subprocess.run(command, cwd=self.folder, env=env, check=True)


@dataclass(frozen=True)
class DshDoctor:
    """Copied from the checkout in `$DSH_DOCTOR`, which the isolated run does not inherit."""

    script: Path = CACHE / "dsh-doctor/dsh-doctor.mjs"

    def __str__(self) -> str:
        if not self.script.exists():
            return "no dsh-doctor: set DSH_DOCTOR to a checkout of moonquake2004/dsh-doctor"
        manifest = json.loads(self.script.with_name("package.json").read_text(encoding="utf-8"))
        return f"dsh-doctor@{manifest['version']}"

    def install(self) -> None:
        if checkout := os.environ.get("DSH_DOCTOR"):
            for name in ("dsh-doctor.mjs", "observer.mjs", "checks.json", "package.json"):
                text = Path(checkout, "plugin", name).read_text(encoding="utf-8")
                write(self.script.with_name(name), text)


HARNESS = Harness("@deepseek-ai/dsh", "0.1.0-rc.8")
DSH_DOCTOR = DshDoctor()


class Dsh:
    """The harness, on the `PATH` of a user of `world`, with its profile `headless`."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.home = world.home / ".dsh"
        self.profile = self.home / "profiles/headless"
        programs = NODE.program("node"), PNPM.program("pnpm"), HARNESS.program("dsh")
        world.environment |= {"PATH": path_with(*programs), "DSH_TELEMETRY_DISABLED": "1"}
        self.output = ""  # What the last conversation printed.

    def create(self, profile: str) -> None:
        """Have the harness make one of the profiles that it ships."""
        self.world.run("dsh", "--profile", profile, "--dump-config")

    def converse(self, calls: Iterable[ToolCall] = ()) -> Model | None:
        """What a model that makes `calls` saw of one prompt, or `None` if the harness failed."""
        model = Model(calls)
        with model.serving() as url:
            settings = {"DEEPSEEK_BASE_URL": f"{url}/v1", "DEEPSEEK_API_KEY": "unused"}
            done = self.world.attempt("dsh", "--profile", "headless", "hi", settings=settings)
        self.output = done.stdout + done.stderr
        return None if done.returncode else model

    def serves(self) -> bool:
        """Whether the profile `web` gets as far as announcing its address."""
        with subprocess.Popen(
            WEB,
            cwd=self.world.folder,
            env=self.world.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ) as web:
            deadline = threading.Timer(TIMEOUT_SECONDS, web.kill)
            deadline.start()
            try:
                for line in web.stdout or ():
                    self.output += line
                    if line.startswith("dsh web: http://"):
                        return True
                return False
            finally:
                deadline.cancel()
                web.kill()

    def doctors_complaints(self) -> set[str]:
        """The checks of dsh-doctor that do not pass, by the first part of their ids."""
        options = ["--json", "--no-catalog", "--env", "--profile", "headless"]
        done = self.world.attempt("node", DSH_DOCTOR.script, *options)
        checks = json.loads(done.stdout)["checks"]
        return {check["id"].partition("-")[0] for check in checks if not check["ok"]}
