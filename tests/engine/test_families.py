"""Every family beside its naive stepper, on the plane and on each kind of grid."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive_rules
import strategies
from hashlife import Pattern, Rule, _core
from hashlife.base.settings import use_kernel
from hashlife.step import grid_strides
from naive_rules import Grid

quick = settings(max_examples=40)
seeds = st.integers(0, 10**6).map(random.Random)


def states_of(pattern):
    return {(x, y): state for x, y, state in pattern._tree.items()}


def scattered(rng, states, side=7, within=None):
    """Some cells, half of them in state 1, near the origin or on a finite part of a grid."""
    x, y = rng.randrange(-40, 40), rng.randrange(-40, 40)
    places = [(x + dx, y + dy) for dx in range(side) for dy in range(side)]
    if within:
        places = [within.fold(*place) for place in within.places() or places]
        places = [place for place in places if place and within.fold(*place) == place]
    return {p: rng.choice([1, rng.randrange(1, states)]) for p in places if rng.random() < 0.45}


def check(cells, text, first, second, expected, start=0):
    """One jump gives what is expected, and so do two that add up to it."""
    pattern = Pattern(cells, rule=text, generation=start)
    later = pattern.advance(first + second)
    assert states_of(later) == expected
    assert later.population == len(expected)
    assert pattern.advance(first).advance(second) == later


b0_rules = st.builds(
    "B0{}/S{}".format, strategies.digits("12345678"), strategies.digits("012345678")
) | st.sampled_from(["B014/S25H", "B01/S0124V", "B02-a3i/S1e8"])
short = st.integers(0, 9)


@st.composite
def families(draw):
    """A rule's text, its naive stepper and its states. Each has range 1, and no B0."""
    base = draw(strategies.rules)
    kind = draw(
        st.sampled_from(["plain", "Generations", "History", "Super", "Investigator", "WireWorld"])
    )
    if kind == "plain":
        return base, naive_rules.two_state(base), 2
    if kind == "Generations":
        states = draw(st.sampled_from([3, 4, 15, 16, 17, 18, 255, 256]))
        suffix = base[-1] if base[-1] in "HV" and not base.startswith("MAP") else ""
        text = f"{base.removesuffix(suffix)}/{states}{suffix}"
        return text, naive_rules.generations(base, states), states
    if kind == "WireWorld":
        return kind, naive_rules.wireworld, 4
    if kind == "Investigator":
        return base + kind, naive_rules.investigator(base), 21
    return base + kind, naive_rules.marked(base), 7 if kind == "History" else 26


@st.composite
def bounded(draw, least=1, most=9):
    sides = st.integers(least, most)
    kind, width, height = draw(st.sampled_from("PTTKKCS")), draw(sides), draw(sides)
    axis, shift = draw(st.sampled_from("xy")), draw(st.sampled_from([0, 0, 1, -1, 2, -3]))
    shift = shift if abs(shift) < min(width, height) else 0
    if kind in "PT" and draw(st.integers(0, 3)) == 0:
        return Grid(kind, *((0, height) if axis == "x" else (width, 0)))
    shifts = (0, 0) if kind not in "TK" else (shift, 0) if axis == "x" else (0, shift)
    return Grid(kind, width, width if kind == "S" else height, *shifts, axis * (kind == "K"))


def forbid_arrays(patch):
    for size in "_SMALL_GRID", "_SMALL_TWISTED_GRID", "_LARGEST_ARRAY":
        patch.setattr(grid_strides, size, 0)


@pytest.fixture(scope="module", params=["as an array", "by HashLife"])
def either_way(request):
    """Tiny grids are quick to check, so they also take the ways that are meant for large ones."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "by HashLife":
            forbid_arrays(patch)
        yield


@settings(max_examples=80)
@given(families(), seeds, short, short)
def test_many_states_on_the_plane(family, rng, first, second):
    text, rule, states = family
    cells = scattered(rng, states)
    check(cells, text, first, second, naive_rules.run(cells, first + second, rule))


@quick
@given(b0_rules, seeds, st.integers(0, 3), st.integers(0, 18), short)
def test_b0_from_even_and_odd_generations(text, rng, start, first, second):
    cells = scattered(rng, 2, side=4)
    expected = naive_rules.run_b0(cells, start, first + second, naive_rules.two_state(text))
    check(cells, text, first, second, expected, start)


@pytest.mark.parametrize("number", [22, 30, 110, 254])
def test_a_wolfram_rule_draws_its_generations_as_rows(number):
    row, expected = {0}, set()
    for y in range(41):
        expected |= {(x, y) for x in row}
        sees = {x: 4 * (x - 1 in row) + 2 * (x in row) + (x + 1 in row) for x in range(-50, 51)}
        row = {x for x, index in sees.items() if number >> index & 1}
    assert set(Pattern([(0, 0)], rule=f"W{number}").advance(40).cells()) == expected


@settings(max_examples=120)
@given(families(), bounded(), seeds, st.integers(0, 12), short)
def test_every_family_on_every_grid(either_way, family, grid, rng, first, second):
    text, rule, states = family
    cells = scattered(rng, states, within=grid)
    expected = naive_rules.run(cells, first + second, rule, grid=grid)
    check(cells, f"{text}{grid}", first, second, expected)


@quick
@given(b0_rules, bounded(), seeds, st.integers(0, 1), short, short)
def test_b0_on_every_grid(either_way, text, grid, rng, start, first, second):
    cells, rule = scattered(rng, 2, within=grid), naive_rules.two_state(text)
    expected = naive_rules.run_b0(cells, start, first + second, rule, grid=grid)
    check(cells, f"{text}{grid}", first, second, expected, start)


@settings(max_examples=30)
@given(families(), bounded(20, 90), seeds, st.integers(0, 400))
def test_the_ways_for_small_and_large_grids_agree_over_many_strides(family, grid, rng, generations):
    text, _, states = family
    pattern = Pattern(scattered(rng, states, 12, within=grid), rule=f"{text}{grid}")
    if not (grid.width and grid.height) or grid.kind in "KCS":
        generations //= 8
    stepped = pattern.advance(generations // 2).advance(generations - generations // 2)
    with pytest.MonkeyPatch.context() as patch:
        forbid_arrays(patch)
        assert pattern.advance(generations) == stepped


@st.composite
def larger_rules(draw, least_birth=1, state_counts=(2, 2, 3, 17)):
    """A rule's text, its naive stepper, its states and its range."""
    reach, shape = draw(st.integers(1, 4)), draw(st.sampled_from("MNC"))
    states = draw(st.sampled_from(state_counts))
    middle, most = draw(st.booleans()), 2 * reach * (reach + 1)
    survivals = draw(st.sets(st.integers(0, most), max_size=most))
    births = draw(st.sets(st.integers(1, most), max_size=most)) | ({0} - set(range(least_birth)))
    counts = "S{},B{}".format(*(",".join(map(str, sorted(own))) for own in (survivals, births)))
    rule = naive_rules.larger_than_life(reach, states, middle, survivals, births, shape)
    return f"R{reach},C{states},M{middle:d},{counts},N{shape}", rule, states, reach


@quick
@given(larger_rules(), seeds, st.integers(0, 2), st.integers(0, 1))
def test_larger_than_life_on_the_plane(larger, rng, first, second):
    text, rule, states, reach = larger
    cells = scattered(rng, states)
    check(cells, text, first, second, naive_rules.run(cells, first + second, rule, reach))


@settings(max_examples=15)
@given(larger_rules(0, [2]), seeds, st.integers(0, 1), st.integers(0, 2))
def test_larger_than_life_with_b0_stores_what_differs_from_the_background(
    larger, rng, start, first
):
    text, rule, _, reach = larger
    cells = scattered(rng, 2, side=4)
    check(cells, text, first, 1, naive_rules.run_b0(cells, start, first + 1, rule, reach), start)


@settings(max_examples=25)
@given(larger_rules() | larger_rules(0), st.sampled_from("PT"), seeds, st.integers(0, 4))
def test_larger_than_life_on_a_grid(either_way, larger, kind, rng, first):
    text, rule, states, reach = larger
    grid = Grid(kind, 2 * reach + rng.randrange(6), 2 * reach + rng.randrange(6))
    cells = scattered(rng, states, within=grid)
    if states == 2 and rule(lambda dx, dy: 0):
        expected = naive_rules.run_b0(cells, 0, first + 1, rule, reach, grid)
    else:
        expected = naive_rules.run(cells, first + 1, rule, reach, grid)
    check(cells, f"{text}{grid}", first, 1, expected)


@pytest.mark.parametrize("shape", "MNC")
@pytest.mark.parametrize(("reach", "states"), [(7, 2), (17, 2), (33, 20), (128, 3), (260, 2)])
def test_one_cell_gives_birth_to_its_whole_neighbourhood(reach, states, shape):
    later = Pattern([(3, -5)], rule=f"R{reach},C{states},M0,S0..0,B1..1,N{shape}").advance()
    near = range(-reach, reach + 1)
    limit = {"M": 2 * reach**2, "N": reach, "C": reach**2 + reach}[shape]
    powers = [abs(x) ** (1 if shape == "N" else 2) for x in near]
    assert later.box == (3 - reach, -5 - reach, len(near), len(near))
    assert later.to_array().tolist() == [[x + y <= limit for x in powers] for y in powers]


@pytest.mark.parametrize(
    "rule",
    [
        "B2-a/S12/5",
        "345/2/40",
        "LifeHistory",
        "LifeSuper",
        "JvN29",
        "B3/S23:K40*,30",
        "Bugs",
        "R9,C3,M1,S30..90,B40..70,NN",
        "R130,C0,M1,S1..999,B900..2000,NN",
    ],
)
def test_the_kernels_agree(rule):
    states = Rule(rule).states
    cells = {
        (x % 30 - 15, y % 30 - 15): s
        for (x, y), s in scattered(random.Random(1), states, 30).items()
    }
    cells |= scattered(random.Random(2), 2, 60) if rule[0] == "R" else {}
    results, before = [], _core.kernel()
    try:
        for kernel in _core.kernels():
            use_kernel(kernel)
            _core.collect()
            results.append(Pattern(cells, rule=rule).advance(3 if "R130" in rule else 37))
    finally:
        use_kernel(before)
    assert results[0]
    assert len(set(results)) == 1
