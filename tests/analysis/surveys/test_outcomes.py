"""The board's answers are those of `fate` and `census`, or it gives none."""

from base64 import b64encode
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hashlife import Pattern, Rule, census, fate, load, soup, survey
from hashlife.analysis.objects import motion
from hashlife.analysis.surveys.findings import Soup
from hashlife.analysis.surveys.outcomes import by_inquiry, on_board

TRANSFORMS = ["identity", "rotate_cw", "rotate_180", "rotate_ccw", "flip_x", "transpose"]


def as_soup(pattern):
    return Soup(0, None, None, str(pattern.rule), "unknown", None, given=pattern)


def quickly(pattern, limit=10**6):
    return on_board(as_soup(pattern), pattern.rule, limit)


def summed(objects):
    counts = Counter()
    for identity, count in objects:
        counts[identity] += count
    return counts


def agrees(pattern, limit=10**6):
    """Whether the board has an answer. If it has, that must be the right one."""
    outcome = quickly(pattern, limit)
    if outcome is None:
        return False
    verdict = fate(pattern, limit=limit)
    assert (outcome.kind, outcome.lifespan, True) == (verdict.kind, verdict.since, verdict.proved)
    ash = census(pattern.advance(1 << 16))
    assert ash.unidentified == 0
    found = summed((code, count) for (code, _, _), count in outcome.objects)
    assert found == summed((tally.apgcode, tally.count) for tally in ash.objects)
    return True


def test_soups_of_life():
    assert sum(agrees(soup(16, 16, seed=seed)) for seed in range(400)) >= 398


@pytest.mark.parametrize("symmetry", ["C2_4", "C4_1", "D2_+1", "D4_x4", "D8_1"])
def test_symmetric_soups(symmetry):
    assert sum(agrees(soup(16, 16, seed=seed, symmetry=symmetry)) for seed in range(20)) >= 18


@pytest.mark.parametrize(
    "rule",
    [
        "B36/S23",
        "B36/S125",
        "B3678/S34678",
        "B368/S245",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2/S34H",
        "B3/S13V",
    ],
)
def test_soups_of_other_rules(rule):
    soups = [soup(8, 8, seed=seed, rule=rule) for seed in range(25)]
    assert sum(agrees(one, 2000) for one in soups) >= 12


def test_a_rule_with_no_symmetry():
    # Everything drifts, and not along a diagonal: a cell copies its neighbour to the west.
    table = np.arange(512) >> 5 & 1
    rule = Rule("MAP" + b64encode(np.packbits(table)).decode().rstrip("="))
    assert agrees(soup(4, 3, seed=1, rule=rule))


def test_soups_that_span_many_tiles():
    assert agrees(soup(100, 70, density=0.3, seed=1))
    assert agrees(Pattern([(0, 0), (1023, 1023)]) | load("r-pentomino").shift(1000, 5))
    assert quickly(soup(1025, 1, density=1)) is None


@pytest.mark.parametrize("density", [0.002, 0.02, 0.1, 0.97])
def test_cells_that_die_at_once_do_not_come_back(density):
    assert all(agrees(soup(50, 40, density=density, seed=seed)) for seed in range(15))
    lone_cell_in_the_way = load("glider") | Pattern([(41, 41)])
    assert quickly(lone_cell_in_the_way)[:2] == ("spaceship", 1)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["glider", "glider", "lwss", "block", "blinker", "eater", "pulsar"]),
            st.sampled_from(TRANSFORMS),
            st.integers(0, 3),
            st.integers(-25, 25),
            st.integers(-25, 25),
        ),
        max_size=4,
    )
)
def test_ships_among_other_objects(parts):
    pattern = Pattern()
    for name, transform, phase, x, y in parts:
        pattern |= load(name).advance(phase).transform(transform).shift(x, y)
    assert agrees(pattern)


@pytest.mark.parametrize("name", ["block", "blinker", "beehive", "lwss"])
def test_a_glider_that_hits_grazes_or_misses_much_later(name):
    target = load(name).transform("flip_x" if name == "lwss" else "identity")
    for lane in range(-11, 12):
        assert agrees(load("glider") | target.shift(300 + lane, 300))


def test_what_does_not_fit_the_board_is_not_guessed():
    far = load("glider") | load("block").shift(3000, 3000)
    assert quickly(far) is None
    assert survey([far]).longest[0].lifespan == fate(far).since > 11_000
    for name in "gosper-gun", "puffer-train", "block-laying-switch-engine":
        assert quickly(load(name)) is None


def test_the_limit_is_kept():
    diehard = load("diehard")
    assert quickly(diehard, 129) is None
    assert quickly(diehard, 250)[:2] == ("dies", 130)
    # It settles at 1,103, and the board needs a few dozen generations more to see that.
    answered = {limit: agrees(load("r-pentomino"), limit) for limit in range(0, 1400, 37)}
    assert not any(answered[limit] for limit in answered if limit < 1103)
    assert all(answered[limit] for limit in answered if limit > 1200)


def test_both_ways_give_one_outcome():
    names = "acorn", "lwss", "pentadecathlon", "figure-eight", "diehard", "block"
    for pattern in [Pattern(), *(load(name).advance(5) for name in names)]:
        quick, slow = quickly(pattern), by_inquiry(as_soup(pattern), pattern.rule, 10**6)
        assert quick[:2] == slow[:2] == (fate(pattern).kind, fate(pattern).since)
        assert summed(quick.objects) == summed(slow.objects)


def test_oscillators_that_touch_are_one_object(shared):
    pattern = load(shared / "faults/figure-eight-on-pentadecathlon.rle")
    assert [(tally.period, tally.count) for tally in survey([pattern]).objects] == [(120, 1)]


def test_a_survey_equals_a_census():
    """Two sparkers, as close as they can stand. Sometimes their sparks touch."""
    names = st.sampled_from(["pentadecathlon", "figure-eight", "xp6_ccb7w66z066", "xp4_37bkic"])
    sparkers = st.builds(
        lambda name, phase, turn: load(name).advance(phase).transform(turn).normalized(),
        names,
        st.integers(0, 14),
        st.sampled_from(TRANSFORMS),
    )
    periods = set()

    @settings(max_examples=40)
    @given(sparkers, sparkers, st.integers(-4, 4), st.booleans())
    def check(one, other, drop, with_glider):
        places = [(gap, drop + more) for gap in range(-1, 3) for more in range(-3, 4)]
        pairs = [one | other.shift(one.box.right + gap, dy) for gap, dy in places]
        pattern = next((pair for pair in pairs if pair.advance(120) == pair), pairs[0])
        pattern |= load("glider").shift(200, 200) if with_glider else Pattern()
        result, expected = survey([pattern]), census(pattern.advance(1 << 16))
        assert (result.unsettled, result.unidentified) == (0, expected.unidentified)
        assert {tally.apgcode: tally.count for tally in result.objects} == summed(
            (tally.apgcode, tally.count) for tally in expected.objects
        )
        periods.update(tally.period for tally in result.objects)

    check()
    assert periods - {1, 2, 3, 4, 6, 8, 15}, "no two sparkers formed one oscillator"


def test_an_explosion_is_not_searched_for_objects_but_a_swelling_oscillator_is(monkeypatch):
    row = Pattern([(x + 30 * n, 0) for n in range(50) for x in range(10)]).advance(2)
    for phase in range(15):
        assert len(motion.bodies_in(row.advance(phase)._tree, row.rule, 4, 64 + 9 * phase)) == 50
    monkeypatch.delattr(motion, "TiledSearch")
    assert survey(3, rule="B2/S0H", limit=120).fates == (("unknown", 3),)
