"""Patterns of many states, and under B0, as values."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import strategies
from hashlife import Pattern, RuleError, _core, configure, soup, stats
from hashlife.base.geometry import ORIENTATIONS

RULES = {"/2/3": 3, "WireWorld": 4, "/2/16": 16, "/2/17": 17, "/2/256": 256}
quick = settings(max_examples=40)


@st.composite
def two_dicts(draw):
    """A rule, and two sets of cells with states that partly overlap."""
    rule = draw(st.sampled_from(list(RULES)))
    places, rng = sorted(draw(strategies.cells)), draw(st.randoms(use_true_random=True))
    return rule, *(
        {place: rng.randrange(1, RULES[rule]) for place in places if rng.random() < 0.7}
        for _ in range(2)
    )


def as_dict(pattern):
    return {(x, y): state for x, y, state in pattern._tree.items()}


@quick
@given(two_dicts())
def test_a_pattern_gives_back_its_states(drawn):
    rule, cells, _ = drawn
    pattern = Pattern(cells | {(10**6, 5): 0}, rule=rule)
    in_order = sorted(cells, key=lambda cell: cell[::-1])
    assert list(pattern.cells()) == list(as_dict(pattern)) == in_order
    assert as_dict(pattern) == cells
    assert (pattern.population, pattern.box) == (len(cells), Pattern(list(cells)).box)
    states = sorted(cells.values())
    assert list(pattern.state_counts.items()) == [(s, states.count(s)) for s in sorted({*states})]
    for x, y in in_order[:3]:
        assert (pattern.state(x, y), pattern.state(x - 1, y)) == (
            cells[x, y],
            cells.get((x - 1, y), 0),
        )
        assert (x, y) in pattern
    assert as_dict(pattern.only(1, 2)) == {p: s for p, s in cells.items() if s <= 2}
    assert pickle.loads(pickle.dumps(pattern)) == pattern
    assert as_dict(pattern.replace(rule="/2/256").replace(rule=rule)) == cells


@quick
@given(two_dicts())
def test_in_set_algebra_positions_decide_and_the_left_state_wins(drawn):
    rule, left, right = drawn
    first, second, states = Pattern(left, rule=rule), Pattern(right, rule=rule), right | left
    for operation in "__or__", "__and__", "__sub__", "__xor__":
        expected = {place: states[place] for place in getattr(set(left), operation)(set(right))}
        result = getattr(first, operation)(second)
        assert as_dict(result) == expected
        assert result == Pattern(expected, rule=rule)
        assert hash(result) == hash(Pattern(expected, rule=rule))
    assert (first == second) == (left == right)


@quick
@given(two_dicts(), st.sampled_from(list(ORIENTATIONS)), strategies.offsets)
def test_moving_and_cropping_keep_states(drawn, name, dx):
    rule, cells, _ = drawn
    pattern, turn = Pattern(cells, rule=rule), ORIENTATIONS[name].apply
    assert as_dict(pattern.transform(name)) == {turn(*place): s for place, s in cells.items()}
    assert as_dict(pattern.shift(dx, 3)) == {(x + dx, y + 3): s for (x, y), s in cells.items()}
    inside = {(x, y): s for (x, y), s in cells.items() if -33 <= x < 7 and 1 <= y < 42}
    assert as_dict(pattern.crop((-33, 1, 40, 41))) == inside


@pytest.mark.parametrize("rule", RULES)
def test_arrays_hold_states(rule):
    array = np.random.default_rng(1).integers(RULES[rule], size=(37, 70))
    pattern = Pattern.from_array(array, origin=(-5, 9), rule=rule)
    assert as_dict(pattern) == {(x - 5, y + 9): s for (y, x), s in np.ndenumerate(array) if s}
    assert pattern.to_array().dtype == np.uint8
    assert pattern.to_array((-2, 10, 60, 30)).tolist() == array[1:31, 3:63].tolist()
    assert (
        Pattern.from_array(array.T.astype(float), rule=rule).to_array().tolist() == array.T.tolist()
    )
    assert not Pattern.from_array(np.zeros((0, 3)), rule=rule)


def test_a_dict_holds_states_under_two_states_too():
    with pytest.raises(RuleError, match="states 0 to 1, not 7"):
        Pattern({(0, 0): 7})
    pattern = Pattern({(0, 0): 1, (1, 0): 0, (2, 0): True, (3, 0): np.True_, (4, 0): False})
    assert pattern == Pattern([(0, 0), (2, 0), (3, 0)])
    assert pattern.to_array().tolist() == [[True, False, True, True]]
    assert (pattern.state_counts, pattern.state(2, 0), pattern.state(1, 0)) == ({1: 3}, 1, 0)
    assert pattern.only(1) == pattern


def test_counts_by_state_are_exact_at_any_size():
    """A glider leaves a trail of cells that were once alive, the same for each step along it."""
    glider = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], rule="LifeHistory")
    near, next_one = (glider.advance(4 * n).state_counts[2] for n in (10, 11))
    trail = near + (next_one - near) * (10**50 - 10)
    assert glider.advance(4 * 10**50).state_counts == {1: 5, 2: trail}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Pattern({(0, 0): 4}, rule="WireWorld"),
        lambda: Pattern({(0, 0): -1}, rule="WireWorld"),
        lambda: Pattern.from_array([[0, 259]], rule="WireWorld"),
        lambda: Pattern({(0, 0): 3}, rule="WireWorld").replace(rule="/2/3"),
        lambda: Pattern({(0, 0): 3}, rule="WireWorld").replace(rule="Life"),
        lambda: Pattern({(0, 0): 3}, rule="WireWorld").only(4),
        lambda: Pattern({(0, 0): 6}, rule="LifeHistory").replace(rule="Life"),
    ],
)
def test_a_state_that_the_rule_lacks_is_refused(make):
    with pytest.raises(RuleError, match="state"):
        make()


def test_a_fraction_is_no_state():
    with pytest.raises(ValueError, match="whole number"):
        Pattern.from_array([[1.5, 2]], rule="WireWorld")


def test_a_two_state_rule_drops_the_marks_of_history():
    plain = soup(20, 20, seed=1)
    assert plain.replace(rule="LifeHistory").advance(50).replace(rule="Life") == plain.advance(50)


def test_under_b0_the_background_is_part_of_a_pattern():
    block = Pattern([(0, 0), (1, 0), (0, 1), (1, 1)], rule="B012345/S017")
    odd = block.advance()
    assert list(odd.cells()) == list(block.cells())
    assert odd != block
    assert odd == block.replace(generation=1) == pickle.loads(pickle.dumps(odd))
    moved = odd.shift(1, 0).transform("flip_x").crop((-9, -9, 20, 20)) | odd.only()
    assert moved.advance().population == odd.advance().population == 8


@pytest.mark.parametrize(
    ("rule", "generations"),
    [
        ("B013568/S01", 301),
        ("345/2/4", 101),
        ("LifeSuper", 101),
        ("B3/S23:T400,400", 501),
        ("B36/S23:P400,400", 501),
        ("R20,C3,M1,S200..800,B300..520,NC", 9),
    ],
)
def test_results_depend_on_neither_threads_nor_budget(rule, generations, settings_restored):
    pattern = soup(160, 160, seed=1).shift(-199, -199).replace(rule=rule)
    configure(threads=1)
    expected = pickle.dumps(pattern.advance(generations))
    configure(threads=4, memory="2MB")
    _core.collect()
    later = pattern.advance(generations)
    assert stats().memory <= stats().budget
    assert later
    assert later == pickle.loads(expected)
