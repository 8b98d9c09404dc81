"""Drawing cells as shapes rather than pixels: for SVG and PDF, and as diamonds when turned."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from matplotlib.typing import ColorType
from numpy.typing import ArrayLike, NDArray

from hashlife.base.geometry import Box, padded
from hashlife.tree.tree import Tree
from hashlife.viewer.outlines import LINE_POINTS, OUTSIDE, edge_color
from hashlife.viewer.painting import Palette, grid_line_color

_GRID_POINTS = 0.75  # one pixel in a browser
_RUNS_AT_ONCE = 20_000  # matplotlib's own renderer refuses a path with very many edges
_RECTANGLE = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]


class Pen:
    """Draws on some axes. `locate` gives the top-left corner of a cell, as shares of the axes."""

    def __init__(
        self, renderer: RendererBase, ax: Axes, locate: Callable[[int, int], tuple[float, float]]
    ) -> None:
        self._renderer, self._ax, self._locate = renderer, ax, locate

    def background(self, color: ColorType) -> None:
        self._draw(Path.unit_rectangle(), self._ax.transAxes, facecolor=color)

    def cells(self, box: Box, layers: Iterable[tuple[ColorType, Tree]]) -> None:
        """Each run of cells in a row is a rectangle, and the runs of one colour are one path.

        Separate paths would show hairline seams where they touch.
        """
        for color, tree in layers:
            if not (inner := tree.crop(box).box):
                continue
            rows = np.pad(tree.to_array(inner), ((0, 0), (1, 1)))
            ys, xs = np.nonzero(rows[:, 1:] != rows[:, :-1])
            top, left, right = ys[::2], xs[::2], xs[1::2]
            corners = np.transpose(
                [(left, top), (right, top), (right, top + 1), (left, top + 1), (left, top)],
                (2, 0, 1),
            )
            for start in range(0, len(corners), _RUNS_AT_ONCE):
                path = _rectangles(corners[start : start + _RUNS_AT_ONCE])
                self._draw(path, self._from_corner_of(inner), facecolor=color)

    def grid_lines(self, box: Box, palette: Palette) -> None:
        ends = [(x, y) for x in range(box.width + 1) for y in (0, box.height)]
        ends += [(x, y) for y in range(box.height + 1) for x in (0, box.width)]
        path = Path(ends, [Path.MOVETO, Path.LINETO] * (len(ends) // 2))
        color = grid_line_color(palette)
        self._draw(path, self._from_corner_of(box), edgecolor=color, linewidth=_GRID_POINTS)

    def grid_edge(self, inside: Box, view: Box, palette: Palette) -> None:
        """Greys what lies outside a bounded grid, and draws a line round it."""
        far = padded(view, max(view[2:]))  # farther corners might be too large for floats

        def outline(box: Box) -> list[tuple[float, float]]:
            left, right = (min(max(x, far.x), far.right) for x in (box.x, box.right))
            top, bottom = (min(max(y, far.y), far.bottom) for y in (box.y, box.bottom))
            corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
            return [self._locate(x, y) for x, y in corners]

        frame = _rectangles([outline(far), outline(inside)[::-1]])
        color, fill = edge_color(palette), OUTSIDE if palette.is_opaque else "none"
        self._draw(
            frame, self._ax.transAxes, facecolor=fill, edgecolor=color, linewidth=LINE_POINTS
        )

    def _from_corner_of(self, box: Box) -> Transform:
        """From cells, counted from the box's corner so that floats can hold them, to the screen."""
        corners = [self._locate(box.x + dx, box.y + dy) for dx, dy in [(0, 0), (1, 0), (0, 1)]]
        origin, right, down = np.array(corners)
        return Affine2D.from_values(*right - origin, *down - origin, *origin) + self._ax.transAxes

    def _draw(self, path: Path, transform: Transform, **looks: Any) -> None:
        plain: dict[str, Any] = {"facecolor": "none", "edgecolor": "none", "snap": False}
        patch = PathPatch(path, transform=transform, clip_box=self._ax.bbox, **plain | looks)
        patch.set_figure(self._ax.figure)
        patch.draw(self._renderer)


def _rectangles(corners: ArrayLike) -> Path:
    """One path from [rectangle, corner, x or y], where the fifth corner repeats the first."""
    points: NDArray[np.float64] = np.reshape(corners, (-1, 2)).astype(np.float64)
    return Path(points, np.tile(_RECTANGLE, len(points) // 5))
