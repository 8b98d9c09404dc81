"""Whatever `rewind` returns becomes the pattern, and a refusal says what meets and where."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive
from hashlife import Pattern, load
from hashlife.base.geometry import ORIENTATIONS

GLIDER = load("glider")
BRAIN_SHIP = Pattern({(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2}, rule="/2/3")

crowds = st.lists(
    st.tuples(
        st.sampled_from(["glider", "lwss", "block", "blinker", "beacon", "toad", "pentadecathlon"]),
        st.sampled_from(list(ORIENTATIONS)),
        st.integers(0, 3),
        st.integers(0, 25),
        st.integers(0, 25),
    ),
    min_size=1,
    max_size=3,
)


def cells_of(crowd):
    return {
        (a + x, b + y)
        for name, turn, phase, x, y in crowd
        for a, b in (ORIENTATIONS[turn].apply(*cell) for cell in load(name).advance(phase).cells())
    }


def rewound(pattern, generations):
    try:
        return pattern.rewind(generations)
    except ValueError as error:
        assert str(error).startswith("can't rewind")
        return None


@pytest.fixture
def impatient(monkeypatch):
    """Gives up sooner on cells that never repeat, which would else take most of a test's time."""
    monkeypatch.setattr("hashlife.separation.layers.MAX_REWOUND_PERIOD", 64)
    monkeypatch.setattr("hashlife.pattern.rewind.MAX_REWOUND_PERIOD", 64)


def test_three_beacons_whose_phases_depend_on_each_other(shared):
    beacons = load(shared / "faults/three-beacons.rle")
    for generations in *range(6), 10**20 + 1:
        assert beacons.rewind(generations).advance(generations) == beacons


@pytest.mark.usefixtures("impatient")
def test_a_rewound_pattern_becomes_the_start():
    successes = []

    @settings(max_examples=120)
    @given(crowds, st.integers(1, 40))
    def check(crowd, generations):
        cells = cells_of(crowd)
        if earlier := rewound(Pattern(cells), generations):
            assert naive.run(earlier.cells(), generations) == cells
            successes.append(len(crowd))

    check()
    assert sum(count > 1 for count in successes) > 15


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("grid", ["T60,50", "T60+7,50", "T0,50"])
def test_a_torus_has_no_special_place(grid):
    rule, successes = hashlife.Rule(f"B3/S23:{grid}"), []

    def on_torus(cells, dx, dy):
        places = [(x + dx, y + dy) for x, y in cells]
        images = (next(rule.grid.images(hashlife.Box(x, y, 1, 1))) for x, y in places)
        return Pattern([i.source(*at) for i, at in zip(images, places, strict=True)], rule=rule)

    @settings(max_examples=15)
    @given(crowds, st.integers(1, 150), st.integers(5, 35), st.integers(0, 30))
    def check(crowd, generations, dx, dy):
        here, there = on_torus(cells_of(crowd), -12, -12), on_torus(cells_of(crowd), dx, dy)
        earlier, moved = rewound(here, generations), rewound(there, generations)
        assert moved == (earlier and on_torus(earlier.cells(), dx + 12, dy + 12))
        if earlier:
            assert moved.advance(generations) == there
            successes.append(crowd)

    check()
    assert len(successes) > 3


def test_ships_go_back_across_the_join_of_a_large_torus():
    rule = "B3/S23:T5000,5000"
    for name in "glider", "3-engine Cordership":
        for x in -2499, 2380:
            ship = load(name, rule=rule)
            start = ship.shift(x - ship.box.x, x - ship.box.y)
            assert start.advance(1500).rewind(1500) == start
    ship = BRAIN_SHIP.replace(rule="/2/3:T5000,5000").shift(0, -2498)
    assert [ship.advance(n).rewind(n) for n in range(1, 6)] == [ship] * 5


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T5000,5000"])
def test_a_refusal_says_which_objects_meet_and_where(rule):
    pair = (GLIDER | load("block").shift(-100, -100)).replace(rule=rule)
    with pytest.raises(ValueError, match="the block and the glider heading SE would") as refusal:
        pair.rewind(1000)
    numbers = re.search(r"(\d+) generations ago, at \((.*), (.*)\)", str(refusal.value))
    ago, x, y = map(int, numbers.groups())
    assert max(abs(x + 100), abs(y + 100)) <= 3
    assert pair.rewind(ago - 1).population == 9
    assert rewound(pair, ago) is None


def test_an_object_that_has_no_name_is_known_by_its_kind():
    ship = BRAIN_SHIP
    with pytest.raises(ValueError, match="the spaceship heading N and the spaceship heading S"):
        (ship | ship.transform("flip_y").shift(0, 40)).rewind(100)
