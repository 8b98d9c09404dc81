"""Files under other rules: states, marks, bounded grids, B0, rule files, MCell and dblife."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hashlife import Box, FormatError, Pattern, Rule, RuleError, dumps, load, loads, save, soup

GLIDER = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
TABLE = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,{}\n"


def states_of(pattern):
    return {cell: pattern.state(*cell) for cell in pattern.cells()}


@st.composite
def multi_state_patterns(draw):
    states = draw(st.sampled_from([3, 4, 5, 16, 17, 25, 26, 256]))
    near = st.integers(-40, 40)
    coordinates = near | st.builds(lambda x, far: x + far, near, st.sampled_from([2**31, -(2**70)]))
    cells = st.dictionaries(st.tuples(coordinates, near), st.integers(1, states - 1), max_size=30)
    return Pattern(draw(cells), rule=f"23/3/{states}", generation=draw(st.integers(0, 9)))


@given(multi_state_patterns())
@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_reading_undoes_writing_for_any_states(format, pattern):
    again = loads(dumps(pattern, format))
    assert (again, again.generation) == (pattern, pattern.generation)


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_states_survive_at_the_far_corners_of_the_plane(format):
    far = 2**10000 - 1
    pattern = Pattern({(-far, -far): 255, (0, 1): 1, (far, far): 17}, rule="/2/256")
    assert loads(dumps(pattern, format)) == pattern


def test_every_state_has_its_tag():
    tags = [
        prefix + letter for prefix in ["", *"pqrstuvwxy"] for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"
    ]
    row = loads(f"x = 255, y = 1, rule = /2/256\n{''.join(tags[:255])}!")
    assert row.to_array().tolist() == [list(range(1, 256))]
    _, *lines = dumps(row).splitlines()
    assert "".join(lines) == "".join(tags[:255]) + "!"
    assert all(len(line) <= 70 and not line[-1].islower() for line in lines)


def test_other_spellings_of_states():
    pattern = loads("x = 0, y = 0, rule = /2/256\nbo.2p\nB$x2y$q!")
    expected = {(1, 0): 1, (3, 0): 26, (4, 0): 26, (0, 1): 1, (1, 1): 1, (2, 1): 1, (0, 2): 1}
    assert states_of(pattern) == expected


@pytest.mark.parametrize("length", [100, 999_999_999, 10**30])
def test_a_vast_run_of_a_state_is_not_spelt_out(length):
    text = f"x = {length + 3}, y = 2, rule = /2/200\nB{length}pC.A$C!\n"
    pattern = loads(text)
    assert pattern.state_counts == {1: 1, 2: 1, 3: 1, 27: length}
    assert dumps(pattern) == text


def test_the_text_of_multi_state_macrocell():
    pattern = Pattern({(0, 1): 1, (1, 1): 3, (1, 2): 2}, rule="WireWorld")
    assert dumps(pattern, "macrocell") == (
        "[M2] (hashlife, level 6)\n#R WireWorld\n"
        "1 1 3 0 2\n2 1 0 0 0\n3 2 0 0 0\n4 3 0 0 0\n5 4 0 0 0\n6 0 0 0 5\n"
    )
    assert states_of(loads("[M2]\n#R WireWorld\n1 0 0 2 3")) == {(-1, 1): 2, (0, 1): 3}
    assert loads("[M2]\n#R WireWorld\n**$\n4 0 0 0 1").state_counts == {1: 2}


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_a_large_multi_state_soup_survives(format):
    pattern = soup(700, 600, seed=1).replace(rule="345/2/20").advance(25)
    assert len(pattern.state_counts) == 19
    assert loads(dumps(pattern, format)) == pattern


@pytest.mark.parametrize("format", ["rle", "macrocell"])
@pytest.mark.parametrize("suffix", ["History", "Super", "History:T20,20"])
def test_marks_are_dropped_unless_they_are_asked_for(format, suffix):
    marked = Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 3, (3, 0): 4}, rule=f"B36/S23{suffix}")
    text, plain = dumps(marked, format), re.sub("History|Super", "", str(marked.rule))
    assert (
        loads(text) == loads(text, rule=plain, marks=True) == Pattern([(0, 0), (2, 0)], rule=plain)
    )
    assert loads(text, marks=True) == loads(text, rule=marked.rule) == marked


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_state_6_keeps_the_marks(format):
    walled = Pattern({(0, 0): 1, (1, 0): 2, (2, 0): 6}, rule="LifeHistory")
    assert loads(dumps(walled, format)) == walled
    with pytest.raises(FormatError, match=r"^<text>: a cell has state 6"):
        loads(dumps(walled, format), rule="Life")


def test_marks_does_nothing_to_other_files():
    assert loads("bo$2bo$3o!", marks=True) == GLIDER


@pytest.mark.parametrize("theirs", ["WireWorld", "Unknown"])
def test_a_chosen_rule_must_have_the_files_states(theirs):
    text = f"x = 2, y = 1, rule = {theirs}\nAB!"
    assert loads(text, rule="/2/3").state_counts == {1: 1, 2: 1}
    with pytest.raises(FormatError, match="line 2: a cell has state 2, but under B3/S23"):
        loads(text, rule="Life")


@pytest.mark.parametrize(
    ("start", "corner"),
    [
        ("x = 3, y = 3, rule = B3/S23:T20,11", (-1, -1)),
        ("x = 6, y = 11, rule = B3/S23:P20,11", (-3, -5)),
        ("x = 0, y = 0, rule = B3/S23:T20,11", (-10, -5)),
        ("x = 21, y = 3, rule = B3/S23:T20,11", (-10, -5)),
        ("x = 99, y = 3, rule = B3/S23:T0,11", (-49, -1)),
        ("x = 3, y = 12, rule = B3/S23:T0,11", (0, -5)),
        ("#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:K20*,11", (0, 0)),
        ("#CXRLE Gen=4\nx = 3, y = 3, rule = B3/S23:S9", (-1, -1)),
    ],
)
def test_rle_is_placed_on_a_bounded_grid_as_in_golly(start, corner):
    pattern = loads(f"{start}\nbo$2bo$3o!")
    assert pattern.box == Box(*corner, 3, 3)
    assert loads(dumps(pattern)) == loads(dumps(pattern, "macrocell")) == pattern


def test_a_chosen_grid_places_what_has_no_position():
    assert load("glider", rule="Life:T4,4").box == Box(-1, -1, 3, 3)
    assert load("xq4_153", rule="Life:T4,4").box == Box(-1, -1, 3, 3)
    assert loads("OOOO\nO..O", rule="Life:T4,4").box == Box(-2, -1, 4, 2)
    assert loads("#Life 1.06\n1 1", rule="Life:T4,4").box == Box(1, 1, 1, 1)


def test_rle_larger_than_its_grid_is_cropped_with_a_warning_and_never_written():
    with pytest.warns(UserWarning, match="3 of its cells were dropped"):
        pattern = loads("x = 5, y = 3, rule = B3/S23:P3,2\n5o$o$o!")
    assert set(pattern.cells()) == {(-1, -1), (0, -1), (1, -1), (-1, 0)}
    with pytest.raises(FormatError, match="larger than the grid"):
        dumps(Pattern([(-2, 0), (1, 0)], rule="B3/S23:P3,2"))


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_b0_keeps_its_parity_through_a_file(format):
    start = soup(6, 6, seed=1).replace(rule="B013568/S01")
    assert loads(dumps(start.advance(5), format)).advance(6) == start.advance(11)


@pytest.mark.parametrize("format", ["plaintext", "life106"])
def test_a_format_without_states_says_so(format):
    with pytest.raises(FormatError, match=f"{format} format can't hold the 4 states of WireWorld"):
        dumps(Pattern({(0, 0): 3}, rule="WireWorld"), format)


def child_state(pattern):
    """What TABLE was made with: the state born below a cell in state 1."""
    x, y = next(pattern.cells())
    return pattern.advance().state(x, y + 1)


@pytest.mark.parametrize(
    "layout",
    [
        "{rle}\n{rule}",
        "{rule}\n#C a comment\n{rle}",
        "The rule:\n[code]{rule}[/code]\nand a seed:\n[code]{rle}[/code]",
        "{rle}\n@RULE Other\n@TABLE\nnonsense\n{rule}",
    ],
)
def test_a_rule_file_may_come_in_the_text(layout):
    rule = TABLE.format(2).replace("@TABLE", "Try\nx = 2, y = 1, rule = Mine\n2o$o!\nOOO\n@TABLE")
    pattern = loads(layout.format(rle="x = 1, y = 1, rule = Mine:T9,9\nA!", rule=rule))
    assert (pattern.population, pattern.rule.bounds, child_state(pattern)) == (1, (9, 9), 2)


def test_a_fault_in_an_inline_rule_is_reported_on_its_line():
    with pytest.raises(RuleError, match=r"^<text>, line 8: "):
        loads("x = 1, y = 1, rule = Mine\nA!\n" + TABLE.format(7))


def test_an_inline_rule_beats_one_beside_the_pattern(tmp_path):
    (tmp_path / "Mine.rule").write_text(TABLE.format(1))
    (tmp_path / "a.rle").write_text("x = 1, y = 1, rule = Mine\nA!\n")
    (tmp_path / "b.rle").write_text("x = 1, y = 1, rule = Mine\nA!\n" + TABLE.format(2))
    (tmp_path / "c.rle").write_text("o!")
    assert child_state(load(tmp_path / "b.rle")) == 2
    with (tmp_path / "a.rle").open() as file:
        assert child_state(load(file)) == child_state(load(tmp_path / "a.rle")) == 1
    assert child_state(load(tmp_path / "c.rle", rule="Mine")) == 1


@pytest.mark.parametrize("format", ["rle", "macrocell"])
@pytest.mark.parametrize("heading", ["@RULE Mine", "@RULE Mine\n> ```\n[code]" + "o" * 30_000, ""])
def test_a_save_carries_a_rule_that_its_name_would_not_find(tmp_path, format, heading):
    (tmp_path / "Mine.rule").write_text(TABLE.format(2).replace("@RULE Mine", heading))
    pattern = Pattern([(0, 0)], rule=Rule.from_file(tmp_path / "Mine.rule"))
    save(pattern, tmp_path / "a", format)
    (tmp_path / "Mine.rule").unlink()
    assert load(tmp_path / "a") == loads(dumps(pattern, format)) == pattern


def test_an_installed_rule_is_only_named_unless_another_file_shadows_it(tmp_path, monkeypatch):
    for folder, state in ("rules", 1), ("work", 2):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "Mine.rule").write_text(TABLE.format(state))
    monkeypatch.setenv("HASHLIFE_RULES", str(tmp_path / "rules"))
    pattern = Pattern([(0, 0)], rule="Mine")
    assert dumps(pattern) == "x = 1, y = 1, rule = Mine\nA!\n"
    save(pattern, tmp_path / "work/a.rle")
    assert load(tmp_path / "work/a.rle") == pattern


def test_a_save_that_would_reopen_under_a_namesake_is_refused(tmp_path):
    (tmp_path / "WireWorld.rule").write_text(TABLE.format(1).replace("Mine", "WireWorld"))
    with pytest.raises(FormatError, match="would reopen under another rule"):
        save(Pattern([(0, 0)], rule="WireWorld"), tmp_path / "a.rle")


HISTORY = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"


@pytest.mark.parametrize(
    ("lines", "rule", "cells"),
    [
        ("#L .A 2\n#L $C", "B3/S23", {(1, 0): 1, (0, 1): 1}),
        ("#RULE 1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1\n#L A", "B3/S23", {(0, 0): 1}),
        ("#GOLLY WireWorld\n#RULE 23/3\n#L CD", "WireWorld", {(0, 0): 3, (1, 0): 1}),
        ("#RULE /2/60\n#L bBjO", "/2/60", {(0, 0): 50, (1, 0): 1}),
        (f"#RULE {HISTORY}\n#L CE", "LifeHistory", {(0, 0): 3, (1, 0): 5}),
        (f"#RULE {HISTORY},\n#RULE 2\n#L CEH", "LifeHistory", {(0, 0): 5, (1, 0): 3, (2, 0): 4}),
        ("#BOARD 10x7\n#L 2A", "B3/S23:P10,7", {(-1, 0): 1, (0, 0): 1}),
        ("#BOARD 10x7\n#WRAP 1\n#L $2.A", "B3/S23:T10,7", {(2, 1): 1}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*has no state")
def test_mcell(lines, rule, cells):
    pattern = loads(f"#MCell 4.20\n#D  Two\n#SPEED 5\n{lines}\n", marks=True)
    assert (pattern, pattern.comments) == (Pattern(cells, rule=rule), (" Two",))


def test_dblife():
    pattern = loads("! A name\n5k10h@!\n23.O2.2O\n!more\n\n.O7\n")
    assert set(pattern.cells()) == {(23, 1), (26, 1), (27, 1), (1, 3)}
    assert pattern.comments == ("A name", "more")
    assert loads(f"!\n{10**30}O").population == 10**30


def test_the_samples_of_other_rules_give_gollys_answers(shared):
    _, *rows = (shared / "cases/rules/expected.tsv").read_text().splitlines()
    assert len(rows) >= 9
    for name, generations, *answer, _ in (row.split("\t") for row in rows):
        later = load(shared / "cases/rules" / name, marks=True).advance(int(generations))
        assert [later.population, *later.box[2:]] == list(map(int, answer)), name


@pytest.mark.parametrize("name", ["LifeHistory", "/2/7"])
def test_a_rule_file_named_as_a_notation_is_not_saved_to_reopen_as_that(name, tmp_path):
    path = tmp_path / "Mine.rule"
    path.write_text(TABLE.format(2).replace("Mine", name).replace(":3", ":7"))
    pattern = GLIDER.replace(rule=Rule.from_file(path))
    with pytest.raises(FormatError, match="would reopen under the built-in"):
        dumps(pattern)
    with pytest.raises(FormatError, match="would reopen under the built-in"):
        save(pattern, tmp_path / "a.mc")
