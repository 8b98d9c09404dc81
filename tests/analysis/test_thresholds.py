"""The generations at which a population reaches a number, against a count at every generation."""

from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hashlife import load, loads, populations, soup
from hashlife.analysis import thresholds
from hashlife.analysis.fates.growth import Law
from hashlife.analysis.thresholds import PopulationThreshold
from hashlife.base.progress import tracking

GUN = load("gosper-gun")
GLIDER, BLOCK = loads("bo$2bo$3o!"), loads("2o$2o!")
RULES = ["B3/S23", "B36/S23", "B3/S23:T12,10", "B3/S23:T0,9", "345/2/4:T9,9", "B03/S23:T8,8"]
FAMOUS = [
    GUN,
    GUN | BLOCK.shift(714, 700),
    GUN | load("eater").shift(613, 600),
    GLIDER | load("loaf").shift(500, 500) | load("pulsar").shift(-50, 0),
    load("blinker-puffer"),
    load("spacefiller"),
    load("r-pentomino"),
    load("diehard"),
]


@settings(max_examples=300)
@given(st.data(), st.integers(0, 2), st.integers(1, 4), st.integers(-40, 40), st.integers(0, 60))
def test_solving_a_law_equals_trying_every_generation(data, degree, period, start, length):
    size = (degree + 1) * period
    samples = data.draw(st.lists(st.integers(-30, 30), min_size=size, max_size=size))
    law, span = Law(degree, period, 0, tuple(samples)), range(start, start + length)
    least = law.population(start + length // 2) + data.draw(st.integers(-1, 1))
    found = sorted(t for run in thresholds._solve(law, least, span.start, span.stop) for t in run)
    assert found == [t for t in span if law.population(t) >= least]


def test_it_equals_a_count_at_every_generation(monkeypatch):
    """The search for a fate is made at once and in full, so that the clock plays no part."""
    seek, solve, solved = PopulationThreshold._seek_fate, thresholds._solve, []
    monkeypatch.setattr(thresholds, "_FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setattr(PopulationThreshold, "_seek_fate", lambda self, _: seek(self, 1000))
    monkeypatch.setattr(thresholds, "_solve", lambda *call: solved.append(call) or solve(*call))
    soups = st.builds(
        lambda seed, rule: soup(5, 5, seed=seed, rule=rule),
        st.integers(0, 99),
        st.sampled_from(RULES),
    )
    cases = st.tuples(soups, st.integers(0, 500)) | st.tuples(
        st.sampled_from(FAMOUS), st.just(3300)
    )

    @settings(max_examples=40)
    @given(cases, st.sampled_from([0, 1, 10**20 + 1]), st.floats(0, 1), st.integers(0, 1))
    def check(case, origin, place, more):
        pattern, span = case[0].replace(generation=origin), case[1]
        counts = populations(pattern, range(span + 1))
        least = counts[int(place * span)] + more
        expected = [origin + t for t, count in enumerate(counts) if count >= least]
        threshold = PopulationThreshold(pattern, span, least)
        assert list(threshold.generations()) == expected
        assert threshold.count() == len(expected)

    check()
    assert {law.degree for law, *_ in solved} == {0, 1, 2}


def test_the_breeder_passes_a_billion_cells():
    breeder = load("breeder")
    first = next(PopulationThreshold(breeder, 10**9, 10**9).generations())
    assert first == 876_025
    assert max(populations(breeder, range(first - 30, first))) < 10**9


def test_a_vast_span_is_solved_and_not_counted():
    span = 10**30
    assert populations(load("pulsar"), range(3)) == [48, 56, 72]
    assert PopulationThreshold(load("pulsar"), span - 1, 57).count() == span // 3
    assert PopulationThreshold(load("diehard"), span, 1).count() == 130
    assert PopulationThreshold(GUN, span, 0).count() == span + 1
    short = sum(count < 100 for count in populations(GUN, range(1000)))
    assert PopulationThreshold(GUN, span, 100).count() == span + 1 - short


def test_a_law_that_lasts_only_until_a_meeting_is_used_until_then():
    eaten = GUN | load("eater").shift(10**9 + 13, 10**9)
    alone = PopulationThreshold(GUN, 10**18, 10**8).generations()
    found = PopulationThreshold(eaten, 10**18, 10**8 + 7).generations()
    assert list(islice(found, 50)) == list(islice(alone, 50))
    assert PopulationThreshold(eaten, 10**18, 7 * 10**8).count() == 0


def test_a_law_too_long_to_tabulate_is_solved_after_two_periods(monkeypatch):
    monkeypatch.setattr("hashlife.analysis.fates.proofs.population.MAX_COUNTED", 40)
    gun = load("simkin-gun")
    first = next(PopulationThreshold(gun, 10**18, 10**12).generations())
    *before, then = populations(gun, range(first - 240, first + 1))
    assert max(before) < 10**12 <= then


def test_an_early_answer_does_not_wait_for_a_fate():
    """This soup explodes, so a search for its fate would never end."""
    seeds = soup(8, 8, seed=1, rule="B2/S")
    expected = [t for t, count in enumerate(populations(seeds, range(300))) if count >= 10_000]
    assert next(PopulationThreshold(seeds, 10**18, 10_000).generations()) == expected[0]


def test_it_reports_progress_and_can_be_cancelled():
    heard = []

    def listen(done):
        heard.append(done)
        if len(heard) > 8:
            raise InterruptedError

    with pytest.raises(InterruptedError), tracking(listen):
        PopulationThreshold(soup(8, 8, seed=1, rule="B2/S"), 10**5, 100).count()
    assert heard == sorted(heard)
    assert 0 < heard[-1] < 1
