"""A stepper on sets of (x, y), small enough to trust on sight. It shares no code with hashlife.

Rules are in their canonical spelling: B/S with digits, Hensel letters or an H or V suffix, or MAP.
"""

import base64
import re
from collections import defaultdict
from functools import cache

NW, N, NE, W, C, E, SW, S, SE = BLOCK = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
RING = [N, NE, E, SE, S, SW, W, NW]
NEIGHBOURS = {"": RING, "H": [N, E, SE, S, W, NW], "V": [N, E, S, W]}
MAP_CELLS = {86: BLOCK, 22: [S, SE, W, C, E, NW, N], 6: [N, W, C, E, S]}

# One arrangement for each Hensel letter, as a mask whose bit k is RING[k].
HENSEL = {
    1: "c02 e01",
    2: "a03 c0a e05 i11 k09 n22",
    3: "a07 c2a e15 i0e j0d k25 n0b q23 r13 y29",
    4: "a0f caa e55 i1b j35 k2d n2e q27 r17 t39 w36 y2b z33",
}


def step(cells, rule="B3/S23"):
    """The live cells one generation later."""
    seen = defaultdict(set)  # for each cell, the offsets at which it sees a live cell
    for x, y in cells:
        for dx, dy in BLOCK:
            seen[x - dx, y - dy].add((dx, dy))
    return {cell for cell, live in seen.items() if lives(frozenset(live), rule)}


def run(cells, generations, rule="B3/S23"):
    """The live cells after the given number of generations."""
    cells = set(cells)
    for _ in range(generations):
        cells = step(cells, rule)
    return cells


@cache
def lives(live, rule):
    """Whether a cell is alive next, given the offsets in its 3x3 block that are alive now."""
    if rule.startswith("MAP"):
        bits = "".join(f"{byte:08b}" for byte in base64.b64decode(rule[3:] + "=="))
        entry = "".join("1" if cell in live else "0" for cell in MAP_CELLS[len(rule) - 3])
        return bits[int(entry, 2)] == "1"
    birth, survival, suffix = re.fullmatch("B([-0-8a-z]*)/S([-0-8a-z]*)([HV]?)", rule).groups()
    neighbours = live & set(NEIGHBOURS[suffix])
    term = re.search(f"{len(neighbours)}(-?)([a-z]*)", survival if C in live else birth)
    if term is None:
        return False
    minus, letters = term.groups()
    return not letters or (hensel_letter(neighbours) in letters) != bool(minus)


def hensel_letter(neighbours):
    """The letter for an arrangement of 1 to 7 live neighbours."""
    if len(neighbours) > 4:
        neighbours = set(RING) - neighbours
    masks = set()
    for _ in range(4):
        neighbours = {(-y, x) for x, y in neighbours}
        for image in (neighbours, {(-x, y) for x, y in neighbours}):
            masks.add(sum(1 << RING.index(cell) for cell in image))
    [letter] = [word[0] for word in HENSEL[len(neighbours)].split() if int(word[1:], 16) in masks]
    return letter
