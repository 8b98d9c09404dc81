import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread

import naive
import strategies
from hashlife import LimitError, Pattern, load, populations
from hashlife.viewer.curves import curve


@settings(max_examples=40)
@given(strategies.clumps, strategies.rules, st.lists(st.integers(0, 8), max_size=6))
def test_populations_agree_with_the_naive_stepper_in_any_order(cells, rule, generations):
    pattern = Pattern(cells, rule=rule, generation=5)
    later = [naive.run(cells, count, str(pattern.rule)) for count in generations]
    assert populations(pattern, iter(generations)) == [len(cells) for cells in later]
    assert populations(pattern, generations, (2, -3, 5, 9)) == [
        sum(2 <= x < 7 and -3 <= y < 6 for x, y in cells) for cells in later
    ]


def test_the_peak_of_acorn():
    counts = populations(load("acorn"), np.arange(6000))
    assert (max(counts), counts.index(max(counts)), counts[5206]) == (1057, 4408, 633)


def test_wrong_generations_are_refused():
    gun = load("gosper-gun")
    with pytest.raises(TypeError, match="range"):
        populations(gun, 100)
    with pytest.raises(ValueError, match="negative"):
        populations(gun, [1, -1])
    with pytest.raises(LimitError):
        populations(gun.replace(generation=2**9999), [2**9999])


def test_progress_rises_to_the_end():
    heard = []
    populations(load("acorn"), range(3000), progress=heard.append)
    assert heard == sorted(heard)
    assert heard[-1] == 1


def test_the_command_writes_csv_with_absolute_generations(command, tmp_path):
    (tmp_path / "later.rle").write_text("#CXRLE Gen=100\nx = 3, y = 2\n3o$bo!")
    text = command("population", tmp_path / "later.rle", "--to", 110, "--every", 5).stdout
    halfway = len(naive.run({(0, 0), (1, 0), (2, 0), (1, 1)}, 5))
    assert text == f"generation,population\n100,4\n105,{halfway}\n110,12\n"
    command("population", tmp_path / "later.rle", "-g", 10, "--every", 5, "-o", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text() == text


def test_the_command_counts_an_object_in_logarithmic_time(command):
    arguments = "-g", "1e18", "--log", "--points", 20, "--object", "glider", "--json"
    result = json.loads(command("population", "gosper-gun", *arguments).stdout)
    assert result["generations"] == [0, *(10**power for power in range(19))]
    assert result["populations"][4:] == [10**power // 30 for power in range(3, 19)]


def test_logarithmic_points_are_distinct(command):
    arguments = "-g", 60, "--log", "--points", 50, "--region", "0,0,1,1", "--json"
    result = json.loads(command("population", "block", *arguments).stdout)
    assert result["populations"] == [1] * 50
    assert all(a < b for a, b in pairwise(result["generations"]))
    assert result["generations"][-1] == 60


def test_the_command_plots_past_the_range_of_floats(command, tmp_path):
    (tmp_path / "gun.rle").write_text("#N $\\oops$\nx = 3, y = 3\nbo$2bo$3o!")
    for source, extra in ("gosper-gun", ["--log"]), (tmp_path / "gun.rle", []):
        arguments = "-g", "1e400", "--points", 5, *extra, "-o", tmp_path / "curve.png"
        done = command("population", source, *arguments)
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
        assert imread(tmp_path / "curve.png").shape[:2] == (540, 960)


def test_a_curve_states_its_units_and_offset():
    [ax] = curve([10**400, 10**400 + 10], [0, 3 * 10**500], "", "cells", False).axes
    assert (ax.get_xlabel(), ax.get_ylabel()) == (
        "generation minus 10^400",
        "cells, in units of 10^500",
    )
    assert ax.lines[0].get_xydata().tolist() == [[0, 0], [10, 3]]
    [ax] = curve([1, 10**400], [10, 10**800], "", "cells", True).axes
    assert ax.lines[0].get_xydata().tolist() == [[0, 1], [400, 800]]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--every", 2, "--log"], 2, "--every"),
        (["--points", 0], 2, "at least 1"),
        (["-o", "curve.doc"], 1, ".csv"),
        (["-g", "1e18", "--every", 1], 1, "limit"),
        (["--object", "gilder"], 1, "did you mean 'glider'"),
        (["-o", "no/such/folder.png"], 1, "folder.png"),
    ],
)
def test_the_command_names_the_cause_of_an_error(command, arguments, status, cause):
    done = command("population", "acorn", *arguments)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
