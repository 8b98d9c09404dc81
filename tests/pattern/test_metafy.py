import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hashlife import LimitError, Pattern, RuleError, load, metafy

DOT = Pattern([(0, 0)])


def cell_sets(side, **sizes):
    return st.sets(st.tuples(st.integers(-side, side), st.integers(-side, side)), **sizes)


@settings(max_examples=30)
@given(
    cell_sets(18, min_size=1, max_size=8),
    cell_sets(70, max_size=3),
    cell_sets(70, min_size=1, max_size=6),
    st.sampled_from([1, 3, 32, 64, 64, 100, 128, 2**70]),
    st.integers(0, 2),
)
def test_each_cell_becomes_its_tile(cells, off, on, spacing, margin):
    x, y, width, height = Pattern(cells).box
    expected = {
        (column * spacing + dx, row * spacing + dy)
        for column in range(x - margin, x + width + margin)
        for row in range(y - margin, y + height + margin)
        for dx, dy in (on if (column, row) in cells else off)
    }
    ours = metafy(Pattern(cells), Pattern(off), Pattern(on), spacing=spacing, margin=margin)
    assert set(ours.cells()) == expected


@pytest.mark.parametrize(("width", "spacing"), [(1, 1), (63, 32), (64, 64), (2058, 2048)])
def test_the_spacing_is_the_greatest_power_of_two_within_the_width(width, spacing):
    on = Pattern([(0, 0), (width - 1, 5000)])
    assert metafy(DOT.shift(0, 1), Pattern(), on) == on.shift(0, spacing)


def test_the_result_has_the_tiles_rule_and_states_and_marks_are_not_cells():
    on, off = (Pattern({(0, 0): state}, rule="WireWorld") for state in (1, 3))
    marked = Pattern({(0, 0): 3, (1, 0): 2, (2, 0): 1, (5, 0): 4}, rule="LifeHistory")
    expected = Pattern({(0, 0): 1, (64, 0): 3, (128, 0): 1}, rule="WireWorld")
    assert metafy(marked, off, on, spacing=64, margin=0) == expected
    assert not metafy(Pattern(), off, on)


def test_the_cost_follows_the_distinct_nodes():
    gun, block = load("gosper-gun").advance(10**30), load("block")
    tiled = metafy(gun, DOT, block, spacing=64)
    cells = (gun.box.width + 2) * (gun.box.height + 2)
    assert tiled.population == cells + 3 * gun.population


def test_a_glider_of_otca_metapixels_moves_as_a_glider_does(shared):
    off, on = (load(shared / f"large/otca_{state}.mc.gz") for state in (0, 1))
    glider = load("glider")
    meta = metafy(glider, off, on, margin=2)
    for steps in range(5):
        later = meta.advance(35_328 * (steps + 1))  # the tiles show each step one period late
        lit = {
            (x, y)
            for x in range(-2, 5)
            for y in range(-2, 5)
            if later.crop((2048 * x - 500, 2048 * y - 500, 1000, 1000)).population > 3000
        }
        assert lit == set(glider.advance(steps).cells())
    twice, area = metafy(meta, off, on, margin=0), meta.box.width * meta.box.height
    dead = area - meta.population
    assert twice.population == meta.population * on.population + dead * off.population


def test_progress_can_cancel():
    def stop(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        metafy(DOT, DOT, DOT, progress=stop)


@pytest.mark.parametrize(
    ("arguments", "options", "error", "words"),
    [
        ((DOT, DOT, DOT.replace(rule="B36/S23")), {}, RuleError, "one rule"),
        ((DOT, Pattern(), Pattern()), {}, ValueError, "both tiles are empty"),
        ((DOT, DOT, DOT), {"spacing": 0}, ValueError, "at least 1"),
        ((DOT, DOT, DOT), {"margin": -1}, ValueError, "margin"),
        ((DOT, DOT, DOT), {"spacing": 2**9999, "margin": 2**9000}, LimitError, "coordinate"),
        ((DOT, DOT, "block"), {}, TypeError, "load"),
    ],
)
def test_a_wrong_call_is_refused(arguments, options, error, words):
    with pytest.raises(error, match=words):
        metafy(*arguments, **options)
