"""One window of VS Code: code-server, a headless browser, and our extension inside."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO
from urllib.parse import urlencode

from ..installs import CACHE
from ..world import World, scratch, write
from .install import CHROMIUM, CODE_SERVER, NODE

# Fixed, since the browser keeps VS Code's state by origin. The network namespace is our own.
HOST, PORT = "127.0.0.1", 8139
START_SECONDS, ORDER_SECONDS = 240, 1800
USER_DATA = ".config/Code"  # Where the desktop application has it, below the user's home.
EXTENSION = Path(__file__).with_name("extension")
PRIMED_BROWSER = CACHE / f"{CODE_SERVER.folder.name}-browser"
BROWSER_OPTIONS = (
    "--headless",
    "--window-size=900,600",
    "--force-prefers-reduced-motion",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-logging=stderr",
)


class Window:
    def __init__(self, channel: TextIO) -> None:
        self._channel = channel

    def order(self, name: str, *args: object) -> Any:
        """The result of one of the `ORDERS` in `extension/main.cjs`."""
        print(json.dumps([name, *args]), file=self._channel, flush=True)
        reply = json.loads(self._channel.readline() or '{"fault": "the window has closed"}')
        if "fault" in reply:
            raise AssertionError(f"VS Code could not {name}: {reply['fault']}")
        return reply["value"]


@contextmanager
def opened(world: World, target: Path, *, copilot_answers: bool = False) -> Iterator[Window]:
    """A window on a folder or a `.code-workspace` file, with everything loaded and started.

    Requests go to our extension, which can then `survey`, or to Copilot Chat, for `converse`.
    """
    browser = world.root / "browser"
    if not browser.exists():
        shutil.copytree(primed_browser(), browser)
    with started(world, target, browser, copilot_answers) as window:
        window.order("settle")
        yield window


def primed_browser() -> Path:
    """A browser profile in which Copilot Chat has been enabled, and nothing else has happened.

    The window that enables it is of no use, since its tools answer to other names than usual.
    """
    if not PRIMED_BROWSER.exists():
        with scratch() as world:
            browser = world.root / "browser"
            with started(world, world.workspace, browser, copilot_answers=True) as window:
                window.order("enableCopilot")
                window.order("settle")
            partial = PRIMED_BROWSER.with_name(f"{PRIMED_BROWSER.name}-{os.getpid()}")
            shutil.copytree(browser, partial, ignore=shutil.ignore_patterns("Singleton*"))
            partial.rename(PRIMED_BROWSER)
    return PRIMED_BROWSER


@contextmanager
def started(world: World, target: Path, browser: Path, copilot_answers: bool) -> Iterator[Window]:
    address = world.root / "witness.socket"
    address.unlink(missing_ok=True)
    settings = {
        "WITNESS_SOCKET": str(address),
        "WITNESS_AUTHORITY": f"{HOST}:{PORT}",
        "EXTENSIONS_GALLERY": "{}",
    }
    with ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(str(address), family=socket.AF_UNIX))
        stack.enter_context(running(world, server_command(world, copilot_answers), settings))
        wait_for_server()
        stack.enter_context(running(world, browser_command(target, browser), {}))
        listener.settimeout(START_SECONDS)
        connection = stack.enter_context(listener.accept()[0])
        connection.settimeout(ORDER_SECONDS)
        yield Window(stack.enter_context(connection.makefile("rw", encoding="utf-8")))


def server_command(world: World, copilot_answers: bool) -> list[str]:
    extension = world.root / "extensions/witness"
    shutil.copytree(EXTENSION, extension, dirs_exist_ok=True)
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    if copilot_answers:
        manifest["contributes"]["chatParticipants"] = []
    write(extension / "package.json", manifest)

    # A server takes settings such as `chat.pluginLocations` only from a file of its own.
    # A desktop takes them from the user's.
    machine = world.home / USER_DATA / "Machine/settings.json"
    if not machine.is_symlink():
        machine.parent.mkdir(parents=True, exist_ok=True)
        machine.symlink_to("../User/settings.json")
    return [
        str(NODE.program("node")),
        str(CODE_SERVER.root / "out/node/entry.js"),
        f"--bind-addr={HOST}:{PORT}",
        "--auth=none",
        "--disable-telemetry",
        "--disable-update-check",
        "--disable-workspace-trust",
        f"--user-data-dir={world.home / USER_DATA}",
        f"--extensions-dir={extension.parent}",
        f"--enable-proposed-api={manifest['publisher']}.{manifest['name']}",
    ]


def browser_command(target: Path, profile: Path) -> list[str]:
    query = {
        "folder" if target.is_dir() else "workspace": str(target),
        "payload": json.dumps([["skipWelcome", "true"]]),
    }
    # Chromium refuses to start as root with its sandbox.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    url = f"http://{HOST}:{PORT}/?{urlencode(query)}"
    return [str(CHROMIUM), *BROWSER_OPTIONS, *as_root, f"--user-data-dir={profile}", url]


def wait_for_server() -> None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError), socket.create_connection((HOST, PORT)):
            return
        time.sleep(0.1)
    raise AssertionError("code-server did not start")


@contextmanager
def running(world: World, command: list[str], settings: Mapping[str, str]) -> Iterator[None]:
    """Runs `command` for the length of the block, and ends its children with it."""
    log = world.root / "vscode.log"
    with log.open("ab") as output:
        process = subprocess.Popen(
            command,
            cwd=world.root,
            env={**world.environment, **settings},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield
    except TimeoutError as error:
        ending = log.read_text(encoding="utf-8", errors="replace")[-4000:]
        raise AssertionError(f"VS Code did not answer. Its log ends:\n{ending}") from error
    finally:
        # Politely first, so that the browser saves its state.
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(10)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
