"""VS Code enables exactly the tools that an agent's intent predicts, and its logs can be read."""

from harness.hosts import COPILOT_CLI
from harness.vscode.install import VS_CODE

from .clones import VsCodeClones
from .deploy import VsCodeDeploy
from .hooks import VsCodeHooks
from .intent import VsCodeIntent
from .logs import VsCodeLogs
from .plugins import VsCodePlugins

__all__ = [
    "VsCodeClones",
    "VsCodeDeploy",
    "VsCodeHooks",
    "VsCodeIntent",
    "VsCodeLogs",
    "VsCodePlugins",
]

NEEDS = (*VS_CODE, COPILOT_CLI)
