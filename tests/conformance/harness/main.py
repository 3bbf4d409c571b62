"""The command: prepare with the network, then test without it."""

import argparse
import importlib
import pkgutil
import subprocess
import sys
import unittest
from types import ModuleType

import suites

from . import installs, isolation
from .options import Options


def main() -> int:
    args = arguments()
    chosen = [importlib.import_module(f"suites.{name}") for name in args.suites]
    try:
        if args.isolated:
            isolation.enter()
            return test(chosen, args.patterns)
        isolation.require()
        program = installs.build()
        for need in dict.fromkeys(need for suite in chosen for need in suite.NEEDS):
            need.install()
            print(f"Using {need}", file=sys.stderr)
        isolation.restart(
            [*sys.argv, "--isolated"],
            {"AGENT_DOCTOR": str(program), "CONFORMANCE_CACHE": str(installs.CACHE)},
        )
    except (isolation.NotIsolated, OSError, subprocess.CalledProcessError) as error:
        print(f"Nothing was tested: {error}", file=sys.stderr)
        return 2


def arguments() -> argparse.Namespace:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(description="Check agent-doctor against real programs.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(known)}")
    parser.add_argument(
        "-k",
        dest="patterns",
        action="append",
        default=[],
        metavar="TEXT",
        help="only the tests whose full name contains TEXT",
    )
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    Options.declare(parser)
    args = parser.parse_args()
    Options.adopt(args)
    if unknown := [name for name in args.suites if name not in known]:
        parser.error(f"no suite {', '.join(unknown)}; choose from {', '.join(known)}")
    args.suites = args.suites or known
    return args


def test(chosen: list[ModuleType], patterns: list[str]) -> int:
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in patterns] or None
    tests = unittest.TestSuite(loader.loadTestsFromModule(suite) for suite in chosen)
    if not tests.countTestCases():
        print("Nothing was tested: no test has such a name", file=sys.stderr)
        return 2
    return 0 if unittest.TextTestRunner(verbosity=2).run(tests).wasSuccessful() else 1
