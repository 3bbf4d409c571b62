"""Our prediction beside what a host offered."""

import json
from dataclasses import dataclass
from pathlib import Path

from harness.wire import Json
from harness.world import World, scratch

from .scene import Scene
from .subject import Offers, Role, Run, Subject


@dataclass(frozen=True)
class Prediction:
    held: frozenset[str]
    unknown: frozenset[str]


@dataclass(frozen=True)
class Outcome:
    run: Run
    offered: frozenset[str] | None
    predicted: Prediction | None

    @property
    def denied(self) -> frozenset[str]:
        """Offered, though we said no. This is the dangerous kind of mismatch."""
        allowed = self.predicted.held | self.predicted.unknown if self.predicted else frozenset()
        return (self.offered or frozenset()) - allowed

    @property
    def missing(self) -> frozenset[str]:
        return (self.predicted.held if self.predicted else frozenset()) - (self.offered or set())

    @property
    def is_unknown(self) -> bool:
        return bool(self.predicted and self.predicted.unknown)

    @property
    def is_wrong(self) -> bool:
        loads_differ = (self.offered is None) != (self.predicted is None)
        return loads_differ or bool(self.denied or self.missing)

    def __str__(self) -> str:
        where = f"{self.run.path} as {self.run.role}"
        if self.offered is None:
            return f"{where}: the host does not run it"
        if self.predicted is None:
            return f"{where}: the host runs it"
        return f"{where}: also offered {sorted(self.denied)}, not offered {sorted(self.missing)}"


def observe(subject: Subject, scene: Scene, memory: Path | None = None) -> Offers:
    """With `memory`, a host is run only once for one scene."""
    scene = subject.installed(scene)
    key = json.dumps(scene.saved(), sort_keys=True)
    if memory and memory.exists() and (known := json.loads(memory.read_text()))["scene"] == key:
        return {
            Run(path, Role(role)): None if tools is None else frozenset(tools)
            for path, role, tools in known["offers"]
        }
    with scratch() as world:
        scene.build(world)
        offers = subject.observe(world, scene)
    if memory:
        rows = [[*run, None if tools is None else sorted(tools)] for run, tools in offers.items()]
        memory.parent.mkdir(parents=True, exist_ok=True)
        memory.write_text(json.dumps({"scene": key, "offers": rows}))
    return offers


def compare(subject: Subject, scene: Scene, offers: Offers) -> list[Outcome]:
    # A world of its own, so that nothing that the host wrote can inform the prediction.
    with scratch() as world:
        subject.installed(scene).build(world)
        predictions = predict(subject, world, scene)
    return [
        Outcome(run, None if tools is None else subject.compared(tools), predictions.get(run))
        for run, tools in offers.items()
    ]


def predict(subject: Subject, world: World, scene: Scene) -> dict[Run, Prediction]:
    def names(view: Json, usable: bool | None) -> frozenset[str]:
        tools = (it["name"] for it in view["tools"] if it["known"] and it["usable"] is usable)
        return frozenset(tools) - subject.unseen

    def real_path(agent: Json) -> str:
        return str(Path(agent["path"]).resolve().relative_to(world.root))

    root = world.root / subject.root(scene)
    flags = ("--host", subject.name, "--root", root, "--unattended", "--live")
    report = world.agent_doctor("access", *flags)
    return {
        Run(real_path(agent), Role(view["role"])): Prediction(names(view, True), names(view, None))
        for agent in report["agents"]
        for view in agent["views"]
        if view["loaded"] is not False
    }
