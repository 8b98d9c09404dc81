"""The coloured pixels for a part of the plane.

The plane is cut into square blocks whose side is a power of two: the smallest that are at least a
pixel wide. So every block gets a pixel, and no live cell can be missed. The blocks line up with the
tree's nodes, whose populations are already known. A stretched picture has oblong blocks, and a
turned one has blocks of turned places; projection.py counts the cells in those.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from hashlife.base.geometry import Box
from hashlife.render import Counts, count_blocks, shares
from hashlife.tree.tree import Cell, Tree
from hashlife.viewer.camera import Extent
from hashlife.viewer.coloring import Coloring, by_state
from hashlife.viewer.dots import Canvas, Discs, Edges, Indices, Mask, discs_for
from hashlife.viewer.projection import Bins, count_in_bins, turn, unturned_box

GREEN = "#0b7a34"
GREY = "#e4e5e7"

Pixels = NDArray[np.uint32]  # [row, column], each the four bytes of an RGBA colour

_FAINTEST = 0.3  # how much of the live colour the emptiest live block still has
_GRID_POINTS = 3.2  # cells this large have lines between them, unless the user says otherwise
_GRID_PIXELS = 3  # smaller cells never do
_MANY_DOTS = 0.2  # a share of the live blocks
_FAR_LEVEL = 4  # closer than this, thicker lines would run a stream's gliders together


@dataclass(frozen=True)
class Palette:
    shade: Callable[[NDArray[np.float64]], Pixels]  # from shares of the fullest block
    background: ColorType
    grid: bool | None  # `None` leaves it to the size of the cells
    pixels_per_point: float
    state_colors: Sequence[str] = ()  # if given, they take the place of the shades
    dot: int | None = None  # the least size in pixels of anything alive
    has_marks: bool = False  # whether the even states are only marks, as under History

    @property
    def is_opaque(self) -> bool:
        return to_rgba(self.background)[3] == 1

    def has_grid_lines(self, cell_pixels: float) -> bool:
        least = _GRID_POINTS * self.pixels_per_point
        if self.grid:  # in SVG and PDF the unit is a point, and a pixel is three quarters of one
            least = _GRID_PIXELS * min(self.pixels_per_point * 0.75, 1)
        return self.grid is not False and cell_pixels > least - 0.001


def fading(color: ColorType, background: ColorType) -> LinearSegmentedColormap:
    """The shades from a tint that still stands out from the background up to the full colour."""
    full, back = np.array(to_rgba(color)), np.array(to_rgba(background))
    if not back[3]:
        back[:3] = full[:3]
    return LinearSegmentedColormap.from_list("density", [back + (full - back) * _FAINTEST, full])


class _Axis(NamedTuple):
    """How the blocks lie along one side of a picture."""

    level: int
    first: int  # the cell at which the first block starts
    pitch: float  # the pixels from one block to the next
    edges: Edges  # of the blocks that are drawn
    drawn_as: Indices  # for each block in view, its place among those that are drawn


class _Blocks(NamedTuple):
    """The blocks that a picture is cut into."""

    across: _Axis
    down: _Axis
    cells: Box  # a box that holds all the cells in view
    is_turned: bool

    @property
    def level(self) -> int:
        return max(self.across.level, self.down.level)

    def populations(self, tree: Tree) -> tuple[Indices, Indices, Counts]:
        """The row, the column and the population of each live block."""
        across, down, level, tree = self.across, self.down, self.level, tree.crop(self.cells)
        if self.is_turned or across.level != down.level:
            # Cells near a block's edge may be counted in the next, so there is one more all round.
            left = top = -1
            corner = across.first - (1 << across.level), down.first - (1 << down.level)
            bins = (Bins(axis.level, len(axis.drawn_as) + 2) for axis in (across, down))
            counts = count_in_bins(tree.occupied, self.is_turned, corner, *bins)
        else:
            # Only the blocks that the tree's own box touches are read.
            x, y, width, height = tree.box or Box(across.first, down.first, 0, 0)
            left, top = x - across.first >> level, y - down.first >> level
            right, bottom = (
                -(across.first - x - width >> level),
                -(down.first - y - height >> level),
            )
            corner = across.first + (left << level), down.first + (top << level)
            inner = Box(*corner, right - left << level, bottom - top << level)
            counts = count_blocks(tree, inner, level)
        places = np.flatnonzero(counts.astype(np.bool_))
        rows, columns = np.divmod(places, max(counts.shape[1], 1))
        return (
            down.drawn_as.take(top + rows, mode="clip"),
            across.drawn_as.take(left + columns, mode="clip"),
            counts.take(places),
        )


def paint(
    cells: Tree | Coloring,
    extent: Extent,
    width: int,
    height: int,
    palette: Palette,
    corner: Cell | None = None,
    is_turned: bool = False,
) -> Pixels:
    """The extent as `width` by `height` pixels. Given a `corner`, a block starts there."""
    tree = cells.cells if isinstance(cells, Coloring) else cells
    blocks = _cut(extent, width, height, corner or (tree.x, tree.y), is_turned)
    across, down = blocks.across, blocks.down
    if palette.state_colors and blocks.level and not isinstance(cells, Coloring):
        cells = by_state(tree.crop(blocks.cells), palette.state_colors, palette.has_marks)
    colors = np.full((len(down.edges) - 1, len(across.edges) - 1), packed(palette.background))
    live, dot_color = np.zeros(colors.shape, np.bool_), None
    if isinstance(cells, Coloring):
        live = _color_blocks(colors, cells, blocks)
    elif palette.state_colors:
        states = tree.to_states(blocks.cells)
        live = states.astype(np.bool_)
        colors = np.array([*map(packed, [palette.background, *palette.state_colors[1:]])])[states]
    else:
        rows, columns, counts = blocks.populations(tree)
        live[rows, columns], colors[rows, columns] = True, _shades(counts, palette)
        dot_color = palette.shade(np.ones(1))

    discs: list[Discs] = []
    if (least_level := min(across.level, down.level)) or palette.dot:
        pitches = across.pitch, down.pitch
        canvas = Canvas(colors, across.edges, down.edges, pitches, palette.pixels_per_point)
        is_far = least_level >= _FAR_LEVEL
        discs = discs_for(canvas, live, palette.dot, is_far, dot_color)
        replaced = [each.replaced for each in discs if each.replaced]
        if isinstance(cells, Coloring) and cells.stacked:  # or a ship is lost at its trail's end
            on_top = live & (colors == packed(cells.layers[0].color))
            discs += discs_for(canvas, on_top, palette.dot, is_far, None)
        for specks in replaced:
            # Among many dots, a shaded thing would look fainter than one that is smaller.
            if dot_color is not None and len(specks[0]) > _MANY_DOTS * np.count_nonzero(live):
                colors[live] = dot_color
            colors[specks] = packed(palette.background)
    pixels = _stretched(_stretched(colors, across, 1, palette), down, 0, palette)
    for each in discs:
        each.paint(pixels)
    if not (blocks.level or discs) and palette.has_grid_lines(min(across.pitch, down.pitch)):
        _draw_grid_lines(pixels, across, down, palette)
    return pixels


def _cut(extent: Extent, width: int, height: int, corner: Cell, is_turned: bool) -> _Blocks:
    across, down = extent.width / width, extent.height / height
    if Fraction(2, 3) < across / down < Fraction(3, 2):  # they may differ only by rounding
        across = down = max(across, down)
    # A hair is taken off, since limits that are floats can make one pixel a hair over one block.
    x_level, y_level = (
        (math.ceil(cells * Fraction(9999, 10000)) - 1).bit_length() for cells in (across, down)
    )
    if is_turned:
        corner = turn(*corner)
        x_level = x_level or int(not y_level)  # only every second place has a cell
    return _Blocks(
        _lay_blocks(extent.x, extent.width, width, corner[0], x_level),
        _lay_blocks(extent.y, extent.height, height, corner[1], y_level),
        unturned_box(extent.box) if is_turned else extent.box,
        is_turned,
    )


def _shades(counts: Counts, palette: Palette) -> Pixels:
    """The colour for each of a row of positive counts, by its share of the greatest."""
    fullest = int(counts.max(initial=1))
    if fullest < counts.size:  # it is quicker to shade each possible count once
        return palette.shade(np.arange(1, fullest + 1) / fullest)[counts.astype(np.intp) - 1]
    return palette.shade(shares(counts, fullest))


def _color_blocks(colors: Pixels, coloring: Coloring, blocks: _Blocks) -> Mask:
    """Gives each live block the colour of one layer, and returns which blocks are live.

    Colours are never mixed, so that every one in the picture is in the legend.
    """
    most: Counts = np.zeros(colors.shape, np.uint64)  # the count of the layer that a block shows
    for layer in coloring.layers:
        rows, columns, counts = blocks.populations(layer.cells)
        if coloring.stacked:
            counts = np.ones(len(counts), np.uint64)  # a tie goes to the first layer
        elif counts.dtype == np.object_:
            most = most.astype(np.object_, copy=False)
        wins = counts > most[rows, columns]
        most[rows[wins], columns[wins]] = counts[wins]
        colors[rows[wins], columns[wins]] = packed(layer.color)
    return most.astype(np.bool_)


def packed(color: ColorType) -> np.uint32:
    channels = np.rint(np.multiply(to_rgba(color), 255)).astype(np.uint8)
    return np.uint32(channels.view(np.uint32)[0])


def _lay_blocks(start: Fraction, length: Fraction, pixels: int, grid: int, level: int) -> _Axis:
    first = math.floor(start) - (math.floor(start) - grid) % (1 << level)
    count = -((first - math.ceil(start + length)) >> level)
    offset, pitch = (first - start) * pixels / length, (1 << level) * pixels / length
    edges = (float(offset) + float(pitch) * np.arange(count + 1)).clip(0, pixels)
    # The picture's edge may cut a block so short that it has no pixel. Far out, its cells are then
    # shown in the block beside it. Close up, that would make a dead cell look alive.
    is_drawn = np.diff(_snapped(edges)) >= (1 if level else 0)
    edges = np.concatenate([[0], edges[np.flatnonzero(is_drawn)[1:]], [pixels]])
    return _Axis(level, first, float(pitch), edges, np.maximum(is_drawn.cumsum() - 1, 0))


def _snapped(edges: Edges) -> Indices:
    # A hair under a half, so that edges at the middle of a pixel all round the same way.
    return (edges + 0.499).astype(np.intp)


def _stretched(blocks: Pixels, along: _Axis, axis: int, palette: Palette) -> Pixels:
    """The blocks, stretched to pixels along one axis.

    If a block is between one and two pixels wide, a pixel that two share is mixed from both by
    area. Rounding each to one pixel or two would lay false stripes over a regular pattern.
    """
    edges = along.edges
    if not (1.001 < along.pitch < 1.999 and palette.is_opaque):
        return blocks.repeat(np.diff(_snapped(edges)), axis)
    starts = np.arange(round(edges[-1]))
    first = np.searchsorted(edges, starts, side="right") - 1
    part = np.rint(256 * np.minimum(edges[first + 1] - starts, 1)).astype(np.uint32)
    pixels, following = blocks.take(first, axis), blocks.take(first + 1, axis, mode="clip")
    differ = np.flatnonzero(pixels != following)  # in most pictures, few
    part = part[differ % pixels.shape[1] if axis else differ // pixels.shape[1]]
    ours, theirs = pixels.take(differ), following.take(differ)

    def mixed(shift: int) -> Pixels:
        """Mixes two of the four bytes at once. The gap between them has room for the products."""
        total = (ours >> shift & 0xFF00FF) * part + (theirs >> shift & 0xFF00FF) * (256 - part)
        return np.asarray((total >> 8 & 0xFF00FF) << shift)

    pixels.put(differ, mixed(0) | mixed(8))
    return pixels


def grid_line_color(palette: Palette) -> tuple[float, float, float, float]:
    """A little lighter than the background or, if that is nearly white, darker."""
    red, green, blue, alpha = to_rgba(palette.background)
    change = 0.075 if (red + green + blue) / 3 < 0.925 else -0.22
    red, green, blue = (min(max(channel + change, 0), 1) for channel in (red, green, blue))
    return red, green, blue, alpha


def _draw_grid_lines(pixels: Pixels, across: _Axis, down: _Axis, palette: Palette) -> None:
    color = packed(grid_line_color(palette))
    thickness = max(1, round(palette.pixels_per_point / 2))
    for lines, along in (pixels.T, across), (pixels, down):
        # At the picture's own edge there is a line only if a whole cell ends there.
        is_cut = np.diff(along.edges)[[0, -1]] < along.pitch - 0.01
        places = _snapped(along.edges)[int(is_cut[0]) : len(along.edges) - int(is_cut[1])]
        for offset in range(-(thickness // 2), thickness - thickness // 2):
            lines[(places + offset).clip(0, len(lines) - 1)] = color
