"""`when` and `ships_through`, at spans that no look at every generation could cover."""

from collections.abc import Callable
from typing import Any

from benchmarks.harness import best, print_table, timed
from hashlife import fate, load, ships_through, soup, when

_LINE = 0, 60, 200, 1


def _gliders(has_eater: bool, name: str | None) -> int:
    gun = load("gosper-gun")
    pattern = gun | load("eater").shift(113, 100) if has_eater else gun
    return ships_through(pattern, _LINE, 10**18).count(name)


def _far_block() -> int | None:
    block = load("block").shift(10**12 + 13, 10**12)
    return when(load("gosper-gun") | block, 10**15, changes=block.box).first


def _primes(name: str | None) -> int:
    primer = load("primer")
    x, y, _, height = primer._tree.bounds
    return ships_through(primer, (x - 100, y, 1, height), 10**6).count(name)


_JOBS: dict[str, Callable[[], int | None]] = {
    "the gun's gliders through a line, in 10^18 generations": lambda: _gliders(False, "glider"),
    "the same, with an eater": lambda: _gliders(True, "glider"),
    "the gun's ships of any kind through that line": lambda: _gliders(False, None),
    "the first hit on a block 10^12 cells down the lane": _far_block,
    "the breeder passes 10^9 cells": lambda: when(load("breeder"), 10**9, population=10**9).first,
    "the breeder's fate alone": lambda: fate(load("breeder")).since,
    "the primer's LWSSes through a line, in 10^6 generations": lambda: _primes("LWSS"),
    "the primer's ships of any kind through that line": lambda: _primes(None),
    "generations with one cell of a 512x512 soup alive, in 10^18": lambda: (
        when(soup(512, 512, seed=1), 10**18, occupied=(256, 256, 1, 1)).count
    ),
}


def probe(name: str) -> tuple[float, Any]:
    ships_through(load("glider"), _LINE, 300).count()  # imports
    return timed(_JOBS[name])


def main() -> None:
    runs = ((name, best(probe, name)) for name in _JOBS)
    rows = ([name, f"{run.answer:,}", f"{run.seconds:.3f}"] for name, run in runs)
    print_table("Events", ["job", "answer", "seconds"], rows)
