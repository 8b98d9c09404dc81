"""The objects of a pattern one by one, and the cells of those of one sort."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import attrgetter

from hashlife.analysis.objects.inventory import (
    Inventory,
    as_max_period,
    ships_and_objects,
    stays_put,
)
from hashlife.analysis.objects.motion import Body, Exact
from hashlife.analysis.objects.species import (
    Described,
    Species,
    Tally,
    Wanted,
    described,
    heading_of,
    kind_of,
    tally_species,
)
from hashlife.analysis.tables import fact_table, result_class, shortened
from hashlife.base.geometry import Box, Region, as_box, padded
from hashlife.base.integers import IntLike, abbreviated, digits
from hashlife.base.progress import Progress, tracking
from hashlife.formats.object_names import NAMES
from hashlife.pattern.pattern import Pattern, as_pattern, from_tree
from hashlife.rules.rule import Rule, require_plain
from hashlife.separation.reach import ANY_SHIP
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree, union


@result_class()
class Object(Described):
    """A still life, an oscillator or a spaceship. `pattern` is its cells, where and when they are.

    A ship's `lane` is the x at which it crosses y = 0, and its `timing` is the generation at which
    it does. For one that flies due east or west, they are its y, and when it crosses x = 0. Both
    are an `int` when whole and a `Fraction` when not, and are `None` for what stays put.
    """

    pattern: Pattern
    lane: Exact | None
    timing: Exact | None

    @property
    def box(self) -> Box:
        """The smallest box that holds its cells."""
        return self.pattern._tree.bounds

    def __str__(self) -> str:
        what = self.name or f"{self.kind} {shortened(self.apgcode)}"
        place = f"{what} at ({abbreviated(self.box.x)}, {abbreviated(self.box.y)})"
        if self.lane is None or self.timing is None:
            return place
        return (
            f"{place}, heading {self.heading} at {self.speed}, "
            f"lane {exact_text(self.lane)}, timing {exact_text(self.timing)}"
        )

    def _repr_html_(self) -> str:
        facts = {"kind": self.kind, "period": abbreviated(self.period), "apgcode": self.apgcode}
        facts["generation"] = abbreviated(self.pattern.generation)
        return fact_table(str(self), facts).html()


def exact_text(number: Exact) -> str:
    """Every digit of a lane or a timing, as in `-7` or `5/2`."""
    whole = digits(number.numerator)
    return whole if number.denominator == 1 else f"{whole}/{digits(number.denominator)}"


def objects(
    pattern: Pattern,
    name: str | None = None,
    *,
    heading: str | None = None,
    region: Region | None = None,
    max_period: IntLike | None = None,
    progress: Progress = None,
) -> Iterator[Object]:
    """The objects that `census` counts, in the reading order of their first cells.

    `name` is a name, an apgcode, or one of `still life`, `oscillator` and `spaceship`. Asked for
    ships or for a heading, it lists the ships in flight, even those inside a larger object. The
    call costs as much as a census, and then each object is found as it is asked for.

    >>> from hashlife import load
    >>> print(next(objects(load("gosper-gun").advance(10**18), "glider")))
    glider at (25, 12), heading SE at c/4, lane 13, timing 999999999999999952
    """
    tree, rule = as_pattern(pattern)._tree, pattern.rule
    require_plain(rule, "a list of objects")
    box = None if region is None else as_box(region)
    wanted, period = Wanted(name, heading, rule), as_max_period(max_period)
    with tracking(progress, "Finding objects"):
        inventory = Inventory(tree, rule, box, period, wanted)
    return as_objects(inventory.bodies(wanted), rule, pattern.generation)


def as_objects(bodies: Iterable[Body], rule: Rule, generation: int) -> Iterator[Object]:
    tree_of = lru_cache(maxsize=1024)(attrgetter("tree"))
    for body in bodies:
        species, x, y = body
        facts = described(species.apgcode, species.period, species.displacement)
        track = body.lane_and_timing(generation) if species.heading else (None, None)
        yield Object(*facts, from_tree(tree_of(species).shift(x, y), rule, generation), *track)


def isolate(
    pattern: Pattern, name: str, *, heading: str | None = None, progress: Progress = None
) -> Pattern:
    """Only the objects with this name or kind, where they stand. It costs by distinct nodes.

    Ships are those in flight. `name` may also be `unidentified`, for the cells in no object.

    >>> from hashlife import load
    >>> later = load("gosper-gun").advance(10**18)
    >>> isolate(later, "glider").population, isolate(later, "unidentified").population
    (166666666666666665, 40)
    """
    tree, rule = as_pattern(pattern)._tree, pattern.rule
    require_plain(rule, "isolating objects")
    if not isinstance(name, str):
        raise TypeError(f"an object is a name or an apgcode, not {type(name).__name__}")
    is_rest = name.strip().lower() == "unidentified"
    if is_rest and heading is not None:
        raise ValueError("unidentified cells have no heading")
    wanted = None if is_rest else Wanted(name, heading, rule)
    with tracking(progress, "Isolating"):
        inventory = Inventory(tree, rule, None, None, wanted)
        return pattern._with(inventory.cells(wanted) if wanted else inventory.other_cells())


def split_by_tally(
    tree: Tree, rule: Rule, region: Box | None, max_period: int | None
) -> tuple[dict[Tally, Tree], Tree]:
    """The cells in the region of each sort of object, commonest first, and the other cells.

    A ship in flight is given as a ship, even if it is inside an oscillator. The tallies also count
    the objects just outside the region.
    """

    def inside(cells: Tree) -> Tree:
        return cells if region is None else cells.crop(region)

    with tracking():
        both = ships_and_objects(tree, rule, region, max_period)
        ships, whole = (inventory.overlapping() for inventory in both)
        ship_cells = ships.cells()

        def cells_of_row(tally: Tally) -> Tree:
            def is_in_row(species: Species) -> bool:
                moves_alike = species.displacement == tally.displacement
                return moves_alike and species.apgcode == tally.apgcode

            return ships.cells(is_in_row) if tally.heading else whole.cells(is_in_row) - ship_cells

        rows = tally_species(ships.counts() + whole.counts(stays_put))
        found = {tally: cells for tally in rows if (cells := inside(cells_of_row(tally)))}
        return found, inside(tree) - union(found.values())


def describe_objects(tree: Tree, rule: Rule, motion: Recurrence, box: Box) -> list[str]:
    """Such as `a glider heading SE`, for each object that has a cell in a small box.

    The cells must all be objects with this motion. If we have no name for one, we give its kind.
    """
    names: list[str | None] = []
    if rule.is_plain:
        near = Inventory(tree.crop(padded(box, ANY_SHIP.span)), rule, None, motion.period).bodies()
        inside = (body for body in near if Tree.from_cells(body.cells).crop(box))
        names = [NAMES.get(body.species.apgcode) for body in inside]
    kind, heading = kind_of(motion.period, motion.displacement), heading_of(motion.displacement)
    unnamed = f"{kind} of period {motion.period:,}" if motion.period > 1 else kind
    words = [name or unnamed for name in names or ([None] if tree.crop(box) else [])]
    return [f"the {word} heading {heading}" if heading else f"the {word}" for word in words]
