"""Patterns whose parts meet long after the limit."""

import pytest

from hashlife import Pattern, fate, load, loads, survey

GLIDER = loads("bo$2bo$3o!")  # heading SE
BLOCK = loads("2o$2o!")
GUN = load("gosper-gun")


@pytest.mark.parametrize("distance", [300_000, 10**12, 2**1000])
def test_a_glider_aimed_at_a_far_block_ends_as_one_aimed_at_a_near_block(distance):
    for lane in range(-4, 5, 2):
        near = fate(GLIDER | BLOCK.shift(20 + lane, 20))
        far = fate(GLIDER | BLOCK.shift(distance + lane, distance))
        assert (far.kind, far.population, far.proved) == (near.kind, near.population, True)
        assert far.since == near.since + 4 * (distance - 20)


@pytest.mark.parametrize(
    ("name", "limit", "kind", "since"),
    [
        ("stream-into-eater", 4096, "still life", 12_005),
        ("doomed-gun", 10**6, "settles", 1_040_376),
        ("gun-and-far-snark", 10**6, "settles", 1_100_421),
    ],
)
def test_a_law_that_is_bound_to_fail_is_not_offered(shared, name, limit, kind, since):
    pattern = load(shared / "faults" / f"{name}.rle")
    result = fate(pattern, limit=limit)
    assert (result.kind, result.since, result.proved, result.growth) == (kind, since, True, None)
    assert result.population == pattern.advance(since).population


def test_a_gun_whose_stream_clears_a_far_block_has_a_law_from_then():
    pattern = GUN | BLOCK.shift(10**12 + 14, 10**12)
    result = fate(pattern)
    assert (result.kind, result.proved, result.since) == ("gun", True, 4 * 10**12 - 15)
    for generation in result.since, 10**30:
        assert result.growth.population(generation) == pattern.advance(generation).population
    before = result.since - 1
    assert result.growth._law.population(before) != pattern.advance(before).population


def test_a_gun_with_a_far_eater_is_an_oscillator():
    pattern = (GUN | load("eater").shift(10**9 + 13, 10**9)).replace(generation=7)
    result = fate(pattern)
    assert (result.kind, result.period, result.proved) == ("oscillator", 30, True)
    before = pattern.advance(result.since - 8)
    assert before != before.advance(30)
    assert before.advance(1) == before.advance(31)
    assert survey([pattern]).fates == (("oscillator", 1),)


def test_past_the_meetings_that_are_followed_it_says_when_the_next_is(monkeypatch):
    """Each glider hits its own block, and both vanish."""
    pattern = Pattern()
    for n in 1, 2, 3:
        pattern |= (GLIDER | BLOCK.shift(n * 10**7, n * 10**7)).shift(1000 * n, 0)
    assert fate(pattern).kind == "dies"
    monkeypatch.setattr("hashlife.analysis.fates.inquiry.MAX_MEETINGS", 2)
    result = fate(pattern)
    assert (result.kind, result.trend) == ("unknown", None)
    assert 8 * 10**7 < result.checked_to < 12 * 10**7 - 50 < result.meeting < 12 * 10**7
    assert f"will meet at about generation {result.meeting:,}." in str(result)


def test_an_explosion_at_a_meeting_is_not_followed_for_long(monkeypatch):
    monkeypatch.setattr("hashlife.analysis.fates.inquiry.MAX_GAIN_AFTER_MEETING", 2000)
    ship = loads("b2o$o2bo!", rule="B2/S")
    result = fate(ship | ship.transform("flip_y").shift(1, -(10**9)))
    assert result.kind == "unknown"
    assert result.meeting < result.checked_to < result.meeting + 1000
    assert "met at about" in str(result)
