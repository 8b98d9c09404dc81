"""A copy of a tile for each cell of a tree, at a cost that follows the tree's distinct nodes.

We never place the tiles one by one. Each distinct square is expanded once, from the expansions of
its four quarters, starting with single cells.
"""

from collections.abc import Callable
from itertools import product
from typing import TypeVar

from hashlife import _core
from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.tree.tree import EMPTY, LEAF_LEVEL, Node, Tree, union

Expansion = TypeVar("Expansion")

# For each level from 1 up, its distinct squares. A square is the numbers of its four quarters among
# those of the level below. At level 0 the number is the cell's state.
Levels = list[list[tuple[int, ...]]]

_MOST_PIECES = 16  # each piece of a tile costs a pass over the pattern's distinct squares


def stamped(cells: Tree, tile: Tree, spacing: int) -> Tree:
    """The tile moved by `spacing` times (x, y), for each cell (x, y) of a plain tree."""
    if not (cells and tile):
        return EMPTY
    levels, level = _distinct_squares(cells.node), spacing.bit_length() - 1
    tile = tile.shift(cells.x * spacing, cells.y * spacing)
    left, top, width, height = tile.bounds
    has_few_pieces = -(-width // spacing) * -(-height // spacing) <= _MOST_PIECES
    if spacing == 1 << level and level > LEAF_LEVEL and has_few_pieces and not tile.patch_level:
        # Cut the tile into pieces that each fill a square of the tree. The copies of one piece
        # never overlap, so joining squares is enough, and that is far quicker than a union.
        corners = product(range(left, left + width, spacing), range(top, top + height, spacing))
        nothing = EMPTY.square(0, 0, level)
        return union(
            Tree(_expanded(levels, nothing, tile.square(x, y, level), _join), x, y)
            for x, y in corners
        )

    def overlay(quarters: list[Tree], level: int) -> Tree:
        half = spacing << level
        return union(part.shift(i % 2 * half, i // 2 * half) for i, part in enumerate(quarters))

    return _expanded(levels, EMPTY, tile, overlay)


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
    """Within a leaf, a square is a byte for each cell, ordered so that each quarter is a slice."""
    check_cancelled()
    if isinstance(square, Node):
        if square.level > LEAF_LEVEL:
            return square.children()
        bits = Tree(square).to_array(Box(0, 0, 1 << LEAF_LEVEL, 1 << LEAF_LEVEL))
        axes = [axis for bit in range(LEAF_LEVEL) for axis in (bit, bit + LEAF_LEVEL)]
        square = bits.reshape([2] * len(axes)).transpose(axes).tobytes()
    size = len(square) // 4
    return tuple(square[start : start + size] for start in range(0, len(square), size))
