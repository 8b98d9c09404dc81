"""A pattern on matplotlib axes, painted afresh from the tree each time that they are drawn."""

import math
from fractions import Fraction
from functools import partial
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
from hashlife.base.integers import as_count, digits
from hashlife.pattern.pattern import Pattern
from hashlife.render import as_size
from hashlife.rules.rule import LIFE, without_marks
from hashlife.tree.tree import Cell, Tree
from hashlife.viewer import labels
from hashlife.viewer.camera import Extent, resolves
from hashlife.viewer.coloring import Colorer, Coloring, by_state, live
from hashlife.viewer.legend import add_legend
from hashlife.viewer.outlines import mark_grid_edge
from hashlife.viewer.painting import Palette, Pixels, paint
from hashlife.viewer.projection import unturned_box
from hashlife.viewer.shapes import Pen
from hashlife.viewer.style import Style, state_colors

_WIDEST = 10**150  # matplotlib multiplies lengths, and floats end at 10^308
_LEAST_VECTOR_POINTS = 0.5  # a smaller cell can't be seen on paper, so SVG and PDF hold an image
_LEAST_DIAMOND_PIXELS = 1.5
_MOST_VECTOR_CELLS = 200_000  # live ones; more would make a file of many megabytes
_MOST_SHAPE_AREA = 1 << 26  # cells, dead or alive, that are read into an array to find the shapes
_FARTHEST = Fraction(10**9)  # widths of the axes; a corner that is farther out is moved in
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

    If the image `is_turned`, the cell's turned place stands for (x, y), also in extents.

    Its colour map and norm take a block's population as a share of the fullest block in view.
    """

    def __init__(self, ax: Axes, pattern: Pattern, style: Style) -> None:
        cmap = style.colormap(pattern.rule)
        super().__init__(ax, cmap=cmap, norm=PowerNorm(0.5, 0, 1), interpolation="nearest")
        self.ax, self.pattern, self.style = ax, pattern, style
        self.coloring: Coloring | None = None  # of the pattern, under `color_by`
        self.colorer: Colorer | None = None  # if given, it colours what the user pans to
        self.crop: Box | None = None  # if given, no cell outside it is drawn
        self.is_turned = False
        self._origin, self._unit, self._cmap_rule = (0, 0), 1, pattern.rule
        self._aim: tuple[object, Extent] | None = None  # the axes' limits, and their exact extent
        # The dot is kept in points, so that it grows with the rest when saved at a higher dpi.
        dot = style.dot
        self._dot_points = None if dot is None else as_count(dot, "a dot") * 72 / ax.figure.dpi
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
        x_limits = float(left / unit), float((left + extent.width) / unit)
        y_limits = float((top + extent.height) / unit), float(top / unit)
        self._aim = (*x_limits, *y_limits), extent
        self.ax.set_xlim(x_limits)
        self.ax.set_ylim(y_limits)
        x, y = (f"x {labels.MINUS} y", "x + y") if self.is_turned else ("x", "y")
        self.ax.set_xlabel(labels.axis_label(x, origin[0], unit), **labels.plain_text())
        self.ax.set_ylabel(labels.axis_label(y, origin[1], unit), **labels.plain_text())

    @property
    def whole_figure(self) -> Figure:
        """The figure that holds the axes, even if they lie in a subfigure."""
        figure = self.ax.figure.figure
        assert isinstance(figure, Figure)
        return figure

    @property
    def extent(self) -> Extent:
        """What the axes show now, after any pan or zoom."""
        if self._aim and self._aim[0] == self.get_extent():
            return self._aim[1]
        (x0, x1), (y0, y1) = sorted(self.ax.get_xlim()), sorted(self.ax.get_ylim())
        (x, y), (x_end, y_end) = self._on_plane(x0, y0), self._on_plane(x1, y1)
        return Extent(x, y, x_end - x, y_end - y)

    def population_in_view(self) -> int:
        """The live cells whose middles are in view or, in a turned image, that are not cropped."""
        x, y, width, height = self.extent
        middles = Extent(x + _HALF, y + _HALF, max(width - 1, _HALF), max(height - 1, _HALF)).box
        box = self.crop if self.is_turned else middles
        return (live(self.pattern).crop(box) if box else live(self.pattern)).population

    def corner_of(self, x: int, y: int) -> tuple[float, float]:
        """The data point at the top-left corner of a cell."""
        x, y = x - self._origin[0], y - self._origin[1]
        return float((x - _HALF) / self._unit), float((y - _HALF) / self._unit)

    def palette(self, pixels_per_point: float) -> Palette:
        # A colouring takes the place of the rule's colours. In the window it comes and goes.
        style, rule = self.style, LIFE if self.coloring else self.pattern.rule
        if rule != self._cmap_rule:
            self._cmap_rule, self.cmap = rule, style.colormap(rule)
        colors = state_colors(rule) if style.shows_states(rule) else ()
        background = style.background_under(rule)
        dot = None if self._dot_points is None else round(self._dot_points * pixels_per_point)
        marks = without_marks(rule) is not None
        return Palette(self._shade, background, style.grid, pixels_per_point, colors, dot, marks)

    def paint(self, extent: Extent, width: int, height: int, palette: Palette) -> Pixels:
        corner = self.crop and self.crop[:2]
        pixels = paint(self._cells(), extent, width, height, palette, corner, self.is_turned)
        if not self.is_turned and (inside := self._inside_grid(extent.box)):
            mark_grid_edge(pixels, extent, inside, palette)
        return pixels

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        extent, is_vector = self.extent, renderer.option_scale_image()
        box = unturned_box(extent.box) if self.is_turned else extent.box
        pen = Pen(renderer, self.ax, partial(self._on_axes, extent))
        palette = self.palette(np.asarray(renderer.points_to_pixels(1)).item())
        as_shapes = (is_vector or self.is_turned) and self._draw_shapes(
            pen, box, palette, is_vector
        )
        if not as_shapes:
            super().draw(renderer)
        if (as_shapes or self.is_turned) and (inside := self._inside_grid(box)):
            pen.grid_edge(inside, box, palette)
        self.stale = False

    def _draw_shapes(self, pen: Pen, box: Box, palette: Palette, is_vector: bool) -> bool:
        """Draws the cells as shapes if they are few and large enough, and says whether it has."""
        if box.width * box.height > _MOST_SHAPE_AREA:
            return False
        extent, cells = self.extent, self._cells().crop(box)
        pitch = min(self.ax.bbox.width / extent.width, self.ax.bbox.height / extent.height)
        side = pitch * math.sqrt(2) if self.is_turned else pitch
        least = _LEAST_VECTOR_POINTS if is_vector else _LEAST_DIAMOND_PIXELS
        population = (cells.cells if isinstance(cells, Coloring) else cells).population
        if side < max(least, palette.dot or 0) or (is_vector and population > _MOST_VECTOR_CELLS):
            return False
        if palette.state_colors and not isinstance(cells, Coloring):
            cells = by_state(cells, palette.state_colors, palette.has_marks)
        pen.background(palette.background)
        if isinstance(cells, Coloring):
            pen.cells(box, [(layer.color, layer.cells) for layer in cells.layers])
        else:
            pen.cells(box, [(tuple(self.to_rgba(np.ones(1))[0]), cells)])
        if palette.has_grid_lines(side):
            pen.grid_lines(box, palette)
        return True

    def can_composite(self) -> bool:
        return False  # matplotlib would merge two images into one, with no shapes

    def _cells(self) -> Tree | Coloring:
        cells = self.coloring or self.style.drawn_cells(self.pattern)
        return cells.crop(self.crop) if self.crop else cells

    def _inside_grid(self, view: Box) -> Box | None:
        """The box of a bounded grid. An infinite side ends out of sight."""
        grid = self.pattern.rule.grid
        return grid.across(padded(view, max(view[2:]))) if grid else None

    def _on_axes(self, extent: Extent, x: int, y: int) -> tuple[float, float]:
        """The top-left corner of a cell, as shares of the axes from their bottom-left corner."""
        # Turned, that corner is the top of a diamond, which is one place above its middle.
        place = (x - y + _HALF, x + y - _HALF) if self.is_turned else (Fraction(x), Fraction(y))
        across, down = (place[0] - extent.x) / extent.width, (place[1] - extent.y) / extent.height
        across = 1 - across if self.ax.xaxis_inverted() else across
        down = 1 - down if self.ax.yaxis_inverted() else down
        across, down = (min(max(share, -_FARTHEST), _FARTHEST) for share in (across, down))
        return float(across), float(down)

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
        if (
            self.colorer
            and region
            and not self.crop
            and enclosing([region, self.extent.box]) != region
        ):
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
        across, down = self._on_plane(x, y)
        if self.is_turned:
            across, down = (across + down) / 2, (down - across + 1) / 2
        return labels.position(math.floor(across), math.floor(down))
