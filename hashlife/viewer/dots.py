"""Making small and thin things large enough to see in a picture that is zoomed far out.

A speck is a group of touching blocks that is smaller than a dot. Either every speck of a picture is
replaced by a dot of one size, or none is. So equal objects are drawn alike, wherever they stand and
however the edges of the blocks cut them.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Pixels = NDArray[np.uint32]  # [row, column], each the four bytes of an RGBA colour
Indices = NDArray[np.intp]
Edges = NDArray[np.float64]  # of blocks along an axis, in pixels
Mask = NDArray[np.bool_]

_DOT_POINTS, _LINE_POINTS = 4.0, 1.5
_LEAST_DOT = 3  # pixels; where dots would have to be smaller, the blocks are left as they are
_MOST_INK = 0.06  # the share of a picture that dots may cover
_SPACING = 0.7  # a dot's diameter, as a share of the usual distance from a speck to its neighbour
_SPECK_PIXELS = 4  # the smallest object can lie across two blocks, each up to two pixels wide
_LONE_BLOCKS = 20  # a speck with nothing else within this distance is lone
_SAMPLE = 200  # groups that are looked at to see how crowded a picture is
_EXTRA_BLOCKS = 2  # how much larger than a dot a speck may be, to be drawn like its equals


class Canvas(NamedTuple):
    """The blocks of a picture, before they are stretched to pixels."""

    colors: Pixels
    x_edges: Edges
    y_edges: Edges
    pitches: tuple[float, float]  # the width and the height of a block, in pixels
    pixels_per_point: float

    @property
    def area(self) -> float:
        return float(self.x_edges[-1] * self.y_edges[-1])

    @property
    def usual_dot(self) -> float:
        return max(_DOT_POINTS * self.pixels_per_point, _LEAST_DOT)


class Discs(NamedTuple):
    """Discs of one size to paint over a picture, and the blocks that they replace."""

    xs: Edges
    ys: Edges
    colors: Pixels
    diameter: int
    replaced: tuple[Indices, Indices] | None = None

    def paint(self, pixels: Pixels) -> None:
        """A disc is whole even at the picture's edge. Where two overlap, the nearer one shows."""
        (height, width), size = pixels.shape, min(self.diameter, *pixels.shape)
        lefts = (self.xs - size / 2 + 0.5).astype(np.intp).clip(0, width - size)
        tops = (self.ys - size / 2 + 0.5).astype(np.intp).clip(0, height - size)
        distances = np.hypot(*(np.indices((size, size)) - (size - 1) / 2)).ravel()
        for place in np.argsort(-distances):
            if distances[place] <= size / 2:
                pixels[tops + place // size, lefts + place % size] = self.colors


def discs_for(
    canvas: Canvas, live: Mask, dot: int | None, is_far: bool, dot_color: Pixels | None
) -> list[Discs]:
    """The discs that make the live blocks easy to see, in the order in which to paint them.

    Given a `dot`, nothing alive is left smaller than so many pixels. Otherwise specks become dots
    if there is room, and if the view `is_far`, a picture of nothing but hairlines gets thick lines.
    With no `dot_color`, a dot has the colour of its speck.
    """
    if dot is not None and dot <= min(canvas.pitches):
        return []
    dots = _dots(canvas, live, dot, dot_color)
    if dot is None and not (is_far and np.count_nonzero(live) <= 3 * sum(live.shape)):
        return dots
    padded = np.pad(live, 1)
    outline = live & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])
    if dots:
        outline[dots[0].replaced] = False
    rows, columns = _where(outline)
    xs, ys = _middles(canvas.x_edges, columns, columns), _middles(canvas.y_edges, rows, rows)
    thickness = dot or max(round(_LINE_POINTS * canvas.pixels_per_point), _LEAST_DOT)
    return [Discs(xs, ys, canvas.colors[rows, columns], thickness), *dots]


class _Specks(NamedTuple):
    """The first block of each speck, and two masks of the blocks that are centred on it."""

    rows: Indices
    columns: Indices
    own: Mask  # [row, column, speck]
    live: Mask


def _dots(canvas: Canvas, live: Mask, dot: int | None, color: Pixels | None) -> list[Discs]:
    """A dot for each speck, or nothing if the picture has no specks or no room for dots."""
    # Each group has a first block, with no live block left of it or in the row above it.
    padded = np.pad(live, 1)
    before = padded[1:-1, :-2] | padded[:-2, :-2] | padded[:-2, 1:-1] | padded[:-2, 2:]
    rows, columns = _where(live & ~before)
    if len(rows) * canvas.usual_dot**2 > canvas.area:
        return []
    diameter = dot or _room_for_dots(canvas, live, rows, columns)
    if not diameter or not (specks := _find_specks(canvas, live, rows, columns, dot)):
        return []
    colors = canvas.colors[specks.rows, specks.columns] if color is None else color
    rows, columns = specks.rows - len(specks.own) // 2, specks.columns - len(specks.own) // 2
    (top, bottom), (left, right) = _ends(specks.own.max(axis=1)), _ends(specks.own.max(axis=0))
    xs = _middles(canvas.x_edges, columns + left, columns + right)
    ys = _middles(canvas.y_edges, rows + top, rows + bottom)
    down, across, speck = np.nonzero(specks.own)
    return [Discs(xs, ys, colors, diameter, (rows[speck] + down, columns[speck] + across))]


def _room_for_dots(canvas: Canvas, live: Mask, rows: Indices, columns: Indices) -> int:
    """The diameter at which most dots stand clear of their neighbours, or 0 if there is none."""
    step = len(rows) // _SAMPLE + 1
    if not (specks := _find_specks(canvas, live, rows[::step], columns[::step], None)):
        return _LEAST_DOT if _has_lone_speck(live, rows, columns) else 0
    count, reach = len(specks.rows), len(specks.own) // 2
    distances = np.hypot(*(np.indices(specks.own.shape[:2]) - reach))
    nearest = np.where(specks.live & ~specks.own, distances[..., None], np.inf).min(axis=(0, 1))
    clear = _SPACING * np.sort(nearest)[count // 2] * max(canvas.pitches)
    # A glider far from everything would be overlooked, so it is worth crowding the other dots.
    if clear < _LEAST_DOT and _has_lone_speck(live, rows, columns):
        clear = _LEAST_DOT
    affordable = math.sqrt(_MOST_INK * canvas.area / (count * step))
    diameter = round(min(canvas.usual_dot, clear, affordable))
    return diameter if diameter >= _LEAST_DOT else 0


def _has_lone_speck(live: Mask, rows: Indices, columns: Indices) -> bool:
    # Only a group that has a square of a coarse grid to itself can be lone.
    squares = rows // _LONE_BLOCKS * live.shape[1] + columns // _LONE_BLOCKS
    is_alone = np.bincount(squares)[squares] == 1
    for row, column in zip(rows[is_alone], columns[is_alone], strict=True):
        top, left = max(row - _LONE_BLOCKS, 0), max(column - _LONE_BLOCKS, 0)
        if np.count_nonzero(live[top : row + _LONE_BLOCKS, left : column + _LONE_BLOCKS]) <= 4:
            return True
    return False


def _find_specks(
    canvas: Canvas, live: Mask, rows: Indices, columns: Indices, dot: int | None
) -> _Specks | None:
    """Of the groups that have these first blocks, those that are no larger than a dot."""
    pixels = min(dot or canvas.usual_dot, canvas.usual_dot)
    widest = int(max(pixels, _SPECK_PIXELS) / max(canvas.pitches))
    if not (widest and len(rows)):
        return None
    reach = widest + _EXTRA_BLOCKS + 1

    # These are [row, column, group]: the blocks round each first block, and those that join it.
    around = sliding_window_view(np.pad(live, reach), (2 * reach + 1,) * 2)[rows, columns]
    around = np.ascontiguousarray(around.transpose(1, 2, 0))
    group = np.zeros_like(around)
    group[reach, reach] = True
    for _ in range(reach + 1):
        earlier, group = group, _grown(group) & around
    (top, bottom), (left, right) = _ends(group.max(axis=1)), _ends(group.max(axis=0))
    is_whole = (group == earlier).all(axis=(0, 1))
    spans = np.where(is_whole, np.maximum(bottom - top, right - left) + 1, np.inf)

    # Copies of one object can differ by a block in span. So the line between specks and larger
    # things is drawn, if possible, at a span that nothing in the picture has.
    widest = next((span for span in range(widest, reach) if span + 1 not in spans), widest)
    is_speck = spans <= widest
    if not is_speck.any():
        return None
    return _Specks(rows[is_speck], columns[is_speck], group[..., is_speck], around[..., is_speck])


def _grown(mask: Mask) -> Mask:
    """The blocks of the mask and their eight neighbours."""
    taller = mask.copy()
    taller[1:] |= mask[:-1]
    taller[:-1] |= mask[1:]
    grown = taller.copy()
    grown[:, 1:] |= taller[:, :-1]
    grown[:, :-1] |= taller[:, 1:]
    return grown


def _ends(mask: Mask) -> tuple[Indices, Indices]:
    """For each column of the mask, its first and last true row."""
    return mask.argmax(axis=0), len(mask) - 1 - mask[::-1].argmax(axis=0)


def _where(mask: Mask) -> tuple[Indices, Indices]:
    return np.divmod(np.flatnonzero(mask), mask.shape[1])  # many times quicker than np.nonzero


def _middles(edges: Edges, first: Indices, last: Indices) -> Edges:
    return (edges[first] + edges[last + 1]) / 2
