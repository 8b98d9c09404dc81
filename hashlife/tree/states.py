"""Cells of more than two states.

The core stores only bits. So we store such a cell as a *patch*, a small square of bits in an
ordinary tree: 2x2 for up to 16 states, and 4x4 for up to 256. That way the store, the threads and
the memory budget are the same for every rule.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hashlife import _core
from hashlife._core import LEAF_LEVEL, MAX_WORD_LEVEL, Node
from hashlife.base.geometry import Box, Orientation
from hashlife.base.integers import from_bytes
from hashlife.base.limits import MAX_STATES
from hashlife.tree.tree import Cell, Tree, union

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_SAME_STATES = bytes(range(MAX_STATES))


def patch_level_for(states: int) -> int:
    """The patch level for so many states. A patch is 2^level bits on a side."""
    return 0 if states <= 2 else 1 if states <= 16 else 2


def _capacity(patch_level: int) -> int:
    return (2, 16, MAX_STATES)[patch_level]


class StateTree(Tree):
    """Cells with states. Code that takes it for a plain `Tree` sees the cells that are not empty.

    `patches` holds the bits, at coordinates 2^patch_level times those of the cells. No cell has a
    state as high as `state_limit`. Set algebra goes by which cells are occupied, whatever their
    states. Where both operands have a cell, it keeps its state from the left one.
    """

    def __init__(self, patches: Tree, patch_level: int, state_limit: int | None = None) -> None:
        self.patch_level = patch_level
        self.state_limit = state_limit or _capacity(patch_level)
        self.x, self.y = patches.x >> patch_level, patches.y >> patch_level
        x, y, level = self.x << patch_level, self.y << patch_level, patches.level
        # The frame must start at a whole patch, and hold more than a leaf's worth of cells.
        if level <= LEAF_LEVEL + patch_level or (x, y) != (patches.x, patches.y):
            patches = Tree(patches.square(x, y, max(level, LEAF_LEVEL + patch_level) + 1), x, y)
        self._patches = patches
        self._box = self._shape = None

    @staticmethod
    def from_planes(planes: Sequence[Tree], states: int) -> StateTree:
        """The cells whose states have these bits, for a rule with so many `states`.

        `planes[i]` holds the cells in whose state bit i is set.
        """
        level = max(patch_level_for(max(states, 1 << len(planes))), 1)
        bits = (_recoded(plane, level, bytes([0, 1 << bit])) for bit, plane in enumerate(planes))
        return StateTree(union(bits), level, 1 << len(planes))

    @staticmethod
    def from_states(cells: Mapping[Cell, int], states: int) -> StateTree:
        planes = [
            Tree.from_cells([cell for cell, state in cells.items() if state >> bit & 1])
            for bit in range(max(cells.values(), default=0).bit_length())
        ]
        return StateTree.from_planes(planes, states)

    @staticmethod
    def from_state_array(cells: NDArray[np.uint8], states: int) -> StateTree:
        """From a C-contiguous `[row, column]` array."""
        limit = int(cells.max(initial=0)) + 1
        level = max(patch_level_for(max(states, limit)), 1)
        return StateTree(Tree(_core.from_states(cells, level)), level, limit)

    def _with(self, patches: Tree) -> StateTree:
        return StateTree(patches, self.patch_level, self.state_limit)

    def _in_bits(self, box: Box) -> Box:
        return Box(*(number << self.patch_level for number in box))

    @property
    def patches(self) -> Tree:
        return self._patches

    @cached_property
    def node(self) -> Node:  # type: ignore[override]
        """The cells that are not empty, a bit each. It is made when first asked for."""
        return self.where(range(1, MAX_STATES)).node

    @property
    def level(self) -> int:
        return self._patches.level - self.patch_level

    @property
    def box(self) -> Box | None:
        if self._box is None and (bits := self._patches.box):
            x, y = bits.x >> self.patch_level, bits.y >> self.patch_level
            right, bottom = -(-bits.right >> self.patch_level), -(-bits.bottom >> self.patch_level)
            self._box = Box(x, y, right - x, bottom - y)
        return self._box

    def __bool__(self) -> bool:
        return bool(self._patches)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        if self.patch_level != other.patch_level:
            return not self and not other
        return self._patches == other.patches

    __hash__ = Tree.__hash__

    def around(self, box: Box) -> StateTree:
        return self._with(self._patches.around(self._in_bits(box)))

    def shift(self, dx: int, dy: int) -> StateTree:
        return self._with(self._patches.shift(dx << self.patch_level, dy << self.patch_level))

    def crop(self, box: Box) -> StateTree:
        return self._with(self._patches.crop(self._in_bits(box)))

    def reorient(self, orientation: Orientation) -> StateTree:
        node = _core.reorient(self._patches.node, *orientation, self.patch_level)
        return self._with(Tree(node)).shift(*orientation.apply_to_box(self.frame)[:2])

    def __and__(self, other: Tree) -> StateTree:
        return self._with(self._patches & mask_patches(other, self.patch_level))

    def __sub__(self, other: Tree) -> StateTree:
        return self._with(self._patches - mask_patches(other, self.patch_level))

    def __or__(self, other: Tree) -> Tree:
        return joined([self, _with_states(other, self.patch_level) - self]) if other else self

    def __ror__(self, other: Tree) -> Tree:
        return _with_states(other, self.patch_level) | self

    def __xor__(self, other: Tree) -> Tree:
        return joined([self - other, _with_states(other, self.patch_level) - self])

    def __rxor__(self, other: Tree) -> Tree:
        return self ^ other

    def where(self, states: Collection[int]) -> Tree:
        chosen = bytes(state in states for state in range(self.state_limit))
        return _recoded(self, 0, chosen)

    def only(self, states: Collection[int]) -> StateTree:
        kept = bytes(state if state in states else 0 for state in range(self.state_limit))
        return self._with(_recoded(self, self.patch_level, kept))

    def planes(self) -> list[Tree]:
        return [
            self.where({state for state in range(self.state_limit) if state >> bit & 1})
            for bit in range((self.state_limit - 1).bit_length())
        ]

    def state_counts(self) -> dict[int, int]:
        """The cells in each state but 0 that is present, in the order of the states."""
        copies = Counter([self._patches.node])
        for _ in range(self._patches.level - MAX_WORD_LEVEL):  # the core counts in 128 bits
            above, copies = copies, Counter()
            for node, count in above.items():
                for child in filter(None, node.children()):
                    copies[child] += count
        totals = [0] * self.state_limit
        for node, count in copies.items():
            counts = _core.count_states(node, self.patch_level)
            for state in range(self.state_limit):
                totals[state] += count * from_bytes(counts[16 * state : 16 * state + 16])
        return {state: total for state, total in enumerate(totals) if total}

    def items(self) -> Iterator[tuple[int, int, int]]:
        level = self.patch_level
        row, states = None, defaultdict[int, int](int)
        # The bits come in reading order, so a row of cells is complete when the next one starts.
        for x, y in self._patches.cells():
            if y >> level != row:
                yield from ((at, row or 0, state) for at, state in sorted(states.items()))
                row, states = y >> level, defaultdict(int)
            states[x >> level] |= 1 << ((y % (1 << level) << level) + x % (1 << level))
        yield from ((at, row or 0, state) for at, state in sorted(states.items()))

    def to_states(self, box: Box) -> NDArray[np.uint8]:
        from hashlife.base.arrays import np

        cells = np.zeros((box.height, box.width), np.uint8)
        if cells.size:
            _core.paint_states(self.crop(box).square_from(box), self.patch_level, cells)
        return cells


def _recoded(tree: Tree, patch_level: int, new_states: bytes) -> Tree:
    """The tree's cells at this patch level, with each state s changed to `new_states[s]`."""
    node = _core.recode(tree.patches.node, tree.patch_level, patch_level, new_states)
    return Tree(node, tree.x << patch_level, tree.y << patch_level)


def _with_states(tree: Tree, patch_level: int) -> StateTree:
    """The same cells, in patches at least that large."""
    if isinstance(tree, StateTree) and tree.patch_level >= patch_level:
        return tree
    return StateTree(patches_of(tree, patch_level), patch_level, tree.state_limit)


def patches_of(tree: Tree, patch_level: int) -> Tree:
    """The bits that hold the cells at this patch level, which must have room for their states."""
    if tree.patch_level == patch_level:
        return tree.patches
    return _recoded(tree, patch_level, _SAME_STATES)


def mask_patches(tree: Tree, patch_level: int) -> Tree:
    """A patch of this level with every bit set, wherever the tree has a cell."""
    if not (patch_level or tree.patch_level):
        return tree
    full = _capacity(patch_level) - 1
    return _recoded(tree, patch_level, bytes([0] + [full] * (MAX_STATES - 1)))


def joined(trees: Iterable[Tree]) -> Tree:
    """All the cells of trees that have none in common. It is quicker than `union`."""
    parts = list(filter(None, trees))
    if not (level := max((tree.patch_level for tree in parts), default=0)):
        return union(parts)
    bits = union(patches_of(tree, level) for tree in parts)
    return StateTree(bits, level, max(tree.state_limit for tree in parts))


def in_state(cells: Tree, state: int, patch_level: int) -> StateTree:
    """The cells of a plain tree, all in one state."""
    return StateTree(_recoded(cells, patch_level, bytes([0, state])), patch_level, state + 1)


def as_cells(patches: Tree, patch_level: int, state_limit: int | None = None) -> Tree:
    """The cells that these bits stand for. It undoes `patches_of`."""
    return StateTree(patches, patch_level, state_limit) if patch_level else patches
