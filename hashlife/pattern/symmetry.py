"""Catagolue's symmetries: how a block of random cells unfolds into a symmetric soup.

The block is the south-west quarter of the soup, and its copies fill one or three of the others.
The digit that ends a name is the number of cells at the soup's centre. Where that is 1 or 2, some
quarters share a row or a column, in which a cell is alive if it is in either.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.bool_]  # by row, then column


class Symmetry(NamedTuple):
    """`copies` are the other quarters that are filled, and `family` is the name less its digit."""

    family: str
    copies: tuple[str, ...] = ()
    shared_columns: int = 0
    shared_rows: int = 0

    @property
    def needs_square(self) -> bool:
        return self.family in ("C4", "D2_x", "D4_x", "D8")

    def size(self, columns: int, rows: int) -> tuple[int, int]:
        """The width and height of the soup that a block gives."""
        width = 2 * columns - self.shared_columns if "ne" in self.copies else columns
        return width, 2 * rows - self.shared_rows if self.copies else rows

    def unfold(self, block: Cells) -> Cells:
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
        width, height = self.size(columns, rows)
        east, south = width - columns, height - rows
        quarters = {
            "sw": (0, south, block),
            "nw": (0, 0, other[::-1]),
            "se": (east, south, other[:, ::-1]),
            "ne": (east, 0, block[::-1, ::-1]),
        }
        cells = np.zeros((height, width), np.bool_)
        for name in "sw", *self.copies:
            x, y, quarter = quarters[name]
            cells[y : y + rows, x : x + columns] |= quarter
        return cells


_ALL = "nw", "ne", "se"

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

_BY_LOWER_CASE = {name.lower(): name for name in SYMMETRIES}


def symmetry_name(text: str) -> str:
    """Catagolue's spelling of a symmetry that is typed in any case."""
    if not isinstance(text, str):
        raise TypeError(f"a symmetry is a name such as 'D8_1', not {type(text).__name__}")
    if name := _BY_LOWER_CASE.get(text.strip().lower()):
        return name
    raise ValueError(f"no symmetry of soups is named {text!r}; try {', '.join(SYMMETRIES)}")
