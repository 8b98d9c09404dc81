"""The bars under the picture, for a legend and for a notice, and the menu that covers it."""

from collections.abc import Sequence

from matplotlib.backend_bases import MouseEvent, RendererBase
from matplotlib.figure import Figure

from hashlife.viewer.painting import GREEN
from hashlife.viewer.window.controls import (
    FONT_SIZE,
    GAP,
    LINE,
    QUIET,
    ROW,
    SMALL_FONT_SIZE,
    Bar,
    Button,
    Control,
    inches_of,
    place_row,
    wrapped,
)
from hashlife.viewer.window.messages import Notice

_MENU_COLUMNS = 3  # more would leave no room for the longest names
_SWATCH, _PADDING = 0.16, 0.08  # inches
_NOTICE_COLORS = {"question": "#fff3c4", "trouble": "#fde0dc", "answer": "#e3effb"}


class LegendBar(Bar):
    """A legend that runs across the window, in as many lines as it takes."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure, border="white")
        self.title = ""
        self.entries: Sequence[tuple[str, str]] = ()
        self._lines = 2
        self._word = self._text(0, 0, 0, size=SMALL_FONT_SIZE)
        self._swatch = self._text(0, 0, 0, "\N{BLACK SQUARE}", fontfamily="DejaVu Sans")
        del self._parts[1:]  # these two are drawn once for each entry

    def refresh(self, title: str, entries: Sequence[tuple[str, str]]) -> bool:
        """Returns whether the bar must grow. It never shrinks, or a run would make it jitter."""
        if (title, entries) == (self.title, self.entries):
            return False
        self.title, self.entries, self.needs_drawing = title, entries, True
        return self._flow(self.inches.width)[-1][1] >= self._lines

    def height_for(self, width: float) -> float:
        self._lines = max(self._lines, self._flow(width)[-1][1] + 1)
        return self._lines * LINE

    def _flow(self, width: float) -> list[tuple[float, int, str, str | None]]:
        """For the title and each entry: its distance from the left, its line, text and colour."""
        x, line, placed = 0.0, 0, []
        for text, color in (f"{self.title}:", None), *self.entries:
            length = inches_of(text, SMALL_FONT_SIZE) + (_SWATCH if color else 0)
            if x and x + length > width:
                x, line = 0, line + 1
            placed.append((x, line, text, color))
            x += length + 0.12
        return placed

    def draw(self, renderer: RendererBase) -> None:
        super().draw(renderer)
        if not (self.get_visible() and self.title):
            return
        width = self.inches.width
        for x, line, text, color in self._flow(width):
            y = 1 - (line + 0.5) / self._lines
            if color:
                self._swatch.set(position=(x / width, y), color=color)
                self._swatch.draw(renderer)
            x += _SWATCH if color else 0
            self._word.set(text=text, position=(x / width, y), color="black" if color else QUIET)
            self._word.draw(renderer)


class NoticeBar(Bar):
    """A question, a warning or an answer, above a row of buttons."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self.notice: Notice | None = None
        self.buttons: list[Button] = []
        self._words = self._text(0, 1, _PADDING * 72, va="top")

    def show(self, notice: Notice | None) -> None:
        for button in self.buttons:
            button.remove()
        self.notice, self.buttons = notice, []
        self.set_visible(bool(notice))
        if notice:
            assert isinstance(self.figure, Figure)
            self._face.set_facecolor(_NOTICE_COLORS[notice.topic])
            self.buttons = [Button(self.figure, choice) for choice in notice.choices]

    def height_for(self, width: float) -> float:
        assert self.notice
        lines = wrapped(self.notice.text, width - 2 * _PADDING)
        self._words.set_text("\n".join(lines))
        # The buttons lie at the right, beside the last line if that leaves them room.
        is_beside = inches_of(lines[-1]) + self._buttons_width(width) + 3 * _PADDING < width
        return (len(lines) - is_beside) * LINE + ROW + 2.3 * _PADDING

    def _buttons_width(self, width: float) -> float:
        widest = max(button.least_width for button in self.buttons) + 0.1
        return min(width - 2 * _PADDING, (widest + GAP) * len(self.buttons))

    def place(self, x: float, y: float, width: float, height: float) -> None:
        super().place(x, y, width, height)
        self._words.set_y(1 - _PADDING / height)
        across = self._buttons_width(width)
        place_row(self.buttons, x + width - _PADDING - across, y + _PADDING, across, ROW)


class Menu(Control):
    """Names in columns, one of which is picked by the mouse or the arrow keys."""

    def __init__(self, figure: Figure, names: Sequence[str]) -> None:
        super().__init__(figure)
        self.set(visible=False, zorder=10)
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

    def place(self, x: float, y: float, width: float, height: float) -> None:
        super().place(x, y, width, height)
        longest = max(inches_of(name, FONT_SIZE) for name in self._names) + 0.15
        scale = min(1, width / _MENU_COLUMNS / longest, height / (self._rows + 1) / (0.95 * LINE))
        for item in self.items:
            item.set_fontsize(max(1, FONT_SIZE * scale))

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
