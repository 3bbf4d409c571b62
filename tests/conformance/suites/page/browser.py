"""Makes a page, and runs one of the steps in `steps.cjs` on it."""

import json
import os
import shutil
from pathlib import Path

from harness.installs import REPOSITORY, Chromium, Npm
from harness.wire import Json
from harness.world import World

PLAYWRIGHT = Npm("playwright-core", "1.64.1")
NEEDS = (Chromium(), PLAYWRIGHT)
FLEET = REPOSITORY / "fixtures/fleet"


def lay_out_sample(world: World) -> None:
    shutil.copytree(FLEET / "home", world.home, dirs_exist_ok=True)
    shutil.copytree(FLEET / "workspace", world.workspace, dirs_exist_ok=True)
    shutil.copytree(FLEET / "store", world.store)


def browse(world: World, step: str, *flags: str | Path, given: Json | None = None) -> Json:
    """What `step` returns for `given`, on the page that `audit` makes with `flags`."""
    page = world.root / "audit.html"
    world.run(os.environ["AGENT_DOCTOR"], "audit", "--html", page, *flags)
    command = ("node", Path(__file__).with_name("browser.cjs"), str(Chromium()), page, step)
    modules = {"NODE_PATH": str(PLAYWRIGHT.folder / "node_modules")}
    result: Json = json.loads(world.run(*command, settings=modules, typed=json.dumps(given or {})))
    return result
