"""Loading and saving large files, beside Golly and lifelib, and at ten times the size.

bgolly can only be timed as a whole process. Its load is that less an empty file's, and its save is
what `-o` adds. Our save includes the flush to disk that makes it atomic; the peers don't flush.
"""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import hashlife
from benchmarks.harness import (
    PEER_MEGABYTES,
    Measurement,
    agree,
    best,
    fastest,
    lifetree,
    print_table,
    run,
    timed,
)

# A soup has a macrocell node for every 48 cells or so.
CASES = [("4096x4096 soup, RLE", ".rle", 4096), ("million nodes, macrocell", ".mc", 6930)]


def our_load(path: str) -> tuple[float, int]:
    load = hashlife.load
    seconds, pattern = timed(lambda: load(path))
    return seconds, pattern.population


def our_save(path: str, output: str) -> tuple[float, None]:
    pattern = hashlife.load(path)
    return timed(lambda: hashlife.save(pattern, output))


def lifelib_load(path: str) -> tuple[float, int]:
    tree = lifetree()
    seconds, pattern = timed(lambda: tree.load(path))
    return seconds, pattern.population


def lifelib_save(path: str, output: str) -> tuple[float, None]:
    pattern = lifetree().load(path)
    return timed(lambda: pattern.save(output))


def _bgolly(path: Path, *options: object, algorithm: str = "HashLife") -> Measurement:
    command = ["bgolly", "-a", algorithm, "-M", PEER_MEGABYTES, "-q", "-q", "-m", 0]
    return fastest(lambda: run([*command, *options, path]))


def _soup_file(path: Path, side: int) -> tuple[Path, Path]:
    """The file, and a place to save it again."""
    hashlife.save(hashlife.soup(side, side, seed=1), path)
    return path, path.with_stem("saved")


def _beside_peers(folder: Path) -> Iterator[list[str]]:
    empty = folder / "empty.rle"
    hashlife.save(hashlife.Pattern(), empty)
    golly_start = _bgolly(empty).seconds
    for name, extension, side in CASES:
        path, output = _soup_file(folder / f"soup{extension}", side)
        ours, lifelib = best(our_load, path), best(lifelib_load, path)
        golly_load, golly_both = _bgolly(path).seconds, _bgolly(path, "-o", output).seconds
        agree(name, ours.answer, lifelib.answer, hashlife.load(output).population)
        yield _row(f"load {name}", ours.seconds, golly_load - golly_start, lifelib.seconds)
        lifelib, ours = best(lifelib_save, path, output), best(our_save, path, output)
        agree(f"{name}, saved", hashlife.load(output), hashlife.load(path))
        yield _row(f"save {name}", ours.seconds, golly_both - golly_load, lifelib.seconds)


def _row(job: str, ours: float, *peers: float) -> list[str]:
    return [job, *(f"{seconds:.3f}" for seconds in (ours, *peers)), f"{min(peers) / ours:.1f}"]


def _many_states(folder: Path) -> Iterator[list[str]]:
    """lifelib must compile each rule first, so only Golly is beside us here."""
    for rule in "345/2/4", "23/3/200":
        pattern = hashlife.soup(2048, 2048, seed=1).replace(rule=rule).advance(20)
        for extension in ".rle", ".mc":
            path, output = folder / f"states{extension}", folder / f"saved{extension}"
            hashlife.save(hashlife.Pattern(rule=rule), path)
            golly_start = _bgolly(path, algorithm="Generations").seconds
            hashlife.save(pattern, path)
            golly_load = _bgolly(path, algorithm="Generations").seconds
            golly_both = _bgolly(path, "-o", output, algorithm="Generations").seconds
            ours = best(our_load, path)
            agree(rule, ours.answer, hashlife.load(output).population)
            job = f"{pattern.rule.states} states, {extension}"
            yield _row(f"load {job}", ours.seconds, golly_load - golly_start)
            yield _row(f"save {job}", best(our_save, path, output).seconds, golly_both - golly_load)


def _scaling(folder: Path) -> Iterator[list[str]]:
    idle = best(our_load, "glider").megabytes
    for name, extension, side in CASES:
        loads, saves = [], []
        for length in side, round(side * math.sqrt(10)):
            path, output = _soup_file(folder / f"soup{extension}", length)
            loads.append(best(our_load, path))
            saves.append(best(our_save, path, output))
        for job, (small, large) in ("load", loads), ("save", saves):
            memory = small.megabytes - idle, large.megabytes - idle
            yield [
                f"{job} {name}",
                f"{small.seconds:.3f}",
                f"{large.seconds:.3f}",
                f"{large.seconds / small.seconds:.1f}",
                *(f"{megabytes:.0f}" for megabytes in memory),
                f"{memory[1] / memory[0]:.1f}",
            ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            "Files (seconds)",
            ["job", "hashlife", "Golly", "lifelib", "faster peer / ours"],
            _beside_peers(Path(folder)),
        )
        print_table(
            "Files of a 2048x2048 Generations soup (seconds)",
            ["job", "hashlife", "Golly", "Golly / ours"],
            _many_states(Path(folder)),
        )
        print_table(
            "Files ten times as large (memory is the peak above an idle process's)",
            ["job", "seconds", "at 10x", "ratio", "MB", "at 10x", "ratio"],
            _scaling(Path(folder)),
        )
