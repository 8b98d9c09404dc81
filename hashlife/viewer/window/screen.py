"""The window's figure: where its parts lie, and how they are redrawn quickly."""

import textwrap
import time
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation

from hashlife.engine.tree import Cell
from hashlife.pattern.pattern import Pattern
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage, Style, moving_origin
from hashlife.viewer.camera import Camera, Extent
from hashlife.viewer.window.controls import FONT_SIZE, QUIET

INCHES = (10, 7.1)

# The layout, in inches.
_LEFT, _ABOVE, _BELOW = 1.2, 0.7, 1.0
_SIDEBAR, _EDGE = 2.1, 0.15
_ROW, _GAP = 0.3, 0.045
_MESSAGE = 0.42

_TEXT_SECONDS = 0.2  # a line of text takes longer to draw than the whole picture
_ERROR = "#b3261e"


class Screen:
    """The picture, its camera, and the lines of text above and below it.

    A frame of a running pattern redraws only what has changed, since the ticks and the buttons
    take most of the time of a whole figure.
    """

    def __init__(self, figure: Figure, pattern: Pattern) -> None:
        self.figure = figure
        self.ax = figure.add_axes((0, 0, 1, 1), navigate=False)
        self.image = CellImage(self.ax, pattern, Style())
        self.ax.set_aspect("auto")  # the camera keeps cells square
        self.ax.tick_params(labelsize=8.5)
        self.camera = Camera.fitting(None, 1, 1)
        self._heading = self._line(1, -0.3, size=11, weight="bold")
        self._status = self._line(1, -0.55, size=10)
        self._message = self._line(0, _MESSAGE, size=FONT_SIZE, va="top")
        self._behind: dict[Artist, list[Any]] = {}  # what each changing part is drawn over
        self._moved = False
        self._text_due = 0.0
        for artist in self.ax, self.image, self._status, self._message:
            artist.set_animated(figure.canvas.supports_blit)
        figure.canvas.mpl_connect("draw_event", self._on_draw)

    def _line(self, edge: int, inches: float, **font: Any) -> Text:
        offset = ScaledTranslation(_LEFT, inches, self.figure.dpi_scale_trans)
        where = self.figure.transFigure + offset
        return self.figure.text(0, edge, "", transform=where, **font, **labels.plain_text())

    def arrange(self, rows: Sequence[Sequence[Axes] | float], cover: Axes) -> None:
        """Fit the figure's size: the picture with its cover, and rows of controls or gaps."""
        width, height = self.figure.get_size_inches()
        sidebar = width - _SIDEBAR - _EDGE
        for ax in self.ax, cover:
            self._place(ax, _LEFT, _BELOW, sidebar - 0.3 - _LEFT, height - _ABOVE - _BELOW)
        heights = [row if isinstance(row, float) else _ROW + _GAP for row in rows]
        squeeze = min(1, max(height - _ABOVE - _BELOW + _GAP, 1) / sum(heights))
        top = height - _ABOVE
        for row, row_height in zip(rows, heights, strict=True):
            for place, ax in enumerate(cells := () if isinstance(row, float) else row):
                pitch, tall = (_SIDEBAR + _GAP) / len(cells), _ROW * squeeze
                self._place(ax, sidebar + place * pitch, top - tall, pitch - _GAP, tall)
            top -= row_height * squeeze
        self.aim(self.camera)
        self.redraw()

    def _place(self, ax: Axes, *inches: float) -> None:
        x, y, width, height = (max(1, round(length * self.figure.dpi)) for length in inches)
        across, down = self.figure.bbox.size
        ax.set_position((x / across, y / down, width / across, height / down))

    @property
    def size(self) -> tuple[int, int]:
        """Of the picture, in pixels."""
        return round(self.ax.bbox.width), round(self.ax.bbox.height)

    @property
    def extent(self) -> Extent:
        return self.camera.extent(*self.size)

    def aim(self, camera: Camera) -> None:
        self.camera = camera
        self.image.look_at(self.extent, moving_origin(self.extent))
        self._moved = True

    def hide_picture(self, hidden: bool) -> None:
        self.ax.set_visible(not hidden)
        self.image.set_visible(not hidden)
        self.redraw()

    def from_centre(self, event: MouseEvent) -> tuple[int, int]:
        """How many pixels right of the picture's centre, and below it, the mouse is."""
        width, height = self.size
        left, top = round(self.ax.bbox.x0), round(self.ax.bbox.y1)
        return int(event.x) - left - width // 2, top - int(event.y) - height // 2

    def cell_at(self, event: MouseEvent) -> Cell:
        return self.camera.moved(*self.from_centre(event)).extent(1, 1).box[:2]

    def redraw(self) -> None:
        """Draw the whole figure, when there is time."""
        self._behind.clear()
        self.figure.canvas.draw_idle()

    def show(self, pattern: Pattern, state: str, message: str, is_error: bool, hurry: bool) -> None:
        """Bring the picture and the text up to date. In a hurry, the text may lag a little."""
        changed: list[Artist] = [] if pattern is self.image.pattern else [self.image]
        if self._moved:
            changed = [self.ax, self.image]
        self.image.pattern, self._moved = pattern, False
        if (now := time.monotonic()) >= self._text_due or not hurry:
            self._text_due = now + _TEXT_SECONDS
            changed += self._write(pattern, state, message, is_error)
        if not changed:
            return
        if not self._behind or self._heading in changed:
            self.redraw()
            return
        canvas: Any = self.figure.canvas
        for artist in changed:
            for area in self._behind[artist]:
                canvas.restore_region(area)
            self.figure.draw_artist(artist)
        canvas.blit()

    def _write(self, pattern: Pattern, state: str, message: str, is_error: bool) -> list[Text]:
        """Set the lines of text and the window's title. Returns the lines that changed."""
        room = max(20, int((self.figure.get_figwidth() - _LEFT) * 72 / (0.56 * FONT_SIZE)))
        figures, heading = labels.figures(pattern), labels.heading(pattern)
        lines = {
            self._heading: heading,
            self._status: f"{figures.capitalize()}, {state}",
            self._message: textwrap.fill(message, room, max_lines=2),
        }
        changed = [line for line, text in lines.items() if line.get_text() != text]
        for line in changed:
            line.set_text(lines[line])
        if changed:
            self._message.set_color(_ERROR if is_error else QUIET)
            if manager := self.figure.canvas.manager:
                manager.set_window_title(
                    " - ".join(filter(None, [heading, figures, state, "hashlife"]))
                )
        return changed

    def _on_draw(self, event: Any) -> None:
        canvas: Any = self.figure.canvas
        if not self.image.get_animated():
            return
        if canvas.is_saving():  # which leaves these out, and may spoil what is behind them
            self._behind.clear()
            for part in self.ax, self._status, self._message:
                part.draw(event.renderer)
            return
        (width, height), dpi, picture = self.figure.bbox.size, self.figure.dpi, self.ax.bbox
        low, high = _MESSAGE * dpi + 2, picture.y1 + 0.08 * dpi
        areas = {
            self.ax: [(0, low, picture.x1 + 0.2 * dpi, high), (0, low, width, picture.y0 - 2)],
            self.image: [],  # it is opaque
            self._status: [(0, high, width, height)],
            self._message: [(0, 0, width, low)],
        }
        self._behind = {
            artist: [
                canvas.copy_from_bbox(Bbox.from_extents(left, bottom, right, top))
                for left, bottom, right, top in areas[artist]
                if bottom < top  # a tiny window has no room for some
            ]
            for artist in areas
        }
        for artist in areas:
            self.figure.draw_artist(artist)
