"""A scratch Windows under Wine. It is to be used only where there is nothing but loopback."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..installs import on_path

COMPILER = "x86_64-w64-mingw32-gcc"
SOURCES = Path(__file__).parent


def require() -> None:
    for program in ("wine", "wineserver", COMPILER):
        on_path(program)


def windows_path(path: Path) -> str:
    """Wine shows the root of the file system as `Z:`."""
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.prefix = root / "prefix"
        self.system = self.prefix / "drive_c/windows/system32"
        # Debian's `wine` is a script that asks for the 32-bit loader at each start.
        self.loader = shutil.which("wine64", path="/usr/lib/wine") or on_path("wine")
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(root / "home"),
            "TMPDIR": str(root / "tmp"),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            # It is not to ask for Mono or Gecko, nor to make menu entries.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        }

    def boot(self) -> None:
        for folder in ("prefix", "home", "tmp", "temp"):
            (self.root / folder).mkdir()
        # A server that stays saves each program the start of Wine's services.
        self.call("wineserver", "--persistent")
        self.call(self.loader, "wineboot", "--init")
        for name in ("TMP", "TEMP"):
            value = ["/v", name, "/d", windows_path(self.root / "temp"), "/f"]
            self.call(self.loader, "reg", "add", r"HKCU\Environment", *value)
        if not (self.system / "bcryptprimitives.dll").exists():
            self.compile("random.c", "bcryptprimitives.dll", "-shared")

    def compile(self, source: str, name: str, *flags: str) -> None:
        """Build a file of this package into the system folder, which is on `PATH`."""
        command = [COMPILER, "-Wall", "-Werror", "-o", str(self.system / name)]
        subprocess.run([*command, str(SOURCES / source), *flags], check=True)

    def call(self, *command: str) -> None:
        # Services that outlive the command would keep a pipe open.
        quiet = subprocess.DEVNULL
        subprocess.run(command, env=self.environment, stdout=quiet, stderr=quiet, check=True)


@contextmanager
def booted() -> Iterator[Wine]:
    with tempfile.TemporaryDirectory(prefix="wine-", ignore_cleanup_errors=True) as folder:
        wine = Wine(Path(folder).resolve())
        try:
            wine.boot()
            yield wine
        finally:
            # This ends the programs of this prefix, and no others.
            for flag in ("--kill", "--wait"):
                subprocess.run(["wineserver", flag], env=wine.environment, check=False)
