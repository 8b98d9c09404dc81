"""Marks are kept by whatever shows or saves a pattern, and left out by whatever counts."""

import json

import pytest
from click.testing import CliRunner
from PIL import Image

from hashlife import FormatError, load, save
from hashlife.cli import commands

TRAIL = "x = 6, y = 1, rule = LifeHistory\n2AC.2B!"  # a blinker, and two cells that are only marked
FENCED = "x = 9, y = 1, rule = LifeHistory\n3A5.F!"


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trail.rle").write_text(TRAIL)
    (tmp_path / "fenced.rle").write_text(FENCED)
    return lambda line: CliRunner().invoke(commands, line.split(), catch_exceptions=False)


def test_a_file_that_is_run_on_in_place_keeps_its_marks(call):
    call("run glider --rule LifeHistory -g 100 -o h.rle")
    call("run h.rle -g 100 -o h.rle")
    assert load("h.rle", marks=True) == load("glider", rule="LifeHistory").advance(200)


@pytest.mark.parametrize("flag", ["", "--marks"])
def test_run_counts_the_live_cells_and_says_how_many_are_only_marked(call, flag):
    assert "population  3\nmarked      2 dead cells\n" in call(f"run trail.rle {flag}").stdout
    facts = json.loads(call(f"run trail.rle --json {flag}").stdout)
    assert (facts["population"], facts["marked"], facts["box"]["width"]) == (3, 2, 3)


def test_no_marks_gives_the_plain_rule(call):
    assert call("run trail.rle --no-marks -o -").stdout.endswith("B3/S23\n3o!\n")


@pytest.mark.parametrize("name", ["census", "objects", "fate", "identify"])
def test_a_study_leaves_out_the_marks_and_says_so(call, name):
    result = call(f"{name} trail.rle")
    assert "blinker" in result.stdout or "oscillator" in result.stdout.lower()
    assert "only marked, and not counted: 2" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "last_row"),
    [
        ("trail.rle", "1,3"),
        ("fenced.rle", "1,3"),
        ("blinker --rule LifeHistory", "1,3"),
        ("trail.rle --marks", "1,7"),
        ("trail.rle --by state", "1,3,3,0,1"),
    ],
)
def test_population_counts_marks_only_when_asked(call, arguments, last_row):
    assert call(f"population {arguments} -g 1").stdout.split()[-1] == last_row


@pytest.mark.parametrize(("flags", "colors"), [("", 4), ("--no-marks", 2), ("--color red", 2)])
def test_a_picture_shows_the_marks(call, flags, colors):
    call(f"image trail.rle --bare --region 0,0,6,1 --size 6x1 -o trail.png {flags}")
    with Image.open("trail.png") as picture:
        assert len(picture.getcolors()) == colors


@pytest.mark.parametrize("name", ["h.rle", "h.mc", "h.rle.gz"])
@pytest.mark.parametrize("rule", ["LifeHistory", "B36/S23Super"])
def test_a_file_with_marks_is_replaced_only_by_a_pattern_with_marks(tmp_path, name, rule):
    path = tmp_path / name
    marked = load("glider", rule=rule).advance(8).replace(comments=["A long story."] * 9000)
    save(marked, path)
    for unmarked in load(path), load(path).replace(rule=rule), load("glider", rule="WireWorld"):
        with pytest.raises(FormatError, match=f"{name}: the file has the marks of {rule}"):
            save(unmarked, path)
    assert load(path, marks=True) == marked
    save(marked.advance(), path)
    assert load(path, marks=True) == marked.advance()


@pytest.mark.parametrize(
    "old", ["x = 3, y = 1, rule = LifeHistory\n3A!", "#C A super history\n3o!", "History notes"]
)
def test_a_file_without_marks_is_replaced(tmp_path, old):
    (tmp_path / "a.rle").write_text(old)
    save(load("glider"), tmp_path / "a.rle")
    assert load(tmp_path / "a.rle") == load("glider")


def test_run_refuses_to_lose_marks_before_it_jumps(call):
    with pytest.raises(FormatError, match="the file has the marks"):
        call("run acorn --rule B1/S -g 1e99 -o trail.rle")


@pytest.mark.parametrize("name", ["fate", "identify", "census"])
def test_a_command_says_when_state_6_keeps_the_marks(command, tmp_path, name):
    (fenced := tmp_path / "fenced.rle").write_text(FENCED)
    assert "state 6 changes which cells live, so the marks stay" in command(name, fenced).stderr
