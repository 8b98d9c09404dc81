"""The time that `fate` takes, on patterns of each kind."""

import random
from collections.abc import Iterator
from typing import Any

import hashlife
from benchmarks.harness import GOLLY_PATTERNS, agree, best, print_table, timed
from hashlife.base.geometry import Transform

# A form of 52513M, the methuselah that Dylan Chen found.
_METHUSELAH = (
    "bob2o2b5ob2o$2o3b3o2bo3b2o$2bobo7bo2bo$5bo2bob3o2bo$3o3bo2b2o3b2o$4b3obo3b3o$4bo2b3o5bo$"
    "3bob2obo5bo$o2b3o4b2ob3o$obobo2bo2bo$o6bo2b2o$b2obo2bo4bo2bo$bo2b2o4bobob2o$2bo5b2o3bo$"
    "ob2ob3o4bo2bo$2o!"
)
# The Schick engine, the Coe ship and the ecologist.
_FLEET = (
    "xq12_fh1i0i1hfzw8sms8zxfjf",
    "xq16_gcbgzvgg826frc",
    "xq20_7911ax27de6zwsi0120goe4zgggg1022yaa983z34w5",
)
_TURNS: tuple[Transform, ...] = "flip_x", "flip_y", "rotate_cw", "rotate_ccw"


def fate_of(source: str) -> tuple[float, Any]:
    pattern, fate = hashlife.load(source), hashlife.fate
    return timed(lambda: _summary(fate(pattern)))


def fate_of_methuselah() -> tuple[float, Any]:
    pattern, fate = hashlife.loads(_METHUSELAH), hashlife.fate
    return timed(lambda: _summary(fate(pattern)))


def fate_of_gun_with_far_eater() -> tuple[float, Any]:
    eater = hashlife.load("eater").shift(10**12 + 13, 10**12)
    pattern, fate = hashlife.load("gosper-gun") | eater, hashlife.fate
    return timed(lambda: _summary(fate(pattern)))


def fate_of_fleet() -> tuple[float, Any]:
    """Three million cells of ships of periods 12, 16 and 20, scattered at random and heading E."""
    forms = []
    for code in _FLEET:
        turns = (hashlife.load(code).transform(name) for name in _TURNS)
        ship = next(t for t in turns if hashlife.census(t).objects[0].heading == "E")
        forms += [list(ship.advance(phase).normalized().cells()) for phase in range(12)]
    chance = random.Random(1)
    cells: list[tuple[int, int]] = []
    while len(cells) < 3_000_000:
        row, column = divmod(len(cells), 12_000)
        left, top = 4 * column + chance.randrange(16), 64 * row + chance.randrange(16)
        cells += [(left + x, top + y) for x, y in chance.choice(forms)]
    pattern, fate = hashlife.Pattern(cells), hashlife.fate
    return timed(lambda: _summary(fate(pattern)))


def _summary(result: hashlife.Fate) -> list[Any]:
    return [result.kind, result.period or result.since, result.proved]


def _rows() -> Iterator[list[str]]:
    # The primer follows the primes, so it has no law.
    fates = {name: best(fate_of, name) for name in hashlife.catalogue() if name != "primer"}
    if unproved := [name for name, fate in fates.items() if not fate.answer[-1]]:
        raise SystemExit(f"No fate was proved for {', '.join(unproved)}")
    yield ["acorn", f"{fates['acorn'].seconds:.3f}"]
    slowest = max(fates, key=lambda name: fates[name].seconds)
    yield [f"the slowest in the catalogue ({slowest})", f"{fates[slowest].seconds:.3f}"]
    gun = best(fate_of, GOLLY_PATTERNS / "Life/Guns/Cordership-gun-p784.rle")
    agree("the Cordership gun", gun.answer, ["gun", 1568, True])
    yield ["Cordership-gun-p784", f"{gun.seconds:.3f}"]
    methuselah = best(fate_of_methuselah)
    agree("the methuselah", methuselah.answer, ["settles", 52_514, True])
    yield ["a methuselah of 52,514 generations", f"{methuselah.seconds:.3f}"]
    fleet = best(fate_of_fleet)
    agree("the fleet", fleet.answer, ["spaceship", 240, True])
    yield ["a ship of three million cells and period 240", f"{fleet.seconds:.3f}"]
    eaten = best(fate_of_gun_with_far_eater)
    agree("the gun with an eater", eaten.answer, ["oscillator", 30, True])
    yield ["the Gosper gun with an eater 10^12 cells down its lane", f"{eaten.seconds:.3f}"]


def main() -> None:
    print_table("Fates", ["pattern", "seconds"], _rows())
