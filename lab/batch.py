"""Proves something of many cases, each in namespaces of its own, and counts the outcomes."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# One word, and what there is to say about it.
Outcome = tuple[str, str]
ALONE = "--alone"


def apart(script: str, binary: str, case: Path, failure: str) -> Outcome:
    """Has a script call prove_alone for a case. If the lab itself stops, the outcome is the failure."""
    command = [shutil.which("unshare") or "unshare", "--net", "--mount", sys.executable, script, ALONE, binary, str(case)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    word, _, detail = done.stdout.strip().partition(" ")
    return (word, detail) if done.returncode == 0 else (failure, f"the lab stopped: {done.stderr.strip()[-300:]}")


def prove_alone(prove: Callable[[str, Path, Path], Outcome], binary: str, case: str) -> int:
    with tempfile.TemporaryDirectory() as work:
        print(*prove(binary, Path(case), Path(work)))
    return 0


def tally(cases: Sequence[Path], outcome_of: Callable[[Path], Outcome], words: Sequence[str]) -> Counter[str]:
    counts = Counter[str]()
    with ThreadPoolExecutor(2) as pool:
        for case, (word, detail) in zip(cases, pool.map(outcome_of, cases), strict=True):
            counts[word] += 1
            print(word, case.name, detail, flush=True)
    print(f"{len(cases)} cases: " + ", ".join(f"{counts[word]} {word}" for word in words))
    return counts
