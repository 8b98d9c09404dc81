"""Bounded grids: the plane, the torus, the Klein bottle, the cross-surface and the sphere.

Beyond a joined edge a cell sees the grid again, moved and perhaps turned or mirrored. These images
of the grid tile the whole plane, so one function, `Grid.images`, describes every kind of join.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hashlife.base.geometry import ORIENTATIONS, Box, Orientation, intersection
from hashlife.rules.notation import SpellingError

_KINDS = {"P": "plane", "T": "torus", "K": "Klein bottle", "C": "cross-surface", "S": "sphere"}
_SIDE = r"([0-9]+)(\*?)([-+][0-9]+)?"

# How an image is turned or mirrored when it is an odd number of grids away from the grid itself:
# across, down, and in both directions.
_TWISTS = {
    "C": ("flip_y", "flip_x", "rotate_180"),
    "S": ("rotate_cw", "rotate_ccw", "rotate_180"),
    "K*": ("identity", "flip_x", "flip_x"),  # its top and bottom are twisted
    "K": ("flip_y", "identity", "flip_y"),  # its sides are twisted
}


class Image(NamedTuple):
    """A part of the plane, `box`, that shows the grid's cells, reoriented and then moved."""

    box: Box
    orientation: Orientation
    dx: int
    dy: int

    def source(self, x: int, y: int) -> tuple[int, int]:
        """The cell of the grid that is seen at (x, y)."""
        transpose, flip_x, flip_y = self.orientation
        x, y = Orientation(False, flip_x, flip_y).apply(x - self.dx, y - self.dy)
        return (y, x) if transpose else (x, y)

    @property
    def source_box(self) -> Box:
        x0, y0 = self.source(self.box.x, self.box.y)
        x1, y1 = self.source(self.box.right - 1, self.box.bottom - 1)
        return Box(min(x0, x1), min(y0, y1), abs(x1 - x0) + 1, abs(y1 - y0) + 1)


@dataclass(frozen=True)
class Grid:
    """A grid in Golly's terms. `kind` is its letter, and a side of 0 is infinite.

    The image above the grid lies `shift_x` to the right, and the image to its left `shift_y` down.
    A Klein bottle has its top and bottom twisted if `twists_x`, and else its sides.
    """

    kind: str
    width: int
    height: int
    shift_x: int = 0
    shift_y: int = 0
    twists_x: bool = False

    def __str__(self) -> str:
        if self.kind == "S":
            return f"S{self.width}"
        stars = ("", "") if self.kind != "K" else ("*", "") if self.twists_x else ("", "*")
        shifts = [f"{shift:+}" if shift else "" for shift in (self.shift_x, self.shift_y)]
        return f"{self.kind}{self.width}{stars[0]}{shifts[0]},{self.height}{stars[1]}{shifts[1]}"

    @property
    def name(self) -> str:
        return _KINDS[self.kind]

    @property
    def left(self) -> int:
        return -(self.width // 2)

    @property
    def top(self) -> int:
        return -(self.height // 2)

    @property
    def box(self) -> Box | None:
        """The grid's cells, or None if a side is infinite."""
        finite = self.width and self.height
        return Box(self.left, self.top, self.width, self.height) if finite else None

    def across(self, box: Box) -> Box:
        """The whole grid, but along an infinite side only as much as the box spans."""
        x, width = (self.left, self.width) if self.width else (box.x, box.width)
        y, height = (self.top, self.height) if self.height else (box.y, box.height)
        return Box(x, y, width, height)

    def clip(self, box: Box) -> Box:
        """The part of the box that lies on the grid. It may have no cells."""
        return intersection(box, self.across(box))

    def is_alike_after(self, dx: int, dy: int) -> bool:
        """Whether a shift is only along infinite sides, so that no cell comes nearer to an edge."""
        return not (dx and self.width) and not (dy and self.height)

    def clearance(self, box: Box) -> int:
        """The cells between the box and the nearest edge. It is negative if the box sticks out."""
        gaps = [box.x - self.left, self.left + self.width - box.right] if self.width else []
        gaps += [box.y - self.top, self.top + self.height - box.bottom] if self.height else []
        return min(gaps)

    @property
    def twists(self) -> tuple[str, ...]:
        """This grid's entry in `_TWISTS`. A torus has no twists."""
        return _TWISTS.get(self.kind + "*" * self.twists_x, ("identity",) * 3)

    def images(self, area: Box) -> Iterator[Image]:
        """What the area shows of the grid and its images. Beyond a plane's edge is nothing."""
        home = self.across(area)
        if self.kind == "P":
            yield Image(self.clip(area), ORIENTATIONS["identity"], 0, 0)
            return
        for column, row in self._steps_to(area, home):
            x = home.x + column * home.width + self._offset(self.shift_x, row)
            y = home.y + row * home.height + self._offset(self.shift_y, column)
            orientation = ORIENTATIONS[("identity", *self.twists)[column % 2 + row % 2 * 2]]
            turned = orientation.apply_to_box(home)
            part = intersection(area, Box(x, y, home.width, home.height))
            yield Image(part, orientation, x - turned.x, y - turned.y)

    def _offset(self, shift: int, steps: int) -> int:
        """How far a row or column of images has slid, that many steps from the grid."""
        return -shift * (steps % 2 if self.kind == "K" else steps)

    def _steps_to(self, area: Box, home: Box) -> list[tuple[int, int]]:
        """The (column, row) of each image that the area touches. The grid itself is (0, 0)."""

        def columns(row: int) -> range:
            first = area.x - home.x - self._offset(self.shift_x, row)
            return range(first // home.width, (first + area.width - 1) // home.width + 1)

        def rows(column: int) -> range:
            first = area.y - home.y - self._offset(self.shift_y, column)
            return range(first // home.height, (first + area.height - 1) // home.height + 1)

        if self.shift_y:
            return [(column, row) for column in columns(0) for row in rows(column)]
        return [(column, row) for row in rows(0) for column in columns(row)]


def parse(text: str) -> Grid | None:
    """The grid that follows a rule's colon, or None if that is the unbounded plane.

    >>> [str(parse(text)) for text in ["t30", "T30+37,20", "K10,8", "K9*+1,8", "T0,0"]]
    ['T30,30', 'T30+7,20', 'K10,8*', 'K9*,8', 'None']
    """
    if not text:
        return None
    match = re.fullmatch(f"([PTKCS])(?:{_SIDE})?(?:[,X](?:{_SIDE})?)?", text.upper())
    if not match:
        raise SpellingError(
            "after the colon comes a grid: P, T, K, C or S, and a size, as in :T100,80"
        )
    kind, name = match[1], _KINDS[match[1]]
    width, height = int(match[2] or match[5] or 0), int(match[5] or match[2] or 0)
    star_x, star_y = bool(match[3]), bool(match[6])
    shift_x, shift_y = int(match[4] or 0), int(match[7] or 0)
    if kind not in "PT" and not (width and height):
        raise SpellingError(f"a {name} can't have an infinite side")
    if kind == "S" and width != height:
        raise SpellingError("a sphere is square")
    if star_x + star_y > (kind == "K"):
        raise SpellingError("a star marks the twisted pair of edges, and a Klein bottle has one")
    if shift_x or shift_y:
        if kind not in "TK" or not (width and height):
            raise SpellingError("only a finite torus or a Klein bottle can have a shift")
        if shift_x and shift_y:
            raise SpellingError("only one pair of edges can have a shift")
        if kind == "K" and bool(shift_x) != star_x:
            raise SpellingError("a Klein bottle's shift follows its star")
        shift_x, shift_y = _reduced(kind, shift_x, width), _reduced(kind, shift_y, height)
    return Grid(kind, width, height, shift_x, shift_y, star_x) if width or height else None


def _reduced(kind: str, shift: int, side: int) -> int:
    """The equivalent shift that is nearest to 0. Golly treats a Klein bottle's as 0 or 1."""
    least = abs(shift) % side
    if kind == "K":
        return int(least > 0 and side % 2 == 0)
    return least if shift > 0 else -least
