"""The suite on the Windows build under Wine, beside this Linux build. `.ci/windows` builds it."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean

from benchmarks import jumps
from benchmarks.harness import REPEATS, ROOT, agree, print_table
from benchmarks.jumps import Case
from benchmarks.suite import CASES
from hashlife import stats

WINDOWS_PYTHON = ROOT / "build/windows/python"
ROUNDS = min(REPEATS, 2)

# The Windows Python must import the wheel that it has installed. So it can't be given this checkout
# to find the usual probe in, and both Pythons run this script instead.
_JUMP = """
import sys, time, hashlife
hashlife.configure(threads=int(sys.argv[3]))
pattern = hashlife.load(sys.argv[1])
started = time.perf_counter()
population = pattern.advance(int(sys.argv[2])).population
print(time.perf_counter() - started, population)
"""


def _seconds(python: list[str], case: Case, path: Path, threads: int) -> float:
    command = [*python, "-c", _JUMP, str(path), str(case.generations), str(threads)]
    finished = subprocess.run(command, input="", capture_output=True, text=True, cwd=ROOT)
    if finished.returncode:
        raise RuntimeError(f"{python} failed on {case.name}:\n{finished.stderr}")
    seconds, population = finished.stdout.split()
    agree(case.name, case.population, int(population))
    return float(seconds)


def _rows(thread_counts: list[int]) -> Iterator[list[str]]:
    pythons = [sys.executable], [str(WINDOWS_PYTHON), "-P"]  # -P keeps it from importing ROOT
    ratios: dict[int, list[float]] = {threads: [] for threads in thread_counts}
    with jumps.plain_files(CASES) as files:
        for case, path in files:
            row = [case.name]
            for threads in thread_counts:
                rounds = [
                    [_seconds(python, case, path, threads) for python in pythons]
                    for _ in range(ROUNDS)
                ]
                linux, windows = map(min, zip(*rounds, strict=True))
                ratios[threads].append(windows / linux)
                row += [f"{linux:.2f}", f"{windows:.2f} ({windows / linux:.2f})"]
            yield row
    means = (["", f"**{geometric_mean(column):.2f}**"] for column in ratios.values())
    yield ["geometric mean", *(cell for mean in means for cell in mean)]


def main() -> None:
    if not WINDOWS_PYTHON.exists():
        print("\nThere is no Windows build to measure; .ci/windows makes one.")
        return
    thread_counts = sorted({1, stats().threads})
    heads = [f"{system} on {count}" for count in thread_counts for system in ("Linux", "Wine")]
    # Wine shuts down whenever its last program ends, and takes seconds to start again.
    with subprocess.Popen(
        [WINDOWS_PYTHON, "-c", "import sys; print(flush=True); sys.stdin.read()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as idler:
        assert idler.stdout
        idler.stdout.readline()
        print_table(
            "The Windows build (seconds by number of threads, and their ratio to Linux's)",
            ["pattern", *heads],
            _rows(thread_counts),
        )
