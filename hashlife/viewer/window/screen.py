"""The window's picture, its camera and the text round it, and how they are redrawn quickly."""

import textwrap
import time
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation

from hashlife.base.geometry import Box
from hashlife.pattern.pattern import Pattern
from hashlife.tree.tree import Cell
from hashlife.viewer import labels
from hashlife.viewer.artist import CellImage, moving_origin
from hashlife.viewer.camera import Camera, Extent, with_grid_edges
from hashlife.viewer.coloring import VERMILION, Coloring
from hashlife.viewer.outlines import highlight
from hashlife.viewer.painting import Palette, Pixels, packed, paint
from hashlife.viewer.style import Style
from hashlife.viewer.window.controls import FONT_SIZE, QUIET, SMALL_FONT_SIZE, Control
from hashlife.viewer.window.display import is_in_browser
from hashlife.viewer.window.editing import Clip
from hashlife.viewer.window.layout import HEADER_INCHES, MESSAGE_INCHES, TICKS_INCHES, place_axes

_TEXT_SECONDS = 0.2  # a line of text takes longer to draw than the whole picture
_ERROR, _SELECTION = "#b3261e", "#2f7ed8"


class _EditedImage(CellImage):
    """The cells, with the selection and any floating clip on top."""

    selection: Box | None = None
    floating: Clip | None = None

    def paint(self, extent: Extent, width: int, height: int, palette: Palette) -> Pixels:
        pixels = super().paint(extent, width, height, palette)
        if self.selection:
            highlight(pixels, extent, self.selection, _SELECTION, palette)
        if self.floating:
            highlight(pixels, extent, self.floating.box, VERMILION, palette)
            on_glass = replace(
                palette,
                background="none",
                grid=False,
                shade=lambda shares: np.full(len(shares), packed(VERMILION)),
            )
            ghost = paint(self.floating.cells, extent, width, height, on_glass)
            np.copyto(pixels, ghost, where=ghost != packed("none"))
        return pixels


class Screen:
    """The whole figure is too slow to draw 40 times a second, so a frame draws only changes."""

    def __init__(self, figure: Figure, pattern: Pattern) -> None:
        self.figure, self._canvas = figure, figure.canvas
        self.ax = figure.add_axes((0, 0, 1, 1), navigate=False)
        self.image = _EditedImage(self.ax, pattern, Style())
        self.ax.set_aspect("auto")  # the camera keeps cells square
        self.ax.tick_params(labelsize=SMALL_FONT_SIZE)
        self.camera = Camera.fitting(None, 1, 1)
        self._heading = self._above(0, 0.37, size=11, weight="bold")
        self._pointer = self._above(1, 0.37, size=SMALL_FONT_SIZE, color=QUIET, ha="right")
        self._status = self._above(0, 0.14, size=10)
        self._message = figure.text(0, 0, "", size=FONT_SIZE, va="top", **labels.plain_text())
        self._message.set_transform(figure.dpi_scale_trans)
        # The parts that are redrawn alone, each in an area of its own.
        self._parts: dict[str, list[Artist]] = {
            "ticks": [self.ax],
            "cells": [self.image],
            "header": [self._heading, self._pointer, self._status],
            "message": [self._message],
        }
        self._behind: dict[str, Any] = {}  # each part's empty background, to rub it out with
        self._stale: set[str] = set()
        self._text_due = 0.0
        self._set_animated(hasattr(figure.canvas, "copy_from_bbox"))
        figure.canvas.mpl_connect("draw_event", self._on_draw)

    def _above(self, across: float, inches: float, **font: Any) -> Text:
        where = self.ax.transAxes + ScaledTranslation(0, inches, self.figure.dpi_scale_trans)
        return self.figure.text(across, 1, "", transform=where, **font, **labels.plain_text())

    def _set_animated(self, is_animated: bool) -> None:
        for artists in self._parts.values():
            for artist in artists:
                artist.set_animated(is_animated)

    def place(self, x: float, y: float, width: float, height: float) -> None:
        """Moves the picture to so many inches from the figure's bottom-left corner."""
        place_axes(self.ax, x, y, width, height)
        self._message.set_position((x, MESSAGE_INCHES - 0.04))
        self._letters = max(20, int(width * 72 / (0.54 * FONT_SIZE)))  # that fit on a line
        self.aim(self.camera)
        self.redraw()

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
        self._stale |= {"ticks", "cells"}

    def fit(self, pattern: Pattern) -> None:
        self.aim(Camera.fitting(with_grid_edges(pattern.box, pattern.rule.grid), *self.size))

    def zoom(self, steps: int, dx: int = 0, dy: int = 0) -> None:
        self.aim(self.camera.zoomed(steps, dx, dy))

    def hide_picture(self, hidden: bool) -> None:
        if hidden == self.ax.get_visible():
            self.ax.set_visible(not hidden)
            self.image.set_visible(not hidden)
            self.redraw()

    def from_centre(self, event: MouseEvent) -> tuple[int, int]:
        """How many pixels right of the picture's centre, and below it, the mouse is."""
        width, height = self.size
        left, top = round(self.ax.bbox.x0), round(self.ax.bbox.y1)
        return int(event.x) - left - width // 2, top - int(event.y) - height // 2

    def cells_at(self, event: MouseEvent) -> Box:
        """The cells in the pixel under the mouse."""
        return self.camera.moved(*self.from_centre(event)).extent(1, 1).box

    def cell_at(self, event: MouseEvent) -> Cell:
        return self.cells_at(event)[:2]

    def redraw(self) -> None:
        """Draws the whole figure, when there is time."""
        self._behind.clear()
        self._canvas.draw_idle()

    def set_scene(
        self, pattern: Pattern, coloring: Coloring | None, box: Box | None, clip: Clip | None
    ) -> None:
        """Sets what the picture shows: the cells, their colours, the selection and a paste."""
        image, scene = self.image, (pattern, coloring, box, clip)
        shown = image.pattern, image.coloring, image.selection, image.floating
        # Comparing two trees can take as long as drawing one.
        if any(new is not old for new, old in zip(scene, shown, strict=True)):
            image.pattern, image.coloring, image.selection, image.floating = scene
            self._stale.add("cells")

    def set_caption(self, activity: str, cell: Cell | None, hurry: bool) -> None:
        """Sets the lines above the picture, and the title. With `hurry`, most calls are skipped."""
        if (now := time.monotonic()) < self._text_due and hurry:
            return
        self._text_due = now + _TEXT_SECONDS
        figures, heading = labels.figures(self.image.pattern), labels.heading(self.image.pattern)
        pointer = labels.position(*cell) if cell else ""
        room = max(10, (self._letters - len(pointer)) * 3 // 4)
        self._write("header", self._heading, labels.one_line(heading, room))
        self._write("header", self._pointer, pointer)
        self._write("header", self._status, f"{figures.capitalize()}, {activity}")
        if (manager := self._canvas.manager) and "header" in self._stale:
            title = [heading, figures, activity, "hashlife"]
            manager.set_window_title(" - ".join(filter(None, title)))

    def set_message(self, message: str, is_error: bool = False) -> None:
        self._write("message", self._message, textwrap.fill(message, self._letters, max_lines=3))
        self._message.set_color(_ERROR if is_error else QUIET)

    def _write(self, part: str, line: Text, text: str) -> None:
        if line.get_text() != text:
            line.set_text(text)
            self._stale.add(part)

    def draw_changes(self, controls: Iterable[Control]) -> None:
        stale, self._stale = self._stale, set()
        changed = [control for control in controls if control.needs_drawing]
        if not (stale or changed):
            return
        if not self._behind:
            self.redraw()
            return
        canvas: Any = self._canvas
        for part in filter(stale.__contains__, self._parts):
            if part in self._behind:  # the cells are opaque, and need no rubbing out
                canvas.restore_region(self._behind[part])
            for artist in self._parts[part]:
                self.figure.draw_artist(artist)
        for control in changed:
            self.figure.draw_artist(control)
        self._send_whole_image()
        canvas.blit()

    def _send_whole_image(self) -> None:
        """A busy browser skips images, so it can't be sent just what differs from the last one."""
        if is_in_browser(self.figure):
            self._canvas._force_full = True  # type: ignore[attr-defined]

    def show_closed(self) -> None:
        """Greys everything out, for a notebook, which keeps showing a window's last picture."""
        self._set_animated(False)
        veil = Rectangle((0, 0), 1, 1, color="white", alpha=0.75, zorder=10)
        self.figure.add_artist(veil)
        words = "This window is closed. Run its cell again for a new one."
        looks = {"facecolor": "white", "edgecolor": QUIET, "pad": 12}
        self.figure.text(0.5, 0.5, words, ha="center", size=14, bbox=looks, zorder=11)

    def _on_draw(self, event: Any) -> None:
        canvas: Any = self.figure.canvas
        self._send_whole_image()
        if not self.image.get_animated():
            return
        if canvas.is_saving():  # it skips animated artists, and may reuse the canvas's pixels
            self._behind.clear()
            for part in "ticks", "header", "message":
                for artist in self._parts[part]:
                    artist.draw(event.renderer)
            return
        dpi, (_, bottom, right, top) = self.figure.dpi, self.ax.bbox.extents
        right, high = right + 0.25 * dpi, top + 0.08 * dpi  # tick labels reach past the corners
        areas = {
            "ticks": Bbox.from_extents(0, bottom - TICKS_INCHES * dpi + 2, right, high),
            "header": Bbox.from_extents(0, high, right, top + HEADER_INCHES * dpi - 2),
            "message": Bbox.from_extents(0, 0, right, MESSAGE_INCHES * dpi - 2),
        }
        self._behind = {part: canvas.copy_from_bbox(area) for part, area in areas.items()}
        # Text that ran out of its area would never be rubbed out.
        for part in "header", "message":
            for artist in self._parts[part]:
                artist.set_clip_box(areas[part])
        for artists in self._parts.values():
            for artist in artists:
                self.figure.draw_artist(artist)
