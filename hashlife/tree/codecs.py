"""The core's readers and writers for the cells of RLE and macrocell, for any number of states.

`hashlife.formats` deals with everything else in a file.
"""

from collections.abc import Iterator

from hashlife import _core
from hashlife._core import MAX_WORD_LEVEL
from hashlife._core import MacrocellError as MacrocellError
from hashlife.base.geometry import Box
from hashlife.base.progress import report_done
from hashlife.tree.states import StateTree, as_cells, joined, patch_level_for
from hashlife.tree.tree import Tree


def read_rle(items: bytes, start: int, end: int, states: int | None) -> tuple[Tree, int, int, int]:
    """Reads the runs of RLE in `items[start:end]`.

    It returns the cells, the x and y of the next cell, and the offset at which it stopped.

    It reads the tags `b`, `o` and `$`. If `states` is given, it also reads the letters for that
    many states. It stops at any other tag, and at a count of 0 or of more than nine digits.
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
    """The places where a run of equal cells starts or ends, which is all that RLE needs.

    The result has a cell wherever the state differs from the state to the left. That cell's state
    is the XOR of the two.
    """
    return as_cells(tree.patches ^ tree.shift(1, 0).patches, tree.patch_level)


def fits_machine_words(tree: Tree) -> bool:
    return tree.patches.level <= MAX_WORD_LEVEL


def write_rle(edges: Tree, left: int, top: int) -> Iterator[str]:
    """The RLE of a pattern, given its `run_edges`. The first row starts at (left, top).

    The caller must check that `fits_machine_words(edges)`.
    """
    node = edges.patches.node
    return _reported(_core.write_state_rle(node, edges.patch_level, left - edges.x, top - edges.y))


def read_macrocell(lines: bytes, states: int) -> tuple[Tree, int, list[int]]:
    """Reads the node lines of a macrocell file, for a rule with so many states.

    It returns the cells with the root node's corner at (0, 0), the root's level, and the states
    that the file's level-1 nodes name. The caller must check those states, since one that the rule
    lacks is stored wrongly.
    """
    patch_level = patch_level_for(states)
    node, level, states_found = _core.read_state_macrocell(lines, patch_level)
    return as_cells(Tree(node), patch_level, states), level, states_found


def write_macrocell(tree: Tree, root: Box, *, drawn: bool) -> Iterator[str]:
    """The node lines of a macrocell file whose root is this square of the plane.

    If `drawn`, the smallest nodes are pictures of 8 by 8 cells, as in a two-state file. Otherwise
    they are lines of four states.
    """
    node, scale = tree.square_from(root), tree.patch_level
    pages = _core.write_macrocell(node) if drawn else _core.write_state_macrocell(node, scale)
    return _reported(pages)


def _reported(pages: list[str]) -> Iterator[str]:
    """Making the pages was the first half of the work, and writing them out is the second."""
    for number, page in enumerate(pages):
        if number:
            report_done(0.5 + 0.5 * number / len(pages))
        yield page
