"""The fates that have a target for their time."""

from collections.abc import Iterator
from typing import Any

import hashlife
from benchmarks.harness import GOLLY_PATTERNS, agree, best, print_table, timed

# A form of 52513M, the methuselah that Dylan Chen found.
_METHUSELAH = (
    "bob2o2b5ob2o$2o3b3o2bo3b2o$2bobo7bo2bo$5bo2bob3o2bo$3o3bo2b2o3b2o$4b3obo3b3o$4bo2b3o5bo$"
    "3bob2obo5bo$o2b3o4b2ob3o$obobo2bo2bo$o6bo2b2o$b2obo2bo4bo2bo$bo2b2o4bobob2o$2bo5b2o3bo$"
    "ob2ob3o4bo2bo$2o!"
)


def fate_of(source: str) -> tuple[float, Any]:
    pattern, fate = hashlife.load(source), hashlife.fate
    return timed(lambda: _summary(fate(pattern)))


def fate_of_methuselah() -> tuple[float, Any]:
    pattern, fate = hashlife.loads(_METHUSELAH), hashlife.fate
    return timed(lambda: _summary(fate(pattern)))


def _summary(result: hashlife.Fate) -> list[Any]:
    return [result.kind, result.period or result.since, result.proved]


def _rows() -> Iterator[list[str]]:
    # The primer follows the primes, so it has no law.
    fates = {name: best(fate_of, name) for name in hashlife.catalogue() if name != "primer"}
    if unproved := [name for name, fate in fates.items() if not fate.answer[-1]]:
        raise SystemExit(f"No fate was proved for {', '.join(unproved)}")
    yield ["acorn", f"{fates['acorn'].seconds:.3f}", "0.5"]
    slowest = max(fates, key=lambda name: fates[name].seconds)
    yield [f"the slowest in the catalogue ({slowest})", f"{fates[slowest].seconds:.3f}", "5"]
    gun = best(fate_of, GOLLY_PATTERNS / "Life/Guns/Cordership-gun-p784.rle")
    agree("the Cordership gun", gun.answer, ["gun", 1568, True])
    yield ["Cordership-gun-p784", f"{gun.seconds:.3f}", "5"]
    methuselah = best(fate_of_methuselah)
    agree("the methuselah", methuselah.answer, ["settles", 52_514, True])
    yield ["a methuselah of 52,514 generations", f"{methuselah.seconds:.3f}", "2"]


def main() -> None:
    print_table("Fates", ["pattern", "seconds", "target"], _rows())
