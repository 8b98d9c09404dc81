"""The core's readers and writers for the cells of RLE and macrocell, for any number of states.

`hashlife.formats` deals with everything else in a file.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hashlife import _core
from hashlife._core import MAX_WORD_LEVEL, MacrocellError
from hashlife.base.geometry import Box
from hashlife.base.progress import report_done
from hashlife.tree.states import StateTree, joined, patch_level_for
from hashlife.tree.tree import Tree, level_for

__all__ = [
    "Macrocell",
    "MacrocellError",
    "fits_machine_words",
    "read_macrocell",
    "read_rle",
    "run_edges",
    "write_macrocell",
    "write_rle",
]


class Macrocell(NamedTuple):
    """A file's root with its corner at (0, 0), its level, and the states in its level-1 nodes."""

    tree: Tree
    level: int
    states_found: list[int]


def read_rle(items: bytes, start: int, end: int, states: int | None) -> tuple[Tree, int, int, int]:
    """The cells of `items[start:end]`, the x and y reached, and the offset where it stopped.

    The tags are `b`, `o` and `$`, and if `states` is given, the letters of the states below it. It
    stops at any other tag, and at a count of 0 or of more than nine digits.
    """
    if states is None:
        node, x, y, stop = _core.read_rle(items, start, end)
        return Tree(node), x, y, stop
    nodes, x, y, stop = _core.read_state_rle(items, start, end, states)
    short_runs, *planes = map(Tree, nodes)
    if states == 2:
        return short_runs | planes[0], x, y, stop
    long_runs = StateTree.from_planes(planes, states)
    return joined([StateTree(short_runs, long_runs.patch_level, states), long_runs]), x, y, stop


def run_edges(tree: Tree) -> Tree:
    """At each cell whose state differs from that of the cell to its left, the XOR of the two."""
    return tree.run_edges() if isinstance(tree, StateTree) else tree ^ tree.shift(1, 0)


def fits_machine_words(tree: Tree) -> bool:
    return tree.patches.level <= MAX_WORD_LEVEL


def write_rle(edges: Tree, left: int, top: int) -> Iterator[str]:
    """The RLE, from (left, top), of the pattern with these `run_edges`, which fit machine words."""
    node = edges.patches.node
    return _reported(_core.write_state_rle(node, edges.patch_level, left - edges.x, top - edges.y))


def read_macrocell(lines: bytes, states: int) -> Macrocell:
    """The caller must check `states_found`: a state that is too large is not held rightly."""
    patch_level = patch_level_for(states)
    node, level, states_found = _core.read_state_macrocell(lines, patch_level)
    tree = StateTree(Tree(node), patch_level, states) if patch_level else Tree(node)
    return Macrocell(tree, level, states_found)


def write_macrocell(tree: Tree, root: Box, *, drawn: bool) -> Iterator[str]:
    """The node lines for a square of the plane. The leaves are `drawn`, or else lines of states."""
    scale = tree.patch_level
    node = tree.patches.square(root.x << scale, root.y << scale, level_for(root.width) + scale)
    pages = _core.write_macrocell(node) if drawn else _core.write_state_macrocell(node, scale)
    return _reported(pages)


def _reported(pages: list[str]) -> Iterator[str]:
    """Making the pages was the first half of the work, and writing them out is the second."""
    for number, page in enumerate(pages):
        if number:
            report_done(0.5 + 0.5 * number / len(pages))
        yield page
