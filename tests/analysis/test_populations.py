import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.image import imread

import naive
import strategies
from hashlife import LimitError, Pattern, census, load, loads, populations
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
        (["-o", "curve.doc"], 2, ".csv"),
        (["--by", "state", "--object", "glider"], 2, "--by state"),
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


@pytest.mark.parametrize(
    ("name", "heading"), [("glider", None), ("glider", "NW"), ("still life", None), (None, "SE")]
)
def test_objects_are_counted_as_a_census_counts_them(name, heading):
    pattern, generations, region = load("r-pentomino"), [1103, 300, 700], (-200, -200, 300, 400)
    counts = populations(pattern, generations, region, object=name, heading=heading)
    censuses = [census(pattern.advance(generation), region) for generation in generations]
    assert counts == [found.count(name or "spaceship", heading) for found in censuses]
    assert any(counts)


def test_a_glider_inside_a_slow_oscillator_is_counted_but_its_reflectors_are_not():
    relay = loads("2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o3$42bo4bo$40b2ob4ob2o$42bo4bo!")
    assert [tally.period for tally in census(relay).objects] == [180]
    both = relay | load("glider").shift(100, 0)
    assert populations(both, range(0, 400, 90), object="glider") == [2] * 5
    assert populations(both, [0, 50], object="pentadecathlon") == [0, 0]


def test_a_named_object_is_found_past_the_period_at_which_a_census_stops():
    relay = loads("2bo4bo$2ob4ob2o$2bo4bo12$28bo$29bo$27b3o3$42bo4bo$40b2ob4ob2o$42bo4bo!")
    [tally] = census(relay).objects
    crowded = relay | load("gosper-gun").advance(10**9).shift(1000, 0)
    assert census(crowded).max_period < tally.period
    assert populations(crowded, [0], relay.box, object=tally.apgcode) == [1]


def test_the_cells_near_a_gun_give_the_same_answer_wherever_they_recur():
    gun, generations = load("gosper-gun"), [10**9 + 30 * lap for lap in range(3)]
    assert populations(gun, generations, object="glider") == [33333333, 33333334, 33333335]


def test_the_blocks_of_a_cordership_are_not_counted():
    ship = load("3-engine Cordership")
    assert populations(ship, range(0, 96, 7), object="block") == [0] * 14
    assert populations(ship, [0, 50], object="3-engine Cordership") == [1, 1]


@pytest.mark.parametrize(
    "rule", ["B2/S/C3", "B3/S23:T8,8", "B03/S23", "R2,C0,M1,S5..9,B7..8,NM", "WireWorld"]
)
def test_cells_are_counted_under_every_family_of_rules(rule):
    pattern, generations = load("r-pentomino", rule=rule), [5, 0, 3, 8]
    later = [pattern.advance(generation) for generation in generations]
    assert populations(pattern, generations) == [len(list(p.cells())) for p in later]


def test_the_command_has_a_column_for_each_heading_object_or_state(command, tmp_path):
    text = command("population", "simkin-double-gun", "--points", 2, "--by", "heading").stdout
    assert text == "generation,SE,NW\n0,0,0\n1000,8,8\n"
    arguments = "-g", 1103, "--points", 2, "--by", "object", "--json", "-o", tmp_path / "a.png"
    result = json.loads(command("population", "r-pentomino", *arguments).stdout)
    assert list(result["columns"].items())[:2] == [("block", [0, 8]), ("glider", [0, 6])]
    assert result["populations"] == [0, 25]
    text = command("population", "block", "--rule", "B2/S/C3", "-g", 1, "--by", "state").stdout
    assert text == "generation,state 1,state 2\n0,4,0\n1,8,4\n"


def test_each_column_has_a_curve_in_the_legend():
    figure = curve([0, 1], {"N": [1, 2], "SE": [5, 3]}, "", "ships", False)
    assert [line.get_ydata().tolist() for line in figure.axes[0].lines] == [[1, 2], [5, 3]]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ["N", "SE"]
    assert not curve([0, 1], {}, "", "ships", True).axes[0].lines


def test_extrema_include_the_peak_between_two_points(command):
    arguments = "-g", 1103, "--points", 3, "--extrema", "--json"
    result = json.loads(command("population", "r-pentomino", *arguments).stdout)
    assert result["extrema"]["population"]["max"] == {"generation": 821, "population": 319}
    assert result["every_generation"] is True
    assert result["populations"] == populations(load("r-pentomino"), result["generations"])


def test_extrema_find_the_troughs_of_a_sawtooth(command, shared):
    arguments = "-g", "1e7", "--log", "--points", 40, "--extrema", "--json"
    done = command("population", shared / "cases/sawtooth.rle", *arguments)
    result = json.loads(done.stdout)
    points = zip(result["generations"], result["populations"], strict=True)
    assert min(count for generation, count in points if generation > 10**5) < 300
    assert (result["every_generation"], "can miss" in done.stderr) == (False, True)
