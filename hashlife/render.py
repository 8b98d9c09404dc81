"""From a tree to pixels: exact counts of live cells, at any scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import IntLike, abbreviated, as_integer
from hashlife.base.limits import MAX_PIXELS
from hashlife.base.progress import Progress, report_done, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.tree.tree import Tree, level_for

Counts = NDArray[Any]  # of uint64, or of Python integers where uint64 would overflow

_BATCH = 1024  # the side of a square of pixels that is counted at once, between checks for Ctrl-C


@dataclass(frozen=True, eq=False, repr=False)
class Raster:
    """A region as pixels, each `scale` cells a side, which together cover `region`.

    `counts[row, column]` is the exact number of live cells in a pixel. The counts are `uint64`, or
    Python integers if their total is too large for that, so that every sum of them is exact.
    """

    counts: Counts
    scale: int
    region: Box

    __module__ = "hashlife"

    @cached_property
    def density(self) -> NDArray[np.float64]:
        """The share of each pixel that is alive, from 0 to 1. It is 0 only where no cell is."""
        density = np.zeros(self.counts.shape)
        live = self.counts.astype(np.bool_)
        density[live] = shares(self.counts[live], self.scale**2)
        return density

    def __repr__(self) -> str:
        rows, columns = self.counts.shape
        x, y, scale = map(abbreviated, (self.region.x, self.region.y, self.scale))
        return f"<Raster: {columns} by {rows} pixels at ({x}, {y}), scale {scale}>"

    def _repr_png_(self) -> bytes:
        return bytes(import_module("hashlife.viewer.plotting").notebook_png(self))


def raster(
    pattern: Pattern,
    region: Region | None = None,
    *,
    size: Sequence[IntLike] = (1024, 1024),
    progress: Progress = None,
) -> Raster:
    """The live cells of the region, or else of the pattern's box, counted by pixel.

    The scale is the least power of two at which the region fits `size`, a (width, height). Pixels
    start at the region's corner. The last ones may reach past it, but count only cells inside it.
    The cost follows the pixels and the distinct nodes, never the area.

    >>> glider = Pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
    >>> raster(glider, size=(2, 2)).counts.tolist()
    [[1, 1], [2, 1]]
    """
    tree = as_pattern(pattern)._tree
    box = tree.bounds if region is None else as_box(region)
    most_columns, most_rows = as_size(size)
    least_scale = max(1, -(-box.width // most_columns), -(-box.height // most_rows))
    level = (least_scale - 1).bit_length()
    columns, rows = -(-box.width >> level), -(-box.height >> level)
    covered = Box(box.x, box.y, columns << level, rows << level)
    with tracking(progress, "Counting"):
        cells = Tree(tree.crop(box).square(box.x, box.y, level_for(max(box[2:]))), box.x, box.y)
        counts = count_blocks(cells, covered, level)
    if cells.population >= 1 << 64:  # NumPy's sum of uint64 would wrap
        counts = counts.astype(np.object_, copy=False)
    return Raster(counts, 1 << level, covered)


def count_blocks(tree: Tree, box: Box, level: int) -> Counts:
    """The live cells in each block of 2^level cells a side. The box is made of whole blocks."""
    rows, columns = box.height >> level, box.width >> level
    counts: Counts = np.zeros((rows, columns), np.uint64)
    with tracking():
        for row in range(0, rows, _BATCH):
            for column in range(0, columns, _BATCH):
                height, width = min(_BATCH, rows - row), min(_BATCH, columns - column)
                x, y = box.x + (column << level), box.y + (row << level)
                batch = tree.count_blocks(x, y, level, width, height)
                if batch.dtype == np.object_:
                    counts = counts.astype(np.object_, copy=False)
                counts[row : row + height, column : column + width] = batch
                report_done((row * columns + (column + width) * height) / counts.size)
    return counts


def shares(counts: Counts, total: int) -> NDArray[np.float64]:
    """A row of positive counts divided by `total`, but never rounded down to 0."""
    if counts.dtype != np.object_ and total.bit_length() < 1000:
        return np.asarray(counts / float(total))
    # Python divides integers of any length without overflow.
    quotients = np.array([count / total for count in counts.tolist()], np.float64)
    return np.maximum(quotients, np.finfo(np.float64).smallest_normal)


def as_size(size: Sequence[IntLike]) -> tuple[int, int]:
    """The (width, height) of an image, checked."""
    try:
        width, height = size
    except (TypeError, ValueError) as error:
        raise type(error)("a size is two whole numbers of pixels: (width, height)") from None
    width, height = as_integer(width, "the width"), as_integer(height, "the height")
    shown = f"{abbreviated(width)} by {abbreviated(height)}"
    if min(width, height) < 1:
        raise ValueError(f"a size is at least 1 by 1 pixels, not {shown}")
    if width * height > MAX_PIXELS:
        raise LimitError(f"an image of {shown} is past the limit of {MAX_PIXELS:,} pixels")
    return width, height
