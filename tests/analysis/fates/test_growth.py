"""The fates of guns, puffers and other patterns that grow."""

import math
import pickle
from fractions import Fraction

import pytest

import hashlife
from hashlife import fate, load, loads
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


def test_a_gun_among_things_that_never_come_at_it_is_proved_from_the_start():
    far = 10**7
    result = fate(GUN | BLOCK.shift(far, far // 2) | GLIDER.shift(-far, far))
    assert (result.kind, result.proved, result.since) == ("gun", True, 0)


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


@pytest.mark.parametrize("distance", [1300, 11000])
def test_a_guns_law_starts_after_a_crash_that_leaves_the_population_as_it_was(distance):
    crash = GLIDER | load("loaf").transform("flip_x").shift(distance, distance)
    pattern = GUN | crash.shift(0, 2000)
    result = fate(pattern)
    assert (result.kind, result.proved) == ("gun", True)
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


def test_a_law_must_fit_every_sample():
    steady = [10**30 + t * t + t % 7 for t in range(16384)]
    law = fit(100, steady)
    assert (law.degree, law.period, law.leading) == (2, 7, 1)
    assert law.population(0) == 10**30 + 100 * 100 + -100 % 7
    assert fit(0, [*steady[:-1], steady[-1] + 1]) is None
    assert fit(0, [*steady[:99], steady[99] + 2**64]) is None


def case(shared, name):
    return load(shared / "cases" / f"{name}.rle")


def test_a_gun_whose_streams_are_thinned_has_the_period_of_the_thinning(shared):
    result = fate(case(shared, "thinned-gun"))
    assert (result.kind, result.period, result.proved) == ("gun", 9960, True)
    assert ships(result) == {("glider", "NW"): 331, ("glider", "SE"): 331}
    assert [(s.period, len(s.timings)) for s in result.streams] == [(9960, 331)] * 2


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
    assert (result.kind, result.trend, result.growth) == ("unknown", trend, None)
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


def test_a_checked_law_needs_evidence_in_proportion_to_its_start():
    """A glider hits a block at about generation 1,200. The proofs don't cover three states."""
    pattern = GUN | (GLIDER | BLOCK.shift(300, 300)).shift(0, 5000)
    pattern = pattern.replace(rule="LifeHistory")
    assert fate(pattern, limit=6000).kind == "unknown"
    result = fate(pattern, limit=12_000)
    assert (result.kind, result.proved, result.since // 100) == ("grows", False, 11)


def test_a_checked_law_holds_at_every_generation_that_it_claims(monkeypatch):
    """Far from the gun, a glider is lost and the population drops, only between spot checks."""
    monkeypatch.setattr("hashlife.analysis.fates.finders.laws.MAX_CHECKED", 3000)
    crash = GLIDER | load("loaf").transform("flip_x").shift(1300, 1300)
    pattern = (GUN | crash.shift(0, 2000)).replace(rule="B3/S23:P0,100000")
    result = fate(pattern, limit=50_000)
    assert (result.kind, result.proved) == ("grows", False)
    claimed = range(result.since, result.checked_to + 1)
    assert hashlife.populations(pattern, claimed) == list(map(result.growth.population, claimed))
    later = range(5100, 5300)
    guessed = [result.growth.population(t, extrapolate=True) for t in later]
    assert hashlife.populations(pattern, later) != guessed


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
