"""OpenCode, whose two major versions read the same files by different rules."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import ClassVar

from harness import opencode
from harness.options import Options
from harness.world import World, scratch

from .. import case
from ..scene import WORLD, Agent, Config, Link, Program, Scene
from ..subject import Offers, Role, Run, Subject
from . import offers, worlds

NPM_PREFIX = "home/.npm-global"
SAMPLE = 3
# `access` names a tool by the key that decides on it in both versions.
PERMISSIONS = {
    **dict.fromkeys(("write", "patch", "apply_patch"), "edit"),
    "shell": "bash",
    "subagent": "task",
}


class OpenCode(Subject):
    name = "opencode"
    host: ClassVar[type[opencode.OpenCode]]
    published_as: ClassVar[str]  # The package that users install.

    @property
    def major(self) -> int:
        return int(self.host.package.version.partition(".")[0])

    @property
    def label(self) -> str:
        return f"{self.name}-{self.major}"

    def compared(self, tools: frozenset[str]) -> frozenset[str]:
        return super().compared(frozenset(PERMISSIONS.get(tool, tool) for tool in tools))

    def installed(self, scene: Scene) -> Scene:
        """A stand-in for a global install, which shows the version where the host is absent."""
        package = f"{NPM_PREFIX}/lib/node_modules/{self.published_as}"
        manifest = {"name": self.published_as, "version": self.host.package.version}
        files = (
            Config(f"{package}/package.json", manifest),
            Program(f"{package}/bin/opencode", "#!/bin/sh\nexit 1\n"),
            Link(f"{NPM_PREFIX}/bin/opencode", f"{package}/bin/opencode"),
        )
        path = {"PATH": f"{WORLD}/{NPM_PREFIX}/bin:/usr/bin:/bin"}
        return replace(scene, files=(*scene.files, *files), variables={**scene.variables, **path})

    def generate(self, dice: Random) -> Scene:
        return worlds.generate(dice, self.major)

    def housing(self, headers: Sequence[Agent]) -> Scene:
        return worlds.housing(headers)

    def observe(self, world: World, scene: Scene) -> Offers:
        return offers.observe(self.host, world, scene)

    def main_offers_both_ways(self) -> tuple[Offers, Offers]:
        """What some main agents get from the server, and from `run --agent`."""
        scene = self.installed(self.generate(Random(Options.current().seed)))
        # `run` of version 2 does not wait for MCP servers.
        scene = replace(scene, servers={}) if self.major == 2 else scene
        with scratch() as world:
            scene.build(world)
            served = self.observe(world, scene)
            main = [it for it in scene.agents if Run(it.path, Role.MAIN) in served][:SAMPLE]
            by_command = offers.by_command(self.host, world, main)
        return {run: served[run] for run in by_command}, by_command


class OpenCode1(OpenCode):
    host = opencode.OpenCode1
    published_as = "opencode-ai"
    needs = (host.package,)
    unseen = frozenset(
        {
            "question",  # Needs a person.
            "websearch",  # Only with the makers' own provider, or by a variable.
            *("lsp", "plan_exit", "execute"),  # Experiments, each behind a variable.
            # No server here has resources.
            *("list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"),
        }
    )


class OpenCode2(OpenCode):
    host = opencode.OpenCode2
    published_as = "@opencode/cli"
    needs = (host.package,)
    unseen = frozenset(
        {
            "execute",  # Only bundles other tools, which are compared.
            "experimental_image_generate",  # Needs an image model.
        }
    )


class OpenCode1Differential(case.Differential):
    subject: ClassVar[OpenCode] = OpenCode1()

    def test_the_server_offers_what_the_command_does(self) -> None:
        self.assertEqual(*self.subject.main_offers_both_ways())


class OpenCode2Differential(case.Differential):
    subject: ClassVar[OpenCode] = OpenCode2()

    def test_the_server_offers_what_the_command_does(self) -> None:
        self.assertEqual(*self.subject.main_offers_both_ways())
