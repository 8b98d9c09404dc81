"""apgcodes, against Catagolue's names for well-known objects, and the periods behind them."""

import pytest
from hypothesis import given

import strategies
from hashlife import FormatError, LimitError, Pattern, dumps, load, loads, soup
from hashlife.base.geometry import ORIENTATIONS
from hashlife.formats.apgcode import canonical_code, decode
from hashlife.rules.rule import LIFE, Rule
from hashlife.step import stepper_for
from hashlife.step.recurrence import Recurrence

CODES = {
    "block": "xs4_33",
    "beehive": "xs6_696",
    "loaf": "xs7_2596",
    "boat": "xs5_253",
    "ship": "xs6_356",
    "pond": "xs8_6996",
    "tub": "xs4_252",
    "blinker": "xp2_7",
    "pentadecathlon": "xp15_4r4z4r4",
    "pulsar": "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
    "glider": "xq4_153",
    "lwss": "xq4_6frc",
}


@pytest.mark.parametrize("name", CODES)
def test_the_code_is_the_same_in_any_phase_place_and_orientation(name):
    for age, orientation in enumerate(ORIENTATIONS.values()):
        pattern = Pattern([orientation.apply(*cell) for cell in load(name).advance(age).cells()])
        assert dumps(pattern.shift(-age, 10**30), "apgcode") == CODES[name]
    assert dumps(loads(CODES[name]), "apgcode") == CODES[name]


def test_a_code_starts_at_the_origin():
    assert loads(" xq4_153\n") == Pattern([(0, 0), (1, 0), (2, 0), (2, 1), (1, 2)])


@pytest.mark.parametrize(
    ("width", "gap"),
    [(1, "0"), (2, "w"), (3, "x"), (4, "y0"), (39, "yz"), (40, "yz0"), (82, "yzyzy0")],
)
def test_empty_columns(width, gap):
    cells = [(0, 0), (width + 1, 0), (0, 10)]
    assert list(decode(f"xs3_1{gap}1zz1").cells()) == cells
    assert canonical_code([cells], 1, False, Rule("MAPNkt2mA")) == f"xs3_1{gap}1zz1"


@given(strategies.near_cells.filter(bool))
def test_a_code_draws_the_cells_in_some_orientation(cells):
    drawn = decode(canonical_code([list(cells)], 1, False, LIFE))
    tree = Pattern(cells)._tree
    assert drawn.shape in [tree.reorient(turn).shape for turn in ORIENTATIONS.values()]


def test_only_the_rules_own_symmetries_count():
    diagonals = [(0, 0), (1, 1)], [(1, 0), (0, 1)]
    codes = [canonical_code([cells], 1, False, Rule("B2/S34H")) for cells in diagonals]
    assert codes == ["xs2_3", "xs2_14"]  # on the hexagonal grid, only the first two are neighbours


def test_nothing_has_a_code_too():
    assert dumps(Pattern(), "apgcode") == "xs0_0"
    assert not loads("xs0_0")


def test_a_ship_may_have_period_one():
    assert dumps(loads("o2bo$b2o!", rule="B2/S"), "apgcode") == "xq1_69"


@pytest.mark.parametrize(
    "pattern", [load("diehard"), load("tetromino"), load("acorn", rule="B2/S")]
)
def test_what_never_comes_back_has_no_code(pattern):
    with pytest.raises(FormatError, match="does not come back"):
        dumps(pattern, "apgcode")


@pytest.mark.parametrize("pattern", [soup(200, 200, seed=1), Pattern([(0, 0), (10**30, 0)])])
def test_a_large_pattern_is_refused(pattern):
    with pytest.raises(LimitError, match="apgcode"):
        dumps(pattern, "apgcode")


def test_a_recurrence_is_found_only_within_the_bound():
    tree = load("lwss").shift(2**70, 0)._tree
    assert (
        stepper_for(LIFE).find_recurrence(tree, 4)
        == stepper_for(LIFE).find_recurrence(tree, 9)
        == Recurrence(4, (2, 0))
    )
    assert stepper_for(LIFE).find_recurrence(tree, 3) is None
