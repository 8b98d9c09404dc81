"""Finding the copies of one set of cells in another.

A mask says which cells must agree with the wanted ones. A square of the wanted cells stands
wherever its four quarters all stand, each at its own offset. So we match its leaves against the
plane, and intersect the sets of places going up its tree. A square that asks only for dead cells
stands at infinitely many places, so for it we keep the places where it does not.
"""

from functools import reduce
from itertools import islice, zip_longest
from operator import and_, sub
from typing import Literal, NamedTuple

from hashlife.base.geometry import ORIENTATIONS, Box, padded
from hashlife.base.limits import MAX_REWOUND_PERIOD
from hashlife.base.progress import begin_part
from hashlife.rules.rule import Rule, without_grid
from hashlife.rules.rule_range import is_hexagonal
from hashlife.separation.layers import short_recurrence
from hashlife.step import Stepper, stepper_for
from hashlife.step.images import unfolded
from hashlife.tree.tree import EMPTY, LEAF_LEVEL, Node, Tree, filled, level_for, union

Border = Literal["box", "cells", "none"]


class _Part(NamedTuple):
    """A square of the wanted cells, and the same square of the mask."""

    cells: Node
    mask: Node

    def quarters(self) -> list[tuple["_Part", int, int]]:
        """The quarters in which the mask has a cell, each with its offset."""
        half = 1 << (self.cells.level - 1)
        corners = (0, 0), (half, 0), (0, half), (half, half)
        squares = zip(self.cells.children(), self.mask.children(), corners, strict=True)
        return [(_Part(cells, mask), x, y) for cells, mask, (x, y) in squares if mask]


def forms_of(
    wanted: Tree, generation: int, plane: Stepper, phases: bool, orientations: bool
) -> list[Tree]:
    """The different shapes that are to count as `wanted`, which is at that generation."""
    forms = _phases(wanted, generation, plane) if phases else [wanted]
    if orientations:
        forms = [form.reorient(turn) for form in forms for turn in ORIENTATIONS.values()]
    return list({form.shape: form for form in forms}.values())


def _phases(wanted: Tree, generation: int, plane: Stepper) -> list[Tree]:
    """The phases of `wanted`.

    If the rule's background flips, we keep only the phases on the same background as `plane`.
    """
    rule = without_grid(plane.rule)
    stepper = stepper_for(rule, generation)
    recurrence = short_recurrence(first := stepper.fit(wanted), stepper)
    if recurrence is None:
        raise ValueError(
            "only a still life, an oscillator or a spaceship has phases, and this pattern does "
            f"not come back within {MAX_REWOUND_PERIOD:,} generations under {rule}"
        )
    phases = enumerate(islice(stepper.steps(first), recurrence.period))
    return [phase for age, phase in phases if stepper.after(age).odd == plane.odd]


def with_border(tree: Tree, border: Border, rule: Rule) -> Tree:
    """The places of the cells, and of those round them that must be dead in a copy."""
    if border == "box":
        return filled(padded(tree.bounds, 1))
    if border == "none":
        return tree.occupied
    steps = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    if is_hexagonal(rule):
        steps = [(dx, dy) for dx, dy in steps if dx * dy >= 0]
    return union(tree.occupied.shift(*step) for step in steps)


def find_any(plane: Tree, rule: Rule, forms: list[Tree], border: Border) -> Tree:
    """A cell at the corner of the box of each copy of a form."""
    grid, found = rule.grid, []
    has_joins = grid and grid.kind != "P" and grid.clearance(plane.bounds) >= 0
    for number, form in enumerate(forms):
        begin_part(number / len(forms), (number + 1) / len(forms))
        mask, (_, _, width, height) = with_border(form, border, rule), form.bounds
        if not (grid and has_joins and plane):
            if width <= plane.bounds.width and height <= plane.bounds.height:
                found.append(copies(plane, form, mask))
            continue
        corners = grid.across(plane.bounds)
        if width > corners.width or height > corners.height:
            continue
        # A copy that lies across a join shows on both sides of the grid, and must count once. So
        # we take those that stick out to the right or below. A sphere joins those two sides to
        # each other, so there we take the top instead of the bottom.
        if grid.kind == "S":
            corners = corners._replace(y=corners.y - height + 1)
        area = padded(Box(corners.x, corners.y, corners.width + width, corners.height + height), 1)
        found.append(copies(unfolded(plane, grid, area), form, mask).crop(corners))
    return union(found)


def copies(plane: Tree, wanted: Tree, mask: Tree) -> Tree:
    """Each place for the corner of `wanted`'s box at which the plane agrees with it in the mask.

    The mask holds all the cells of `wanted`. States are compared one bit at a time.
    """
    x, y, width, height = mask.bounds
    level, matches = level_for(max(width, height)), []
    for bits, wanted_bits in zip_longest(plane.planes(), wanted.planes(), fillvalue=EMPTY):
        whole = _Part(wanted_bits.square(x, y, level), mask.square(x, y, level))
        matches.append((whole, _places_of(whole, bits)))
    return _agreeing(matches).shift(wanted.bounds.x - x, wanted.bounds.y - y)


def _places_of(wanted: _Part, plane: Tree) -> Tree:
    """Splits the part down to its distinct leaves, matches those, and combines them back up."""
    layers = [{wanted}]
    for _ in range(wanted.cells.level - LEAF_LEVEL):
        layers.append({quarter for part in layers[-1] for quarter, _, _ in part.quarters()})
    places = {part: plane.match_leaf(*part) for part in layers.pop()}
    while layers:
        places = {
            part: _agreeing([(one, places[one].shift(-x, -y)) for one, x, y in part.quarters()])
            for part in layers.pop()
        }
    return places[wanted]


def _agreeing(matches: list[tuple[_Part, Tree]]) -> Tree:
    """The places at which all the parts stand, from the places for each.

    A part with no live cells comes with the places at which it does not stand. If every part is
    like that, so is the result: it is the places at which some part does not stand.
    """
    required = [places for part, places in matches if part.cells]
    forbidden = [places for part, places in matches if not part.cells]
    if not required:
        return union(forbidden)
    return reduce(sub, forbidden, reduce(and_, required))
