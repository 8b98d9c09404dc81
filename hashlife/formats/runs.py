"""Cells from runs: the items `b`, `o` and `$` with their counts, in which RLE is written.

The core reads them until it meets a giant count. That item is done here, and the core goes on.
"""

import re
from collections.abc import Iterator

from hashlife.base.errors import FormatError
from hashlife.base.geometry import Box
from hashlife.base.integers import too_large
from hashlife.base.limits import MAGNITUDE
from hashlife.engine.progress import Tracker, tracking
from hashlife.engine.tree import Tree, level_for, union
from hashlife.formats.labels import read_integer
from hashlife.formats.text import BLANKS, Text

_ITEM = re.compile(rb"([0-9\s]*+)([bo$]?)")
_PICTURE_TO_RUNS = bytes.maketrans(b".*O\n", b"boo$")


class Runs:
    """The `tree` that plain items draw from (0, 0), and the `x` and `y` at which they end.

    The items hold only counts, `b`, `o`, `$` and white space, and start on `line` of the text.
    """

    def __init__(self, items: bytes, text: Text, line: int) -> None:
        self.x = self.y = 0
        self.ends_in_count = False
        self._items, self._text, self._line = items, text, line
        self._at = 0
        with tracking(None, "Reading") as tracker:
            self.tree = union(self._parts(tracker))

    def _parts(self, tracker: Tracker) -> Iterator[Tree]:
        items, row_end, counted = self._items, 0, 0
        while (start := self._at) < len(items):
            # The core takes `$` back to where it began, so from mid-row it reads only that row.
            if self.x and row_end <= start:
                row_end = items.find(b"$", start) + 1 or len(items)
            end = row_end if self.x else len(items)
            tracker.begin(start / len(items), end / len(items))
            tree, x, y, self._at = Tree.from_rle_items(items, start, end)
            if tree:
                yield tree.shift(self.x, self.y)
            self.x, self.y = x if y else self.x + x, self.y + y
            if self._at < end:
                self._line += items.count(b"\n", counted, self._at)
                counted = self._at
                yield from self._giant_item()

    def _giant_item(self) -> Iterator[Tree]:
        item = _ITEM.match(self._items, self._at)
        assert item
        figures, tag = item.groups()
        with self._text.blame(self._line):
            count = read_integer(figures.translate(None, BLANKS + b"\n").decode(), "a run count")
            if tag and count == 0:
                raise FormatError("a run count is 0, which programs read in different ways")
            if count + (self.y if tag == b"$" else self.x) > 2 * MAGNITUDE:
                raise too_large("a cell's coordinate")
        self._at = item.end()
        self.ends_in_count = not tag
        if tag == b"o":
            yield _row(count).shift(self.x, self.y)
        if tag == b"$":
            self.x, self.y = 0, self.y + count
        elif tag:
            self.x += count


def picture_runs(rows: bytes) -> bytes:
    """The items for lines of `.`, `*`, `O` and `o`."""
    return rows.translate(_PICTURE_TO_RUNS, BLANKS)


def picture_tree(items: bytes) -> Tree:
    """The cells of items with no counts."""
    return Tree.from_rle_items(items, 0, len(items))[0]


def _row(length: int) -> Tree:
    """That many live cells in a row from (0, 0), at the cost of the length's logarithm."""
    doublings = (f"{k} {k - 3} {k - 3} 0 0\n" for k in range(4, level_for(length) + 1))
    full = Tree.from_macrocell_lines(("********$\n" + "".join(doublings)).encode())[0]
    return full.crop(Box(0, 0, length, 1))
