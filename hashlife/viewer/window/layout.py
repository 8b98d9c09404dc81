"""Where the window's parts lie. All lengths are in inches, from the bottom-left corner.

+------------------------------------------+
| toolbar                                  |
|        header                |           |
| ticks  picture               |  sidebar  |
|        ticks                 |           |
|        legend, states        |           |
|        message               |           |
+------------------------------------------+
"""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hashlife.viewer.window.controls import Button, Control

INCHES = (10, 7.4)
HEADER_INCHES, TICKS_INCHES, MESSAGE_INCHES = 0.6, 0.52, 0.58

Rectangle = tuple[float, float, float, float]  # x, y, width and height
Row = Sequence[Control] | float  # a number is a gap
Toolbar = Sequence[Sequence[Button]]  # in groups

_LEFT, _SIDEBAR, _EDGE = 1.2, 2.1, 0.12
_ROW, _GAP, _GROUP_GAP, _BAR = 0.3, 0.045, 0.1, 0.36


def arrange(
    figure: Figure, toolbar: Toolbar, sidebar: Sequence[Row], bars: Sequence[Control]
) -> Rectangle:
    """Places the controls, with those `bars` that are visible. Returns what is left for cells."""
    width, height = figure.get_size_inches()
    below_toolbar = height - _EDGE - _ROW
    _place_toolbar(toolbar, below_toolbar, width - 2 * _EDGE)
    sidebar_x = width - _SIDEBAR - _EDGE
    _place_sidebar(sidebar, sidebar_x, below_toolbar - 0.16)
    across, y = max(sidebar_x - 0.3 - _LEFT, 0.1), MESSAGE_INCHES
    for bar in bars:
        if bar.get_visible():
            bar.place(_LEFT, y, across, _BAR)
            y += _BAR + _GAP
    y += TICKS_INCHES
    return _LEFT, y, across, max(below_toolbar - HEADER_INCHES - y, 0.1)


def _place_toolbar(toolbar: Toolbar, y: float, width: float) -> None:
    room = width + _GAP - _GROUP_GAP * (len(toolbar) - 1)
    x, unit = _EDGE, room / sum(button.letters for group in toolbar for button in group)
    for group in toolbar:
        for button in group:
            button.place(x, y, max(button.letters * unit - _GAP, 0.01), _ROW)
            x += button.letters * unit
        x += _GROUP_GAP


def _place_sidebar(rows: Sequence[Row], x: float, top: float) -> None:
    heights = [row if isinstance(row, float) else _ROW + _GAP for row in rows]
    squeeze = min(1, max(top - _EDGE + _GAP, 1) / sum(heights))
    for row, height in zip(rows, heights, strict=True):
        for place, control in enumerate(controls := () if isinstance(row, float) else row):
            pitch, tall = (_SIDEBAR + _GAP) / len(controls), _ROW * squeeze
            control.place(x + place * pitch, top - tall, pitch - _GAP, tall)
        top -= height * squeeze


def place_axes(ax: Axes, *inches: float) -> None:
    """Puts the axes on whole pixels, so that cells are too."""
    x, y, width, height = (max(1, round(length * ax.figure.dpi)) for length in inches)
    across, down = ax.figure.bbox.size
    ax.set_position((x / across, y / down, width / across, height / down))
