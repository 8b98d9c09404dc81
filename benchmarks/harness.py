"""What every benchmark shares: fresh processes, the peers' set-up, and the printed tables.

A benchmark is a module with a `main()`. It measures by `best(probe, ...)`, where a probe is a
top-level function that prepares, times one job, and returns `timed(job)`.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
GOLLY_PATTERNS = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))
REPEATS = int(os.environ.get("BENCHMARK_REPEATS", "3"))
PEER_MEGABYTES = 8000


@dataclass
class Options:
    """What the command line chose; `python -m benchmarks --help` explains them."""

    only: list[str] | None = None
    peers: list[str] | None = None
    threads: list[int] | None = None
    beside: str | None = None
    repeats: int | None = None
    stop_at: float = 10


OPTIONS = Options()


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float  # the process's peak resident size
    answer: Any
    stopped: bool = False  # then there is no answer, and the figures are lower bounds

    @property
    def shown(self) -> str:
        return f"{'over ' * self.stopped}{self.seconds:.{3 if self.seconds < 0.1 else 2}f}"


class StoppedError(TimeoutError):
    def __init__(self, megabytes: float) -> None:
        self.megabytes = megabytes


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    """The seconds that a job takes, and its answer, which must be fit for JSON."""
    started = time.perf_counter()
    answer = job()
    return time.perf_counter() - started, answer


def run(
    command: Sequence[object],
    timeout: float | None = None,
    folder: Path = ROOT,
    /,
    **environment: str,
) -> Measurement:
    """A command's whole time, its peak memory and its output.

    GNU time takes the peak, since a direct child's figure would start from this process's own.
    """
    limit = ["timeout", str(timeout)] if timeout else []
    with tempfile.NamedTemporaryFile("r") as peak:
        seconds, finished = timed(
            lambda: subprocess.run(
                ["time", "-f", "%M", "-o", peak.name, *limit, *map(str, command)],
                capture_output=True,
                text=True,
                errors="replace",
                cwd=folder,
                env=os.environ | environment,
            )
        )
        if timeout and finished.returncode == 124:
            raise StoppedError(int(peak.read().split()[-1]) / 1024)
        if finished.returncode:
            raise RuntimeError(f"{command} failed:\n{finished.stdout}{finished.stderr}")
        return Measurement(seconds, int(peak.read()) / 1024, finished.stdout)


def fastest(measure: Callable[[], Measurement]) -> Measurement:
    runs = (measure() for _ in range(OPTIONS.repeats or REPEATS))
    return min(runs, key=lambda measurement: measurement.seconds)


def once(
    probe: Callable[..., tuple[float, Any]],
    arguments: Sequence[object],
    package_folder: Path = ROOT,
    timeout: float | None = None,
    /,
    **environment: str,
) -> Measurement:
    """`probe(*arguments)` in a fresh process, which imports the package from the folder given."""
    call = json.dumps([probe.__module__, probe.__name__, arguments], default=str)
    command = [sys.executable, "-m", __name__, call]
    process = run(command, timeout, package_folder, PYTHONPATH=str(ROOT), **environment)
    seconds, answer = json.loads(process.answer.splitlines()[-1])
    return Measurement(seconds, process.megabytes, answer)


def best(
    probe: Callable[..., tuple[float, Any]], *arguments: object, **environment: str
) -> Measurement:
    """The fastest of several runs of `probe(*arguments)`, each in a fresh process."""
    return fastest(lambda: once(probe, arguments, ROOT, **environment))


def build_folder(build: str) -> Path:
    """A folder that the package is installed in, or a build of a commit, made on first use."""
    if (Path(build) / "hashlife").is_dir():
        return Path(build).resolve()
    folder = ROOT / "build" / f"commit-{build}"
    if not folder.exists():
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder]
        subprocess.run([*map(str, install), f"git+{ROOT.as_uri()}@{build}"], check=True)
    return folder


def lifetree(layers: int = 1, megabytes: int = PEER_MEGABYTES) -> Any:
    """lifelib at its best. The first use compiles it, so call this before timing."""
    rules = importlib.import_module("lifelib").load_rules("b3s23")
    return rules.lifetree(memory=megabytes, n_layers=layers)


def agree(what: str, *answers: object) -> None:
    if any(answer != answers[0] for answer in answers):
        raise SystemExit(f"The answers for {what} differ: {answers}")


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, a row at a time as they are measured."""
    print(
        f"\n### {title}\n\n| {' | '.join(heads)} |\n|---|{'---:|' * (len(heads) - 1)}", flush=True
    )
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    _module, _name, _arguments = json.loads(sys.argv[1])
    print("\n" + json.dumps(getattr(importlib.import_module(_module), _name)(*_arguments)))
