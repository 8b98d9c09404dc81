"""One jump of one file, by each engine. The time takes in the count, and leaves out the load."""

import gzip
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks import harness
from benchmarks.harness import OPTIONS, PEER_MEGABYTES, ROOT, Measurement, best, timed

SOUP, OPPOSING_GUNS = "soup", "opposing-guns"
STARTING_SECONDS = 2  # a run that may be stopped gets this much more, to start and to load


@dataclass(frozen=True)
class Case:
    source: str  # a path, which may be relative to Golly's Patterns folder, or one of those above
    generations: int
    population: int | None = None
    title: str | None = None
    moves_by: tuple[int, int] | None = None  # if it must end as a shifted copy of itself
    memory: int | None = None  # our budget
    for_peers: bool = True

    @property
    def name(self) -> str:
        return self.title or Path(self.source).name.partition(".")[0]


@contextmanager
def plain_files(cases: Sequence[Case]) -> Iterator[list[tuple[Case, Path]]]:
    """Each case that was chosen and whose file is there, with an uncompressed file, which is all
    that lifelib reads."""
    with tempfile.TemporaryDirectory() as folder:
        chosen = [case for case in cases if OPTIONS.only is None or _is_chosen(case, OPTIONS.only)]
        yield [(case, path) for case in chosen if (path := _plain_file(case, Path(folder)))]


def _is_chosen(case: Case, names: Sequence[str]) -> bool:
    return any(fnmatch(case.name, name) for name in names)


def _plain_file(case: Case, folder: Path) -> Path | None:
    if case.source == SOUP:
        return soup_file(folder / "soup.rle", 2048)
    if case.source == OPPOSING_GUNS:
        return _opposing_guns_file(folder / "guns.mc")
    source = harness.GOLLY_PATTERNS / case.source
    if not source.exists():
        print(f"{source} is missing, so its row is left out", file=sys.stderr)
        return None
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


def _opposing_guns_file(path: Path) -> Path:
    """Two guns, far apart, whose regular streams pass each other."""
    import hashlife

    gun = hashlife.load("gosper-gun")
    hashlife.save(gun | gun.transform("rotate_180").shift(10**9 + 100, 10**9), path)
    return path


def our_jump(
    path: str,
    generations: int,
    threads: int,
    memory: int | None,
    moves_by: tuple[int, int] | None = None,
) -> tuple[float, Any]:
    import hashlife

    hashlife.configure(threads=threads, memory=memory)
    pattern = hashlife.load(path)
    jumping, later = timed(lambda: pattern.advance(generations))
    counting, population = timed(lambda: later.population)
    if moves_by and (later ^ pattern.shift(*moves_by)).population:
        raise SystemExit(f"{path} did not come back as a copy of itself")
    return jumping + counting, population


def _lifelib(path: str, generations: int, layers: int, megabytes: int) -> tuple[float, Any]:
    pattern = harness.lifetree(layers, megabytes).load(path)
    return timed(lambda: pattern[generations].population)


def ours(path: Path, generations: int, threads: int = 1) -> Measurement:
    return best(our_jump, path, generations, threads, None)


def measure(
    probe: Callable[..., tuple[float, Any]],
    arguments: Sequence[object],
    limit: float | None,
    folder: Path = ROOT,
    kernel: str | None = None,
) -> Measurement:
    """One run of a probe, which is stopped once its job has taken over `limit` seconds."""
    environment = {"HASHLIFE_KERNEL": kernel} if kernel else {}
    return _within(lambda end: harness.once(probe, arguments, folder, end, **environment), limit)


def _within(run: Callable[[float | None], Measurement], limit: float | None) -> Measurement:
    try:
        return run(limit and limit + STARTING_SECONDS)
    except harness.StoppedError as error:
        return Measurement(limit or 0, error.megabytes, None, stopped=True)


@cache
def _compile_lifelib() -> None:
    """Its first use runs a compiler, whose memory would count as the jump's."""
    harness.lifetree()


def lifelib(
    path: Path,
    generations: int,
    limit: float | None = None,
    megabytes: int = PEER_MEGABYTES,
    layers: int = 1,
) -> Measurement:
    """One run. With -1 layers it is StreamLife."""
    _compile_lifelib()
    return measure(_lifelib, [path, generations, layers, megabytes], limit)


def golly(
    path: Path,
    generations: int,
    limit: float | None = None,
    megabytes: int = PEER_MEGABYTES,
    quick: bool = False,
) -> Measurement:
    """One run of bgolly, less its time to load. QuickLife does not count, so has no answer."""
    import hashlife

    start = hashlife.load(path).generation  # -m is the generation to reach
    algorithm = ["-a", "QuickLife", "-q", "-q"] if quick else ["-a", "HashLife"]

    def reach(generation: int, timeout: float | None = None) -> Measurement:
        return harness.run(["bgolly", *algorithm, "-M", megabytes, "-m", generation, path], timeout)

    whole = _within(partial(reach, start + generations), limit)
    if whole.stopped:
        return whole
    counts = re.findall(r"^[\d,]+: ([\d,]+)\s*$", whole.answer, re.MULTILINE)
    population = None if quick else int(counts[-1].replace(",", ""))
    return Measurement(whole.seconds - reach(start).seconds, whole.megabytes, population)


PEERS: dict[str, Callable[..., Measurement]] = {
    "Golly": golly,
    "lifelib": lifelib,
    "StreamLife": partial(lifelib, layers=-1),
}
