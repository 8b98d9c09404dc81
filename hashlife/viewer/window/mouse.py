"""What the mouse does on the picture, under each of the three tools."""

from collections.abc import Callable
from typing import Literal

from matplotlib.backend_bases import MouseButton, MouseEvent

from hashlife.base.geometry import Box, overlap
from hashlife.tree.tree import Cell
from hashlife.viewer.window.editing import Editor, box_between
from hashlife.viewer.window.screen import Screen
from hashlife.viewer.window.session import Session

Tool = Literal["draw", "select", "pan"]

_DRAG_POINTS = 3  # a press that moves less is a click


class Mouse:
    """A press starts a gesture, which is a function for each motion and one for the release."""

    def __init__(self, session: Session, editor: Editor, screen: Screen) -> None:
        self._session, self._editor, self._screen = session, editor, screen
        self.tool: Tool = "draw"
        self._pointer: MouseEvent | None = None  # where it was last seen
        self.is_editing = False  # a running pattern pauses until the gesture ends
        self._press: MouseEvent | None = None
        self._has_dragged = False
        self._on_drag: Callable[[MouseEvent], None] | None = None
        self._on_release: Callable[[], None] | None = None
        self._wheel = 0.0

    @property
    def cell(self) -> Cell | None:
        """The cell under the pointer, if that is on the picture."""
        is_inside = self._pointer and self._screen.ax.contains(self._pointer)[0]
        return self._screen.cell_at(self._pointer) if self._pointer and is_inside else None

    def press(self, event: MouseEvent) -> None:
        self._finish_gesture()
        self._hover(event)
        self._press, self._has_dragged = event, False
        cell, selection = self._screen.cell_at(event), self._session.selection
        if event.button != MouseButton.LEFT:
            self._pan(event)
        elif self._editor.floating:
            self._editor.drop()
        elif "shift" in event.modifiers:
            self._select(_farthest_corner(selection, cell) if selection else cell, cell)
        elif (
            self.tool == "select" and selection and overlap(selection, self._screen.cells_at(event))
        ):
            self._drag_selection(cell)
        elif self.tool == "select":
            self._select(cell, None)
        elif self.tool == "pan":
            self._pan(event)
        elif self._screen.camera.zoom < 0:
            self._pan(event)
            self._on_release = self._explain_no_drawing
        else:
            self._draw(cell)

    def move(self, event: MouseEvent) -> None:
        # A browser reports no release that happens outside the figure. It may also report the last
        # motion before a press after that press.
        if self._press and not event.buttons:  # type: ignore[attr-defined]
            if (event.x, event.y) != (self._press.x, self._press.y):
                self._finish_gesture()
        else:
            self._drag(event)
        self._hover(event)

    def _drag(self, event: MouseEvent) -> None:
        if self._press and self._on_drag:
            distance = max(abs(self._press.x - event.x), abs(self._press.y - event.y))
            self._has_dragged |= distance > _DRAG_POINTS * self._screen.figure.dpi / 72
            self._on_drag(event)

    def _hover(self, event: MouseEvent) -> None:
        before, self._pointer = self.cell, event
        editor, cell = self._editor, self.cell
        if editor.is_pasting and editor.floating and cell and cell != before:
            editor.floating = editor.floating.moved_to(cell)

    def release(self, event: MouseEvent) -> None:
        try:
            self._drag(event)
            self._hover(event)
        finally:
            self._finish_gesture()

    def _finish_gesture(self) -> None:
        try:
            if self._on_release:
                self._on_release()
        finally:
            self.end_gesture()

    def end_gesture(self) -> None:
        self._press = self._on_drag = self._on_release = None
        self.is_editing = False
        if not self._editor.is_pasting:
            self._editor.cancel()

    def scroll(self, event: MouseEvent) -> None:
        self._wheel += max(-3, min(event.step, 3))  # a touchpad sends parts of a step
        steps = int(self._wheel)
        self._wheel -= steps
        self._screen.zoom(steps, *self._screen.from_centre(event))

    def _pan(self, press: MouseEvent) -> None:
        last = press

        def drag(event: MouseEvent) -> None:
            nonlocal last
            if self._has_dragged:
                dx, dy = int(last.x) - int(event.x), int(event.y) - int(last.y)
                self._screen.aim(self._screen.camera.moved(dx, dy))
                last = event

        self._on_drag = drag

    def _draw(self, start: Cell) -> None:
        last, camera, state = start, self._screen.camera, self._editor.state_to_draw_from(start)
        view = self._screen.extent.box

        def drag(event: MouseEvent) -> None:
            nonlocal last
            if self._screen.camera != camera:  # after a pan or zoom, the line could be huge
                self.end_gesture()
            elif (cell := self._screen.cell_at(event)) != last:
                self._editor.draw(last, cell, state, view, continues=True)
                last = cell

        self._editor.draw(start, start, state, view)
        self._on_drag, self.is_editing = drag, True

    def _select(self, anchor: Cell, other: Cell | None) -> None:
        """With no `other` corner yet, a click that goes nowhere removes the selection."""
        has_begun = other is not None

        def drag(event: MouseEvent) -> None:
            nonlocal has_begun
            if self._has_dragged:
                box = box_between(anchor, self._screen.nearest_cell(event))
                self._editor.select(box, continues=has_begun)
                has_begun = True

        def release() -> None:
            if not has_begun and self._session.selection:
                self._editor.select(None)

        if other is not None:
            self._editor.select(box_between(anchor, other))
        self._on_drag, self._on_release, self.is_editing = drag, release, True

    def _drag_selection(self, start: Cell) -> None:
        last = start

        def drag(event: MouseEvent) -> None:
            nonlocal last
            x, y = self._screen.nearest_cell(event)
            self._editor.move(lambda clip: clip.shifted(x - last[0], y - last[1]))
            last = x, y

        self._session.stop()
        self._editor.start_drag()
        self._on_drag, self._on_release, self.is_editing = drag, self._editor.drop, True

    def _explain_no_drawing(self) -> None:
        if not self._has_dragged:
            raise ValueError("a pixel holds many cells here; zoom in to draw")


def _farthest_corner(box: Box, cell: Cell) -> Cell:
    """The corner that stays put when a selection is stretched to the cell."""
    x = max(box.x, box.right - 1, key=lambda x: abs(x - cell[0]))
    y = max(box.y, box.bottom - 1, key=lambda y: abs(y - cell[1]))
    return x, y
