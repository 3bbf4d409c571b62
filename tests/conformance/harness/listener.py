"""Third-party servers that listen on a port."""

import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from .world import TIMEOUT_SECONDS, World


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


@contextmanager
def listening(
    world: World, port: int, command: Sequence[str | Path], settings: Mapping[str, str]
) -> Iterator[str]:
    """Run `command`, and give its origin once it accepts connections."""
    env, quiet = {**world.environment, **settings}, subprocess.DEVNULL
    with subprocess.Popen(command, cwd=world.root, env=env, stdout=quiet, stderr=quiet) as server:
        try:
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not accepts(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise AssertionError(f"{command} did not start")
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
