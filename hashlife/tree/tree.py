"""Cells on the plane: a node, and the position of its top-left corner.

A node is a square of 2^level cells a side, and there is only one node for any given contents.
Positions stay out of the nodes, so a shift is free, and a pattern far from home is as small as one
near it. The price is that two trees with the same cells can have different nodes, since the cells
can lie at different offsets within them. `shape` gives a node that doesn't depend on the offset.

NumPy is imported only where an array is asked for: it is half of the start-up time of a command.
"""

from __future__ import annotations

import struct
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from hashlife import _core
from hashlife._core import LEAF_LEVEL as LEAF_LEVEL
from hashlife._core import MAX_WORD_LEVEL as MAX_WORD_LEVEL
from hashlife._core import Node as Node
from hashlife._core import Operation
from hashlife.base.geometry import EMPTY_BOX, Box, Orientation, enclosing
from hashlife.base.integers import from_bytes, to_bytes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Cell = tuple[int, int]

_MIN_LEVEL = LEAF_LEVEL + 1
_CELLS_AT_ONCE = 1 << 16
_FULL_SQUARE = b"********$" * 8 + b"\n4 1 1 1 1\n5 2 2 2 2\n6 3 3 3 3\n"


def level_for(side: int) -> int:
    """The least level of a tree that is at least `side` cells across."""
    return max(_MIN_LEVEL, (side - 1).bit_length())


class Tree:
    """An immutable set of cells. Nothing here checks arguments or limits: `Pattern` does.

    In this class, a *plain* tree, every cell is in state 1. `StateTree`, in states.py, is the
    subclass that holds other states.
    """

    __slots__ = ("_box", "_shape", "node", "x", "y")

    patch_level, state_limit = 0, 2

    def __init__(self, node: Node, x: int = 0, y: int = 0) -> None:
        self.node, self.x, self.y = node, x, y
        self._box: Box | None = None
        self._shape: Node | None = None

    @staticmethod
    def from_cells(cells: Sequence[Cell]) -> Tree:
        if not cells:
            return EMPTY
        left, top = min(x for x, _ in cells), min(y for _, y in cells)
        tiles: defaultdict[Cell, array[int]] = defaultdict(lambda: array("Q"))
        mask = (1 << MAX_WORD_LEVEL) - 1
        for x, y in sorted(cells, key=itemgetter(1)):
            x, y = x - left, y - top
            tiles[x >> MAX_WORD_LEVEL, y >> MAX_WORD_LEVEL].extend((x & mask, y & mask))
        return union(
            Tree(_core.from_cells(offsets)).shift(
                left + (column << MAX_WORD_LEVEL), top + (row << MAX_WORD_LEVEL)
            )
            for (column, row), offsets in sorted(tiles.items())
        )

    @staticmethod
    def from_offsets(cells: NDArray[np.uint64]) -> Tree:
        """From rows of (x, y), each below 2^MAX_WORD_LEVEL."""
        return Tree(_core.from_cells(cells[cells[:, 1].argsort()].ravel()))

    @staticmethod
    def from_array(alive: NDArray[np.bool_]) -> Tree:
        from hashlife.base.arrays import np

        height, width = alive.shape
        words = np.zeros((height, -(-width // 32)), "<u4")
        words.view(np.uint8)[:, : -(-width // 8)] = np.packbits(alive, axis=1, bitorder="little")
        return Tree(_core.from_words(words))

    def __bool__(self) -> bool:
        return bool(self.node)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        if type(self) is not type(other):
            return not self and not other
        if self.frame == other.frame:
            return self.node == other.node
        return self.box == other.box and self.shape == other.shape

    def __hash__(self) -> int:
        return hash((self.box, self.shape)) if self.box else 0

    @property
    def level(self) -> int:
        return self.node.level

    @property
    def patches(self) -> Tree:
        """The bits that hold the cells. With two states, they are the cells."""
        return self

    @property
    def occupied(self) -> Tree:
        """The cells that are not empty, as a plain tree."""
        return Tree(self.node, self.x, self.y)

    @property
    def frame(self) -> Box:
        """The square that the node covers."""
        side = 1 << self.level
        return Box(self.x, self.y, side, side)

    @property
    def population(self) -> int:
        return from_bytes(_core.population(self.node))

    @property
    def box(self) -> Box | None:
        if self._box is None and self.node:
            left, top, right, bottom = map(from_bytes, _core.bounds(self.node))
            self._box = Box(self.x + left, self.y + top, right - left + 1, bottom - top + 1)
        return self._box

    @property
    def bounds(self) -> Box:
        """`box`, or for no cells a box of no size at (0, 0)."""
        return self.box or EMPTY_BOX

    @property
    def shape(self) -> Node:
        """The cells pushed into the corner of the smallest node: the same wherever they are.

        It is a node of patches, so it tells states apart.
        """
        if self._shape is None:
            self._shape = self.square_from(self.bounds)
        return self._shape

    def square(self, x: int, y: int, level: int) -> Node:
        """The square of any level from LEAF_LEVEL up whose top-left cell is (x, y)."""
        reach = max(level, self.node.level)
        x, y = x - self.x + (1 << reach), y - self.y + (1 << reach)
        if not (0 <= x < 2 << reach and 0 <= y < 2 << reach):
            return _core.empty(level)
        return _core.square_at(self.node, reach, to_bytes(x), to_bytes(y), level)

    def square_from(self, box: Box) -> Node:
        """The patches of the smallest square that holds the box, and has the same top-left cell."""
        scale, side = self.patch_level, max(box.width, box.height)
        return self.patches.square(box.x << scale, box.y << scale, level_for(side << scale))

    def around(self, box: Box) -> Tree:
        """The cells of a small square that holds the box, and perhaps some cells outside the box.

        The square lines up with our own nodes and reuses them, so this is cheaper than `crop`.
        """
        half = level_for(2 * max(box.width, box.height)) - 1
        x, y = box.x - (box.x - self.x) % (1 << half), box.y - (box.y - self.y) % (1 << half)
        return Tree(self.square(x, y, half + 1), x, y)

    def concentric(self, node: Node) -> Tree:
        """The node's cells, placed so that its centre is that of our frame."""
        growth = ((1 << node.level) - (1 << self.node.level)) >> 1
        return Tree(node, self.x - growth, self.y - growth)

    def shift(self, dx: int, dy: int) -> Tree:
        return Tree(self.node, self.x + dx, self.y + dy)

    def reorient(self, orientation: Orientation) -> Tree:
        x, y, _, _ = orientation.apply_to_box(self.frame)
        return Tree(_core.reorient(self.node, *orientation, 0), x, y)

    def crop(self, box: Box) -> Tree:
        frame = self.frame
        left, top = max(box.x, frame.x), max(box.y, frame.y)
        width, height = min(box.right, frame.right) - left, min(box.bottom, frame.bottom) - top
        if width <= 0 or height <= 0:
            return EMPTY
        near = self
        if 4 * max(width, height) <= frame.width:
            near = self.around(Box(left, top, width, height))
        node = near.node
        for vertical, start, length in (False, left - near.x, width), (True, top - near.y, height):
            if start > 0:
                node = _core.cut(node, vertical, to_bytes(start), True)
            if start + length < 1 << node.level:
                node = _core.cut(node, vertical, to_bytes(start + length), False)
        return Tree(node, near.x, near.y)

    def _combine(self, operation: Operation, other: Tree) -> Tree:
        """Applies a set operation to each cell of our frame. Cells outside it are dropped."""
        theirs = other.square(self.x, self.y, self.node.level)
        return Tree(_core.combine(operation, self.node, theirs), self.x, self.y)

    def _merge(self, operation: Operation, other: Tree) -> Tree:
        if self.box is None or other.box is None:
            return self or other
        return self.around(enclosing([self.box, other.box]))._combine(operation, other)

    def __and__(self, other: Tree) -> Tree:
        return self._combine(Operation.BOTH, other)

    def __sub__(self, other: Tree) -> Tree:
        return self._combine(Operation.FIRST_ONLY, other)

    def __or__(self, other: Tree) -> Tree:
        return self._merge(Operation.EITHER, other)

    def __xor__(self, other: Tree) -> Tree:
        return self._merge(Operation.JUST_ONE, other)

    def where(self, states: Collection[int]) -> Tree:
        """The cells that are in any of these states, as a plain tree."""
        return self.patches if 1 in states else EMPTY

    def only(self, states: Collection[int]) -> Tree:
        """The cells that are in any of these states, with their states kept."""
        return self if 1 in states else EMPTY

    def planes(self) -> list[Tree]:
        """For each bit of a state, lowest first, the cells that have it."""
        return [self.patches]

    def state_counts(self) -> dict[int, int]:
        return {1: self.population} if self else {}

    def items(self) -> Iterator[tuple[int, int, int]]:
        """As `cells`, with the state of each."""
        return ((x, y, 1) for x, y in self.cells())

    def to_states(self, box: Box) -> NDArray[np.uint8]:
        return self.to_array(box).view("uint8")

    def to_array(self, box: Box) -> NDArray[np.bool_]:
        from hashlife.base.arrays import np

        cells = np.zeros((box.height, box.width), np.bool_)
        if cells.size:
            _core.paint_cells(self.crop(box).occupied.square_from(box), cells)
        return cells

    def count_blocks(
        self, x: int, y: int, block_level: int, columns: int, rows: int
    ) -> NDArray[np.uint64] | NDArray[np.object_]:
        """The populations of a grid of blocks from (x, y), each 2^block_level cells a side.

        They are Python integers if any is too large for 64 bits. It is quickest if the blocks line
        up with our own nodes. If they don't, it is quicker to crop the tree to them first.
        """
        from hashlife.base.arrays import np

        places = np.zeros((rows, columns), np.uint32)
        node = self.square(x, y, level_for(max(columns, rows, 1) << block_level))
        limbs, digits = _core.count_blocks(node, block_level, places)
        counts = np.frombuffer(digits, "<u8").reshape(-1, limbs)
        if not counts[:, 1:].any():
            return counts[:, 0].astype(np.uint64)[places]
        return np.array([from_bytes(count.tobytes()) for count in counts], np.object_)[places]

    def cells(self) -> Iterator[Cell]:
        """The cells in reading order, worked out a few thousand at a time."""
        if self._is_quick_to_list():
            offsets = struct.iter_unpack("QQ", _core.list_cells(self.node))
            yield from ((self.x + x, self.y + y) for x, y in offsets)
        elif self.box:
            yield from self._cells_by_slices(vertical=self.box.height > 1)

    def _is_quick_to_list(self) -> bool:
        return self.node.level <= MAX_WORD_LEVEL and self.population <= _CELLS_AT_ONCE

    def _cells_by_slices(self, vertical: bool) -> Iterator[Cell]:
        """Lists a tree that is too large to list at once, by cutting it into slices.

        The slices are bands of rows if `vertical`, and otherwise parts of the only row. After a
        slice with few cells, the next is twice as thick.
        """
        rest, thickness = self, 1
        while box := rest.box:
            x, y, width, height = box
            piece = rest.crop(Box(x, y, width, thickness) if vertical else Box(x, y, thickness, 1))
            assert piece.box
            piece = piece.around(piece.box)
            small = piece._is_quick_to_list()
            if not small and thickness > 1:
                thickness = 1
                continue
            yield from piece.cells()
            dx, dy = (0, thickness) if vertical else (thickness, 0)
            rest = rest.crop(Box(x + dx, y + dy, width - dx, height - dy))
            if small and 4 * piece.population <= _CELLS_AT_ONCE:
                thickness *= 2

    def match_leaf(self, wanted: Node, mask: Node) -> Tree:
        """Each place for the corner of the leaf `wanted` at which our cells agree with it.

        Only the cells under `mask` are compared. An empty leaf agrees at infinitely many places,
        so for an empty leaf we return the places at which it does not agree.
        """
        if self.box is None:
            return EMPTY
        reach = 1 << LEAF_LEVEL
        x, y, own_width, own_height = self.box
        plane = self.around(Box(x - reach, y - reach, own_width + reach, own_height + reach))
        return Tree(_core.match(plane.node, wanted, mask), plane.x, plane.y)

    def macrocell_lines(self) -> str:
        """The node lines of a macrocell file, which say nothing of the position."""
        return "".join(_core.write_macrocell(self.node))

    @staticmethod
    def from_macrocell_lines(lines: bytes) -> Tree:
        """The tree of those lines, with its corner at (0, 0)."""
        return Tree(_core.read_macrocell(lines)[0])


EMPTY = Tree(_core.empty(_MIN_LEVEL))


def union(trees: Iterable[Tree]) -> Tree:
    """All their cells, merged in pairs so that each tree is copied only a few times."""
    merged: list[Tree] = []
    for count, tree in enumerate(trees, 1):
        merged.append(tree)
        for _ in range((count & -count).bit_length() - 1):
            merged[-2:] = [merged[-2] | merged[-1]]
    result = EMPTY
    for tree in reversed(merged):
        result = tree | result
    return result


def repeated(tree: Tree, step: Cell, count: int) -> Tree:
    """So many copies, each one `step` on from the last. Doubling makes any number of them cheap."""
    (dx, dy), row, length = step, EMPTY, 0
    for bit in f"{count:b}":
        row, length = row | row.shift(length * dx, length * dy), 2 * length
        if bit == "1":
            row, length = row | tree.shift(length * dx, length * dy), length + 1
    return row


def filled(box: Box) -> Tree:
    """Every cell of the box, at the cost of the logarithm of its sides."""
    node = Tree.from_macrocell_lines(_FULL_SQUARE).node
    for _ in range(level_for(max(box.width, box.height)) - node.level):
        node = _core.join(node, node, node, node)
    return Tree(node, box.x, box.y).crop(box)
