"""The other families of rules, each beside the algorithm that Golly has for it."""

import random
from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from benchmarks import harness
from benchmarks.harness import GOLLY_PATTERNS, agree, best, fastest, print_table, timed
from benchmarks.jumps import Case
from hashlife import configure, load, soup, stats
from hashlife.rules import weights

CASES = [
    (Case("WireWorld/primes.mc", 1 << 20, 62037), "RuleLoader"),
    (Case("Loops/Evoloop.rle", 8192, 72638), "RuleLoader"),
    (Case("Generations/Delta.rle", 3072, 23231), "Generations"),
    (Case("Generations/Lava.mcl", 1000, 18423), "Generations"),
    (Case("Life-Like/p168-knightship.rle", 4_000_001, 44), "QuickLife"),
    (Case("Life/Bounded-Grids/herringbone-agar-p14.rle", 20_000, 768), "QuickLife"),
    (Case("Life/Bounded-Grids/torus.rle", 10_000, 620), "RuleLoader"),
    (Case("Margolus/CrittersCircle.rle", 400, 90000), "RuleLoader"),
    (Case("Larger-than-Life/GunCollection.rle", 2000, 3923), "Larger than Life"),
]

_RANDOM = random.Random(1)
NEIGHBOURHOODS = {
    **{f"`N{letter}`": letter for letter in "MNC2+X*#BDHA3G"},
    "a random mask": f"@{_RANDOM.getrandbits(120):030x}",
    "random weights, 1 to 7": "W" + "".join(_RANDOM.choices("1234567", k=121)),
    "random weights, 1 to 127": "W" + bytes(_RANDOM.choices(range(1, 128), k=121)).hex(),
}


def _soup_at_range_5(neighbourhood: str) -> tuple[float, Any]:
    """So few generations that every soup is still chaotic throughout, and the work is alike."""
    most = weights.parse(neighbourhood, 5, 2).extremes[1]
    rule = f"R5,C2,S{most * 2 // 5}-{most // 2},B{most // 5}-{most // 2},N{neighbourhood}"
    configure(threads=1)
    pattern = soup(4096, 4096, seed=1, rule=rule)
    return timed(lambda: pattern.advance(4).population)


def _neighbourhood_rows() -> Iterator[list[str]]:
    square = None
    for name, neighbourhood in NEIGHBOURHOODS.items():
        seconds = best(_soup_at_range_5, neighbourhood).seconds
        square = square or seconds
        yield [name, f"{seconds:.3f}", f"{seconds / square:.1f}"]


def _ours(source: str, generations: int, threads: int) -> tuple[float, Any]:
    configure(threads=threads)
    pattern = load(GOLLY_PATTERNS / source, marks=True)
    return timed(lambda: pattern.advance(generations).population)


def _golly_seconds(case: Case, algorithm: str) -> float:
    """bgolly's time, less that of loading. It is told not to count each generation."""
    path = GOLLY_PATTERNS / case.source
    start = load(path, marks=True).generation  # -m is the generation to reach
    command = ["bgolly", "-a", algorithm, "-q", "-q", "-M", harness.PEER_MEGABYTES]
    command += ["-s", f"{GOLLY_PATTERNS.parent / 'Rules'}/"]

    def reach(generation: int) -> float:
        return fastest(lambda: harness.run([*command, "-m", generation, path])).seconds

    return reach(start + case.generations) - reach(start)


def main() -> None:
    threads = sorted({1, stats().threads})

    def rows() -> Iterator[list[str]]:
        ratios = []
        for case, algorithm in CASES:
            golly = _golly_seconds(case, algorithm)
            ours = [best(_ours, case.source, case.generations, count) for count in threads]
            agree(case.name, case.population, *(our.answer for our in ours))
            ratios.append([golly / our.seconds for our in ours])
            times = [f"{our.seconds:.3f} ({golly / our.seconds:.1f}x)" for our in ours]
            yield [case.name, algorithm, f"{golly:.2f}", *times]
        means = [f"**{geometric_mean(column):.1f}x**" for column in zip(*ratios, strict=True)]
        yield ["geometric mean", "", "", *means]

    heads = [f"{count} thread{'s' * (count > 1)}" for count in threads]
    print_table("Other rules (seconds)", ["pattern", "Golly's algorithm", "Golly", *heads], rows())
    title = "Range 5: a soup of 4096 by 4096 for 4 generations, on one thread"
    print_table(title, ["neighbourhood", "seconds", "times `NM`"], _neighbourhood_rows())
