"""The reader refuses and doesn't guess: no damage or prose changes a pattern in silence."""

import re
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hashlife import FormatError, HashLifeError, Pattern, Rule, RuleError, dumps, load, loads

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
HIGH_GLIDER = GLIDER.replace(rule="HighLife")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Here is a glider: .O.\n..O\nOOO", GLIDER),
        ("Rule: HighLife\nbo$2bo$3o!", HIGH_GLIDER),
        ("Rule: HighLife\n```\nbo$2bo$3o!\n```", HIGH_GLIDER),
        ("Rule: HighLife\n\n> .O\n> ..O\n> OOO", HIGH_GLIDER),
        ("!Rule: B36/S23\n.O\n..O\nOOO", HIGH_GLIDER),
        ("rule = B36/S23\n#C note\nx = 3, y = 3\nbo$2bo$3o!", HIGH_GLIDER),
        ("x = 3, y = 3, rules = B36/S23\nbo$2bo$3o!", HIGH_GLIDER),
        ("It works in B3/S23 too:\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", HIGH_GLIDER),
        ("HashLife runs it in B3/S23:\nbo$2bo$3o!", GLIDER),
        ("#CXRLE Pos=4,5\n```\nbo$2bo$3o!\n```", GLIDER.shift(4, 5)),
        ("OOO\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", GLIDER),
        ("***\n\n#N glider\nx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("#MCell\n#rule 23/36\n#l .A$..A$3A", HIGH_GLIDER),
        ("bo\\$2bo\\$3o!", GLIDER),
        (".A$2.A$3A!", GLIDER),
        ("2 of 3: x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!!\nOK!", HIGH_GLIDER),
        ("Rule: see below\n#*****\n#S 5\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", HIGH_GLIDER),
        ("x = 3, y = 3\nbo$2bo$3o! x = 5 is its place\nOK!", GLIDER),
        (".O\n..O\nOOO\n\nThanks, Bob\n\n2024", GLIDER),
        (".O\n    ..O\n    OOO", GLIDER),
        ("x = 3, y = 3, rule = B36/S23\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", HIGH_GLIDER),
        ("x = 0, y = 0\n#C again\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!", HIGH_GLIDER),
        ("#Life 1.06\n#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2", GLIDER),
        ("#Life 1.06\n\n# a note\n1 0\n2 1\n0 2\n1 2\n2 2\n\n# Notes\nIt flies.", GLIDER),
        ("!a\n.O\n..O\nOOO\n\n# Notes\nIt flies.", GLIDER),
    ],
)
def test_untidy_text_is_read_whole(text, expected):
    assert loads(text) == expected


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Here it is: obob\nbo$3o!", 1),
        ("Here is a glider .O.\n..O\nOOO", 1),
        ("Generation 4 bo$2bo$3o!", 1),
        ("Generation: 500\nbo$2bo$3o!", 1),
        ("!Name: glider\n.O.\n..O\nOPP", 4),
        (".O.\n..O\n\nOPP", 4),
        ("OPP\n..O\nOOO", 1),
        ("#Life 1.06\n1 0\nNaN NaN", 3),
        ("#Life 1.06\n1 0\n\nnan nan", 4),
        (".O.\n..O\n[Message clipped]", 3),
        (".O.\n..O\n\n[Message clipped]  View entire message", 4),
        ("> .O.\n> ..O\n[snip]", 3),
        ("x = 3, y = 3\nbo$2bo$\nThanks", 3),
        ("#Life 1.06\n1 0\n\nand so on\n\n2 1", 4),
        ("x = 3, y = 3\nbo$2b!o$3o!", 2),
        (" O\n  O\nOOO", 2),
        ("A ship in B36/S23:\nbo$2bo$3o!", 1),
        ("This is HighLife.\n\n```\n.O\n..O\nOOO\n```", 1),
        ("bo$2bo$3o!\nRule: HighLife", 2),
        ("#C rule = B36/S23\nbo$2bo$3o!", 1),
        ("#N Glider\n#C Rule: HighLife\nx = 3, y = 3\nbo$2bo$3o!", 2),
        ("xq4_153 in b36s23", 1),
        ("x = 3, y = 3, rle = B36/S23\nbo$2bo$3o!", 1),
        ("Rule: HighLife\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", 2),
        ("[M2]\n#R B3/S23\n#R B36/S23", 3),
        ("#CXRLE Pos 5,5\nbo$2bo$3o!", 1),
        ("#CXRLE Pos=5,5 Gem=4\nbo$2bo$3o!", 1),
        ("#CXRLE Gen=1,00\nbo$2bo$3o!", 1),
        ("#MCell\n#L3A", 2),
        ("#MCell\n#BOARX 9x9\n#L 3A", 2),
        (".A$2.B$3A!", 1),
    ],
)
def test_a_line_in_doubt_is_refused_by_number(text, line):
    with pytest.raises(FormatError, match=f"^<text>, line {line}: "):
        loads(text)


def test_an_unknown_rule_above_the_runs_is_not_taken_for_life():
    with pytest.raises(RuleError, match="line 1: rule 'NoSuchRule'"):
        loads("Rule: NoSuchRule\n\nbo$2bo$3o!")


def test_a_chosen_rule_settles_what_the_text_leaves_open():
    assert loads(".A$2.B$3A!", rule="WireWorld").state_counts == {1: 4, 2: 1}
    assert loads("A ship in B36/S23:\nbo$2bo$3o!", rule="Life") == GLIDER


@pytest.mark.parametrize("start", ["#CXRLE Gen={}\no!", "[M2]\n#G {}\n*$\n4 1 0 0 0"])
def test_generations_as_golly_takes_them(start):
    assert loads(start.format("1,000,000")).generation == 10**6
    with pytest.warns(UserWarning, match="generation is negative"):
        assert loads(start.format(-40)).generation == 0
    with pytest.raises(FormatError, match="an odd generation"):
        loads(start.format(-41), rule="B0/S2")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("#MCell\n#L .A$..C$3A", "B3/S23 has no state 3"),
        ("#C [[ PASTE 2o$2o! 20 0 ]]\nx = 3, y = 3\nbo$2bo$3o!", "line 1: .*LifeViewer's PASTE"),
        (
            "x = 3, y = 3\nbo$2bo$3o!\n[[ ZOOM 4\nPASTE 2o$2o! 20 0 ]]",
            "line 4: .*LifeViewer's PASTE",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*a second pattern")
def test_cells_that_are_changed_or_left_out_bring_a_warning(text, warning):
    with pytest.warns(UserWarning, match=warning):
        assert loads(text) == GLIDER


def test_an_address_on_catagolue_gives_its_object_and_rule():
    address = "https://catagolue.hatsya.com/object/xq4_153"
    expected = load("xq4_153", rule="B36/S23")
    assert load(f"{address}/b36s23") == loads(f"{address}/b36s23/\n") == expected
    assert loads(f"See <{address}/b36s23>, my find.") == expected
    assert (load(address), load(address).name) == (load("xq4_153"), "xq4_153")
    assert load(f"{address}/b36s23".removeprefix("https://")) == expected
    with pytest.raises(RuleError):
        load(f"{address}/nosuchrule")


def test_comments_after_the_rows_are_kept():
    assert loads("!a\nOO\nOO\n\n!b\n!c\n").comments == ("a", "b", "c")


def picture(pattern, live="O"):
    return dumps(pattern, "plaintext").replace("O", live)


def runs(pattern):
    """The runs of its RLE, a row to a line."""
    return "".join(dumps(pattern).splitlines()[1:]).replace("$", "$\n") + "\n"


def lettered(pattern):
    return runs(pattern).replace("b", ".").replace("o", "A")


def far(pattern):
    return pattern.shift(-7, 11).replace(rule="B36/S23", generation=500, name="It")


# By format: how to write a pattern whose box is at (0, 0), and the characters that are valid cells.
WRITERS = {
    "rle": (lambda p: dumps(far(p)).replace("$", "$\n"), "bo$.ABOxyz"),
    "old rle": (lambda p: f"#P 4 -6\n#r 23/36\nx = 0, y = 0\n{runs(p)}", "bo$.ABOxyz"),
    "bare runs": (runs, "bo$.ABOxyz"),
    "states": (lambda p: f"x = 0, y = 0, rule = WireWorld\n{lettered(p)}", "bo$.ABCpqrstuvwxy"),
    "macrocell": (lambda p: dumps(far(p), "macrocell"), ".*$"),
    "plaintext": (lambda p: f"!Name: It\n{picture(p)}", ".*Oo"),
    "picture": (picture, ".*Oo"),
    "blank rows": (lambda p: re.sub(r"(?m)\.+$", "", picture(p)), ".*Oo"),
    "life105": (lambda p: f"#Life 1.05\n#R 23/36\n#P -7 11\n{picture(p, '*')}", ".*Oo"),
    "life106": (lambda p: dumps(p.shift(-2, -2), "life106"), "-+"),
    "mcell": (
        lambda p: (
            "#MCell 4.20\n#RULE 23/36\n#BOARD 30x30\n#WRAP 1\n"
            + re.sub("(?m)^(?=.)", "#L ", lettered(p).replace("!", ""))
        ),
        ".$ABCDEFGHIJKLMNOPQRSTUVWXabcdefghij",
    ),
    "dblife": (lambda p: "! It\n2k@!\n" + picture(p).replace("..", "2."), ".*Oo"),
    "apgcode": (lambda p: "xs14_g88m952z121\n", "PZg"),
}
PROSE = ["Here it is:", "See this one", "Thanks!", "[Message clipped]", "(snip)", "None", "Oh, no."]
STRAYS = "?PZg#!>|:`\\\"'[]<=-_/@~ "


@st.composite
def small_patterns(draw):
    cells = draw(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=3))
    pattern = Pattern(cells)
    return pattern.shift(-pattern.box.x, -pattern.box.y)


def outcome(text):
    """The pattern and its generation, or None for a refusal."""
    try:
        with warnings.catch_warnings(action="ignore"):
            pattern = loads(text)
    except HashLifeError:
        return None
    return pattern, pattern.generation


def damaged(line, column, stray, prose):
    """The line with a character replaced or added, and with prose at either end."""
    yield from (line[:column] + stray + line[column + skipped :] for skipped in (0, 1))
    yield from (f"{prose} {line}", f"{line} {prose}", f"{prose}{line}", f"{line}{prose}")


def is_valid_in_its_own_right(old, new, before, after):
    """Whether the damage left a line that a file could really have, with another meaning."""
    is_comment = new[:3] != old[:3] and re.match(
        r"#C |#[CcDdNO](?!.*Pos=)|#+(?: |$)|!(?![.O]+$)", new
    )
    is_shorter = len(old) == len(new) and new.count(" ") > old.count(" ")  # spaces are ignored
    has_other_rule = before[0].rule != after[0].rule != Rule("Life")
    return new.endswith("\\$") or is_comment or is_shorter or has_other_rule


def changes_in_silence(format, pattern, row, column, stray, prose):
    """The damaged texts that open as another pattern."""
    write, cell_characters = WRITERS[format]
    lines = write(pattern).splitlines()
    before, row = outcome("\n".join(lines)), row % len(lines)
    assert before
    stray = "?" if stray in cell_characters or (stray in "-:" and "#" in lines[row]) else stray
    for line in damaged(lines[row], column % max(len(lines[row]), 1), stray, prose):
        text = "\n".join([*lines[:row], line, *lines[row + 1 :]])
        if (after := outcome(text)) in (before, None):
            continue
        if is_valid_in_its_own_right(lines[row], line, before, after):
            continue
        if not lines[row] and not lines[row - 1]:  # prose after a blank line divides two pictures
            with pytest.warns(UserWarning, match="second pattern"):
                loads(text)
        elif len(lines) > 1 or stray not in ">|":  # a single line may really be quoted
            yield text


@pytest.mark.parametrize("format", WRITERS)
@given(
    small_patterns(),
    st.integers(0, 99),
    st.integers(0, 99),
    st.sampled_from(STRAYS),
    st.sampled_from(PROSE),
)
def test_one_damaged_line_gives_the_same_pattern_or_a_refusal(
    format, pattern, row, column, stray, prose
):
    assert not list(changes_in_silence(format, pattern, row, column, stray, prose))


@pytest.mark.parametrize("rule", ["Life", "WireWorld", "/2/200"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_our_macrocell_file_is_refused_wherever_it_is_cut(rule, line_end):
    pattern = (GLIDER | GLIDER.shift(-700, 90)).replace(rule=rule)
    text = dumps(pattern, "macrocell").replace("\n", line_end)
    assert loads(text) == pattern
    for end in range(text.index(")") + 1, text.rindex(" ") + 1):
        with pytest.raises((FormatError, RuleError)):
            loads(text[:end])
    with pytest.raises(FormatError, match="line 3: the file is cut short: it ends before the node"):
        loads("".join(text.splitlines(keepends=True)[:3]))
