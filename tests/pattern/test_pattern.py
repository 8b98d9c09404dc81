"""Pattern as a value and as a set of cells, against Python's own sets."""

import copy
import operator
import pickle
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import strategies
from hashlife import Box, LimitError, Pattern, RuleError, soup

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
LIMIT = 2**10000
MOVES = {
    "rotate_cw": lambda x, y: (-y, x),
    "rotate_ccw": lambda x, y: (y, -x),
    "rotate_180": lambda x, y: (-x, -y),
    "flip_x": lambda x, y: (-x, y),
    "flip_y": lambda x, y: (x, -y),
    "transpose": lambda x, y: (y, x),
    "antitranspose": lambda x, y: (-y, -x),
}
sizes = strategies.offsets.map(abs)
regions = st.builds(Box, strategies.offsets, strategies.offsets, sizes, sizes)


def inside(cells, box):
    return {(x, y) for x, y in cells if 0 <= x - box.x < box.width and 0 <= y - box.y < box.height}


def tiled(pattern, doublings, spacing=8):
    """A square of 4^doublings copies."""
    for power in range(doublings):
        pattern |= pattern.shift(spacing << power, 0)
        pattern |= pattern.shift(0, spacing << power)
    return pattern


@given(strategies.cells)
def test_a_pattern_knows_its_cells_population_and_box(cells):
    pattern = Pattern(cells)
    assert list(pattern.cells()) == sorted(cells, key=lambda cell: cell[::-1])
    assert pattern.population == len(cells)
    assert bool(pattern) == bool(cells)
    if cells:
        xs, ys = zip(*cells, strict=True)
        assert pattern.box == (min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    else:
        assert pattern.box is None
    for x, y in list(cells)[:5]:
        assert (x, y) in pattern
        assert ((x + 1, y) in pattern) == ((x + 1, y) in cells)


@pytest.mark.parametrize("combine", [operator.or_, operator.and_, operator.sub, operator.xor])
@given(strategies.cells, strategies.cells, strategies.near_cells)
def test_set_algebra_agrees_with_python_sets(combine, first, second, common):
    first, second = first | common, second | common
    assert set(combine(Pattern(first), Pattern(second)).cells()) == combine(first, second)


@given(strategies.cells, strategies.offsets, strategies.offsets, st.sampled_from(list(MOVES)))
def test_shifts_and_transforms_move_each_cell(cells, dx, dy, name):
    moved = Pattern(cells).shift(dx, dy).transform(name)
    assert set(moved.cells()) == {MOVES[name](x + dx, y + dy) for x, y in cells}


@given(strategies.cells, regions)
def test_a_crop_keeps_the_cells_inside(cells, region):
    assert set(Pattern(cells).crop(region).cells()) == inside(cells, region)
    assert set(Pattern(cells).cells(tuple(region))) == inside(cells, region)


@given(
    strategies.near_cells, st.builds(Box, *[st.integers(-90, 40)] * 2, *[st.integers(0, 150)] * 2)
)
def test_arrays_are_row_then_column(cells, region):
    array = Pattern(cells).to_array(region)
    assert array.shape == (region.height, region.width)
    assert {(x + region.x, y + region.y) for y, x in np.argwhere(array)} == inside(cells, region)
    assert Pattern.from_array(array, origin=region[:2]) == Pattern(inside(cells, region))


@given(strategies.cells, strategies.cells)
def test_equality_and_hash_ignore_how_a_pattern_was_made(cells, extra):
    direct, roundabout = Pattern(cells), (Pattern(extra) | Pattern(cells)) - Pattern(extra - cells)
    assert direct == roundabout.replace(generation=7, name="other")
    assert hash(direct) == hash(roundabout)
    assert direct != direct.replace(rule="B36/S23")
    assert (direct == direct.shift(1, 0)) == (not cells)
    assert (direct == Pattern(extra)) == (cells == extra)


@given(strategies.cells, strategies.rules)
def test_a_pickle_keeps_everything(cells, rule):
    pattern = Pattern(cells, rule=rule, generation=10**40).replace(name="é", comments=["a", "b"])
    for twin in pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern):
        assert twin == pattern
        assert (twin.generation, twin.name, twin.comments) == (10**40, "é", ("a", "b"))


def test_a_pickle_from_the_first_release_opens():
    pattern, box, rule = pickle.loads(
        b"(chashlife\nPattern\n(tR"
        b"(V.*$..*$***$\\u000a4 1 0 0 0\\u000a5 2 0 0 0\\u000a6 0 0 0 3\\u000a\n"
        b"I-30\nI-32\nVB36/S23\nI8\nVglider\n(Vnote\nttb"
        b"chashlife\nBox\n(I1\nI2\nI3\nI4\ntRchashlife\nRule\n(VB2/S\ntRt."
    )
    assert list(pattern.cells()) == [(3, 0), (4, 1), (2, 2), (3, 2), (4, 2)]
    assert (pattern.generation, pattern.name, pattern.comments) == (8, "glider", ("note",))
    assert (str(pattern.rule), box, str(rule)) == ("B36/S23", (1, 2, 3, 4), "B2/S")
    assert b"hashlife." not in pickle.dumps((pattern, box, rule))  # modules are private


@given(
    strategies.cells, strategies.near_cells.filter(bool) | strategies.clumps.filter(bool), st.data()
)
def test_find_marks_the_copies_with_a_dead_border(cells, wanted, data):
    box = Pattern(wanted).box
    wanted = {(x - box.x, y - box.y) for x, y in wanted}
    for dx, dy in data.draw(
        st.lists(st.tuples(strategies.offsets, strategies.offsets), max_size=3)
    ):
        cells = cells | {(x + dx, y + dy) for x, y in wanted}
    first_x, first_y = min(wanted)
    expected = {
        (left, top)
        for left, top in ((x - first_x, y - first_y) for x, y in cells)
        if all((left + x, top + y) in cells for x, y in wanted)
        and len(inside(cells, Box(left - 1, top - 1, box.width + 2, box.height + 2))) == len(wanted)
    }
    assert set(Pattern(cells).find(Pattern(wanted).shift(5, -9)).cells()) == expected


def test_operations_cost_by_distinct_nodes():
    field = tiled(GLIDER, 100)
    assert field.population == 5 * 4**100
    assert field.find(GLIDER).population == 4**100
    assert field.find(tiled(GLIDER, 99)).population == (2**99 + 1) ** 2
    assert field.transform("rotate_cw").crop((1 - 2**90, 0, 2**91, 2**90)).population == 5 * 4**87
    assert list(islice(field.cells(), 100_000))[-1] == (8 * 99_999 + 1, 0)
    with pytest.raises(LimitError, match="raster"):
        field.to_array()


def test_the_cells_of_a_large_pattern_come_in_reading_order():
    pattern = soup(700, 600, seed=3)
    assert list(pattern.cells()) == [(x, y) for y, x in np.argwhere(pattern.to_array()).tolist()]


def test_a_seed_fixes_a_soup():
    assert soup(16, 16, seed=1).population == 127
    # NumPy's floats are the same 53 bits today, which checks the pieces of a large soup.
    for height, width in (1500, 1001), (2, 2**20 + 77):
        expected = Pattern.from_array(np.random.default_rng(9).random((height, width)) < 0.3)
        assert soup(width, height, density=0.3, seed=9) == expected
    assert soup(40, 40) != soup(40, 40)
    assert (soup(5, 7, density=1).population, soup(5, 7, density=0).population) == (35, 0)
    assert not soup(0, 10**30)


def test_the_rest_of_a_combination_comes_from_the_first():
    first = GLIDER.replace(name="first", generation=3, comments="note")
    both = first | GLIDER.shift(9, 9).replace(name="second")
    assert (both.name, both.generation, both.comments) == ("first", 3, ("note",))
    assert first.replace(name=None).name is None
    with pytest.raises(RuleError, match="B3/S23 and B36/S23"):
        first | GLIDER.replace(rule="B36/S23")


def test_coordinates_reach_the_limit_and_no_further():
    corners = Pattern([(1 - LIMIT, 1 - LIMIT), (LIMIT - 1, LIMIT - 1)])
    assert list(corners.transform("flip_x").cells()) == [
        (LIMIT - 1, 1 - LIMIT),
        (1 - LIMIT, LIMIT - 1),
    ]
    assert corners.crop(corners.box) == corners
    assert "population 2" in repr(corners)
    for past_it in (
        lambda: corners.shift(1, 0),
        lambda: corners.shift(0, -1),
        lambda: Pattern([(LIMIT, 0)]),
        lambda: GLIDER.shift(LIMIT - 3, 0).advance(4),
        lambda: GLIDER.advance(LIMIT),
        lambda: GLIDER.replace(generation=LIMIT - 1).advance(),
        lambda: soup(10**9, 10**9),
    ):
        with pytest.raises(LimitError, match="limit"):
            past_it()


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: GLIDER.advance(-1), ValueError, "negative"),
        (lambda: GLIDER.advance(1.5), ValueError, "whole number"),
        (lambda: GLIDER.advance(1e30), ValueError, r"10\*\*30"),
        (lambda: GLIDER.advance(np.float32(1e9 + 64)), ValueError, "exact"),
        (lambda: GLIDER.advance(float("nan")), ValueError, "whole number"),
        (lambda: GLIDER.advance("4"), TypeError, "whole number"),
        (lambda: GLIDER.advance(progress="yes"), TypeError, "progress"),
        (lambda: GLIDER.crop((0, 0, 5)), ValueError, "four"),
        (lambda: GLIDER.cells((0, 0, -5, 5)), ValueError, "negative"),
        (lambda: GLIDER.transform("spin"), ValueError, "rotate_cw"),
        (lambda: GLIDER.find(Pattern()), ValueError, "empty"),
        (lambda: GLIDER.replace(name=3), TypeError, "strings"),
        (lambda: Pattern("glider"), TypeError, "load"),
        (lambda: Pattern(np.ones((3, 3))), ValueError, "from_array"),
        (lambda: Pattern.from_array([1, 0]), ValueError, "2 dimensions"),
        (lambda: Pattern.from_array([[".", "O"]]), TypeError, "numbers"),
        (lambda: soup(4, 4, density=50), ValueError, "density"),
    ],
)
def test_a_bad_argument_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_numpy_integers_and_exact_floats_are_numbers():
    later = GLIDER.advance(np.int64(4)).advance(1e9)
    assert later == GLIDER.shift(np.uint8(1), 1.0).shift(250_000_000, 2.5e8)
    assert type(later.generation) is int
    assert Pattern(np.array(list(GLIDER.cells()), np.int8)) == GLIDER


def test_a_box_holds_cells():
    box = Box(0, 0, 36, 9)
    assert [cell in box for cell in [(0, 0), (5, 5), (35, 8)]] == [True] * 3
    assert [cell in box for cell in [(-1, 0), (36, 8), (5, 9), (9, 36)]] == [False] * 4
    with pytest.raises(TypeError, match="a cell is a pair"):
        _ = 36 in box
