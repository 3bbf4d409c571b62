"""The test that is the same for every host."""

import json
import sys
import unittest
from collections.abc import Iterable, Iterator
from random import Random
from typing import ClassVar

from harness.installs import CACHE
from harness.options import Options
from harness.wire import Json

from . import corpus
from .compare import Outcome, compare, observe
from .scene import Scene
from .shrink import shrink
from .subject import Subject

LEAST_EXACT, MOST_UNKNOWN = 0.99, 0.02
SHRINK_TRIES = 40


class Differential(unittest.TestCase):
    subject: ClassVar[Subject]

    def setUp(self) -> None:
        self.options = Options.current()

    def test_generated_agents(self) -> None:
        self.judge(self.generated())

    def test_real_agents(self) -> None:
        if not self.options.corpus:
            self.skipTest("no --corpus was given")
        self.judge([("corpus", self.subject.housing(corpus.headers(self.options.corpus)))])

    def generated(self) -> Iterator[tuple[str, Scene]]:
        seed, count = self.options.seed, 0
        while count < self.options.agents:
            scene = self.subject.generate(Random(seed))
            yield f"seed-{seed}", scene
            seed, count = seed + 1, count + len(scene.agents)

    def judge(self, scenes: Iterable[tuple[str, Scene]]) -> None:
        agents, loaded, wrong, denied, unknown = set(), set(), set(), set(), set()
        to_shrink = self.options.shrink
        for label, scene in scenes:
            memory = CACHE / "offers" / self.subject.label / f"{label}.json"
            offers = observe(self.subject, scene, memory if self.options.remember else None)
            for outcome in compare(self.subject, scene, offers):
                agent = (label, outcome.run.path)
                agents.add(agent)
                if outcome.offered is not None:
                    loaded.add(agent)
                if outcome.is_unknown:
                    unknown.add(agent)
                if outcome.denied:
                    denied.add(agent)
                if outcome.is_wrong:
                    wrong.add(agent)
                    print(f"\n{label}: {outcome}", end="", file=sys.stderr)
                    if to_shrink > 0:
                        to_shrink -= 1
                        self.save_find(f"{label}-{to_shrink}", scene, outcome)
        print(
            f"\n{self.subject.label}: {len(agents)} agents, {len(loaded)} run by the host, "
            f"{len(agents - wrong)} exact, "
            f"{len(denied)} offered a tool that we deny, {len(unknown)} with an unknown",
            file=sys.stderr,
        )
        self.assertEqual(len(denied), 0, "agents that were offered a tool that we deny")
        self.assertGreaterEqual(1 - len(wrong) / len(agents), LEAST_EXACT, "share that is exact")
        self.assertLessEqual(len(unknown) / len(agents), MOST_UNKNOWN, "share with an unknown")

    def save_find(self, label: str, scene: Scene, outcome: Outcome) -> None:
        """Writes the smallest scene found, in the form of `fixtures/offers`."""
        last = outcome

        def still_wrong(smaller: Scene) -> bool:
            nonlocal last
            for it in compare(self.subject, smaller, observe(self.subject, smaller)):
                if it.run == outcome.run and it.is_wrong:
                    last = it
                    return True
            return False

        small = shrink(scene, outcome.run.path, still_wrong, SHRINK_TRIES)
        path = CACHE / "finds" / f"{self.subject.label}-{label}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(find(self.subject, small, [last]), indent=1) + "\n")
        print(f"\n  shrunk to {path}", end="", file=sys.stderr)


def find(subject: Subject, scene: Scene, outcomes: Iterable[Outcome]) -> Json:
    """A file of `fixtures/offers`, but for `about`: the host's rule, in one sentence."""
    offers = [
        {**it.run._asdict(), "tools": None if it.offered is None else sorted(it.offered)}
        for it in outcomes
    ]
    start = {"host": subject.name, "root": subject.root(scene), "unseen": sorted(subject.unseen)}
    return start | {"offers": offers} | subject.installed(scene).saved()
