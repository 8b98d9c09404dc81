"""Covering the plane with overlapping tiles, so that equal places are looked at once.

A tile is a node, and its core is the square in its middle, half as wide. The cores cover the plane
without overlapping, and the margin round each core holds the cells that can affect it. A tile
splits into four tiles of the next level down, whose cores are the quarters of its own core. Equal
tiles are one node, so the cost depends on the distinct nodes and not on the area.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from hashlife._core import join, split_tile
from hashlife.base.geometry import Box, intersection
from hashlife.base.progress import check_cancelled
from hashlife.tree.ordering import in_order
from hashlife.tree.tree import EMPTY, Node, Tree, union

Item = TypeVar("Item")


class Tile(NamedTuple):
    node: Node
    # The part of the core that is in the region, from the core's corner. None means all of it.
    part: Box | None

    @property
    def margin(self) -> int:
        """The width of the margin. The core is twice as wide."""
        return 1 << self.node.level - 2


class Tiling:
    """The distinct tiles of one level whose cores hold cells in a region."""

    def __init__(self, tree: Tree, region: Box | None, level: int) -> None:
        # A large node may hold only a few cells, which would fit in one core.
        if tree.level >= level:
            tree = min(tree, tree.around(tree.bounds), key=lambda cells: cells.level)
        top_level = max(tree.level + 1, level)
        margin = 1 << top_level - 2
        node = tree.square(tree.x - margin, tree.y - margin, top_level)
        self._level = level
        self._x, self._y = tree.x, tree.y  # the corner of the top tile's core
        self._top = _clipped(node, region, tree.x, tree.y) if tree else None
        # `counts` says how often each tile of the lowest level so far occurs. `_quarters` has the
        # four parts of each tile that has been split, from the largest tile down.
        self.counts: dict[Tile, int] = {self._top: 1} if self._top else {}
        self._quarters: dict[Tile, list[Tile | None]] = {}
        for _ in range(top_level - level):
            self._split_all()

    def _split_all(self) -> None:
        smaller: dict[Tile, int] = {}
        for tile, copies in self.counts.items():
            check_cancelled()
            nodes = zip(split_tile(tile.node), _corners(tile), strict=True)
            self._quarters[tile] = [_clipped(node, tile.part, x, y) for node, (x, y) in nodes]
            for quarter in self._quarters[tile]:
                if quarter:
                    smaller[quarter] = smaller.get(quarter, 0) + copies
        self.counts = smaller

    def assemble(self, cells_in: Callable[[Tile], Tree]) -> Tree:
        """One tree, made by putting `cells_in(tile)` at every place where that tile lies.

        `cells_in` gives cells that are measured from the corner of the tile's core. They may hang
        over into the next core to the left, right and below, as an object does when only its first
        cell is in this core.
        """
        cells = {}
        for tile in self.counts:
            check_cancelled()
            if found := cells_in(tile):
                cells[tile] = found
        side = 1 << self._level - 1
        return union(self._joined(cells, dx, dy) for dy in (0, side) for dx in (-side, 0, side))

    def _joined(self, cells: dict[Tile, Tree], dx: int, dy: int) -> Tree:
        """For every tile at once, the part of its `cells` that lies in the core (dx, dy) away."""
        cores: dict[Tile | None, Node] = {
            tile: core
            for tile, tree in cells.items()
            if (core := tree.square(dx, dy, self._level - 1))
        }
        if not cores:
            return EMPTY
        for tile, quarters in reversed(self._quarters.items()):
            check_cancelled()
            if any(quarter in cores for quarter in quarters):
                empty = EMPTY.square(0, 0, tile.node.level - 2)
                cores[tile] = join(*(cores.get(quarter, empty) for quarter in quarters))
        return Tree(cores[self._top], self._x + dx, self._y + dy)

    def in_reading_order(
        self, items_in: Callable[[Tile], list[tuple[Item, int, int]]]
    ) -> Iterator[tuple[Item, int, int]]:
        """The items of every tile, at every place where it lies, lazily and in reading order.

        `items_in` gives a tile's (item, x, y), measured from the corner of its core.
        """
        parts_of = {
            tile: [(part, *at) for part, at in zip(quarters, _corners(tile), strict=True) if part]
            for tile, quarters in self._quarters.items()
        }
        if self._top:
            found = in_order(
                self._top,
                parts_of,
                self.counts,
                lambda t: [(0, y, x, i) for i, x, y in items_in(t)],
            )
            yield from ((item, self._x + x, self._y + y) for _, y, x, item in found)


def _corners(tile: Tile) -> tuple[tuple[int, int], ...]:
    """The corners of the four smaller cores, measured from the corner of this tile's core."""
    side = tile.margin
    return (0, 0), (side, 0), (0, side), (side, side)


def _clipped(node: Node, region: Box | None, x: int, y: int) -> Tile | None:
    """The tile whose core's corner is (x, y), unless it is empty or outside the region."""
    if not node:
        return None
    if region is None:
        return Tile(node, None)
    core = Box(0, 0, 1 << node.level - 1, 1 << node.level - 1)
    part = intersection(core, region._replace(x=region.x - x, y=region.y - y))
    return Tile(node, None if part == core else part) if part.width and part.height else None
