"""What format version 1 saved still opens. See samples_1.py for how its folder was written."""

import pickle
import pickletools
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import samples_1 as samples

import hashlife

FOLDER = Path(__file__).with_name("1")
PICKLES = sorted(FOLDER.glob("*.pickle"))


def saved(name):
    return pickle.loads((FOLDER / f"{name.replace(' ', '-')}.pickle").read_bytes())


@pytest.fixture(scope="module")
def today():
    return samples.results()


def test_results_equal_those_of_today(today):
    for name in "pattern", "box", "rule", "tally", "census", "soup", "find", "survey":
        assert saved(name) == today[name], name
    assert (saved("pattern").generation, saved("pattern").name) == (1000, "gosper-gun")
    assert saved("soup").pattern == today["soup"].pattern
    assert saved("raster").counts.tolist() == today["raster"].counts.tolist()
    assert saved("raster").region == today["raster"].region
    assert saved("growth").population(10**9) == 166666713
    assert saved("stats").nodes > 0
    assert isinstance(saved("error"), hashlife.RuleError)


@pytest.mark.parametrize(
    ("kind", "since", "period", "proved"),
    [
        ("dies", 130, None, True),
        ("still life", 0, 1, True),
        ("oscillator", 0, 3, True),
        ("spaceship", 0, 4, True),
        ("settles", 1103, None, True),
        ("gun", 0, 30, True),
        ("grows", 0, None, False),
        ("unknown", None, None, False),
    ],
)
def test_a_fate_says_what_it_said(kind, since, period, proved):
    fate = saved(f"fate {kind}")
    assert (fate.kind, fate.since, fate.period, fate.proved) == (kind, since, period, proved)


@pytest.mark.parametrize("file", PICKLES, ids=lambda file: file.stem)
def test_a_result_shows_itself_and_can_be_saved_again(file):
    result = saved(file.stem)
    copy = pickle.loads(pickle.dumps(result))
    assert (str(copy), repr(copy)) == (str(result), repr(result))
    for display in "_repr_html_", "_repr_png_":
        assert not hasattr(result, display) or getattr(result, display)()


@pytest.mark.parametrize("name", ["stats", "raster", "growth", "soup", "error"])
def test_a_pickle_opens_before_the_package_is_imported(name):
    script = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__module__)"
    data = (FOLDER / f"{name}.pickle").read_bytes()
    assert (
        subprocess.check_output([sys.executable, "-c", script], input=data).strip() == b"hashlife"
    )


def test_new_pickles_name_no_private_module(today):
    for name, result in today.items():
        texts = [text for _, text, _ in pickletools.genops(pickle.dumps(result))]
        assert not [t for t in texts if isinstance(t, str) and t.startswith("hashlife.")], name


@pytest.mark.parametrize("suffix", samples.SUFFIXES)
def test_saved_patterns_open(suffix):
    found, expected = hashlife.load(FOLDER / f"pattern.{suffix}"), samples.pattern()
    if suffix == "cells":  # plaintext has no position
        found = found.shift(*expected.box[:2])
    assert found == expected


def test_a_seed_gives_the_same_soup():
    assert hashlife.soup(40, 30, density=0.4, seed=12345) == hashlife.load(
        FOLDER / "soup-12345.rle"
    )


def test_a_checkpoint_resumes(command, tmp_path):
    checkpoint = shutil.copy(FOLDER / "acorn-checkpoint.mc", tmp_path)
    too_early = command("run", "acorn", "-g", 999, "--checkpoint", checkpoint)
    assert "it is at generation 1,000" in too_early.stderr
    assert "633" in command("run", "acorn", "-g", 5206, "--checkpoint", checkpoint).stdout
