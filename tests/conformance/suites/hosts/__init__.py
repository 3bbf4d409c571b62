"""Each host offers exactly the tools that an agent's intent predicts."""

from harness.hosts import CLAUDE_CODE, COPILOT_CLI

from .intent import ClaudeIntent, CopilotIntent
from .plugins import ClaudePlugins, CopilotPlugins

__all__ = ["ClaudeIntent", "ClaudePlugins", "CopilotIntent", "CopilotPlugins"]

NEEDS = (CLAUDE_CODE, COPILOT_CLI)
