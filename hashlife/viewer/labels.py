"""Titles, axis labels and ticks that stay readable and true at any magnitude."""

import re
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import matplotlib
from matplotlib.axis import Axis
from matplotlib.ticker import Formatter, Locator, MaxNLocator

from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated, digits
from hashlife.base.text import printable
from hashlife.pattern.marks import count_only_marked
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import LIFE

MINUS = "\N{MINUS SIGN}"
TIMES = "\N{MULTIPLICATION SIGN}"
LONG_TICK = 10**10  # ticks this large are shown as an offset plus their last few digits

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LONGEST_NAME = 64


def plain_text() -> dict[str, Any]:
    """The settings for text that shows as typed. Many fonts lack superscripts; DejaVu has them."""
    families = [*matplotlib.rcParams["font.family"], "DejaVu Sans"]
    return {"parse_math": False, "usetex": False, "fontfamily": families}


def one_line(text: str, most: int) -> str:
    """A user's text, cut to a length, with control characters written as escapes."""
    text = re.sub(r"\s", " ", text if len(text) <= most else text[: most - 1] + "…")
    return printable(text)


def heading(pattern: Pattern) -> str:
    """The name, and the rule unless it is Life."""
    name = one_line(pattern.name or "", _LONGEST_NAME)
    if pattern.rule == LIFE:
        return name
    rule = one_line(str(pattern.rule), 24)
    return f"{name} ({rule})" if name else rule


def figures(pattern: Pattern, in_view: int | None = None) -> str:
    """The generation, the live cells, and any cells that History or Super has only marked."""
    marked = count_only_marked(pattern)
    alive = pattern.population - marked
    return describe(pattern.generation, alive, alive if in_view is None else in_view, marked)


def describe(generation: int, alive: int, in_view: int, marked: int) -> str:
    text = f"generation {rounded(generation)}, population {rounded(alive)}"
    if in_view != alive:
        text += f", {rounded(in_view)} in view"
    return f"{text}, {rounded(marked)} only marked" if marked else text


def title(heading: str, figures: str, inches: float) -> str:
    """A heading above some figures, in lines of this width. No line breaks inside a figure."""
    lines: list[str] = []
    for figure in figures.split(", "):
        if lines and len(lines[-1]) + len(figure) + 2 <= _letters_in(inches):
            lines[-1] += f", {figure}"
        else:
            lines.append(figure)
    return "\n".join([wrapped(heading, inches), *lines]).strip("\n")


def wrapped(text: str, inches: float) -> str:
    """A user's text in lines of this width, with control characters written as escapes."""
    lines = (printable(re.sub(r"\s", " ", line)) for line in text.split("\n"))
    return "\n".join(textwrap.fill(line, _letters_in(inches)) for line in lines)


def _letters_in(inches: float) -> int:
    """How many letters of a title fit in a width, at about 0.57 em each."""
    return max(int(inches * 72 / (0.57 * float(matplotlib.rcParams["font.size"]))), 12)


def cells(count: int) -> str:
    return f"{rounded(count)} cell{'' if count == 1 else 's'}"


def position(x: int, y: int) -> str:
    return f"x = {rounded(x)}, y = {rounded(y)}"


def box(box: Box) -> str:
    x, y, width, height = map(rounded, box)
    return f"{width} by {height} at ({x}, {y})"


def rounded(number: int) -> str:
    """The number in full if it is short, and else with an exponent."""
    return typeset(abbreviated(number))


def typeset(text: str) -> str:
    text = re.sub(r"\^([0-9]+)", lambda power: power[1].translate(_SUPERSCRIPTS), text)
    return text.replace(" x ", TIMES).replace("-", MINUS).replace("~", "≈")


def exactly(number: int) -> str:
    """A positive number with no rounding, as briefly as it can be put.

    >>> exactly(10**30 - 12), exactly(123456789012)
    ('10³⁰ \N{MINUS SIGN} 12', '123,456,789,012')
    """
    written = digits(number)
    if number < LONG_TICK:
        return f"{number:,}"
    head = round(number, 4 - len(written))
    if abs(rest := number - head) < min(LONG_TICK, number // 10**8):
        tail = f" {'+' if rest > 0 else MINUS} {abs(rest):,}" if rest else ""
        return _scientific(Decimal(head)) + tail
    if len(written.rstrip("0")) <= min(len(written) - 6, 15):
        return _scientific(Decimal(number))
    if len(written) <= 32:
        return f"{number:,}"
    return f"{written[:8]}…{written[-8:]} [{len(written):,} digits]"


def axis_label(name: str, origin: int, unit: int) -> str:
    """What an axis measures, when its values are (cell - origin) / unit."""
    label = f"{name} {_term(-origin)}" if origin else name
    if unit == 1:
        return label
    return f"({label}) / {exactly(unit)}" if " " in label else f"{label} / {exactly(unit)}"


def _term(number: int) -> str:
    """The number as something to add, with its sign."""
    size = exactly(abs(number))
    return f"{'+' if number > 0 else MINUS} " + (f"({size})" if " " in size else size)


def _scientific(number: Decimal) -> str:
    if not number:
        return "0"
    mantissa, exponent = f"{number.normalize():e}".split("e+")
    factor = mantissa[:-1] if mantissa in ("1", "-1") else f"{mantissa} x "
    return typeset(f"{factor}10^{exponent}")


def _tick_labels(values: Sequence[float]) -> tuple[list[str], int]:
    """The labels, and the offset that has been taken off them."""
    ticks = [Decimal(f"{value:.14e}") for value in values]
    largest = max(map(abs, ticks), default=Decimal(0))
    span = max(ticks) - min(ticks) if ticks else Decimal(0)
    if 10**6 <= largest <= 100 * span or (largest >= 10**15 and not span):
        return [_scientific(tick) if abs(tick) >= 1 else "0" for tick in ticks], 0
    if largest < LONG_TICK or not span:
        return [typeset(f"{tick.normalize() + 0:,f}") for tick in ticks], 0
    offset = round(int(ticks[0]), -span.adjusted() - 1)
    return _tick_labels([float(tick - offset) for tick in ticks])[0], offset


class CellFormatter(Formatter):
    """Ticks in full, with an exponent, or after an offset: whichever is short and exact."""

    _offset = 0

    def __call__(self, x: float, pos: int | None = None) -> str:
        return _tick_labels([x])[0][0]

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        labels, self._offset = _tick_labels(values)
        return labels

    def get_offset(self) -> str:
        return _term(self._offset) if self._offset else ""


class CellLocator(Locator):
    """Ticks at round numbers of cells, as many as their labels leave room for."""

    def __call__(self) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        low, high = sorted(self.axis.get_view_interval())
        across = self.axis is self.axis.axes.xaxis
        # matplotlib counts the axis's length in ticks of 3 ems across, or 2 ems down.
        ems = self.axis.get_tick_space() * (3 if across else 2)
        for bins in range(min(max(ems * 2 // 5, 1), 8), 0, -1):
            locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
            ticks = [tick for tick in locator.tick_values(low, high) if low <= tick <= high]
            if not across or len(ticks) < 2:
                break
            longest = max(map(len, _tick_labels(ticks)[0]))
            # A digit is about 0.62 em wide, and one em must be left between two labels.
            if 0.62 * longest + 1 <= ems * (ticks[1] - ticks[0]) / (high - low):
                break
        return ticks
