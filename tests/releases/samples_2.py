"""One of everything that is new in format version 2. Commit cd29f04 wrote the folder 2 with it:

    python tests/releases/samples_2.py tests/releases/2

The tests open that folder with today's code, so this uses only what that commit had.
"""

import json
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import hashlife

TABLE = """@RULE Drift
@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
b,a,c,a
@COLORS
2 255 128 0
"""
# A cell takes the state of its north neighbour.
TREE = """@RULE Fall
@TREE
num_states=2
num_neighbors=4
num_nodes=9
1 0 0
1 1 1
2 0 0
2 1 1
3 2 2
3 3 3
4 4 4
4 5 5
5 6 7
"""
RULES = {
    "life-like": "B36/S23",
    "hexagonal": "B2/S34H",
    "von-neumann": "B13/S012V",
    "isotropic": "B2-a/S12",
    "map": "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAW"
    "aH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAg",
    "wolfram": "W30",
    "b0-steady": "B0123478/S01234678",
    "b0-strobing": "B013568/S01",
    "plane": "B3/S23:P40,30",
    "torus": "B3/S23:T40+3,30",
    "tube": "B3/S23:T0,30",
    "klein": "B3/S23:K40*,30",
    "cross-surface": "B3/S23:C40,30",
    "sphere": "B3/S23:S40",
    "generations": "345/2/4",
    "generations-40": "23/3/40",
    "history": "LifeHistory",
    "super": "LifeSuper",
    "larger": "R2,C0,M1,S7..11,B7..9,NM",
    "larger-states": "R2,C5,M0,S4..7,B4..5,NN",
    "hrot": "R2,C2,S6-9,12,B7-8",
    "hrot-no-survival": "R2,C2,S,B3",
    "hrot-b0": "R2,C2,S2-5,B0-3",
    "wireworld": "WireWorld",
    "langton": "Langtons-Loops",
    "jvn": "JvN29",
    "nobili": "Nobili32",
    "table": TABLE,
    "tree": TREE,
}
GENERATION, LATER = 3, 6


def rule(name):
    if not RULES[name].startswith("@"):
        return hashlife.Rule(RULES[name])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, RULES[name].split()[1] + ".rule")
        path.write_text(RULES[name])
        return hashlife.Rule.from_file(path)


def pattern(name):
    """Cells in all the states of the rule, at an odd generation and off the origin."""
    chosen = rule(name)
    places = hashlife.soup(9, 8, seed=2).shift(-6, -3).cells()
    states = {place: 1 + index % (chosen.states - 1) for index, place in enumerate(places)}
    return hashlife.Pattern(states, rule=chosen, generation=GENERATION)


def states_of(cells):
    return [[x, y, cells.state(x, y)] for x, y in cells.cells()]


def results():
    gun = hashlife.load("gosper-gun")
    return {
        "identity": hashlife.identify(hashlife.load("pentadecathlon")),
        "identity-ship": hashlife.identify(hashlife.load("lwss")),
        "object": next(hashlife.objects(gun.advance(10**18), "glider")),
        "census": hashlife.census(hashlife.load("acorn").advance(6000)),
        "fate-breeder": hashlife.fate(hashlife.load("breeder")),
        "fate-puffer": hashlife.fate(hashlife.load("puffer-train")),
        "fate-settles": hashlife.fate(hashlife.load("r-pentomino")),
        "fate-gun": hashlife.fate(gun),
        "stream": hashlife.fate(gun).streams[0],
        "survey": hashlife.survey(20, seed="k_abc", symmetry="D2_x"),
    }


def page_patterns():
    """Each page's pattern and generations. A page opens at the first that is listed."""
    return {
        "gun": (hashlife.load("gosper-gun").shift(-(10**30), 7), [10**18, 0, 45]),
        **{name: (pattern(name), [LATER, 0]) for name in ("b0-strobing", "klein", "table")},
    }


def collisions():
    glider = hashlife.load("glider")
    return [glider | glider.transform("flip_x").shift(12 + n % 3, n // 3) for n in range(12)]


def run(*arguments):
    command = [sys.executable, "-m", "hashlife", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def write(folder):
    later = {}
    for name in RULES:
        cells = pattern(name)
        later[name] = states_of(cells.advance(LATER))
        (folder / f"rule-{name}.pickle").write_bytes(pickle.dumps(cells))
        for suffix in "rle", "mc":
            hashlife.save(cells, folder / f"rule-{name}.{suffix}")
        start, checkpoint = folder / f"rule-{name}.rle", folder / f"checkpoint-{name}.mc"
        run("run", start, "--marks", "-g", 2, "--checkpoint", checkpoint)
    (folder / "later.json").write_text(json.dumps(later, separators=(",", ":")))
    for name, result in results().items():
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(result))
    for name, (cells, generations) in page_patterns().items():
        hashlife.save_page(cells, folder / f"page-{name}.html", generations=generations)
    hashlife.survey(30, seed=3, checkpoint=folder / "survey-soups.json")
    hashlife.survey(collisions()[:6], checkpoint=folder / "survey-patterns.json")


if __name__ == "__main__":
    write(Path(sys.argv[1]))
