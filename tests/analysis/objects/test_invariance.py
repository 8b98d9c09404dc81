"""A census depends only on the cells: not on their place, their orientation or their phase."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiles import in_tiles

import hashlife
import naive
import strategies
from hashlife import Pattern, RuleError, census, dumps, isolate, load, loads, objects
from hashlife.base.geometry import ORIENTATIONS

CORDERSHIP = load("3-engine Cordership")
CATERER_ON_FIGURE_EIGHT = loads("xp24_2hqz037133zssszx777")
GLIDER = loads("bo$2bo$3o!")
HEXAGONAL = "B2/S34H"

turns = st.sampled_from(list(ORIENTATIONS))


def relay(gap):
    """A glider between two pentadecathlons. Each 15 cells of gap add 120 to its period of 60."""
    wall = loads("2bo4bo$2ob4ob2o$2bo4bo!")
    return wall.shift(0, 4) | loads("2o$b2o$o!").shift(16, 1) | wall.shift(25 + gap, -gap)


def moved(pattern, turn, dx=0, dy=0):
    """Built afresh, so that its cells lie differently on the nodes."""
    cells = (ORIENTATIONS[turn].apply(x, y) for x, y in pattern.cells())
    return Pattern([(x + dx, y + dy) for x, y in cells], rule=pattern.rule)


def rows(result):
    return [(tally.apgcode, tally.count) for tally in result.objects], result.unidentified


def cells_of_each(pattern, **options):
    return {frozenset(found.pattern.cells()) for found in objects(pattern, **options)}


def check_turning(pattern, turn, dx, dy):
    # A distant block puts the tiles' edges somewhere else.
    other = moved(pattern, turn) | Pattern([(0, 0), (0, 1), (1, 0), (1, 1)]).shift(dx, dy)
    other = Pattern(other.cells())
    found = {cells for cells in cells_of_each(other) if (dx, dy) not in cells}
    apply = ORIENTATIONS[turn].apply
    assert found == {frozenset(apply(*cell) for cell in cells) for cells in cells_of_each(pattern)}


far = st.integers(-5000, -4000)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(0, 300), turns, far, far)
def test_a_soup_has_the_same_objects_however_it_is_turned(seed, generations, turn, dx, dy):
    check_turning(hashlife.soup(30, 30, seed=seed).advance(generations), turn, dx, dy)


@settings(max_examples=3)
@given(st.integers(0, 10**6), st.integers(0, 95), turns, far, far)
def test_so_does_one_that_is_searched_in_tiles(seed, phase, turn, dx, dy):
    pattern = hashlife.soup(200, 200, seed=seed).advance(60).shift(900, 900)
    pattern |= CORDERSHIP.advance(phase).shift(600, 100)
    with in_tiles():
        check_turning(pattern, turn, dx, dy)


@settings(max_examples=40)
@given(strategies.clumps, strategies.life_like_rules, turns, strategies.offsets)
def test_turning_changes_nothing_under_other_rules(cells, rule, turn, offset):
    pattern = Pattern(cells, rule=rule).advance(3)
    before = census(pattern, max_period=12)
    after = census(moved(pattern, turn, offset, -offset), max_period=12)
    totals = [
        Counter(t.apgcode for t in r.objects for _ in range(t.count)) for r in (before, after)
    ]
    assert (totals[0], before.unidentified) == (totals[1], after.unidentified)


def test_a_cordership_is_one_ship_in_every_phase():
    names = list(ORIENTATIONS)
    for phase in range(96):
        result = census(moved(CORDERSHIP.advance(phase), names[phase % 8]))
        [tally] = result.objects
        assert (tally.name, tally.count, result.unidentified) == ("3-engine Cordership", 1, 0)
    assert (tally.kind, tally.period, tally.speed) == ("spaceship", 96, "c/12")
    assert result.count("Cordership") == 1


@pytest.mark.parametrize("phase", [0, 38])
def test_a_cordership_takes_the_place_of_its_blocks_in_a_vast_pattern(phase):
    ship = CORDERSHIP.advance(phase).transform("rotate_180").shift(-(10**30), 12345)
    pattern = load("gosper-gun").advance(10**6) | ship
    result = census(pattern)
    assert (result.count("Cordership"), result.count("block"), result.unidentified) == (1, 2, 40)
    assert result.population == pattern.population
    assert isolate(pattern, "Cordership") == ship
    assert isolate(pattern, "block").population == 8


def test_a_vast_fleet_of_corderships():
    fleet = CORDERSHIP
    for level in range(7, 50):
        fleet |= fleet.shift(2**level, 0)
    result = census(fleet)
    assert (result.count("Cordership"), len(result.objects), result.unidentified) == (2**43, 1, 0)


def test_the_stream_of_the_cordership_gun(shared):
    result = census(load(shared / "cases/cordership-gun.rle").advance(10**5))
    assert result.count("Cordership", "SE") == result.count("Cordership") == 144


@pytest.mark.parametrize(
    ("pattern", "period"), [(CATERER_ON_FIGURE_EIGHT, 24), (relay(0), 60), (relay(30), 300)]
)
def test_parts_that_ever_interact_are_one_oscillator_in_every_phase(pattern, period):
    code = dumps(pattern, "apgcode").strip()
    assert code.startswith(f"xp{period}_")
    for phase in range(0, period, 1 if period <= 60 else 17):
        assert rows(census(pattern.advance(phase))) == ([(code, 1)], 0)


@pytest.mark.parametrize(("pattern", "period"), [(CATERER_ON_FIGURE_EIGHT, 24), (relay(0), 60)])
def test_tiles_find_that_too(pattern, period):
    expected = [(dumps(pattern, "apgcode").strip(), 1)], 0
    for phase in range(period):
        with in_tiles():
            assert rows(census(pattern.advance(phase))) == expected


SPARKERS = ["caterer", "figure eight", "mold", "blocker", "unix", "pentadecathlon", "fumarole"]


@settings(max_examples=40)
@given(st.sampled_from(SPARKERS), st.sampled_from(SPARKERS), turns, st.integers(0, 119), st.data())
def test_two_oscillators_as_close_as_they_can_be_give_one_census(first, second, turn, phase, data):
    left, right = load(first), moved(load(second).advance(phase), turn)
    right = right.shift(-right.box.x, data.draw(st.integers(-4, 4)) - right.box.y)
    pairs = (left | right.shift(x, 0) for x in range(left.box.right + 1, 40))
    pair = next(pair for pair in pairs if pair.advance(120) == pair)
    later = pair.advance(data.draw(st.integers(1, 119)))
    assert rows(census(later)) == rows(census(pair))
    assert census(pair).unidentified == 0


def test_a_glider_that_will_crash_is_still_a_glider():
    result = census(GLIDER | load("block").shift(30, 30))
    assert (result.count("glider"), result.count("block")) == (1, 1)


@pytest.mark.parametrize(
    ("family", "forms"),
    [
        ("queen bee shuttle", ["", "cis-", "trans-"]),
        ("twin bees shuttle", ["", "cis-", "trans-", "three-block ", "four-block "]),
    ],
)
def test_a_shuttle_is_counted_in_each_of_its_usual_forms(family, forms):
    pattern = Pattern()
    for place, form in enumerate(forms):
        pattern |= load(form + family).advance(7).shift(100 * place, 0)
    result = census(pattern)
    assert {tally.name for tally in result.objects} == {form + family for form in forms}
    assert (result.count(family), result.count(f"cis-{family}")) == (len(forms), 1)


def test_the_queen_bee_with_both_blocks_on_one_side_is_cis():
    shuttle = loads("9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!")
    assert census(shuttle).objects[0].name == "cis-queen bee shuttle"


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 5), st.booleans())
def test_a_hexagonal_census_has_twelve_symmetries(seed, sixths, mirrored):
    cells = set(hashlife.soup(16, 16, seed=seed, rule=HEXAGONAL).advance(20).cells())

    def turned(cells):
        for _ in range(sixths):
            cells = {(x - y, x) for x, y in cells}
        return {(y, x) for x, y in cells} if mirrored else cells

    assert naive.step(turned(cells), HEXAGONAL) == turned(naive.step(cells, HEXAGONAL))
    before, after = (census(Pattern(these, rule=HEXAGONAL)) for these in (cells, turned(cells)))
    assert rows(after) == rows(before)


def test_hexagonal_apgcodes():
    assert dumps(loads("xp2_12", rule=HEXAGONAL), "apgcode").strip() == "xp2_3"
    assert census(loads("xp2_3", rule=HEXAGONAL)).count("xp2_12") == 1
    found = hashlife.survey(40, rule=HEXAGONAL).objects
    assert (len(found), found[0].apgcode, found[0].count) == (9, "xp2_3", 146)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("B2/S/C3", "3 states"),
        ("B3/S23:T20,20", "torus"),
        ("B03/S23", "B0"),
        ("R2,C0,M1,S5..9,B7..8,NM", "range 2"),
    ],
)
def test_a_rule_that_has_no_census_is_refused_with_the_cause(rule, cause):
    pattern = GLIDER.replace(rule=rule)
    for study in (
        census,
        objects,
        lambda pattern: isolate(pattern, "glider"),
        lambda pattern: hashlife.ships_through(pattern, (0, 0, 9, 9), 9),
        lambda pattern: hashlife.populations(pattern, [], object="glider"),
    ):
        with pytest.raises(RuleError, match=cause):
            study(pattern)


def test_an_apgcode_needs_an_empty_and_unbounded_plane():
    with pytest.raises(ValueError, match="apgcode"):
        dumps(load("block", rule="B3/S23:T20,20"), "apgcode")
    with pytest.raises(ValueError, match="apgcode"):
        dumps(load("block", rule="B03/S23"), "apgcode")
