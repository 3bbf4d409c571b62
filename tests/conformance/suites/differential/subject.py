"""What the suite needs from one host."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import StrEnum
from random import Random
from typing import ClassVar, NamedTuple

from harness.installs import Need
from harness.world import World

from .scene import Agent, Scene


class Role(StrEnum):
    MAIN = "main"
    SUBAGENT = "subagent"


class Run(NamedTuple):
    """One agent file of a scene, in one role."""

    path: str
    role: Role


# `None` where the host does not run that file in that role.
Offers = dict[Run, frozenset[str] | None]


class Subject(ABC):
    name: ClassVar[str]  # As `--host` spells it.
    needs: ClassVar[Sequence[Need]]
    # Tools that this set-up never shows, whatever the agent has. They are not compared.
    unseen: ClassVar[frozenset[str]]

    @property
    def label(self) -> str:
        """Tells the versions of one host apart, in reports and in the cache."""
        return self.name

    def compared(self, tools: frozenset[str]) -> frozenset[str]:
        """What the host offered, as `access` would name it."""
        return tools - self.unseen

    def installed(self, scene: Scene) -> Scene:
        """`scene` with what every world of this host has, and shrinking may not take away."""
        return scene

    def root(self, scene: Scene) -> str:
        """The folder in which the host is started, or the file that it opens."""
        return scene.folder

    @abstractmethod
    def generate(self, dice: Random) -> Scene:
        """A world with many agents. It may not depend on the program under test."""

    @abstractmethod
    def housing(self, headers: Sequence[Agent]) -> Scene:
        """A world in which the host loads each of these real agents. Paths are bare file names."""

    @abstractmethod
    def observe(self, world: World, scene: Scene) -> Offers:
        """What the real host offers, by the names that `access` prints. `world` has been built from `scene`.

        A run that the host cannot show is left out.
        """
