"""`identify`, against the same measures taken from plain sets of cells."""

import json
import pickle
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import hashlife
import naive
from hashlife import Pattern, identify, load, loads

TURNS = [
    lambda x, y, swap=swap, sx=sx, sy=sy: (sx * y, sy * x) if swap else (sx * x, sy * y)
    for swap, sx, sy in product([False, True], [1, -1], [1, -1])
]
PERIODIC = [
    name
    for name in hashlife.catalogue()
    if load(name).comments[-1].startswith(("Still life", "Oscillator", "Spaceship"))
]


def corner(cells):
    return min(x for x, _ in cells), min(y for _, y in cells)


def shape(cells):
    left, top = corner(cells)
    return frozenset((x - left, y - top) for x, y in cells)


def images(cells):
    return [shape({turn(*cell) for cell in cells}) for turn in TURNS]


def history(cells, rule, most):
    """The generations up to the first whose shape came before, and where that one is."""
    seen, generations = {}, []
    while cells and len(generations) < most and len(cells) < 600:
        generations.append(cells)
        if shape(cells) in seen:
            return generations, seen[shape(cells)]
        seen[shape(cells)] = len(generations) - 1
        cells = naive.step(cells, rule)
    return None, None


def conditions_met(phases):
    """Such as "B3" or "S0", for each cell that is alive or beside one that is."""
    return {"B0"} | {
        "BS"[(x, y) in cells] + str(sum((x + dx, y + dy) in cells for dx, dy in naive.RING))
        for cells in phases
        for x, y in {(x + dx, y + dy) for x, y in cells for dx, dy in naive.BLOCK}
    }


def check(identity, generations, since, rule):
    *phases, again = generations[since:]
    period, first = len(phases), phases[0]
    move = tuple(new - old for new, old in zip(corner(again), corner(first), strict=True))
    assert (identity.period, identity.displacement) == (period, move)
    assert identity.envelope.generation == since
    counts = list(map(len, phases))
    assert (identity.min_population, identity.max_population) == (min(counts), max(counts))
    assert identity.mean_population == Fraction(sum(counts), period)
    following = [*phases[1:], again]
    changes = sum(len(a ^ b) for a, b in zip(phases, following, strict=True))
    assert identity.heat == Fraction(changes, period)
    forms = images(first)
    assert identity.mod == next(t for t, cells in enumerate(following, 1) if shape(cells) in forms)
    kept = [turn for turn, image in zip(TURNS, forms, strict=True) if image == shape(first)]
    mirrored = any(turn(0, 1) != (-turn(1, 0)[1], turn(1, 0)[0]) for turn in kept)
    assert identity.symmetry == "CD"[mirrored] + str(len(kept))

    envelope = set().union(*phases)
    stator = set() if any(move) else set.intersection(*phases)
    assert set(identity.envelope.cells()) == envelope
    assert set(identity.stator.cells()) == stator
    assert set(identity.rotor.cells()) == envelope - stator
    assert identity.volatility == Fraction(len(envelope - stator), len(envelope))
    lives = [[cell in cells for cells in phases] for cell in envelope - stator]
    strict = sum(
        any(move) or all(life != life[t:] + life[:t] for t in range(1, period)) for life in lives
    )
    assert identity.strict_volatility == Fraction(strict, len(envelope))

    met = conditions_met(phases)
    halves = rule.split("/")
    least = [h[0] + "".join(n for n in h[1:] if h[0] + n in met) for h in halves]
    most = [h[0] + "".join(n for n in "012345678" if n in h or h[0] + n not in met) for h in halves]
    assert (identity.min_rule, identity.max_rule) == ("/".join(least), "/".join(most))


@pytest.mark.parametrize("name", PERIODIC)
def test_the_catalogue(name):
    pattern = load(name)
    check(identify(pattern), *history(set(pattern.cells()), "B3/S23", 200), "B3/S23")


@settings(max_examples=80)
@given(
    st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=3),
    st.sampled_from(TURNS),
    st.sampled_from(["B3/S23", "B36/S125", "B3/S245", "B345/S5", "B35/S236", "B3/S12"]),
    st.sampled_from([0, 30, -(10**30)]),
)
def test_whatever_a_small_seed_becomes(seed, turn, rule, offset):
    cells = {(x + offset, y) for x, y in seed | {turn(*cell) for cell in seed}}
    generations, since = history(cells, rule, 50)
    assume(generations)
    check(identify(Pattern(cells, rule=rule)), generations, since, rule)


def test_the_figures_that_are_published():
    glider, pulsar = identify(load("glider")), identify(load("pulsar"))
    assert (glider.kind, glider.name, glider.apgcode) == ("spaceship", "glider", "xq4_153")
    assert (glider.speed, glider.mod, glider.heat) == ("c/4", 2, 4)
    assert (glider.min_rule, glider.max_rule) == ("B3/S23", "B3678/S0235678")
    assert (pulsar.symmetry, round(float(pulsar.heat), 1), pulsar.speed) == ("D8", 42.7, None)
    pentadecathlon = identify(load("pentadecathlon"))
    assert (pentadecathlon.heat, pentadecathlon.volatility) == (Fraction("22.4"), 1)


@pytest.mark.parametrize(
    ("text", "rule"),
    [("bo$2bo$3o!", "B3/S2-i34q"), ("2o!", "B2/S34H"), ("bo$o!", "B2/SV"), ("3o!", "B3/S2-a3")],
)
def test_the_range_of_rules_is_in_the_rules_own_notation(text, rule):
    cells = set(loads(text).cells())
    identity = identify(Pattern(cells, rule=rule))
    assert identity.min_rule != identity.max_rule
    for bound in identity.min_rule, identity.max_rule:
        assert bound.endswith(("H", "V")) == rule.endswith(("H", "V"))
        assert history(cells, bound, 20) == history(cells, rule, 20)


def test_an_isotropic_range_frees_every_letter_that_is_not_met():
    blinker = identify(load("blinker", rule="B3/S2-a3"))
    assert blinker.min_rule == "B3i/S2i"
    assert blinker.max_rule == "B2-a345678/S01c2345678"


def test_mod_takes_in_the_symmetries_of_the_hexagonal_grid():
    cells = {(0, 1), (0, 2), (1, 1), (2, 0), (2, 1)}
    assert shape(naive.run(cells, 2, "B2/SH")) not in images(cells)
    identity = identify(Pattern(cells, rule="B2/SH"))
    assert (identity.period, identity.mod) == (4, 2)


def test_every_change_of_state_is_heat():
    ship = identify(Pattern({(0, 0): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2}, rule="/2/3"))
    assert (ship.displacement, ship.heat, ship.symmetry, ship.min_rule) == ((0, -1), 6, "D2", None)
    wire = {(1, 0): 1, (0, 1): 2, (2, 1): 3, (1, 2): 3, (9, 9): 3}
    clock = identify(Pattern(wire, rule="WireWorld"))
    assert (clock.period, clock.mod, clock.heat) == (4, 4, 3)
    assert list(clock.stator.cells()) == [(9, 9)]


@pytest.mark.parametrize(
    ("name", "rule", "period", "mod"),
    [("glider", "B3/S23:T20,20", 80, 80), ("pulsar", "B3/S23:P40,40", 3, 3), ("tub", "B0/S", 2, 2)],
)
def test_grids_and_flipping_backgrounds(name, rule, period, mod):
    identity = identify(load(name, rule=rule))
    assert (identity.kind, identity.period, identity.mod) == ("oscillator", period, mod)
    assert identity.max_rule is None


def test_cells_that_repeat_sooner_are_not_strictly_volatile():
    identity = identify(load("pulsar") | load("blinker").shift(30, 0))
    assert (identity.period, identity.strict_volatility, identity.name) == (6, 0, None)


def test_a_vast_fleet_costs_by_its_distinct_nodes():
    fleet = load("glider")
    for doubling in range(40):
        fleet |= fleet.shift(16 << doubling, 0)
    identity = identify(fleet)
    assert (identity.heat, identity.apgcode) == (4 << 40, None)
    assert identity.max_rule == "B3678/S0235678"


@pytest.mark.parametrize(
    ("name", "words"), [("gosper-gun", "gun of period 30"), ("diehard", "dies"), ("acorn", "5,206")]
)
def test_anything_else_is_refused_with_its_fate(name, words):
    with pytest.raises(ValueError, match=words):
        identify(load(name))


def test_it_starts_from_the_generation_at_which_it_repeats():
    identity = identify(load("tetromino").replace(generation=100))
    assert str(identity).startswith("An oscillator under B3/S23, from generation 109\n")


def test_an_identity_shows_itself_and_pickles():
    done = []
    identity = identify(load("pulsar"), period=30, progress=done.append)
    assert (identity.period, done[-1]) == (3, 1)
    assert ">~42.67<" in identity._repr_html_()
    assert pickle.loads(pickle.dumps(identity)) == identity
    assert b"hashlife." not in pickle.dumps(identity)


def test_the_command(command):
    lines = command("identify", "pentadecathlon").stdout.splitlines()
    assert "heat               22.4" in lines
    report = json.loads(command("identify", "-", "--json", input="3o!").stdout)
    assert (report["name"], report["volatility"], report["rotor"]) == ("blinker", "4/5", 4)
    refused = command("identify", "diehard")
    assert (refused.returncode, "It dies" in refused.stderr) == (1, True)
