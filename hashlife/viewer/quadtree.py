"""`quadtree=True`: the outlines of the tree's nodes, with equal nodes in one colour."""

import colorsys
from collections import Counter
from collections.abc import Hashable, Iterator

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from hashlife.base.geometry import Box
from hashlife.tree.tree import Tree
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage
from hashlife.viewer.outlines import is_dark

_LEAST_POINTS = 13  # the smallest nodes drawn are at least this wide, to leave room for a number
_LEAST_LEVEL = 2  # smaller nodes are all too much alike to be of interest
_LEVELS_DRAWN = 7
_GOLDEN_TURN = 0.381966  # the golden angle, in turns: steps of it never repeat a hue


class QuadtreeOverlay(Artist):
    """Lies over a `CellImage`, and follows its pan and zoom.

    The smallest nodes shown are tinted if they occur more than once in view. Equal ones also share
    a number, as there can be more kinds than anyone could tell apart by colour.
    """

    def __init__(self, image: CellImage) -> None:
        super().__init__()
        self._image, self._ax = image, image.ax
        self._ax.add_artist(self)
        self.set(zorder=image.get_zorder() + 0.1, in_layout=False)
        self._caption = self._ax.annotate(
            " ",  # so that a layout engine leaves room for the line
            (0.5, 0),
            (0, -4),
            xycoords=("axes fraction", self._ax.xaxis.label),
            textcoords="offset points",
            ha="center",
            va="top",
            size="small",
            color="0.3",
            **labels.plain_text(),
        )

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        tree, extent = self._image.pattern._tree, self._image.extent
        points = self._ax.bbox.width * 72 / self._ax.figure.dpi
        least_side = int(extent.width * _LEAST_POINTS / max(1, round(points)))
        level = max(least_side.bit_length(), _LEAST_LEVEL)
        top = max(level, min(level + _LEVELS_DRAWN, tree.level))
        squares = dict(nodes_in(tree, extent.box, level))
        dark = is_dark(self._image.palette(1))
        self._tint(squares, "white" if dark else "0.1", renderer)
        line = "0.8" if dark else "0.35"
        for upper in range(level, top + 1):
            # A node that holds any cell is cut into four, and the empty quarters are nodes too.
            parents = {_ancestor(square, tree, min(upper + 1, top)) for square in squares}
            parts = [part for parent in parents for part in _squares(tree, parent, upper)]
            width = 0.4 + 0.22 * (upper - level)
            self._draw_boxes(parts, renderer, facecolors="none", edgecolors=line, lw=width)
        side = f"{1 << level:,}" if level < 14 else labels.typeset(f"2^{level}")
        self._caption.set_text(
            f"{len(squares):,} occupied nodes of {side} {labels.TIMES} {side} in view, "
            f"{len(set(squares.values())):,} distinct"
        )

    def _tint(self, squares: dict[Box, Hashable], ink: str, renderer: RendererBase) -> None:
        repeated = [node for node, count in Counter(squares.values()).most_common() if count > 1]
        numbers = {node: number for number, node in enumerate(repeated, 1)}
        numbered = {square: numbers[node] for square, node in squares.items() if node in numbers}
        colors = [
            (*colorsys.hls_to_rgb(0.2 + number * _GOLDEN_TURN, 0.55, 0.95), 0.3)
            for number in numbered.values()
        ]
        self._draw_boxes(list(numbered), renderer, facecolors=colors, edgecolors="none")
        inset = ScaledTranslation(1.5 / 72, -2 / 72, self._ax.figure.dpi_scale_trans)
        text = Text(va="top", size=6, color=ink, transform=self._ax.transData + inset)
        text.set(figure=self._ax.figure, clip_box=self._ax.bbox, **labels.plain_text())
        for square, number in numbered.items():
            text.set(text=str(number), position=self._image.corner_of(square.x, square.y))
            text.draw(renderer)

    def _draw_boxes(self, boxes: list[Box], renderer: RendererBase, **looks: object) -> None:
        corner = self._image.corner_of
        outlines = [
            [corner(x, y), corner(x + w, y), corner(x + w, y + h), corner(x, y + h)]
            for x, y, w, h in boxes
        ]
        shapes = PolyCollection(outlines, transform=self._ax.transData)
        shapes.update({"figure": self._ax.figure, "clip_box": self._ax.bbox, **looks})
        shapes.draw(renderer)


def nodes_in(tree: Tree, view: Box, level: int) -> Iterator[tuple[Box, Hashable]]:
    """Each occupied node of this level in view: its square, and a key that equal nodes share."""
    for square in _squares(tree, view, level):
        if cells := tree.crop(square):
            yield square, cells.shift(-square.x, -square.y)


def _squares(tree: Tree, view: Box, level: int) -> Iterator[Box]:
    """The squares of the tree's grid that touch the view, in reading order."""
    first = _ancestor(view, tree, level)
    for y in range(first.y, view.bottom, first.height):
        for x in range(first.x, view.right, first.width):
            yield Box(x, y, first.width, first.height)


def _ancestor(box: Box, tree: Tree, level: int) -> Box:
    """The square of the tree's grid that holds the box's top-left cell."""
    side = 1 << level
    return Box(box.x - (box.x - tree.x) % side, box.y - (box.y - tree.y) % side, side, side)
