"""VS Code without a desktop: code-server, the Node.js that it asks for, and a browser."""

import os
import subprocess
from pathlib import Path

from ..installs import Chromium, Conda, Npm

NODE = Conda("nodejs", "24")
# The only native modules without which the server and its extension host do not start.
COMPILED = ("@vscode/spdlog", "@vscode/native-watchdog")


class CodeServer(Npm):
    @property
    def root(self) -> Path:
        return self.folder / "node_modules" / self.package

    def download(self) -> None:
        # Its own install script would compile a dozen modules that need system libraries.
        editor = self.root / "lib/vscode"
        self.folder.mkdir(parents=True, exist_ok=True)
        npm(self.folder, "install", "--ignore-scripts", str(self))
        for folder in (editor, editor / "extensions"):
            npm(folder, "install", "--ignore-scripts", "--omit=dev")
        npm(editor, "rebuild", *COMPILED)


def npm(folder: Path, *args: str) -> None:
    settings = {
        "PATH": f"{NODE.folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        # Compile against the headers that came with Node.js. Those of libuv lie beside them.
        "npm_config_nodedir": str(NODE.folder),
        "CXXFLAGS": f"-I{NODE.folder / 'include'}",
    }
    command = ["npm", *args, "--prefix", str(folder), "--no-audit", "--no-fund"]
    subprocess.run(command, cwd=folder, env=os.environ | settings, check=True)


CHROMIUM = Chromium()
CODE_SERVER = CodeServer("code-server", "4.139.1")  # With VS Code 1.139.1 and Copilot Chat 0.67.0.
VS_CODE = (CHROMIUM, NODE, CODE_SERVER)
