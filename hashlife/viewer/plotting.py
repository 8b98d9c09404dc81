"""Still pictures: on axes, in a notebook, and in a file."""

import io
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.typing import ColorType

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.files import FilePath
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import Whole
from hashlife.base.limits import MAX_PICTURE_SIDE, MIN_SIDE_WITH_AXES
from hashlife.pattern.pattern import Pattern, _as_cell, as_pattern, from_tree
from hashlife.render import Raster, as_size, cut_out
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage, Style, resolves
from hashlife.viewer.camera import Extent, framing, showing
from hashlife.viewer.painting import GREEN, GREY, shade_blocks

PICTURE_FORMATS = ("png", "svg", "pdf")

Size = tuple[int, int]

_BARE_SIDE = 1024
_FILE_DPI = 150
_VECTOR_DPI = 300  # of the cells, in SVG and PDF


def plot(
    pattern: Pattern,
    region: Region | None = None,
    *,
    ax: Axes | None = None,
    origin: Sequence[Whole] | None = None,
    color: ColorType = GREEN,
    background: ColorType = GREY,
    cmap: Colormap | str | None = None,
    grid: bool = True,
    title: str | None = None,
) -> Axes:
    """Draw the region, or else the whole pattern, on `ax` or in a new figure. Returns the axes.

    Close up, cells are squares of `color`. Far out, a pixel is shaded by its population, from a
    tint up to `color`, or through `cmap`. Every pan, zoom and resize draws again from the pattern.

    The cell (x, y) is centred at the data point (x, y) minus `origin`. That is (0, 0) unless floats
    can't resolve the region there; then it is the region's corner, and the axis labels say so.
    `background="none"` draws over what is there already, and `title=""` leaves the title out.
    """
    box = as_pattern(pattern).box if region is None else as_box(region)
    extent = _extent(pattern, region)
    if origin is None:
        corner = (0, 0) if box is None or resolves(extent, (0, 0)) else (box.x, box.y)
    elif not resolves(extent, corner := _as_cell(origin)):
        raise ValueError("the origin is too far from the region for floats to tell its cells apart")
    style = Style(color, background, cmap, grid)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=natural_inches(extent), layout=_layout()).add_subplot()
    CellImage(ax, pattern, style).look_at(extent, corner)
    text = labels.title(pattern) if title is None else title
    ax.set_title(text, fontsize="medium", **labels.plain_text())
    return ax


def _extent(pattern: Pattern, region: Region | None) -> Extent:
    box = as_pattern(pattern).box
    return framing(box) if region is None else showing(as_box(region))


def _layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1, compress=True)


def natural_inches(extent: Extent) -> tuple[float, float]:
    """The size of a figure that the extent fills, with its labels."""
    longer = max(extent.width, extent.height)
    side = float(min(2 + longer / 10, Fraction(6)))
    width, height = side * float(extent.width / longer), side * float(extent.height / longer)
    shrink = min(1, 5 / height)
    return max(width * shrink + 1.1, 4 if longer < 100 else 6), max(height * shrink + 1.2, 2)


def notebook_png(shown: Pattern | Raster) -> bytes:
    return _pattern_png(shown) if isinstance(shown, Pattern) else _raster_png(shown)


def _pattern_png(pattern: Pattern) -> bytes:
    """The pattern's picture, made without pyplot, which would show it a second time."""
    figure = Figure(natural_inches(framing(pattern.box)), dpi=100, layout=_layout())
    plot(pattern, ax=figure.add_subplot())
    figure.savefig(png := io.BytesIO(), format="png", dpi="figure", bbox_inches="tight")
    return png.getvalue()


def _raster_png(raster: Raster) -> bytes:
    """The raster's pixels, enlarged if they are few."""
    counts = raster.counts if raster.counts.size else np.zeros((1, 1), np.uint64)
    palette = CellImage(Figure().add_subplot(), Pattern(), Style()).palette(1)
    times = max(1, 256 // max(counts.shape))
    pixels = shade_blocks(counts, palette).repeat(times, axis=0).repeat(times, axis=1)
    rgba = pixels.view(np.uint8).reshape(*pixels.shape, 4)
    imsave(png := io.BytesIO(), rgba, format="png", origin="upper")
    return png.getvalue()


def format_of(path: FilePath, formats: Sequence[str]) -> str:
    """The format that a file's extension names, which must be one of these."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in formats:
        *others, last = (f".{known}" for known in formats)
        raise FormatError(f"{path}: the name must end in {', '.join(others)} or {last}")
    return extension


def as_picture_size(size: Sequence[Whole], *, bare: bool = False) -> Size:
    width, height = as_size(size)
    if max(width, height) > MAX_PICTURE_SIDE:
        raise LimitError(f"the limit for a picture's side is {MAX_PICTURE_SIDE:,} pixels")
    if not bare and min(width, height) < MIN_SIDE_WITH_AXES:
        raise ValueError(
            f"a picture with axes is at least {MIN_SIDE_WITH_AXES} pixels each way, "
            f"not {width} by {height}"
        )
    return width, height


def figure_of(size: Size) -> Figure:
    """A figure of just so many pixels, whose text is in proportion to it."""
    width, height = size
    dpi = max(36, min(width // 7, height // 4))
    return Figure(((width + 1e-6) / dpi, (height + 1e-6) / dpi), dpi)  # sizes are rounded down


def picture(pattern: Pattern, region: Box | None, size: Size | None, style: Style) -> Figure:
    """A figure of the region, with axes and a title."""
    figure = (
        figure_of(size) if size else Figure(natural_inches(_extent(pattern, region)), _FILE_DPI)
    )
    figure.set_layout_engine(_layout())
    plot(pattern, region, ax=figure.add_subplot(), **vars(style))
    return figure


def bare_picture(pattern: Pattern, region: Box | None, size: Size | None, style: Style) -> Figure:
    """A figure of nothing but the region's cells, centred, each a whole number of pixels."""
    box = region or pattern.box or Box(0, 0, 1, 1)
    across, down = max(box.width, 1), max(box.height, 1)
    width, height = size or (_BARE_SIDE, _BARE_SIDE)
    zoom = min(Fraction(width, across), Fraction(height, down))
    zoom = Fraction(zoom // 1) or zoom
    used_width, used_height = -(-across * zoom // 1), -(-down * zoom // 1)
    width, height = size or (used_width, used_height)
    left, top = (width - used_width) // 2, (height - used_height) // 2
    extent = Extent(box.x - left / zoom, box.y - top / zoom, width / zoom, height / zoom)

    figure = Figure((width / 128, height / 128), dpi=128)  # a power of two divides exactly
    ax = figure.add_axes((0, 0, 1, 1))
    cells = from_tree(cut_out(pattern._tree, box))
    CellImage(ax, cells, replace(style, grid=False)).look_at(extent, (box.x, box.y))
    ax.set_axis_off()
    ax.set_aspect("auto")
    return figure


def write_picture(figure: Figure, file: Path, format: str) -> None:
    size_in_pixels_is_fixed = format == "png" or not figure.axes[0].axison
    dpi = figure.dpi if size_in_pixels_is_fixed else max(figure.dpi, _VECTOR_DPI)
    with matplotlib.rc_context({"savefig.bbox": "standard", "svg.image_inline": True}):
        figure.savefig(data := io.BytesIO(), format=format, dpi=dpi)
    file.write_bytes(data.getbuffer())  # the PDF backend would hide the cause of a failed write
