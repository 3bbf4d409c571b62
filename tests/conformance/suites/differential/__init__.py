"""What `agent-doctor access` predicts is what each real host offers, in generated worlds."""

import importlib
import pkgutil
import unittest

from harness.hosts import CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI
from harness.vscode.install import VS_CODE

from . import case

NEEDS = (CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI, *VS_CODE)


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    """The tests of every host that has a module here."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    hosts = case.Differential.__subclasses__()
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, hosts))
