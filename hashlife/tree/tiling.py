"""Tiling the plane with overlapping windows, so that equal places are looked at once.

A window is a node, and its core is its middle half each way. The cores tile the plane, and the
margin round each core shows what can affect it. A window splits into four of the next level down
whose cores tile its own. Equal windows are one node, so the cost follows the distinct nodes.
"""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from hashlife._core import join, split_window
from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.tree.tree import EMPTY, Node, Tree, union

Item = TypeVar("Item")


class Window(NamedTuple):
    node: Node
    part: Box | None  # of the core that is in the region, from the core's corner; None is all

    @property
    def margin(self) -> int:
        """The cells on each side of the core, which is twice as many across."""
        return 1 << self.node.level - 2


class Tiling:
    """The distinct windows of one level whose cores hold cells in a region."""

    def __init__(self, tree: Tree, region: Box | None, level: int) -> None:
        top_level = max(tree.level + 1, level)
        margin = 1 << top_level - 2
        node = tree.square(tree.x - margin, tree.y - margin, top_level)
        self._level = level
        self._x, self._y = tree.x, tree.y  # the corner of the top window's core
        self._top = _clipped(node, region, tree.x, tree.y) if tree else None
        # How often each window occurs, and the quarters of those above, largest first.
        self.counts: dict[Window, int] = {self._top: 1} if self._top else {}
        self._quarters: dict[Window, list[Window | None]] = {}
        for _ in range(top_level - level):
            self._split_all()

    def _split_all(self) -> None:
        smaller: dict[Window, int] = {}
        for window, count in self.counts.items():
            check_cancelled()
            nodes = zip(split_window(window.node), _corners(window), strict=True)
            self._quarters[window] = [_clipped(node, window.part, x, y) for node, (x, y) in nodes]
            for quarter in self._quarters[window]:
                if quarter:
                    smaller[quarter] = smaller.get(quarter, 0) + count
        self.counts = smaller

    def assemble(self, cells_in: Callable[[Window], Tree]) -> Tree:
        """The tree that has each window's cells wherever that window lies.

        `cells_in` measures from the core's corner. Its cells may hang over into the next core to
        the left, right and below, as those of an object do when its first cell is in this one.
        """
        cells = {}
        for window in self.counts:
            check_cancelled()
            if found := cells_in(window):
                cells[window] = found
        side = 1 << self._level - 1
        return union(self._joined(cells, dx, dy) for dy in (0, side) for dx in (-side, 0, side))

    def _joined(self, cells: dict[Window, Tree], dx: int, dy: int) -> Tree:
        """Those of the cells that fall in the core which is (dx, dy) from their window's own."""
        cores: dict[Window | None, Node] = {
            window: core
            for window, tree in cells.items()
            if (core := tree.square(dx, dy, self._level - 1))
        }
        if not cores:
            return EMPTY
        for window, quarters in reversed(self._quarters.items()):
            check_cancelled()
            if any(quarter in cores for quarter in quarters):
                empty = EMPTY.square(0, 0, window.node.level - 2)
                cores[window] = join(*(cores.get(quarter, empty) for quarter in quarters))
        return Tree(cores[self._top], self._x + dx, self._y + dy)

    def in_reading_order(
        self, items_in: Callable[[Window], list[tuple[int, int, Item]]]
    ) -> Iterator[tuple[int, int, Item]]:
        """Each window's (y, x, item) wherever that window lies, lazily and in order.

        `items_in` measures from the core's corner. A window waits in a heap under the place of its
        first item, and is opened only when that is due, so an endless row holds nothing up.
        """
        firsts = {window: min(items)[:2] for window in self.counts if (items := items_in(window))}
        for window in reversed(self._quarters):
            if inside := list(self._first_items(window, firsts, 0, 0)):
                firsts[window] = min(inside)[:2]
        if self._top not in firsts:
            return
        # An entry is the y and x of an item or a window's first, then that item or window.
        down, across = firsts[self._top]
        heap: list[tuple[int, int, Window | Item]] = [(self._y + down, self._x + across, self._top)]
        while heap:
            y, x, entry = heapq.heappop(heap)
            if not isinstance(entry, Window):
                yield y, x, entry
                continue
            top, left = y - firsts[entry][0], x - firsts[entry][1]
            if entry in self._quarters:
                for quarter in self._first_items(entry, firsts, left, top):
                    heapq.heappush(heap, quarter)
            else:
                for down, across, item in items_in(entry):
                    heapq.heappush(heap, (top + down, left + across, item))

    def _first_items(
        self, window: Window, firsts: dict[Window, tuple[int, int]], left: int, top: int
    ) -> Iterator[tuple[int, int, Window]]:
        """Each quarter that has items, after the y and x of its first."""
        for quarter, (x, y) in zip(self._quarters[window], _corners(window), strict=True):
            if quarter in firsts:
                yield top + y + firsts[quarter][0], left + x + firsts[quarter][1], quarter


def _corners(window: Window) -> tuple[tuple[int, int], ...]:
    """Where the cores of its quarters lie in its own."""
    side = window.margin
    return (0, 0), (side, 0), (0, side), (side, side)


def _clipped(node: Node, region: Box | None, x: int, y: int) -> Window | None:
    """The window whose core's corner is (x, y), unless it is empty or outside the region."""
    if not node:
        return None
    if region is None:
        return Window(node, None)
    side = 1 << node.level - 1
    left, top = max(region.x - x, 0), max(region.y - y, 0)
    width, height = min(region.right - x, side) - left, min(region.bottom - y, side) - top
    if width <= 0 or height <= 0:
        return None
    return Window(node, None if width == height == side else Box(left, top, width, height))
