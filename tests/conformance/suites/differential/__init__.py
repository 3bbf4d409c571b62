"""What `agent-doctor access` predicts is what each real host offers, in generated worlds."""

from harness.hosts import CLAUDE_CODE, COPILOT_CLI

NEEDS = (CLAUDE_CODE, COPILOT_CLI)
