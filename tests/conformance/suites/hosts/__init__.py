"""Each host offers exactly the tools that an agent's intent predicts."""

from harness.hosts import CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI
from harness.opencode import OPENCODE_1, OPENCODE_2
from harness.reasonix import REASONIX

from .guard import ClaudeGuard, CopilotGuard
from .intent import ClaudeIntent, CopilotIntent, GeminiIntent
from .launch import ClaudeLaunch
from .opencode import OpenCode1Intent, OpenCode2Intent
from .plugins import ClaudePlugins, CopilotPlugins, GeminiExtensions
from .reasonix import ReasonixIntent, ReasonixPlugins

__all__ = [
    "ClaudeGuard",
    "ClaudeIntent",
    "ClaudeLaunch",
    "ClaudePlugins",
    "CopilotGuard",
    "CopilotIntent",
    "CopilotPlugins",
    "GeminiExtensions",
    "GeminiIntent",
    "OpenCode1Intent",
    "OpenCode2Intent",
    "ReasonixIntent",
    "ReasonixPlugins",
]

NEEDS = (CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI, OPENCODE_1, OPENCODE_2, REASONIX)
