"""Still pictures: on axes, in a notebook, and in a file."""

import io
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.typing import ColorType

from hashlife.base.geometry import Region, as_box, as_cell
from hashlife.base.integers import IntLike
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.render import Raster
from hashlife.tree.tree import Cell
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage
from hashlife.viewer.camera import resolves
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.figures import FigureMaker, new_image, pyplot_figure
from hashlife.viewer.framing import Framing
from hashlife.viewer.legend import add_legend
from hashlife.viewer.painting import GREY
from hashlife.viewer.quadtree import QuadtreeOverlay
from hashlife.viewer.style import Style

PICTURE_FORMATS = ("png", "svg", "pdf")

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
    framing = Framing(None if region is None else as_box(region))
    style = Style(color, background, cmap, grid, color_by)
    corner = None if origin is None else as_cell(origin)
    image = _draw(as_pattern(pattern), framing, style, ax or pyplot_figure, progress, corner)
    if title is not None:
        image.ax.title.set_text(title)
    if quadtree:
        QuadtreeOverlay(image)
    return image.ax


def picture(pattern: Pattern, framing: Framing, style: Style, progress: Progress = None) -> Figure:
    """A figure to be saved, which pyplot knows nothing of."""
    return _draw(pattern, framing, style, partial(Figure, dpi=_FILE_DPI), progress).whole_figure


def _draw(
    pattern: Pattern,
    framing: Framing,
    style: Style,
    where: Axes | FigureMaker,
    progress: Progress = None,
    origin: Cell | None = None,
) -> CellImage:
    """Draws on the given axes, or in a new figure that is made only once the work is done."""
    coloring = None
    if colorer := style.colorer():
        with tracking(progress, "Colouring"):
            begin_part(0, 1)
            coloring = colorer(pattern, framing.cells_to_color)
    # Under "history" there are dead cells to see too.
    view = framing.view((coloring.cells if coloring else pattern).box, pattern.rule.grid)
    if origin and not resolves(view.extent, origin):
        raise ValueError("the origin is too far from the region for floats to tell its cells apart")
    image = new_image(where, pattern, view._replace(origin=origin or view.origin), framing, style)
    image.colorer, image.coloring = colorer, coloring
    if not framing.bare:
        image.ax.set_title(labels.title(pattern), fontsize="medium", **labels.plain_text())
        if coloring:
            add_legend(image.ax, coloring)
    return image


def notebook_png(shown: Pattern | Raster) -> bytes:
    """The picture that a notebook shows for a value. A pyplot figure would be shown twice."""
    png = io.BytesIO()
    if isinstance(shown, Pattern):
        figure = _draw(shown, Framing(), Style(), partial(Figure, dpi=100)).whole_figure
        figure.savefig(png, format="png", dpi="figure", bbox_inches="tight")
    else:
        density = shown.density if shown.counts.size else np.zeros((1, 1))
        times = max(1, 256 // max(density.shape))  # a raster of few pixels is enlarged
        shades = np.ma.masked_equal(np.sqrt(density).repeat(times, 0).repeat(times, 1), 0)
        cmap = Style().colormap().with_extremes(bad=GREY)
        imsave(png, shades, vmin=0, cmap=cmap, format="png", origin="upper")
    return png.getvalue()


def write_picture(figure: Figure, file: Path, format: str) -> None:
    size_in_pixels_is_fixed = format == "png" or not figure.axes[0].axison
    dpi = figure.dpi if size_in_pixels_is_fixed else max(figure.dpi, _VECTOR_DPI)
    with matplotlib.rc_context({"savefig.bbox": "standard", "svg.image_inline": True}):
        figure.savefig(data := io.BytesIO(), format=format, dpi=dpi)
    file.write_bytes(data.getbuffer())  # the PDF backend would hide the cause of a failed write
