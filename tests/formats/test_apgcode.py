"""apgcodes, against Catagolue's names for well-known objects, and the periods behind them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import strategies
from hashlife import FormatError, LimitError, Pattern, dumps, identify, load, loads, soup
from hashlife.base.geometry import ORIENTATIONS
from hashlife.formats.apgcode import canonical_code, decode
from hashlife.rules.rule import LIFE, Rule, symmetries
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


# Each code is the one that lifelib 2.5.6 gives for those cells.
@pytest.mark.parametrize(
    ("rule", "runs", "code"),
    [
        ("345/2/4", ".ABC$ABC$ABC$2.ABC$3.ABC!", "xq1_618g_0679og_0618g"),
        ("345/2/4", "2.CBA$4.CBA$5.CBA$.CBA.CBA$B2.CBA$.CBA!", "xq2_821h4g_gc66oz1w343_g4228zx141"),
        ("345/3/6", ".3A$E2AB$.DC!", "xp8_067_69_41_21"),
        ("345/3/6", ".E.E$DC.CD$BADAB$.ABA$.3A$2.A!", "xq2_wree_rv4_aa_0r4"),
        ("23/3/11", "2A$2A!", "xs4_33"),
        (
            "23/3/11",
            "3.B.F$2.ADCIG$2A2D3IH$2AFG3.I$2ADAF3.J$2.2A!",
            "xp32_ss2gzw11_wsfm76cg_x86668_wke2024_ws6i1_x1",
        ),
    ],
)
def test_codes_of_generations_are_lifelibs(rule, runs, code):
    pattern = loads(runs, rule=rule)
    assert (
        dumps(pattern, "apgcode")
        == dumps(pattern.advance(3).transform("flip_x"), "apgcode")
        == code
    )
    assert dumps(loads(code, rule=rule), "apgcode") == identify(pattern).apgcode == code


def test_the_layers_of_a_code_are_the_bits_of_the_states():
    assert loads("xp6_1_3", rule="WireWorld") == Pattern({(0, 0): 3, (0, 1): 2}, rule="WireWorld")
    assert dumps(Pattern({(0, 0): 3, (0, 1): 3}, rule="WireWorld"), "apgcode") == "xs2_3_3"
    assert load("https://catagolue.hatsya.com/object/xq1_1_02/g3b2s") == Pattern(
        {(0, 0): 1, (1, 1): 2}, rule="/2/3"
    )


@pytest.mark.parametrize("rule", ["WireWorld", "/2/3", "23/3/11", "/2/256", "JvN29"])
@given(data=st.data())
def test_a_code_of_several_states_draws_them_in_some_orientation(rule, data):
    rule = Rule(rule)
    places = st.tuples(st.integers(0, 50), st.integers(0, 12))
    cells = data.draw(st.dictionaries(places, st.integers(1, rule.states - 1), min_size=1))
    code = canonical_code([[(*cell, state) for cell, state in cells.items()]], 1, False, rule)
    turned = (Pattern(cells, rule=rule).transform(name) for name in symmetries(rule))
    assert loads(code, rule=rule) in [p.shift(-p.box.x, -p.box.y) for p in turned]


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("xp2_7_1", "Life"),
        ("xp2_7_1", "LifeHistory"),
        ("xp2_7_1", "/2/3"),
        ("xp2_7_0_1", "WireWorld"),
    ],
)
def test_a_code_with_states_that_the_rule_lacks_is_refused(code, rule):
    with pytest.raises(FormatError, match="give the rule that it is from"):
        loads(code, rule=rule)


def test_marks_have_no_code():
    with pytest.raises(FormatError, match="drop the marks"):
        dumps(load("block", rule="LifeHistory"), "apgcode")


def test_hexagonal_generations_have_the_hexagons_symmetries_and_not_the_squares():
    rule = Rule("34/2/3H")
    cells = list(loads("BA$B.A$2B$2.B!", rule=rule)._tree.items())
    turned = [(x - y, x, state) for x, y, state in cells]
    mirrored = [(-x, y, state) for x, y, state in cells]
    codes = [canonical_code([each], 1, False, rule) for each in (cells, turned, mirrored)]
    assert codes[0] == codes[1] != codes[2]
