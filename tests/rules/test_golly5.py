"""Real runs of Golly 5, which has rules that the Golly on this system may lack."""

import csv
import re

import pytest

from hashlife import Pattern, Rule, RuleError, dumps, loads


def cells_of(rle, rule):
    return loads(
        f"#CXRLE Pos=0,0\nx = 0, y = 0, rule = {rule.partition(':')[0]}\n{rle}", marks=True
    )


def test_each_recorded_run_gives_gollys_cells(shared):
    with (shared / "golly5.tsv").open() as file:
        runs = list(csv.DictReader(file, delimiter="\t"))
    compared = 0
    for run in runs:
        rule, corner = run["rule"], int(run["corner"])
        if re.search(",N([@W].*)?L", rule):
            with pytest.raises(RuleError, match="triangular grid"):
                Rule(rule)
            continue
        start = cells_of(run["cells"], rule).shift(corner, corner).replace(rule=rule)
        later = start.advance(int(run["generations"]))
        assert later.to_array().tolist() == cells_of(run["later"], rule).to_array().tolist(), rule
        for format_name in "rle", "macrocell":
            assert loads(dumps(later, format=format_name), marks=True) == later, rule
        compared += 1
    assert compared == 75


def test_investigators_states_are_not_marks_so_load_keeps_them():
    pattern = loads("x = 3, y = 1, rule = LifeInvestigator\nABT!")
    assert (pattern.state_counts, pattern.population) == ({1: 1, 2: 1, 20: 1}, 3)
    with pytest.raises(RuleError, match="state 20"):
        pattern.replace(rule="Life")


def test_under_super_a_7_beside_a_boundary_leaves_no_mark():
    assert Pattern({(0, 0): 7, (1, 0): 6}, rule="LifeSuper").advance().state_counts == {6: 1}


@pytest.mark.parametrize(("base", "survives"), [("B/S0", False), ("B/S0H", True), ("B/S0V", True)])
@pytest.mark.parametrize("suffix", ["History", "Super"])
def test_a_boundary_kills_only_the_rules_own_neighbours(base, suffix, survives):
    later = Pattern({(0, 0): 1, (1, -1): 6}, rule=base + suffix).advance()
    assert later.state(0, 0) == (1 if survives else 2)
