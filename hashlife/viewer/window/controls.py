"""The window's buttons, text boxes and menu, drawn by matplotlib to work on any backend."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation, Transform
from matplotlib.widgets import Button

from hashlife.viewer.labels import plain_text
from hashlife.viewer.painting import GREEN

FONT_SIZE = 9.5
QUIET = "0.4"

_BORDER, _HIGHLIGHT = "0.75", "#cfe8d7"
_ENTRY_LETTERS = 22
_MENU_ROWS = 16


class Action(NamedTuple):
    label: str
    keys: tuple[str, ...]  # as matplotlib names them; the first is shown on the button
    perform: Callable[[], object]


def _panel(figure: Figure) -> Axes:
    ax = figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[], navigate=False)
    ax.spines[:].set_color(_BORDER)
    ax.xaxis.set_visible(False)  # they are slow to draw even with no ticks
    ax.yaxis.set_visible(False)
    return ax


def _inset(ax: Axes, points: float) -> Transform:
    return ax.transAxes + ScaledTranslation(points / 72, 0, ax.figure.dpi_scale_trans)


def _hint(ax: Axes, key: str) -> None:
    hint = ax.text(1, 0.5, key, ha="right", va="center_baseline", transform=_inset(ax, -5))
    hint.set(color=GREEN, size=8.5, family="monospace", usetex=False)


def button(figure: Figure, action: Action, perform: Callable[[], None]) -> Button:
    widget = Button(_panel(figure), action.label, color="0.95", hovercolor=_HIGHLIGHT)
    widget.label.set(x=0, ha="left", va="center_baseline", transform=_inset(widget.ax, 6))
    widget.label.set(size=FONT_SIZE, **plain_text())
    _hint(widget.ax, action.keys[0])
    widget.on_clicked(lambda _: perform())
    return widget


class Entry:
    """A box to type in. matplotlib's own draws the whole figure for every key and every click."""

    def __init__(self, figure: Figure, label: str, key: str, text: str) -> None:
        self.ax = _panel(figure)
        self.text, self.has_focus = text, False
        self._cursor: int | None = None  # None while all is selected, so that typing replaces it
        self.ax.text(0, 1.1, label, va="bottom", size=8.5, color=QUIET, transform=self.ax.transAxes)
        self._shown = self.ax.text(0, 0.5, "", va="center_baseline", transform=_inset(self.ax, 6))
        self._shown.set(size=FONT_SIZE, clip_on=True, **plain_text())
        _hint(self.ax, key)
        self._update()

    def focus(self, has_focus: bool = True) -> None:
        if has_focus != self.has_focus:
            self.has_focus, self._cursor = has_focus, None
            self._update()

    def type(self, key: str) -> None:
        """Take a character, or a key that edits."""
        if self._cursor is None and (len(key) == 1 or key in ("backspace", "delete")):
            self.text = ""
        cursor = len(self.text) if self._cursor is None else self._cursor
        before, after = self.text[:cursor], self.text[cursor:]
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", self.text),
            "end": (self.text, ""),
        }
        if len(key) == 1 or key in edits:
            before, after = edits.get(key, (before + key, after))
            self.text, self._cursor = before + after, len(before)
            self._update()

    def _update(self) -> None:
        before, after = self.text, ""
        if self._cursor is not None:
            before, after = self.text[: self._cursor] + "|", self.text[self._cursor :]
        if len(before) > _ENTRY_LETTERS:
            before = "…" + before[1 - _ENTRY_LETTERS :]
        selected = self.has_focus and self._cursor is None
        self._shown.set_text((before + after)[:_ENTRY_LETTERS])
        self._shown.set_bbox({"color": _HIGHLIGHT, "pad": 1} if selected else None)
        self.ax.spines[:].set_color(GREEN if self.has_focus else _BORDER)
        self.ax.figure.canvas.draw_idle()


class Menu:
    """Names in columns, one of which is picked by the mouse or the arrow keys."""

    def __init__(self, figure: Figure, names: Sequence[str]) -> None:
        self.ax = _panel(figure)
        self.ax.set(visible=False, zorder=1)
        self.ax.set(xlim=(-0.1, -(-len(names) // _MENU_ROWS)), ylim=(_MENU_ROWS, -1))
        self.names, self._place = names, 0
        self.items: list[Text] = [
            self.ax.text(*divmod(place, _MENU_ROWS), name, size=FONT_SIZE, va="center")
            for place, name in enumerate(names)
        ]
        self._select(0)

    @property
    def is_open(self) -> bool:
        return self.ax.get_visible()

    @property
    def selected(self) -> str:
        return self.names[self._place]

    def point(self, event: MouseEvent) -> bool:
        """Select the name under the mouse. Returns whether there is one."""
        x, y = self.ax.transData.inverted().transform((event.x, event.y))
        column, row = int((x + 0.1) // 1), round(float(y))
        place = column * _MENU_ROWS + row
        if found := 0 <= row < _MENU_ROWS and 0 <= place < len(self.names):
            self._select(place)
        return found

    def move(self, columns: int, rows: int) -> None:
        self._select(min(max(self._place + columns * _MENU_ROWS + rows, 0), len(self.names) - 1))

    def _select(self, place: int) -> None:
        self.items[self._place].set(color="black", weight="normal")
        self.items[place].set(color=GREEN, weight="bold")
        self._place = place
