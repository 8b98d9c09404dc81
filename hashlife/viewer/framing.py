"""What a picture shows and how large it is, given the user's options and the pattern's box."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, padded
from hashlife.base.integers import IntLike
from hashlife.base.limits import MAX_PICTURE_SIDE, MIN_SIDE_WITH_AXES
from hashlife.render import as_size
from hashlife.rules.grid import Grid
from hashlife.tree.tree import Cell
from hashlife.viewer.camera import Extent, resolves, with_grid_edges

Size = tuple[int, int]  # the width and the height in pixels

_BARE_SIZE = (1024, 1024)  # by default, a bare picture is as large as fits in this


class View(NamedTuple):
    """The part of the plane that some axes show."""

    extent: Extent
    origin: Cell  # the cell at the data point (0, 0)
    pixels: Size | None = None  # of the axes, if they must have an exact size
    crop: Box | None = None  # if given, no cell outside it is drawn
    steady: bool = False  # whether the axes must stay in place from one frame to the next


@dataclass(frozen=True)
class Framing:
    """The options that choose a picture's view. `size` is that of the whole figure."""

    region: Box | None = None
    bare: bool = False
    size: Size | None = None

    def __post_init__(self) -> None:
        if self.size:
            check_size(self.size, 1 if self.bare else MIN_SIDE_WITH_AXES)

    @property
    def cells_to_color(self) -> Box | None:
        """The cells that need colours, or `None` if all do."""
        # One more cell each way allows for the rounding of the axes' limits.
        return self.region and padded(_thick_enough(self.region).box, 1)

    def view(self, occupied: Box | None, grid: Grid | None) -> View:
        """The view of the region or, if there is none, of the box that the pattern occupies."""
        box = self.region or with_grid_edges(occupied, grid)
        if self.bare:
            return _bare_view(box or Box(0, 0, 1, 1), self.size)
        extent = _thick_enough(self.region) if self.region else _with_room(box)
        return View(extent, (0, 0) if box is None or resolves(extent, (0, 0)) else box[:2])


def check_size(size: Sequence[IntLike], least: int = 1) -> None:
    width, height = as_size(size)
    if max(width, height) > MAX_PICTURE_SIDE:
        raise LimitError(f"the limit for a picture's side is {MAX_PICTURE_SIDE:,} pixels")
    if min(width, height) < least:
        raise ValueError(
            f"a picture with axes is at least {least} pixels each way, not {width} by {height}"
        )


def _with_room(box: Box | None) -> Extent:
    """The box with a margin, and widened if it is thin."""
    extent = Extent.of(box or Box(0, 0, 12, 12)).with_margin()
    return Extent.of(extent.at_least(extent.height / 3, extent.width / 4).box)


def _thick_enough(region: Box) -> Extent:
    """Just the region, unless it is too thin to see."""
    extent = Extent.of(region).at_least(1, 1)
    return Extent.of(extent.at_least(extent.height // 40, extent.width // 40).box)


def _bare_view(box: Box, size: Size | None) -> View:
    """Centres the box. If its cells fit, each is a whole number of pixels."""
    across, down = max(box.width, 1), max(box.height, 1)
    width, height = size or _BARE_SIZE
    zoom = min(Fraction(width, across), Fraction(height, down))
    zoom = Fraction(zoom // 1) or zoom
    used_width, used_height = -(-across * zoom // 1), -(-down * zoom // 1)
    width, height = size or (used_width, used_height)
    left, top = (width - used_width) // 2, (height - used_height) // 2
    extent = Extent(box.x - left / zoom, box.y - top / zoom, width / zoom, height / zoom)
    return View(extent, box[:2], (width, height), crop=box)
