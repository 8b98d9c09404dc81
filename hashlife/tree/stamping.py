"""Putting a copy of one pattern, the *stamp*, in the place of each cell of another, for `metafy`.

We never place the copies one by one. The *expansion* of a square of cells is what it becomes when
each of its cells is stamped. We expand each distinct square once, from the expansions of its four
quarters, starting with single cells. So the cost depends on the tree's distinct nodes.
"""

from collections.abc import Callable
from itertools import product
from typing import TypeVar

from hashlife import _core
from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.tree.tree import EMPTY, LEAF_LEVEL, Node, Tree, union

Expansion = TypeVar("Expansion")

# For each level from 1 up, its distinct squares. A square is given as four indices into the list
# for the level below, one for each quarter. The quarters at level 1 are cells, given as 0 or 1.
Levels = list[list[tuple[int, ...]]]

_MOST_PIECES = 16  # each piece of a stamp costs a pass over the pattern's distinct squares


def stamped(cells: Tree, stamp: Tree, spacing: int) -> Tree:
    """For each cell (x, y) of the two-state `cells`, the stamp moved by `spacing` times (x, y)."""
    if not (cells and stamp):
        return EMPTY
    levels, level = _distinct_squares(cells.node), spacing.bit_length() - 1
    stamp = stamp.shift(cells.x * spacing, cells.y * spacing)
    left, top, width, height = stamp.bounds
    has_few_pieces = -(-width // spacing) * -(-height // spacing) <= _MOST_PIECES
    if spacing == 1 << level and level > LEAF_LEVEL and has_few_pieces and not stamp.patch_level:
        # Cut the stamp into pieces that each fill a square of the tree. The copies of one piece
        # never overlap, so joining squares is enough, and that is far quicker than a union.
        corners = product(range(left, left + width, spacing), range(top, top + height, spacing))
        nothing = EMPTY.square(0, 0, level)
        return union(
            Tree(_expanded(levels, nothing, stamp.square(x, y, level), _join), x, y)
            for x, y in corners
        )

    def overlay(quarters: list[Tree], level: int) -> Tree:
        half = spacing << level
        return union(part.shift(i % 2 * half, i // 2 * half) for i, part in enumerate(quarters))

    return _expanded(levels, EMPTY, stamp, overlay)


def _join(quarters: list[Node], level: int) -> Node:
    return _core.join(*quarters)


def _expanded(
    levels: Levels,
    dead: Expansion,
    alive: Expansion,
    combine: Callable[[list[Expansion], int], Expansion],
) -> Expansion:
    """What the whole pattern becomes. `combine` takes four expanded quarters, and their level."""
    below = [dead, alive]
    for level, squares in enumerate(levels):
        above = []
        for quarters in squares:
            check_cancelled()
            above.append(combine([below[number] for number in quarters], level))
        below = above
    return below[0]


def _distinct_squares(root: Node) -> Levels:
    levels: Levels = []
    squares: list[Node | bytes] = [root]
    for level in reversed(range(root.level)):
        numbers: dict[Node | bytes, int] = {} if level else {b"\0": 0, b"\1": 1}
        levels.append(
            [tuple(numbers.setdefault(q, len(numbers)) for q in _quarters(s)) for s in squares]
        )
        squares = list(numbers)
    return levels[::-1]


def _quarters(square: Node | bytes) -> tuple[Node | bytes, ...]:
    """The four quarters of a square, in reading order.

    A leaf has no smaller nodes. So we turn it into a byte for each cell, in an order (Z-order) in
    which the quarters of any square are four consecutive slices.
    """
    check_cancelled()
    if isinstance(square, Node):
        if square.level > LEAF_LEVEL:
            return square.children()
        bits = Tree(square).to_array(Box(0, 0, 1 << LEAF_LEVEL, 1 << LEAF_LEVEL))
        axes = [axis for bit in range(LEAF_LEVEL) for axis in (bit, bit + LEAF_LEVEL)]
        square = bits.reshape([2] * len(axes)).transpose(axes).tobytes()
    size = len(square) // 4
    return tuple(square[start : start + size] for start in range(0, len(square), size))
