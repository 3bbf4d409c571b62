#!/usr/bin/env python3
"""Measure `reconcile`'s renames and merges against labelled pairs. See docs/reconcile.md."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

Pairs = set[tuple[str, str]]


def labelled(folder: Path, server: str) -> Pairs:
    pairs = json.loads((folder / f"{server}.pairs.json").read_text(encoding="utf-8"))["pairs"]
    return {(f"{server}/{pair['old']}", f"{server}/{pair['new']}") for pair in pairs}


def proposed(program: Path, folder: Path, server: str) -> tuple[Pairs, Pairs]:
    """All proposals and the sure ones, from onboarding the old roster and reconciling it with the new."""
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "USERPROFILE": home, "PATH": os.defpath}
        old, new = (folder / f"{server}.{age}.json" for age in ("old", "new"))
        for command in (["init"], ["onboard", server, "--roster", str(old), "--write"]):
            subprocess.check_output([program, *command], cwd=home, env=env)
        reconcile = ["reconcile", "--roster", f"{server}={new}", "--json"]
        report = json.loads(subprocess.check_output([program, *reconcile], cwd=home, env=env))
    matches = [pair for entry in report["servers"] for pair in entry["renames"]]
    sure = [pair for pair in matches if pair["sure"]]
    return {(pair["from"], pair["to"]) for pair in matches}, {(pair["from"], pair["to"]) for pair in sure}


def share(part: Pairs, whole: Pairs) -> str:
    count = len(part & whole)
    return f"{count}/{len(whole)} ({count / len(whole):.0%})" if whole else "-"


def row(name: str, truth: Pairs, found: Pairs, sure: Pairs) -> str:
    return f"{name:<20}{share(truth, found):<20}{share(truth, sure):<20}{share(found, truth)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.old.json, NAME.new.json and NAME.pairs.json")
    parser.add_argument("--program", type=Path, default=Path("target/debug/agent-doctor"))
    parser.add_argument("--misses", action="store_true", help="list each wrong and each missed pair")
    args = parser.parse_args()
    servers = sorted(path.name.removesuffix(".pairs.json") for path in args.folder.glob("*.pairs.json"))
    if not servers:
        parser.error(f"{args.folder} holds no .pairs.json file")

    print(f"{'server':<20}{'precision':<20}{'of sure ones':<20}recall")
    all_truth: Pairs = set()
    all_found: Pairs = set()
    all_sure: Pairs = set()
    for server in servers:
        truth = labelled(args.folder, server)
        found, sure = proposed(args.program.resolve(), args.folder.resolve(), server)
        all_truth |= truth
        all_found |= found
        all_sure |= sure
        print(row(server, truth, found, sure))
        if args.misses:
            for old, new in sorted(truth ^ found):
                print(f"    {'missed' if (old, new) in truth else 'wrong'}: {old} -> {new}")
    print(row("all", all_truth, all_found, all_sure))


if __name__ == "__main__":
    main()
