"""Beyond the suite: other algorithms and rules, small calls, threads, Ctrl-C, scaling."""

import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import hashlife
from benchmarks import harness, jumps, suite
from benchmarks.harness import Measurement, agree, best, fastest, print_table, timed

DEMONOID_PERIOD = jumps.Case(suite.SELF_CONSTRUCTING[1].source, 2**21)
OTHER_RULES = ["B36/S23", "B3/S2-i34q", "B2-a/S12"]


def _single_steps(engine: str, rle: str, count: int) -> tuple[float, Any]:
    start = hashlife.loads(rle) if engine == "ours" else harness.lifetree().pattern(rle)

    def job() -> int:
        pattern: Any = start
        for _ in range(count):
            pattern = pattern.advance(1)
        return int(pattern.population)

    return timed(job)


def _jump(name: str, generations: int) -> tuple[float, Any]:
    hashlife.configure(threads=1)
    pattern = hashlife.load(name)
    return timed(lambda: pattern.advance(generations).population > 0)


def _slowest_ctrl_c(job_name: str) -> tuple[float, Any]:
    """The longest wait from the signal to KeyboardInterrupt, over moments through a long call."""
    chaos = hashlife.soup(8192, 8192, seed=1, rule="B34/S34")
    large = hashlife.soup(8192, 8192, seed=1)
    text = hashlife.dumps(large)
    jobs: dict[str, Callable[[], object]] = {
        "advance": lambda: chaos.advance(10**6),
        "loads": lambda: hashlife.loads(text),
        "dumps": lambda: hashlife.dumps(large),
        "census": lambda: hashlife.census(large),
        "raster": lambda: hashlife.raster(large, (1, 1, 8190, 8190), size=(4096, 4096)),
    }
    sent, waits = [], []
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it

    def interrupt() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    for tenths in range(1, 12):
        with suppress(KeyboardInterrupt):
            threading.Timer(tenths / 10, interrupt).start()
            while True:
                jobs[job_name]()
        waits.append(time.perf_counter() - sent[-1])
    return max(waits), hashlife.stats().memory >> 20


def _versus(job: str, peer: str, theirs: Measurement, ours: Measurement) -> list[str]:
    if theirs.answer is not None:
        agree(job, theirs.answer, ours.answer)
    return [
        job,
        peer,
        f"{theirs.seconds:.3f}",
        f"{ours.seconds:.3f}",
        f"{theirs.seconds / ours.seconds:.2f}x",
    ]


def _streamlife(path: Path, generations: int) -> Measurement:
    return fastest(partial(jumps.PEERS["StreamLife"], path, generations))


def _beside_peers() -> Iterator[list[str]]:
    with jumps.plain_files([suite.LARGE_SOUP, *suite.SELF_CONSTRUCTING]) as files:
        for case, path in files:
            ours = jumps.ours(path, case.generations)
            if case is suite.LARGE_SOUP:
                yield _versus(
                    case.name,
                    "QuickLife",
                    fastest(partial(jumps.golly, path, case.generations, quick=True)),
                    ours,
                )
            else:
                yield _versus(case.name, "StreamLife", _streamlife(path, case.generations), ours)
    with jumps.plain_files([DEMONOID_PERIOD]) as [(case, path)]:
        theirs, ours = _streamlife(path, case.generations), jumps.ours(path, case.generations)
        job = f"{case.name}, a whole period ({theirs.megabytes:.0f} and {ours.megabytes:.0f} MB)"
        yield _versus(job, "StreamLife", theirs, ours)
    with tempfile.TemporaryDirectory() as folder:
        for rule in OTHER_RULES:
            path = jumps.soup_file(Path(folder) / "soup.rle", 512, rule)
            yield _versus(
                f"512x512 soup, {rule}, 1024 generations",
                "Golly",
                fastest(partial(jumps.golly, path, 1024)),
                jumps.ours(path, 1024),
            )
    for name, pattern, count in [
        ("gosper-gun", hashlife.load("gosper-gun"), 20_000),
        ("256x256 soup", hashlife.soup(256, 256, seed=1), 2000),
    ]:
        rle = hashlife.dumps(pattern.replace(name=None, comments=()))
        theirs, ours = (best(_single_steps, engine, rle, count) for engine in ("lifelib", "ours"))
        yield _versus(f"{name}, {count:,} single steps", "lifelib", theirs, ours)
        if build := harness.OPTIONS.beside:
            package = harness.build_folder(build)
            other = fastest(partial(harness.once, _single_steps, ["ours", rle, count], package))
            yield _versus("the same", build, other, ours)


def _alone() -> Iterator[list[str]]:
    command = [sys.executable, "-m", "hashlife", "run", "gosper-gun", "-g", "1e9"]
    yield [
        "`hashlife run gosper-gun -g 1e9`, whole",
        f"{fastest(lambda: harness.run(command)).seconds:.3f} s",
    ]
    loop = best(_single_steps, "ours", hashlife.dumps(hashlife.load("gosper-gun")), 10**6)
    yield ["a million single steps of the gun", f"{loop.seconds:.1f} s, {loop.megabytes:.0f} MB"]
    with jumps.plain_files(suite.CASES) as files:
        ratios = [
            jumps.ours(path, case.generations, 8).seconds
            / jumps.ours(path, case.generations, 2).seconds
            for case, path in files
        ]
    yield [
        "the suite with 8 threads, over its time with 2",
        f"mean {geometric_mean(ratios):.2f}x, worst {max(ratios):.2f}x",
    ]
    for job in "advance", "loads", "dumps", "census", "raster":
        slowest = best(_slowest_ctrl_c, job)
        yield [
            f"slowest Ctrl-C in `{job}`",
            f"{slowest.seconds:.3f} s, store at {slowest.answer} MB",
        ]


def _scaling() -> Iterator[list[str]]:
    chaotic = str(harness.GOLLY_PATTERNS / "Life/Puffers/line-puffer-unstable.rle")
    for name, powers in ("gosper-gun", [3, 9, 100, 1000]), (chaotic, [3, 4, 5, 6]):
        for power in powers:
            jump = best(_jump, name, 10**power)
            yield [Path(name).stem, f"10^{power}", f"{jump.seconds:.3f}", f"{jump.megabytes:.0f}"]


def main() -> None:
    print_table(
        "Other contests (seconds)", ["job", "peer", "theirs", "ours", "ratio"], _beside_peers()
    )
    print_table("Small calls, many threads and Ctrl-C", ["job", "measured"], _alone())
    print_table(
        "Time by generations (one thread)", ["pattern", "generations", "seconds", "MB"], _scaling()
    )
