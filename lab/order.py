"""Applies ./tfplan, and writes a line for each operation: its first and last event, its kind and its address."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ENGINES = {"terraform", "tofu"}


@dataclass
class Operation:
    kind: str
    address: str
    start: int
    end: int = 0


def operations(events: Iterable[str]) -> list[Operation]:
    found: list[Operation] = []
    position = 0
    for event in map(json.loads, events):
        if event["type"] not in {"apply_start", "apply_complete", "apply_errored"}:
            continue
        position += 1
        kind = "destroy" if event["hook"]["action"] == "delete" else "make"
        address = event["hook"]["resource"]["addr"]
        if event["type"] == "apply_start":
            found.append(Operation(kind, address, position))
            continue
        # The engine keeps one record for an address, so an end may bear the action of a later start.
        running = [o for o in found if o.address == address and not o.end]
        if running:
            min(running, key=lambda o: o.kind != kind).end = position
    for operation in found:
        operation.end = operation.end or position + 1
    return found


def main() -> int:
    case = Path(sys.argv[1])
    engine = json.loads((case / "scenario.json").read_text()).get("engine", "terraform")
    if engine not in ENGINES:
        sys.exit(f"{case.name}: the engine {engine} is not on a command's path")
    applied = subprocess.run([engine, "apply", "-json", "-parallelism=30", "tfplan"],
                             stdout=subprocess.PIPE, text=True, check=False)
    found = operations(line for line in applied.stdout.splitlines() if line.startswith("{"))
    if not found:
        sys.exit(f"{case.name}: nothing was applied:\n{applied.stdout[-3000:]}")
    (case / "order.txt").write_text("".join(f"{o.start} {o.end} {o.kind} {o.address}\n" for o in found))
    return 0


if __name__ == "__main__":
    sys.exit(main())
