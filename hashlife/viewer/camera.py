"""Parts of the plane, and the cameras that choose them in an animation and in the window.

Everything here is an integer or a fraction, because floats can't tell cells apart far from (0, 0).
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from hashlife.base.geometry import EMPTY_BOX, Box
from hashlife.base.limits import MAGNITUDE_BITS
from hashlife.rules.grid import Grid
from hashlife.tree.tree import Cell

_RESOLVED = 10**12  # floats place every pixel of a view up to this many of its widths from zero
_MARGIN = Fraction(1, 25)  # of the longer side, round a pattern
_LEAST_FOLLOWED = Fraction(16)  # a following camera treats a smaller pattern as this large
_SMALL_GRID = 256  # cells a side; a grid up to this size is shown whole, however little it holds
_SMOOTHING = 12  # frames before and after a frame that steer its camera

_MAGNIFICATIONS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64)  # whole pixels keep cells square
_CLOSEST_FIT = _MAGNIFICATIONS.index(24)


class Extent(NamedTuple):
    """A rectangle of the plane, on which the cell (x, y) reaches from x to x + 1."""

    x: Fraction
    y: Fraction
    width: Fraction
    height: Fraction

    @staticmethod
    def of(box: Sequence[int | Fraction]) -> "Extent":
        return Extent(*map(Fraction, box))

    @property
    def box(self) -> Box:
        """The cells that it touches."""
        x, y = math.floor(self.x), math.floor(self.y)
        return Box(x, y, math.ceil(self.x + self.width) - x, math.ceil(self.y + self.height) - y)

    def at_least(self, width: Fraction | int, height: Fraction | int) -> "Extent":
        """Grown about its centre."""
        dx, dy = max(width - self.width, Fraction(0)), max(height - self.height, Fraction(0))
        return Extent(self.x - dx / 2, self.y - dy / 2, self.width + dx, self.height + dy)

    def with_shape(self, width: int, height: int) -> "Extent":
        """Grown about its centre to these proportions."""
        return self.at_least(self.height * width / height, self.width * height / width)

    def with_margin(self) -> "Extent":
        both_sides = 2 * max(2, math.ceil(max(self.width, self.height) * _MARGIN))
        return self.at_least(self.width + both_sides, self.height + both_sides)


def with_grid_edges(box: Box | None, grid: Grid | None) -> Box | None:
    """A pattern's box, widened to the edges of its grid unless that would make it a speck."""
    if grid is None:
        return box
    cells = box or Box(0, 0, 1, 1)
    is_dwarfed = max(grid.width, grid.height) > max(_SMALL_GRID, 4 * cells.width, 4 * cells.height)
    return box if is_dwarfed else grid.across(cells)


def resolves(extent: Extent, origin: Cell, widths: int = _RESOLVED) -> bool:
    """Whether floats that count from the origin can tell the extent's pixels apart."""
    distance = max(abs(extent.x - origin[0]), abs(extent.y - origin[1]))
    return distance <= widths * max(extent.width, extent.height)


def following(generations: Sequence[int], boxes: Sequence[Box | None]) -> list[Extent]:
    """For each frame, a view that holds its box and moves smoothly from frame to frame."""
    last = next(filter(None, boxes), EMPTY_BOX)
    known = [last := box or last for box in boxes]
    views = []
    for frame, box in enumerate(known):
        near = range(max(0, frame - _SMOOTHING), min(len(known), frame + _SMOOTHING + 1))
        weights = [_SMOOTHING + 1 - abs(other - frame) for other in near]
        times = [generations[other] - generations[frame] for other in near]
        # How far each edge (left, top, right, bottom) of each near box lies outside this one's.
        outward = [
            (box.x - other.x, box.y - other.y, other.right - box.right, other.bottom - box.bottom)
            for other in known[near.start : near.stop]
        ]
        reach = max(Fraction(box.width), Fraction(box.height), _LEAST_FOLLOWED)
        # An edge may lag behind the box, but by less than the margin that is added below.
        left, top, right, bottom = (
            min(max(_trend(times, edge, weights), -reach * _MARGIN), reach)
            for edge in zip(*outward, strict=True)
        )
        width, height = box.width + left + right, box.height + top + bottom
        view = Extent.of((box.x - left, box.y - top, width, height))
        margin = max(width, height, _LEAST_FOLLOWED) * _MARGIN * 6
        views.append(view.at_least(max(width, _LEAST_FOLLOWED) + margin, height + margin))
    return views


def _trend(times: Sequence[int], values: Sequence[int], weights: Sequence[int]) -> Fraction:
    """The value at time 0 of the weighted least-squares line, to 1/256 of a cell.

    A ship or a stream moves by the same amount in each generation. So a line keeps up with it even
    when the frames are unevenly spaced, as in logarithmic time, where a mean would run ahead.
    """
    total = t = tt = v = tv = 0
    for time, value, weight in zip(times, values, weights, strict=True):
        total += weight
        t, tt = t + weight * time, tt + weight * time * time
        v, tv = v + weight * value, tv + weight * time * value
    spread = total * tt - t * t
    return Fraction(256 * (v * tt - t * tv) // spread if spread else 256 * v // total, 256)


@dataclass(frozen=True)
class Camera:
    """The window's view: the point at its centre, and how far it is zoomed in."""

    x: Fraction
    y: Fraction
    zoom: int  # from 0 up, an index into _MAGNIFICATIONS; below 0, a pixel is 2^-zoom cells wide

    @staticmethod
    def fitting(box: Box | None, width: int, height: int) -> "Camera":
        """The closest camera that shows the box in so many pixels."""
        extent = Extent.of(box or EMPTY_BOX).with_margin()
        room = min(width / extent.width, height / extent.height)
        if room < 1:
            zoom = -(math.ceil(1 / room) - 1).bit_length()
        else:
            zoom = min(sum(pixels <= room for pixels in _MAGNIFICATIONS) - 1, _CLOSEST_FIT)
        return Camera(extent.x + extent.width / 2, extent.y + extent.height / 2, zoom)

    @property
    def cells_per_pixel(self) -> Fraction:
        if self.zoom < 0:
            return Fraction(1 << -self.zoom)
        return Fraction(1, _MAGNIFICATIONS[self.zoom])

    def extent(self, width: int, height: int) -> Extent:
        """What so many pixels show, with the cells' edges on the pixels' edges."""
        scale = self.cells_per_pixel
        left, top = self.x // scale - width // 2, self.y // scale - height // 2
        return Extent(left * scale, top * scale, width * scale, height * scale)

    def moved(self, dx: int, dy: int) -> "Camera":
        """Moved by so many pixels."""
        scale = self.cells_per_pixel
        return Camera(self.x + dx * scale, self.y + dy * scale, self.zoom)

    def zoomed(self, steps: int, dx: int = 0, dy: int = 0) -> "Camera":
        """Closer by some steps, about the point that is (dx, dy) pixels from the centre."""
        zoom = min(max(self.zoom + steps, -MAGNITUDE_BITS), len(_MAGNIFICATIONS) - 1)
        pivot = self.moved(dx, dy)
        return Camera(pivot.x, pivot.y, zoom).moved(-dx, -dy)
