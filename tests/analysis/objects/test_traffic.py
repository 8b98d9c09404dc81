"""`ships_through` beside a look at every generation, and at spans too long for that."""

import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
from hashlife import Box, Pattern, load, ships_through, soup

GUN, GLIDER = load("gosper-gun"), load("glider")
LINE = Box(0, 60, 200, 1)


def by_looking(pattern, region, generations, name):
    """Each ship in flight at the first generation at which it has a cell in the region."""
    seen, arrivals = set(), []
    for _ in range(generations + 1):
        for ship in hashlife.objects(pattern, name or "spaceship") if pattern.crop(region) else ():
            path = ship.apgcode, ship.heading, ship.lane, ship.timing
            if ship.pattern.crop(region) and path not in seen:
                seen.add(path)
                arrivals.append(ship)
        pattern = pattern.advance()
    return arrivals


def assert_as_by_looking(pattern, region, generations, name=None):
    expected = by_looking(pattern, region, generations, name)
    traffic = ships_through(pattern, region, generations, name=name)
    found = list(traffic)
    assert [(s.pattern.generation, s) for s in found] == [
        (s.pattern.generation, s) for s in expected
    ]
    assert traffic.count() == len(expected)
    assert traffic.count(heading="SE") == sum(ship.heading == "SE" for ship in expected)
    return len(expected)


sides = st.one_of(st.just(1), st.integers(1, 30), st.integers(100, 900))
boxes = st.builds(
    lambda x, y, width, height: Box(x - width // 2, y - height // 2, width, height),
    st.integers(-12, 24),
    st.integers(-12, 24),
    sides,
    sides,
)


@given(
    st.sampled_from(["Life", "HighLife", "B3/S2-i34q", "B368/S245", "B2-a/S12"]),
    st.integers(0, 9999),
    boxes,
    st.integers(0, 220),
    st.booleans(),
)
@settings(max_examples=40)
def test_a_soups_ships_are_those_of_a_look_at_every_generation(rule, seed, region, span, named):
    name = "glider" if named and rule in ("Life", "HighLife") else None
    pattern = soup(14, 14, seed=seed, rule=rule).replace(generation=seed)
    assert_as_by_looking(pattern, region, span, name)


ships = st.builds(
    lambda name, turn, phase, x, y: load(name).advance(phase).transform(turn).shift(x, y),
    st.sampled_from(["glider", "glider", "lwss", "hwss", "copperhead", "block", "blinker"]),
    st.sampled_from(["identity", "rcw", "flip", "rccw", "flip_x", "transpose"]),
    st.integers(0, 3),
    st.integers(-40, 40),
    st.integers(-40, 40),
)


@given(st.lists(ships, min_size=2, max_size=9), boxes, st.integers(-300, 300), st.booleans())
@settings(max_examples=30)
def test_ships_that_cross_and_crash_come_once_each(parts, region, offset, named):
    # A far block moves the tiles, so that their edges fall anywhere among the ships.
    pattern = load("block").shift(offset - 5000, 3 * offset - 5000)
    for part in parts:
        pattern = Pattern([*pattern.cells(), *part.cells()])
    assert_as_by_looking(pattern, region, 200, "glider" if named else None)


@pytest.mark.parametrize(
    ("file", "region", "generations", "count"),
    [
        ("kickback.rle", (-100, -100, 200, 200), 200, 3),
        ("simkin-and-eater.rle", (-50, -50, 100, 100), 1200, 20),
    ],
)
@pytest.mark.parametrize("name", [None, "glider"])
def test_ships_that_are_made_and_eaten_inside(shared, file, region, generations, count, name):
    traffic = ships_through(load(shared / "faults" / file), region, generations, name=name)
    assert (traffic.count(), len(list(traffic))) == (count, count)


@pytest.mark.parametrize("eater", [Pattern(), load("eater").shift(113, 100)])
@pytest.mark.parametrize("generations", [10**18, 10**30 + 17])
def test_a_gun_is_counted_at_any_span(eater, generations):
    first = by_looking(GUN, LINE, 250, "glider")[0].pattern.generation
    traffic = ships_through(GUN | eater, LINE, generations)
    assert traffic.count("glider") == traffic.count() == (generations - first) // 30 + 1
    assert traffic.count("LWSS") == traffic.count(heading="NW") == 0
    assert [ship.pattern.generation for ship in islice(traffic, 70)] == [
        *range(first, first + 2100, 30)
    ]


def test_a_vast_region_is_listed_lazily_and_counted_whole():
    later, everything = GUN.advance(10**18), (-(10**20), 20, 10**21, 10**21)
    traffic = ships_through(later, everything, 3000, name="glider")
    listed = list(islice(hashlife.objects(later, "glider"), 9))
    assert list(islice(traffic, 5)) == [ship for ship in listed if ship.box.bottom > 20][:5]
    crossed = ships_through(GUN, (0, 20, 100, 1), 10**18 + 3000).count("glider")
    assert traffic.count() == crossed


def test_a_slow_large_ship_that_grazes_a_cell_comes_once():
    ship = load("cordership")
    trail = ship.advance(900).envelope(200)
    for cell in min(trail.cells()), max(trail.cells()), next(trail.cells()):
        traffic = ships_through(ship, (*cell, 1, 1), 3000)
        [found] = traffic
        assert (found.period, traffic.count()) == (96, 1)
        assert found.pattern.generation == hashlife.when(ship, 3000, occupied=(*cell, 1, 1)).first


def test_a_small_budget_gives_the_same_count(settings_restored):
    acorn, region = load("acorn"), (-300, -300, 600, 1)
    expected = list(ships_through(acorn, region, 10**6))
    hashlife.configure(memory="4MB")
    assert ships_through(acorn, region, 10**6).count() == len(expected) > 0


def test_an_empty_region_and_wrong_names():
    assert (list(traffic := ships_through(GUN, (0, 60, 200, 0), 999)), traffic.count()) == ([], 0)
    with pytest.raises(ValueError, match="no spaceship"):
        ships_through(GUN, LINE, 999).count("block")


def test_the_command(command):
    call = "through", "gosper-gun", "-g", "1e12", "--region", "0,60,200,1"
    answer = json.loads(command(*call, "--first", 2, "--object", "glider", "--json").stdout)
    traffic = ships_through(GUN, LINE, 10**12)
    assert answer["count"] == answer["counts"][0]["count"] == traffic.count()
    listed = [(ship["generation"], ship["timing"]) for ship in answer["ships"]]
    assert listed == [(ship.pattern.generation, ship.timing) for ship in islice(traffic, 2)]
    assert command("through", "gosper-gun", "-g", 9).returncode == 2
