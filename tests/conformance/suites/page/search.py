"""The page's filters against `audit --tool` and `audit --tier`."""

import shlex
import shutil
import sys
import unittest
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random

from harness.options import Options
from harness.wire import Json
from harness.world import World

from . import fleets
from .browser import browse

Filters = Mapping[str, str]
TIERS = ("read", "write_safe", "write", "delete")

#: Each row is one thing in several spellings, all of which must find the same agents.
SYNONYMS = [
    "github/create_issue mcp__github__create_issue github-create_issue mcp_github_create_issue "
    "github_create_issue mcp-tool:github/create_issue create_issue write_github",
    "github/* mcp__github__* mcp__github mcp_github_* github_*",
    "Bash execute/runInTerminal run_shell_command",
]
OTHER_NAMES = (
    "Read read read_file edit execute/* db/get.item mcp__db__get_item query db/* wiki/* ghost/* "
    "wiki/search wiki/frobnicate ghost/haunt novelty ~common read_code write_db_delete"
)
#: No file, group or roster has these tools, but their servers are known.
UNNAMED = "wiki/fresh mcp__github__fresh mcp-tool:db/fresh ghost/fresh wiki/upload_file db/edit"
#: The command knows these, and the page does not.
BEYOND_THE_PAGE = "nowhere/fresh GitHub/create_issue run_in_terminal"


class Search(unittest.TestCase):
    def setUp(self) -> None:
        self.world = World.of(self)
        self.options = Options.current()
        self.random = Random(self.options.seed)

    @cached_property
    def keys(self) -> dict[str, str]:
        """By its path, what the page's address calls each agent: `id`, or `id~2` for a namesake."""
        keys, seen = {}, Counter[str]()
        for agent in self.world.agent_doctor("audit")["agents"]:
            name = agent["id"]
            seen[name] += 1
            keys[agent["path"]] = name if seen[name] == 1 else f"{name}~{seen[name]}"
        return keys

    def compare(self, questions: Sequence[Filters]) -> list[Json]:
        """The page's answers, each of which has been held against the command's."""
        answers: list[Json] = browse(self.world, "ask", given={"questions": questions})["answers"]
        for filters, answer in zip(questions, answers, strict=True):
            with self.subTest(seed=self.options.seed, **filters):
                self.judge(answer, *self.by_command(filters))
        return answers

    def by_command(self, filters: Filters) -> tuple[dict[str, list[str]], set[str]]:
        """The agents that pass, each with its matches, and those that may."""
        tool = f"{filters['server']}/*" if "server" in filters else filters.get("tool")
        flags = [f"--tool={tool}"] if tool else []
        flags += [f"--tier={filters['tier']}"] if "tier" in filters else []
        report = self.world.agent_doctor("audit", *flags)
        sure, undecided = (
            [it for it in report[key] if filters.get("host", it["host"]) == it["host"]]
            for key in ("agents", "undecided")
        )
        matches = {self.keys[it["path"]]: [one["tool"] for one in it["matches"]] for it in sure}
        return matches, {self.keys[it["path"]] for it in undecided}

    def judge(self, answer: Json, matches: Mapping[str, list[str]], undecided: set[str]) -> None:
        yes, perhaps = set(answer["yes"]), set(answer["perhaps"])
        if answer["kind"] in ("known", "none"):
            self.assertEqual((yes, perhaps), (set(matches), undecided))
            for agent, tools in matches.items():
                named, _, more = answer["yes"][agent].partition(" and ")
                if tools:
                    self.assertLessEqual(set(named.split(", ")), set(tools), agent)
                    shown = len(named.split(", ")) + int(more.removesuffix(" more") or 0)
                    self.assertEqual(shown, len(tools), agent)
        elif answer["kind"] == "unnamed":
            self.assertLessEqual(yes, set(matches))
            self.assertLessEqual(set(matches) | undecided, yes | perhaps)
        else:
            self.assertEqual((yes, answer["count"]), (set(), "Not known here"))

    def combined(self, names: Sequence[str], hosts: Sequence[str], count: int) -> list[Filters]:
        choice = self.random.choice
        questions: list[Filters] = [{"tier": tier} for tier in TIERS]
        questions += [{"server": "github"}, {"server": "github", "tier": "delete"}]
        for number in range(count):
            host = {"host": choice(hosts)} if number % 3 == 0 else {}
            questions.append({"tool": choice(names), "tier": choice(TIERS), **host})
        return questions

    def test_every_spelling_on_a_fleet_of_every_host(self) -> None:
        fleets.mixed(self.world, self.random, each=8)
        names = " ".join([*SYNONYMS, OTHER_NAMES]).split()
        questions = [*({"tool": it} for it in names), *self.combined(names, list(fleets.HOSTS), 12)]
        answers = dict(zip(names, self.compare(questions), strict=False))
        self.assertEqual({it["kind"] for it in answers.values()}, {"known"})
        unrestricted = {f"{host}-free" for host in fleets.HOSTS}
        for first, *others in map(str.split, SYNONYMS):
            holders = set(answers[first]["yes"])
            self.assertLessEqual(unrestricted, holders, first)
            self.assertEqual(set(answers[first]["perhaps"]), {"binary", "gone"})
            for name in others:
                self.assertEqual(set(answers[name]["yes"]), holders, name)

    def test_names_that_nothing_lists(self) -> None:
        fleets.mixed(self.world, self.random, each=8)
        fleets.agent(self.world, "claude", "picky", "disallowedTools: mcp__wiki__fresh")
        fleets.agent(self.world, "claude", "wild", "tools: mcp__wiki")
        names = f"{UNNAMED} {BEYOND_THE_PAGE}".split()
        questions = [*({"tool": it} for it in names), {"tool": "wiki/fresh", "tier": "write"}]
        answers = dict(zip(names, self.compare(questions), strict=False))
        self.assertEqual({answers[it]["kind"] for it in UNNAMED.split()}, {"unnamed"})
        self.assertIn("wild", answers["wiki/fresh"]["yes"])
        self.assertIn("picky", answers["wiki/fresh"]["perhaps"])
        expected = {
            name: set(self.by_command({"tool": name})[0]) for name in BEYOND_THE_PAGE.split()
        }
        self.world.folder = self.world.root / "tmp"
        for name, holders in expected.items():
            report = self.world.agent_doctor(*shlex.split(answers[name]["command"])[1:])
            self.assertEqual({it["id"] for it in report["agents"]}, holders, name)
            self.assertTrue(holders, name)

    def test_two_stores_with_a_group_of_one_name(self) -> None:
        fleets.mixed(self.world, self.random, each=3)
        self.world.agent_doctor("adopt", "claude-1", "claude-free", "--project", "--write")
        toolsets = "toolsets.toolsets.jsonc"
        shared = self.world.workspace / ".agent-doctor" / toolsets
        shutil.copyfile(self.world.store / toolsets, shared)
        shared.write_text(shared.read_text().replace("github/create_issue", "db/insert_row"))
        [answer, *_] = self.compare([{"tool": "write_github"}, {"tool": "db/*", "tier": "write"}])
        self.assertIn("db/insert_row", answer["yes"]["claude-free"])
        self.assertIn("github/create_issue", answer["yes"]["vscode-free"])

    def test_real_agents(self) -> None:
        if not self.options.corpus:
            self.skipTest("no --corpus was given")
        fleets.real(self.world, self.options.corpus, self.random)
        agents = self.world.agent_doctor("audit")["agents"]
        odd = sorted({tool for agent in agents for tool in agent["unknown"]})
        names = ["Bash", "github/create_issue", "mcp__github__create_issue", "github/*"]
        names += ["Edit", "search", "github/fresh", *self.random.sample(odd, min(8, len(odd)))]
        hosts = sorted({agent["host"] for agent in agents})
        answers = self.compare([*({"tool": it} for it in names), *self.combined(names, hosts, 6)])
        for name, answer in zip(names[:7], answers, strict=False):
            holders = len(self.by_command({"tool": name})[0])
            print(f"\n{name}: {answer['count']}; by the command {holders}", end="", file=sys.stderr)
