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

from hashlife.base.geometry import Region, as_cell
from hashlife.base.integers import IntLike
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.render import Raster
from hashlife.tree.tree import Cell
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage
from hashlife.viewer.camera import resolves
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.figures import (
    FigureMaker,
    axes_or_pyplot,
    grow_round_axes,
    new_image,
    title_inches,
)
from hashlife.viewer.framing import Aspect, Framing, as_framing
from hashlife.viewer.legend import add_legend
from hashlife.viewer.painting import GREY
from hashlife.viewer.projection import turn
from hashlife.viewer.quadtree import QuadtreeOverlay
from hashlife.viewer.style import Style

PICTURE_FORMATS = ("png", "svg", "pdf")

_FILE_DPI = 150
_LARGE_PIXELS = 2000  # a figure with a longer side needs no finer image than its own dpi gives
_VECTOR_DPI = 288  # of cells that are too small to be shapes in SVG and PDF


def plot(
    pattern: Pattern,
    region: Region | None = None,
    *,
    ax: Axes | None = None,
    origin: Sequence[IntLike] | None = None,
    color: ColorType | None = None,
    background: ColorType | None = None,
    cmap: Colormap | str | None = None,
    grid: bool | None = None,
    title: str | None = None,
    color_by: ColorBy | None = None,
    quadtree: bool = False,
    bare: bool = False,
    margin: IntLike | None = None,
    cell_size: IntLike | None = None,
    rotate: int = 0,
    dot: IntLike | None = None,
    aspect: Aspect = "equal",
    progress: Progress = None,
) -> Axes:
    """Draw the region, or else the whole pattern, on `ax` or in a new figure. Returns the axes.

    Close up, cells are squares of `color`. Far out, a pixel is shaded by its population, from a
    tint up to `color`, or through `cmap`. Every pan, zoom and resize draws again from the pattern.
    A pattern of many states takes its rule's colours. `color_by` is "object", "heading", "age" or
    "history", and adds a legend. `quadtree` outlines the tree's nodes, and tints equal ones alike.

    `bare` leaves only the cells, `margin` is the number of cells to show round the pattern, and
    `cell_size` makes each cell so many pixels wide. `rotate=45` turns the picture clockwise,
    `aspect="auto"` stretches it to fill the axes, and nothing alive is under `dot` pixels across.

    The cell (x, y) is centred at the data point (x, y) minus `origin`. That is (0, 0) unless floats
    can't resolve the region there; then it is the region's corner, and the axis labels say so.
    `background="none"` draws over what is there already, and `title=""` leaves the title out.
    """
    framing = as_framing(
        region,
        bare=bare,
        margin=margin,
        cell_size=cell_size,
        title=title,
        rotate=rotate,
        aspect=aspect,
    )
    style = Style(color, background, cmap, bool(grid) if bare else grid, color_by, dot)
    if quadtree and (framing.is_turned or framing.is_stretched):
        raise ValueError("the quadtree is drawn only on a picture that is not turned or stretched")
    corner = None if origin is None else as_cell(origin)
    if corner and framing.is_turned:
        corner = turn(*corner)
    where = axes_or_pyplot(ax, framing)
    image = _draw(as_pattern(pattern), framing, style, where, progress, corner)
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
    colorer = style.colorer()
    with tracking(progress, "Colouring" if colorer else "Framing"):
        begin_part(0, 1)
        coloring = colorer(pattern, framing.cells_to_color) if colorer else None
        box = framing.box_of(coloring.cells if coloring else style.drawn_cells(pattern))
    view = framing.view(framing.box([box], pattern.rule.grid))
    if origin and not resolves(view.extent, origin):
        raise ValueError("the origin is too far from the region for floats to tell its cells apart")
    image = new_image(where, pattern, view._replace(origin=origin or view.origin), framing, style)
    image.colorer, image.coloring = colorer, coloring
    inches = title_inches(image, view, framing)
    if framing.title is not None:
        # On the user's own axes, the user knows best how much room there is.
        _set_title(image.ax, labels.wrapped(framing.title, 1000 if where is image.ax else inches))
    elif not framing.bare:
        _keep_title_true(image, inches)
    if coloring and not framing.bare:
        add_legend(image.ax, coloring)
    if where is not image.ax:
        grow_round_axes(image, view, framing)
        if framing.bare and not image.palette(1).is_opaque:
            image.whole_figure.set_facecolor("none")
    return image


def _set_title(ax: Axes, text: str) -> None:
    ax.set_title(text, fontsize="medium", **labels.plain_text())


def _keep_title_true(image: CellImage, inches: float) -> None:
    """Sets the usual title. Its count of cells in view follows a pan, until it is replaced."""

    def title() -> str:
        figures = labels.figures(image.pattern, image.population_in_view())
        return labels.title(labels.heading(image.pattern), figures, inches)

    _set_title(image.ax, ours := title())

    def update(ax: Axes) -> None:
        nonlocal ours
        if ax.get_title() == ours:
            ax.title.set_text(ours := title())

    image.ax.callbacks.connect("xlim_changed", update)
    image.ax.callbacks.connect("ylim_changed", update)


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
    is_fine_enough = format == "png" or max(figure.bbox.size) > _LARGE_PIXELS
    dpi = figure.dpi if is_fine_enough else max(figure.dpi, _VECTOR_DPI)
    with matplotlib.rc_context({"savefig.bbox": "standard", "svg.image_inline": True}):
        figure.savefig(data := io.BytesIO(), format=format, dpi=dpi)
    file.write_bytes(data.getbuffer())  # the PDF backend would hide the cause of a failed write
