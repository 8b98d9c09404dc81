"""Zip files: which member opens, the rules that come with it, and what is refused."""

import gzip
import io
import struct
import tracemalloc
import zipfile

import pytest

from hashlife import FormatError, LimitError, RuleError, load, loads

GLIDER = "bo$2bo$3o!"
TABLE = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n"


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


def test_the_pattern_opens_and_no_script_runs_and_nothing_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = {
        "init.py": "open('ran', 'w')",
        "README.txt": "OOO",
        "__MACOSX/._ship.rle": "\0",
        "../ship.rle.gz": gzip.compress(GLIDER.encode()),
    }
    (tmp_path / "a.zip").write_bytes(zipped(members))
    pattern = load("a.zip")
    assert (pattern, pattern.name) == (load("glider"), "ship")
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


@pytest.mark.parametrize(
    "rule_file", [{"rules/Mine.rule": "@RULE Mine\r\n@TABLE\r\n" + TABLE}, {"Mine.table": TABLE}]
)
def test_a_rule_file_in_the_archive_is_used(rule_file):
    pattern = loads(zipped({"seed": "x = 1, y = 1, rule = Mine\nA!", "Bad.rule": "?"} | rule_file))
    assert pattern.advance().state_counts == {1: 1, 2: 1}


def test_of_several_patterns_the_first_opens_and_a_path_names_another(tmp_path):
    path = tmp_path / "set.zip"
    path.write_bytes(zipped({"more/block.cells": "OO\nOO", "glider.rle": GLIDER}))
    with pytest.warns(UserWarning, match=r"holds 2 patterns.*'more/block\.cells'"):
        assert load(path) == load("glider")
    assert load(path / "more/block.cells") == load("block")
    with pytest.raises(FormatError, match=r"holds no 'loaf\.rle'; its patterns are 'glider\.rle'"):
        load(path / "loaf.rle")


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        (zipped({}), FormatError, ": the zip archive holds no pattern$"),
        (zipped({"make.lua": "g.new()"}), FormatError, ": .*scripts are never run"),
        (zipped({"a.rle": GLIDER}, zipfile.ZIP_BZIP2), FormatError, ": 'a.rle' is not packed by"),
        (zipped({"a.rle": "x = 1, y = 1\n?"}), FormatError, "/a.rle, line 2: unexpected"),
        (zipped({"a.rle": "#r T\no!", "T.table": TABLE + "9"}), RuleError, ".*T.table, line 5"),
        (zipped({"a.rle": zipped({"b.rle": GLIDER})}), FormatError, "/a.rle: this is binary"),
    ],
    ids=range(6),
)
def test_a_refusal_names_the_member_and_the_cause(data, error, cause):
    with pytest.raises(error, match="^<text>" + cause):
        loads(data)


def test_a_zip_cut_anywhere_is_refused():
    whole = zipped({"a.rle": GLIDER})
    for length in range(4, len(whole)):
        with pytest.raises(FormatError, match="damaged or cut short"):
            loads(whole[:length])


def with_stated_sizes(data, size):
    """The archive, with every member said to expand to that size."""
    first, *entries = data.split(b"PK\1\2")
    stated = struct.pack("<I", size)
    return b"PK\1\2".join([first, *(entry[:20] + stated + entry[24:] for entry in entries)])


def test_a_zip_bomb_is_refused_unread():
    with pytest.raises(LimitError, match="limit is 1,024 MB"):
        loads(with_stated_sizes(zipped({"a.rle": GLIDER}), 1100 << 20))


def test_a_member_that_hides_its_size_is_not_expanded():
    bomb = with_stated_sizes(zipped({"a.rle": b"b" * (1 << 25)}), 100)
    tracemalloc.start()
    try:
        with pytest.raises(FormatError, match="damaged"):
            loads(bomb)
        assert tracemalloc.get_traced_memory()[1] < 1 << 22
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("place", ["v2/U.table", "v2/rules/U.table"])
def test_the_rule_nearest_to_the_pattern_is_used(place):
    other = TABLE.replace(",2\n", ",1\n")
    members = {"U.table": other, "v1/U.table": other, place: TABLE, "v2/p.rle": "#r U\no!"}
    assert loads(zipped(members)).advance().state_counts == {1: 1, 2: 1}


def test_two_different_rules_that_are_equally_near_are_refused():
    members = {"v1/U.table": TABLE, "v2/U.table": TABLE + "\n", "p.rle": "#r U\no!"}
    with pytest.raises(FormatError, match=r"'v1/U\.table', 'v2/U\.table' differ"):
        loads(zipped(members))


def test_members_that_are_not_used_are_not_read():
    unused = {f"Unused{n}.rule": "a b\n" * 500_000 for n in range(5)}
    data = zipped(unused | {"U.table": TABLE, "p.rle": "#r U\no!"})
    expected = loads(data)
    tracemalloc.start()
    try:
        assert loads(data) == expected
        assert tracemalloc.get_traced_memory()[1] < 1 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "members",
    [
        {"\x1b[2J.rle": "x = 3, y = 3\nbo$"},
        {"\x1b[2J.rle": "x = 3, y = 3\nb?"},
        {"\x1b[2J.rle": "\0"},
        {"a.rle": GLIDER, "\x1b[2J.rle": GLIDER},
        {"\x1b[2J/U.table": "?", "a.rle": "#r U\no!"},
        {"a.rle": "#r \x1b[2J\no!"},
    ],
)
def test_an_escape_sequence_reaches_a_warning_or_an_error_as_text(members):
    with pytest.raises((UserWarning, FormatError, RuleError)) as caught:
        loads(zipped(members))
    assert "\\x1b[2J" in str(caught.value)
    assert str(caught.value).isprintable()
