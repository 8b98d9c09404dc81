"""Reading: each format as people really save and paste it, and what is refused."""

import gzip
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hashlife import Box, FormatError, LimitError, Pattern, Rule, RuleError, dumps, load, loads
from hashlife.formats import text as text_module

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
CLEAN = {
    "rle": "#N Glider\n#C Café\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "macrocell": "[M2] (x)\n#N Glider\n#C Café\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "plaintext": "!Name: Glider\n!Café\n.O\n..O\nOOO\n",
    "life105": "#Life 1.05\n#D Café\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "life106": "#Life 1.06\n#N Glider\n#D Café\n1 0\n2 1\n0 2\n1 2\n2 2\n",
}
SAVED = {
    "clean": str.encode,
    "CRLF saved as text on Windows": lambda text: text.replace("\n", "\r\r\n").encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
    "indented": lambda text: re.sub("(?m)^", " \t", text).encode(),
    "no-break spaces": lambda text: re.sub("(?m)^|$", "\xa0", text).replace(" ", "\xa0").encode(),
    "zero-width spaces": lambda text: re.sub("(?m)^|$", "\u200b", text).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "Ctrl-Z": lambda text: text.encode() + b"\x1a",
    "code fence": lambda text: f"```text\n{text}```\nLook at this!\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture(params=[1, 1 << 18], ids=["tiny pieces", "whole"])
def any_piece_size(request, monkeypatch):
    monkeypatch.setattr(text_module, "PIECE_BYTES", request.param)


@pytest.mark.usefixtures("any_piece_size")
@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("format", CLEAN)
def test_however_it_was_saved_it_is_the_same_pattern(format, way):
    pattern = load(io.BytesIO(SAVED[way](CLEAN[format])))
    assert pattern == GLIDER
    assert pattern.name == (None if format == "life105" else "Glider")
    assert pattern.comments == ("Café",)


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o",
        "X=3,Y=3,RULE=b3/s23\nBO$2BO$3O!",
        "x = 3 y = 3\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3 / S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S 23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23,\nbo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$\n3o!",
        "x = 3, y = 3\nbo$\n#C not the end! 3o\n2bo$3o!",
        "x = 3, y = 3\nbx$2by$\nxyz!",
        "x = 3, y = 3\nbo$0\n2bo$003o!",
        "#r 23/3\nx = 3, y = 3, rule = Life\nbo$2bo$3o!",
        "#CXRLE Pos = -1, -2\nx = 3, y = 3\n2$2bo$3bo$b3o!",
        "x = 3, y = 3, rule = lifehistory\nDC$2BE$A2o!",
        "#Life 1.06\n2 2\n+1 0\n2\t1\n\n0 2\n1 2\n2 2",
        "!a\n\n!b\n.O\n!c\n..O\nOOO",
    ],
)
def test_other_spellings_of_the_glider(text):
    assert loads(text) == GLIDER


counts = st.integers(1, 400) | st.sampled_from([10**9 - 1, 10**9, 2**62, 2**64, 10**30])
items = st.tuples(counts, st.sampled_from("b$")) | st.tuples(st.integers(1, 400), st.just("o"))


@given(st.lists(items, max_size=20), st.integers(1, 40))
def test_runs_of_any_length_land_where_counting_puts_them(runs, line_length):
    cells, x, y = set(), 0, 0
    for count, tag in runs:
        if tag == "o":
            cells |= {(x + step, y) for step in range(count)}
        x, y = (0, y + count) if tag == "$" else (x + count, y)
    body = re.sub(f"(.{{{line_length}}})", "\\1\n", "".join(f"{n}{tag}" for n, tag in runs))
    assert set(loads(f"x = 0, y = 0\n{body}!").cells()) == cells


@pytest.mark.parametrize("length", [999_999_999, 10**9, 10**30, 2**9999], ids=int.bit_length)
def test_a_vast_live_run_is_not_spelt_out(length):
    pattern = loads(f"3b{length}obo$o!")
    assert (pattern.population, pattern.box) == (length + 2, Box(0, 0, length + 5, 2))
    assert list(pattern.cells((length + 1, 0, 9, 1))) == [(length + x, 0) for x in (1, 2, 4)]
    assert loads(dumps(pattern)) == pattern


@pytest.mark.usefixtures("any_piece_size")
@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (" \n\xa0\n", FormatError, ": it is empty"),
        ("#N only a name\n", FormatError, ": not a pattern"),
        ("12345", FormatError, ": not a pattern"),
        ("PK\3\4\0", FormatError, ": the zip archive is damaged"),
        ("@RULE Mine\n@TABLE\nn_states:2", FormatError, ": this is a rule file"),
        ("x = 1, y = 1, rule = Life, rule = B2/S\no!", FormatError, ", line 1: it gives two"),
        ("#C\nx = 3\n3o!", FormatError, ", line 2: expected a header"),
        ("x = 3, y = 1\n\no\n-2o!", FormatError, ", line 4: unexpected character '-'"),
        ("x = 3, y = 1\n\u0663o!", FormatError, ", line 2: unexpected character '\u0663'"),
        ("x = 3, y = 1\n2AC!", FormatError, ", line 2: unexpected character 'C'"),
        ("x = 3, y = 1\no\n0o!", FormatError, ", line 3: a run count is 0"),
        ("x = 1, y = 1, rule = LifeHistory\nA\nG!", FormatError, ", line 3: a cell has state 7"),
        ("x = 1, y = 1, rule = LifeHistory\npA!", FormatError, ", line 2: a cell has state 25"),
        ("x = 1, y = 1, rule = LifeSuper\npB!", FormatError, ", line 2: a cell has state 26"),
        ("x = 1, y = 1, rule = /2/256\nyP!", FormatError, ", line 2: a cell has state 256"),
        ("x = 1, y = 1, rule = /2/3\nA$\nZ!", FormatError, ", line 3: unexpected character 'Z'"),
        ("#C\n#r 23/39\no!", RuleError, ", line 2: rule '23/39'"),
        ("#CXRLE Pos=1\no!", FormatError, ", line 1: expected two coordinates"),
        ("#CXRLE Pos=1,1_0\no!", FormatError, ", line 1: a coordinate must be a whole number"),
        (f"#CXRLE Gen={'9' * 5000}\no!", LimitError, ", line 1: the generation is too large"),
        (f"o$\n{2**10000}bo!", LimitError, ": a cell's coordinate is too large"),
        ("[M2]\n*$\n4 1 0 0\n", FormatError, ", line 3: expected a leaf"),
        ("[M2]\n$$$$$$$$*$\n", FormatError, ", line 2: a leaf is larger than 8x8"),
        ("[M2]\n.*$..*", FormatError, ", line 2: the file is cut short"),
        ("[M2]\n1 0 0 0 2\n", FormatError, ": a cell has state 2"),
        ("[M2]\n#FRAMES 2\n", FormatError, ", line 2: this is a timeline"),
        ("[M2]\n99999999999999999999 0 0 0 0", LimitError, ", line 2: a node's level is too large"),
        ("[M2]\n#R NoSuchRule\n", RuleError, ", line 2: rule 'NoSuchRule'"),
        ("[M2]\n#R WireWorld\n1 0 0 0 17\n", FormatError, ": a cell has state 17"),
        ("[M2]\n#R WireWorld\n1 0 0 0 256\n", FormatError, ", line 3: a cell's state is above"),
        ("#MCell\n#L 2A\n#L aY", FormatError, ", line 3: unexpected character 'Y'"),
        ("#MCell\n#L 2A\n#L a.", FormatError, ", line 3: expected a letter"),
        ("#MCell\n#L 2A\n#D\n#L 0A", FormatError, ", line 4: a run count is 0"),
        (
            "#MCell\n#GAME 1-D totalistic\n#RULE R2,C0,M1,S3,B2",
            FormatError,
            ", line 2: MCell's one",
        ),
        ("#MCell\n#BOARD 80\n#L A", FormatError, ", line 2: expected a board"),
        (f"#MCell\n#RULE {'1,0,' * 9}\n#L A", FormatError, ", line 2: the rule is one of MCell's"),
        ("!a\n3O\n!b\n0.O", FormatError, ", line 4: a run count is 0"),
        ("!a\n.O\n.X", FormatError, ", line 3: unexpected character 'X'"),
        ("OO\nO O", FormatError, ", line 2: a row has a space"),
        ("#Life 1.05\n#P 1\n*", FormatError, ", line 2: expected two coordinates"),
        ("#Life 1.05\n#P 1 1\n*\n\n2*", FormatError, ", line 5: unexpected character '2'"),
        ("#Life 1.06\n1 2\n1 2 3", FormatError, ", line 3: expected two coordinates"),
        ("#Life 1.06\n1.5 2", FormatError, ", line 2: a coordinate must be a whole number"),
        ("xs4_3", FormatError, ", line 1: the apgcode 'xs4_3' is cut short"),
        ("xp2_7y", FormatError, ", line 1: 'xp2_7y' is not an apgcode with cells"),
        ("yl144_1_16_afb5f3db", FormatError, ", line 1: 'yl144_1_16_afb5f3db' is not an apgcode"),
    ],
    ids=lambda value: ascii(value[:30]) if isinstance(value, str) else "",
)
def test_a_refusal_names_the_line_and_the_cause(text, error, message):
    with pytest.raises(error, match="^" + re.escape("<text>" + message)):
        loads(text)


@pytest.mark.parametrize("body", ["bo$2bo$", "bo$2bo$o2", ""])
def test_rle_that_stops_early_warns(body):
    with pytest.warns(UserWarning, match="may be cut short") as caught:
        loads(f"x = 3, y = 3\n{body}")
    assert caught[0].filename == __file__


def test_gzip_cut_anywhere_is_refused():
    whole = gzip.compress(CLEAN["rle"].encode())
    for length in range(1, len(whole)):
        with pytest.raises(FormatError):
            loads(whole[:length])
    with pytest.raises(FormatError, match="damaged"):
        loads(whole[:-8] + bytes(8))


@pytest.mark.parametrize("theirs", ["B3/S23:T20,20", "B39/S", "Unknown", "LifeHistory", "/2/3"])
def test_a_chosen_rule_replaces_even_one_that_we_refuse(theirs):
    for text in f"x = 3, y = 3, rule = {theirs}\n.A$2.A$3A!", CLEAN["macrocell"] + f"#R {theirs}":
        assert loads(text, rule="B36/S23") == GLIDER.replace(rule="B36/S23")


def test_a_source_is_a_path_an_open_file_or_an_apgcode(tmp_path):
    path = tmp_path / "my.ship.rle.gz"
    path.write_text("#O Someone\nbo$2bo$3o!")
    with path.open() as as_text, path.open("rb") as as_bytes:
        for source in path, str(path), as_text, as_bytes:
            pattern = load(source)
            assert (pattern, pattern.name) == (GLIDER, "my.ship")
            assert pattern.comments == ("Author: Someone",)
    assert load(io.StringIO("\ufeffbo$2bo$3o!")).name is None
    coded = load("xp2_7", rule="B36/S23")
    assert (coded.box, coded.name, coded.rule) == (Box(0, 0, 1, 3), "xp2_7", Rule("B36/S23"))


def test_a_wrong_kind_of_source_says_what_to_do(tmp_path):
    with pytest.raises(FileNotFoundError, match="use loads"):
        load("x = 3, y = 1\n3o!" * 100)
    with pytest.raises(TypeError, match="use load"):
        loads(tmp_path)
    with pytest.raises(TypeError, match="a path, a name or an open file"):
        load(3)
    with pytest.raises((IsADirectoryError, PermissionError)):
        load(tmp_path)
    with pytest.raises(FormatError, match="binary mode"):
        load(io.TextIOWrapper(io.BytesIO(b"#C \xff\no!"), "utf-8"))


def test_the_command_reads_standard_input_and_apgcodes(command):
    assert "population  5" in command("run", "-", "-g", 4, input=CLEAN["plaintext"]).stdout
    assert "population  12" in command("run", "xp15_4r4z4r4", "-g", 15).stdout
    refused = command("run", "-", input="x = 1, y = 1\no?")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert refused.stderr.startswith("hashlife: <stdin>, line 2: unexpected character '?'")
