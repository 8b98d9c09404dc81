"""Rewinding, envelopes, and finding in any phase, against plain sets of cells."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive
import strategies
from hashlife import Pattern, load, loads
from hashlife.base.geometry import ORIENTATIONS
from hashlife.tree.tree import Tree

GLIDER = load("glider")
PARTS = ["glider", "glider", "lwss", "block", "blinker", "pulsar", "pentadecathlon", "loafer"]

placements = st.tuples(
    st.sampled_from(PARTS),
    st.sampled_from(list(ORIENTATIONS)),
    st.integers(0, 14),
    st.integers(-4, 4),
    st.integers(-4, 4),
)


def placed(name, turn, age, column, row):
    return load(name).transform(turn).advance(age).normalized().shift(24 * column, 24 * row)


def together(parts):
    return Pattern([cell for part in parts for cell in part.cells()])


# ---- Rewinding


@settings(max_examples=25)
@given(
    st.lists(placements, min_size=1, max_size=4, unique_by=lambda place: place[3:]),
    st.integers(0, 120),
)
def test_each_object_goes_back_its_own_way_unless_they_meet(places, generations):
    parts = [placed(*place) for place in places]
    earlier = []
    for part in parts:
        motion = hashlife.fate(part)
        dx, dy = (-move * 120 for move in motion.displacement)
        earlier.append(part.shift(dx, dy).advance(120 * motion.period - generations))
    now, expected = together(parts), together(earlier)
    if naive.run(expected.cells(), generations) == set(now.cells()):
        assert now.rewind(generations) == expected
    else:
        with pytest.raises(ValueError, match="would have met"):
            now.rewind(generations)


def test_the_generation_stops_at_zero_and_the_name_stays():
    later = GLIDER.advance(10)
    assert [later.rewind(n).generation for n in (0, 3, 10, 11)] == [10, 7, 0, 0]
    assert later.rewind(10**100 + 10) == GLIDER.shift(-(10**100) // 4, -(10**100) // 4)
    assert later.rewind(1).name == "glider"
    assert not Pattern().rewind(5)
    with pytest.raises(ValueError, match="negative"):
        later.rewind(-1)


def test_gliders_that_are_about_to_collide_go_back():
    pair = GLIDER | GLIDER.transform("rcw").shift(20, 0)
    assert pair.advance(28).population != 10
    assert pair.advance(27).rewind(27) == pair


def test_ash_goes_back_until_a_glider_would_run_into_it():
    acorn = load("acorn")
    assert acorn.advance(10**9).rewind(10**9 - 5206) == acorn.advance(5206)
    with pytest.raises(ValueError, match=r"would have met 999,99\d,\d+ generations ago"):
        acorn.advance(10**9).rewind(10**9)


def test_a_meeting_long_ago_is_found():
    far = GLIDER | load("block").shift(-(10**30), -(10**30))
    assert far.rewind(10**30).population == 9
    with pytest.raises(ValueError, match=r"met ~4 x 10\^30"):
        far.rewind(10**31)


def test_a_vast_stream_costs_by_its_distinct_nodes():
    later = load("gosper-gun").advance(10**18)
    stream = later - later.crop((0, 0, 43, 30))
    assert stream.rewind(10**17 + 1).advance(10**17 + 1) == stream


@pytest.mark.parametrize("name", ["cordership", "centinal", "queen-bee-shuttle", "sir-robin"])
def test_a_large_or_slow_object_goes_back_in_company(name):
    start = load(name) | GLIDER.transform("flip_y").shift(900, 0)
    assert start.advance(1017).rewind(1000) == start.advance(17)


@pytest.mark.parametrize("name", ["r-pentomino", "gosper-gun"])
def test_what_is_no_object_is_refused_with_its_place(name):
    with pytest.raises(ValueError, match=r"the cell at \(\d+, 0\) is in no still life"):
        (load(name) | GLIDER.shift(-200, -100)).rewind(1)


# ---- Envelopes


def visited(cells, generations, rule="B3/S23"):
    everywhere = set(cells)
    for _ in range(generations):
        everywhere |= (cells := naive.step(cells, rule))
    return everywhere


@settings(max_examples=40)
@given(st.one_of(strategies.clumps, strategies.far_cells), strategies.rules, st.integers(0, 20))
def test_an_envelope_is_every_generation_together(cells, rule, generations):
    envelope = Pattern(cells, rule=rule).envelope(generations)
    assert envelope == Pattern(visited(cells, generations, rule), rule=rule)


@pytest.mark.parametrize("generations", [31, 32, 33, 64, 255, 256, 421])
def test_a_longer_envelope(generations):
    cells = set(load("b-heptomino").cells())
    assert Pattern(cells).envelope(generations) == Pattern(visited(cells, generations))


def test_the_guns_envelope_over_any_time():
    gun = load("gosper-gun")
    early = visited(set(gun.cells()), 200)
    gain = len(visited(set(gun.cells()), 204)) - len(early)
    for generations in 10**18, 10**100:
        envelope = gun.envelope(generations)
        assert envelope.population == len(early) + gain * (generations - 200) // 4
        assert envelope.crop((0, 0, 40, 40)) == Pattern(early).crop((0, 0, 40, 40))


def test_a_small_budget_gives_the_same_envelope(settings_restored):
    soup = hashlife.soup(200, 200)
    at_once = soup.envelope(2000)
    hashlife.configure(memory="8MB")
    assert soup.envelope(2000) == at_once


def test_a_progress_function_can_stop_an_envelope():
    def stop_once_under_way(done):
        if done > 0:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        hashlife.soup(64, 64, rule="B2/S").envelope(1000, progress=stop_once_under_way)


FAMILIES = [
    "/2/3",
    "345/2/4",
    "23/3/40",
    "LifeHistory",
    "B03/S23",
    "B0123478/S01234678",
    "R2,C0,M1,S5..9,B6..8,NM",
    "R9,C3,M0,S9..40,B12..30,NM",
    "B3/S23:T24,24",
    "B3/S23:K20,16",
    "B03/S23:P90,90",
]


@pytest.mark.parametrize("rule", FAMILIES)
def test_an_envelope_under_every_family_of_rules(rule):
    for generation in 0, 1:
        start = later = hashlife.soup(7, 7, seed=4).replace(rule=rule, generation=generation)
        region = (-420, -420, 840, 840)
        visited = start.to_array(region) > 0
        for generations in range(1, 38):
            visited |= (later := later.advance()).to_array(region) > 0
            if generations in (1, 2, 7, 37):
                envelope = start.envelope(generations)
                assert envelope.state_counts == {1: visited.sum()}
                assert (envelope.to_array(region) == visited).all()


def test_an_envelope_on_a_torus_stops_when_the_pattern_repeats():
    glider = load("glider", rule="B3/S23:T20,20")
    assert glider.envelope(10**30) == glider.envelope(80) != glider.envelope(60)


# ---- Other rules

BRAIN_SHIP = Pattern({(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2}, rule="/2/3")


def test_ships_with_states_go_back():
    pair = BRAIN_SHIP | BRAIN_SHIP.transform("rcw").shift(30, 7)
    assert pair.rewind(9) == BRAIN_SHIP.shift(0, 9) | BRAIN_SHIP.transform("rcw").shift(21, 7)


@pytest.mark.parametrize(
    ("name", "grid"), [("glider", "T0,9"), ("glider", "T7,0"), ("lwss", "T0,7"), ("lwss", "P0,9")]
)
def test_a_ship_flies_along_a_grid_with_an_infinite_side(name, grid):
    ship = later = load(name, rule=f"B3/S23:{grid}")
    visited = set(ship.cells())
    for generation in range(1, 400):
        visited |= set((later := later.advance(1)).cells())
        if generation % 57 == 0:
            assert set(ship.envelope(generation).cells()) == visited
            assert later.rewind(generation) == ship
    far = ship.envelope(10**18)
    assert max(far.box.width, far.box.height) > 10**18 // 4
    assert set(far.crop(ship.box).cells()) == set(Pattern(visited).crop(ship.box).cells())


def test_a_glider_goes_back_round_a_torus_but_not_through_a_wall():
    on_torus, walled = (load("glider", rule=f"B3/S23:{kind}20,20") for kind in "TP")
    assert on_torus.rewind(10**20 + 61) == on_torus.advance(19)
    assert walled.rewind(8) == walled.shift(-2, -2)
    with pytest.raises(ValueError, match="plane's edges"):
        walled.rewind(61)


def test_a_flipping_background_goes_back_in_step():
    ash = Pattern([(0, 0)], rule="B0/S").advance(4)
    assert ash.rewind(1).advance(1) == ash == ash.rewind(6).advance(6)
    with pytest.raises(ValueError, match="one more or one fewer"):
        ash.rewind(5)


def test_find_tells_states_apart():
    plane = BRAIN_SHIP | BRAIN_SHIP.transform("flip_y").shift(9, 1)
    plane |= load("block", rule="/2/3").shift(20, 0)
    assert list(plane.find(BRAIN_SHIP, phases=True).cells()) == [(0, 0)]
    assert list(plane.find(BRAIN_SHIP, orientations=True).cells()) == [(0, 0), (9, 0)]
    assert list(plane.find(load("block")).cells()) == [(20, 0)]


# ---- Finding and placing


@settings(max_examples=25)
@given(st.lists(placements, max_size=12, unique_by=lambda place: place[3:]))
def test_find_sees_every_phase_and_orientation(places):
    parts = {place: placed(*place) for place in places}
    plane = together(parts.values())

    def corners(wanted):
        return Pattern([part.box[:2] for place, part in parts.items() if wanted(*place[:3], part)])

    found = plane.find(load("loafer"), phases=True, orientations=True)
    assert found == corners(lambda name, *_: name == "loafer")
    heading_se = corners(
        lambda name, turn, *_: name == "glider" and turn in ("identity", "transpose")
    )
    assert plane.find(GLIDER, phases=True) == heading_se
    alike = corners(lambda name, _, age, __: name == "glider" and age % 2 == 0)
    assert plane.find(GLIDER, orientations=True) == alike


def test_find_counts_a_guns_gliders_at_any_time():
    later = load("gosper-gun").advance(10**18)
    assert later.find(GLIDER, phases=True).population == 33333333333333333


def test_only_what_repeats_has_phases():
    assert load("acorn").transform("rcw").find(load("acorn"), orientations=True).population == 1
    with pytest.raises(ValueError, match="has phases"):
        GLIDER.find(load("diehard"), phases=True)


def test_normalized_starts_at_the_origin():
    moved = GLIDER.advance(8).shift(-(10**40), 7).normalized()
    assert (moved, moved.generation, moved.name) == (GLIDER, 8, "glider")
    assert not Pattern().normalized()


@pytest.mark.parametrize(
    ("names", "image"),
    [
        ("rcw rot270", (-2, 1)),
        ("rccw rot90", (2, -1)),
        ("flip rot180", (-1, -2)),
        ("swap_xy", (2, 1)),
        ("swap_xy_flip", (-2, -1)),
    ],
)
def test_gollys_and_lifelibs_names_for_transforms(names, image):
    for name in names.split():
        assert loads("o!").shift(1, 2).transform(name) == Pattern([image])


@pytest.mark.parametrize("kind", ["i1", "i8", "u8", ">i4"])
def test_an_array_of_pairs_gives_the_same_cells_as_a_list(kind):
    limits = np.iinfo(kind)
    for far in limits.min + 9, limits.max:
        pairs = [[limits.min, far], [limits.min + 1, limits.min], [far, limits.min + 2]]
        assert Pattern(np.array(pairs, kind, order="F")) == Pattern(pairs)


def test_ctrl_c_gets_a_turn_between_the_batches_of_a_large_array(monkeypatch):
    grid = np.ones((600, 500), bool)
    sizes, build = [], Tree.from_offsets
    monkeypatch.setattr(Tree, "from_offsets", lambda rows: sizes.append(len(rows)) or build(rows))
    assert Pattern(np.argwhere(grid.T) - 7) == Pattern.from_array(grid, origin=(-7, -7))
    assert max(sizes) < grid.size / 2
