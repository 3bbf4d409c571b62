"""Cargo for another system than this one."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .installs import REPOSITORY, Conda

WINDOWS = "x86_64-pc-windows-gnu"
MACOS = "aarch64-apple-darwin"


@dataclass(frozen=True)
class Target:
    """What cargo, and any tool that passes its flags on, needs in order to build for a system."""

    flags: tuple[str, ...]
    environment: Mapping[str, str]

    @classmethod
    def of(cls, triple: str) -> "Target":
        """With rustup's standard library for `triple` if it is installed, else with one from source."""
        flags = ("--target", triple)
        if is_installed(triple):
            return cls(flags, os.environ)
        settings = {"RUSTC_BOOTSTRAP": "1", "__CARGO_TESTS_ONLY_SRC_ROOT": str(library(triple))}
        # The release profile aborts on a panic, and cargo leaves that crate out unless it is named.
        return cls((*flags, "-Zbuild-std=std,panic_abort"), {**os.environ, **settings})


def is_installed(triple: str) -> bool:
    return any(Path(rustc("--print", "target-libdir", "--target", triple)).glob("libstd-*"))


def library(triple: str) -> Path:
    """The source of the standard library: the toolchain's own, or else conda-forge's copy."""
    inside = "lib/rustlib/src/rust/library"
    if (own := Path(rustc("--print", "sysroot")) / inside).is_dir():
        return own
    if not shutil.which("micromamba"):
        raise FileNotFoundError(f"no standard library: run `rustup target add {triple}`")
    package = Conda("rust-src", rustc("--version").split()[1])
    package.install()
    return package.folder / inside


def rustc(*args: str) -> str:
    return subprocess.check_output(["rustc", *args], cwd=REPOSITORY, text=True).strip()
