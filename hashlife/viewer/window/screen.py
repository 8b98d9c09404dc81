"""The window's picture, its camera and the text round it, and how they are redrawn quickly."""

import time
from collections.abc import Sequence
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
from hashlife.viewer.camera import Camera, Extent
from hashlife.viewer.coloring import VERMILION, Coloring
from hashlife.viewer.outlines import highlight
from hashlife.viewer.painting import Palette, Pixels, packed, paint
from hashlife.viewer.style import Style
from hashlife.viewer.window.controls import (
    FONT_SIZE,
    QUIET,
    SMALL_FONT_SIZE,
    Control,
    fitting,
    inches_of,
    wrapped,
)
from hashlife.viewer.window.display import is_in_browser, is_in_notebook
from hashlife.viewer.window.editing import Clip
from hashlife.viewer.window.layout import HEADER, TICKS, Places, place_axes
from hashlife.viewer.window.states import state_name

_TEXT_SECONDS = 0.2  # a line of text takes longer to draw than the whole picture
_ERROR, _SELECTION = "#b3261e", "#2f7ed8"
_HEADING_SIZE, _STATUS_SIZE = 11, 12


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
        self._heading = self._above(0, 0.44, size=_HEADING_SIZE, weight="bold")
        self._pointer = self._above(1, 0.44, size=SMALL_FONT_SIZE, color=QUIET, ha="right")
        self._status = self._above(0, 0.13, linespacing=1.1)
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
        self._text_due = self._message_top = 0.0
        self._captioned: tuple[Pattern | None, str] = None, ""  # a pattern, and its figures
        self._drawn_size = (0, 0)
        self._set_animated(hasattr(figure.canvas, "copy_from_bbox"))
        figure.canvas.mpl_connect("draw_event", self._on_draw)

    def _above(self, across: float, inches: float, **font: Any) -> Text:
        where = self.ax.transAxes + ScaledTranslation(0, inches, self.figure.dpi_scale_trans)
        return self.figure.text(across, 1, "", transform=where, **font, **labels.plain_text())

    def _set_animated(self, is_animated: bool) -> None:
        for artists in self._parts.values():
            for artist in artists:
                artist.set_animated(is_animated)

    def place(self, places: Places) -> None:
        place_axes(self.ax, *places.picture)
        self.ax.axison = places.has_ticks
        self._message_top = places.message_top
        self._message.set_position((places.picture[0], places.message_top - 0.05))
        self._text_due = 0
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

    def zoom(self, steps: int, dx: int = 0, dy: int = 0) -> None:
        self.aim(self.camera.zoomed(steps, dx, dy))

    def hide_picture(self, hidden: bool) -> None:
        if hidden == self.ax.get_visible():
            for artist in self.ax, self.image, *self._parts["header"]:
                artist.set_visible(not hidden)
            self.redraw()

    def from_centre(self, event: MouseEvent) -> tuple[int, int]:
        """How many pixels right of the picture's centre, and below it, the mouse is."""
        width, height = self.size
        left, top = round(self.ax.bbox.x0), round(self.ax.bbox.y1)
        return int(event.x) - left - width // 2, top - int(event.y) - height // 2

    def nearest_cell(self, event: MouseEvent) -> Cell:
        """The cell under the mouse or, if that has left the picture, the nearest one in view."""
        (x, y), view = self.cell_at(event), self.extent.box
        return min(max(x, view.x), view.right - 1), min(max(y, view.y), view.bottom - 1)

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
        pattern, width = self.image.pattern, self.ax.bbox.width / self.figure.dpi
        if pattern is not self._captioned[0]:  # counting marks walks the whole tree
            self._captioned = pattern, labels.figures(pattern)
        figures, heading = self._captioned[1], labels.heading(pattern)
        pointer = labels.position(*cell) if cell else ""
        if cell and pattern.rule.states > 2 and self.camera.zoom >= 0:
            pointer = f"{state_name(pattern.rule, pattern.state(*cell))}, {pointer}"
        room = (width - inches_of(pointer, SMALL_FONT_SIZE) - 0.1) / 1.17  # bold is that much wider
        letters = max(fitting(heading, room, _HEADING_SIZE), 1)
        self._write("header", self._heading, labels.one_line(heading, letters))
        self._write("header", self._pointer, pointer)
        size = min(_STATUS_SIZE, 2 * width // inches_of(figures, 1) / 2)
        lines = (
            [figures] if size >= SMALL_FONT_SIZE else wrapped(figures, width, SMALL_FONT_SIZE)[:2]
        )
        self._write("header", self._status, "\n".join(lines).capitalize())
        self._status.set_fontsize(max(size, SMALL_FONT_SIZE))
        title = " - ".join(filter(None, [heading, figures, activity, "hashlife"]))
        # In a notebook the title is not shown, and each change would be a message to it.
        manager = None if is_in_notebook(self.figure) else self._canvas.manager
        if manager and title != manager.get_window_title():
            manager.set_window_title(title)

    def set_message(self, lines: Sequence[str], is_urgent: bool) -> None:
        self._write("message", self._message, "\n".join(lines))
        self._message.set_color(_ERROR if is_urgent else QUIET)

    def _write(self, part: str, line: Text, text: str) -> None:
        if line.get_text() != text:
            line.set_text(text)
            self._stale.add(part)

    def has_changes(self, controls: Sequence[Control]) -> bool:
        return bool(self._stale) or any(control.needs_drawing for control in controls)

    def draw_changes(self, controls: Sequence[Control]) -> bool:
        """Returns False, having drawn nothing, if the whole figure must be drawn instead.

        The last of the controls may cover others.
        """
        canvas: Any = self._canvas
        if not self._behind or self._drawn_size != canvas.get_width_height(physical=True):
            return False
        stale, self._stale = self._stale, set()
        for part in filter(stale.__contains__, self._parts):
            if self._parts[part][0].get_visible():
                if part in self._behind:  # the cells are opaque, and need no rubbing out
                    canvas.restore_region(self._behind[part])
                for artist in self._parts[part]:
                    self.figure.draw_artist(artist)
        for control in controls:
            if control.needs_drawing or control is controls[-1]:
                self.figure.draw_artist(control)
        self._send_whole_image()
        canvas.blit()
        return True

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
        if not canvas.is_saving():
            self._stale.clear()
        if not self.image.get_animated():
            return
        if canvas.is_saving():  # it skips animated artists, and may reuse the canvas's pixels
            self._behind.clear()
            for part in "ticks", "header", "message":
                for artist in self._parts[part]:
                    artist.draw(event.renderer)
            return
        if not hasattr(canvas, "copy_from_bbox"):  # Qt may draw once more after closing
            return
        dpi, (_, bottom, right, top) = self.figure.dpi, self.ax.bbox.extents
        # Tick labels reach past the picture's corners.
        right, high = right + (0.25 if self.ax.axison else 0.05) * dpi, top + 0.08 * dpi
        low = bottom - TICKS * dpi + 2 if self.ax.axison else bottom
        areas = {
            "ticks": Bbox.from_extents(0, low, right, high),
            "header": Bbox.from_extents(0, high, right, top + (HEADER + 0.05) * dpi),
            "message": Bbox.from_extents(0, 0, right, self._message_top * dpi - 2),
        }
        self._drawn_size = canvas.get_width_height(physical=True)
        self._behind = {part: canvas.copy_from_bbox(area) for part, area in areas.items()}
        # Text that ran out of its area would never be rubbed out.
        for part in "header", "message":
            for artist in self._parts[part]:
                artist.set_clip_box(areas[part])
        for artists in self._parts.values():
            for artist in artists:
                self.figure.draw_artist(artist)
