"""The page of `audit --html` in headless Chromium, and against the command line."""

from .browser import NEEDS
from .commands import Commands
from .search import Search
from .views import Views

__all__ = ["NEEDS", "Commands", "Search", "Views"]
