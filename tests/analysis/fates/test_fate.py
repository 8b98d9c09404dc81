import json
import math
import pickle
import time
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashlife
import naive
import strategies
from hashlife import Fate, LimitError, Pattern, fate, load, loads
from hashlife.analysis.fates.finders.laws import fit
from hashlife.analysis.fates.trend import classify

GLIDER = loads("bo$2bo$3o!")  # heading SE
BLOCK = loads("2o$2o!")
GUN = load("gosper-gun")


def ships(result):
    return {(tally.name or tally.period, tally.heading): tally.count for tally in result.ships}


def in_the_lane(distance):
    """A block that the Gosper gun's gliders run into."""
    return BLOCK.shift(distance + 14, distance)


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


MWSS = "middleweight spaceship"


@pytest.mark.parametrize(
    ("source", "period", "emitted", "gain", "at_a_billion"),
    [
        ("gosper-gun", 30, {("glider", "SE"): 1}, 5, 166666713),
        ("simkin-gun", 120, {("glider", "NW"): 1}, 5, 41666710),
        ("simkin-double-gun", 120, {("glider", "NW"): 1, ("glider", "SE"): 1}, 10, 83333368),
        ("period-52-glider-gun.rle", 52, {("glider", "SE"): 1}, 5, 96154774),
        ("p59-gun-with-Snark-reflectors.rle", 59, {("glider", "SE"): 1}, 5, 84748654),
        ("vacuum-cleaner.rle", 138, {("glider", "SE"): 6}, 30, 217391022),
        ("gun-p165mwss.rle", 165, {(MWSS, "E"): 1}, 13, 78788526),
        ("2c5-spaceship-gun-p416.rle", 416, {(5, "E"): 1}, Fraction(334, 5), 160603466),
        ("Cordership-gun-p784.rle", 1568, {(96, "SE"): 2}, Fraction(1241, 2), 393307123),
    ],
)
def test_guns(golly_patterns, source, period, emitted, gain, at_a_billion):
    result = fate(load(golly_patterns / "Life/Guns" / source if "." in source else source))
    assert (result.kind, result.period, ships(result)) == ("gun", period, emitted)
    assert (result.proved, result.checked_to) == (True, None)
    assert (result.growth.degree, result.growth.leading * period) == (1, gain)
    assert result.growth.population(10**9) == at_a_billion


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


@pytest.mark.parametrize(
    ("file", "degree", "period", "leading", "at_a_billion"),
    [
        ("Puffers/puffer-train.rle", 1, 210, "22/7", 3142858182),
        ("Puffers/pi-fuse-puffer.rle", 1, 90, "8/45", 177778199),
        ("Rakes/basic-rakes.rle", 1, 240, "55/48", 1145833810),
        ("Rakes/forward-LWSS-rake-p90.rle", 1, 90, "13/90", 122229232),
        ("Breeders/breeder.lif", 2, 960, "1/768", 1302084180212404),
        ("Breeders/rake-breeder.rle", 2, 60, "1/480", 2083334091669830),
        ("Breeders/spacefiller.rle", 2, 4, "1/4", 250000008500000200),
    ],
)
def test_growth_laws(golly_patterns, file, degree, period, leading, at_a_billion):
    pattern = load(golly_patterns / "Life" / file)
    result = fate(pattern)
    growth = result.growth
    assert (result.kind, result.proved, result.checked_to) == ("grows", True, None)
    assert (growth.degree, growth.period, growth.leading) == (degree, period, Fraction(leading))
    assert growth.population(10**9) == at_a_billion
    first = range(growth.since, growth.since + 300)
    assert hashlife.populations(pattern, first) == [growth.population(t) for t in first]
    if growth.since:
        before = growth.since - 1
        assert pattern.advance(before).population != growth._law.population(before)
        with pytest.raises(ValueError, match="holds from"):
            growth.population(before)


def test_a_gun_with_a_block_far_down_its_lane_is_not_proved():
    pattern = GUN | in_the_lane(10**6)
    result = fate(pattern)
    assert (result.kind, result.proved, result.checked_to) == ("gun", False, 10**6)
    assert "not proved" in str(result)
    assert result.growth.population(10**7) != pattern.advance(10**7).population
    after = fate(pattern, limit=10**8)
    assert after.since > 4 * 10**6 - 1000
    assert after.growth.population(10**12) == pattern.advance(10**12).population


def test_a_gun_is_proved_only_if_nothing_can_come_at_it():
    far = 10**7
    assert fate(GUN | BLOCK.shift(far, far // 2) | GLIDER.shift(-far, far)).proved
    assert not fate(GUN | GLIDER.shift(-far, -far)).proved
    assert not fate(GUN | GUN.transform("flip_x").shift(far, 0)).proved


def test_a_gun_is_known_among_other_things():
    stray = GLIDER.transform("flip_y").shift(60, -60)
    result = fate(GUN | stray | load("figure-eight").shift(-40, 0))
    assert (result.kind, result.proved) == ("gun", True)
    assert (result.period, ships(result)) == (120, {("glider", "SE"): 4})


def test_a_gun_that_emits_many_ships_each_period_is_a_gun():
    """Its new gliders stand where others of them stood, as a puffer's ash does."""
    result = fate(GUN | load("twin-bees-shuttle").shift(-100, 0))
    assert (result.kind, result.period, result.proved) == ("gun", 690, True)
    assert ships(result) == {("glider", "SE"): 23}


def test_a_gun_can_have_a_far_longer_period_than_its_population():
    pattern = GUN
    for place in range(23):
        pattern |= load("twin-bees-shuttle").advance(2 * place).shift(-100, 64 * place)
    result = fate(pattern)
    assert (result.kind, result.period, result.growth.period) == ("gun", 690, 30)
    assert result.proved


@pytest.mark.parametrize("obstacle", [Pattern(), in_the_lane(10**6)])
@pytest.mark.parametrize("distance", [1300, 11000])
def test_a_guns_law_starts_after_a_crash_that_leaves_the_population_as_it_was(distance, obstacle):
    crash = GLIDER | load("loaf").transform("flip_x").shift(distance, distance)
    pattern = GUN | obstacle | crash.shift(0, 2000)
    result = fate(pattern)
    assert (result.kind, result.proved) == ("gun", not obstacle)
    times = range(4 * distance - 100, 4 * distance + 100)
    counts = zip(times, hashlife.populations(pattern, times), strict=True)
    breaks = [time for time, count in counts if count != result.growth._law.population(time)]
    assert result.since == breaks[-1] + 1 < times[-1]


def test_a_stray_glider_just_ahead_of_a_stream_is_not_part_of_it():
    later = GUN.advance(300)
    ahead = (GUN.advance(330) - later).advance(1)
    result = fate(later | ahead)
    assert (result.kind, result.period, result.proved) == ("gun", 30, True)
    assert ships(result) == {("glider", "SE"): 1}


@pytest.mark.parametrize("distance", [30, 3000])
def test_a_gun_that_fires_into_an_eater_is_an_oscillator(distance):
    pattern = GUN | loads("2o$obo$2bo$2b2o!").shift(distance + 14, distance)
    result = fate(pattern)
    assert (result.kind, result.period, result.proved) == ("oscillator", 30, True)
    assert pattern.advance(result.since) == pattern.advance(result.since + 30)
    assert pattern.advance(result.since - 1) != pattern.advance(result.since + 29)


@pytest.mark.parametrize("distance", [500_010, 2**70])
def test_gliders_that_will_collide_have_not_settled(distance):
    pattern = GLIDER | GLIDER.transform("rotate_180").shift(distance, distance)
    assert fate(pattern) == Fate(kind="unknown", checked_to=10**6)
    result = fate(pattern, limit=4 * distance)
    assert result.proved
    assert abs(result.since - 2 * distance) < 200


def test_a_near_miss_far_ahead_is_proved_to_be_one():
    """Exactly the lanes that the naive stepper finds harmless."""
    for lane in range(-8, 9):
        near = set((GLIDER | BLOCK.shift(8 + lane, 8)).cells())
        apart = set((GLIDER.advance(80) | BLOCK.shift(8 + lane, 8)).cells())
        result = fate(GLIDER | BLOCK.shift(10**9 + lane, 10**9), limit=100)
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


def test_a_law_must_fit_every_sample():
    steady = [10**30 + t * t + t % 7 for t in range(16384)]
    law = fit(100, steady)
    assert (law.degree, law.period, law.leading) == (2, 7, 1)
    assert law.population(0) == 10**30 + 100 * 100 + -100 % 7
    assert fit(0, [*steady[:-1], steady[-1] + 1]) is None
    assert fit(0, [*steady[:99], steady[99] + 2**64]) is None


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


def test_a_gun_whose_streams_are_thinned_has_the_period_of_the_thinning(shared):
    result = fate(case(shared, "thinned-gun"))
    assert (result.kind, result.period, result.proved) == ("gun", 9960, True)
    assert ships(result) == {("glider", "NW"): 331, ("glider", "SE"): 331}
    assert [(s.period, len(s.timings)) for s in result.streams] == [(9960, 331)] * 2


def test_ships_that_upset_an_oscillator_in_passing_have_not_settled(shared):
    result = fate(case(shared, "masked-birth"))
    assert (result.kind, result.since, result.population) == ("settles", 1557, 614)


def test_a_gun_of_three_mechanisms(shared):
    result = fate(case(shared, "three-guns"))
    assert (result.kind, result.period, result.proved) == ("gun", 7590, True)
    assert result.growth.leading * result.period == 3815
    assert sorted(stream.period for stream in result.streams) == [22, 30, 46]


def test_a_gun_of_corderships(shared):
    result = fate(case(shared, "cordership-gun"))
    assert (result.kind, result.period, result.proved) == ("gun", 690, True)
    assert [(t.period, t.heading, t.speed, t.count) for t in result.ships] == [
        (96, "SE", "c/12", 1)
    ]


def test_a_stream_can_have_a_shorter_period_than_its_gun(shared):
    result = fate(case(shared, "pseudo-p14-gun"))
    [stream] = result.streams
    assert (result.period, stream.period, len(stream.timings)) == (42, 14, 1)
    assert "a stream of period 14" in str(result)


@pytest.mark.parametrize(
    ("name", "trend"),
    [("sawtooth", "sawtooth"), ("caber-tosser", "log t"), ("sqrt-gun", "t^(1/2)")],
)
def test_what_has_no_law_has_a_trend(shared, name, trend):
    result = fate(case(shared, name))
    assert result == Fate(kind="unknown", checked_to=10**6, trend=trend)
    assert "estimate" in str(result)


@pytest.mark.parametrize(
    ("curve", "trend"),
    [
        (lambda t: 900 + t * math.log(t) / 50, "t log t"),
        (lambda t: 900 + t % 7, "bounded"),
        (lambda t: 900, "bounded"),
        (lambda t: 900 + 5 * int(math.log(t, 3)), "log t"),
        (lambda t: 900 + t, None),
        (lambda t: 900 + t**1.5, None),
        (lambda t: 900 + t * t, None),
    ],
)
def test_trends(curve, trend):
    times = [m << k for k in range(9, 19) for m in (2, 3)]
    assert classify(times, [round(100 * curve(t)) for t in times]) == trend


@pytest.mark.parametrize("name", ["gosper-gun", "simkin-double-gun", "p44-mwss-gun"])
def test_streams_hold_the_lanes_and_timings_of_the_ships_in_flight(name):
    gun = load(name).advance(7).shift(-5, 9)
    expected = {(s.apgcode, s.heading, s.lane, t) for s in fate(gun).streams for t in s.timings}
    period = fate(gun).period
    flying = [
        ship
        for ship in hashlife.objects(gun.advance(3000), "spaceship")
        if max(abs(ship.box.x), abs(ship.box.y)) > 200
    ]
    assert {(o.apgcode, o.heading, o.lane, o.timing % period) for o in flying} == expected


@pytest.mark.parametrize(
    ("name", "period", "speed", "emitted", "debris"),
    [
        ("space-rake", 20, "c/2", {("glider", "NE"): 1}, {}),
        ("blinker-puffer", 8, "c/2", {}, {"blinker": 1}),
        ("block-laying-switch-engine", 288, "c/12", {}, {"block": 8}),
    ],
)
def test_puffers_and_rakes(name, period, speed, emitted, debris):
    result = fate(load(name))
    assert (result.kind, result.proved, result.period, result.speed) == (
        "grows",
        True,
        period,
        speed,
    )
    assert (ships(result), {tally.name: tally.count for tally in result.debris}) == (
        emitted,
        debris,
    )
    assert str(result).startswith(f"A {'puffer' if debris else 'rake'} of period {period}, heading")


def test_a_pattern_with_two_sources_has_a_law_and_no_head():
    pattern = GUN | load("blinker-puffer").shift(-100, -300)
    result = fate(pattern)
    assert (result.kind, result.proved, result.period, result.ships) == ("grows", True, None, None)
    assert result.growth.population(10**15) == pattern.advance(10**15).population


def test_streams_that_cross_without_touching_are_proved():
    gun = load("simkin-gun")
    for wait in range(0, 120, 20):
        pattern = gun | gun.advance(wait).transform("flip_x").shift(-500, 0)
        if pattern.advance(12_000).population > 2 * gun.advance(11_000).population:
            break
    result = fate(pattern)
    assert (result.kind, result.period, result.proved) == ("gun", 120, True)
    assert ships(result) == {("glider", "NW"): 1, ("glider", "NE"): 1}


def test_a_law_needs_evidence_in_proportion_to_its_start():
    """After a crash at about 40,000, the law can't be proved: a block lies far down the lane."""
    pattern = GUN | in_the_lane(10**7) | (GLIDER | BLOCK.shift(10**4, 10**4)).shift(0, 5000)
    assert fate(pattern, limit=200_000).kind == "unknown"
    result = fate(pattern)
    assert (result.kind, result.proved, result.since // 1000) == ("gun", False, 39)


def test_a_law_too_long_to_tabulate_is_still_exact(monkeypatch):
    monkeypatch.setattr("hashlife.analysis.fates.proofs.population.MAX_COUNTED", 40)
    for name in "simkin-gun", "p44-mwss-gun":
        gun = load(name).replace(generation=5)
        result = pickle.loads(pickle.dumps(fate(gun)))
        assert (result.kind, result.proved, type(result.growth._law).__name__) == (
            "gun",
            True,
            "LongLaw",
        )
        for later in result.since, result.since + 131, 10**20 + 3:
            assert result.growth.population(later) == gun.advance(later - 5).population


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


def test_where_the_proofs_do_not_apply_a_law_is_only_checked():
    pattern = GUN.replace(rule="LifeHistory")
    result = fate(pattern, limit=20_000)
    assert (result.kind, result.proved, result.checked_to) == ("grows", False, 20_000)
    assert result.growth.population(10**6) == pattern.advance(10**6).population


def test_a_fate_in_words():
    assert str(fate(GUN)).startswith(
        "A gun of period 30. Each period it emits 1 glider heading SE, and gains 5 cells."
    )
    assert "generation 130" in str(fate(load("diehard")))
    assert "at c/4, and the growth is steady from generation 0." in str(fate(GUN))
    assert "heading NNW at (2,1)c/6" in str(fate(load("sir-robin")))
    assert "<td" in fate(GUN)._repr_html_()
    assert pickle.loads(pickle.dumps(fate(GUN))) == fate(GUN)
    grows = fate(load("spacefiller"), limit=500)
    assert "1/4 t^2" in str(grows)
    assert "<table>" in grows._repr_html_()
    assert "<table>" in grows.growth._repr_html_()
    assert pickle.loads(pickle.dumps(grows)).growth.population(10**9) == 250000008500000200


def test_a_long_search_reports_progress_and_can_be_cancelled(golly_patterns):
    pattern = load(golly_patterns / "Life/Puffers/line-puffer-superstable.rle")
    heard, started = [], time.monotonic()

    def listen(done):
        heard.append(done)
        if time.monotonic() > started + 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fate(pattern, progress=listen)
    assert heard == sorted(heard)
    assert 0 < heard[-1] < 1
    assert fate(pattern, limit=1000) == Fate(kind="unknown", checked_to=1000)


def test_the_command(command):
    assert command("fate", "gosper-gun").stdout == f"{fate(GUN)}\n"
    assert command("fate", "acorn", "--limit", "1e3").stdout.startswith("Unknown")
    assert json.loads(command("fate", "breeder", "--json").stdout) == {
        **dict.fromkeys(["period", "displacement", "ships", "checked_to"]),
        **dict.fromkeys(["streams", "debris", "trend", "speed"]),
        "kind": "grows",
        "since": 0,
        "population": load("breeder").population,
        "growth": {"degree": 2, "period": 960, "leading": "1/768", "since": 0, "upper_bounds": []},
        "proved": True,
    }


def test_the_command_with_several_patterns(command):
    lines = command("fate", "glider", "gosper-gun", "acorn", "--limit", 2000).stdout.splitlines()
    assert [line.split() for line in lines[2:]] == [
        ["glider", "spaceship", "4", "c/4", "5", "0", "yes"],
        ["gosper-gun", "gun", "30", "1/6", "t", "0", "yes"],
        ["acorn", "unknown", "no,", "checked", "to", "2,000"],
    ]
    options = "--json", "--period", 60, "--limit", 0
    glider, gun = json.loads(command("fate", "glider", "gosper-gun", *options).stdout)
    assert (glider["pattern"], glider["speed"], gun["period"]) == ("glider", "c/4", 30)
    [stream] = fate(GUN).streams
    assert gun["streams"] == [{**vars(stream), "timings": list(stream.timings)}]
    assert command("fate", "glider", "--period", 0).returncode == 2
