"""Cells from runs: the items of RLE, each an optional count and a tag.

The core reads items until one is faulty, or has a count too large for a machine word. That item is
dealt with here, and the core goes on from the next.
"""

import re
from collections.abc import Iterator

from hashlife.base.errors import FormatError
from hashlife.base.geometry import Box
from hashlife.base.integers import too_large
from hashlife.base.limits import MAGNITUDE
from hashlife.base.progress import begin_part, tracking
from hashlife.formats.metadata import Metadata, read_integer
from hashlife.formats.text import BLANKS
from hashlife.tree import codecs
from hashlife.tree.states import in_state, patch_level_for
from hashlife.tree.tree import Tree, filled, union

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"  # the states 1 to 24
_PREFIXES = "pqrstuvwxy"  # before a letter, they add 24, 48 and so on
STATE_TAGS = f".{_LETTERS}{_PREFIXES}".encode()

_ITEM = re.compile(rb"([0-9\s]*+)([p-y]\s*+[A-X]|.?)")


class Runs:
    """The `tree` that items draw from (0, 0), and the `x` and `y` at which they end.

    The items start on `line` of the text. They hold only counts, `b`, `o`, `$` and white space, and
    if they are `lettered`, STATE_TAGS too.
    """

    def __init__(self, items: bytes, line: int, metadata: Metadata, *, lettered: bool) -> None:
        self.x = self.y = 0
        self.ends_in_count = False
        self._items, self._line, self._metadata = items, line, metadata
        self._states = metadata.rule_of_cells.states if lettered else None
        self._at = 0
        with tracking():
            self.tree = union(self._parts())

    def _parts(self) -> Iterator[Tree]:
        items, row_end, lines_counted_to = self._items, 0, 0
        while (start := self._at) < len(items):
            # The core takes `$` back to the column where it began. So when it begins in the middle
            # of a row, it is given only the rest of that row.
            if self.x and row_end <= start:
                row_end = items.find(b"$", start) + 1 or len(items)
            end = row_end if self.x else len(items)
            begin_part(start / len(items), end / len(items))
            tree, x, y, self._at = codecs.read_rle(items, start, end, self._states)
            if tree:
                yield tree.shift(self.x, self.y)
            self.x, self.y = x if y else self.x + x, self.y + y
            if self._at < end:
                self._line += items.count(b"\n", lines_counted_to, self._at)
                lines_counted_to = self._at
                yield from self._unusual_item()

    def _unusual_item(self) -> Iterator[Tree]:
        item = _ITEM.match(self._items, self._at)
        assert item
        figures, tag = (part.translate(None, BLANKS + b"\n").decode() for part in item.groups())
        state = tag_state(tag)
        self._metadata.check_state(state, self._line)
        with self._metadata.text.blame(self._line):
            count = read_integer(figures, "a run count")
            if tag and count == 0:
                raise FormatError("a run count is 0, which programs read in different ways")
            if count + (self.y if tag == "$" else self.x) > 2 * MAGNITUDE:
                raise too_large("a cell's coordinate")
        self._at = item.end()
        self.ends_in_count = not tag
        if state:
            yield _row(count, state, self._states or 2).shift(self.x, self.y)
        if tag == "$":
            self.x, self.y = 0, self.y + count
        elif tag:
            self.x += count


def state_tag(state: int) -> str:
    """The tag of a state in multi-state RLE."""
    prefix, letter = divmod(state - 1, len(_LETTERS))
    return ("", *_PREFIXES)[prefix] + _LETTERS[letter] if state else "."


def tag_state(tag: str) -> int:
    """The state that a tag stands for. As in Golly, a prefix with no letter is state 1."""
    if tag in ("", "b", ".", "$"):
        return 0
    if tag[-1] not in _LETTERS:
        return 1
    return (
        sum(_PREFIXES.index(prefix) + 1 for prefix in tag[:-1]) * 24 + _LETTERS.index(tag[-1]) + 1
    )


def _row(length: int, state: int, states: int) -> Tree:
    """That many cells of one state in a row from (0, 0), at the cost of the length's logarithm."""
    row = filled(Box(0, 0, length, 1))
    return row if states == 2 else in_state(row, state, patch_level_for(states))
