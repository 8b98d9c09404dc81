"""The fates of patterns that die, repeat or settle."""

import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive
import strategies
from hashlife import Fate, LimitError, Pattern, fate, load, loads

GLIDER = loads("bo$2bo$3o!")  # heading SE
BLOCK = loads("2o$2o!")
GUN = load("gosper-gun")


def ships(result):
    return {(tally.name or tally.period, tally.heading): tally.count for tally in result.ships}


def test_patterns_that_die():
    assert fate(load("diehard")) == Fate(kind="dies", since=130, population=0, proved=True)
    assert fate(Pattern(generation=7)).since == 7


@pytest.mark.parametrize(
    ("name", "kind", "since", "period", "displacement"),
    [
        ("block", "still life", 0, 1, (0, 0)),
        ("tetromino", "oscillator", 9, 2, (0, 0)),
        ("pi-heptomino", "oscillator", 173, 2, (0, 0)),
        ("twin-bees-shuttle", "oscillator", 0, 46, (0, 0)),
        ("glider", "spaceship", 0, 4, (1, 1)),
        ("sir-robin", "spaceship", 0, 6, (-1, -2)),
    ],
)
def test_patterns_that_repeat(name, kind, since, period, displacement):
    pattern = load(name)
    assert fate(pattern) == Fate(
        kind=kind,
        since=since,
        population=pattern.advance(since).population,
        period=period,
        displacement=displacement,
        proved=True,
    )


@pytest.mark.parametrize(
    ("file", "lifespan", "population", "escaping"),
    [
        (None, 1103, 116, {"glider": 6}),
        ("acorn.lif", 5206, 633, {"glider": 13}),
        ("rabbits.lif", 17331, 1744, {"glider": 40}),
        ("blom.rle", 23314, 2740, {"glider": 52}),  # its population is periodic from 23313
        ("natural-LWSS.rle", 23334, 2898, {"glider": 70, "lightweight spaceship": 1}),
        ("justyna.rle", 26458, 3548, {"glider": 43}),
        ("iwona.rle", 28786, 3091, {"glider": 47}),
        ("lidka-predecessor.rle", 29055, 1625, {"glider": 28}),
    ],
)
def test_lifespans(golly_patterns, file, lifespan, population, escaping):
    result = fate(load(golly_patterns / "Life/Methuselahs" / file if file else "r-pentomino"))
    assert (result.kind, result.since, result.population) == ("settles", lifespan, population)
    assert (result.proved, result.checked_to, result.period) == (True, None, None)
    assert sum((Counter({t.name: t.count}) for t in result.ships), Counter()) == escaping


@pytest.mark.parametrize(
    ("file", "period"),
    [
        ("loafer-gun-p210.rle", 210),
        ("pseudo-p34-gun.rle", 102),
        ("p690-PT-Cordership-gun.rle", 690),
        ("2c5-spaceship-gun-p690.rle", 690),
        ("7-in-a-row-Cordership-V-gun.rle", 726),
    ],
)
def test_guns_whose_ships_are_eaten_are_oscillators(golly_patterns, file, period):
    pattern = load(golly_patterns / "Life/Guns" / file)
    result = fate(pattern)
    assert (result.kind, result.period, result.proved) == ("oscillator", period, True)
    assert pattern.advance(result.since) == pattern.advance(result.since + period)
    if result.since:
        assert pattern.advance(result.since - 1) != pattern.advance(result.since - 1 + period)


@pytest.mark.parametrize("distance", [30, 3000])
def test_a_gun_that_fires_into_an_eater_is_an_oscillator(distance):
    pattern = GUN | loads("2o$obo$2bo$2b2o!").shift(distance + 14, distance)
    result = fate(pattern)
    assert (result.kind, result.period, result.proved) == ("oscillator", 30, True)
    assert pattern.advance(result.since) == pattern.advance(result.since + 30)
    assert pattern.advance(result.since - 1) != pattern.advance(result.since + 29)


@pytest.mark.parametrize("distance", [500_010, 2**70])
def test_gliders_are_followed_to_their_collision(distance):
    pattern = GLIDER | GLIDER.transform("rotate_180").shift(distance, distance)
    result = fate(pattern)
    assert result == fate(pattern, limit=4 * distance)
    assert result.proved
    assert abs(result.since - 2 * distance) < 200


def test_a_near_miss_far_ahead_is_proved_to_be_one():
    """Exactly the lanes that the naive stepper finds harmless."""
    for lane in range(-8, 9):
        near = set((GLIDER | BLOCK.shift(8 + lane, 8)).cells())
        apart = set((GLIDER.advance(80) | BLOCK.shift(8 + lane, 8)).cells())
        result = fate(GLIDER | BLOCK.shift(10**9 + lane, 10**9), limit=0)
        expected = ("settles", 0) if naive.run(near, 80) == apart else ("unknown", None)
        assert (result.kind, result.since) == expected


def test_a_graze_that_leaves_no_trace_still_counts_towards_the_lifespan():
    """A ship that passes a sparker can change its sparks and nothing else."""
    ship, grazes = load("lwss"), 0
    for phase in range(15):
        for lane in range(-9, -4):
            sparker = load("pentadecathlon").advance(phase).transform("flip_x")
            sparker = sparker.shift(20 - sparker.box.x, lane - sparker.box.y)
            timeline = [((ship | sparker).advance(t), t) for t in range(101)]
            upset = [t for both, t in timeline if both != ship.advance(t) | sparker.advance(t)]
            if 100 not in upset:
                grazes += bool(upset)
                assert fate(ship | sparker).since == max(upset, default=-1) + 1
    assert grazes > 3


def test_a_population_can_be_periodic_before_the_shape_is():
    pattern = loads("o$3o!")
    counts = hashlife.populations(pattern, range(20))
    result = fate(pattern)
    assert (result.kind, result.population) == ("still life", 6)
    assert counts[result.since - 1] == 6
    assert pattern.advance(result.since - 1) != pattern.advance(result.since)
    assert pattern.advance(result.since) == pattern.advance(result.since + 1)


def test_oscillators_together_have_their_least_common_period():
    names = ["pulsar", "figure-eight", "twin-bees-shuttle", "pentadecathlon"]
    pattern = loads("xp14_j9d0d9j").shift(-50, 0)
    for place, name in enumerate(names):
        pattern |= load(name).shift(place * 2**80, 0)
    result = fate(pattern)
    assert (result.kind, result.since, result.period) == ("oscillator", 0, math.lcm(120, 46, 14))


def test_a_large_oscillator_and_an_escaping_glider_have_settled(golly_patterns):
    machine = load(golly_patterns / "Life/Guns/loafer-gun-p210.rle")
    result = fate(machine | GLIDER.shift(machine.box.right + 500, machine.box.bottom + 500))
    assert (result.kind, result.since) == ("settles", fate(machine).since)
    assert ships(result) == {("glider", "SE"): 1}


def test_a_vast_pattern_that_repeats():
    pattern = load("pulsar")
    for level in range(5, 45):
        pattern |= pattern.shift(2**level, 0)
    assert (fate(pattern).kind, fate(pattern).period) == ("oscillator", 3)


def test_generations_are_absolute_at_any_size_and_place():
    start = 10**30
    acorn = fate(load("acorn").shift(-(2**200), 2**65).replace(generation=start))
    assert (acorn.since, acorn.ships) == (start + 5206, fate(load("acorn")).ships)
    gun = fate(GUN.advance(start))
    assert (gun.kind, gun.period, gun.since, gun.proved) == ("gun", 30, start, True)
    assert gun.growth.population(10**100) == (10**100 - 10) // 6 + 48


def test_the_limit_is_kept_exactly():
    assert fate(load("diehard"), limit=130).kind == "dies"
    assert fate(load("diehard"), limit=129) == Fate(kind="unknown", checked_to=129)
    assert fate(load("r-pentomino"), limit=1103).since == 1103
    assert fate(load("r-pentomino").advance(3), limit=1099).checked_to == 1102
    assert fate(load("pulsar"), limit=0).period == 3
    assert fate(GUN, limit=1000).kind == "gun"
    with pytest.raises(ValueError, match="negative"):
        fate(GUN, limit=-1)
    with pytest.raises(LimitError):
        fate(GUN, limit=2**10000)


@settings(max_examples=40)
@given(strategies.clumps, st.one_of(st.just("B3/S23"), strategies.rules))
def test_a_proved_verdict_holds_long_after(cells, rule):
    pattern = Pattern(cells, rule=rule)
    result = fate(pattern, limit=1500 if rule == "B3/S23" else 40)
    if not result.proved:
        assert result.checked_to
        return
    then, later = pattern.advance(result.since), pattern.advance(result.since + 10**6)
    assert then.population == result.population
    before = pattern.advance(max(result.since - 1, 0))
    if result.kind == "dies":
        assert not then
        assert before or not pattern
    elif result.kind == "settles":
        objects = hashlife.census(later).objects
        assert hashlife.census(then).objects == objects
        assert result.ships == tuple(tally for tally in objects if tally.heading)
    elif result.kind == "gun":
        assert result.growth.population(later.generation) == later.population
    else:
        assert then.advance(result.period) == then.shift(*result.displacement)
        assert all(then.advance(t) != then for t in range(1, result.period))
        if result.since:
            assert before.advance(result.period) != before.shift(*result.displacement)


def case(shared, name):
    return load(shared / "cases" / f"{name}.rle")


def test_ships_that_upset_an_oscillator_in_passing_have_not_settled(shared):
    result = fate(case(shared, "masked-birth"))
    assert (result.kind, result.since, result.population) == ("settles", 1557, 614)


def test_a_guess_at_the_period_is_tried_whatever_the_limit(golly_patterns):
    machine = load(golly_patterns / "Life/Guns/pseudo-p34-gun.rle")
    assert fate(machine, limit=0, period=102 * 7 * 10**9).period == 102
    ship = fate(load("weekender"), limit=0, period=7 * 10**30)
    assert (ship.period, ship.speed) == (7, "2c/7")
    assert fate(load("simkin-gun"), limit=0, period=360) == fate(load("simkin-gun"))
    assert fate(load("pulsar"), period=4) == fate(load("pulsar"))
    assert fate(load("diehard"), limit=0, period=200).since == 130
    with pytest.raises(ValueError, match="at least 1"):
        fate(GUN, period=0)


def test_a_ship_of_millions_of_cells(shared):
    fleet = case(shared, "cordership")
    for level in range(8, 23):
        fleet |= fleet.shift(2**level, 0)
    result = fate(fleet)
    assert fleet.population > 3_000_000
    assert (result.kind, result.period, result.speed, result.since) == ("spaceship", 96, "c/12", 0)


def test_other_rules(shared):
    strobing = fate(load(shared / "cases/rules/b0_false_still_life.rle"))
    assert (strobing.kind, strobing.period, strobing.since) == ("oscillator", 2, 1)
    dying = fate(load(shared / "cases/rules/generations_dying_only.rle"))
    assert (dying.kind, dying.since, dying.proved) == ("dies", 199, True)


def test_a_glider_on_a_grid():
    torus = fate(GLIDER.replace(rule="B3/S23:T10,12"))
    assert (torus.kind, torus.period, torus.since, torus.proved) == ("oscillator", 240, 0, True)
    tube = fate(GLIDER.replace(rule="B3/S23:T0,12"))
    assert (tube.kind, tube.period, tube.displacement) == ("spaceship", 48, (12, 0))
    walled = GLIDER.replace(rule="B3/S23:P400,400")
    assert fate(walled, limit=500).kind == "unknown"
    assert (fate(walled).kind, fate(walled).population) == ("still life", 4)


@pytest.mark.parametrize(("height", "limit"), [(20, 10**6), (300, 10**6), (5000, 10**5)])
def test_a_glider_on_a_tube_is_a_spaceship(height, limit):
    for rule, move in (f"B3/S23:T0,{height}", (height, 0)), (f"B3/S23:T{height},0", (0, height)):
        result = fate(GLIDER.replace(rule=rule), limit=limit)
        assert (result.kind, result.period, result.displacement) == ("spaceship", 4 * height, move)


def test_a_period_is_found_though_the_population_and_the_box_never_change():
    """An electron goes round a loop of wire. Its corners are cut, so it is 796 cells long."""
    sides = [((n, 0), (n, 200), (0, n), (200, n)) for n in range(1, 200)]
    wire = {cell: 3 for cells in sides for cell in cells}
    result = fate(Pattern(wire | {(5, 0): 2, (6, 0): 1}, rule="WireWorld"), limit=2000)
    assert (result.kind, result.period, result.since) == ("oscillator", 796, 0)


def test_the_half_baked_knightship(shared):
    result = fate(load(shared / "large/half-baked-knightship.mc.gz"), limit=10**7)
    assert (result.kind, result.period, result.displacement) == ("spaceship", 2_621_440, (-3, -6))


@settings(max_examples=40)
@given(
    st.sampled_from([(10, 10), (7, 12), (0, 9), (14, 0)]),
    st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4) | st.just(GLIDER.cells),
    st.tuples(st.integers(0, 13), st.integers(0, 13)),
)
def test_a_fate_on_a_torus_or_a_tube_is_unchanged_by_a_shift(sides, cells, shift):
    cells = list(cells() if callable(cells) else cells)

    def placed(move):
        def wrapped(at, step, side):
            return (at + step + side // 2) % side - side // 2 if side else at + step

        moved = [tuple(map(wrapped, cell, move, sides)) for cell in cells]
        return Pattern(moved, rule="B3/S23:T{},{}".format(*sides))

    assert fate(placed(shift), limit=500) == fate(placed((0, 0)), limit=500)


def test_where_the_proofs_do_not_apply_a_law_is_only_checked():
    pattern = GUN.replace(rule="LifeHistory")
    result = fate(pattern, limit=20_000)
    assert (result.kind, result.proved, result.checked_to) == ("grows", False, 20_000)
    growth = result.growth
    assert growth.population(20_000) == pattern.advance(20_000).population
    with pytest.raises(ValueError, match=r"checked only to generation 20,000.*extrapolate=True"):
        growth.population(20_001)
    assert growth.population(10**6, extrapolate=True) == pattern.advance(10**6).population
