"""Plans changes to one state of an estate at a time, and checks each with --live alone, and with the others as --state."""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from capture import Run
from changes import without
from eks import Json


def edited(text: str, change: Json) -> str:
    for address in change.get("remove", []):
        text = without(text, address)
    for old, new in change.get("replace", []):
        if old not in text:
            sys.exit(f"{change['unit']}/main.tf has no {old}")
        text = text.replace(old, new)
    return text


def record(run: Run, changes: dict[str, Json], out: Path) -> None:
    """Applies the estate, and writes its states and a plan for each change. No change is applied."""
    run.prepare()
    for folder in ("states", "plans"):
        (out / folder).mkdir(parents=True, exist_ok=True)
    for unit in run.units:
        (out / "states" / f"{unit}.json").write_text(run.tf("show", "-json", unit=unit).stdout)
    for name, change in changes.items():
        source = run.root / change["unit"] / "main.tf"
        applied = source.read_text()
        source.write_text(edited(applied, change))
        if run.tf("plan", "-out=tfplan", "-detailed-exitcode", unit=change["unit"], check=False).returncode != 2:
            sys.exit(f"{name} plans no change:\n{run.tf('plan', '-no-color', unit=change['unit']).stdout}")
        (out / "plans" / f"{name}.json").write_text(run.tf("show", "-json", "tfplan", unit=change["unit"]).stdout)
        source.write_text(applied)


def fault(done: subprocess.CompletedProcess[str], rule: str | None) -> str:
    """What is wrong with a check that should block by a rule, or with none should pass quietly."""
    if done.returncode not in (0, 1):
        return f"exit {done.returncode}: {done.stderr.strip() or json.loads(done.stdout)['problems']}"
    found = [f"{f['severity']} {f['rule']}" for f in json.loads(done.stdout)["findings"] if f["severity"] != "note"]
    is_right = done.returncode == 1 and f"error {rule}" in found if rule else not found
    return "" if is_right else f"found {found or 'nothing'}"


def judge(run: Run, binary: Path, changes: dict[str, Json], out: Path) -> int:
    wrong = 0
    for name, change in changes.items():
        states = [f"--state={out}/states/{unit}.json" for unit in run.units if unit != change["unit"]]
        for way, flags in {"--live": ["--live"], "--state": states}.items():
            command = [str(binary), "check", "--format=json", *flags, f"{out}/plans/{name}.json"]
            said = fault(subprocess.run(command, cwd=out, env=run.env, text=True, capture_output=True, check=False), change.get("blocks"))
            wrong += bool(said)
            print(f"{'wrong' if said else 'right'}: {name} with {way}: {said or change.get('blocks', 'passes quietly')}", flush=True)
    print(f"{2 * len(changes) - wrong} of {2 * len(changes)} checks right")
    return int(wrong > 0)


def main() -> int:
    binary, estate, out = (Path(arg).resolve() for arg in sys.argv[1:])
    changes = tomllib.loads((estate / "changes.toml").read_text())
    with tempfile.TemporaryDirectory() as work:
        run = Run(estate, Path(work))
        try:
            record(run, changes, out)
            return judge(run, binary, changes, out)
        finally:
            run.cloud.close()


if __name__ == "__main__":
    sys.exit(main())
