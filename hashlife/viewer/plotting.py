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

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box, enclosing, padded
from hashlife.base.integers import IntLike
from hashlife.base.limits import MAX_PICTURE_SIDE, MIN_SIDE_WITH_AXES
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.cells import as_cell
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.render import Raster, as_size
from hashlife.tree.tree import Cell
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage, resolves
from hashlife.viewer.camera import Extent, framing, showing, with_grid_edges
from hashlife.viewer.coloring import ColorBy, Colorer, Coloring
from hashlife.viewer.legend import LEGEND_INCHES, add_legend, make_room_for_legend
from hashlife.viewer.painting import shade_blocks
from hashlife.viewer.quadtree import QuadtreeOverlay
from hashlife.viewer.style import Style

PICTURE_FORMATS = ("png", "svg", "pdf")

Size = tuple[int, int]

BARE_DPI = 128  # a power of two divides a number of pixels exactly

_BARE_SIDE = 1024
_FILE_DPI = 150
_VECTOR_DPI = 300  # of the cells, in SVG and PDF


def plot(
    pattern: Pattern,
    region: Region | None = None,
    *,
    ax: Axes | None = None,
    origin: Sequence[IntLike] | None = None,
    color: ColorType | None = None,
    background: ColorType | None = None,
    cmap: Colormap | str | None = None,
    grid: bool = True,
    title: str | None = None,
    color_by: ColorBy | None = None,
    quadtree: bool = False,
    progress: Progress = None,
) -> Axes:
    """Draw the region, or else the whole pattern, on `ax` or in a new figure. Returns the axes.

    Close up, cells are squares of `color`. Far out, a pixel is shaded by its population, from a
    tint up to `color`, or through `cmap`. Every pan, zoom and resize draws again from the pattern.
    A pattern of many states takes its rule's colours. `color_by` is "object", "heading", "age" or
    "history", and adds a legend. `quadtree` outlines the tree's nodes, and tints equal ones alike.

    The cell (x, y) is centred at the data point (x, y) minus `origin`. That is (0, 0) unless floats
    can't resolve the region there; then it is the region's corner, and the axis labels say so.
    `background="none"` draws over what is there already, and `title=""` leaves the title out.
    """
    as_pattern(pattern)
    style = Style(color, background, cmap, grid, color_by)
    box = None if region is None else as_box(region)
    corner = None if origin is None else as_cell(origin)
    colorer = style.colorer()
    coloring = _coloring(pattern, box, colorer, progress)
    extent = _extent(pattern, box, coloring)
    if corner is not None and not resolves(extent, corner):
        raise ValueError("the origin is too far from the region for floats to tell its cells apart")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=natural_inches(extent, style), layout=_layout()).add_subplot()
    image = CellImage(ax, pattern, style)
    image.look_at(extent, corner or _origin(extent, box or pattern.box))
    _label(image, coloring, title)
    if colorer:
        color_all_after_pan(image, colorer)
    if quadtree:
        QuadtreeOverlay(image)
    return ax


def _coloring(
    pattern: Pattern, region: Box | None, colorer: Colorer | None, progress: Progress
) -> Coloring | None:
    if not colorer:
        return None
    with tracking(progress, "Colouring"):
        begin_part(0, 1)
        return colorer(pattern, region and to_be_colored(showing(region)))


def to_be_colored(view: Extent) -> Box:
    """The view's cells, and one more each way for the rounding of the axes' limits."""
    return padded(view.box, 1)


def color_all_after_pan(image: CellImage, colorer: Colorer) -> None:
    """Colours the whole pattern once the user pans or zooms out of the region that has colours."""

    def on_move(ax: Axes) -> None:
        region = image.coloring and image.coloring.region
        if region and enclosing([region, image.extent.box]) != region:
            image.coloring = colorer(image.pattern)
            if ax.get_legend():
                add_legend(ax, image.coloring)

    image.ax.callbacks.connect("xlim_changed", on_move)
    image.ax.callbacks.connect("ylim_changed", on_move)


def _label(image: CellImage, coloring: Coloring | None, title: str | None) -> None:
    """Gives the picture its title, and its colours with their legend."""
    text = labels.title(image.pattern) if title is None else title
    image.ax.set_title(text, fontsize="medium", **labels.plain_text())
    if coloring:
        image.coloring = coloring
        make_room_for_legend(image.ax)
        add_legend(image.ax, coloring)


def _origin(extent: Extent, box: Box | None) -> Cell:
    return (0, 0) if box is None or resolves(extent, (0, 0)) else (box.x, box.y)


def _all_of(pattern: Pattern, coloring: Coloring | None) -> Box | None:
    """The box of all that there is to see, which under "history" includes dead cells."""
    return with_grid_edges(coloring.cells.box if coloring else pattern.box, pattern.rule.grid)


def _extent(pattern: Pattern, region: Box | None, coloring: Coloring | None = None) -> Extent:
    return framing(_all_of(pattern, coloring)) if region is None else showing(region)


def _layout() -> ConstrainedLayoutEngine:
    return ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1, compress=True)


def natural_inches(extent: Extent, style: Style) -> tuple[float, float]:
    """The size of a figure that the extent fills, with its labels and any legend."""
    longer = max(extent.width, extent.height)
    side = float(min(2 + longer / 10, Fraction(6)))
    width, height = side * float(extent.width / longer), side * float(extent.height / longer)
    shrink = min(1, 5 / height)
    width, height = max(width * shrink + 1.1, 4 if longer < 100 else 6), height * shrink + 1.2
    return (width + LEGEND_INCHES, max(height, 3.2)) if style.color_by else (width, max(height, 2))


def notebook_png(shown: Pattern | Raster) -> bytes:
    return _pattern_png(shown) if isinstance(shown, Pattern) else _raster_png(shown)


def _pattern_png(pattern: Pattern) -> bytes:
    """The pattern's picture, made without pyplot, which would show it a second time."""
    figure = Figure(natural_inches(_extent(pattern, None), Style()), dpi=100, layout=_layout())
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


def as_picture_size(size: Sequence[IntLike], *, bare: bool = False) -> Size:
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


def picture(
    pattern: Pattern,
    region: Box | None,
    size: Size | None,
    style: Style,
    progress: Progress = None,
) -> Figure:
    """A figure of the region, with axes and a title."""
    coloring = _coloring(pattern, region, style.colorer(), progress)
    extent = _extent(pattern, region, coloring)
    inches = natural_inches(extent, style)
    figure = figure_of(size) if size else Figure(inches, _FILE_DPI)
    figure.set_layout_engine(_layout())
    image = CellImage(figure.add_subplot(), pattern, style)
    image.look_at(extent, _origin(extent, region or pattern.box))
    _label(image, coloring, None)
    return figure


def bare_picture(
    pattern: Pattern, region: Box | None, size: Size | None, style: Style, progress: Progress = None
) -> Figure:
    """A figure of nothing but the region's cells."""
    coloring = _coloring(pattern, region, style.colorer(), progress)
    box = region or _all_of(pattern, coloring) or Box(0, 0, 1, 1)
    size, extent = bare_view(box, size)
    figure = Figure(bare_inches(size), BARE_DPI)
    image = CellImage(figure.add_axes((0, 0, 1, 1)), pattern, replace(style, grid=False))
    make_bare(image)
    image.coloring, image.crop = coloring, box
    image.look_at(extent, (box.x, box.y))
    return figure


def bare_view(box: Box, size: Size | None) -> tuple[Size, Extent]:
    """The size and extent that centre the box, with each cell a whole number of pixels."""
    across, down = max(box.width, 1), max(box.height, 1)
    width, height = size or (_BARE_SIDE, _BARE_SIDE)
    zoom = min(Fraction(width, across), Fraction(height, down))
    zoom = Fraction(zoom // 1) or zoom
    used_width, used_height = -(-across * zoom // 1), -(-down * zoom // 1)
    width, height = size or (used_width, used_height)
    left, top = (width - used_width) // 2, (height - used_height) // 2
    extent = Extent(box.x - left / zoom, box.y - top / zoom, width / zoom, height / zoom)
    return (width, height), extent


def bare_inches(size: Size) -> tuple[float, float]:
    return size[0] / BARE_DPI, size[1] / BARE_DPI


def make_bare(image: CellImage) -> None:
    image.ax.set_axis_off()
    image.ax.set_aspect("auto")


def write_picture(figure: Figure, file: Path, format: str) -> None:
    size_in_pixels_is_fixed = format == "png" or not figure.axes[0].axison
    dpi = figure.dpi if size_in_pixels_is_fixed else max(figure.dpi, _VECTOR_DPI)
    with matplotlib.rc_context({"savefig.bbox": "standard", "svg.image_inline": True}):
        figure.savefig(data := io.BytesIO(), format=format, dpi=dpi)
    file.write_bytes(data.getbuffer())  # the PDF backend would hide the cause of a failed write
