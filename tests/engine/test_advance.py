"""The step, against the naive stepper and against its own laws."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive
import strategies
from hashlife import Pattern, _core, soup, stats
from hashlife.base.settings import use_kernel

TRANSFORMS = ["rotate_cw", "rotate_ccw", "rotate_180", "flip_x", "flip_y", "transpose"]


@pytest.fixture(scope="module", params=_core.kernels())
def kernel(request):
    before = stats().kernel
    use_kernel(request.param)
    _core.collect()  # or results would come from the last kernel's cache
    yield request.param
    use_kernel(before)


@settings(max_examples=60)
@given(strategies.cells, strategies.rules, st.integers(0, 20))
def test_any_rule_agrees_with_the_naive_stepper(kernel, cells, rule, generations):
    later = Pattern(cells, rule=rule).advance(generations)
    assert stats().kernel == kernel
    assert set(later.cells()) == naive.run(cells, generations, rule)
    assert later.generation == generations


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q"])
def test_a_soup_agrees_with_the_naive_stepper_at_every_generation(kernel, rule):
    start = soup(70, 45, seed=5, rule=rule).shift(-33, 2**64 - 20)
    cells = set(start.cells())
    for generation in range(1, 140):
        cells = naive.step(cells, rule)
        assert set(start.advance(generation).cells()) == cells


@given(strategies.cells, strategies.rules, st.integers(0, 150), st.integers(0, 150))
def test_two_jumps_make_one(cells, rule, first, second):
    pattern = Pattern(cells, rule=rule)
    assert pattern.advance(first).advance(second) == pattern.advance(first + second)


@settings(max_examples=30)
@given(st.integers(0, 999), st.integers(0, 2**80), st.integers(0, 2**80))
def test_two_long_jumps_make_one(seed, first, second):
    pattern = soup(12, 12, seed=seed)
    assert pattern.advance(first).advance(second) == pattern.advance(first + second)


@given(
    strategies.cells,
    strategies.life_like_rules,
    st.integers(0, 200),
    strategies.offsets,
    strategies.offsets,
    st.sampled_from(TRANSFORMS),
)
def test_advancing_commutes_with_shifts_and_transforms(cells, rule, generations, dx, dy, name):
    def moved(pattern):
        return pattern.shift(dx, dy).transform(name)

    pattern = Pattern(cells, rule=rule)
    assert moved(pattern).advance(generations) == moved(pattern.advance(generations))


@pytest.mark.parametrize("generations", [1, 15, 16, 31, 32, 255, 256, 2**70 - 1, 2**70])
def test_growth_at_the_speed_of_light_is_not_cut_off(generations):
    corners = Pattern([(0, 0), (63, 63)], rule="B12345678/S012345678")
    side = 2 * generations + 1
    later = corners.advance(generations)
    assert later.box == (-generations, -generations, side + 63, side + 63)
    assert later.population == 2 * side**2 - max(side - 63, 0) ** 2


def test_rules_share_nodes_but_not_results():
    start = soup(40, 40, seed=2)
    cells = set(start.cells())
    for rule in ["B3/S23", "B36/S23", "B3/S23", "B3/S12", "B36/S23"]:
        assert set(start.replace(rule=rule).advance(48).cells()) == naive.run(cells, 48, rule)
