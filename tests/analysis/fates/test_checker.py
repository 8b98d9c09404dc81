"""The checker on its own: it accepts what is true, and rejects each way of being false."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
from hashlife import Box, load, loads
from hashlife.analysis.fates.finders.recurrences import find_recurrences
from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.finders.zones import find_certificate, with_least_periods
from hashlife.analysis.fates.growth import law_of
from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.ash import Ash, Part, check_ash
from hashlife.analysis.fates.proofs.guns_and_puffers import breaches, check_growth, surroundings
from hashlife.analysis.fates.proofs.zones import Side, Zone, clashes, covers
from hashlife.analysis.fates.timeline import Timeline
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree

GLIDER = loads("bo$2bo$3o!")  # heading SE
BLOCK = loads("2o$2o!")
GUN = load("gosper-gun")


def certified(pattern, generation=2048):
    timeline = Timeline(pattern)
    now = Snapshot(timeline, generation)
    recurrences = find_recurrences(now, generation, None)
    return timeline, find_certificate(now, recurrences)


def changed(items, place, item):
    return (*items[:place], item, *items[place + 1 :])


def corruptions(certificate):
    """For every field, values that make the certificate false."""
    _, _, recurrences, zones = certificate
    yield "no history", certificate._replace(generation=certificate.longest_period - 1)
    yield "streams not yet apart", certificate._replace(generation=certificate.longest_period)
    for step in 0, -1, 10**6:
        yield f"step {step}", certificate._replace(step=step)
    yield "no recurrences", certificate._replace(recurrences=())
    yield "a recurrence is missing", certificate._replace(recurrences=recurrences[:-1])
    for place, right in enumerate(recurrences):
        period, (dx, dy) = right.period, right.displacement
        wrong = [Recurrence(p, (dx, dy)) for p in (0, -period, period - 1, period + 1, period // 2)]
        wrong += [Recurrence(period, move) for move in ((dx + 1, dy), (dx, dy - 1))]
        for recurrence in wrong:
            yield (
                recurrence,
                certificate._replace(recurrences=changed(recurrences, place, recurrence)),
            )
    for place, zone in enumerate(zones):
        wrong = [zone._replace(obeys=zone.obeys ^ {other}) for other in range(len(recurrences) + 1)]
        wrong += [zone._replace(sides=())]
        for number, side in enumerate(zone.sides):
            for bad in (
                side._replace(offset=side.offset - 10**6),
                side._replace(speed=side.speed - 1),
            ):
                wrong.append(zone._replace(sides=changed(zone.sides, number, bad)))
        for bad in wrong:
            yield bad, certificate._replace(zones=changed(zones, place, bad))
        yield f"no zone {place}", certificate._replace(zones=zones[:place] + zones[place + 1 :])


@pytest.mark.parametrize("name", ["gosper-gun", "simkin-double-gun", "space-rake", "breeder"])
def test_a_corrupted_certificate_of_growth_is_rejected(name):
    timeline, certificate = certified(load(name))
    assert check_growth(timeline, certificate) == FOREVER
    accepted = [
        why for why, bad in corruptions(certificate) if check_growth(timeline, bad) == FOREVER
    ]
    assert accepted == []


def test_a_certificate_does_not_fit_a_pattern_that_differs_by_one_object():
    _, certificate = certified(GUN)
    for stray in BLOCK.shift(10**9, 10**9), GLIDER.shift(-(10**9), 0):
        assert check_growth(Timeline(GUN | stray), certificate) == certificate.generation


def test_a_period_is_divided_down_to_the_least():
    timeline = Timeline(GUN | GLIDER.shift(0, 5000) | BLOCK.shift(5000, 7000))
    multiples = Recurrence(1200), Recurrence(8, (2, 2))
    certificate = find_certificate(Snapshot(timeline, 16384), multiples)
    least = with_least_periods(timeline, certificate)
    assert least.recurrences == (Recurrence(30), Recurrence(4, (1, 1)))
    assert check_growth(timeline, least) == FOREVER


@pytest.fixture(scope="module")
def doomed():
    """A gun with a block in its lane, a certificate for it, and when the first glider is lost."""
    pattern = GUN | BLOCK.shift(3014, 3000)
    timeline, certificate = certified(pattern)
    crash = timeline.first(
        lambda t, tree: tree != (GUN.advance(t) | BLOCK.shift(3014, 3000))._tree, 16384
    )
    return timeline, certificate, crash


def test_a_certificate_is_proved_up_to_shortly_before_a_crash(doomed):
    timeline, certificate, crash = doomed
    assert crash - 1000 < check_growth(timeline, certificate) <= crash


@settings(max_examples=150)
@given(st.data())
def test_no_tampering_proves_a_doomed_gun_past_its_crash(doomed, data):
    timeline, certificate, crash = doomed
    zones = certificate.zones
    for _ in range(data.draw(st.integers(1, 3))):
        place = data.draw(st.integers(0, len(zones) - 1))
        sides = tuple(
            Side(*(value + data.draw(st.sampled_from([0] * 12 + [-1, 1, -40])) for value in side))
            for side in zones[place].sides
        )
        obeys = data.draw(st.just(zones[place].obeys) | st.frozensets(st.integers(0, 1)))
        zones = changed(zones, place, Zone(obeys, sides))
    step = data.draw(st.integers(1, 64))
    assert check_growth(timeline, certificate._replace(zones=zones, step=step)) <= crash


@pytest.mark.parametrize("name", ["p46-gun", "blinker-puffer", "spacefiller", "breeder"])
def test_what_an_accepted_certificate_claims_is_true_far_ahead(name):
    timeline, certificate = certified(load(name))
    assert check_growth(timeline, certificate) == FOREVER
    near = [surroundings(z, certificate.step, certificate.recurrences) for z in certificate.zones]
    for generation, (place, recurrence) in itertools.product(
        (5003, 10**5 + 7), enumerate(certificate.recurrences)
    ):
        allowed = [zone for zone in near if place not in zone.obeys]
        broken = breaches(timeline, generation, recurrence)
        assert broken
        assert covers(allowed, broken, generation)


small = st.integers(-3, 3)
sides = st.builds(Side, small, small, small, st.integers(-12, 12))
WALLS = tuple(Side(a, b, 0, 6) for a, b in [(1, 0), (-1, 0), (0, 1), (0, -1)])
zones = st.builds(
    Zone,
    st.frozensets(st.integers(0, 2), min_size=1),
    st.lists(sides, max_size=3).map(lambda some: (*some, *WALLS)),
)


@settings(max_examples=60)
@given(st.lists(zones, min_size=2, max_size=4))
def test_no_clash_of_zones_is_missed(zones):
    found = list(clashes(zones, 2))
    for t, x, y in itertools.product(range(2, 9), range(-6, 7), range(-6, 7)):
        here = [zone.obeys for zone in zones if zone.holds(Box(x, y, 1, 1), t)]
        if here and not frozenset.intersection(*here):
            assert any(clash.first <= t < clash.stop for clash in found)


@settings(max_examples=60)
@given(st.lists(zones, max_size=3), st.lists(st.tuples(small, small), max_size=6))
def test_zones_cover_cells_just_when_each_cell_is_in_one(zones, cells):
    each = all(any(zone.holds(Box(*cell, 1, 1), 3) for zone in zones) for cell in cells)
    assert covers(zones, Tree.from_cells(cells), 3) == each


def ash_of(pattern, *parts, generation=0):
    timeline = Timeline(pattern)
    made = tuple(Part(timeline, generation, cells._tree, recurrence) for cells, recurrence in parts)
    return timeline, Ash(generation, made)


def test_a_corrupted_certificate_of_ash_is_rejected():
    blinker = load("blinker").shift(-20, 0)
    still, flying = (blinker, Recurrence(2)), (GLIDER, Recurrence(4, (1, 1)))
    pattern = blinker | GLIDER
    assert check_ash(*ash_of(pattern, still, flying)) == FOREVER
    for parts in [
        (),
        (still,),
        (flying,),
        (still, flying, flying),
        (still, flying, (BLOCK.shift(-50, 0), Recurrence(1))),
        ((pattern, Recurrence(4)),),
        ((blinker.shift(1, 0), Recurrence(2)), flying),
        ((blinker.advance(1), Recurrence(2)), flying),
        *(((blinker, Recurrence(period)), flying) for period in (-2, 0, 1, 3)),
        *((still, (GLIDER, Recurrence(4, move))) for move in [(0, 0), (1, 0), (-1, -1), (2, 2)]),
        (still, (GLIDER, Recurrence(2, (1, 1)))),
    ]:
        assert check_ash(*ash_of(pattern, *parts)) == 0, parts
    assert check_ash(*ash_of(pattern, still, flying, generation=1)) == 1


def test_parts_that_stay_within_reach_of_each_other_are_rejected():
    other = BLOCK.shift(3, 0)
    assert check_ash(*ash_of(BLOCK | other, (BLOCK, Recurrence(1)), (other, Recurrence(1)))) == 0


@pytest.mark.parametrize("lane", range(-9, 10))
def test_ash_is_proved_to_the_very_generation_of_a_crash(lane):
    target = load("pentadecathlon").shift(20 + lane, 20)
    timeline, ash = ash_of(
        GLIDER | target, (GLIDER, Recurrence(4, (1, 1))), (target, Recurrence(15))
    )
    together, one, other = (set(p.cells()) for p in (GLIDER | target, GLIDER, target))
    expected = FOREVER
    for generation in range(160):
        together, one, other = map(naive.step, (together, one, other))
        if together != one | other or one & other:
            expected = generation
            break
    assert check_ash(timeline, ash) == expected


def test_a_law_is_rebuilt_from_as_many_samples_as_its_periods_add_up_to():
    def population(t):
        return (t // 4) * (t // 6) + t % 5

    law = law_of(7, [population(t) for t in range(7, 7 + 29)], [5, 12, 12])
    assert (law.degree, law.period) == (2, 60)
    assert all(law.population(t) == population(t) for t in [*range(200), 10**30 + 1])


@pytest.mark.parametrize("name", ["gosper-gun", "space-rake", "acorn"])
def test_generations_run_abreast_have_the_populations_of_a_plain_run(name):
    timeline = Timeline(load(name))
    for recurrence in Recurrence(30), Recurrence(20, (10, 0)):
        expected = timeline.populations(17, 5 * recurrence.period)
        assert timeline.populations_abreast(17, 5, recurrence) == expected
