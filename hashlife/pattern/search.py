"""Finding the copies of one set of cells in another.

A square of the wanted cells stands wherever its four quarters all stand, each at its own offset. So
we match its leaves against the plane, and intersect the sets of places going up its tree. An empty
square stands at infinitely many places, so for it we keep the places where it does not.
"""

from functools import reduce
from itertools import islice, zip_longest
from operator import and_, sub
from typing import NamedTuple

from hashlife.base.geometry import ORIENTATIONS, Box
from hashlife.base.limits import MAX_REWOUND_PERIOD
from hashlife.base.progress import begin_part
from hashlife.rules.rule import without_grid
from hashlife.separation.layers import short_recurrence
from hashlife.step import Stepper, stepper_for
from hashlife.tree.tree import EMPTY, LEAF_LEVEL, Node, Tree, level_for, union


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


def forms_of(
    wanted: Tree, generation: int, plane: Stepper, phases: bool, orientations: bool
) -> list[Tree]:
    """The different shapes that are to count as `wanted`, which is at that generation."""
    forms = _phases(wanted, generation, plane) if phases else [wanted]
    if orientations:
        forms = [form.reorient(turn) for form in forms for turn in ORIENTATIONS.values()]
    return list({form.shape: form for form in forms}.values())


def find_any(plane: Tree, forms: list[Tree]) -> Tree:
    """A cell at the corner of the box of each copy of a form that has a dead border."""
    bits = plane.planes()

    def copies(number: int) -> Tree:
        begin_part(number / len(forms), (number + 1) / len(forms))
        return _copies(bits, forms[number], plane.bounds)

    return union(map(copies, range(len(forms))))


def _phases(wanted: Tree, generation: int, plane: Stepper) -> list[Tree]:
    """Under a rule whose background flips, only those on the same background as the plane."""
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


def _copies(bits: list[Tree], wanted: Tree, within: Box) -> Tree:
    """The copies of one form. `bits` has, for each bit of a state, the cells in which it is set."""
    x, y, width, height = wanted.bounds
    if width > within.width or height > within.height:
        return EMPTY
    level = level_for(max(width, height) + 2)
    matches = []
    for plane, cells in zip_longest(bits, wanted.planes(), fillvalue=EMPTY):
        bordered = _Part(cells.square(x - 1, y - 1, level), width + 2, height + 2)
        matches.append((bordered, _places_of(bordered, plane)))
    return _agreeing(matches).shift(1, 1)


def _places_of(wanted: _Part, plane: Tree) -> Tree:
    """Splits the part down to its distinct leaves, matches those, and combines them back up."""
    layers = [{wanted}]
    for _ in range(wanted.node.level - LEAF_LEVEL):
        layers.append({quarter for part in layers[-1] for quarter, _, _ in part.quarters()})
    places = {part: plane.match_leaf(*part) for part in layers.pop()}
    while layers:
        places = {
            part: _agreeing([(one, places[one].shift(-x, -y)) for one, x, y in part.quarters()])
            for part in layers.pop()
        }
    return places[wanted]


def _agreeing(matches: list[tuple[_Part, Tree]]) -> Tree:
    """The places at which all the parts stand; or if all are empty, at which some does not."""
    required = [places for part, places in matches if part.node]
    forbidden = [places for part, places in matches if not part.node]
    if not required:
        return union(forbidden)
    return reduce(sub, forbidden, reduce(and_, required))
