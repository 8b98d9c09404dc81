"""Censuses, fates and population curves, beside lifelib where it can do the same."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import hashlife
from benchmarks.harness import GOLLY_PATTERNS, agree, best, lifetree, print_table, timed

_CURVE = 10_000


def census_of(source: str, generations: int) -> tuple[float, Any]:
    pattern = hashlife.load(source)
    return timed(lambda: hashlife.census(pattern.advance(generations)).count("glider"))


def _ash() -> hashlife.Pattern:
    return hashlife.soup(1024, 1024, seed=1).advance(2**15)


def our_ash_census() -> tuple[float, Any]:
    ash = _ash()
    hashlife.census(hashlife.load("block"))  # imports
    return timed(lambda: hashlife.census(ash).count("pond"))


def lifelib_ash_census() -> tuple[float, Any]:
    ash = lifetree().pattern(hashlife.dumps(_ash()).partition("B3/S23")[2].replace("\n", ""))
    return timed(lambda: Counter(map(component_code, ash.components()))["xs8_6996"])


def component_code(component: Any) -> str:
    """A piece of an object, such as half of a beacon, has no code."""
    try:
        return str(component.apgcode)
    except (KeyError, ValueError):
        return "unidentified"


def fate_of(name: str) -> tuple[float, Any]:
    pattern = hashlife.load(name)
    return timed(lambda: hashlife.fate(pattern).kind)


def our_curve() -> tuple[float, Any]:
    acorn, populations = hashlife.load("acorn"), hashlife.populations
    return timed(lambda: populations(acorn, range(_CURVE)))


def lifelib_curve() -> tuple[float, Any]:
    def loop(pattern: Any) -> Iterator[int]:
        for _ in range(_CURVE):
            yield pattern.population
            pattern = pattern[1]

    acorn = lifetree().pattern("bo$3bo$2o2b3o!")
    return timed(lambda: list(loop(acorn)))


def _alone() -> Iterator[list[str]]:
    breeder = str(GOLLY_PATTERNS / "Life/Breeders/breeder.lif")
    for job, source, power in ("Gosper gun", "gosper-gun", 18), ("breeder", breeder, 9):
        seconds = best(census_of, source, 10**power).seconds
        yield [f"{job}: jump to 10^{power} and census", f"{seconds:.3f}", "1"]
    fates = {name: best(fate_of, name) for name in hashlife.catalogue()}
    if undecided := [name for name, fate in fates.items() if fate.answer == "unknown"]:
        raise SystemExit(f"No fate was found for {', '.join(undecided)}")
    yield ["fate of acorn", f"{fates['acorn'].seconds:.3f}", "0.5"]
    slowest = max(fates, key=lambda name: fates[name].seconds)
    yield [f"slowest fate in the catalogue ({slowest})", f"{fates[slowest].seconds:.3f}", "5"]


def _beside_lifelib() -> Iterator[list[str]]:
    for job, our_probe, their_probe, target in (
        ("census of a 1024x1024 soup's ash", our_ash_census, lifelib_ash_census, "3"),
        (f"populations of acorn's first {_CURVE:,} generations", our_curve, lifelib_curve, "1"),
    ):
        ours, theirs = best(our_probe), best(their_probe)
        agree(job, ours.answer, theirs.answer)
        ratio = theirs.seconds / ours.seconds
        yield [job, f"{ours.seconds:.3f}", f"{theirs.seconds:.3f}", f"{ratio:.1f}", target]


def main() -> None:
    print_table("Studies", ["job", "seconds", "target"], _alone())
    heads = ["job", "hashlife (s)", "lifelib (s)", "ratio", "target"]
    print_table("Studies beside lifelib", heads, _beside_lifelib())
