"""Finding the copies of one set of cells in another.

A part of what is wanted stands wherever its four quarters do, so the search goes by its distinct
nodes. An empty part stands almost everywhere: for it, we keep the places where it doesn't.
"""

from typing import NamedTuple

from hashlife.engine.tree import EMPTY, LEAF_LEVEL, Node, Tree, level_for, union


class _Part(NamedTuple):
    """The top-left `width` by `height` cells of a node."""

    node: Node
    width: int
    height: int

    def quarters(self) -> list[tuple["_Part", int, int]]:
        half = 1 << (self.node.level - 1)
        corners = (0, 0), (half, 0), (0, half), (half, half)
        return [
            (_Part(child, min(self.width - x, half), min(self.height - y, half)), x, y)
            for child, (x, y) in zip(self.node.children(), corners, strict=True)
            if x < self.width and y < self.height
        ]


def find(plane: Tree, wanted: Tree) -> Tree:
    """A cell at the corner of the box of each copy of `wanted` that has a dead border."""
    if plane.box is None or wanted.box is None:
        return EMPTY
    x, y, width, height = wanted.box
    if width > plane.box.width or height > plane.box.height:
        return EMPTY
    level = level_for(max(width, height) + 2)
    bordered = _Part(wanted.window(x - 1, y - 1, level), width + 2, height + 2)
    layers = [{bordered}]
    for _ in range(level - LEAF_LEVEL):
        layers.append({quarter for part in layers[-1] for quarter, _, _ in part.quarters()})
    places = {part: plane.match_leaf(*part) for part in layers.pop()}
    while layers:
        places = {part: _places_from_quarters(part, places) for part in layers.pop()}
    return places[bordered].shift(1, 1)


def _places_from_quarters(part: _Part, places: dict[_Part, Tree]) -> Tree:
    required: list[Tree] = []
    forbidden: list[Tree] = []
    for quarter, x, y in part.quarters():
        (required if quarter.node else forbidden).append(places[quarter].shift(-x, -y))
    if not required:
        return union(forbidden)
    found = required.pop()
    for tree in required:
        found &= tree
    for tree in forbidden:
        found -= tree
    return found
