"""Turning the frames of an animation into pixels.

Drawing a whole matplotlib figure takes ten times as long as painting its cells. So where the axes
hold nothing of the user's, the figure is drawn once, and each frame adds only what changes.
"""

import io
import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from hashlife.viewer.artist import CellImage
from hashlife.viewer.painting import Pixels

_MOST_SPRITES = 500
_CLEAR = np.array([255, 255, 255, 0], np.uint8).view(np.uint32)[0]  # a pixel not yet drawn on


class _Sprite(NamedTuple):
    """The pixels of an artist, bottom row first, and where they lie from its anchor."""

    rgba: NDArray[np.uint8]
    left: int
    bottom: int


def pixel_size(figure: Figure) -> tuple[int, int]:
    return figure.canvas.get_width_height(physical=True)


def whole_frame(figure: Figure) -> Pixels:
    """The figure as matplotlib draws it."""
    with matplotlib.rc_context({"savefig.bbox": "standard", "savefig.transparent": False}):
        figure.savefig(raw := io.BytesIO(), format="rgba", dpi=figure.dpi)
    return np.frombuffer(raw.getbuffer(), np.uint32).reshape(-1, pixel_size(figure)[0])


@contextmanager
def resolution(figure: Figure, dpi: float) -> Iterator[None]:
    before, figure.dpi = figure.dpi, dpi
    try:
        yield
    finally:
        figure.dpi = before


def is_uncovered(image: CellImage) -> bool:
    """Whether nothing else is drawn on the image's axes, so that the cells can be drawn last."""
    ax, figure = image.ax, image.whole_figure
    added = [*ax.artists, *ax.collections, *ax.lines, *ax.patches, *ax.tables, *ax.texts]
    if added or ax.child_axes or list(ax.images) != [image]:
        return False
    if ax.get_legend() and not image.style.color_by:
        return False
    if any(axis.get_tick_params()["gridOn"] for axis in (ax.xaxis, ax.yaxis)):
        return False
    others = (child for child in figure.get_children() if child not in (ax, figure.patch))
    return not any(other.get_window_extent().overlaps(ax.bbox) for other in others)


class QuickFrames:
    """Draws the cells, the title, the legend and, if the view `moves`, the ticks over a backdrop.

    matplotlib takes 7 ms to draw a title, but only a few digits and words ever occur in one. So
    each digit, word and tick is drawn once, and copied from then on.
    """

    def __init__(self, image: CellImage, title: Text, moves: bool) -> None:
        self._image, self._title, self._ax, figure = image, title, image.ax, image.whole_figure
        self._axes = [self._ax.xaxis, self._ax.yaxis] if moves and self._ax.axison else []
        width, height = pixel_size(figure)
        agg: Any = RendererAgg  # matplotlib gives it no types
        self._renderer = agg(width, height, figure.dpi)
        self._scratch = agg(width, height, figure.dpi)
        self._sprites: dict[Hashable, _Sprite] = {}
        self._widths: dict[str, float] = {}
        hidden = list(filter(None, [image, self._ax.get_legend(), *self._axes]))
        text = title.get_text()
        heights = []
        for sample in "lp\nlp", "lp\nlp\nlp":
            title.set_text(sample)
            heights.append(title.get_window_extent(self._renderer).height)
        self._line_pixels = heights[1] - heights[0]
        title.set_text(re.sub(".+", " ", text))  # blank lines keep the room for the title
        for artist in hidden:
            artist.set_visible(False)
        try:
            figure.draw(self._renderer)
        finally:
            title.set_text(text)
            for artist in hidden:
                artist.set_visible(True)
        self._backdrop = _pixels(self._renderer).copy()

    def draw(self) -> Pixels:
        _pixels(self._renderer)[:] = self._backdrop
        self._image.draw(self._renderer)
        self._draw_title()
        if (legend := self._ax.get_legend()) and self._image.coloring:
            self._stamp(self._image.coloring.legend, 0, 0, lambda: legend)
        for axis in self._axes:
            self._draw_axis(axis)
        return _pixels(self._renderer).copy()

    def _draw_title(self) -> None:
        left, y = self._title.get_transform().transform(self._title.get_position())
        is_centred = self._title.get_horizontalalignment() == "center"
        for line in reversed(self._title.get_text().splitlines()):
            x = left
            for piece in [line] if is_centred else re.findall(r"\d|\D+", line):
                self._write(piece, self._title, round(x), round(y))
                if piece not in self._widths:
                    # A space at the end of a text has no width, so we measure between two bars.
                    self._widths[piece] = self._width(f"|{piece}|") - self._width("||")
                x += self._widths[piece]
            y += self._line_pixels

    def _width(self, text: str) -> float:
        font = self._title.get_fontproperties()
        return float(self._renderer.get_text_width_height_descent(text, font, ismath=False)[0])

    def _draw_axis(self, axis: Axis) -> None:
        places, formatter = axis.get_major_locator()(), axis.get_major_formatter()
        tick_labels = formatter.format_ticks(list(places))
        if formatter.get_offset():  # this is rare, so matplotlib may as well draw it all
            axis.draw(self._renderer)
            return
        is_x, box, tick = axis is self._ax.xaxis, self._ax.bbox, axis.get_major_ticks(1)[0]
        outermost = round(box.y0 if is_x else box.x0)
        for place, label in zip(places, tick_labels, strict=True):
            tick.update_position(place)
            tick.label1.set_text(label)
            x, y = np.floor(self._ax.transData.transform((place, place)) + 0.5).astype(int).tolist()
            sprite = self._stamp((is_x, label), x if is_x else 0, 0 if is_x else y, lambda: tick)
            outermost = min(outermost, sprite.bottom if is_x else sprite.left)
        outermost -= round(float(self._renderer.points_to_pixels(axis.labelpad)))
        x, y = (round(box.x0 + box.width / 2), round(box.y0 + box.height / 2))
        self._write(
            axis.label.get_text(), axis.label, *((x, outermost) if is_x else (outermost, y))
        )

    def _write(self, words: str, like: Text, x: int, y: int) -> None:
        def make() -> Text:
            text = Text(x, y, words, parse_math=False)
            text.update_from(like)
            text.set(figure=like.figure, transform=IdentityTransform())
            text.set(rotation_mode=like.get_rotation_mode())
            return text

        self._stamp((like, words), x, y, make)

    def _stamp(self, key: Hashable, x: int, y: int, make: Callable[[], Artist]) -> _Sprite:
        """Draws an artist whose anchor is at (x, y), or copies the one that had the same key."""
        sprite = self._sprites.get(key)
        if sprite is None:
            self._scratch.clear()
            make().draw(self._scratch)
            inked = _pixels(self._scratch)[::-1] != _CLEAR
            rows, columns = np.flatnonzero(inked.any(axis=1)), np.flatnonzero(inked.any(axis=0))
            if not rows.size:
                return _Sprite(np.zeros((0, 0, 4), np.uint8), 0, 0)
            rgba = np.asarray(self._scratch.buffer_rgba())[::-1]
            rgba = rgba[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
            sprite = _Sprite(rgba, int(columns[0]) - x, int(rows[0]) - y)
            if len(self._sprites) >= _MOST_SPRITES:
                self._sprites.clear()
            if not (
                inked[[0, -1]].any() or inked[:, [0, -1]].any()
            ):  # at the edge it may be cut off
                self._sprites[key] = sprite
        gc = self._renderer.new_gc()
        self._renderer.draw_image(gc, sprite.left + x, sprite.bottom + y, sprite.rgba)
        return sprite


def _pixels(renderer: Any) -> Pixels:
    return np.asarray(renderer.buffer_rgba()).view(np.uint32)[..., 0]
