"""A proved verdict claims no more than was shown, at the edges of what the proofs can reach."""

import json

import pytest

from hashlife import Pattern, fate, load, loads, objects
from hashlife.analysis.fates.finders.recurrences import find_recurrences
from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.finders.zones import find_certificate
from hashlife.analysis.fates.output import _is_at_a_free_end
from hashlife.analysis.fates.timeline import Timeline
from hashlife.cli.fate import _as_json, _as_row

GLIDER = loads("bo$2bo$3o!")  # heading SE
BLOCK = loads("2o$2o!")
GUN = load("gosper-gun")
POPULATION = "hashlife.analysis.fates.proofs.population"

BLINKING_GRID = """x = 1, y = 1, rule = Blink:T4,4
b!
@RULE Blink
@TABLE
n_states:2
neighborhood:Moore
symmetries:permute
0,0,0,0,0,0,0,0,0,1
1,1,1,1,1,1,1,1,1,0
"""


def test_an_empty_grid_that_comes_alive_has_not_died():
    pattern = loads(BLINKING_GRID)
    assert [pattern.advance(time).population for time in range(3)] == [0, 16, 0]
    result = fate(pattern)
    assert (result.kind, result.period, result.since) == ("oscillator", 2, 0)


def test_a_since_that_was_not_counted_back_to_is_an_upper_bound(monkeypatch):
    assert (fate(GUN).since, fate(GUN).growth.upper_bounds) == (0, ())
    monkeypatch.setattr(f"{POPULATION}.MAX_COUNTED_BACK", 10)
    result = fate(GUN)
    assert (result.proved, result.since > 0, result.growth.upper_bounds) == (True, True, ("since",))
    for text in str(result), str(result.growth), " ".join(_as_row(result)):
        assert f"{result.since:,} or earlier" in text
    assert "upper_bounds=('since',)" in repr(result)
    assert json.dumps(_as_json(result)["growth"]["upper_bounds"]) == '["since"]'


def test_a_period_too_long_to_tabulate_is_least_or_an_upper_bound(monkeypatch):
    """The shuttles, in every even phase, hide their period from the population."""
    hidden = GUN
    for place in range(23):
        hidden |= load("twin-bees-shuttle").advance(2 * place).shift(-100, 64 * place)
    monkeypatch.setattr(f"{POPULATION}.MAX_COUNTED", 40)
    assert fate(load("simkin-gun")).growth.upper_bounds == ("since",)
    growth = fate(hidden).growth
    assert (growth.period % 690, growth.upper_bounds) == (0, ("period", "since"))
    assert "or a divisor of it" in str(growth)


@pytest.mark.parametrize("crash", [0, 300])
def test_a_harmless_meeting_long_after_the_start_does_not_delay_the_since(monkeypatch, crash):
    """The stream passes a block at generation 40,000, which is too far to count back from."""
    pattern = GUN | BLOCK.shift(10_022, 10_000)
    if crash:
        pattern |= (GLIDER | BLOCK.shift(crash, crash)).shift(0, 5000)
    counted = fate(pattern)
    assert counted.proved
    assert abs(counted.since - 4 * crash) < 100
    monkeypatch.setattr(f"{POPULATION}.MAX_COUNTED_BACK", 10_000)
    assert fate(pattern).growth.upper_bounds == ("since",)
    monkeypatch.setattr(f"{POPULATION}._STRETCH", 1024)
    assert fate(pattern) == counted


def test_a_near_miss_too_long_to_check_at_once_does_not_delay_the_since(monkeypatch):
    """A ship runs along a row of blocks, within two cells of each and harming none."""
    ship = load("lwss")
    for gap in range(1, 6):
        pattern = ship
        for place in range(1, 60):
            pattern |= BLOCK.shift(6 * place, ship.advance(2).box.bottom + gap)
        if fate(pattern).since == 0:
            break
    expected = fate(pattern)
    assert (expected.kind, expected.since) == ("settles", 0)
    monkeypatch.setattr("hashlife.analysis.fates.proofs.ash.MAX_NEAR_MISS", 50)
    assert fate(pattern) == expected


def test_only_the_front_of_a_stream_is_its_free_end():
    timeline = Timeline(GUN)
    now = Snapshot(timeline, 2048)
    certificate = find_certificate(now, find_recurrences(now, 2048, None))
    gliders = sorted(objects(GUN.advance(2048), "glider"), key=lambda glider: glider.box.x)
    assert _is_at_a_free_end(certificate, gliders[-1], Pattern()._tree)
    assert not _is_at_a_free_end(certificate, gliders[1], Pattern()._tree)
