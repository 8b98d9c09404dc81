"""What `save_page` writes, and what it refuses. test_page_browser.py opens the pages."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

import pytest

import hashlife
from hashlife import FormatError, LimitError, load, save_page
from hashlife.base.limits import MAGNITUDE
from hashlife.viewer.page import contents
from hashlife.viewer.page.introduction import introduction


@pytest.fixture
def path(tmp_path):
    return tmp_path / "page.html"


def size_of(pattern, path, generations):
    save_page(pattern, path, generations=generations)
    return path.stat().st_size


def test_the_breeder_at_0_and_ten_to_the_18_is_small(path):
    assert size_of(load("breeder"), path, [0, 10**18]) < 200_000


def test_what_generations_share_is_saved_once(path):
    ash = hashlife.soup(400, 400, seed=1).advance(2048)
    bare = size_of(load("block"), path, [0])
    one, many = (size_of(ash, path, range(0, stop, 2)) - bare for stop in (1, 16))
    apart = sum(size_of(ash, path, [generation]) - bare for generation in range(0, 16, 2))
    assert one < many < 0.6 * apart


def test_the_same_pattern_gives_the_same_file(path):
    save_page(load("acorn"), path, generations=[5, 100])
    first = path.read_bytes()
    save_page(load("acorn"), path, generations=iter([5, 100.0, 5, 100]))
    assert path.read_bytes() == first


@pytest.mark.parametrize(
    ("generations", "error", "message"),
    [
        (30, TypeError, "several whole numbers"),
        ("30", TypeError, "several whole numbers"),
        ([], ValueError, "at least one"),
        ([0, -1], ValueError, "negative"),
        ([1e18], ValueError, "10\\*\\*18"),
        ([MAGNITUDE - 1], LimitError, "the generation is too large"),
        (itertools.count(), LimitError, "at most 10,000 generations"),
    ],
)
def test_bad_generations_are_refused(generations, error, message, path):
    with pytest.raises(error, match=message):
        save_page(load("block").advance(1), path, generations=generations)
    assert not path.exists()


def test_a_name_for_a_pattern_and_a_file_that_is_no_page_are_refused(tmp_path, path):
    with pytest.raises(TypeError, match="load"):
        save_page("glider", path)
    with pytest.raises(FormatError, match=r"glider\.rle: .* must end in \.html"):
        save_page(load("glider"), tmp_path / "glider.rle")


def test_a_page_past_the_limit_is_refused_early_and_the_old_file_stays(path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_PAGE_BYTES", 1 << 20)
    path.write_text("old")
    with pytest.raises(LimitError, match=r"by generation \d\d? the page is past the limit of 1 MB"):
        save_page(hashlife.soup(256, 256, seed=1), path, generations=range(10_000))
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_progress_rises_to_one_and_can_cancel(path):
    reports = []
    save_page(load("acorn"), path, generations=range(20), progress=reports.append)
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == (0, 1)

    def cancel(done):
        if done:
            raise KeyboardInterrupt

    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        save_page(load("acorn"), path, generations=range(20), progress=cancel)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_saving_needs_neither_matplotlib_nor_numpy(path):
    script = (
        "import sys, hashlife; hashlife.save_page(hashlife.load('glider'), sys.argv[1]); "
        "assert not {'matplotlib', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)
    assert path.read_text(encoding="utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("Life", "is Conway's Game of Life: an endless grid of square cells, each alive"),
        ("Life", "born with exactly 3, and a live cell survives with 2 or 3 and otherwise dies."),
        ("Day & Night", "born with 3 or 6 to 8, and a live cell survives with 3, 4 or 6 to 8 and"),
        ("Seeds", "a relative of Conway's"),
        ("B/S2V", "four side neighbours are alive: no cell is ever born"),
        ("B2/S34H", "six hexagonal neighbours"),
        ("Brian's Brain", "born with exactly 2, and a live cell always fades away"),
        ("Bugs", "within range 5 (and itself) are alive: a dead cell is born with 34 to 45"),
        ("WireWorld", "a tail becomes wire"),
        ("B2-a/S12", "a fixed rule gives every cell its next state"),
        ("B013/S12", "a coloured cell is one that differs from the background"),
        ("LifeHistory:T20,20", "is Conway's Game of Life: a bounded grid (a torus)"),
        ("LifeHistory", "otherwise dies. Extra colours mark cells"),
    ],
)
def test_the_introduction_puts_the_rule_in_words(rule, words):
    assert words in introduction(hashlife.Rule(rule))


def test_the_sample_page_has_todays_script_and_style(path):
    def without_cells(page):
        return re.sub(r'(?<=octet-stream">)[^<]*', "", page.read_text(encoding="utf-8"))

    save_page(load("breeder"), path)
    sample = Path(__file__).parents[3] / "docs/gallery/breeder.html"
    is_current = without_cells(sample) == without_cells(path)
    assert is_current, "make it again, with page() in docs/gallery/make.py"
