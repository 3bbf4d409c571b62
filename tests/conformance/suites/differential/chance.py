"""Choices in which the usual is likely and the odd is not."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

from harness.wire import Json

from .scene import Config, Encoding, Syntax

T = TypeVar("T")


def happens(dice: Random, probability: float) -> bool:
    return dice.random() < probability


def pick(dice: Random, weights: Mapping[T, float]) -> T:
    return dice.choices(list(weights), list(weights.values()))[0]


def mostly(dice: Random, usual: T, odd: Sequence[T], share: float) -> T:
    """One of `odd` in that share of cases."""
    return dice.choice(odd) if happens(dice, share) else usual


def some(dice: Random, items: Sequence[T], least: int, most: int) -> list[T]:
    return dice.sample(items, min(len(items), dice.randint(least, most)))


def hand_written(dice: Random, path: str, value: Json) -> Config:
    syntax = mostly(dice, Syntax.PLAIN, list(Syntax), 0.2)
    return Config(path, value, syntax, encoding=mostly(dice, Encoding.UTF8, list(Encoding), 0.2))
