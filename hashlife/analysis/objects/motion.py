"""Objects where they stand, and the tracks of those that move."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from hashlife.analysis.objects.species import Species, species_of
from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box
from hashlife.base.limits import MAX_WINDOW_CELLS
from hashlife.rules.rule import Rule
from hashlife.separation.shapes import ANY_SPAN, Goal, Separation, cells_of, separate
from hashlife.step import stepper_for
from hashlife.tree.tree import MAX_WORD_LEVEL, Cell, Tree

Velocity = tuple[int, int, int]  # cells right and down, in so many generations
Exact = int | Fraction  # an int wherever it is whole

REACH = 2  # cells farther apart than this have no neighbour in common

_LOOKS, _LONG_WAIT, _CROWD = 8, 64, 500  # for `_explodes`; the last are generations and cells


class Body(NamedTuple):
    """An object whose first cell is at (x, y)."""

    species: Species
    x: int
    y: int

    @property
    def envelope(self) -> Box:
        x, y, width, height = self.species.envelope
        return Box(self.x + x, self.y + y, width, height)

    @property
    def cells(self) -> list[Cell]:
        return cells_of(self.species.shape, self.x, self.y)

    def lane_and_timing(self, generation: int) -> tuple[Exact, Exact]:
        """The lane and the timing of a ship that stands here at this generation."""
        x, y, wait = self.species.reference
        return lane_and_timing(self.species.velocity, self.x + x, self.y + y, generation + wait)


def lane_and_timing(velocity: Velocity, x: int, y: int, generation: int) -> tuple[Exact, Exact]:
    """Where and when a moving point, at (x, y) at this generation, crosses the line y = 0.

    A point that moves due east or west never does, so for that the line is x = 0.

    >>> lane_and_timing((1, 1, 4), 13, 10, 100), lane_and_timing((-2, 0, 5), 1, 7, 0)
    ((3, 60), (7, Fraction(5, 2)))
    """
    dx, dy, time = velocity
    if not dy:
        x, y, dx, dy = y, x, dy, dx
    return _quotient(x * dy - y * dx, dy), _quotient(generation * dy - y * time, dy)


def _quotient(numerator: int, denominator: int) -> Exact:
    quotient, remainder = divmod(numerator, denominator)
    return Fraction(numerator, denominator) if remainder else quotient


def bodies_in(tree: Tree, rule: Rule, watch: int, horizon: int) -> list[Body] | None:
    """The objects that the cells make up, or None if some cells are in no object.

    None of them affects another within `watch` generations.
    """
    if _explodes(tree, rule, horizon):
        return None
    bodies, found = separate_tree(
        tree, rule, watch, horizon, goal=Goal.ANY_OBJECTS, all_or_none=True
    )
    return None if len(found.unidentified) else bodies


def _explodes(tree: Tree, rule: Rule, horizon: int) -> bool:
    """Whether the population only rises, and to a half as much again, as that of ash does not.

    Jumps show that far sooner than a separation, which goes cell by cell to the horizon.
    """
    if horizon < _LONG_WAIT or tree.population < _CROWD:
        return False
    later = tree
    for look in range(_LOOKS):  # at uneven steps, so as not to beat with an oscillator
        before, later = later, stepper_for(rule, threads=1).advance(later, horizon // _LOOKS - look)
        if later.population <= before.population:
            return False
    return 2 * later.population > 3 * tree.population


def separate_tree(
    tree: Tree,
    rule: Rule,
    watch: int,
    horizon: int,
    *,
    goal: Goal = Goal.LARGEST_OBJECTS,
    span: int = ANY_SPAN,
    work: int | None = None,
    all_or_none: bool = False,
) -> tuple[list[Body], Separation]:
    """`separate` for all of a tree of any size, with the objects where they stand."""
    near = tree
    xs: dict[int, int] = {}
    ys: dict[int, int] = {}
    if tree.level > MAX_WORD_LEVEL:
        near, xs, ys = _drawn_together(tree)
    core = near.frame._replace(x=0, y=0)
    found = separate(near.node, rule, core, watch, horizon, goal=goal, span=span, work=work)
    if all_or_none and len(found.unidentified):
        return [], found
    species = {shape: species_of(shape, rule) for shape in found.objects}
    places = ((shape, near.x + x, near.y + y) for shape, x, y in found.placed())
    return [Body(species[shape], xs.get(x, x), ys.get(y, y)) for shape, x, y in places], found


def check_crowding(tree: Tree, horizon: int) -> None:
    """Refuses more cells than can be separated at once."""
    if 4**tree.level > MAX_WINDOW_CELLS and tree.population > MAX_WINDOW_CELLS:
        raise LimitError(
            f"over {MAX_WINDOW_CELLS:,} cells lie within reach of one another in "
            f"{horizon:,} generations, which is past the limit; lower max_period"
        )


def _drawn_together(tree: Tree) -> tuple[Tree, dict[int, int], dict[int, int]]:
    """The cells with vast gaps narrowed to fit 64 bits, and where each x and y came from."""

    def narrowed(values: Iterable[int]) -> dict[int, int]:
        places: dict[int, int] = {}
        place, last = 0, None
        for value in sorted(set(values)):
            place += 0 if last is None else min(value - last, 2 * ANY_SPAN)
            places[value], last = place, value
        return places

    cells = list(tree.cells())
    xs, ys = narrowed(x for x, _ in cells), narrowed(y for _, y in cells)
    near = Tree.from_cells([(xs[x], ys[y]) for x, y in cells])
    return near, {new: old for old, new in xs.items()}, {new: old for old, new in ys.items()}


def tree_of_bodies(bodies: Iterable[Body]) -> Tree:
    return Tree.from_cells([cell for body in bodies for cell in body.cells])


def by_velocity(bodies: Iterable[Body]) -> dict[Velocity, list[Body]]:
    groups: dict[Velocity, list[Body]] = {}
    for body in bodies:
        groups.setdefault(body.species.velocity, []).append(body)
    return groups
