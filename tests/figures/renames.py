#!/usr/bin/env python3
"""Measure `reconcile`'s renames and merges against labelled pairs. See docs/renames.md."""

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


def proposed(program: Path, folder: Path, server: str) -> Pairs:
    """Onboards the old roster in a scratch home, and reconciles it with the new one."""
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "USERPROFILE": home, "PATH": os.defpath}
        old, new = (folder / f"{server}.{age}.json" for age in ("old", "new"))
        for command in (["init"], ["onboard", server, "--roster", str(old), "--write"]):
            subprocess.check_output([program, *command], cwd=home, env=env)
        reconcile = ["reconcile", "--roster", f"{server}={new}", "--json"]
        report = json.loads(subprocess.check_output([program, *reconcile], cwd=home, env=env))
    return {(pair["from"], pair["to"]) for entry in report["servers"] for pair in entry["renames"]}


def row(name: str, truth: Pairs, found: Pairs) -> str:
    right = len(truth & found)
    precision, recall = (f"{right}/{len(of)} ({right / len(of):.0%})" if of else "-" for of in (found, truth))
    return f"{name:<20}{precision:<20}{recall}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.old.json, NAME.new.json and NAME.pairs.json")
    parser.add_argument("--program", type=Path, default=Path("target/debug/agent-doctor"))
    parser.add_argument("--misses", action="store_true", help="list each wrong and each missed pair")
    args = parser.parse_args()
    servers = sorted(path.name.removesuffix(".pairs.json") for path in args.folder.glob("*.pairs.json"))
    if not servers:
        parser.error(f"{args.folder} holds no .pairs.json file")

    print(f"{'server':<20}{'precision':<20}recall")
    all_truth: Pairs = set()
    all_found: Pairs = set()
    for server in servers:
        truth = labelled(args.folder, server)
        found = proposed(args.program.resolve(), args.folder.resolve(), server)
        all_truth |= truth
        all_found |= found
        print(row(server, truth, found))
        if args.misses:
            for old, new in sorted(truth ^ found):
                print(f"    {'missed' if (old, new) in truth else 'wrong'}: {old} -> {new}")
    print(row("all", all_truth, all_found))


if __name__ == "__main__":
    main()
