"""Each host offers exactly the tools that an agent's intent predicts."""

from harness.hosts import CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI

from .guard import ClaudeGuard, CopilotGuard
from .intent import ClaudeIntent, CopilotIntent, GeminiIntent
from .launch import ClaudeLaunch
from .plugins import ClaudePlugins, CopilotPlugins, GeminiExtensions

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
]

NEEDS = (CLAUDE_CODE, COPILOT_CLI, GEMINI_CLI)
