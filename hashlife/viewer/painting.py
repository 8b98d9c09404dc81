"""The coloured pixels for a part of the plane.

The plane is cut into square blocks whose side is a power of two: the smallest that are at least a
pixel wide. So every block gets a pixel, and no live cell can be missed. The blocks line up with the
tree's nodes, whose populations are already known.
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

GREEN = "#0b7a34"
GREY = "#e4e5e7"

Pixels = NDArray[np.uint32]  # [row, column], each the four bytes of an RGBA colour
Indices = NDArray[np.intp]
Edges = NDArray[np.float64]  # of blocks along an axis, in pixels

_FAINTEST = 0.3  # how much of the live colour the emptiest live block still has
_GRID_FROM = 3.2  # points a cell
_DOT_RADIUS, _LINE_RADIUS = 2.0, 0.75  # points
_FAR_LEVEL = 4  # closer than this, thickening would run a stream's gliders together


@dataclass(frozen=True)
class Palette:
    shade: Callable[[NDArray[np.float64]], Pixels]  # from shares of the fullest block
    background: ColorType
    grid: bool
    pixels_per_point: float
    state_colors: Sequence[str] = ()  # if given, they take the place of the shades


def fading(color: ColorType, background: ColorType) -> LinearSegmentedColormap:
    """The shades from a tint that still stands out from the background up to the full colour."""
    full, back = np.array(to_rgba(color)), np.array(to_rgba(background))
    if not back[3]:
        back[:3] = full[:3]
    return LinearSegmentedColormap.from_list("density", [back + (full - back) * _FAINTEST, full])


class _Axis(NamedTuple):
    """How the blocks lie along one side of a picture."""

    first: int  # the cell at which the first block starts
    edges: Edges  # of the blocks that are drawn
    drawn_as: Indices  # for each block in view, its place among those that are drawn


class _Blocks(NamedTuple):
    """The live blocks of a picture."""

    rows: Indices
    columns: Indices
    colors: Pixels


def paint(
    cells: Tree | Coloring,
    extent: Extent,
    width: int,
    height: int,
    palette: Palette,
    corner: Cell | None = None,
) -> Pixels:
    """The extent as `width` by `height` pixels. Given a `corner`, a block starts there."""
    tree = cells.cells if isinstance(cells, Coloring) else cells
    grid_x, grid_y = corner or (tree.x, tree.y)
    cells_per_pixel = max(extent.width / width, extent.height / height)
    level = (math.ceil(cells_per_pixel * Fraction(9999, 10000)) - 1).bit_length()
    across = _lay_blocks(extent.x, extent.width, width, grid_x, level)
    down = _lay_blocks(extent.y, extent.height, height, grid_y, level)
    xs, ys = _snapped(across.edges), _snapped(down.edges)
    blocks = np.full((len(ys) - 1, len(xs) - 1), packed(palette.background))
    is_shaded = not isinstance(cells, Coloring) and not palette.state_colors

    def count(part: Tree) -> tuple[Indices, Indices, Counts]:
        """The row, the column and the population of each live block."""
        part = part.crop(extent.box)
        x, y, wide, high = part.box or Box(across.first, down.first, 0, 0)
        left, top = x - across.first >> level, y - down.first >> level
        right, bottom = -(across.first - x - wide >> level), -(down.first - y - high >> level)
        corner = across.first + (left << level), down.first + (top << level)
        inner = Box(*corner, right - left << level, bottom - top << level)
        counts = count_blocks(part, inner, level)
        places = np.flatnonzero(counts.astype(np.bool_))
        rows, columns = np.divmod(places, max(right - left, 1))
        return down.drawn_as[top + rows], across.drawn_as[left + columns], counts.take(places)

    if is_shaded:
        rows, columns, counts = count(tree)
        blocks[rows, columns] = shades(counts, palette)
    elif not isinstance(cells, Coloring) and not level:
        states = tree.to_states(Box(across.first, down.first, *blocks.shape[::-1]))
        blocks = np.array([*map(packed, [palette.background, *palette.state_colors[1:]])])[states]
    else:
        if not isinstance(cells, Coloring):
            cells = by_state(tree.crop(extent.box), palette.state_colors)
        rows, columns = _color_blocks(blocks, cells, count)
    pitch = (1 << level) / cells_per_pixel
    if 1.001 < pitch < 1.999 and to_rgba(palette.background)[3] == 1:
        pixels = _blended(_blended(blocks, across.edges, 1), down.edges, 0)
    else:
        pixels = blocks.repeat(np.diff(xs), axis=1).repeat(np.diff(ys), axis=0)
    if level:
        live = _Blocks(rows, columns, blocks[rows, columns])
        _thicken_sparse(pixels, live, xs, ys, level, palette, is_shaded)
        if isinstance(cells, Coloring) and cells.stacked:  # or a ship is lost at its trail's end
            on_top = live.colors == packed(cells.layers[0].color)
            live = _Blocks(rows[on_top], columns[on_top], live.colors[on_top])
            _thicken_sparse(pixels, live, xs, ys, level, palette, is_shaded)
    elif palette.grid and pitch >= _GRID_FROM * palette.pixels_per_point:
        _draw_grid_lines(pixels, xs[1:-1], ys[1:-1], palette)
    return pixels


def shades(counts: Counts, palette: Palette) -> Pixels:
    """The colour for each of a row of positive counts, by its share of the greatest."""
    fullest = int(counts.max(initial=1))
    if fullest < counts.size:  # it is quicker to shade each possible count once
        return palette.shade(np.arange(1, fullest + 1) / fullest)[counts.astype(np.intp) - 1]
    return palette.shade(shares(counts, fullest))


def _color_blocks(
    blocks: Pixels, coloring: Coloring, count: Callable[[Tree], tuple[Indices, Indices, Counts]]
) -> tuple[Indices, Indices]:
    """Gives each live block the colour of one layer, and returns their rows and columns.

    Colours are never mixed, so that every one in the picture is in the legend.
    """
    most: Counts = np.zeros(blocks.shape, np.uint64)  # the count of the layer that a block shows
    for layer in coloring.layers:
        rows, columns, counts = count(layer.cells)
        if coloring.stacked:
            counts = np.ones(len(counts), np.uint64)  # a tie goes to the first layer
        elif counts.dtype == np.object_:
            most = most.astype(np.object_, copy=False)
        wins = counts > most[rows, columns]
        most[rows[wins], columns[wins]] = counts[wins]
        blocks[rows[wins], columns[wins]] = packed(layer.color)
    return np.divmod(np.flatnonzero(most.astype(np.bool_)), blocks.shape[1])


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
    return _Axis(first, edges, np.maximum(is_drawn.cumsum() - 1, 0))


def _snapped(edges: Edges) -> Indices:
    # A hair under a half, so that edges at the middle of a pixel all round the same way.
    return (edges + 0.499).astype(np.intp)


def _blended(blocks: Pixels, edges: Edges, axis: int) -> Pixels:
    """Stretched along an axis, with a pixel that two blocks share mixed from both by area.

    Rounding blocks to one pixel or two instead would lay false stripes over a regular pattern.
    """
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


def grid_line_color(palette: Palette) -> np.uint32:
    red, green, blue, alpha = to_rgba(palette.background)
    brightness = (red + green + blue) / 3
    change = 0.075 if brightness < 0.925 else -0.1
    red, green, blue = (min(max(channel + change, 0), 1) for channel in (red, green, blue))
    return packed((red, green, blue, alpha))


def _draw_grid_lines(pixels: Pixels, xs: Indices, ys: Indices, palette: Palette) -> None:
    line = grid_line_color(palette)
    thickness = max(1, round(palette.pixels_per_point / 2))
    for offset in range(-(thickness // 2), thickness - thickness // 2):
        pixels[:, (xs + offset).clip(0, pixels.shape[1] - 1)] = line
        pixels[(ys + offset).clip(0, pixels.shape[0] - 1)] = line


def _thicken_sparse(
    pixels: Pixels,
    live: _Blocks,
    x_edges: Indices,
    y_edges: Indices,
    level: int,
    palette: Palette,
    is_shaded: bool,
) -> None:
    """Make lone blocks into dots, and a picture of nothing but hairlines into one of lines."""
    rows, columns, colors = live
    ys = (y_edges[rows] + y_edges[rows + 1]) // 2
    xs = (x_edges[columns] + x_edges[columns + 1]) // 2
    if level >= _FAR_LEVEL and len(rows) <= 3 * (len(x_edges) + len(y_edges)):
        _stamp(pixels, xs, ys, _LINE_RADIUS * palette.pixels_per_point, colors)
    # A block with nothing else within a twelfth of the picture's side becomes a dot. Far out, one
    # with nothing within a 64th becomes a smaller dot. One small object can lie across four blocks.
    for parts, points in [(12, _DOT_RADIUS)] + [(64, _LINE_RADIUS)] * (level >= _FAR_LEVEL):
        side = max(8, max(len(x_edges), len(y_edges)) // parts)
        lone = _neighbour_counts(rows // side, columns // side) <= 4
        ink = palette.shade(np.ones(1)) if is_shaded else colors[lone]
        _stamp(pixels, xs[lone], ys[lone], points * palette.pixels_per_point, ink)


def _neighbour_counts(rows: Indices, columns: Indices) -> Indices:
    """For each point, how many points lie on its place or on the eight round it."""
    height, width = rows.max(initial=0) + 3, columns.max(initial=0) + 3
    tally = np.bincount((rows + 1) * width + columns + 1, minlength=height * width)
    grid = tally.reshape(height, width)
    across = grid[:, :-2] + grid[:, 1:-1] + grid[:, 2:]
    return np.asarray((across[:-2] + across[1:-1] + across[2:])[rows, columns])


def _stamp(pixels: Pixels, xs: Indices, ys: Indices, radius: float, colors: Pixels) -> None:
    """Paint a disc at each point, whole even at the picture's edge."""
    height, width = pixels.shape
    xs = xs.clip(int(radius), width - 1 - int(radius))
    ys = ys.clip(int(radius), height - 1 - int(radius))
    reach = range(-int(radius), int(radius) + 1)
    disc = [(dx, dy) for dx in reach for dy in reach if math.hypot(dx, dy) <= radius]
    for dx, dy in sorted(disc, key=lambda offset: -math.hypot(*offset)):
        pixels[(ys + dy).clip(0, height - 1), (xs + dx).clip(0, width - 1)] = colors
