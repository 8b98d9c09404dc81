"""The window's buttons and text boxes, drawn by matplotlib to work on any backend.

matplotlib's own widgets each need axes, and redraw the whole figure for every key and click. These
are opaque, so one that changes is just drawn again where it lies.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, takewhile
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, BboxTransformTo, ScaledTranslation, TransformedBbox

from hashlife.viewer.labels import plain_text
from hashlife.viewer.painting import GREEN

FONT_SIZE, SMALL_FONT_SIZE = 9.5, 8.5
ROW, GAP, LINE = 0.3, 0.045, 0.165  # inches: a button, the gap between two, and a line of text
QUIET = "0.35"

_BORDER, _FACE, _HIGHLIGHT, _DISABLED = "0.75", "0.95", "#cfe8d7", "0.62"
_SHORT_KEYS = {"delete": "del", "escape": "esc"}


@lru_cache(maxsize=1024)
def _advance(letter: str) -> float:
    """The width of a letter in ems. It is measured between two others, so that a space counts."""
    font = FontProperties(family=plain_text()["fontfamily"], size=100)
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return float(with_it - without) / 100


def inches_of(text: str, size: float = FONT_SIZE) -> float:
    """The width of a line of text, with a little to spare, as letters are fitted to pixels."""
    return 1.03 * sum(map(_advance, text)) * size / 72


def fitting(text: str, inches: float, size: float = FONT_SIZE) -> int:
    """How many letters from the start of the text fit in that width."""
    widths = accumulate(inches_of(letter, size) for letter in text)
    return sum(1 for _ in takewhile(lambda width: width <= inches, widths))


@lru_cache(maxsize=16)
def wrapped(text: str, inches: float, size: float = FONT_SIZE) -> tuple[str, ...]:
    """The text in lines of that width. Only a word too long for a line is broken."""
    lines = []
    while text:
        end = max(fitting(text, inches, size), 1)
        if end < len(text) and (space := text.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(text[:end])
        text = text[end:].lstrip()
    return tuple(lines)


class Control(Artist):
    """A rectangle of the figure with some artists in it. It `needs_drawing` after a change."""

    least_width = 0.0  # in inches

    def __init__(self, figure: Figure, face: str = "white", border: str = _BORDER) -> None:
        super().__init__()
        self.inches = Bbox.unit()
        self.bbox = TransformedBbox(self.inches, figure.dpi_scale_trans)  # in pixels
        self.within = BboxTransformTo(self.bbox)  # from 0 to 1 each way
        self.needs_drawing = False
        self._parts: list[Artist] = []
        figure.add_artist(self)
        self._face = Rectangle((0, 0), 1, 1, fc=face, ec=border, lw=0.7, antialiased=False)
        self._add(self._face, transform=self.within)

    def place(self, x: float, y: float, width: float, height: float) -> None:
        """Moves it to so many inches from the figure's bottom-left corner."""
        self.inches.set_points(Bbox.from_bounds(x, y, width, height).get_points())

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


class Bar(Control):
    """A control that is as wide as the picture, and lies under it."""

    def height_for(self, width: float) -> float:
        raise NotImplementedError


def place_row(controls: Sequence[Control], x: float, y: float, width: float, height: float) -> None:
    """Places controls side by side: equally wide if all fit so, and else as their labels need."""
    room = max(width - GAP * (len(controls) - 1), 0.01)
    needs = [control.least_width for control in controls]
    if max(needs) * len(needs) <= room:
        needs = [1.0] * len(needs)
    for control, need in zip(controls, needs, strict=True):
        control.place(x, y, share := room * need / sum(needs), height)
        x += share + GAP


class Readout(Control):
    """A line of text among the buttons."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure, border="white")
        self._line = self._text(0, 0.45, 1)

    def refresh(self, text: str) -> None:
        if text != self._line.get_text():
            self._line.set_text(text)
            self.needs_drawing = True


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
        key = _SHORT_KEYS.get(action.keys[0], action.keys[0]).replace("ctrl+", "^")
        self.least_width = inches_of(action.label) + 0.072 * len(key) + 0.17
        self._label, self._hint = self._text(0, 0.5, 5), self._key_hint(key)
        self._looks: tuple[object, ...] = ()
        self.refresh(action.label, is_hovered=False)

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
    """A box to type in, after a label. Enter calls `submit` with the text."""

    def __init__(
        self, figure: Figure, label: str, key: str, submit: Callable[[str], object], help: str
    ) -> None:
        super().__init__(figure)
        self.key, self.submit, self.help = key, submit, help
        self.text, self.has_focus = "", False
        self.is_edited = False  # since it took the focus
        self._cursor: int | None = None  # None while all is selected, so that typing replaces it
        self._indent = inches_of(label, SMALL_FONT_SIZE) + 0.14
        self._text(0, 0.5, 5, label, size=SMALL_FONT_SIZE, color=QUIET)
        self._shown = self._text(0, 0.5, self._indent * 72)
        self._key_hint(key)

    def place(self, x: float, y: float, width: float, height: float) -> None:
        super().place(x, y, width, height)
        self._update()

    def focus(self, has_focus: bool = True) -> None:
        if has_focus != self.has_focus:
            self.has_focus, self._cursor, self.is_edited = has_focus, None, False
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
        elif key == "ctrl+a":
            self._cursor = None
            self._update()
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
        self.text, self._cursor, self.is_edited = before + after, len(before), True
        self._update()

    def _update(self) -> None:
        before, after = self._around_cursor()
        if self.has_focus and self._cursor is not None:
            before += "|"
        room = self.inches.width - self._indent - 0.18
        if inches_of(before) > room:
            before = "…" + before[len(before) - fitting(before[::-1], room - inches_of("…")) :]
        is_selected = self.has_focus and self._cursor is None
        self._shown.set_text(before + after[: fitting(after, room - inches_of(before))])
        self._shown.set_bbox({"color": _HIGHLIGHT, "pad": 1} if is_selected else None)
        self._face.set_edgecolor(GREEN if self.has_focus else _BORDER)
        self.needs_drawing = True
