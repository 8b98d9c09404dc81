import base64
import json
import pickle
import random
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import naive
from hashlife.base.errors import RuleError
from hashlife.rules.hexagonal import hexagonal_symmetries
from hashlife.rules.names import COMMON_NAMES
from hashlife.rules.rule import LIFE, Rule, as_rule, read_rule, symmetries

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)
LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]
TRANSFORMS = {
    "identity": lambda x, y: (x, y),
    "rotate_cw": lambda x, y: (-y, x),
    "rotate_ccw": lambda x, y: (y, -x),
    "rotate_180": lambda x, y: (-x, -y),
    "flip_x": lambda x, y: (-x, y),
    "flip_y": lambda x, y: (x, -y),
    "transpose": lambda x, y: (y, x),
    "antitranspose": lambda x, y: (-y, -x),
}
NEIGHBOURHOODS = [
    frozenset(cell for cell, bit in zip(naive.BLOCK, f"{index:09b}", strict=True) if bit == "1")
    for index in range(512)
]
FAMILIES = ["life-like", "H", "V", "Hensel", "MAP 4", "MAP 16", "MAP 64"]


def map_rule(data):
    return "MAP" + base64.b64encode(data).decode().rstrip("=")


def random_rule(family, rng):
    if family.startswith("MAP"):
        return map_rule(bytes([rng.randrange(128)]) + rng.randbytes(int(family[4:]) - 1))

    def term(count):
        letters = [c for c in LETTERS[count] if family == "Hensel" and rng.random() < 0.5]
        return str(count) + (rng.choice(["", "-"]) + "".join(letters) if letters else "")

    most, suffix = {"H": (6, "H"), "V": (4, "V")}.get(family, (8, ""))
    birth, survival = (
        "".join(term(count) for count in range(least, most + 1) if rng.random() < 0.5)
        for least in (1, 0)
    )
    return f"B{birth}/S{survival}{suffix}"


rules = st.builds(random_rule, st.sampled_from(FAMILIES), st.integers().map(random.Random))


def naive_table(text):
    return sum(naive.lives(live, text) << index for index, live in enumerate(NEIGHBOURHOODS))


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        ("B3/S23", ["b3/s23", "S23/B3", "23/3", "s23b3", "b3s23", "B3_S23", "B3/S32", "Life"]),
        ("B3/S23", ["LIFE", " B3 / S23\r\n", "\u00a0B3/S23", "B3/23", "23/B3", "3/S23", "S23/3"]),
        ("B3/S23", [LIFE_MAP, LIFE_MAP + "==", "map" + LIFE_MAP[3:], "B3aceijknqry/S23"]),
        ("B2/S", ["/2", "B2", "b2s", "B2/", "S/B2"]),
        ("B/S23", ["23/", "S23", "bs23"]),
        ("B/S", ["/", "B/SH", "B2-aceikn/S", "MAPAAAAAA"]),
        ("B2-a/S12", ["B2nkiec/S21", "b2-as12", "12/2-a", "B2-A/S12"]),
        ("B2ace/S", ["B2-ikn/S"]),
        ("B2-kn/S", ["B2acei/S"]),
        ("B4aceijkn/S", ["B4-qrtwyz/S"]),
        ("B1c/S7e", ["B1-e/S7-c"]),
        ("B2/S34H", ["b2s34h", "34/2H"]),
        ("B13/S012V", ["b31/s012v"]),
        ("B4/SV", ["B4e5c6cn7c8/S", "MAPAAAAEA=="]),
        ("B3/S23", ["23B3", "3S23", "B3/S232", "Life:T0,0", "B3/S23:", "23/3/2", "Conway's Life"]),
        ("B2ac/S", ["B2a2c"]),
        ("B3678/S34678", ["Day & Night", "day-and-night", "DayAndNight"]),
        ("B03/S23", ["23/03"]),
        ("W30", ["w30", "W030"]),
        ("345/2/4", ["B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "Star Wars"]),
        ("/2/3", ["B2/S/3", "g3b2s", "Brian\u2019s Brain"]),
        ("34/2/3H", ["B2/S34/3H", "g3b2s34h", "B2/S34H/C3"]),
        ("23/3/5", [LIFE_MAP + "/5", LIFE_MAP + "==/5"]),
        ("LifeHistory", ["lifehistory", "B3/S23History", "23/3history", LIFE_MAP + "History"]),
        ("B36/S23Super:P8,8", ["HighLifeSuper:p8"]),
        ("B2/S34HHistory", ["b2s34hhistory"]),
        ("B3/S23HHistory", ["LifeHHistory"]),
        ("B3/S23VSuper", ["LifeVSuper"]),
        ("LifeInvestigator", ["B3/S23Investigator", "StateInvestigator"]),
        ("B2n3/S23-qInvestigator", ["LeapLifeInvestigator"]),
        ("2/2/25", ["Faders"]),
        ("R2,C0,M1,S6..8,B6..7,NM", ["r2b000060s000070"]),
        ("R2,C4,S0-1,24,B2", ["g4r2b000002s800001z"]),
        ("R2,C2,S1-3,B2,N+", ["R2,C0,M1,S2..4,B2..2,N+", "r2,c2,s1-3,b2,n+"]),
        ("R2,C2,S9-30,B20,NG", ["R2,C0,M0,S9..30,B20..20,NG", "R2,C0,M1,S10..31,B20..20,NG"]),
        ("R1,C2,S1,B2,N@0fH", ["R1,C0,S1,B2,N@0Fh"]),
        ("R1,C2,S1,B2,NW123090321", ["R1,C2,M1,S1,B2,NW010203808100030201,01"]),
        ("R1,C3,S1,B2,NW108100000000000000,0a1H", []),
        ("WireWorld", ["wireworld"]),
        ("Langtons-Loops", ["Langton's Loops"]),
        ("JvN29", ["jvn29", "JvN-29"]),
        ("Nobili32", ["JvN-32"]),
        ("R5,C0,M1,S34..58,B34..45,NM", ["R5,C2,M0,S33..57,B34..45,NM", "r5,c2,s33-57,b34-45"]),
        ("R2,C3,S1-3,7,B4,6,NN", ["R2,C3,M1,S2,3..4,8,B6,4,NN"]),
        ("R2,C2,S,B", []),
        ("R9,C2,S,B3,NC:T18,30", ["R9,C0,M1,S0..0,B3..3,NC:T0,30"]),
        ("R2,C2,S4-11,B0-9", ["R2,C0,M1,S5..12,B0..9,NM"]),
        ("B3/S23", ["B3/S23-", "B3-/S2-3", "Conways_Life"]),
        ("B2-ac/S1", ["B2-a2-c/S1"]),
        ("B3/S2-ei3", ["Conway--"]),
        ("B3/S2-ei3History", ["Conway--History"]),
        ("B4/SVHistory", ["MAPAAAAEA==History"]),
        ("B4e5c6cn7c8/SHistory", []),
        ("B3/S23:T20+3,30", ["life:t20+23,30"]),
        ("B3/S23:K4,6*+1", ["Life:K4,6*-3"]),
        ("B3/S23:S10", ["Life:s10,10"]),
    ],
)
def test_every_spelling_gives_the_canonical_one(canonical, spellings):
    for text in [canonical, *spellings]:
        assert str(Rule(text)) == canonical
        assert Rule(text) == Rule(canonical)
        assert hash(Rule(text)) == hash(Rule(canonical))


@pytest.mark.parametrize(
    ("reason", "texts"),
    [
        ("expected", ["NoSuchRule", "", "23", "H", "B3/B3", "B3/S23/", "B3,S23", "Ba/S"]),
        ("expected", ["B3/S23HV", "B3/S2.3", "History", "../Rules/WireWorld"]),
        ("did you mean HighLife", ["HiLife"]),
        ("even, from 0 to 254", ["W31", "W256"]),
        ("write /C4", ["B2S345C4"]),
        ("2 to 256 states", ["345/2/257", "345/2/1"]),
        ("can't have B0", ["345/02/4"]),
        ("follows a two-state", ["345/2/4History", "WireWorldSuper"]),
        ("can't follow B0", ["B03/S23History", "B03/S23Investigator"]),
        ("range is from 1 to 500", ["R501,C0,M1,S1..2,B1..2,NM", "0,1,1,1,1"]),
        ("is 9, not 10", ["R1,C0,M1,S1..10,B1..2,NM"]),
        ("backward", ["R2,C0,M1,S5..2,B1..2,NM"]),
        ("triangular grid", ["R2,C2,S1-3,B2,NL", "R1,C2,S1,B2,N@ffL", "R1,C2,S1,B2,NW111101111L"]),
        ("after N comes", ["R2,C2,S1-3,B2,NZ", "R2,C2,S1,B2,NMH", "R1,C2,S1,B2,N@fg"]),
        ("digits", ["R2,C2,S1,B2,N@ff", "R1,C2,S1,B2,NW1111011110", "r2b60s000070"]),
        ("gives weights for 3", ["R1,C2,S1,B2,NW111101111,012"]),
        ("at most 50", ["R51,C2,S1,B2,NG"]),
        ("B0 is not supported", ["R1,C2,S1,B0,NW911101111", "R1,C2,S1,B0,NW111101111,02"]),
        ("is written as in", ["R2,C0,M1,B1..2"]),
        ("on a plane, or on a torus", ["Bugs:K50*,50", "Bugs:T50+1,50"]),
        ("after the colon", ["Life:X5", "Life:T5,5,5", "Life:T-5", "Life:T5:T5"]),
        ("infinite side", ["Life:K0*,5", "Life:S0", "Life:C5,0"]),
        ("square", ["Life:S5,6"]),
        ("a star marks", ["Life:T5*,5", "Life:K5*,5*"]),
        ("shift", ["Life:T5+1,5+1", "Life:T0,5+1", "Life:P5+1,5", "Life:K4*,4+1"]),
        ("Hutton32 is not supported", ["Hutton32"]),
        ("no such file", ["nowhere/Missing.rule", "~nobody-at-all/Missing.rule"]),
        ("8 neighbours, not 9", ["B39/S23"]),
        ("6 neighbours, not 7", ["B2/S7H"]),
        ("4 neighbours, not 5", ["B5/SV"]),
        ("ambiguous", ["B3/S22-a", "B3a3/S2", "B33a/S2", "B2a2-c/S", "B2-c2a/S"]),
        ("did you mean", ["Conway-", "HighLife--", "-HighLife"]),
        ("letters aceikn", ["B2z/S23", "B2a-c/S", "B2--a/S"]),
        ("no letters", ["B3/S0c", "B8e/S"]),
        ("H and V", ["B2o/S2m34H", "B2e/SV"]),
        ("ASCII", ["B\u0663/S23", "B2\u212a/S"]),
        ("86, 22 or 6", ["MAP", LIFE_MAP[:-1], LIFE_MAP + "A"]),
        ("base64", ["MAPAA-AAA"]),
    ],
)
def test_a_refusal_quotes_the_rule_and_gives_the_reason(reason, texts):
    for text in texts:
        with pytest.raises(RuleError) as refusal:
            Rule(text)
        assert reason in str(refusal.value).removeprefix(f"rule {text!r}: ")
        assert text in str(refusal.value)


@pytest.mark.parametrize("name", ["Bugs", "majority:T50,50"])
def test_a_file_may_not_use_a_name_that_lifeviewer_gives_to_another_rule(name):
    assert Rule(name).range > 1
    with pytest.raises(RuleError, match=r"to LifeViewer and R[45],"):
        read_rule(name)


def test_no_common_name_is_taken_for_a_notation():
    for name, spelling in COMMON_NAMES.items():
        assert Rule(name) == Rule(spelling)


def test_dying_states_leave_the_hexagonal_symmetries_as_they_are():
    assert hexagonal_symmetries(Rule("34/2/5H")) == hexagonal_symmetries(Rule("B2/S34H")) != ()
    dying = [Rule(text).has_dying_states for text in ("/2/3", "ModernArt", "Bugs", "WireWorld")]
    assert dying == [True, True, False, False]


def test_states_have_names():
    assert Rule("Life").state_names == ("dead", "alive")
    assert Rule("WireWorld").state_names == ("empty", "head", "tail", "wire")
    assert Rule("345/2/4").state_names[2:] == ("dying 1", "dying 2")
    for text in "LifeHistory", "LifeSuper", "LifeInvestigator", "JvN29", "ModernArt":
        assert len(Rule(text).state_names) == len(Rule(text).colors) == Rule(text).states


def test_a_huge_rule_is_quoted_in_short():
    with pytest.raises(RuleError, match=r"^rule 'B3{59}\.\.\.': it is too long"):
        Rule("B" + "3" * 10**6)


@given(st.text("BSbs/_-:,0123489aczHVMAP=", max_size=10) | st.text())
def test_any_text_is_a_rule_or_a_rule_error(text):
    try:
        rule = Rule(text)
    except RuleError as refusal:
        assert str(refusal).isprintable()
    else:
        assert Rule(str(rule)) == rule


def test_the_sample_files_have_their_expected_spelling(shared):
    expected = json.loads((shared / "inputs/expected.json").read_text())
    paths = sorted(shared.glob("inputs/rule_*.rle"))
    assert paths
    for path in paths:
        text = re.search(r"rule = (\S+)", path.read_text())[1]
        assert str(Rule(text)) == expected[path.name]["rule"]


def test_a_rule_is_an_immutable_value():
    rule = Rule("B2-a/S12")
    assert (rule.states, rule.bounds) == (2, None)
    assert (Rule("/2/3:T0,7").states, Rule("/2/3:T0,7").bounds) == (3, (None, 7))
    assert repr(rule) == "Rule('B2-a/S12')"
    assert pickle.loads(pickle.dumps(rule)) == Rule(rule) == rule != LIFE
    with pytest.raises(AttributeError):
        rule._table = 0


def test_as_rule_takes_rules_and_strings_only():
    assert as_rule(LIFE) is LIFE
    assert as_rule("23/3") == LIFE
    for other in (None, 3, b"B3/S23", ["B3/S23"]):
        with pytest.raises(TypeError, match=f"not {type(other).__name__}"):
            as_rule(other)


@given(rules)
def test_the_table_and_the_spelling_mean_what_the_naive_stepper_reads(text):
    rule = Rule(text)
    assert rule._table == naive_table(text) == naive_table(str(rule))
    assert Rule(str(rule)) == rule


@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_symmetries_are_the_transforms_that_commute_with_the_rule(transform):
    def image(live, transform):
        return frozenset(transform(*cell) for cell in live)

    # Birth on one lopsided arrangement, and on all that repeating the transform makes of it.
    births = {frozenset([naive.N, naive.NE])}
    for _ in range(3):
        births |= {image(live, transform) for live in births}
    bits = "".join("01"[live in births] for live in NEIGHBOURHOODS)
    assert symmetries(Rule(map_rule(int(bits, 2).to_bytes(64)))) == tuple(
        name for name, other in TRANSFORMS.items() if {image(b, other) for b in births} == births
    )


def test_symmetries_of_the_usual_families():
    assert symmetries(LIFE) == symmetries(Rule("B2-a/S12")) == tuple(TRANSFORMS)
    assert symmetries(Rule("B2/S34H")) == ("identity", "rotate_180", "transpose", "antitranspose")


def test_the_naive_glider_moves_one_cell_south_east_in_four_generations():
    glider = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
    assert naive.run(glider, 4) == {(x + 1, y + 1) for x, y in glider}


def golly_step(bgolly, folder, cells, rule):
    """One generation in bgolly, whose RLE output has its top-left corner at (0, 0)."""
    side = 1 + max(map(max, cells))
    rows = ("".join("bo"[(x, y) in cells] for x in range(side)) for y in range(side))
    source, result = folder / "in.rle", folder / "out.rle"
    source.write_text(f"x = {side}, y = {side}, rule = {rule}\n" + "$\n".join(rows) + "!\n")
    command = [bgolly, "-a", "HashLife", "-m", "1", "-o", result, source]
    subprocess.run(command, check=True, capture_output=True)
    data = "".join(result.read_text().splitlines()[1:])
    rows = re.sub("([0-9]+)(.)", lambda run: run[2] * int(run[1]), data).split("$")
    return {(x, y) for y, row in enumerate(rows) for x, tag in enumerate(row) if tag == "o"}


@pytest.mark.parametrize("family", FAMILIES)
def test_golly_agrees_on_all_512_neighbourhoods(family, bgolly, tmp_path):
    cells = {
        (index % 23 * 3 + 1 + dx, index // 23 * 3 + 1 + dy)
        for index, live in enumerate(NEIGHBOURHOODS)
        for dx, dy in live
    }
    rng = random.Random(family)
    for _ in range(12 if family == "Hensel" else 3):
        text = random_rule(family, rng)
        after = naive.step(cells, text)
        left, top = map(min, zip(*after, strict=True))
        expected = {(x - left, y - top) for x, y in after}
        for spelling in {text, str(Rule(text))}:
            assert golly_step(bgolly, tmp_path, cells, spelling) == expected, spelling
