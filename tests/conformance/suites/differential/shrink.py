"""Cuts a scene down to what a mismatch needs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from .scene import Agent, Config, Encoding, File, Scene, Syntax


def shrink(scene: Scene, path: str, still_wrong: Callable[[Scene], bool], tries: int) -> Scene:
    """The agent at `path` stays. Each try runs the host, so the boldest cuts come first."""
    done = 0
    while tries > 0:
        cuts = list(smaller(scene, path))
        if done >= len(cuts):
            break
        tries -= 1
        if still_wrong(cuts[done]):
            scene = cuts[done]
        else:
            done += 1
    return scene


def smaller(scene: Scene, path: str) -> Iterator[Scene]:
    def keeping(is_kept: Callable[[File], bool]) -> Iterator[Scene]:
        files = tuple(file for file in scene.files if file.path == path or is_kept(file))
        if files != scene.files:
            yield replace(scene, files=files)

    yield from keeping(lambda file: False)
    yield from keeping(lambda file: not isinstance(file, Agent))
    for other in scene.files:
        yield from keeping(lambda file: file is not other)
    if scene.folder != "workspace":
        yield replace(scene, folder="workspace")
    for index, file in enumerate(scene.files):
        for simpler in simpler_files(file):
            yield replace(scene, files=(*scene.files[:index], simpler, *scene.files[index + 1 :]))
    for variables in without_one(dict(scene.variables), depth=1):
        yield replace(scene, variables=variables)
    for servers in without_one({name: list(it) for name, it in scene.servers.items()}, depth=2):
        yield replace(scene, servers={name: tuple(tools) for name, tools in servers.items()})


def simpler_files(file: File) -> Iterator[File]:
    if (file.encoding, file.newline) != (Encoding.UTF8, "\n"):
        yield replace(file, encoding=Encoding.UTF8, newline="\n")
    if isinstance(file, Agent):
        for header in without_one(list(file.header), depth=1):
            yield replace(file, header=tuple(header))
    if isinstance(file, Config):
        if file.syntax != Syntax.PLAIN:
            yield replace(file, syntax=Syntax.PLAIN)
        for value in without_one(file.value, depth=3):
            yield replace(file, value=value)


def without_one(value: Any, depth: int) -> Iterator[Any]:
    """`value` with one member less, for each member down to `depth`."""
    if depth == 0:
        return
    if isinstance(value, dict):
        for key in value:
            yield {other: it for other, it in value.items() if other != key}
            yield from (value | {key: less} for less in without_one(value[key], depth - 1))
    elif isinstance(value, list):
        for index in range(len(value)):
            yield value[:index] + value[index + 1 :]
