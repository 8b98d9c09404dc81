"""One jump of one file, by each engine. The time takes in the count, and leaves out the load."""

import gzip
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.harness import Measurement, best, fastest, timed

SOUP = "soup"


@dataclass(frozen=True)
class Case:
    source: str  # in Golly's Patterns folder, or SOUP
    generations: int
    population: int | None = None

    @property
    def name(self) -> str:
        return Path(self.source).name.partition(".")[0]


@contextmanager
def plain_files(cases: Sequence[Case]) -> Iterator[list[tuple[Case, Path]]]:
    """Each case with an uncompressed file, which is all that lifelib reads."""
    with tempfile.TemporaryDirectory() as folder:
        yield [(case, _plain_file(case, Path(folder))) for case in cases]


def _plain_file(case: Case, folder: Path) -> Path:
    if case.source == SOUP:
        return soup_file(folder / "soup.rle", 2048)
    source = harness.GOLLY_PATTERNS / case.source
    if source.suffix != ".gz":
        return source
    plain = folder / source.stem
    plain.write_bytes(gzip.decompress(source.read_bytes()))
    return plain


def soup_file(path: Path, side: int, rule: str = "B3/S23") -> Path:
    """`numpy.random.default_rng(1).random((side, side)) < 0.5`."""
    import hashlife

    hashlife.save(hashlife.soup(side, side, seed=1, rule=rule), path)
    return path


def our_jump(path: str, generations: int, threads: int, memory: int | None) -> tuple[float, Any]:
    import hashlife

    hashlife.configure(threads=threads, memory=memory)
    pattern = hashlife.load(path)
    return timed(lambda: pattern.advance(generations).population)


def _lifelib(path: str, generations: int, layers: int) -> tuple[float, Any]:
    pattern = harness.lifetree(layers).load(path)
    return timed(lambda: pattern[generations].population)


def ours(
    path: Path, generations: int, threads: int = 1, memory: int | None = None, **environment: str
) -> Measurement:
    return best(our_jump, path, generations, threads, memory, **environment)


def in_turns(
    path: Path, generations: int, builds: Sequence[tuple[Path, int, str]]
) -> list[Measurement]:
    """The best time of each (package folder, threads, kernel). They take turns, so that a slow
    spell of the machine falls on all alike."""
    rounds = [
        [
            harness.once(
                our_jump, [path, generations, threads, None], folder, HASHLIFE_KERNEL=kernel
            )
            for folder, threads, kernel in builds
        ]
        for _ in range(harness.REPEATS)
    ]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


@cache
def _compile_lifelib() -> None:
    """Its first use runs a compiler, whose memory would count as the jump's."""
    harness.lifetree()


def lifelib(path: Path, generations: int, layers: int = 1) -> Measurement:
    _compile_lifelib()
    return best(_lifelib, path, generations, layers)


def golly(
    path: Path,
    generations: int,
    *,
    quick: bool = False,
    megabytes: int = harness.PEER_MEGABYTES,
    timeout: float | None = None,
) -> Measurement:
    """bgolly's time, less that of loading. QuickLife is told not to count, and has no answer."""
    import hashlife

    start = hashlife.load(path).generation  # -m is the generation to reach
    algorithm = ["-a", "QuickLife", "-q", "-q"] if quick else ["-a", "HashLife"]

    def reach(generation: int) -> Measurement:
        command = ["bgolly", *algorithm, "-M", megabytes, "-m", generation, path]
        return fastest(lambda: harness.run(command, timeout))

    loaded, whole = reach(start), reach(start + generations)
    counts = re.findall(r"^[\d,]+: ([\d,]+)\s*$", whole.answer, re.MULTILINE)
    population = None if quick else int(counts[-1].replace(",", ""))
    return Measurement(whole.seconds - loaded.seconds, whole.megabytes, population)
