"""Cycles and long jumps on bounded grids. test_families.py checks the steps themselves."""

import subprocess
import sys
import time
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import naive_rules
from hashlife import Pattern, configure, load, soup
from hashlife.step import grid_strides

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


class Stop(Exception):
    pass


@settings(max_examples=40)
@given(
    st.sampled_from(["B3/S23", "B36/S125", "B017/S1", "345/2/4", "LifeHistory"]),
    st.sampled_from(["T6,5", "T7+2,5", "P7,6", "K6*,5", "C6,6", "S6"]),
    st.integers(0, 1000),
)
@example("B017/S1", "T7+2,5", 200)
def test_a_small_grid_reaches_any_generation_by_its_cycle(rule, grid, seed):
    pattern = Pattern(soup(5, 5, seed=seed).shift(-2, -2).cells(), rule=f"{rule}:{grid}")
    history, later = {}, pattern
    while later not in history:
        history[later], later = len(history), later.advance()
    start, period = history[later], len(history) - history[later]
    assert pattern._stepper.find_cycle(pattern._tree, len(history)) == (start, period)
    assert pattern._stepper.find_cycle(pattern._tree, max(start, period) - 1) is None
    for far in 10**18, 10**100 + 1:
        assert pattern.advance(far) == list(history)[start + (far - start) % period]


@pytest.mark.parametrize(
    "grid",
    [
        naive_rules.Grid("T", 100, 99),
        naive_rules.Grid("T", 1009, 997),
        naive_rules.Grid("T", 10**9 + 7, 10**9),
        naive_rules.Grid("T", 700, 600, shift_x=13),
        naive_rules.Grid("T", 0, 68),
    ],
    ids=repr,
)
def test_a_glider_on_a_torus_needs_no_whole_cycle(grid):
    far = 10**18 // 4 + 12345
    later = Pattern(GLIDER, rule=f"B3/S23{grid}").advance(4 * far)
    assert set(later.cells()) == {grid.fold(x + far, y + far) for x, y in GLIDER}


@pytest.mark.parametrize("grid", ["P1000,1000", "P0,700", "P3000000,3000000"])
def test_a_glider_ends_as_a_block_at_the_wall_of_a_large_plane(grid):
    later = Pattern(GLIDER, rule=f"B3/S23:{grid}").advance(10**18)
    assert (later.population, later.box[2:]) == (4, (2, 2))
    assert later.box.bottom == later.rule.bounds[1] // 2


@pytest.mark.parametrize("rule", ["B3/S23:T0,68", "B3/S23:T45,0"])
def test_a_glider_leaves_its_ash_behind_along_a_tube(rule):
    """Nothing ever repeats here, even moved."""
    ash = load("blinker").shift(-9, -9).replace(rule=rule)
    glider = Pattern(GLIDER, rule=rule)
    assert (ash | glider).advance(10**18) == ash | glider.advance(10**18)


@pytest.mark.parametrize("rule", ["B36/S23:P300,300", "345/2/4:T300,300", "B3/S23:K300*,300"])
def test_the_race_between_the_ways_changes_no_cell(rule, monkeypatch):
    pattern = soup(300, 300, seed=1).shift(-150, -150).replace(rule=rule)
    raced = pattern.advance(1500)
    monkeypatch.setattr(grid_strides, "_SMALL_GRID", 300 * 300)
    assert pattern.advance(1500) == raced


@pytest.mark.parametrize("grid", ["K600*,600", "C500,500", "S500", "S3000"])
def test_ash_on_a_large_twisted_grid_reaches_any_generation(grid):
    pattern = (load("pentadecathlon") | load("blinker").shift(30, 0)).replace(rule=f"Life:{grid}")
    assert pattern.advance(10**18) == pattern.advance(10**18 % 30)


@pytest.mark.parametrize("rule", ["B2/S:T300,300", "B2/S:T900,900", "/2/3:P900,900"])
def test_progress_rises_and_can_cancel(rule):
    pattern, heard = Pattern(soup(50, 50, seed=1).cells(), rule=rule), []

    def listen(done):
        heard.append(done)
        if len(heard) == 3:
            raise Stop

    with pytest.raises(Stop):
        pattern.advance(10**9, progress=listen)
    assert heard == sorted(heard)
    assert heard[-1] < 1


@pytest.mark.parametrize(
    "rule",
    [
        "R500,C0,M1,S2..5,B0..3,NC:T8192,8192",
        "R500,C3,M1,S2..5,B0..3,NC:T8192,8192",
        "R1,C3,M1,S2..5,B0..3,NC:T33554432,2",
        "R500,C0,M1,S2..5,B0..3,NM",
    ],
)
@pytest.mark.unsanitized
def test_an_array_that_is_past_the_budget_is_refused_before_it_is_made(rule):
    script = f"""
import hashlife
glider = hashlife.load("glider").replace(rule="{rule}")
hashlife.configure(memory="50MB")
try:
    glider.advance(3)
except hashlife.MemoryBudgetError:
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""
    if sys.platform != "linux":
        pytest.skip("it reads the peak memory from /proc")
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert int(done.stdout) < 120_000


def test_a_narrow_grid_whose_array_is_past_the_budget_runs_by_hashlife(settings_restored):
    pattern = Pattern([(0, 0), (1, 0)], rule="B1/S1:T65536,1")
    as_array = pattern.advance(50)
    configure(memory="1MB")
    assert not grid_strides.Strides(pattern._stepper, pattern.rule.grid).is_array
    assert pattern.advance(50) == as_array


@pytest.mark.parametrize("grid", ["", ":T3000,3000"])
def test_one_long_generation_can_be_cancelled(grid):
    """It takes seconds, so a listener that is heard only between generations would not be."""
    pattern = Pattern(GLIDER, rule=f"R500,C{3 if grid else 2},S2-5,B0-3,NC{grid}")
    heard = [time.process_time()]

    def listen(done):
        heard.append(time.process_time())
        if len(heard) == 12:
            raise Stop

    with pytest.raises(Stop):
        pattern.advance(1 if grid else 2, progress=listen)
    assert max(later - earlier for earlier, later in pairwise(heard)) < 1
