"""One of everything that format version 1 can save. Commit e1e721c wrote the folder 1 with it:

    python tests/releases/samples_1.py tests/releases/1

The tests open that folder with today's code, so this uses only what that commit had.
"""

import pickle
import subprocess
import sys
from pathlib import Path

import hashlife

SUFFIXES = "rle", "mc", "cells", "lif", "rle.gz"


def pattern():
    return hashlife.load("gosper-gun").advance(1000).shift(-(10**30), 7)


def results():
    """Every kind of public result, by name."""
    gun = hashlife.load("gosper-gun")
    census = hashlife.census(gun.advance(10**18))
    survey = hashlife.survey(20, seed=3)
    sources = {
        "dies": hashlife.load("diehard"),
        "still life": hashlife.load("block"),
        "oscillator": hashlife.load("pulsar"),
        "spaceship": hashlife.load("lwss"),
        "settles": hashlife.load("r-pentomino"),
        "gun": gun,
        "grows": hashlife.load("spacefiller"),
    }
    fates = {f"fate {kind}": hashlife.fate(source) for kind, source in sources.items()}
    return fates | {
        "fate unknown": hashlife.fate(hashlife.load("acorn"), limit=100),
        "pattern": pattern(),
        "box": pattern().box,
        "rule": hashlife.Rule("B3/S2-i34q"),
        "stats": hashlife.stats(),
        "raster": hashlife.raster(gun.advance(10**30), size=(8, 8)),
        "census": census,
        "tally": census.objects[0],
        "growth": fates["fate gun"].growth,
        "survey": survey,
        "soup": survey.longest[0],
        "find": survey.rarest[0],
        "error": hashlife.RuleError("no such rule"),
    }


def write(folder):
    for name, result in results().items():
        (folder / f"{name.replace(' ', '-')}.pickle").write_bytes(pickle.dumps(result))
    for suffix in SUFFIXES:
        hashlife.save(pattern(), folder / f"pattern.{suffix}")
    hashlife.save(hashlife.soup(40, 30, density=0.4, seed=12345), folder / "soup-12345.rle")
    run = ["run", "acorn", "-g", "1000", "--checkpoint", folder / "acorn-checkpoint.mc"]
    subprocess.run([sys.executable, "-m", "hashlife", *run], check=True)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
