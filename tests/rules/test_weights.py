"""Every neighbourhood of Larger than Life, beside a naive stepper."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import naive_rules
from hashlife import Pattern, Rule, RuleError, _core, dumps, loads, soup
from hashlife.base.settings import use_kernel
from hashlife.rules.rule import symmetries

SHAPES = {
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "+": lambda x, y, r: x == 0 or y == 0,
    "X": lambda x, y, r: x in (y, -y),
    "*": lambda x, y, r: x in (0, y, -y) or y == 0,
    "#": lambda x, y, r: x in (1, -1) or y in (1, -1),
    "B": lambda x, y, r: x % 2 != y % 2,
    "D": lambda x, y, r: x % 2 == y % 2,
    "H": lambda x, y, r: -r <= x - y <= r,
    "A": lambda x, y, r: x in (0, y) or y == 0,
    "3": lambda x, y, r: (x == 0 and y < 0) or (y == 0 and x < 0) or x == y > 0,
    "G": lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}


def weights_of(shape, reach):
    near = range(-reach, reach + 1)
    weights = {(x, y): int(SHAPES[shape](x, y, reach)) for y in near for x in near}
    return weights if shape == "G" else weights | {(0, 0): 0}


def random_neighbourhood(kind, reach, states, rng):
    """Its spelling, the weight at each offset, and the weight of each state."""
    by_state, places = [0, 1] + [0] * (states - 2), list(weights_of("G", reach))
    if kind in SHAPES:
        return kind, weights_of(kind, reach), by_state
    if kind == "@":
        weights = {place: rng.randrange(2) for place in places if place != (0, 0)}
        bits = "".join(map(str, weights.values()))
        return f"@{int(bits, 2):0{len(bits) // 4}x}{rng.choice(['', 'H'])}", weights, by_state
    digits, minus = rng.choice([(1, 8), (2, 128)])
    choices = [rng.randrange(minus * rng.choice([1, 2])) for _ in range(rng.choice([1, 2, 50]))]
    numbers = [rng.choice(choices) for _ in places]
    text = "W" + "".join(f"{number:0{digits}x}" for number in numbers)
    if kind == "W,":
        by_state = [rng.choice([0, 0, 3])] + [rng.randrange(16) for _ in range(states - 1)]
        text += "," + "".join(f"{weight:x}" for weight in by_state)
    signed = [n % minus * (-1 if n >= minus else 1) for n in numbers]
    return text + rng.choice(["", "H"]), dict(zip(places, signed, strict=True)), by_state


def counter(weights, by_state):
    return lambda see: sum(weight * by_state[see(*place)] for place, weight in weights.items())


@settings(max_examples=120)
@given(
    st.sampled_from([*SHAPES, *["@", "W", "W,"] * 4]),
    st.sampled_from([1, 2, 3]),
    st.sampled_from([2, 2, 3, 5, 20]),
    st.sampled_from(["", "T", "P"]),
    st.integers(0, 10**6).map(random.Random),
)
def test_any_neighbourhood_runs_as_the_naive_stepper_does(kind, reach, states, topology, rng):
    spelling, weights, by_state = random_neighbourhood(kind, reach, states, rng)
    count = counter(weights, by_state)
    places = [(x, y) for x in range(-3, 3) for y in range(-3, 3) if rng.random() < 0.6]
    cells = {place: rng.choice([1, rng.randrange(1, states)]) for place in places}
    # The conditions are drawn from counts that occur, so that some cells meet them.
    seen = [count(lambda dx, dy, x=x, y=y: cells.get((x + dx, y + dy), 0)) for x, y in places]
    seen = sorted({number for number in seen if number > 0} - {count(lambda dx, dy: 0)})
    births, survivals = ([n for n in seen if rng.random() < 0.6] for _ in range(2))
    with_b0 = states == 2 and kind != "W," and min(weights.values()) >= 0 and rng.random() < 0.4
    if with_b0:
        births.append(0)
        survivals += [sum(weights.values())] * rng.randrange(2)
    grid = naive_rules.Grid(topology, rng.randrange(6, 12), 7) if topology else None
    lists = "S{},B{}".format(*(",".join(map(str, counts)) for counts in (survivals, births)))
    start = Pattern(cells, rule=f"R{reach},C{states},{lists},N{spelling}{grid or ''}")
    rule = naive_rules.decaying(lambda see: count(see) in (births, survivals)[see(0, 0)], states)
    if with_b0:
        expected = naive_rules.run_b0(cells, 0, 2, rule, reach, grid)
    else:
        expected = naive_rules.run(cells, 2, rule, reach, grid)
    later = start.advance(2)
    assert later == Pattern(expected, rule=start.rule) == start.advance().advance()
    assert loads(dumps(later)) == pickle.loads(pickle.dumps(later)) == later


@pytest.fixture(params=["portable", "best"])
def kernel(request):
    before = _core.kernel()
    use_kernel(before if request.param == "best" else request.param)
    _core.collect()
    yield
    use_kernel(before)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("reach", [5, 17, 50])
def test_long_ranges_count_as_a_convolution_does(shape, reach, kernel):
    """Only at these ranges are most of the kinds of running sum chosen."""
    start = soup(130, 101, seed=reach).to_array()
    padded = np.pad(start, reach, "wrap").astype("int32")
    counts = sum(
        weight * padded[reach + y :][:101, reach + x :][:, :130]
        for (x, y), weight in weights_of(shape, reach).items()
        if weight
    )
    low, middle, high = np.percentile(counts, [20, 50, 80]).astype(int)
    rule = f"R{reach},C2,S{low}-{middle},B{middle}-{high},N{shape}:T130,101"
    later = Pattern.from_array(start, origin=(-65, -50), rule=rule).advance()
    expected = np.where(
        start, (low <= counts) & (counts <= middle), (middle <= counts) & (counts <= high)
    )
    assert (later.to_array((-65, -50, 130, 101)) == expected).all()


@pytest.mark.parametrize("weights", ["7f" * 121, "7f7e" * 60 + "7f"])
def test_counts_past_16_bits_are_exact(weights, kernel):
    most = 15 * sum(bytes.fromhex(weights))
    full = soup(21, 21, density=1, rule=f"R5,C2,S{most},B{most - 65536 + 1},NW{weights},0f")
    assert full.advance() == full.crop((5, 5, 11, 11))


def test_a_weight_for_empty_cells_can_turn_empty_space_on():
    rule = "R1,C3,S,B8,NW111101111,100"
    assert Pattern(rule=rule + ":T4,4").advance().population == 16
    with pytest.raises(RuleError, match="turns empty space on"):
        Pattern([(0, 0)], rule=rule).advance()


def test_symmetries_are_those_of_the_weights():
    assert len(symmetries("R2,C2,S1,B2,N#")) == 8
    assert set(symmetries("R2,C2,S1,B2,NH")) == set(symmetries("B2/S34H"))
    assert symmetries("R2,C2,S1,B2,N3") == ("identity", "transpose")
    assert symmetries("R1,C2,S1,B2,NW121000000") == ("identity", "flip_x")


@pytest.mark.parametrize(
    ("rule", "same"),
    [("R1,C2,S3-4,B2,NH", "B2/S34H"), ("R1,C2,S5-7,B6,NW222212222", "Life")],
)
def test_a_range_of_one_runs_as_the_rule_on_the_3x3_block(rule, same):
    start = soup(40, 40, seed=1)
    ours, theirs = (start.replace(rule=text).advance(300) for text in (rule, same))
    assert ours.replace(rule=same) == theirs
    assert Rule(rule).range == 1
