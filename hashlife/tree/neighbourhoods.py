"""Which entries of a rule's table a pattern uses."""

from hashlife import _core
from hashlife.base.integers import from_bytes
from hashlife.tree.tree import Tree


def neighbourhoods_in(tree: Tree) -> int:
    """The 3x3 blocks that occur on the plane, as a set in the form of `rules.neighbourhood`."""
    return from_bytes(_core.neighbourhoods(tree.node))
