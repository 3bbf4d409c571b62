"""The programs that the suites run, and how to get them."""

import json
import os
import shutil
import subprocess
import sys
import venv
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

REPOSITORY = Path(__file__).resolve().parents[3]
CACHE = Path(os.environ.get("CONFORMANCE_CACHE") or REPOSITORY / "target/conformance").resolve()


class Need(Protocol):
    """Something that a suite needs installed."""

    def install(self) -> None: ...


@dataclass(frozen=True)
class Package(ABC):
    """One version of a package, in a cache folder of its own."""

    package: str
    version: str

    def __str__(self) -> str:
        return f"{self.package}@{self.version}"

    @property
    def folder(self) -> Path:
        return CACHE / f"{self.package.rpartition('/')[2]}-{self.version}"

    def install(self) -> None:
        # Written last, so that an interrupted install is repeated.
        done = self.folder / ".installed"
        if not done.exists():
            self.download()
            done.touch()

    @abstractmethod
    def download(self) -> None: ...


class Npm(Package):
    def program(self, name: str) -> Path:
        return self.folder / "node_modules/.bin" / name

    def download(self) -> None:
        options = ["--prefix", str(self.folder), "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *options, str(self)], check=True)


class PyPI(Package):
    def program(self, name: str) -> Path:
        return self.folder / "bin" / name

    def download(self) -> None:
        venv.create(self.folder, clear=True, symlinks=True, with_pip=True)
        pinned = f"{self.package}=={self.version}"
        subprocess.run([self.program("pip"), "install", "--quiet", pinned], check=True)


class Wheel(Package):
    """A package of PyPI that is downloaded, for something else to install without a network."""

    def download(self) -> None:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--dest", str(self.folder)]
        pinned = f"{self.package}=={self.version}"
        subprocess.run([sys.executable, "-m", "pip", "download", *options, pinned], check=True)


class Conda(Package):
    def program(self, name: str) -> Path:
        return self.folder / "bin" / name

    def download(self) -> None:
        channel = ["--override-channels", "--channel", "conda-forge"]
        options = ["--yes", "--quiet", "--prefix", str(self.folder), *channel]
        pinned = f"{self.package}={self.version}"
        subprocess.run([on_path("micromamba"), "create", *options, pinned], check=True)


@dataclass(frozen=True)
class Chromium:
    """The system's own browser."""

    def __str__(self) -> str:
        return on_path("chromium")

    def install(self) -> None:
        str(self)


def on_path(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise FileNotFoundError(f"{program} is not on PATH")


def build() -> Path:
    """The program under test: `$AGENT_DOCTOR`, else a fresh debug build."""
    if given := os.environ.get("AGENT_DOCTOR"):
        return Path(given).resolve(strict=True)
    command = ["cargo", "build", "--locked", "--message-format=json-render-diagnostics"]
    output = subprocess.run(command, cwd=REPOSITORY, stdout=subprocess.PIPE, check=True).stdout
    built = (json.loads(line).get("executable") for line in output.splitlines())
    return next(Path(path) for path in built if path)
