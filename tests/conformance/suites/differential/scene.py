"""A world as plain data, so that it can be generated, shrunk, saved and built again."""

import hashlib
import json
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from harness import mcp_server
from harness.wire import Json
from harness.world import World, write

# Stand-ins in any text of a scene, which `Scene.build` fills in.
WORLD = "@world@"
SERVERS = f"{WORLD}/servers"
DIGEST = re.compile(r"@sha256:(.*?)@")

# Finds the path in `Agent.marker`.
MARKER = re.compile(r"This is the agent <(.*?)>")


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF8_BOM = "utf-8-sig"
    UTF16 = "utf-16"


class Syntax(StrEnum):
    PLAIN = "plain"
    COMMENT = "comment"
    TRAILING_COMMA = "trailing-comma"
    CUT_SHORT = "cut-short"


@dataclass(frozen=True)
class File:
    """`path` starts with `home/` or `workspace/`."""

    path: str
    encoding: Encoding = field(default=Encoding.UTF8, kw_only=True)
    newline: str = field(default="\n", kw_only=True)

    def text(self) -> str:
        raise NotImplementedError

    def saved(self) -> Json:
        return {"text": self.text().replace("\n", self.newline), "encoding": self.encoding}


@dataclass(frozen=True)
class Text(File):
    content: str

    def text(self) -> str:
        return self.content


@dataclass(frozen=True)
class Program(Text):
    def saved(self) -> Json:
        return super().saved() | {"executable": True}


@dataclass(frozen=True)
class Link(File):
    """A symbolic link to `target`, which is a path like `path`."""

    target: str


@dataclass(frozen=True)
class Agent(File):
    """Each item of `header` is one key with all its lines."""

    header: tuple[str, ...]
    opening: str = "---\n"
    closing: str = "---\n"

    @property
    def marker(self) -> str:
        """The whole body. It shows in the prompt which file the host took."""
        return f"This is the agent <{self.path}>."

    def text(self) -> str:
        keys = "".join(f"{key}\n" for key in self.header)
        return f"{self.opening}{keys}{self.closing}{self.marker}\n"


@dataclass(frozen=True)
class Config(File):
    value: Json
    syntax: Syntax = Syntax.PLAIN

    def text(self) -> str:
        text = json.dumps(self.value, indent=1, ensure_ascii=False)
        match self.syntax:
            case Syntax.COMMENT:
                return f"{{ // A comment.\n{text[1:]}"
            case Syntax.TRAILING_COMMA if self.value:
                return f"{text[:-2]},\n}}"
            case Syntax.CUT_SHORT:
                return text[:-1]
            case _:
                return text


@dataclass(frozen=True)
class Scene:
    files: tuple[File, ...]
    # The tools that each server lists. `server(name)` is the entry that starts one.
    servers: Mapping[str, tuple[Json, ...]] = field(default_factory=dict)
    folder: str = "workspace"  # Where the host and the program are started.
    variables: Mapping[str, str] = field(default_factory=dict)

    @property
    def agents(self) -> list[Agent]:
        return [file for file in self.files if isinstance(file, Agent)]

    def build(self, world: World) -> None:
        def filled(text: str) -> str:
            return text.replace(WORLD, str(world.root))

        def placed(path: str) -> Path:
            (world.root / path).parent.mkdir(parents=True, exist_ok=True)
            return world.root / path

        saved = self.saved()
        for path, file in saved["files"].items():
            placed(path).write_bytes(filled(file["text"]).encode(file["encoding"]))
            if file.get("executable"):
                placed(path).chmod(0o755)
        for path, target in saved.get("links", {}).items():
            placed(path).symlink_to(world.root / target)
        for name, tools in self.servers.items():
            folder = Path(filled(f"{SERVERS}/{name}"))
            write(folder / "tools.json", json.dumps(tools))
            start = f'exec "{sys.executable}" -IS "{mcp_server.__file__}" "@{folder}/tools.json"'
            write(folder / "start", f"#!/bin/sh\n{start}\n").chmod(0o755)
        world.folder = world.root / self.folder
        world.folder.mkdir(parents=True, exist_ok=True)
        world.environment |= {name: filled(value) for name, value in self.variables.items()}

    def saved(self) -> Json:
        """The form that `tests/cli/offers.rs` replays."""
        links = {file.path: file.target for file in self.files if isinstance(file, Link)}
        files = {file.path: file.saved() for file in self.files if not isinstance(file, Link)}

        def digest(stand_in: re.Match[str]) -> str:
            file = files.get(stand_in[1], {"text": "", "encoding": Encoding.UTF8})
            return hashlib.sha256(file["text"].encode(file["encoding"])).hexdigest()

        files = {path: it | {"text": DIGEST.sub(digest, it["text"])} for path, it in files.items()}
        rest = {"servers": self.servers, "folder": self.folder, "variables": self.variables}
        return {"files": files, **({"links": links} if links else {}), **rest}


def digest_of(file: File) -> str:
    """A stand-in for the SHA-256 of `file`, however that shrinks. The file may not hold `WORLD`."""
    return f"@sha256:{file.path}@"


def server(name: str) -> Json:
    """The entry of a config file that starts `Scene.servers[name]`."""
    return {"command": f"{SERVERS}/{name}/start", "args": []}


def tool(name: str, **more: Any) -> Json:
    return {"name": name, "description": "A test tool", "inputSchema": {"type": "object"}, **more}
