"""Making a matplotlib figure of the right size for a view."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from hashlife.pattern.pattern import Pattern
from hashlife.viewer.artist import CellImage
from hashlife.viewer.framing import PIXEL_DPI, Framing, Size, View, check_size
from hashlife.viewer.legend import LEGEND_HEIGHT_INCHES, LEGEND_INCHES, make_room_for_legend
from hashlife.viewer.style import Style

FigureMaker = Callable[..., Figure]  # `Figure` or `pyplot.figure`, given `figsize` and maybe `dpi`

_READABLE_DPI = 88  # at which ordinary text is 12 pixels high
_PADDING = 6  # pixels round the outermost text


def pyplot_figure(**options: Any) -> Figure:
    from matplotlib import pyplot  # importing it chooses a backend, which a file doesn't need

    return pyplot.figure(**options)


def axes_or_pyplot(ax: Axes | None, framing: Framing) -> Axes | FigureMaker:
    if ax and framing.cell_size:
        raise ValueError("the cell size decides the figure's size, so it can't be given with ax")
    return ax or pyplot_figure


def close_if_inline(figure: Figure) -> None:
    """Keeps a notebook from showing the figure at the end of the cell, as it does all open ones."""
    if figure.canvas.manager and "inline" in matplotlib.get_backend():
        from matplotlib import pyplot

        pyplot.close(figure)


def new_image(
    where: Axes | FigureMaker, pattern: Pattern, view: View, framing: Framing, style: Style
) -> CellImage:
    """The view of the pattern, on the given axes or in a new figure, with room for any legend."""
    ax = where if isinstance(where, Axes) else _new_axes(where, view, framing, style)
    image = CellImage(ax, pattern, style)
    image.crop, image.is_turned = view.crop, framing.is_turned
    image.look_at(view.extent, view.origin)
    if framing.is_stretched:
        ax.set_aspect("auto")
    if framing.bare:
        ax.set_axis_off()
    elif style.color_by and (ax is where or not (view.pixels or view.steady)):
        make_room_for_legend(ax)
    return image


def _new_axes(make_figure: FigureMaker, view: View, framing: Framing, style: Style) -> Axes:
    if view.pixels:
        figure = figure_of(make_figure, framing.size or view.pixels)
        return axes_at(figure, 0, 0, view.pixels)
    if size := framing.size:
        figure = figure_of(make_figure, size, _dpi_for(size, style))
    else:
        figure = make_figure(figsize=_natural_inches(view, framing, style))
    if view.steady:  # `place_steadily` takes the place of a layout engine
        figure.set_layout_engine("none")
        return figure.add_axes((0, 0, 1, 1))
    figure.set_layout_engine(ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1, compress=True))
    return figure.add_subplot()


def figure_of(make_figure: FigureMaker, size: Size, dpi: int = PIXEL_DPI) -> Figure:
    """A figure of just so many pixels."""
    return make_figure(figsize=_inches(size, dpi), dpi=dpi, layout="none")


def axes_at(figure: Figure, left: int, bottom: int, size: Size) -> Axes:
    """Axes of just so many pixels."""
    return figure.add_axes(_shares(figure, left, bottom, size))


def _shares(
    figure: Figure, left: int, bottom: int, size: Size
) -> tuple[float, float, float, float]:
    width, height = figure.canvas.get_width_height(physical=True)
    scale = figure.canvas.device_pixel_ratio  # a sharp screen has more pixels than were asked for
    across, down = scale / width, scale / height
    return left * across, bottom * down, size[0] * across, size[1] * down


def _inches(size: Size, dpi: float) -> tuple[float, float]:
    # matplotlib rounds a figure's pixels down, so the inches must not fall a hair short.
    return (size[0] + 1e-6) / dpi, (size[1] + 1e-6) / dpi


def _dpi_for(size: Size, style: Style) -> int:
    """Text grows with a large picture. In a small one it stays readable for as long as it fits."""
    width, height = size
    least_inches = (2.6 + LEGEND_INCHES, LEGEND_HEIGHT_INCHES) if style.color_by else (2.6, 2.4)
    fitting = min(width / least_inches[0], height / least_inches[1])
    return int(max(min(width // 7, height // 4), min(fitting, _READABLE_DPI)))


def _natural_inches(view: View, framing: Framing, style: Style) -> tuple[float, float]:
    """The size of a figure that the view fills, with its labels and any legend."""
    longer = max(view.extent[2:])
    side = float(min(2 + longer / 10, Fraction(6)))
    width, height = (side * float(length / longer) for length in view.extent[2:])
    if framing.is_stretched:
        width, height = (6.9, 2.8) if width >= height else (3.5, 6)
    elif height > 5:
        width, height = width * 5 / height, 5
    width, height = max(width + 1.1, 4 if longer < 100 else 6), max(height + 1.2, 2)
    if style.color_by:
        return width + LEGEND_INCHES, max(height, LEGEND_HEIGHT_INCHES)
    return width, height


def title_inches(image: CellImage, view: View, framing: Framing) -> float:
    """How wide a title over the image's axes may be."""
    width = image.ax.figure.bbox.width / image.whole_figure.dpi
    if view.pixels:
        return width if framing.size else max(width, 3.5)  # the figure will grow to hold it
    place = image.ax.get_subplotspec()
    if view.steady:  # an animation's title starts at the left of its axes
        return width * image.ax.get_position(original=True).width + 0.3 if place else width - 1.2
    if place:
        width *= len(place.colspan) / place.get_gridspec().ncols
    return width - 0.8 - LEGEND_INCHES * bool(image.style.color_by)


def place_steadily(image: CellImage, tick_letters: int) -> None:
    """Fixes the axes of an animation, with room for their title and for ticks of this length.

    A layout engine would make them shift whenever their ticks changed.
    """
    width, height = image.whole_figure.get_size_inches()
    left, below = 0.5 + 0.085 * tick_letters, 0.62
    right = LEGEND_INCHES if image.style.color_by else 0.3
    above = 0.2 + 0.17 * len(image.ax.get_title("left").splitlines())
    across, down = max(1 - (left + right) / width, 0.1), max(1 - (below + above) / height, 0.1)
    image.ax.set_position((left / width, below / height, across, down))


def grow_round_axes(image: CellImage, view: View, framing: Framing) -> None:
    """Enlarges a figure whose axes have an exact size, until their labels and legend fit."""
    ax, figure = image.ax, image.whole_figure
    if not view.pixels or framing.size or (framing.bare and not framing.title):
        return
    whole = ax.get_tightbbox()
    assert whole
    overhangs = np.subtract(whole.extents, ax.bbox.extents) * (-1, -1, 1, 1)
    scale = PIXEL_DPI / figure.dpi
    left, below, right, above = (math.ceil(length * scale) + _PADDING for length in overhangs)
    width, height = view.pixels
    if image.style.color_by and view.steady and not framing.bare:  # an animation's legend may grow
        right = max(right, round(LEGEND_INCHES * PIXEL_DPI))
        below = max(below, round(LEGEND_HEIGHT_INCHES * PIXEL_DPI) - height - above)
    check_size(size := (left + width + right, below + height + above))
    figure.set_size_inches(_inches(size, PIXEL_DPI))
    ax.set_position(_shares(figure, left, below, view.pixels))
