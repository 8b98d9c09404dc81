"""The coloured pixels for a part of the plane.

The plane is cut into the smallest blocks, a power of two cells a side, that are no smaller than a
pixel. So every block gets a pixel, and no live cell can fall between two. The blocks lie on the
tree's own grid, where their populations are already known.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.typing import ColorType
from numpy.typing import NDArray

from hashlife.base.geometry import Box
from hashlife.engine.tree import Tree
from hashlife.render import Counts, count_blocks, shares
from hashlife.viewer.camera import Extent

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


def fading(color: ColorType, background: ColorType) -> LinearSegmentedColormap:
    """The shades from a tint that still stands out from the background up to the full colour."""
    full, back = np.array(to_rgba(color)), np.array(to_rgba(background))
    if not back[3]:
        back[:3] = full[:3]
    return LinearSegmentedColormap.from_list("density", [back + (full - back) * _FAINTEST, full])


def paint(tree: Tree, extent: Extent, width: int, height: int, palette: Palette) -> Pixels:
    """The extent as `width` by `height` pixels."""
    cells_per_pixel = max(extent.width / width, extent.height / height)
    level = (math.ceil(cells_per_pixel * Fraction(9999, 10000)) - 1).bit_length()
    x, x_edges = _blocks(extent.x, extent.width, width, tree.x, level)
    y, y_edges = _blocks(extent.y, extent.height, height, tree.y, level)
    covered = Box(x, y, len(x_edges) - 1 << level, len(y_edges) - 1 << level)
    counts = count_blocks(tree.crop(extent.box) if level else tree, covered, level)
    if level:
        counts, x_edges = _without_slivers(counts, x_edges)
        counts, y_edges = _without_slivers(counts.T, y_edges)
        counts = counts.T
    xs, ys = _snapped(x_edges), _snapped(y_edges)

    blocks = shade_blocks(counts, palette)
    pitch = (1 << level) / cells_per_pixel
    if 1.001 < pitch < 1.999 and to_rgba(palette.background)[3] == 1:
        pixels = _blended(_blended(blocks, x_edges, 1), y_edges, 0)
    else:
        pixels = blocks.repeat(np.diff(xs), axis=1).repeat(np.diff(ys), axis=0)
    if level:
        _embolden(pixels, counts.astype(np.bool_), blocks, xs, ys, level, palette)
    elif palette.grid and pitch >= _GRID_FROM * palette.pixels_per_point:
        _rule_grid(pixels, xs[1:-1], ys[1:-1], palette)
    return pixels


def shade_blocks(counts: Counts, palette: Palette) -> Pixels:
    """A pixel for each count."""
    blocks = np.full(counts.shape, _packed(palette.background))
    live = counts.astype(np.bool_)
    if (populations := counts[live]).size:
        fullest = int(populations.max())
        if fullest < populations.size:  # few values, each shaded once
            blocks[live] = palette.shade(np.arange(1, fullest + 1) / fullest)[populations - 1]
        else:
            blocks[live] = palette.shade(shares(populations, fullest))
    return blocks


def _packed(color: ColorType) -> np.uint32:
    channels = np.rint(np.multiply(to_rgba(color), 255)).astype(np.uint8)
    return np.uint32(channels.view(np.uint32)[0])


def _blocks(
    start: Fraction, length: Fraction, pixels: int, grid: int, level: int
) -> tuple[int, Edges]:
    """Along one axis: the first cell of the blocks in view, and their edges in pixels."""
    first = math.floor(start) - (math.floor(start) - grid) % (1 << level)
    count = -((first - math.ceil(start + length)) >> level)
    offset, pitch = (first - start) * pixels / length, (1 << level) * pixels / length
    edges = float(offset) + float(pitch) * np.arange(count + 1)
    edges[[0, -1]] = 0, pixels
    return first, edges.clip(0, pixels)


def _snapped(edges: Edges) -> Indices:
    # A hair under a half, so that edges at the middle of a pixel all round the same way.
    return (edges + 0.499).astype(np.intp)


def _without_slivers(counts: Counts, edges: Edges) -> tuple[Counts, Edges]:
    """Columns of blocks that the picture's edge leaves no pixel show in the column beside them."""
    widths = np.diff(_snapped(edges))
    wide = np.flatnonzero(widths)
    for sliver in np.flatnonzero(widths == 0):
        beside = wide[np.abs(wide - sliver).argmin()]
        counts[:, beside] = np.maximum(counts[:, beside], counts[:, sliver])
    edges = np.concatenate([edges[:1], edges[wide[1:]], edges[-1:]])
    if wide[-1] - wide[0] + 1 == len(wide):
        return counts[:, wide[0] : wide[-1] + 1], edges  # without a copy
    return counts[:, wide], edges


def _blended(blocks: Pixels, edges: Edges, axis: int) -> Pixels:
    """Stretched along an axis, with a pixel that two blocks share mixed from both by area.

    Rounding blocks to one pixel or two instead would lay false stripes over a regular pattern.
    """
    starts = np.arange(round(edges[-1]))
    first = np.searchsorted(edges, starts, side="right") - 1
    part = np.rint(256 * np.minimum(edges[first + 1] - starts, 1)).astype(np.uint16)
    part = np.expand_dims(part, (1 - axis, 2))

    def channels(places: Indices) -> NDArray[np.uint8]:
        return blocks.take(places, axis, mode="clip")[..., np.newaxis].view(np.uint8)

    mixed = (channels(first) * part + channels(first + 1) * (256 - part)) >> 8
    return np.asarray(mixed.astype(np.uint8).view(np.uint32)[..., 0])


def _rule_grid(pixels: Pixels, xs: Indices, ys: Indices, palette: Palette) -> None:
    red, green, blue, alpha = to_rgba(palette.background)
    brightness = (red + green + blue) / 3
    change = 0.075 if brightness < 0.925 else -0.1
    red, green, blue = (min(max(channel + change, 0), 1) for channel in (red, green, blue))
    line = _packed((red, green, blue, alpha))
    thickness = max(1, round(palette.pixels_per_point / 2))
    for offset in range(-(thickness // 2), thickness - thickness // 2):
        pixels[:, (xs + offset).clip(0, pixels.shape[1] - 1)] = line
        pixels[(ys + offset).clip(0, pixels.shape[0] - 1)] = line


def _embolden(
    pixels: Pixels,
    live: NDArray[np.bool_],
    blocks: Pixels,
    x_edges: Indices,
    y_edges: Indices,
    level: int,
    palette: Palette,
) -> None:
    """Make lone blocks into dots, and a picture of nothing but hairlines into one of lines."""
    rows, columns = np.divmod(np.flatnonzero(live), live.shape[1])
    ys = (y_edges[rows] + y_edges[rows + 1]) // 2
    xs = (x_edges[columns] + x_edges[columns + 1]) // 2
    if level >= _FAR_LEVEL and len(rows) <= 3 * sum(live.shape):
        _stamp(pixels, xs, ys, _LINE_RADIUS * palette.pixels_per_point, blocks[rows, columns])
    # A block is lone if nothing else lies within such a part of the picture's side.
    for parts, points in [(12, _DOT_RADIUS)] + [(64, _LINE_RADIUS)] * (level >= _FAR_LEVEL):
        side, radius = max(8, max(live.shape) // parts), points * palette.pixels_per_point
        lone = _company(rows // side, columns // side) <= 4  # one object can straddle four blocks
        _stamp(pixels, xs[lone], ys[lone], radius, palette.shade(np.ones(1)))


def _company(rows: Indices, columns: Indices) -> Indices:
    """For each point, how many points lie on its place or on the eight round it."""
    height, width = rows.max(initial=0) + 3, columns.max(initial=0) + 3
    tally = np.bincount((rows + 1) * width + columns + 1, minlength=height * width)
    grid = tally.reshape(height, width)
    across = grid[:, :-2] + grid[:, 1:-1] + grid[:, 2:]
    return np.asarray((across[:-2] + across[1:-1] + across[2:])[rows, columns])


def _stamp(pixels: Pixels, xs: Indices, ys: Indices, radius: float, colours: Pixels) -> None:
    """Paint a disc at each point, whole even at the picture's edge."""
    height, width = pixels.shape
    xs = xs.clip(int(radius), width - 1 - int(radius))
    ys = ys.clip(int(radius), height - 1 - int(radius))
    reach = range(-int(radius), int(radius) + 1)
    disc = [(dx, dy) for dx in reach for dy in reach if math.hypot(dx, dy) <= radius]
    for dx, dy in sorted(disc, key=lambda offset: -math.hypot(*offset)):
        pixels[(ys + dy).clip(0, height - 1), (xs + dx).clip(0, width - 1)] = colours
