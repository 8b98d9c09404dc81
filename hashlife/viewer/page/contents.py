"""What a page holds: a line of JSON, and then one tree of all its generations as macrocell lines.

contents.js reads it. The generations stand side by side in that tree, so a node that several of
them share is written once.
"""

import json
from collections.abc import Sequence

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, enclosing
from hashlife.base.integers import abbreviated, describe_bytes
from hashlife.base.limits import MAGNITUDE, MAX_PAGE_BYTES
from hashlife.base.progress import begin_part, tracking
from hashlife.pattern.pattern import Pattern
from hashlife.tree.tree import Node, Tree

Record = dict[str, object]

_EVERYWHERE = Box(-MAGNITUDE, -MAGNITUDE, 2 * MAGNITUDE, 2 * MAGNITUDE)


def page_contents(pattern: Pattern, offsets: Sequence[int], region: Box | None) -> bytes:
    """The pattern after so many generations, to open at the first of them, on the region."""
    stops, grid = sorted(set(offsets)), pattern.rule.grid
    facts: Record = {
        "name": title_of(pattern),
        "rule": str(pattern.rule),
        "comments": pattern.comments,
        "colors": [f"#{bytes(color).hex()}" for color in pattern.rule.colors or ()],
        "grid": grid and _exact(**grid.across(_EVERYWHERE)._asdict()),
        "region": region and _exact(**region._asdict()),
        "first": stops.index(offsets[0]),
    }
    later, nodes, frames = pattern, [], []
    with tracking():
        for count, stop in enumerate(stops, 1):
            begin_part((count - 1) / len(stops), count / len(stops))
            later = later.advance(pattern.generation + stop - later.generation)
            nodes.append(later._tree.patches.node)
            frames.append(_frame(later))
            # Writing it all at each doubling finds out early that a page will be too large.
            if count.bit_count() == 1 or count == len(stops):
                contents = _written(facts, frames, nodes, pattern._tree.patch_level)
                if len(contents) > MAX_PAGE_BYTES:
                    raise LimitError(
                        f"by generation {abbreviated(later.generation)} the page is past the "
                        f"limit of {describe_bytes(MAX_PAGE_BYTES)} before compression; "
                        "save fewer generations, or crop the pattern"
                    )
    return contents


def title_of(pattern: Pattern) -> str:
    return pattern.name or "Pattern"


def _written(facts: Record, frames: list[Record], nodes: list[Node], patch_level: int) -> bytes:
    """The nodes are of bits, and a cell is 2^patch_level bits a side."""
    whole, places = _side_by_side(nodes)
    layout = {
        "frames": frames,
        "patchLevel": patch_level,
        "level": whole.level - patch_level,
        "places": [_exact(x=x >> patch_level, y=0) for x in places],
    }
    return f"{json.dumps(facts | layout)}\n{Tree(whole).macrocell_lines()}".encode()


def _side_by_side(nodes: Sequence[Node]) -> tuple[Node, list[int]]:
    """One node that has all of these along its top edge, and the x of each."""
    if len(nodes) == 1:
        return nodes[0], [0]
    left, left_places = _side_by_side(nodes[: len(nodes) // 2])
    right, right_places = _side_by_side(nodes[len(nodes) // 2 :])
    level = max(left.level, right.level)
    both = (Tree(left) | Tree(right, 1 << level)).square(0, 0, level + 1)
    return both, left_places + [x + (1 << level) for x in right_places]


def _frame(pattern: Pattern) -> Record:
    tree, grid = pattern._tree, pattern.rule.grid
    box = tree.box or Box(0, 0, 1, 1)
    whole = enclosing([box, grid.across(box)]) if grid else box
    sides = {
        "left": box._replace(width=1),
        "top": box._replace(height=1),
        "right": box._replace(x=box.right - 1, width=1),
        "bottom": box._replace(y=box.bottom - 1, height=1),
    }
    outermost = {side: tree.crop(edge).bounds for side, edge in sides.items()}
    return {
        **_exact(generation=pattern.generation, population=pattern.population),
        "box": _exact(**whole._asdict()),
        "outermost": {side: _exact(x=cells.x, y=cells.y) for side, cells in outermost.items()},
        "root": {**_exact(x=tree.x, y=tree.y), "level": tree.level},
    }


def _exact(**numbers: int) -> Record:
    """Integers in a form that the script reads as BigInts, since JSON's own become floats."""
    return {name: {"hex": f"{number:x}"} for name, number in numbers.items()}
