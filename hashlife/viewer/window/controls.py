"""The window's buttons, text boxes and menu, drawn by matplotlib to work on any backend.

matplotlib's own widgets each need axes, and redraw the whole figure for every key and click. These
are opaque, so one that changes is just drawn again where it lies.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import MouseEvent, RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxTransformTo, ScaledTranslation, TransformedBbox

from hashlife.viewer.labels import plain_text
from hashlife.viewer.painting import GREEN

FONT_SIZE, SMALL_FONT_SIZE = 9.5, 8.5
QUIET = "0.4"

_BORDER, _FACE, _HIGHLIGHT, _DISABLED = "0.75", "0.95", "#cfe8d7", "0.62"
_ENTRY_LETTERS = 22
_MENU_COLUMNS = 3  # more would leave no room for the longest names


class Control(Artist):
    """A rectangle of the figure with some artists in it. It `needs_drawing` after a change."""

    def __init__(self, figure: Figure, face: str = "white", border: str = _BORDER) -> None:
        super().__init__()
        self._inches = Bbox.unit()
        self.bbox = TransformedBbox(self._inches, figure.dpi_scale_trans)  # in pixels
        self.within = BboxTransformTo(self.bbox)  # from 0 to 1 each way
        self.needs_drawing = False
        self._parts: list[Artist] = []
        figure.add_artist(self)
        self._face = Rectangle((0, 0), 1, 1, fc=face, ec=border, lw=0.7, antialiased=False)
        self._add(self._face, transform=self.within)

    def place(self, x: float, y: float, width: float, height: float) -> None:
        """Moves it to so many inches from the figure's bottom-left corner."""
        self._inches.set_points(Bbox.from_bounds(x, y, width, height).get_points())

    def draw(self, renderer: RendererBase) -> None:
        self.needs_drawing = False
        if self.get_visible():
            for part in self._parts:
                part.draw(renderer)

    def _add(self, part: Artist, **properties: Any) -> None:
        part.set(figure=self.figure, **properties)
        self._parts.append(part)

    def _text(self, x: float, y: float, points: float, text: str = "", **looks: Any) -> Text:
        """A line that starts so many points to the right of (x, y)."""
        assert self.figure
        inset = ScaledTranslation(points / 72, 0, self.figure.dpi_scale_trans)
        looks = {"va": "center_baseline", "size": FONT_SIZE, **plain_text(), **looks}
        line = Text(x, y, text, **looks)
        self._add(line, transform=self.within + inset, clip_box=self.bbox)
        return line

    def _key_hint(self, key: str) -> Text:
        looks = {"color": GREEN, "size": SMALL_FONT_SIZE, "fontfamily": "monospace"}
        return self._text(1, 0.5, -4, key, ha="right", **looks)


class Action(NamedTuple):
    """What a button, or one of some keys, does. A key goes to the first action that is enabled."""

    label: str
    keys: tuple[str, ...]  # as matplotlib names them; a button shows the first
    perform: Callable[[], object]
    is_enabled: Callable[[], object] = lambda: True
    is_chosen: Callable[[], object] = lambda: False


class Button(Control):
    def __init__(self, figure: Figure, action: Action) -> None:
        super().__init__(figure)
        self.action = action
        key = action.keys[0].replace("ctrl+", "^").replace("delete", "del")
        self.letters = len(action.label + key) + 4  # a measure of the width that it needs
        self._label, self._hint = self._text(0, 0.5, 5), self._key_hint(key)
        self._looks: tuple[object, ...] = ()

    def refresh(self, label: str, is_hovered: bool) -> None:
        is_enabled, is_chosen = bool(self.action.is_enabled()), bool(self.action.is_chosen())
        if self._looks == (looks := (label, is_hovered, is_enabled, is_chosen)):
            return
        self._looks, self.needs_drawing = looks, True
        is_lit = is_chosen or (is_hovered and is_enabled)
        self._face.set(fc=_HIGHLIGHT if is_lit else _FACE, ec=GREEN if is_chosen else _BORDER)
        self._label.set(text=label, color="black" if is_enabled else _DISABLED)
        self._hint.set_color(GREEN if is_enabled else _DISABLED)


class Entry(Control):
    """A box to type in, under a label. Enter calls `submit` with the text."""

    def __init__(
        self, figure: Figure, label: str, key: str, text: str, submit: Callable[[str], object]
    ) -> None:
        super().__init__(figure)
        self.key, self.text, self.submit, self.has_focus = key, text, submit, False
        self._cursor: int | None = None  # None while all is selected, so that typing replaces it
        heading = figure.text(0, 1.08, label, va="bottom", transform=self.within, **plain_text())
        heading.set(size=SMALL_FONT_SIZE, color=QUIET)
        self._shown = self._text(0, 0.5, 5)
        self._key_hint(key)
        self._update()

    def focus(self, has_focus: bool = True) -> None:
        if has_focus != self.has_focus:
            self.has_focus, self._cursor = has_focus, None
            self._update()

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text, self._cursor = text, len(text)
            self._update()

    def insert(self, text: str) -> None:
        before, after = ("", "") if self._cursor is None else self._around_cursor()
        self._edit(before + text, after)

    def type(self, key: str) -> None:
        """Takes a character, or a key that edits."""
        before, after = self._around_cursor()
        if len(key) == 1:
            self.insert(key)
        elif key in ("backspace", "delete") and self._cursor is None:
            self._edit("", "")
        elif edit := {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", self.text),
            "end": (self.text, ""),
        }.get(key):
            self._edit(*edit)

    def _around_cursor(self) -> tuple[str, str]:
        cursor = len(self.text) if self._cursor is None else self._cursor
        return self.text[:cursor], self.text[cursor:]

    def _edit(self, before: str, after: str) -> None:
        self.text, self._cursor = before + after, len(before)
        self._update()

    def _update(self) -> None:
        before, after = self._around_cursor()
        if self.has_focus and self._cursor is not None:
            before += "|"
        if len(before) > _ENTRY_LETTERS:
            before = "…" + before[1 - _ENTRY_LETTERS :]
        is_selected = self.has_focus and self._cursor is None
        self._shown.set_text((before + after)[:_ENTRY_LETTERS])
        self._shown.set_bbox({"color": _HIGHLIGHT, "pad": 1} if is_selected else None)
        self._face.set_edgecolor(GREEN if self.has_focus else _BORDER)
        self.needs_drawing = True


class Menu(Control):
    """Names in columns, one of which is picked by the mouse or the arrow keys."""

    def __init__(self, figure: Figure, names: Sequence[str]) -> None:
        super().__init__(figure)
        self.set(visible=False, zorder=1)
        self._names, self._chosen = names, 0
        self._rows = -(-len(names) // _MENU_COLUMNS)
        self.items = [
            self._text(
                place // self._rows / _MENU_COLUMNS,
                1 - (place % self._rows + 1) / (self._rows + 1),
                10,
                name,
            )
            for place, name in enumerate(names)
        ]
        self._choose(0)

    @property
    def chosen(self) -> str:
        return self._names[self._chosen]

    def point(self, event: MouseEvent) -> bool:
        """Chooses the name under the mouse. Returns whether there is one."""
        x, y = self.within.inverted().transform((event.x, event.y)).tolist()
        row = round((1 - y) * (self._rows + 1)) - 1
        place = int(x * _MENU_COLUMNS // 1) * self._rows + row
        if found := 0 <= row < self._rows and 0 <= place < len(self._names):
            self._choose(place)
        return bool(found)

    def move(self, columns: int, rows: int) -> None:
        self._choose(min(max(self._chosen + columns * self._rows + rows, 0), len(self._names) - 1))

    def _choose(self, place: int) -> None:
        self.items[self._chosen].set(color="black", weight="normal")
        self.items[place].set(color=GREEN, weight="bold")
        self.needs_drawing |= place != self._chosen
        self._chosen = place


class StatePicker(Control):
    """A swatch for each state of the rule, with a mark under the one that is drawn."""

    _START, _MOST_WIDTH = 0.25, 0.06  # of the swatches and of one, as shares of the whole width

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure, border="white")
        self._label = self._text(0, 0.62, 0)
        self._key_hint("{ }").set(x=self._START - 0.01, y=0.62)
        self._swatches = PolyCollection([], edgecolors="0.5", antialiased=False)
        self._mark = Rectangle((0, 0.05), 0, 0.13, color="black", lw=0, antialiased=False)
        for part in self._swatches, self._mark:
            self._add(part, transform=self.within)
        self._shown: tuple[Sequence[str], int] = (), 0
        self._pitch = self._MOST_WIDTH

    def refresh(self, colors: Sequence[str], state: int) -> None:
        if self._shown == (colors, state):
            return
        self._shown, self.needs_drawing = (colors, state), True
        self._pitch = min((0.995 - self._START) / len(colors), self._MOST_WIDTH)
        edges = [self._START + place * self._pitch for place in range(len(colors) + 1)]
        boxes = [[(a, 0.28), (b, 0.28), (b, 0.95), (a, 0.95)] for a, b in pairwise(edges)]
        self._swatches.set_verts(boxes)
        self._swatches.set(facecolor=list(colors), linewidth=0.7 if len(colors) <= 64 else 0)
        self._mark.set(x=edges[state], width=self._pitch)
        self._label.set_text(f"Draw state {state}")

    def state_at(self, event: MouseEvent) -> int | None:
        x = self.within.inverted().transform((event.x, event.y))[0]
        state = int((x - self._START) // self._pitch)
        return state if 0 <= state < len(self._shown[0]) else None


class LegendBar(Control):
    """A legend that runs across the window, in up to two lines."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure, border="white")
        self.title = ""
        self.entries: Sequence[tuple[str, str]] = ()
        self._word = self._text(0, 0, 0, size=SMALL_FONT_SIZE)
        self._swatch = self._text(0, 0, 0, "\N{BLACK SQUARE}", fontfamily="DejaVu Sans")
        del self._parts[1:]  # these two are drawn once for each entry

    def refresh(self, title: str, entries: Sequence[tuple[str, str]]) -> None:
        if (title, entries) != (self.title, self.entries):
            self.title, self.entries, self.needs_drawing = title, entries, True

    def draw(self, renderer: RendererBase) -> None:
        super().draw(renderer)
        if not (self.get_visible() and self.title):
            return
        em = np.asarray(renderer.points_to_pixels(SMALL_FONT_SIZE)).item() / self.bbox.width
        x, y = 0.0, 0.75
        for label, color in (f"{self.title}:", None), *self.entries:
            self._word.set(text=label, color="black" if color else QUIET)
            indent = 1.3 * em if color else 0
            width = indent + self._word.get_window_extent(renderer).width / self.bbox.width
            if x + width > 1:
                x, y = 0, y - 0.48
            if color:
                self._swatch.set(position=(x, y + 0.03), color=color)
                self._swatch.draw(renderer)
            self._word.set_position((x + indent, y))
            self._word.draw(renderer)
            x += width + em
