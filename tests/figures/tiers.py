#!/usr/bin/env python3
"""Measure `onboard`'s tiers against the annotations of servers' authors. See docs/servers.md."""

import argparse
import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Verdict:
    tool: str
    labelled_read: bool
    tier: str
    basis: str
    marked: bool
    marked_with_annotations: bool

    @property
    def agrees(self) -> bool:
        return self.labelled_read == (self.tier == "read")


def onboard(program: Path, tools: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The tiers that the program proposes, in a scratch home with an empty store."""
    with tempfile.TemporaryDirectory() as home:
        roster = Path(home, "roster.json")
        roster.write_text(json.dumps({"tools": tools}), encoding="utf-8")
        env = {"HOME": home, "USERPROFILE": home, "PATH": os.defpath}

        def run(*args: str | Path) -> bytes:
            return subprocess.check_output([program, *args, "--json"], cwd=home, env=env)

        run("init")
        proposed: list[dict[str, Any]] = json.loads(run("onboard", "srv", "--roster", roster))["tools"]
        return proposed


def judge(program: Path, roster: Path) -> list[Verdict]:
    """One verdict for each labelled tool, whose tier is reached without its annotations."""
    tools = json.loads(roster.read_text(encoding="utf-8"))["tools"]
    marked = {tool["name"] for tool in onboard(program, tools) if tool["review"]}
    hints = {tool["name"]: tool.pop("annotations", None) or {} for tool in tools}
    return [
        Verdict(
            tool=tool["name"],
            labelled_read=hints[tool["name"]].get("readOnlyHint") is True,
            tier=tool["tier"],
            basis=tool["basis"],
            marked=tool["review"],
            marked_with_annotations=tool["name"] in marked,
        )
        for tool in onboard(program, tools)
        if hints[tool["name"]].keys() & {"readOnlyHint", "destructiveHint"}
    ]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def line(*cells: str) -> str:
    return "".join(f"{cell:<23} " for cell in cells).rstrip()


def row(name: str, verdicts: list[Verdict]) -> str:
    changing = [verdict for verdict in verdicts if not verdict.labelled_read]
    unsafe = [verdict for verdict in changing if not verdict.agrees]
    return line(
        name,
        share(sum(verdict.agrees for verdict in verdicts), len(verdicts)),
        share(len(unsafe), len(changing)),
        share(sum(verdict.marked for verdict in unsafe), len(unsafe)),
        share(sum(verdict.marked_with_annotations for verdict in verdicts), len(verdicts)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds one saved tools/list result a server, as NAME.json")
    parser.add_argument("--program", type=Path, default=Path("target/debug/agent-doctor"))
    parser.add_argument("--misses", action="store_true", help="list each disagreement")
    args = parser.parse_args()
    rosters = sorted(args.folder.glob("*.json"))
    if not rosters:
        parser.error(f"{args.folder} holds no .json file")

    print(line("server", "agreement", "changing, called read", "of those, marked", "marked with annotations"))
    everything: list[Verdict] = []
    for roster in rosters:
        verdicts = judge(args.program.resolve(), roster)
        everything += verdicts
        print(row(roster.stem, verdicts))
        for verdict in verdicts:
            if args.misses and not verdict.agrees:
                mark = "?" if verdict.marked else " "
                print(f"  {mark} {verdict.tool}: {verdict.tier}, {verdict.basis}")
    print(row("all", everything))


if __name__ == "__main__":
    main()
