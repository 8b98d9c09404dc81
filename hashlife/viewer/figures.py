"""Making a matplotlib figure of the right size for a view."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from hashlife.pattern.pattern import Pattern
from hashlife.viewer.artist import CellImage
from hashlife.viewer.camera import Extent
from hashlife.viewer.framing import Framing, Size, View
from hashlife.viewer.legend import LEGEND_INCHES, make_room_for_legend
from hashlife.viewer.style import Style

FigureMaker = Callable[..., Figure]  # `Figure` or `pyplot.figure`, given `figsize` and maybe `dpi`

_BARE_DPI = 128

# The inches left of an animation's axes, below them, right of them and above them. A layout engine
# would make the axes shift whenever their ticks changed.
_STEADY_MARGINS = 1.15, 0.7, 0.35, 0.55


def pyplot_figure(**options: Any) -> Figure:
    from matplotlib import pyplot  # importing it chooses a backend, which a file doesn't need

    return pyplot.figure(**options)


def close_if_inline(figure: Figure) -> None:
    """Keeps a notebook from showing the figure at the end of the cell, as it does all open ones."""
    if "inline" in matplotlib.get_backend():
        from matplotlib import pyplot

        pyplot.close(figure)


def new_image(
    where: Axes | FigureMaker, pattern: Pattern, view: View, framing: Framing, style: Style
) -> CellImage:
    """The view of the pattern, on the given axes or in a new figure, with room for any legend."""
    ax = where if isinstance(where, Axes) else _new_axes(where, view, framing, style)
    image = CellImage(ax, pattern, style)
    image.crop = view.crop
    image.look_at(view.extent, view.origin)
    if framing.bare:
        ax.set_axis_off()
    elif style.color_by:
        make_room_for_legend(ax)
    return image


def _new_axes(make_figure: FigureMaker, view: View, framing: Framing, style: Style) -> Axes:
    if view.pixels:
        return _figure_of(make_figure, view.pixels, _BARE_DPI).add_axes((0, 0, 1, 1))
    if size := framing.size:
        dpi = max(36, min(size[0] // 7, size[1] // 4))  # so that the text is in proportion
        figure = _figure_of(make_figure, size, dpi)
    else:
        figure = make_figure(figsize=_natural_inches(view.extent, style))
    if not view.steady:
        figure.set_layout_engine(ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.1, compress=True))
        return figure.add_subplot()
    width, height = figure.get_size_inches()
    left, below, right, above = _STEADY_MARGINS
    figure.set_layout_engine("none")
    return figure.add_axes(
        (left / width, below / height, 1 - (left + right) / width, 1 - (below + above) / height)
    )


def _figure_of(make_figure: FigureMaker, size: Size, dpi: int) -> Figure:
    # matplotlib rounds a figure's pixels down, so the inches must not fall a hair short.
    return make_figure(figsize=[(pixels + 1e-6) / dpi for pixels in size], dpi=dpi)


def _natural_inches(extent: Extent, style: Style) -> tuple[float, float]:
    """The size of a figure that the extent fills, with its labels and any legend."""
    longer = max(extent.width, extent.height)
    side = float(min(2 + longer / 10, Fraction(6)))
    width, height = side * float(extent.width / longer), side * float(extent.height / longer)
    shrink = min(1, 5 / height)
    width, height = max(width * shrink + 1.1, 4 if longer < 100 else 6), height * shrink + 1.2
    return (width + LEGEND_INCHES, max(height, 3.2)) if style.color_by else (width, max(height, 2))
