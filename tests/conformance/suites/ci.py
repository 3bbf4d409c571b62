"""The workflows and the GitHub Action as actionlint reads them, and the hook under pre-commit."""

import os
import shutil
import textwrap
import unittest
from pathlib import Path

from harness.installs import REPOSITORY, Conda, PyPI
from harness.world import World, write

ACTIONLINT = Conda("actionlint", "1.7.12")
SHELLCHECK = Conda("shellcheck", "0.11.0")
PRE_COMMIT = PyPI("pre-commit", "4.7.0")
NEEDS = (ACTIONLINT, SHELLCHECK, PRE_COMMIT)

JOB = "jobs:\n  access:\n    runs-on: ubuntu-latest\n    steps:\n"
INPUTS = ("base", "fail-on-gain", "program")
AGENT = "---\ndescription: An agent\ntools: [{}]\n---\nWork.\n"


class Action(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        self.world.run("git", "init")
        shutil.copy(REPOSITORY / "action.yml", self.world.workspace)

    def lint(self, workflow: str, status: int = 0) -> str:
        write(self.world.workspace / ".github/workflows/access.yml", workflow)
        shellcheck = f"-shellcheck={SHELLCHECK.program('shellcheck')}"
        return self.world.run(ACTIONLINT.program("actionlint"), shellcheck, status=status)

    def test_a_workflow_can_use_it(self) -> None:
        use = f"on: pull_request\n{JOB}      - uses: ./\n        with:\n          "
        self.lint(use + "fail-on-gain: true\n")
        self.assertIn("not defined", self.lint(use + "fail-on-loss: true\n", status=1))

    def test_its_steps_are_sound(self) -> None:
        # actionlint reads no steps of an action, so they become those of a workflow.
        steps = (REPOSITORY / "action.yml").read_text().partition("  steps:\n")[2]
        inputs = "".join(f"      {name}: {{type: string}}\n" for name in INPUTS)
        start = f"on:\n  workflow_call:\n    inputs:\n{inputs}{JOB}"
        self.lint(start + textwrap.indent(steps, "  "))
        unquoted = steps.replace('"$GITHUB_OUTPUT"', "$GITHUB_OUTPUT")
        self.assertIn("SC2086", self.lint(start + textwrap.indent(unquoted, "  "), status=1))


class Workflows(unittest.TestCase):
    def test_they_are_sound(self) -> None:
        world = World.of(self)
        folder = shutil.copytree(REPOSITORY / ".github", world.workspace / ".github")
        lint = ACTIONLINT.program("actionlint"), f"-shellcheck={SHELLCHECK.program('shellcheck')}"
        world.run(*lint)
        test = folder / "workflows/test.yml"
        write(test, test.read_text().replace("matrix.system", "matrix.absent"))
        self.assertIn("not defined", world.run(*lint, status=1))

    def test_so_are_the_shell_scripts(self) -> None:
        scripts = (REPOSITORY / name for name in (".ci/run", "tests/macos/cc"))
        World.of(self).run(SHELLCHECK.program("shellcheck"), *scripts)


class PreCommit(unittest.TestCase):
    def test_it_stops_a_commit_of_drift(self) -> None:
        world = World.of(self)
        hooks = write(
            world.root / "hooks/.pre-commit-hooks.yaml",
            (REPOSITORY / ".pre-commit-hooks.yaml").read_text(),
        ).parent
        for words in (["init"], ["add", "."], ["commit", "-m", "Hooks"], ["tag", "v1"]):
            world.run("git", "-C", hooks, *words)
        (hooks / "agent-doctor").symlink_to(Path(os.environ["AGENT_DOCTOR"]))
        world.environment["PATH"] += f"{os.pathsep}{hooks}"

        agent = write(world.workspace / ".github/agents/eng.agent.md", AGENT.format("todo"))
        config = {"repos": [{"repo": str(hooks), "rev": "v1", "hooks": [{"id": "agent-doctor"}]}]}
        write(world.workspace / ".pre-commit-config.yaml", config)
        world.run("git", "init")
        world.agent_doctor("adopt", "--project", "--write")
        world.run(PRE_COMMIT.program("pre-commit"), "install")
        world.run("git", "add", ".")
        world.run("git", "commit", "-m", "Adopt")

        write(agent, AGENT.format("todo, web/fetch"))
        world.run("git", "commit", "-am", "Drift", status=1)
        world.agent_doctor("grant", "eng", "web/fetch", "--write")
        world.run("git", "commit", "-am", "Grant")
