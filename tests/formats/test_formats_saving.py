"""Writing: reading undoes it, a user's text stays text, and a save is whole or not at all."""

import errno
import gzip
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import golly
import strategies
from hashlife import FormatError, LimitError, Pattern, Rule, dumps, load, loads, save, soup
from hashlife.formats import check_savable, plaintext

TRAPS = ["#CXRLE Pos=5,5 Gen=7", "XRLE Gen=7", "x = 1, y = 1, rule = B2/S", "#R B2/S", "#G 7"]
TRAPS += ["3o!", "OOO", "4 4", "Name: a", "#P 1 1", "4 0 0 0 0", "```", "#Life 1.06", "[M2]"]
words = st.sampled_from([*TRAPS, "\u2028", "\x85", "\x1a", " ", "é"]) | st.text(max_size=3)
any_texts = st.lists(words | st.sampled_from(["\n", "\r", "\0", "\ud800"]), max_size=5).map("".join)
tidy_lines = any_texts.filter(lambda text: text == text.rstrip() and text.isprintable())
FORMATS = ["rle", "macrocell", "plaintext", "life106"]


@given(strategies.cells, strategies.rules, strategies.offsets.map(abs))
@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_reading_undoes_writing(format, cells, rule, generation):
    again = loads(dumps(Pattern(cells, rule=rule, generation=generation), format))
    assert (set(again.cells()), again.rule, again.generation) == (cells, Rule(rule), generation)


@given(strategies.cells)
def test_life_106_keeps_the_position(cells):
    assert set(loads(dumps(Pattern(cells), "life106")).cells()) == cells


@given(strategies.near_cells)
def test_plaintext_keeps_the_shape(cells):
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    again = loads(dumps(Pattern(cells), "plaintext"))
    assert set(again.cells()) == {(x - left, y - top) for x, y in cells}


def test_plaintext_rows_may_be_longer_than_a_piece(monkeypatch):
    monkeypatch.setattr(plaintext, "PIECE_BYTES", 1)
    assert dumps(loads("o38bo2$bo!"), "plaintext") == f"O{'.' * 38}O\n{'.' * 40}\n.O{'.' * 38}\n"


@pytest.mark.parametrize("format", ["rle", "macrocell", "life106"])
def test_the_far_corners_of_the_plane_survive(format):
    far = 2**10000 - 1
    pattern = Pattern([(-far, -far), (far, -far), (0, 1), (-far, far), (far, far)], generation=far)
    again = loads(dumps(pattern, format))
    assert (again, again.generation) == (pattern, 0 if format == "life106" else far)


@pytest.mark.parametrize("format", FORMATS)
def test_a_soup_of_many_pieces_survives(format):
    pattern = soup(700, 600, seed=1)
    assert loads(dumps(pattern, format)) == pattern


@pytest.mark.parametrize("format", ["rle", "macrocell"])
def test_a_soup_of_several_pages_survives(format):
    pattern = soup(3500, 3500, seed=1)
    assert loads(dumps(pattern, format)) == pattern


def test_a_gun_at_a_googol_survives_as_macrocell():
    pattern = load("gosper-gun").advance(10**100)
    text = dumps(pattern, "macrocell")
    assert loads(text) == pattern
    assert dumps(loads(text), "macrocell") == text


@given(any_texts, st.lists(any_texts, max_size=3))
@pytest.mark.parametrize("format", FORMATS)
def test_no_name_or_comment_is_read_as_anything_else(format, name, comments):
    glider = load("glider")
    again = loads(dumps(glider.replace(name=name, comments=comments), format))
    assert (again, again.generation) == (glider, 0)
    assert name.strip() or again.name is None
    assert len(again.comments) >= len(comments)


@given(st.none() | tidy_lines.map(str.strip).filter(bool), st.lists(tidy_lines, max_size=3))
@pytest.mark.parametrize("format", FORMATS)
def test_names_and_comments_survive(format, name, comments):
    again = loads(dumps(load("glider").replace(name=name, comments=comments), format))
    assert (again.name, again.comments) == (name, tuple(comments))


LONG_LINES = [
    "o" * 25_000,
    "O$ " * 7000 + "3o!",
    " " * 2500 + "\U0001f600" * 6000,
    "a" * 999 + "\\",
    "a" * 1000 + "\\",
    "+b\\",
    "+" * 1001,
]


@pytest.mark.parametrize("format", FORMATS)
def test_long_names_and_comments_are_wrapped_and_come_back_whole(format):
    pattern = load("glider").replace(name="5 5 " * 6000 + "\\", comments=LONG_LINES)
    text = dumps(pattern, format)
    assert max(map(len, text.encode().split(b"\n"))) < 4100
    again = loads(text)
    assert (again, again.name, again.comments) == (pattern, pattern.name, pattern.comments)


@pytest.mark.parametrize("extension", [".rle", ".mc", ".cells", ".lif"])
def test_golly_reads_a_file_with_long_comments(bgolly, tmp_path, extension):
    glider, path = load("glider"), tmp_path / f"long{extension}"
    save(glider.replace(name="O 7 " * 6000, comments=LONG_LINES), path)
    seen = golly.run(bgolly, path, 0, tmp_path / "golly.mc")
    assert golly.macrocell_cells(seen) == set(glider.cells())


def test_the_text_of_each_format():
    pattern = load("glider").shift(0, 1).replace(comments=["a\nb"], generation=8)
    assert [dumps(pattern, format) for format in FORMATS] == [
        "#CXRLE Pos=0,1 Gen=8\n#N glider\n#C a\n#C b\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
        "[M2] (hashlife, level 6)\n#R B3/S23\n#G 8\n#N glider\n#C a\n#C b\n"
        ".*$..*$***$\n4 1 0 0 0\n5 2 0 0 0\n6 0 0 0 3\n",
        "!Name: glider\n! a\n! b\n.O.\n..O\nOOO\n",
        "#Life 1.06\n#N glider\n#D a\n#D b\n1 1\n2 2\n0 3\n1 3\n2 3\n",
    ]


@pytest.mark.parametrize("gap", [100, 10**30])
def test_rle_wraps_at_70_characters_between_items(gap):
    pattern = soup(60, 60, seed=2).replace(name=None, comments=[])
    _, *lines = dumps(pattern | pattern.shift(gap, gap)).splitlines()
    assert max(map(len, lines)) == 70
    assert all(line[-1] in "bo$!" for line in lines)


@pytest.mark.parametrize(
    ("file", "format"),
    [("a.rle", "rle"), ("a.MC", "macrocell"), ("a.b.cells", "plaintext"), ("a.lif", "life106")],
)
def test_the_extension_chooses_the_format(tmp_path, file, format):
    glider = load("glider")
    save(glider, tmp_path / file)
    save(glider, f"{tmp_path / file}.gz")
    save(glider, tmp_path / "other.txt", format)
    packed = (tmp_path / f"{file}.gz").read_bytes()
    assert packed[3:8] == bytes(5)  # no name and no time, so the same pattern gives the same file
    texts = (tmp_path / file).read_text(), (tmp_path / "other.txt").read_text()
    assert {*texts, gzip.decompress(packed).decode()} == {dumps(glider, format)}


@pytest.mark.parametrize(
    ("file", "cause"),
    [("a.cells", "B36/S23"), ("a.lif.gz", "B36/S23"), ("a.png", "extension"), ("a", "extension")],
)
def test_an_unknown_extension_or_a_lost_rule_is_refused(tmp_path, file, cause):
    with pytest.raises(FormatError, match=cause):
        check_savable(file, Rule("B36/S23"))
    with pytest.raises(FormatError, match=cause):
        save(load("glider", rule="B36/S23"), tmp_path / file)
    assert not list(tmp_path.iterdir())


def test_wrong_arguments_are_named():
    with pytest.raises(FormatError, match="no format is named 'png'"):
        dumps(Pattern(), "png")
    with pytest.raises(TypeError, match="expected a Pattern, not str"):
        save("a.rle", Pattern())


@pytest.mark.parametrize("generations", [10**9, 10**100])
@pytest.mark.parametrize("extension", [".rle", ".rle.gz", ".cells", ".lif"])
def test_an_absurd_save_is_refused_and_the_old_file_stays(tmp_path, extension, generations):
    path = tmp_path / f"old{extension}"
    path.write_text("old")
    with pytest.raises(LimitError, match=r"\.mc"):
        save(load("gosper-gun").advance(generations), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_disk_found_full_at_the_last_moment_leaves_the_old_file(tmp_path, monkeypatch):
    def full(file):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    (tmp_path / "old.mc").write_text("old")
    with pytest.raises(OSError, match=r"No space left on device: .*old\.mc"):
        save(load("glider"), tmp_path / "old.mc")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("file", ["old.rle", "old.mc.gz", "old.cells", "old.lif"])
def test_running_out_of_room_midway_leaves_the_old_file(tmp_path, command, file):
    resource = pytest.importorskip("resource")
    (tmp_path / file).write_text("old")
    done = command(
        *("run", "breeder", "-o", tmp_path / file),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, done.stderr) == (1, f"hashlife: {tmp_path / file}: File too large\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "arguments",
    [
        "run breeder -g 2000 -o old.rle",
        "image breeder -o old.png",
        "run breeder -g 2000 -o old.lif.gz",
    ],
)
def test_a_disk_that_is_really_full_leaves_the_old_file(tmp_path, mount_namespace, arguments):
    file = arguments.split()[-1]
    script = f"""
        mount -t tmpfs -o size=8k disk "$1" && cd "$1" && echo old > {file}
        "$0" -m hashlife {arguments} > /dev/null
        echo $? $(ls -A) $(cat {file})
    """
    done = subprocess.run(
        [*mount_namespace, "sh", "-c", script, sys.executable, tmp_path],
        capture_output=True,
        text=True,
    )
    assert done.stdout == f"1 {file} old\n"
    assert done.stderr == f"hashlife: {file}: No space left on device\n"


def test_a_kill_midway_leaves_the_old_file(tmp_path):
    path = tmp_path / "old.lif"
    path.write_text("old")
    script = (
        "import os, sys, hashlife as h\n"
        "h.save(h.soup(999, 999), sys.argv[1], progress=lambda done: done > 0.1 and os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == "old"


TABLE = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n0,1,0,0,0,2\n"


@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
@pytest.mark.parametrize(
    "heading",
    [
        "@RULE A\n@RULE B",
        "@RULE A\nA \0 here",
        "@RULE a!b",
        "@RULE a<br>b",
        "@RULE a,b=c",
        "@RULE 2o$",
    ],
)
def test_a_save_under_an_odd_rule_file_reopens_or_is_refused(tmp_path, name, heading):
    (tmp_path / "rule.rule").write_text(f"{heading}\n{TABLE}")
    pattern = Pattern({(0, 0): 1, (5, 1): 2}, rule=Rule.from_file(tmp_path / "rule.rule"))
    try:
        save(pattern, tmp_path / name)
    except FormatError as refusal:
        assert "would reopen" in str(refusal)
        assert not (tmp_path / name).exists()
    else:
        assert load(tmp_path / name) == pattern


def test_the_command_prints_an_apgcode_under_any_two_state_rule(command):
    done = command("run", "glider", "--rule", "HighLife", "-o", "-", "--format", "apgcode")
    assert done.stdout == "xq4_153\n"


def test_a_name_that_starts_with_a_tilde_is_no_users_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(glider := load("glider"), "~old.rle")
    assert load(tmp_path / "~old.rle") == glider
