"""Where the panels of a strip go, and how large they are."""

import math
from fractions import Fraction
from typing import NamedTuple

from hashlife.base.geometry import Box
from hashlife.viewer import labels
from hashlife.viewer.coloring import Coloring
from hashlife.viewer.framing import LINE_PIXELS, PIXEL_DPI, Framing, Size
from hashlife.viewer.legend import LEGEND_INCHES

# All of these are in pixels.
_WIDTH = 800  # of a whole strip by default, which fits a notebook on a small screen
GAP = 12
LETTER = 7  # the width of a digit in a panel's label
# By default, the columns are chosen so that each cell is clear, but a panel's width stays within
# these bounds. The panels then grow to fill the row, up to a largest cell and a greatest height.
_CLEAR_CELL, _NARROWEST, _WIDEST = 5, 96, 250
_LARGEST_CELL, _TALLEST = 24, 320


class Layout(NamedTuple):
    """Each panel is centred at the bottom of a slot, which also holds its label."""

    figure: Size
    slot: Size
    panel: Size
    columns: int
    left: int  # of the first slot, less half a gap
    top: int  # of the first slot, counted from the figure's bottom
    heading: str

    def corner_of(self, place: int) -> tuple[int, int]:
        """The bottom-left corner of a panel."""
        (row, column), (width, height) = divmod(place, self.columns), self.slot
        left = self.left + column * (width + GAP) + (width + GAP - self.panel[0]) // 2
        return left, self.top - row * (height + GAP) - height


def lay_out(
    box: Box,
    count: int,
    columns: int | None,
    framing: Framing,
    label_letters: int,
    heading: str,
    legend: Coloring | None,
) -> Layout:
    """The layout of `count` panels that show the box. Cells get whole pixels if they fit.

    The figure has the size that `framing` asks for, or else it is just large enough.
    """
    width, height = framing.size or (_WIDTH, 0)
    legend_width = round(LEGEND_INCHES * PIXEL_DPI) if legend else 0
    heading = labels.wrapped(heading, (width - legend_width) / PIXEL_DPI / 1.1)
    above = len(heading.splitlines()) * LINE_PIXELS + GAP // 2
    label_width, label_height = label_letters * LETTER, LINE_PIXELS if label_letters else 0
    across, down = max(box.width, 1), max(box.height, 1)

    def panel_for(columns: int) -> Size:
        """The largest panel that leaves room for so many columns."""
        if framing.cell_size:
            return framing._replace(bare=True).view(box).pixels or (1, 1)
        wide, high = (width - legend_width) // columns - GAP, _TALLEST
        if framing.size:
            high = (height - above) // math.ceil(count / columns) - label_height - GAP
        wide, high = max(wide, 1 if framing.size else _NARROWEST // 4), max(high, 1)
        if framing.is_stretched:
            return wide, high if framing.size else min(high, max(wide * 2 // 3, _NARROWEST))
        zoom = min(Fraction(wide, across), Fraction(high, down))
        zoom = Fraction(min(zoom // 1, wide if framing.size else _LARGEST_CELL)) or zoom
        return max(math.ceil(across * zoom), min(wide, GAP)), max(
            math.ceil(down * zoom), min(high, GAP)
        )

    if not columns and framing.size:
        columns = max(range(count, 0, -1), key=lambda columns: math.prod(panel_for(columns)))
    elif not columns:
        clear = min(max(_CLEAR_CELL * across, _NARROWEST), _WIDEST)
        wanted = max(panel_for(1)[0] if framing.cell_size else clear, label_width)
        rows = math.ceil(count / max((width - legend_width) // (wanted + GAP), 1))
        columns = math.ceil(count / rows)  # so that the rows are as even as they can be
    columns = min(columns, count)
    panel, rows = panel_for(columns), math.ceil(count / columns)
    slot = max(panel[0], label_width), panel[1] + label_height
    used = columns * (slot[0] + GAP) + legend_width, above + rows * (slot[1] + GAP)
    if framing.size and (used[0] > width or used[1] > height):
        raise ValueError(f"{count} panels don't fit in {width} by {height} pixels")
    if not framing.size:
        heading_width = round(1.3 * LETTER * max(map(len, heading.split("\n"))))
        legend_height = above + (len(legend.layers) + 4) * LINE_PIXELS if legend else 0
        width, height = max(used[0], heading_width + legend_width), max(used[1], legend_height)
    top = height - above - (height - used[1]) // 2 * bool(framing.size)
    return Layout((width, height), slot, panel, columns, (width - used[0]) // 2, top, heading)
