"""`doctor capabilities` finds all that Reasonix's own doctor finds, in the same folders."""

import json
import os
import unittest
from collections.abc import Sequence

from harness.reasonix import REASONIX, Reasonix
from harness.wire import Json
from harness.world import scratch

from ..differential.scene import File, Scene
from .folders import BROKEN, HEALTHY

NEEDS = (REASONIX,)


class Table(unittest.TestCase):
    """Reasonix alone, so that a failure of `Doctors` is ours."""

    def test_each_folder_gives_its_code(self) -> None:
        for code, mistake, files in BROKEN:
            with self.subTest(mistake):
                self.assertEqual({issue["code"] for issue in theirs(files)}, {code})

    def test_the_healthy_folder_gives_none(self) -> None:
        self.assertEqual(theirs(HEALTHY), [])


class Doctors(unittest.TestCase):
    def test_we_give_each_code_that_reasonix_gives(self) -> None:
        for _, mistake, files in BROKEN:
            with self.subTest(mistake):
                found = ours(files)
                missed = [it for it in theirs(files) if not any(same(it, our) for our in found)]
                self.assertEqual(missed, [], f"We found {found}")

    def test_the_healthy_folder_has_no_error_or_warning(self) -> None:
        self.assertEqual([issue for issue in ours(HEALTHY) if issue["severity"] != "info"], [])


def theirs(files: Sequence[File]) -> list[Json]:
    with scratch() as world:
        Scene(tuple(files)).build(world)
        return list(Reasonix(world).doctor()["issues"])


def ours(files: Sequence[File]) -> list[Json]:
    # A world of its own, since Reasonix's doctor rewrites the user's config.
    with scratch() as world:
        Scene(tuple(files)).build(world)
        # Without its home, nothing would say that Reasonix is in use.
        Reasonix(world).home.mkdir(exist_ok=True)
        done = world.attempt(os.environ["AGENT_DOCTOR"], "doctor", "capabilities", "--json")
        return list(json.loads(done.stdout)["issues"])


def same(their: Json, our: Json) -> bool:
    """Whether both give one code for one name or file, where Reasonix says which."""
    source = their.get("source", "").replace("<reasonix-home>", "~/.reasonix")
    subjects = {"name": their.get("name"), "source": source}
    # Its doctor calls a plugin's agent by the bare name.
    our = our | {"name": our["name"].split(":agent:")[-1]}
    matches = [our.get(key) == value for key, value in subjects.items() if value]
    return their["code"] == our["code"] and (any(matches) or not matches)
