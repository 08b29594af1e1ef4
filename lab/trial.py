"""The blind trial: makes seeded changes to working configurations, and plans, applies and checks each."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from capture import Run
from changes import Change, shuffled
from eks import Json
from verdicts import FALSE_BLOCK, MISSED, VERDICTS, WRONG_TABLE, verdict

BASES = Path(__file__).resolve().parent / "bases"
CHANGED_FILE = "main.tf"


def write_case(base: Path, change: Change, case: Path) -> None:
    """Writes the change as a scenario, so that a find can become a test case as it is."""
    shutil.copytree(base, case)
    shutil.copytree(base / "before", case / "config")
    (case / "config" / CHANGED_FILE).write_text(change.text)
    spec = json.loads((base / "scenario.json").read_text()) | {"change": change.what, "plan_args": change.plan_args}
    (case / "scenario.json").write_text(json.dumps(spec, indent=1) + "\n")


def changes_something(plan: Json) -> bool:
    return any(set(resource["change"]["actions"]) - {"no-op", "read"} for resource in plan.get("resource_changes", []))


def attempt(run: Run, case: Path) -> None:
    """Records an outcome, unless Terraform refuses the change or plans nothing for it."""
    run.spec, run.patience = json.loads((case / "scenario.json").read_text()), 150
    try:
        run.cloud.start()
        shutil.copy(case / "config" / CHANGED_FILE, run.root)
        run.tf("get")  # much quicker than init, and the providers stay the same
        if run.plan_as_it_is(case) and changes_something(json.loads((case / "plan.json").read_text())):
            if (run.root / ".terraform/modules").exists():
                shutil.copytree(run.root / ".terraform/modules", case / "config/.terraform/modules")
            run.apply(case, planned=True)
    except subprocess.TimeoutExpired:
        print(f"{case.name}: Terraform did not finish in {run.patience} seconds", flush=True)
    except SystemExit:
        pass  # there is no such version of a module
    finally:
        run.cloud.close()


def record(base: Path, seed: str, count: int, out: Path) -> None:
    """Applies the base once. Each change starts from a copy: of the account by a fork, and of the state and etcd on disk."""
    with tempfile.TemporaryDirectory() as work, tempfile.TemporaryDirectory() as applied:
        run = Run(base, Path(work))
        try:
            run.prepare()
            state = run.tf("state", "list").stdout.splitlines()
        finally:
            run.cloud.close()
        folders = [folder.name for folder in Path(work).iterdir() if folder.is_dir()]
        shutil.copytree(work, applied, symlinks=True, dirs_exist_ok=True)
        done = 0
        for change in shuffled((base / "before" / CHANGED_FILE).read_text(), state, f"{seed} {base.name}"):
            for folder in folders:
                shutil.rmtree(Path(work, folder))
                shutil.copytree(Path(applied, folder), Path(work, folder), symlinks=True)
            write_case(base, change, case := out / f"{base.name}-{done + 1:02}")
            child = multiprocessing.get_context("fork").Process(target=attempt, args=(run, case))
            child.start()
            child.join()
            if child.exitcode:
                sys.exit(f"{case.name}: the lab stopped at: {change.what}")
            if not (case / "outcome.json").exists():
                print(f"{base.name}: no plan to judge for: {change.what}", flush=True)
                shutil.rmtree(case)
            elif (done := done + 1) == count:
                return


def judge(binary: str, out: Path, with_source: bool) -> int:
    counts = Counter[str]()
    for case in sorted(outcome.parent for outcome in out.glob("*/outcome.json")):
        word, detail = verdict(binary, case, case / "config" if with_source else None)
        counts[word] += 1
        print(f"{word}: {case.name}: {json.loads((case / 'scenario.json').read_text())['change']}: {detail}")
    print(f"{counts.total()} changes: " + ", ".join(f"{counts[word]} {word}" for word in VERDICTS))
    return int(not counts or any(counts[word] for word in (MISSED, FALSE_BLOCK, WRONG_TABLE)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="lab/trial", description=__doc__)
    parser.add_argument("eksgate", type=Path)
    parser.add_argument("out", type=Path, help="gets a folder for each change")
    parser.add_argument("bases", type=Path, nargs="*", default=sorted(BASES.iterdir()), help="scenarios with a before/main.tf")
    parser.add_argument("--seed", help="without it, the changes that are already in OUT are judged again")
    parser.add_argument("--each", type=int, default=10, help="the number of changes to each base")
    parser.add_argument("--no-source", action="store_true", help="check the plan alone")
    parser.add_argument("--alone", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_intermixed_args()
    if args.alone:
        record(args.bases[0].resolve(), args.seed, args.each, args.out.resolve())
        return 0
    if args.seed:
        args.out.mkdir(parents=True)
        alone = ["unshare", "--net", "--mount", sys.executable, __file__, "--alone", "--seed", args.seed, "--each", str(args.each), args.eksgate, args.out]
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda base: subprocess.run([*alone, base], check=True), args.bases))
    return judge(str(args.eksgate.resolve()), args.out, not args.no_source)


if __name__ == "__main__":
    sys.exit(main())
