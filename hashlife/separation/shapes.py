"""The shape of an object: its cells in reading order, measured from the first of them.

A shape is held as bytes, with 32 bits for each x and y, so that it is quick to hash and compare.
"""

from array import array

from hashlife.tree.tree import Cell


def size_of(shape: bytes) -> int:
    """The number of cells."""
    return len(shape) // 8


def cells_of(shape: bytes, x: int = 0, y: int = 0) -> list[Cell]:
    """The cells of a shape whose first cell is (x, y)."""
    offsets = array("i", shape)
    return [(x + dx, y + dy) for dx, dy in zip(offsets[::2], offsets[1::2], strict=True)]


def shape_of(cells: list[Cell]) -> bytes:
    """The shape of cells that are in reading order."""
    left, top = cells[0]
    return array("i", [offset for x, y in cells for offset in (x - left, y - top)]).tobytes()
