"""Gives programs under Wine a `git`, which is this machine's own behind git.c."""

import shlex
import struct
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from ..world import TIMEOUT_SECONDS, write
from . import Wine, windows_path


@contextmanager
def relayed(wine: Wine, program: Path) -> Iterator[None]:
    """`program` is the Windows program that git may be told to run as a filter."""
    # To git's shell a Windows path is a name without a folder, which it looks for on `PATH`.
    settings = [f"{name}={value}" for name, value in wine.environment.items()]
    start = shlex.join(["env", *settings, wine.loader, str(program)])
    script = write(wine.root / "bin" / windows_path(program), f'#!/bin/sh\nexec {start} "$@"\n')
    script.chmod(0o755)
    path = f"{script.parent}:{wine.environment['PATH']}"

    class Relay(StreamRequestHandler):
        def handle(self) -> None:
            folder, home, *args = map(unix_word, self.rfile.read().decode().split("\0")[:-1])
            done = subprocess.run(
                ["git", *args],
                cwd=folder,
                env={"PATH": path, "HOME": home, "GIT_CONFIG_NOSYSTEM": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
            streams = [struct.pack("<i", len(it)) + it for it in (done.stdout, done.stderr)]
            self.wfile.write(b"".join([struct.pack("<i", done.returncode), *streams]))

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        port = f"-DPORT={server.server_address[1]}"
        wine.compile("git.c", "git.exe", port, "-municode", "-lws2_32")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


def unix_word(word: str) -> str:
    """A path on `Z:`, also in a URL, as Linux spells it. Any other word stays."""
    for drive, root in (("Z:", ""), ("file://Z:", "file://"), ("file:///Z:", "file://")):
        if word.startswith(drive):
            return root + word.removeprefix(drive).replace("\\", "/")
    return word
