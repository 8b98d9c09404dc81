"""Boxes and the symmetries of the grid. x grows to the right, and y downward."""

from collections.abc import Iterable, Sequence
from operator import add
from typing import Any, Literal, NamedTuple

from hashlife.base.integers import IntLike, abbreviated, as_coordinate, as_integer, too_large
from hashlife.base.limits import MAGNITUDE


class Box(NamedTuple):
    """The `width` by `height` cells whose top-left one is (x, y)."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first x past the box."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first y past the box."""
        return self.y + self.height

    def __contains__(self, cell: Any) -> bool:
        """Whether the cell `(x, y)` is in the box."""
        return holds(self, as_cell(cell))


Box.__module__ = "hashlife"  # the name that a pickle stores

EMPTY_BOX = Box(0, 0, 0, 0)

Region = Box | Sequence[IntLike]

Transform = Literal[
    "rotate_cw", "rotate_ccw", "rotate_180", "flip_x", "flip_y", "transpose", "antitranspose",
    "identity", "rcw", "rccw", "flip", "swap_xy", "swap_xy_flip", "rot90", "rot180", "rot270",
]  # fmt: skip


class Orientation(NamedTuple):
    """A symmetry about the cell (0, 0): swap x and y if `transpose`, and then negate them."""

    transpose: bool
    flip_x: bool
    flip_y: bool

    def apply(self, x: int, y: int) -> tuple[int, int]:
        if self.transpose:
            x, y = y, x
        return -x if self.flip_x else x, -y if self.flip_y else y

    def apply_to_box(self, box: Box) -> Box:
        """Where the cells of a box go. It must have some."""
        (x0, y0), (x1, y1) = self.apply(box.x, box.y), self.apply(box.right - 1, box.bottom - 1)
        return Box(min(x0, x1), min(y0, y1), abs(x1 - x0) + 1, abs(y1 - y0) + 1)


ORIENTATIONS = {
    "identity": Orientation(False, False, False),
    "rotate_cw": Orientation(True, True, False),
    "rotate_ccw": Orientation(True, False, True),
    "rotate_180": Orientation(False, True, True),
    "flip_x": Orientation(False, True, False),
    "flip_y": Orientation(False, False, True),
    "transpose": Orientation(True, False, False),
    "antitranspose": Orientation(True, True, True),
}

# The names that Golly's scripts and lifelib use. lifelib counts degrees anticlockwise.
_SHORT_NAMES = {
    "rcw": "rotate_cw",
    "rccw": "rotate_ccw",
    "flip": "rotate_180",
    "swap_xy": "transpose",
    "swap_xy_flip": "antitranspose",
    "rot90": "rotate_ccw",
    "rot180": "rotate_180",
    "rot270": "rotate_cw",
}


def as_orientation(name: str) -> Orientation:
    """The symmetry with this name, ours or another program's."""
    if orientation := ORIENTATIONS.get(_SHORT_NAMES.get(name, name)):
        return orientation
    raise ValueError(f"no transform is named {name!r}; try {', '.join(ORIENTATIONS)}")


def as_cell(pair: Sequence[IntLike]) -> tuple[int, int]:
    try:
        x, y = pair
    except (TypeError, ValueError) as error:
        raise type(error)("a cell is a pair (x, y); for a grid use Pattern.from_array") from None
    return as_coordinate(x, "a cell's x"), as_coordinate(y, "a cell's y")


def as_box(region: Region) -> Box:
    """The region as a box of exact integers, checked."""
    try:
        x, y, width, height = region
    except (TypeError, ValueError) as error:
        raise type(error)("a region is four whole numbers: (x, y, width, height)") from None
    box = Box(
        as_coordinate(x, "the region's x"),
        as_coordinate(y, "the region's y"),
        as_integer(width, "the region's width"),
        as_integer(height, "the region's height"),
    )
    if box.width < 0 or box.height < 0:
        raise ValueError(
            "a region's width and height can't be negative, "
            f"but are {abbreviated(box.width)} and {abbreviated(box.height)}"
        )
    if max(box.right, box.bottom) > MAGNITUDE:
        raise too_large("the region")
    return box


def enclosing(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of one or more."""
    xs, ys, widths, heights = zip(*boxes, strict=True)
    x, y = min(xs), min(ys)
    return Box(x, y, max(map(add, xs, widths)) - x, max(map(add, ys, heights)) - y)


def padded(box: Box, margin: int) -> Box:
    return Box(box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin)


def holds(box: Box, cell: tuple[int, int]) -> bool:
    return 0 <= cell[0] - box.x < box.width and 0 <= cell[1] - box.y < box.height


def intersection(first: Box, second: Box) -> Box:
    """The cells that are in both boxes. There may be none."""
    x, y = max(first.x, second.x), max(first.y, second.y)
    right, bottom = min(first.right, second.right), min(first.bottom, second.bottom)
    return Box(x, y, max(right - x, 0), max(bottom - y, 0))


def overlap(first: Box, second: Box) -> bool:
    across = first.x < second.right and second.x < first.right
    return across and first.y < second.bottom and second.y < first.bottom
