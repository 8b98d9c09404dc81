"""Catagolue's symmetries: how a block of random cells unfolds into a symmetric soup.

The block is the south-west quarter of the soup, and its copies fill one or three of the others.
The digit that ends a name is the number of cells at the soup's centre. Where that is 1 or 2, some
quarters share a row or a column, in which a cell is alive if it is in either.

Catagolue also calls some other ways of making a soup "symmetries", and so do we: other shapes of
block, such as `8x32`, and a prefix `i`, which inflates each cell to two by two.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hashlife.base.limits import MAX_SYMMETRIC_SOUP_CELLS
from hashlife.tree.tree import Cell

Cells = NDArray[np.bool_]  # by row, then column


class Symmetry(NamedTuple):
    """How to unfold a block. `family` is a name without its last digit."""

    family: str
    copies: tuple[str, ...] = ()  # the other quarters that are filled
    shared_columns: int = 0
    shared_rows: int = 0  # -1 leaves an empty row, called a gutter
    skew: int = 0  # how far the north-west quarter is moved to the east
    hexagonal_turns: int = 1  # 3 or 6 repeats the result round a point of the hexagonal grid
    block_size: tuple[int, int] | None = None  # if the name says how wide and high the block is
    inflations: int = 0

    @property
    def needs_square(self) -> bool:
        return self.family in ("C4", "D2_x", "D2_xo", "D4_x", "D8")

    @property
    def largest_block(self) -> int:
        """The most cells in a block. Each inflation, or a hexagonal turn, quadruples the soup."""
        return MAX_SYMMETRIC_SOUP_CELLS >> 2 * (self.inflations + (self.hexagonal_turns > 1))

    def unfold(self, block: Cells, lone_corner: Cell = (0, 0)) -> tuple[Cells, Cell]:
        """The soup, and where its top-left cell lies if the block's is at (0, 0).

        A block that has no mirror images starts at `lone_corner` instead.
        """
        cells = self._mirrored(block)
        x, y = (0, len(block) - len(cells)) if self.copies else lone_corner
        if self.family == "D2_xo":
            cells, (x, y) = cells[::-1], (0, 1 - len(block))
        if self.hexagonal_turns > 1:
            cells, (x, y) = _turned(cells, (x + 1 - block.shape[1], y), self.hexagonal_turns)
        for _ in range(self.inflations):
            cells, x, y = cells.repeat(2, axis=0).repeat(2, axis=1), 2 * x, 2 * y
        return cells, (x, y)

    def _mirrored(self, block: Cells) -> Cells:
        if self.family == "C1":
            return block
        # The north-west and south-east quarters are mirror images of `other`.
        other = block
        if self.needs_square:
            reflected = block[::-1, ::-1].T  # in the diagonal from the soup's centre outward
            if self.family == "C4":
                other = reflected
            else:
                # The triangle on each side of that diagonal makes a symmetric block of its own.
                upper = np.tri(len(block), dtype=np.bool_)[::-1]
                other = np.where(upper, reflected, block)
                block = np.where(upper, block, reflected)
                if self.family == "D8":
                    other = block
        rows, columns = block.shape
        east = columns - self.shared_columns if "ne" in self.copies else self.skew
        south = rows - self.shared_rows if self.copies else 0
        quarters = {
            "sw": (0, south, block),
            "nw": (self.skew, 0, other[::-1]),
            "se": (east, south, other[:, ::-1]),
            "ne": (east, 0, block[::-1, ::-1]),
        }
        cells = np.zeros((south + rows, east + columns), np.bool_)
        for name in "sw", *self.copies:
            x, y, quarter = quarters[name]
            cells[y : y + rows, x : x + columns] |= quarter
        return cells


def _turned(cells: Cells, corner: Cell, turns: int) -> tuple[Cells, Cell]:
    """The cells with their 3 or 6 turns about (0, 0) on the hexagonal grid, and the new corner."""
    rows, columns = np.nonzero(cells)
    xs, ys = columns + corner[0], rows + corner[1]
    reach = int(max(abs(axis).max(initial=0) for axis in (xs, ys, xs - ys)))
    result = np.zeros((2 * reach + 1,) * 2, np.bool_)
    for sixth in range(6):
        if sixth * turns % 6 == 0:
            result[ys + reach, xs + reach] = True
        xs, ys = xs - ys, xs
    return result, (-reach, -reach)


_ALL = "nw", "ne", "se"
_TEST_SIDES = {f"{side}x{side}": side for side in (32, 64, 128, 256, 512)}
_TEST_SIDES |= {f"{thousands}k": 1024 * thousands for thousands in (1, 2, 4, 8)}

SYMMETRIES = {
    "C1": Symmetry("C1"),
    "C2_1": Symmetry("C2", ("ne",), 1, 1),
    "C2_2": Symmetry("C2", ("ne",), 0, 1),
    "C2_4": Symmetry("C2", ("ne",)),
    "C4_1": Symmetry("C4", _ALL, 1, 1),
    "C4_4": Symmetry("C4", _ALL),
    "D2_+1": Symmetry("D2_+", ("nw",), 0, 1),
    "D2_+2": Symmetry("D2_+", ("nw",)),
    "D2_x": Symmetry("D2_x"),
    "D4_+1": Symmetry("D4_+", _ALL, 1, 1),
    "D4_+2": Symmetry("D4_+", _ALL, 0, 1),
    "D4_+4": Symmetry("D4_+", _ALL),
    "D4_x1": Symmetry("D4_x", _ALL, 1, 1),
    "D4_x4": Symmetry("D4_x", _ALL),
    "D8_1": Symmetry("D8", _ALL, 1, 1),
    "D8_4": Symmetry("D8", _ALL),
}

_RARER = {
    **{f"{h}x{256 // h}": Symmetry("C1", block_size=(256 // h, h)) for h in (8, 4, 2, 1)},
    **{f"D2_+1_gO1s{skew}": Symmetry("D2_+", ("nw",), 0, -1, skew) for skew in range(3)},
    "D2_xo": Symmetry("D2_xo"),
    "C3_1": Symmetry("C1", hexagonal_turns=3),
    "C6": Symmetry("C2", ("ne",), 1, 1, hexagonal_turns=3),
    "D6_1": Symmetry("D2_x", hexagonal_turns=3),
    "D6_1o": Symmetry("D2_xo", hexagonal_turns=3),
    "D12": Symmetry("D2_x", hexagonal_turns=6),
}

# Catagolue files the soups that a GPU searched under G and H, in place of C and D.
_ON_A_GPU = "G1", "G2_1", "G2_2", "G2_4", "H2_+1", "H2_+2", "H4_+1", "H4_+2", "H4_+4"

_KNOWN = {
    **SYMMETRIES,
    **_RARER,
    **{name: SYMMETRIES[name.replace("G", "C").replace("H", "D")] for name in _ON_A_GPU},
    **{f"Mateon1_{k}_Test": Symmetry("C1", block_size=(n, n)) for k, n in _TEST_SIDES.items()},
    "Mateon1_Glider8_4_5_Test": Symmetry("C1"),
    "Mateon1_Glider6_5_6_Test": Symmetry("C1"),
}
_BY_LOWER_CASE = {name.lower(): name for name in _KNOWN}


def symmetry_name(text: str) -> str:
    """Catagolue's spelling of a symmetry that is typed in any case."""
    if not isinstance(text, str):
        raise TypeError(f"a symmetry is a name such as 'D8_1', not {type(text).__name__}")
    lower = text.strip().lower()
    if name := _BY_LOWER_CASE.get(lower.lstrip("i")):
        return "i" * (len(lower) - len(name)) + name
    names = ", ".join([*SYMMETRIES, *_RARER, "iC1"])
    raise ValueError(f"no symmetry of soups is named {text!r}; try {names}")


def symmetry_of(name: str) -> Symmetry:
    """The symmetry that `symmetry_name` has spelt."""
    return _KNOWN[name.lstrip("i")]._replace(inflations=len(name) - len(name.lstrip("i")))
