"""Which entries of a rule's table a pattern uses."""

from hashlife import _core
from hashlife.base.integers import from_bytes
from hashlife.tree.tree import Tree


def neighbourhoods_in(tree: Tree) -> int:
    """The 3x3 blocks that occur on the plane.

    The result has a bit for each of the 512 blocks, numbered as in rules/neighbourhood.py.
    """
    return from_bytes(_core.neighbourhoods(tree.node))
