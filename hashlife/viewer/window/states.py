"""The states of a rule in the window: their names, and the bar from which one is chosen."""

from itertools import accumulate

from matplotlib.backend_bases import MouseEvent, RendererBase
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hashlife.rules.rule import LIFE, Rule
from hashlife.viewer import labels
from hashlife.viewer.style import state_colors
from hashlife.viewer.window.controls import SMALL_FONT_SIZE, Bar, fitting, inches_of

_LONGEST_NAME = 40
_WIDEST_SWATCH, _NAME_PADDING, _HINT_WIDTH = 1.0, 0.1, 0.4  # inches
_SWATCH_BOTTOM, _SWATCH_TOP = 0.14, 0.58  # as shares of the bar's height


def state_name(rule: Rule, state: int) -> str:
    """Such as `wire`, or `state 3` where the rule gives no name."""
    return labels.one_line(rule.state_names[state] or f"state {state}", _LONGEST_NAME)


def numbered_name(rule: Rule, state: int) -> str:
    """Such as `wire (state 3)`."""
    name = state_name(rule, state)
    return f"{name} (state {state})" if rule.state_names[state] else name


class StatePicker(Bar):
    """A swatch for each state, with a line under the one that is drawn. It is also the legend."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure, border="white")
        self._label = self._text(0, 0.8, 0)
        self._key_hint("{ }").set(y=0.8)
        self._rule, self._state = LIFE, 1
        self._swatch = Rectangle((0, 0), 1, 1, edgecolor="0.5", antialiased=False)
        self._add(self._swatch, transform=self.within)
        self._name = self._text(0, 0.35, 0, size=SMALL_FONT_SIZE, ha="center")
        del self._parts[-2:]  # these two are drawn once for each state

    def height_for(self, width: float) -> float:
        return 0.54

    def refresh(self, rule: Rule, state: int) -> None:
        if rule is not self._rule or state != self._state:
            self._rule, self._state, self.needs_drawing = rule, state, True

    def swatches(self) -> list[tuple[str, float]]:
        """Each swatch's text and right edge. The text is a name, or a number, if all those fit."""
        states, room = range(self._rule.states), self.inches.width
        names = [name and labels.one_line(name, _LONGEST_NAME) for name in self._rule.state_names]
        numbers = [str(state) for state in states]
        for texts in [name or str(state) for state, name in enumerate(names)], numbers:
            widths = [inches_of(text, SMALL_FONT_SIZE) + _NAME_PADDING for text in texts]
            if sum(widths) <= room:
                break
        else:
            texts, widths = [""] * len(states), [0.0] * len(states)
        spare = max(0, min(room, _WIDEST_SWATCH * len(states)) - sum(widths)) / len(states)
        edges = accumulate((width + spare) / room for width in widths)
        return list(zip(texts, edges, strict=True))

    def state_at(self, event: MouseEvent) -> int | None:
        x, y = self.within.inverted().transform((event.x, event.y))
        states = (state for state, (_, right) in enumerate(self.swatches()) if x < right)
        return next(states, None) if y <= _SWATCH_TOP else None

    def draw(self, renderer: RendererBase) -> None:
        self.needs_drawing = False
        if not self.get_visible():
            return
        label = f"Draw with: {numbered_name(self._rule, self._state)}"
        room = self.inches.width - _HINT_WIDTH
        self._label.set_text(labels.one_line(label, max(fitting(label, room), 1)))
        super().draw(renderer)
        left, colors = 0.0, state_colors(self._rule)
        for state, (text, right) in enumerate(self.swatches()):
            width, color = right - left, colors[state]
            self._swatch.set(facecolor=color, linewidth=0.7 if len(colors) <= 64 else 0)
            self._swatch.set_bounds(left, _SWATCH_BOTTOM, width, _SWATCH_TOP - _SWATCH_BOTTOM)
            self._swatch.draw(renderer)
            if state == self._state:
                self._swatch.set(facecolor="black", linewidth=0, bounds=(left, 0.02, width, 0.08))
                self._swatch.draw(renderer)
            red, green, blue = to_rgb(color)
            is_pale = 0.3 * red + 0.6 * green + 0.1 * blue > 0.5
            self._name.set(text=text, x=left + width / 2, color="black" if is_pale else "white")
            self._name.draw(renderer)
            left = right
