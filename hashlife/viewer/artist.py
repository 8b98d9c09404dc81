"""A pattern on matplotlib axes, painted afresh from the tree each time that they are drawn."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent, RendererBase
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from hashlife.base.geometry import Box, enclosing, padded
from hashlife.base.integers import digits
from hashlife.pattern.pattern import Pattern
from hashlife.render import as_size
from hashlife.rules.rule import LIFE
from hashlife.tree.tree import Cell
from hashlife.viewer import labels
from hashlife.viewer.camera import Extent, resolves
from hashlife.viewer.coloring import Colorer, Coloring
from hashlife.viewer.legend import add_legend
from hashlife.viewer.outlines import mark_grid_edge
from hashlife.viewer.painting import Palette, Pixels, paint
from hashlife.viewer.style import Style, state_colors

_WIDEST = 10**150  # matplotlib multiplies lengths, and floats end at 10^308
_HALF = Fraction(1, 2)


def moving_origin(extent: Extent) -> Cell:
    """The origin for a view that moves: (0, 0) while its ticks are short, else a round number."""
    box = extent.box
    if max(abs(box.x), abs(box.y)) < labels.LONG_TICK // 2 or resolves(extent, (0, 0), 20):
        return 0, 0
    places = len(digits(max(box.width, box.height)))
    return round(box.x, -places), round(box.y, -places)


class CellImage(AxesImage):
    """An image with no pixels of its own. The cell (x, y) is at ((x, y) - origin) / unit.

    Its colour map and norm take a block's population as a share of the fullest block in view.
    """

    def __init__(self, ax: Axes, pattern: Pattern, style: Style) -> None:
        super().__init__(
            ax, cmap=style.colormap(), norm=PowerNorm(0.5, 0, 1), interpolation="nearest"
        )
        self.ax, self.pattern, self.style = ax, pattern, style
        self.coloring: Coloring | None = None  # of the pattern, under `color_by`
        self.colorer: Colorer | None = None  # if given, it colours what the user pans to
        self.crop: Box | None = None  # if given, no cell outside it is drawn
        self._origin, self._unit = (0, 0), 1
        self.set_data([[0.0, 1.0]])  # the range of the shares, for a colour bar
        self.set_in_layout(False)
        ax.add_image(self)
        ax.set_aspect("equal")
        ax.grid(False)
        ax.spines[:].set_visible(False)  # they would hide the cells at the edge
        ax.tick_params(labelfontfamily=labels.plain_text()["fontfamily"], color="0.5")
        ax.format_coord = self._describe_point  # type: ignore[method-assign]
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(labels.CellLocator())
            axis.set_major_formatter(labels.CellFormatter())
            axis.get_offset_text().update(labels.plain_text())
        ax.callbacks.connect("xlim_changed", self._color_all_if_needed)
        ax.callbacks.connect("ylim_changed", self._color_all_if_needed)
        canvas: Any = ax.figure.canvas
        if getattr(canvas, "toolbar_position", None) == "left":
            canvas.toolbar_position = "top"  # on the left, ipympl's toolbar covers the tick labels

    def look_at(self, extent: Extent, origin: Cell) -> None:
        """Set the axes' limits, and the labels that say what they measure."""
        side = math.ceil(max(extent.width, extent.height))
        unit = 1 if side < _WIDEST else 10 ** (len(digits(side)) - 3)
        self._origin, self._unit = origin, unit
        left, top = extent.x - _HALF - origin[0], extent.y - _HALF - origin[1]
        self.ax.set_xlim(float(left / unit), float((left + extent.width) / unit))
        self.ax.set_ylim(float((top + extent.height) / unit), float(top / unit))
        self.ax.set_xlabel(labels.axis_label("x", origin[0], unit), **labels.plain_text())
        self.ax.set_ylabel(labels.axis_label("y", origin[1], unit), **labels.plain_text())

    @property
    def whole_figure(self) -> Figure:
        """The figure that holds the axes, even if they lie in a subfigure."""
        figure = self.ax.figure.figure
        assert isinstance(figure, Figure)
        return figure

    @property
    def extent(self) -> Extent:
        """What the axes show now, after any pan or zoom."""
        (x0, x1), (y0, y1) = sorted(self.ax.get_xlim()), sorted(self.ax.get_ylim())
        (x, y), (x_end, y_end) = self._on_plane(x0, y0), self._on_plane(x1, y1)
        return Extent(x, y, x_end - x, y_end - y)

    def corner_of(self, x: int, y: int) -> tuple[float, float]:
        """The data point at the top-left corner of a cell."""
        x, y = x - self._origin[0], y - self._origin[1]
        return float((x - _HALF) / self._unit), float((y - _HALF) / self._unit)

    def palette(self, pixels_per_point: float) -> Palette:
        # A colouring takes the place of the rule's colours. In the window it comes and goes.
        style, rule = self.style, LIFE if self.coloring else self.pattern.rule
        colors = state_colors(rule) if style.shows_states(rule) else ()
        background = style.background_under(rule)
        return Palette(self._shade, background, style.grid, pixels_per_point, colors)

    def paint(self, extent: Extent, width: int, height: int, palette: Palette) -> Pixels:
        cells = self.coloring or self.style.drawn_cells(self.pattern)
        if self.crop:
            cells = cells.crop(self.crop)
        pixels = paint(cells, extent, width, height, palette, self.crop and self.crop[:2])
        if grid := self.pattern.rule.grid:
            far = padded(extent.box, max(extent.box[2:]))  # an infinite side ends out of sight
            mark_grid_edge(pixels, extent, grid.across(far), palette)
        return pixels

    def make_image(
        self, renderer: RendererBase, magnification: float = 1.0, unsampled: bool = False
    ) -> Any:
        left, bottom, right, top = (
            np.floor(np.multiply(self.ax.bbox.extents, magnification) + 0.5).astype(int).tolist()
        )
        if right <= left or top <= bottom:
            return None, 0, 0, None
        width, height = as_size((right - left, top - bottom))
        palette = self.palette(np.asarray(renderer.points_to_pixels(magnification)).item())
        pixels = self.paint(self.extent, width, height, palette)
        # Renderers take the bottom row first.
        pixels = pixels[:: -1 if self.ax.yaxis_inverted() else 1]
        pixels = pixels[:, :: -1 if self.ax.xaxis_inverted() else 1]
        rgba = np.ascontiguousarray(pixels).view(np.uint8).reshape(height, width, 4)
        return rgba, left / magnification, bottom / magnification, IdentityTransform()

    def get_extent(self) -> tuple[float, float, float, float]:
        return *self.ax.get_xlim(), *self.ax.get_ylim()

    def get_cursor_data(self, event: MouseEvent) -> None:
        return None

    def _color_all_if_needed(self, ax: Axes) -> None:
        """Colours the whole pattern once the view leaves the region that has colours."""
        region = self.coloring and self.coloring.region
        if self.colorer and region and enclosing([region, self.extent.box]) != region:
            self.coloring = self.colorer(self.pattern)
            if ax.get_legend():
                add_legend(ax, self.coloring)

    def _shade(self, shares: NDArray[np.float64]) -> Pixels:
        rgba = np.rint(self.to_rgba(shares) * 255).astype(np.uint8)
        return np.asarray(rgba.view(np.uint32)[:, 0])

    def _on_plane(self, x: float, y: float) -> tuple[Fraction, Fraction]:
        return (
            Fraction(x) * self._unit + self._origin[0] + _HALF,
            Fraction(y) * self._unit + self._origin[1] + _HALF,
        )

    def _describe_point(self, x: float, y: float) -> str:
        return labels.position(*map(math.floor, self._on_plane(x, y)))
