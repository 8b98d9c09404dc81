"""The 512 states of a 3x3 block, and the sets of them that rule notations name.

A neighbourhood is a 9-bit index whose bits are, highest first, NW N NE W C E SW S SE. A set of
neighbourhoods is a 512-bit integer with that bit set for each member. A rule's table is such a
set: the neighbourhoods whose centre is alive in the next generation.
"""

from collections.abc import Iterable
from functools import cache

from hashlife.base.geometry import ORIENTATIONS

NW, N, NE, W, CENTRE, E, SW, S, SE = (1 << bit for bit in reversed(range(9)))

MOORE = NW | N | NE | W | E | SW | S | SE
HEXAGONAL = NW | N | W | E | S | SE
VON_NEUMANN = N | W | E | S

# Each cell of the block, by its offset from the centre.
CELLS = {(x, y): NW >> 3 * y + x + 4 for y in (-1, 0, 1) for x in (-1, 0, 1)}

# Where each transform takes the cells NW N NE W C E SW S SE.
TRANSFORMS = {name: tuple(CELLS[t.apply(*c)] for c in CELLS) for name, t in ORIENTATIONS.items()}

# Hensel's letters for 1 to 4 neighbours, each with one of the arrangements that it stands for.
_ARRANGEMENTS = {
    1: {"c": NE, "e": N},
    2: {"a": N | NE, "c": NE | SE, "e": N | E, "i": N | S, "k": N | SE, "n": NE | SW},
    3: {
        "a": N | NE | E,
        "c": NE | SE | SW,
        "e": N | E | S,
        "i": NE | E | SE,
        "j": N | E | SE,
        "k": N | E | SW,
        "n": N | NE | SE,
        "q": N | NE | SW,
        "r": N | NE | S,
        "y": N | SE | SW,
    },
    4: {
        "a": N | NE | E | SE,
        "c": NE | SE | SW | NW,
        "e": N | E | S | W,
        "i": N | NE | SE | S,
        "j": N | E | S | SW,
        "k": N | E | SE | SW,
        "n": NE | E | SE | SW,
        "q": N | NE | E | SW,
        "r": N | NE | E | S,
        "t": N | SE | S | SW,
        "w": NE | E | S | SW,
        "y": N | NE | SE | SW,
        "z": N | NE | S | SW,
    },
}


def set_of(indices: Iterable[int]) -> int:
    """The set that holds the given indices."""
    return sum(1 << index for index in set(indices))


@cache
def subsets(cells: tuple[int, ...]) -> tuple[int, ...]:
    """Every neighbourhood in which only some of these cells are alive.

    Entry n has the cells for which n has a 1, where the first cell goes with the highest bit.
    """
    picked = [0]
    for cell in reversed(cells):
        picked += [index | cell for index in picked]
    return tuple(picked)


@cache
def with_count(neighbours: int, count: int) -> int:
    """The neighbourhoods with a dead centre in which `count` of `neighbours` are alive.

    Here and in `with_letter`, shifting left by CENTRE gives the same ones with a live centre.
    """
    return set_of(i for i in range(512) if not i & CENTRE and (i & neighbours).bit_count() == count)


@cache
def with_letter(count: int) -> dict[str, int]:
    """The neighbourhoods with a dead centre for each Hensel letter of `count`, alphabetically."""
    inversion = MOORE if count > 4 else 0
    return {
        letter: set_of(subsets(cells)[index ^ inversion] for cells in TRANSFORMS.values())
        for letter, index in _ARRANGEMENTS.get(min(count, 8 - count), {}).items()
    }


def commutes(table: int, images: tuple[int, ...]) -> bool:
    """Whether a table stays as it is when the block's nine cells are moved to these places."""
    states = f"{table:0512b}"[::-1]
    return "".join([states[image] for image in subsets(images)]) == states


def symmetries_of(table: int) -> tuple[str, ...]:
    """The names of the transforms that leave a table as it is, starting with `identity`."""
    return tuple(name for name, images in TRANSFORMS.items() if commutes(table, images))
