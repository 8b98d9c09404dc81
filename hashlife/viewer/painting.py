"""The coloured pixels for a part of the plane.

The plane is cut into the smallest blocks, a power of two cells a side, that are no smaller than a
pixel. So every block gets a pixel, and no live cell can fall between two. The blocks lie on the
tree's own grid, where their populations are already known.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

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
    x, all_x_edges = _block_edges(extent.x, extent.width, width, grid_x, level)
    y, all_y_edges = _block_edges(extent.y, extent.height, height, grid_y, level)
    covered = Box(x, y, len(all_x_edges) - 1 << level, len(all_y_edges) - 1 << level)
    x_edges, y_edges = all_x_edges, all_y_edges
    if level:
        x_edges, y_edges = _edges_without_slivers(x_edges), _edges_without_slivers(y_edges)
    xs, ys = _snapped(x_edges), _snapped(y_edges)

    def count(part: Tree) -> Counts:
        if not level:
            return count_blocks(part, covered, 0)
        counts = _count_within_box(part.crop(extent.box), covered, level)
        return _without_slivers(_without_slivers(counts, all_x_edges).T, all_y_edges).T

    is_shaded = not isinstance(cells, Coloring) and not palette.state_colors
    if palette.state_colors and not level:
        states = tree.to_states(covered)
        live = states.astype(np.bool_)
        blocks = np.array([*map(packed, [palette.background, *palette.state_colors[1:]])])[states]
    elif is_shaded:
        counts = count(tree)
        live, blocks = counts.astype(np.bool_), shade_blocks(counts, palette)
    else:
        if not isinstance(cells, Coloring):
            cells = by_state(tree.crop(extent.box), palette.state_colors)
        live, blocks = _color_blocks(cells, count, (len(ys) - 1, len(xs) - 1), palette)
    pitch = (1 << level) / cells_per_pixel
    if 1.001 < pitch < 1.999 and to_rgba(palette.background)[3] == 1:
        pixels = _blended(_blended(blocks, x_edges, 1), y_edges, 0)
    else:
        pixels = blocks.repeat(np.diff(xs), axis=1).repeat(np.diff(ys), axis=0)
    if level:
        _thicken_sparse(pixels, live, blocks, xs, ys, level, palette, is_shaded)
        if isinstance(cells, Coloring) and cells.stacked:  # or a ship is lost at its trail's end
            on_top = live & (blocks == packed(cells.layers[0].color))
            _thicken_sparse(pixels, on_top, blocks, xs, ys, level, palette, is_shaded)
    elif palette.grid and pitch >= _GRID_FROM * palette.pixels_per_point:
        _draw_grid_lines(pixels, xs[1:-1], ys[1:-1], palette)
    return pixels


def _count_within_box(tree: Tree, covered: Box, level: int) -> Counts:
    """As `count_blocks`, but it reads only the blocks that the tree's own box touches."""
    x, y, width, height = tree.box or (covered.x, covered.y, 1, 1)
    left, right = x - covered.x >> level, (x + width - 1 - covered.x >> level) + 1
    top, bottom = y - covered.y >> level, (y + height - 1 - covered.y >> level) + 1
    corner = covered.x + (left << level), covered.y + (top << level)
    inner = count_blocks(tree, Box(*corner, right - left << level, bottom - top << level), level)
    counts = np.zeros((covered.height >> level, covered.width >> level), inner.dtype)
    counts[top:bottom, left:right] = inner
    return counts


def shade_blocks(counts: Counts, palette: Palette) -> Pixels:
    """A pixel for each count."""
    blocks = np.full(counts.shape, packed(palette.background))
    live = counts.astype(np.bool_)
    if (populations := counts[live]).size:
        fullest = int(populations.max())
        if fullest < populations.size:  # few values, each shaded once
            blocks[live] = palette.shade(np.arange(1, fullest + 1) / fullest)[populations - 1]
        else:
            blocks[live] = palette.shade(shares(populations, fullest))
    return blocks


def _color_blocks(
    coloring: Coloring, count: Callable[[Tree], Counts], shape: tuple[int, int], palette: Palette
) -> tuple[NDArray[np.bool_], Pixels]:
    """Which blocks are live, and a pixel for each. Colours never mix, so the legend stays true."""
    blocks = np.full(shape, packed(palette.background))
    most: Counts = np.zeros(blocks.size, np.uint64)  # the count of the layer that each block shows
    for layer in coloring.layers:
        if not layer.cells:
            continue
        counts = count(layer.cells)
        places = np.flatnonzero(live := counts.astype(np.bool_))
        found = (live if coloring.stacked else counts)[np.divmod(places, shape[1])]
        if found.dtype == np.object_:
            most = most.astype(np.object_, copy=False)
        wins = found > most[places]
        most[places[wins]] = found[wins]
        blocks.put(places[wins], packed(layer.color))
    return most.astype(np.bool_).reshape(shape), blocks


def packed(color: ColorType) -> np.uint32:
    channels = np.rint(np.multiply(to_rgba(color), 255)).astype(np.uint8)
    return np.uint32(channels.view(np.uint32)[0])


def _block_edges(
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


def _edges_without_slivers(edges: Edges) -> Edges:
    """A sliver is a block that the picture's edge cuts so short that it has no pixel."""
    wide = np.flatnonzero(np.diff(_snapped(edges)))
    return np.concatenate([edges[:1], edges[wide[1:]], edges[-1:]])


def _without_slivers(counts: Counts, edges: Edges) -> Counts:
    """Merges each column of slivers into the column beside it, so that its cells still show."""
    widths = np.diff(_snapped(edges))
    wide = np.flatnonzero(widths)
    for sliver in np.flatnonzero(widths == 0):
        beside = wide[np.abs(wide - sliver).argmin()]
        counts[:, beside] = np.maximum(counts[:, beside], counts[:, sliver])
    if wide[-1] - wide[0] + 1 == len(wide):
        return counts[:, wide[0] : wide[-1] + 1]  # without a copy
    return counts[:, wide]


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
        """Two of the four bytes at once: there is room between them for the products."""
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
    live: NDArray[np.bool_],
    blocks: Pixels,
    x_edges: Indices,
    y_edges: Indices,
    level: int,
    palette: Palette,
    is_shaded: bool,
) -> None:
    """Make lone blocks into dots, and a picture of nothing but hairlines into one of lines."""
    rows, columns = np.divmod(np.flatnonzero(live), live.shape[1])
    ys = (y_edges[rows] + y_edges[rows + 1]) // 2
    xs = (x_edges[columns] + x_edges[columns + 1]) // 2
    if level >= _FAR_LEVEL and len(rows) <= 3 * sum(live.shape):
        _stamp(pixels, xs, ys, _LINE_RADIUS * palette.pixels_per_point, blocks[rows, columns])
    # A block with nothing else within a twelfth of the picture's side becomes a dot. Far out, one
    # with nothing within a 64th becomes a smaller dot.
    for parts, points in [(12, _DOT_RADIUS)] + [(64, _LINE_RADIUS)] * (level >= _FAR_LEVEL):
        side, radius = max(8, max(live.shape) // parts), points * palette.pixels_per_point
        lone = (
            _neighbour_counts(rows // side, columns // side) <= 4
        )  # one object can straddle four blocks
        colors = palette.shade(np.ones(1)) if is_shaded else blocks[rows[lone], columns[lone]]
        _stamp(pixels, xs[lone], ys[lone], radius, colors)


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
