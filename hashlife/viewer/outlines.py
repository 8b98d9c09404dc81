"""Boxes marked on a painted picture: the edge of a bounded grid, and the window's selection."""

import math
from fractions import Fraction

import numpy as np
from matplotlib.colors import to_rgba
from numpy.typing import NDArray

from hashlife.base.geometry import Box
from hashlife.viewer.camera import Extent
from hashlife.viewer.painting import Palette, Pixels, grid_line_color, packed

OUTSIDE = (0.62, 0.63, 0.66, 1.0)
_TINT = 0.2  # how much of its colour a highlighted box takes on
LINE_POINTS = 1.3


def is_dark(palette: Palette) -> bool:
    red, green, blue, alpha = to_rgba(palette.background)
    return alpha > 0 and red + green + blue < 1.5


def edge_color(palette: Palette) -> str:
    return "white" if is_dark(palette) else "0.15"


def mark_grid_edge(pixels: Pixels, extent: Extent, inside: Box, palette: Palette) -> None:
    """Greys what lies outside the box, and draws a line round it. No live cell is covered."""
    is_dead = (pixels == packed(palette.background)) | (pixels == packed(grid_line_color(palette)))
    thickness = max(1, round(LINE_POINTS * palette.pixels_per_point))
    outside = is_dead & ~_mask(pixels, extent, inside, 0)
    if to_rgba(palette.background)[3]:
        pixels[outside] = packed(OUTSIDE)
    pixels[outside & _mask(pixels, extent, inside, thickness)] = packed(edge_color(palette))


def highlight(pixels: Pixels, extent: Extent, box: Box, color: str, palette: Palette) -> None:
    """Tints the box and draws a line round it, so that it shows however small or large it is."""
    thickness = max(1, round(LINE_POINTS * palette.pixels_per_point))
    inner = _slices(pixels, extent, box, 0)
    channels = pixels[inner].copy().view(np.uint8)
    tint = np.tile(np.multiply(to_rgba(color), 255 * _TINT), channels.shape[1] // 4)
    # In 256ths, as whole numbers are several times quicker than floats here.
    mixed = (channels * np.uint16(256 * (1 - _TINT)) >> 8).astype(np.uint8) + tint.astype(np.uint8)
    pixels[_slices(pixels, extent, box, thickness)] = packed(color)
    pixels[inner] = mixed.view(np.uint32) | packed("black")  # black sets just the alpha


def _mask(pixels: Pixels, extent: Extent, box: Box, margin: int) -> NDArray[np.bool_]:
    mask = np.zeros(pixels.shape, np.bool_)
    mask[_slices(pixels, extent, box, margin)] = True
    return mask


def _slices(pixels: Pixels, extent: Extent, box: Box, margin: int) -> tuple[slice, slice]:
    """The rows and columns that show the box, and so many more on each side."""
    height, width = pixels.shape
    return (
        _span(box.y - extent.y, box.height, height / extent.height, height, margin),
        _span(box.x - extent.x, box.width, width / extent.width, width, margin),
    )


def _span(start: Fraction, cells: int, pixels_per_cell: Fraction, most: int, margin: int) -> slice:
    half = Fraction(1, 2)
    first = math.floor(start * pixels_per_cell + half)
    end = max(math.floor((start + cells) * pixels_per_cell + half), first + 1)
    return slice(min(max(first - margin, 0), most), min(max(end + margin, 0), most))
