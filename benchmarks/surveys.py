"""Soups a second: ours run to their fates, and lifelib's for a fixed time."""

import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

import hashlife
from benchmarks.harness import Measurement, agree, best, fastest, lifetree, print_table, run, timed
from benchmarks.objects import component_code
from hashlife.pattern.symmetry import SYMMETRIES

_SOUPS, _LIFELIB_SOUPS = 20_000, 1000
_LIFELIB_GENERATIONS = 8192


def lifelib_loop() -> tuple[float, Any]:
    """It finds no lifespans and proves nothing. Making the soups is left out of its time."""
    tree = lifetree()
    texts = (hashlife.dumps(hashlife.soup(16, 16, seed=seed)) for seed in range(_LIFELIB_SOUPS))
    soups = [tree.pattern(text.partition("B3/S23")[2].replace("\n", "")) for text in texts]
    parts = (part for soup in soups for part in soup[_LIFELIB_GENERATIONS].components())
    return timed(lambda: Counter(map(component_code, parts)).total())


def _check_hashsoups() -> None:
    tree = lifetree()
    for symmetry in SYMMETRIES:
        for seed in (f"{prefix}_abc{n}" for prefix in "kl" for n in range(20)):
            theirs = set(map(tuple, tree.hashsoup("b3s23", symmetry, seed).coords().tolist()))
            ours = set(hashlife.hashsoup(seed, symmetry=symmetry).cells())
            agree(f"the {symmetry} soup {seed}", theirs, ours)


def _command(soups: int, workers: int) -> Measurement:
    """The whole command, with the start of Python and of the workers."""
    return run([sys.executable, "-m", "hashlife", "survey", "--soups", soups, "--workers", workers])


def _rows() -> Iterator[list[str]]:
    theirs = _LIFELIB_SOUPS / best(lifelib_loop).seconds
    yield ["a loop over lifelib", f"{theirs:.0f}", ""]
    one, two = fastest(lambda: _command(_SOUPS, 1)), fastest(lambda: _command(_SOUPS, 2))
    agree("one worker and two", one.answer, two.answer)
    rate = _SOUPS / one.seconds
    yield ["one worker", f"{rate:.0f}", f"{rate / theirs:.1f} times lifelib"]
    gain = one.seconds / two.seconds
    yield ["two workers", f"{rate * gain:.0f}", f"{gain:.2f} times one"]


def main() -> None:
    _check_hashsoups()
    print_table("Surveys of 16x16 soups", ["how", "soups a second", "ratio"], _rows())
    rows = ([f"{soups:,}", f"{_command(soups, 1).megabytes:.0f}"] for soups in (5000, 20_000))
    print_table("A survey's memory", ["soups", "peak MB"], rows)
