"""The options of the suites that generate their agents."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from random import SystemRandom
from typing import ClassVar


@dataclass(frozen=True)
class Options:
    seed: int
    agents: int
    corpus: Path | None
    shrink: int
    remember: bool

    _current: ClassVar["Options"]

    @staticmethod
    def declare(parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument_group("the differential and page suites").add_argument
        fresh = SystemRandom().randrange(1_000_000)
        add("--seed", type=int, default=fresh, help="of the first world; by default a fresh one")
        add("--agents", type=int, default=300, metavar="N", help="generate at least N for a host")
        add("--corpus", type=Path, metavar="DIR", help="also try the real agents under DIR")
        add("--shrink", type=int, default=1, metavar="N", help="shrink the first N mismatches")
        add("--remember", action="store_true", help="reuse what a host offered in an earlier run")

    @classmethod
    def adopt(cls, args: argparse.Namespace) -> None:
        cls._current = cls(args.seed, args.agents, args.corpus, args.shrink, args.remember)

    @classmethod
    def current(cls) -> "Options":
        return cls._current
