"""What `agent-doctor access` predicts is what each real host offers, in generated worlds."""

import importlib
import pkgutil
import unittest

from . import case

# Each host has a package here.
for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")
HOSTS = case.Differential.__subclasses__()

NEEDS = tuple(need for host in HOSTS for need in host.subject.needs)


def load_tests(loader: unittest.TestLoader, *_: object) -> unittest.TestSuite:
    return unittest.TestSuite(map(loader.loadTestsFromTestCase, HOSTS))
