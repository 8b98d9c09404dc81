"""What a page holds: a line of JSON, and then one tree of all its generations as macrocell lines.

The generations stand side by side in that tree, so a node that several of them share is written
once. contents.js reads it in the browser, and formats/page.py reads it for `load`.
"""

import json
from collections.abc import Sequence
from contextlib import suppress

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated, describe_bytes
from hashlife.base.limits import (
    MAGNITUDE,
    MAGNITUDE_BITS,
    MAX_COPIED_RLE_CELLS,
    MAX_COPIED_RLE_SIDE,
    MAX_PAGE_BYTES,
    MAX_PAGE_COMPUTED_NODES,
)
from hashlife.base.progress import begin_part, tracking
from hashlife.formats.comments import comment_lines, marked_lines
from hashlife.formats.writing import check_savable
from hashlife.pattern.marks import count_only_marked
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import Rule
from hashlife.step import stepper_for
from hashlife.tree.tree import Node, Tree
from hashlife.viewer.page.introduction import introduction

Record = dict[str, object]

_EVERYWHERE = Box(-MAGNITUDE, -MAGNITUDE, 2 * MAGNITUDE, 2 * MAGNITUDE)


def page_contents(pattern: Pattern, offsets: Sequence[int], region: Box | None) -> bytes:
    """The pattern after each offset in generations. It opens at the first, on the region."""
    stops, grid = sorted(set(offsets)), pattern.rule.grid
    facts: Record = {
        "name": pattern.name,
        "title": title_of(pattern),
        "rule": str(pattern.rule),
        "ruleFile": pattern.rule.source,
        "states": pattern.rule.states,
        "transitions": _transitions(pattern.rule),
        "introduction": introduction(pattern.rule),
        "comments": pattern.comments,
        "fileParts": _file_parts(pattern),
        "colors": [f"#{bytes(color).hex()}" for color in pattern.rule.colors or ()],
        "grid": grid and _exact(**grid.across(_EVERYWHERE)._asdict()),
        "region": region and _exact(**region._asdict()),
        "first": stops.index(offsets[0]),
        "limits": {
            "magnitudeBits": MAGNITUDE_BITS,
            "spareNodes": MAX_PAGE_COMPUTED_NODES,
            "rleCells": MAX_COPIED_RLE_CELLS,
            "rleSide": MAX_COPIED_RLE_SIDE,
        },
    }
    later, nodes, frames = pattern, [], []
    with tracking():
        for count, stop in enumerate(stops, 1):
            begin_part((count - 1) / len(stops), count / len(stops))
            later = later.advance(pattern.generation + stop - later.generation)
            nodes.append(later._tree.patches.node)
            frames.append(_frame(later))
            # The page is written out after 1, 2, 4, ... generations, so that one which will be too
            # large is refused early.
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
    """The JSON and the tree. In the nodes, a cell is a square of 2^patch_level bits a side."""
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
    tree = pattern._tree
    return {
        **_exact(generation=pattern.generation, onlyMarked=count_only_marked(pattern)),
        "root": {**_exact(x=tree.x, y=tree.y), "level": tree.level},
    }


def _transitions(rule: Rule) -> list[str] | None:
    """The rule as the script runs it, or None if the script can't.

    Each string gives the next state for the 512 neighbourhoods, whose cells are the bits of their
    numbers in reading order. There is one string, or one each for even and odd generations. They
    are found by running the neighbourhoods side by side, so every kind of rule is treated alike.
    """
    stepper = stepper_for(rule)
    if rule.states > 2 or rule.range > 1 or rule.grid or stepper.fills_empty_space:
        return None
    neighbourhoods = Tree.from_cells(
        [(3 * n + bit % 3, bit // 3) for n in range(512) for bit in range(9) if n >> bit & 1]
    )
    transitions = []
    for generation in range(stepper.background_period):
        alive = set(stepper.after(generation).advance(neighbourhoods, 1).cells())
        transitions.append("".join("01"[(3 * n + 1, 1) in alive] for n in range(512)))
    return transitions


def _file_parts(pattern: Pattern) -> Record:
    """The lines that are the same in every file that the page exports."""
    rule_file = (pattern.rule.source or "").rstrip()
    lines = {"rle": rule_file + "\n", "macrocell": marked_lines(rule_file, "#@")}
    parts: Record = {"comments": comment_lines(pattern, "#N", "#C")}
    for format_name in lines:
        with suppress(FormatError):  # a format that can't hold this rule is left out
            check_savable(None, pattern.rule, format_name)
            parts[format_name] = rule_file and lines[format_name]
    return parts


def _exact(**numbers: int) -> Record:
    """Integers in a form that the script reads as BigInts, since JSON's own become floats."""
    return {name: {"hex": f"{number:x}"} for name, number in numbers.items()}
