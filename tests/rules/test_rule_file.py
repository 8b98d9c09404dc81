"""Rule files: where they are found, what is refused, and that a rule outlives its file."""

import pickle
import pickletools
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashlife
from hashlife import LimitError, Pattern, Rule, RuleError, dumps, identify, loads
from hashlife.rules.rule import RuleText, read_rule, require_plain, without_marks

HEADER = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n"
DRIFT = (
    HEADER + "var a={0,1,2}\nvar b={a}\nvar c={a}\nb,a,c,a  # each cell takes its west's state\n"
)
TREE = "@RULE Still\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n"
STILL = TREE + "1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


def drifts(rule):
    start = Pattern({(0, 0): 2, (1, 0): 1}, rule=rule)
    return start.advance(10**30) == start.shift(10**30, 0)


def written(folder, text, name="Drift.rule"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        DRIFT,
        "\ufeff" + DRIFT.replace("\n", "\r\n"),
        DRIFT.replace("\n", "\r"),
        DRIFT.replace(":", " : ").replace("b,a,c,a", "b a,  c\ta, note: ignored"),
        DRIFT.replace("@TABLE", "Prose may name a @TREE.\n@TABLE") + "@TREE\nnever read\n@ICONS\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rule(text, tmp_path):
    rule = Rule.from_file(written(tmp_path, text))
    assert (str(rule), rule.states, rule.bounds) == ("Drift", 3, None)
    assert rule == read_rule("Drift", inline=[RuleText(DRIFT, "inline")])
    assert drifts(rule)


def test_the_nearest_file_of_a_name_wins(tmp_path, monkeypatch):
    def with_states(count):
        return DRIFT.replace("Drift", "WireWorld").replace("n_states:3", f"n_states:{count}")

    beside = written(tmp_path / "beside", with_states(6), "WireWorld.rule").parent
    assert Rule("WireWorld").states == 4
    monkeypatch.setenv("HASHLIFE_RULES", str(tmp_path / "own"))
    written(tmp_path / "own", with_states(5), "WireWorld.rule")
    assert Rule("WireWorld").states == 5
    assert read_rule("WireWorld", folder=beside).states == 6
    assert read_rule("WireWorld", folder=beside, inline=[RuleText(with_states(7), "")]).states == 7


def test_a_user_may_give_a_path_but_a_pattern_file_may_not(tmp_path):
    path = written(tmp_path, DRIFT)
    assert Rule(f"{path}:T9,0").bounds == (9, None)
    for name in str(path), f"../{tmp_path.name}/Drift":
        with pytest.raises(RuleError, match="expected"):
            read_rule(name, folder=tmp_path)


def test_an_old_table_file_is_found_too(tmp_path):
    written(tmp_path, DRIFT.partition("@TABLE\n")[2], "Drift.table")
    assert drifts(read_rule("Drift", folder=tmp_path))


def test_a_pickle_needs_no_file_and_names_only_hashlife(tmp_path):
    path = written(tmp_path, DRIFT + "@COLORS\n2 1 2 3\n")
    data = pickle.dumps(Pattern({(0, 0): 2}, rule=f"{path}:T9,9"), protocol=2)
    path.unlink()
    names = [name for code, name, _ in pickletools.genops(data) if code.name == "GLOBAL"]
    assert {name.split()[0] for name in names} == {"hashlife"}
    script = (
        "import pickle, sys; p = pickle.load(sys.stdin.buffer).advance(5); "
        "print(p.rule, p.state(-4, 0), p.rule.colors[2])"
    )
    done = subprocess.run([sys.executable, "-c", script], input=data, capture_output=True)
    assert done.stdout.decode().strip() == "Drift:T9,9 2 (1, 2, 3)"


@pytest.mark.parametrize(
    "text", ["B03/S23:K4*+1,4", "/2/3", "LifeSuper", "WireWorld:P9,9", "JvN29", "Bugs:T50", "W30"]
)
def test_a_built_in_rule_pickles(text):
    assert pickle.loads(pickle.dumps(Rule(text))) == Rule(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@RULE Drift\nnothing\n", "Drift.rule: there is no line that is just @TABLE or @TREE"),
        (HEADER.replace(":3", ":257"), "line 3: a rule has 2 to 256 states, not '257'"),
        (HEADER.replace("oneDimensional", "Margolus"), "line 4: the neighborhoods are"),
        (HEADER.replace("none", "rotate4"), "line 5: the symmetries of oneDimensional are"),
        (HEADER.replace("symmetries:none", "0,1,1,1"), "line 5: a table starts with"),
        (HEADER + "0,1,1\n", "line 6: a transition has 4 entries"),
        (HEADER + "\n0,1,x,1\n", "line 7: 'x' is not a state, nor a variable"),
        (HEADER + "0,1,3,1\n", "line 6: state 3 is past the last, 2"),
        (HEADER + "var a\n", "line 6: a variable is written as in"),
        (HEADER + "var a={1,2}\n0,1,1,a\n", "line 7: the result 'a' is a variable that no input"),
        (HEADER + "0121\nn_states:2\n", "line 7: n_states comes too late"),
        (STILL.replace("=4", "=6"), "line 4: num_neighbors is 4 or 8"),
        (STILL.replace("1 0 1", "1 0 2"), "line 6: state 2 is past the last, 1"),
        (STILL.replace("3 1 1", "3 1 0"), "line 8: a node's entries are earlier nodes"),
        (STILL.replace("3 1 1", "3 1 9"), "line 8: a node's entries are earlier nodes"),
        (STILL.replace("3 1 1", "3 1 -1"), "line 8: a node is a level and 2 numbers"),
        (STILL.replace("5 3 3\n", ""), "line 9: the tree has 4 nodes, but num_nodes is 5"),
        (STILL.replace("5 3 3", "4 2 2"), "line 10: the last node is the root, of level 5"),
        (STILL.replace("Still", "B3S23"), "would be read as another rule"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_the_cause(text, message, tmp_path):
    with pytest.raises(RuleError) as refusal:
        Rule.from_file(written(tmp_path, text))
    assert message in str(refusal.value)


@given(st.sampled_from([DRIFT, STILL]), st.data())
def test_a_damaged_file_is_refused_or_runs(text, data):
    at = data.draw(st.integers(0, len(text)))
    text = text[:at] + data.draw(st.text("0129ab,{}=:#@ \n", max_size=3)) + text[at + 1 :]
    try:
        rule = read_rule("Damaged:T5,5", inline=[RuleText(text, "inline", name="Damaged")])
    except RuleError as refusal:
        assert str(refusal).startswith("inline")
    else:
        assert max(Pattern([(0, 0)], rule=rule).advance(3).state_counts, default=0) < rule.states


def test_the_last_symmetries_hold_for_the_whole_table(tmp_path):
    path = written(tmp_path, HEADER + "0,1,0,2\nsymmetries:reflect\n2,2,2,0\n")
    assert Pattern([(0, 0)], rule=str(path)).advance().to_array().tolist() == [[2, 1, 2]]


def test_what_follows_a_number_in_a_variable_is_ignored(tmp_path):
    path = written(tmp_path, DRIFT.replace("{0,1,2}", "{0,1;,2]"))
    assert drifts(Rule.from_file(path))


@pytest.mark.parametrize(
    ("place", "prose"),
    [("@TABLE", "ab\n"), ("@TABLE", "@a\n"), ("var a", "#a\n"), ("1 2", "ab\r\n")],
)
def test_prose_costs_a_small_multiple_of_its_size(place, prose):
    text = (DRIFT + "@COLORS\n1 2 3 4\n").replace(place, prose * 300_000 + place)
    tracemalloc.start()
    try:
        rule = read_rule("Drift", inline=[RuleText(text, "inline")])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 5 * len(text)
    assert drifts(rule)
    assert rule.colors[1] == (2, 3, 4)


def test_an_escape_sequence_in_a_name_is_shown_as_text(tmp_path):
    path = written(tmp_path, STILL.replace("Still", "St\x1b[2Jill\x9b"))
    rule = Rule(f"{path}:T9,9")
    assert str(rule) == r"St\x1b[2Jill\x9b:T9,9"
    pattern = Pattern([(0, 0)], rule=rule)
    with pytest.warns(UserWarning, match="vanish") as warned:
        pattern.shift(50, 0).advance()
    with pytest.raises(RuleError) as refusal:
        require_plain(rule, "a census")
    for shown in rule, pattern, identify(pattern), warned[0].message, refusal.value:
        assert all(line.isprintable() for line in f"{shown}\n{shown!r}".split("\n"))
    assert loads(dumps(pattern)) == pickle.loads(pickle.dumps(pattern)) == pattern


def test_two_states_have_colors_if_the_file_gives_them(tmp_path):
    path = written(tmp_path, STILL + "@COLORS\n0 0 0 90\n1 255 128 0")
    assert Rule(str(path)).colors == ((0, 0, 90), (255, 128, 0))


def test_a_file_may_name_its_states(tmp_path):
    path = written(tmp_path, DRIFT + "@NAMES\n0 empty space  # no cell\n2 \x1bhead\n7 extra\n")
    assert Rule(str(path)).state_names == ("empty space", None, r"\x1bhead")


def test_a_file_in_gollys_user_folder_comes_before_a_common_name(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    (tmp_path / ".golly").mkdir()
    written(tmp_path / ".golly/Rules", DRIFT, "Snake.rule")
    assert drifts(Rule("Snake"))


def test_a_table_that_expands_past_the_limit_is_refused_before_it_is_expanded(tmp_path):
    every = ",".join(map(str, range(256)))
    lines = ["@TABLE", "n_states:256", "neighborhood:Moore", "symmetries:permute"]
    lines += [f"var {name}={{{every}}}" for name in "abcde"] + ["a,a,b,b,c,c,d,d,e,e"]
    with pytest.raises(LimitError, match="1,048,576 transitions"):
        Rule.from_file(written(tmp_path, "\n".join(lines)))


def test_a_table_that_turns_empty_space_on_needs_a_finite_grid(tmp_path):
    path = written(tmp_path, HEADER + "0001\n1112\n")
    assert Pattern(rule=f"{path}:T5,4").advance(10**18).state_counts == {2: 20}
    for grid in "", ":T0,5":
        with pytest.raises(RuleError, match="turns empty space on"):
            Pattern([(0, 0)], rule=f"{path}{grid}").advance()
    with pytest.raises(LimitError, match="limit is a grid"):
        Pattern(rule=f"{path}:P99999,99999").advance()


def test_colors_come_by_state_or_as_a_gradient(tmp_path):
    text = DRIFT.replace(":3", ":4") + "@COLORS\n0 0 0 200 0 100\n0  9 9 9  dark grey\n7 1 1 1\n"
    colors = Rule.from_file(written(tmp_path, text)).colors
    assert colors == ((9, 9, 9), (0, 0, 0), (100, 0, 50), (200, 0, 100))
    assert Rule("/2/3").colors[1:] == ((255, 0, 0), (255, 255, 0))
    assert Rule("Life").colors is Rule.from_file(written(tmp_path, STILL)).colors is None


def test_only_rules_like_life_are_plain(tmp_path):
    for text in "W30", "AntiLife", str(written(tmp_path, STILL)):
        require_plain(Rule(text), "a census")
    reasons = {"/2/3": "3 states", "Life:S9": "sphere", "B03/S23": "B0", "Bugs": "range 5"}
    for text, reason in reasons.items():
        with pytest.raises(RuleError, match=f"^a census needs .* but .*{reason}"):
            require_plain(Rule(text), "a census")
    assert without_marks(Rule("HighLifeSuper:T9")) == Rule("B36/S23:T9")
    assert without_marks(Rule("WireWorld")) is None


def test_a_huge_table_is_refused_under_a_small_budget(tmp_path, settings_restored):
    variables = "".join(f"var {name}={{{','.join(map(str, range(1, 256)))}}}\n" for name in "ab")
    table = f"n_states:256\nneighborhood:Moore\nsymmetries:none\n{variables}0,a,a,b,b,0,0,0,0,1\n"
    (file := tmp_path / "Huge.rule").write_text(f"@RULE Huge\n@TABLE\n{table}")
    pattern = Pattern([(0, 0)], rule=str(file))
    hashlife.configure(memory="20MB")
    with pytest.raises(hashlife.MemoryBudgetError, match="table needs a memory budget of 71"):
        pattern.advance()
    hashlife.configure(memory="80MB")
    assert pattern.advance().population == 1
