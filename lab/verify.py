"""Holds eksgate verify against real applies. It must agree after one, and disagree before one that changes anything."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from batch import ALONE, Outcome, apart, prove_alone, tally
from capture import Run
from eks import Json
from fixes import plans_in
from verdicts import eksgate

RIGHT, FAILED, WRONG = "right", "unapplied", "wrong"


def foretells_change(report: Json) -> bool:
    """Counts only what the account can show: no presumed workload, and nothing that is unknown on a side."""
    rows = report["access"] + [row for row in report["workloads"] if not row["presumed"]]
    return any("unknown" not in (row["before"], row["after"])
               and (row["before"], row["before_via"]) != (row["after"], row["after_via"]) for row in rows)


def prove(binary: str, case: Path, work: Path) -> Outcome:
    run, out, saved = Run(case, work, serves_kubernetes=True), work / "out", work / "report.json"
    out.mkdir()

    def verify() -> tuple[int, str]:
        done = subprocess.run([binary, "verify", "--format", "json", "--timeout", "20s", saved],
                              env=run.env, capture_output=True, text=True, check=False)
        said = json.loads(done.stdout)
        found = [f"{f['message']} ({f['chain'][0]['text']}, {f['chain'][1]['text']})" for f in said["findings"]]
        return done.returncode, "; ".join(found + said["problems"])

    try:
        planned = run.plan(out)
        saved.write_text(eksgate(binary, "check", "--format", "json", "--source", run.root, plans_in(out)).stdout)
        before, _ = verify()
        run.apply(out, planned)
        outcome = json.loads((out / "outcome.json").read_text())
        if outcome.get("apply") != "ok":
            return FAILED, "; ".join(outcome.get("errors", []))[:300]
        after, differences = verify()
        if after:
            return WRONG, f"after the apply: {differences}"
        if foretells_change(json.loads(saved.read_text())) and before != 1:
            return WRONG, f"before the apply its status is {before}"
        return RIGHT, "it disagreed before" if before else "it agreed before"
    finally:
        run.cloud.close()


def main(args: list[str]) -> int:
    if args[0] == ALONE:
        return prove_alone(prove, args[1], args[2])
    binary, cases = str(Path(args[0]).resolve()), [Path(arg).resolve() for arg in args[1:]]
    return int(tally(cases, lambda case: apart(__file__, binary, case, WRONG), (RIGHT, FAILED, WRONG))[WRONG] > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
