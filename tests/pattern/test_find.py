"""`find` with each border, on the plane and across the joins of a grid."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive_rules
from hashlife import Pattern, load

GLIDER = load("glider")
NEAR = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]


def asked_about(cells, border):
    """The places that must agree, for cells whose box starts at (0, 0)."""
    if border == "box":
        width, height = (max(axis) + 1 for axis in zip(*cells, strict=True))
        return {(x, y) for x in range(-1, width + 1) for y in range(-1, height + 1)}
    steps = NEAR if border == "cells" else [(0, 0)]
    return {(x + dx, y + dy) for x, y in cells for dx, dy in steps}


def states_of(pattern):
    return {cell: pattern.state(*cell) for cell in pattern.cells()}


def sprinkled(side, most, states):
    places = st.tuples(st.integers(0, side), st.integers(0, side))
    return st.dictionaries(places, st.integers(1, states - 1), min_size=1, max_size=most)


@given(st.data(), st.sampled_from(["box", "cells", "none"]), st.sampled_from(["Life", "/2/4"]))
@settings(max_examples=60)
def test_each_border_asks_just_what_it_says(data, border, rule):
    states = hashlife.Rule(rule).states
    wanted = Pattern(
        data.draw(sprinkled(data.draw(st.sampled_from([2, 40])), 4, states)), rule=rule
    )
    wanted = wanted.normalized()
    plane = Pattern(data.draw(sprinkled(45, 60, states)), rule=rule)
    for corner in data.draw(sprinkled(30, 3, 2)):
        plane = wanted.shift(*corner) | plane
    ours, theirs = states_of(wanted), states_of(plane)
    mask, (first_x, first_y) = asked_about(ours, border), next(iter(ours))
    expected = {
        (x, y)
        for x, y in ((x - first_x, y - first_y) for x, y in theirs)
        if all(theirs.get((x + dx, y + dy)) == ours.get((dx, dy)) for dx, dy in mask)
    }
    assert set(plane.find(wanted, border=border).cells()) == expected


def test_a_snark_at_rest_is_found_in_a_crowded_loop(shared):
    loop, snark = load(shared / "faults/p43-loop.rle"), load("snark")
    phases = [loop.advance(generation) for generation in range(43)]
    assert not any(phase.find(snark, orientations=True) for phase in phases)
    counts = [phase.find(snark, orientations=True, border="cells").population for phase in phases]
    assert max(counts) == 4


def test_an_unknown_border_is_refused():
    with pytest.raises(ValueError, match="'box', 'cells' or 'none'"):
        GLIDER.find(GLIDER, border="ring")


@pytest.mark.parametrize("grid", ["T20,14", "T20+3,14", "T0,14", "K20*,14", "C20,14", "S20"])
@pytest.mark.parametrize("turn", ["identity", "rotate_180", "transpose", "antitranspose"])
def test_a_glider_is_found_once_as_it_crosses_a_join(grid, turn):
    glider = GLIDER.shift(-6, 2).transform(turn).replace(rule=f"Life:{grid}")
    for generation in range(40):
        found = glider.advance(generation).find(GLIDER, phases=True, orientations=True)
        assert found.population == 1, generation


def test_a_cell_across_a_join_spoils_a_border():
    block = load("block").replace(rule="Life:T10,10").shift(3, 0)
    assert block.find(block).population == 1
    assert not (block | Pattern([(-5, 0)], rule=block.rule)).find(block)


TORI = [
    naive_rules.Grid("T", *sides)
    for sides in [(8, 8), (9, 6), (24, 17), (10, 8, 3), (8, 9, 0, -2), (6, 6, 3), (0, 7)]
]
MEASURES = [
    "kind",
    "period",
    "mod",
    "symmetry",
    "heat",
    "volatility",
    "strict_volatility",
    "min_population",
]


@given(
    st.sampled_from(TORI),
    st.one_of(st.integers(0, 10**6), st.sampled_from(["blinker", "block", "toad", "glider"])),
    st.tuples(st.integers(-30, 30), st.integers(-30, 30)),
)
@settings(max_examples=80)
def test_every_study_on_a_torus_is_unchanged_by_a_shift(torus, source, shift):
    def moved(cells, dx, dy):
        for _ in range(abs(dx)):
            cells = [torus.fold(x + dx // abs(dx), y) for x, y in cells]
        for _ in range(abs(dy)):
            cells = [torus.fold(x, y + dy // abs(dy)) for x, y in cells]
        return Pattern(cells, rule=f"Life{torus}", generation=40)

    seed = load(source) if isinstance(source, str) else hashlife.soup(6, 6, seed=source)
    here = Pattern(seed.shift(-3, -3).cells(), rule=f"Life{torus}").advance(40)
    there = moved(list(here.cells()), *shift)
    ours, theirs = hashlife.fate(here, limit=3000), hashlife.fate(there, limit=3000)
    assert (ours.kind, ours.since, ours.period) == (theirs.kind, theirs.since, theirs.period)
    assert moved(list(here.envelope(9).cells()), *shift) == there.envelope(9)
    for wanted in GLIDER, load("blinker"), load("block"):
        found, found_there = (p.find(wanted, phases=True, orientations=True) for p in (here, there))
        assert moved(list(found.cells()), *shift) == found_there
    if ours.kind in ("still life", "oscillator", "spaceship") and ours.period < 200:
        ours, theirs = hashlife.identify(here), hashlife.identify(there)
        assert [getattr(ours, name) for name in MEASURES] == [getattr(theirs, n) for n in MEASURES]


@pytest.mark.parametrize("name", ["blinker", "pulsar", "pentadecathlon", "beehive", "clock"])
def test_an_object_on_a_join_measures_as_on_the_plane(name):
    alone, torus = load(name).normalized(), naive_rules.Grid("T", 22, 26)
    cells = [(x + 9, y + 12) for x, y in alone.cells()]
    on_join = Pattern([torus.fold(*cell) for cell in cells], rule=f"Life{torus}")
    ours, theirs = hashlife.identify(on_join), hashlife.identify(alone)
    assert [getattr(ours, name) for name in MEASURES] == [getattr(theirs, n) for n in MEASURES]


def test_the_blinker_on_a_seam(shared):
    identity = hashlife.identify(load(shared / "faults/blinker-on-seam.rle"))
    assert (identity.mod, identity.symmetry) == (1, "D4")


def test_an_agar_has_the_symmetry_of_its_torus():
    def blocks(width, height, missing=()):
        corners = {(x, y) for x in range(0, width, 3) for y in range(0, height, 3)} - set(missing)
        cells = [(x + dx, y + dy) for x, y in corners for dx in (0, 1) for dy in (0, 1)]
        return Pattern(cells, rule=f"Life:T{width},{height}").shift(-width // 2, -height // 2)

    assert hashlife.identify(blocks(60, 60)).symmetry == "D8"
    assert hashlife.identify(blocks(60, 36)).symmetry == "D4"
    assert hashlife.identify(blocks(60, 60, [(3, 9)])).symmetry == "D8"
    assert hashlife.identify(blocks(60, 60, [(3, 9), (6, 9), (3, 15)])).symmetry == "C1"
