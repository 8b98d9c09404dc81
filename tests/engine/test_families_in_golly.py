"""The other families beside bgolly, on random cells: grids, rule files and the built-in rules."""

import os
import random

import pytest

import golly
from hashlife import Pattern, Rule, RuleError, load


def agree(bgolly, folder, cells, text, generations, algorithm, rule=None, rules=None):
    rule = rule or Rule(text)
    source = golly.write_states(folder / "cells.rle", cells, text, rule.states == 2)
    later = Pattern(cells, rule=rule).advance(generations)
    ours = golly.at_origin({(x, y): state for x, y, state in later._tree.items()})
    assert ours == golly.states_after(bgolly, source, generations, folder, algorithm, rules), text
    return later


def soup(seed, states, width, height=None):
    """`states` is the list that each cell is drawn from. The middle is at (0, 0), as on a grid."""
    rng, height = random.Random(seed), height or width
    places = [(x - width // 2, y - height // 2) for x in range(width) for y in range(height)]
    return {place: state for place in places if (state := rng.choice(states))}


GRIDS = "P12,9 T12,9 T12+5,9 T12,9-2 T0,9 P12,0 K12*,9 K12,9 K12*+1,9 K12,10*-3 K13*+1,9 C12,9 S12"


@pytest.mark.parametrize("grid", GRIDS.split())
@pytest.mark.parametrize("rule", ["B36/S23", "B026/S13", "B2/S34H", "345/2/4"])
def test_grids(rule, grid, bgolly, tmp_path):
    algorithm = "Generations" if rule[0] != "B" else "QuickLife"
    assert agree(bgolly, tmp_path, soup(grid, [0, 0, 1], 12, 9), f"{rule}:{grid}", 7, algorithm)


@pytest.mark.parametrize("grid", ["P12,9", "T12,9", "K12*,9", "C12,9", "S12"])
def test_cells_outside_the_grid_are_neighbours_for_one_step(grid, bgolly, tmp_path):
    cells = {(x + 3, y + 2): 1 for x, y in soup(grid, [0, 1], 12, 9)}
    with pytest.warns(UserWarning, match="x from -6 to 5 and .* vanish at the first step"):
        agree(bgolly, tmp_path, cells, f"B3/S23:{grid}", 3, "QuickLife")


@pytest.mark.parametrize(
    ("rule", "algorithm"),
    [
        ("JvN29", "JvN"),
        ("Nobili32", "JvN"),
        ("Langtons-Loops", "RuleLoader"),
        ("WireWorld", "RuleLoader"),
        ("LifeHistory", "RuleLoader"),
    ],
)
def test_built_in_rules_on_many_neighbourhoods(rule, algorithm, bgolly, tmp_path):
    states = list(range(Rule(rule).states))
    # Crossings need two ordinary inputs and two outputs, so those states get more weight.
    states += [*range(9, 17), *range(25, len(states))] * 3 if algorithm == "JvN" else []
    agree(bgolly, tmp_path, soup(rule, states, 150), rule, 2, algorithm)


@pytest.mark.parametrize(
    "rule",
    [
        "R2,C0,M0,S5..9,B7..8,NM",
        "R6,C5,M1,S10..40,B12..25,NN",
        "R9,C0,M1,S50..140,B65..100,NC",
        "R20,C0,M1,S200..800,B300..520,NM:T70,50",
        "R3,C3,M1,S10..20,B12..18,NC:P50,50",
        "R2,C3,M1,S5..12,B0..9,NM:T50,50",
    ],
)
def test_larger_than_life(rule, bgolly, tmp_path):
    assert agree(bgolly, tmp_path, soup(rule, [0, 0, 1], 50), rule, 9, "Larger than Life")


def test_each_of_gollys_rule_files_on_random_cells(bgolly, golly_patterns, tmp_path):
    paths = sorted((golly_patterns.parent / "Rules").glob("*.rule"))
    assert len(paths) > 40
    for path in paths:
        rule = Rule(f"{path}:T40,40")
        agree(bgolly, tmp_path, soup(1, range(rule.states), 40), str(rule), 3, "RuleLoader", rule)


SYMMETRIES = {
    "vonNeumann": (4, "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (8, "rotate4 rotate4reflect rotate8 rotate8reflect reflect_horizontal"),
    "hexagonal": (6, "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": (2, "reflect"),
}


@pytest.mark.parametrize("states", [2, 4, 20])
@pytest.mark.parametrize("neighbourhood", SYMMETRIES)
def test_random_tables_with_bound_variables(neighbourhood, states, bgolly, tmp_path):
    count, names = SYMMETRIES[neighbourhood]
    used = [0, 1, states - 2, states - 1]
    for symmetries in ["none", "permute", *names.split()]:
        rng = random.Random(symmetries)
        lines = ["@RULE Random", "@TABLE", f"n_states:{states}"]
        lines += [f"neighborhood:{neighbourhood}", f"symmetries:{symmetries}"]
        variables = ["b", "a", "Z", "c", "d", "e", "f", "g", "h", "i", "j", "k"]
        for name in variables:
            values = rng.sample(sorted(set(used)), 2 if states == 2 else 3)
            lines.append(f"var {name}={{{','.join(map(str, values))}}}")
        lines.append(",".join("0" * (count + 2)))
        for _ in range(6):
            inputs = rng.sample([*variables, "a", "b", *map(str, used)], count + 1)
            lines.append(",".join([*inputs, rng.choice([*inputs, *map(str, used)])]))
        path = tmp_path / "Random.rule"
        path.write_text("\n".join(lines) + "\n")
        cells, rule = soup(1, used, 24), Rule.from_file(path)
        agree(bgolly, tmp_path, cells, "Random", 3, "RuleLoader", rule, tmp_path)


def algorithm_for(rule):
    name = str(rule).partition(":")[0]
    if name in ("JvN29", "Nobili32"):
        return "JvN"
    if "," in name or name.count("/") == 2:
        return "Larger than Life" if "," in name else "Generations"
    if rule.states > 2 or rule.source:
        return "RuleLoader"
    return "QuickLife" if rule.strobes else "HashLife"


@pytest.mark.filterwarnings("ignore:.*a second pattern follows")
def test_gollys_patterns_of_every_other_rule_advance_as_in_golly(bgolly, golly_patterns, tmp_path):
    """One pattern of each rule. With HASHLIFE_EVERY_PATTERN set, it takes them all, and longer."""
    every, compared = "HASHLIFE_EVERY_PATTERN" in os.environ, set()
    for path in sorted(golly_patterns.rglob("*.*"), key=lambda path: path.stat().st_size):
        if path.suffix in (".lua", ".zip") or (path.stat().st_size > 10_000 and not every):
            continue
        try:
            pattern = load(path, marks=True)
        except RuleError as error:
            assert "Hutton32" in str(error)
            continue
        rule = pattern.rule
        if str(rule) == "B3/S23" or (not every and (rule in compared or rule.range > 10)):
            continue
        later = pattern.advance((301 if every else 101) if rule.range <= 10 else 3)
        saved = golly.saved_after(bgolly, path, later.generation, tmp_path, algorithm_for(rule))
        theirs = load(saved, rule=rule).replace(generation=later.generation)
        assert theirs.normalized() == later.normalized(), path
        compared.add(rule)
    assert len(compared) > 80
