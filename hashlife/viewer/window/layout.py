"""Where the window's parts lie. All lengths are in inches, from the bottom-left corner.

+------------------------------------------+
| toolbar                                  |
|        header                |           |
| ticks  picture               |  sidebar  |
|        ticks                 |           |
|        legend, states        |           |
|        notice                |           |
|        message               |           |
+------------------------------------------+

A small window does without the ticks. Its toolbar wraps, and its sidebar's rows get lower.
"""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hashlife.viewer.window.controls import GAP, LINE, ROW, Bar, Button, Control, place_row

INCHES = (10, 7.4)
HEADER, TICKS = 0.6, 0.52

Rectangle = tuple[float, float, float, float]  # x, y, width and height
Row = Sequence[Control] | float  # a number is a gap
Toolbar = Sequence[Sequence[Button]]  # in groups

_TICKS_LEFT, _SIDEBAR, _EDGE, _GROUP_GAP = 1.2, 2.2, 0.1, 0.1
_LEAST_WITH_TICKS = 8, 5.5


class Places(NamedTuple):
    picture: Rectangle
    menu: Rectangle
    message_top: float
    has_ticks: bool


def has_ticks(figure: Figure) -> bool:
    return bool((figure.get_size_inches() >= _LEAST_WITH_TICKS).all())


def column(figure: Figure) -> tuple[float, float]:
    """The left edge and the width of the picture, and of the text above and below it."""
    left, right = (_TICKS_LEFT, 0.3) if has_ticks(figure) else (_EDGE, _EDGE)
    return left, max(figure.get_figwidth() - _SIDEBAR - _EDGE - right - left, 0.1)


def arrange(
    figure: Figure, toolbar: Toolbar, sidebar: Sequence[Row], bars: Sequence[Bar], lines: int
) -> Places:
    """Places the controls, with those `bars` that are visible, and a message of so many lines."""
    width, height = figure.get_size_inches()
    top = _place_toolbar(toolbar, height - _EDGE, max(width - 2 * _EDGE, 0.1)) - _GROUP_GAP
    _place_sidebar(sidebar, width - _SIDEBAR - _EDGE, top)
    left, across = column(figure)
    y = message_top = lines * LINE + _EDGE
    for bar in bars:
        if bar.get_visible():
            bar.place(left, y + GAP, across, tall := bar.height_for(across))
            y += tall + GAP
    y += TICKS if (ticks := has_ticks(figure)) else _EDGE
    picture = left, y, across, max(top - HEADER - y, 0.1)
    # The menu needs all the width that it can get, so in a small window it covers the controls.
    right, high = (left + across, top) if ticks else (width - _EDGE, height - _EDGE)
    menu = _EDGE, message_top, max(right - _EDGE, 0.1), max(high - message_top, 0.1)
    return Places(picture, menu, message_top, ticks)


def _place_toolbar(toolbar: Toolbar, top: float, width: float) -> float:
    """Fills each row with as many whole groups as fit. Returns where the last row ends."""
    rows: list[list[Sequence[Button]]] = [[]]
    for group in toolbar:
        if rows[-1] and _needed([*rows[-1], group]) > width:
            rows.append([])
        rows[-1].append(group)
    for row in rows:
        x, stretch = _EDGE, (width + _GROUP_GAP) / (_needed(row) + _GROUP_GAP)
        for group in row:
            pitch = (_needed([group]) + _GROUP_GAP) * stretch
            place_row(group, x, top - ROW, pitch - _GROUP_GAP, ROW)
            x += pitch
        top -= ROW + GAP
    return top + GAP


def _needed(groups: Toolbar) -> float:
    widths = (sum(button.least_width + GAP for button in group) - GAP for group in groups)
    return sum(widths) + _GROUP_GAP * (len(groups) - 1)


def _place_sidebar(rows: Sequence[Row], x: float, top: float) -> None:
    heights = [row if isinstance(row, float) else ROW + GAP for row in rows]
    squeeze = min(1, max(top - _EDGE + GAP, 1) / sum(heights))
    for row, height in zip(rows, heights, strict=True):
        if not isinstance(row, float):
            place_row(row, x, top - ROW * squeeze, _SIDEBAR, ROW * squeeze)
        top -= height * squeeze


def place_axes(ax: Axes, *inches: float) -> None:
    """Puts the axes on whole pixels, so that cells are too."""
    x, y, width, height = (max(1, round(length * ax.figure.dpi)) for length in inches)
    across, down = ax.figure.bbox.size
    ax.set_position((x / across, y / down, width / across, height / down))
