"""Censuses, lists of objects and population curves, beside lifelib where it can do the same."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import hashlife
from benchmarks.harness import GOLLY_PATTERNS, ROOT, agree, best, lifetree, print_table, timed

_CURVE = 10_000


def _ready(source: str) -> hashlife.Pattern:
    """The pattern, with the imports that a search needs out of the way."""
    next(hashlife.objects(hashlife.load("block")))
    return hashlife.load(source)


def census_of(source: str, generations: int) -> tuple[float, Any]:
    pattern = _ready(source)
    return timed(lambda: hashlife.census(pattern.advance(generations)).count("glider"))


def first_glider(generations: int) -> tuple[float, Any]:
    gun = _ready("gosper-gun")
    return timed(lambda: next(hashlife.objects(gun.advance(generations), "glider")).lane)


def isolated_gliders(generations: int) -> tuple[float, Any]:
    gun = _ready("gosper-gun")
    return timed(lambda: hashlife.isolate(gun.advance(generations), "glider").population)


def passing_gliders(generations: int) -> tuple[float, Any]:
    gun, line = _ready("gosper-gun"), (0, 200, 400, 1)
    return timed(lambda: len(list(hashlife.ships_through(gun, line, generations))))


def glider_curve(points: int) -> tuple[float, Any]:
    gun = _ready("gosper-gun")
    return timed(lambda: hashlife.populations(gun, range(points), object="glider")[-1])


def gemini_by_lane() -> tuple[float, Any]:
    gemini = _ready(str(ROOT.parent / "shared/large/gemini.mc.gz"))
    return timed(lambda: sum(len(lane.timings) for lane in hashlife.lanes(gemini)))


def soup_census(side: int, generations: int) -> tuple[float, Any]:
    _ready("block")
    soup = hashlife.soup(side, side, seed=1).advance(generations)
    return timed(lambda: hashlife.census(soup).population)


def _ash() -> hashlife.Pattern:
    return hashlife.soup(1024, 1024, seed=1).advance(2**15)


def our_ash_census() -> tuple[float, Any]:
    ash = _ash()
    _ready("block")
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
    for job, measured in (
        ("Gosper gun: jump to 10^18 and census", best(census_of, "gosper-gun", 10**18)),
        ("breeder: jump to 10^9 and census", best(census_of, breeder, 10**9)),
        ("Gosper gun: jump to 10^18 and first glider", best(first_glider, 10**18)),
        ("Gosper gun: jump to 10^18 and isolate gliders", best(isolated_gliders, 10**18)),
        ("Gosper gun: ships through a line in 30,000", best(passing_gliders, 30_000)),
        ("Gosper gun: gliders at 1,000 generations", best(glider_curve, 1000)),
        ("Gemini: all its ships by lane", best(gemini_by_lane)),
        ("census of an active soup of 7,220 cells", best(soup_census, 300, 300)),
        ("census of an active soup of 44,841 cells", best(soup_census, 600, 50)),
    ):
        yield [job, f"{measured.seconds:.3f}"]


def _beside_lifelib() -> Iterator[list[str]]:
    for job, our_probe, their_probe in (
        ("census of a 1024x1024 soup's ash", our_ash_census, lifelib_ash_census),
        (f"populations of acorn's first {_CURVE:,} generations", our_curve, lifelib_curve),
    ):
        ours, theirs = best(our_probe), best(their_probe)
        agree(job, ours.answer, theirs.answer)
        ratio = theirs.seconds / ours.seconds
        yield [job, f"{ours.seconds:.3f}", f"{theirs.seconds:.3f}", f"{ratio:.1f}"]


def main() -> None:
    print_table("Objects", ["job", "seconds"], _alone())
    heads = ["job", "hashlife (s)", "lifelib (s)", "ratio"]
    print_table("Objects beside lifelib", heads, _beside_lifelib())
