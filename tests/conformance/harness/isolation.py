"""A network namespace with only loopback, so that no program under test can call out."""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NoReturn

SIOCSIFFLAGS = 0x8914
IFF_UP = 0x1


class NotIsolated(Exception):
    """Third-party programs would be able to reach the network."""


def require() -> None:
    """Fail before the build and the downloads if this machine cannot isolate."""
    if not shutil.which("unshare"):
        raise NotIsolated("the suites need Linux and its `unshare` command (util-linux)")
    trial = subprocess.run([*unshare(), "true"], capture_output=True, text=True, check=False)
    if trial.returncode:
        raise NotIsolated(f"the suites need a network namespace. {trial.stderr.strip()}")


def restart(argv: Sequence[str], settings: Mapping[str, str]) -> NoReturn:
    """Run the script again in a new namespace, with only `settings`, `PATH` and no input."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    environment = {"PATH": os.environ.get("PATH", os.defpath), **settings}
    os.execvpe("unshare", [*unshare(), sys.executable, *argv], environment)


def enter() -> None:
    """Check that loopback is the only interface, and bring it up."""
    if others := [name for _, name in socket.if_nameindex() if name != "lo"]:
        raise NotIsolated(f"this namespace has more than loopback: {', '.join(others)}")
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))


def unshare() -> list[str]:
    return ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]
