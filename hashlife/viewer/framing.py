"""What a picture shows and how large it is, given the user's options and the pattern's box."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box, enclosing, padded
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_PICTURE_SIDE, MIN_SIDE_WITH_AXES
from hashlife.render import as_size
from hashlife.rules.grid import Grid
from hashlife.tree.tree import Cell, Tree
from hashlife.viewer import labels
from hashlife.viewer.camera import Extent, resolves, with_grid_edges
from hashlife.viewer.projection import turned_box

Aspect = Literal["equal", "auto"]
Size = tuple[int, int]  # the width and the height in pixels

PIXEL_DPI = 96  # of a figure whose cells have a size in pixels, so that an SVG's pixels match
LINE_PIXELS = 20  # the room for a line of text in such a figure

_BARE_SIDE = 1024  # pixels; by default, the longer side of a bare picture is up to this


class View(NamedTuple):
    """What some axes show.

    In a picture that is turned by 45 degrees, the extent and the origin are in the turned
    coordinates, which projection.py calls *places*.
    """

    extent: Extent
    origin: Cell  # what is at the data point (0, 0)
    pixels: Size | None = None  # of the axes, if they must have an exact size
    crop: Box | None = None  # if given, no cell outside it is drawn
    steady: bool = False  # whether the axes must stay in place from one frame to the next


class Framing(NamedTuple):
    """The options that choose a picture's view and size. `as_framing` checks a user's."""

    region: Box | None = None
    bare: bool = False
    size: Size | None = None  # of the whole figure
    margin: int | None = None
    cell_size: int | None = None
    title: str | None = None
    is_turned: bool = False
    is_stretched: bool = False

    @property
    def follows_cells(self) -> bool:
        """Whether the view depends on the pattern. A turned one frames the cells of its region."""
        return self.is_turned or self.region is None

    @property
    def cells_to_color(self) -> Box | None:
        """The cells that need colours, or `None` if all do."""
        return self.region and _thick_enough(self.region).box

    def box_of(self, cells: Tree) -> Box | None:
        """The box that the cells take up in the picture."""
        if not self.is_turned:
            return cells.box
        middles = turned_box(cells.crop(self.region) if self.region else cells)
        return middles and padded(middles, 1)  # a diamond reaches into the places beside its own

    def box(self, boxes: Sequence[Box | None], grid: Grid | None) -> Box | None:
        """The region, or else a box that holds all these and the margin."""
        if not self.follows_cells:
            return self.region and padded(self.region, self.margin or 0)
        box = enclosing(filter(None, boxes)) if any(boxes) else None
        if self.is_turned:  # a cell is 1.4 places wide
            return box and padded(box, -(-7 * (self.margin or 0) // 5))
        box = with_grid_edges(box, grid)
        return box and padded(box, self.margin or 0)

    def view(self, box: Box | None) -> View:
        """The view of what `box` returned."""
        crop = self.region if self.is_turned else box if self.bare else None
        box = box or (Box(0, 0, 1, 1) if self.bare else Box(0, 0, 12, 12))
        extent, pixels = Extent.of(box).at_least(1, 1), None
        if not self.bare and self.follows_cells and self.margin is None:
            extent = _with_room(extent, self.is_stretched)
        elif not (self.bare or self.cell_size or self.is_stretched):
            extent = _thick_enough(box)
        if zoom := self.cell_size:
            if self.is_turned:
                zoom = max(round(zoom / math.sqrt(2)), 1)
            check_size(pixels := (int(extent.width * zoom), int(extent.height * zoom)))
        elif self.bare:
            extent, pixels = self._fill(box)
        return View(extent, (0, 0) if resolves(extent, (0, 0)) else box[:2], pixels, crop)

    def bare_pixels(self, default: Size) -> Size:
        """The room for the cells of a bare picture, below any title."""
        if not self.size:
            return default
        width, height = self.size
        lines = len(labels.wrapped(self.title or "", width / PIXEL_DPI).splitlines())
        return width, max(height - (lines * LINE_PIXELS + 8 if lines else 0), 1)

    def _fill(self, box: Box) -> tuple[Extent, Size]:
        """Centres the box in a bare picture. If its cells fit, each is a whole number of pixels."""
        across, down = max(box.width, 1), max(box.height, 1)
        if self.is_stretched:
            short = _BARE_SIDE // 2
            default = (_BARE_SIDE, short) if across >= down else (short, _BARE_SIDE)
            return Extent.of((box.x, box.y, across, down)), self.bare_pixels(default)
        width, height = self.bare_pixels((_BARE_SIDE, _BARE_SIDE))
        zoom = min(Fraction(width, across), Fraction(height, down))
        zoom = Fraction(zoom // 1) or zoom
        used = -(-across * zoom // 1), -(-down * zoom // 1)
        width, height = (width, height) if self.size else used
        left, top = (width - used[0]) // 2, (height - used[1]) // 2
        extent = Extent(box.x - left / zoom, box.y - top / zoom, width / zoom, height / zoom)
        return extent, (width, height)


def as_framing(
    region: Region | None,
    *,
    bare: bool,
    margin: IntLike | None,
    cell_size: IntLike | None,
    title: str | None,
    rotate: int,
    aspect: Aspect,
    size: Size | None = None,
) -> Framing:
    if rotate not in (0, 45):
        raise ValueError(
            f"rotate is 0 or 45, not {rotate!r}; transform the pattern for other turns"
        )
    if aspect not in ("equal", "auto"):
        raise ValueError(f"the aspect is 'equal' or 'auto', not {aspect!r}")
    if cell_size is not None:
        if not (cell_size := as_count(cell_size, "the cell size")):
            raise ValueError("the cell size is at least 1 pixel")
        if size:
            raise ValueError("the cell size decides the picture's size, so give only one of them")
        if aspect == "auto":
            raise ValueError(
                "a stretched picture's cells are not square, so they have no cell size"
            )
    box = None if region is None else as_box(region)
    margin = None if margin is None else as_count(margin, "the margin")
    title = None if title is None else str(title)
    return Framing(box, bare, size, margin, cell_size, title, rotate == 45, aspect == "auto")


def check_size(size: Sequence[IntLike], has_axes: bool = False) -> None:
    width, height = as_size(size)
    if max(width, height) > MAX_PICTURE_SIDE:
        raise LimitError(f"the limit for a picture's side is {MAX_PICTURE_SIDE:,} pixels")
    if has_axes and min(width, height) < MIN_SIDE_WITH_AXES:
        raise ValueError(
            f"a picture with axes is at least {MIN_SIDE_WITH_AXES} pixels each way, "
            f"not {width} by {height}"
        )


def _with_room(extent: Extent, is_stretched: bool) -> Extent:
    """The extent with the usual margin and, unless it is stretched, widened if it is thin."""
    if is_stretched:
        width, height = (Extent.of((0, 0, side, 0)).with_margin().width for side in extent[2:])
        return extent.at_least(width, height)
    extent = extent.with_margin()
    return Extent.of(extent.at_least(extent.height / 3, extent.width / 4).box)


def _thick_enough(region: Box) -> Extent:
    """Just the region, unless it is too thin to see."""
    extent = Extent.of(region).at_least(1, 1)
    return Extent.of(extent.at_least(extent.height // 40, extent.width // 40).box)
