"""Objects where they stand, and the tracks of those that move."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from hashlife.analysis.objects.species import Species, species_of
from hashlife.base.geometry import Box
from hashlife.rules.rule import Rule
from hashlife.separation.reach import ANY_SPAN, Reach
from hashlife.separation.search import Goal, TiledSearch
from hashlife.separation.shapes import cells_of, size_of
from hashlife.step import stepper_for
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Cell, Tree

Exact = int | Fraction  # an int wherever it is whole

# A test for an explosion pays only before a long search of many cells.
_LONG_SEARCH, _MANY_CELLS = 64, 500
_LOOKS = 8  # at the population, in that test


class Body(NamedTuple):
    """An object whose first cell is at (x, y)."""

    species: Species
    x: int
    y: int

    @property
    def extent(self) -> Box:
        x, y, width, height = self.species.extent
        return Box(self.x + x, self.y + y, width, height)

    @property
    def cells(self) -> list[Cell]:
        return cells_of(self.species.shape, self.x, self.y)

    def lane_and_timing(self, generation: int) -> tuple[Exact, Exact]:
        """Where and when the track of a ship that is here at this generation crosses y = 0.

        A ship that flies due east or west never does, so for that ship the line is x = 0.
        """
        x, y, wait = self.species.reference
        (dx, dy), period = self.species.displacement, self.species.period
        x, y, generation = self.x + x, self.y + y, generation + wait
        if not dy:
            x, y, dx, dy = y, x, dy, dx
        return _quotient(x * dy - y * dx, dy), _quotient(generation * dy - y * period, dy)


def _quotient(numerator: int, denominator: int) -> Exact:
    quotient, remainder = divmod(numerator, denominator)
    return Fraction(numerator, denominator) if remainder else quotient


def bodies_in(tree: Tree, rule: Rule, watch: int, max_period: int) -> list[Body] | None:
    """The objects that the cells make up, or None if some cells are in no object.

    None of them affects another within `watch` generations.
    """
    if _explodes(tree, rule, max_period):
        return None
    reach = Reach(max_period, ANY_SPAN)
    # Shapes stand for themselves here: working out their species would be wasted on a failure.
    search = TiledSearch(tree, rule, None, reach, bytes, Goal.ANY_OBJECTS, watch)
    counts = search.counts()
    if sum(size_of(shape) * count for shape, count in counts.items()) < tree.population:
        return None
    species = {shape: species_of(shape, rule) for shape in counts}
    return [Body(species[shape], x, y) for shape, x, y in search.placed()]


def _explodes(tree: Tree, rule: Rule, generations: int) -> bool:
    """Whether the population rises at every look, and by half in all. That of ash never does.

    Jumps show this far sooner than a search for objects, which runs every cell in every generation.
    """
    if generations < _LONG_SEARCH or tree.population < _MANY_CELLS:
        return False
    later, stepper = tree, stepper_for(rule, threads=1)
    for look in range(_LOOKS):  # the steps are uneven, so as not to keep time with an oscillator
        before, later = later, stepper.advance(later, generations // _LOOKS - look)
        if later.population <= before.population:
            return False
    return 2 * later.population > 3 * tree.population


def tree_of_bodies(bodies: Iterable[Body]) -> Tree:
    return Tree.from_cells([cell for body in bodies for cell in body.cells])


def by_velocity(bodies: Iterable[Body]) -> dict[Recurrence, list[Body]]:
    groups: dict[Recurrence, list[Body]] = {}
    for body in bodies:
        groups.setdefault(body.species.velocity, []).append(body)
    return groups
