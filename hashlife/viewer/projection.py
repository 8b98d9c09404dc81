"""Counting cells for a picture that is turned by 45 degrees, or stretched along one axis.

A turned picture puts the cell (x, y) at the place (x - y, x + y), so that north-east points right.
In a picture that is not turned, a cell's place is just (x, y).

A pixel of such a picture covers a diamond or a long rectangle of cells, which is not a node of the
tree. So the tree is walked from the root, and equal nodes that lie alike against the pixels' edges
are counted once. The cost follows the distinct nodes, however long a stream is.
"""

from typing import NamedTuple

import numpy as np

from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.render import Counts
from hashlife.tree.tree import LEAF_LEVEL, Cell, Node, Tree

_QUADRANTS = (0, 0), (1, 0), (0, 1), (1, 1)  # in the order of a node's children
_LEVELS_AT_ONCE = 7  # the core counts a node of up to 128 by 128 blocks in one call


def turn(x: int, y: int) -> Cell:
    """A cell's place in a turned picture."""
    return x - y, x + y


def unturned_box(places: Box) -> Box:
    """A box that holds every cell that shows at these places of a turned picture."""
    side = (places.width + places.height) // 2 + 3
    return Box((places.x + places.y) // 2 - 1, (places.y - places.right) // 2 - 1, side, side)


def turned_box(tree: Tree) -> Box | None:
    """The smallest box that holds the places of the cells in a turned picture."""
    if not tree:
        return None
    left, top = -_farthest(tree, -1, 1), -_farthest(tree, -1, -1)
    return Box(left, top, _farthest(tree, 1, -1) - left + 1, _farthest(tree, 1, 1) - top + 1)


def _farthest(tree: Tree, dx: int, dy: int) -> int:
    """The greatest dx * x + dy * y of any cell, where dx and dy are 1 or -1."""
    scores = {tree.node: dx * tree.x + dy * tree.y}  # for each node, that of its best copy's corner
    for level in range(tree.level - 1, LEAF_LEVEL, -1):
        check_cancelled()
        parents, scores = scores, {}
        for node, score in parents.items():
            for child, (x, y) in zip(node.children(), _QUADRANTS, strict=True):
                if child:
                    corner = score + (dx * x + dy * y << level)
                    scores[child] = max(corner, scores.get(child, corner))
        # A node that is two of its own sides behind the leader can't hold the farthest cell.
        least = max(scores.values()) - (2 << level)
        scores = {node: score for node, score in scores.items() if score > least}
    return max(
        score + dx * x + dy * y for node, score in scores.items() for x, y in Tree(node).cells()
    )


class Bins(NamedTuple):
    """Along one axis, `number` bins of 2^level places each, and where a node starts among them."""

    level: int
    number: int
    start: int = 0  # counted from the first place of the first bin

    def touched(self, offset: int, length: int) -> tuple[int, "Bins"]:
        """The first of the bins that a part of the node touches, and all those bins."""
        start = self.start + offset
        first = max(start >> self.level, 0)
        end = min((start + length - 1 >> self.level) + 1, self.number)
        start -= first << self.level
        # Inside one bin, it doesn't matter where the part lies, so its copies can share a result.
        is_inside_one = 0 <= start <= (1 << self.level) - length
        return first, Bins(self.level, end - first, 0 if is_inside_one else start)


_Part = tuple[Node, Bins, Bins]  # a node, and the bins that it touches across and down


def count_in_bins(tree: Tree, is_turned: bool, corner: Cell, across: Bins, down: Bins) -> Counts:
    """The live cells in each bin, by row and column. The first bin starts at the place `corner`.

    A square block of cells that is no larger than a bin is counted whole, in the bin of its middle.
    """
    x, y = tree.x, tree.y
    if is_turned:  # a node's bottom-left cell is then the leftmost, and its top-left the highest
        x, y = x - y - (1 << tree.level) + 1, x + y
    root = tree.node, across._replace(start=x - corner[0]), down._replace(start=y - corner[1])
    block_level = max(min(across.level, down.level) - is_turned, 0)

    # First the distinct parts are found, level by level. A tree can be too deep for recursion.
    levels: list[dict[_Part, list[tuple[_Part, int, int]]]] = []
    parts = {root}
    for _ in range(tree.level - block_level - _LEVELS_AT_ONCE):
        levels.append({part: _quadrants(part, is_turned) for part in parts})
        parts = {child for children in levels[-1].values() for child, _, _ in children}

    # Then their counts are added up, from the smallest.
    dtype: type = np.uint64 if across.level + down.level < 60 else np.object_
    counts = {part: _count_part(part, is_turned, block_level, dtype) for part in parts}
    while levels:
        below, counts = counts, {}
        for part, children in levels.pop().items():
            total: Counts = np.zeros((part[2].number, part[1].number), dtype)
            counts[part] = total
            for child, column, row in children:
                height, width = below[child].shape
                total[row : row + height, column : column + width] += below[child]
    return counts[root]


def _quadrants(part: _Part, is_turned: bool) -> list[tuple[_Part, int, int]]:
    """The occupied quadrants that touch a bin, each with the column and row of its first bin."""
    check_cancelled()
    node, across, down = part
    half, found = 1 << node.level - 1, []
    length = 2 * half - 1 if is_turned else half
    for child, (x, y) in zip(node.children(), _QUADRANTS, strict=True):
        if is_turned:
            x, y = x - y + 1, x + y
        (column, columns), (row, rows) = (
            across.touched(x * half, length),
            down.touched(y * half, length),
        )
        if child and columns.number > 0 and rows.number > 0:
            found.append(((child, columns, rows), column, row))
    return found


def _count_part(part: _Part, is_turned: bool, block_level: int, dtype: type) -> Counts:
    check_cancelled()
    node, across, down = part
    block_level = min(block_level, node.level)
    side = 1 << node.level - block_level
    blocks = Tree(node).count_blocks(0, 0, block_level, side, side)
    ys, xs = np.nonzero(blocks)
    counts: Counts = blocks[ys, xs].astype(dtype)
    # The middles of the blocks are one block apart, and the first is this far into the node.
    middle = (1 << block_level) - 1 >> (not is_turned)
    if is_turned:
        xs, ys = xs - ys + side - 1, xs + ys

    def bin_of_each_block(bins: Bins) -> Counts:
        """A block outside the bins goes to a spare one at either end."""
        places = (
            bins.start + middle + (block << block_level) for block in range(side << is_turned)
        )
        return np.array([min(max(place >> bins.level, -1), bins.number) + 1 for place in places])

    total: Counts = np.zeros((down.number + 2, across.number + 2), dtype)
    np.add.at(total, (bin_of_each_block(down)[ys], bin_of_each_block(across)[xs]), counts)
    return total[1:-1, 1:-1]
