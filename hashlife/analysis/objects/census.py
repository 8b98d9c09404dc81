"""What a pattern is made of: how many there are of each object."""

from dataclasses import dataclass, field

from hashlife.analysis.objects.inventory import Inventory, as_max_period
from hashlife.analysis.objects.species import Tally, count_in, identities, tallies, tally_table
from hashlife.analysis.tables import Table, counted, exact_repr
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import IntLike, abbreviated
from hashlife.base.progress import Progress, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import Rule
from hashlife.tree.tree import Tree


@dataclass(frozen=True)
class Census:
    """The objects in a pattern, commonest first, and the number of cells that are in none.

    `population` is the two together. Periods were searched up to `max_period`, everywhere.
    """

    objects: tuple[Tally, ...]
    unidentified: int
    population: int
    generation: int
    rule: str
    max_period: int = field(compare=False)

    __module__ = "hashlife"
    __repr__ = exact_repr

    def count(self, name_or_apgcode: str, heading: str | None = None) -> int:
        """How many there are of an object, or of a kind. A name that we don't know is an error."""
        return count_in(self.objects, self.rule, name_or_apgcode, heading)

    def _table(self) -> Table:
        objects = counted(sum(tally.count for tally in self.objects), "object")
        caption = (
            f"Generation {abbreviated(self.generation)}: {counted(self.population, 'cell')}, "
            f"{objects}, {counted(self.unidentified, 'cell')} unidentified; "
            f"periods up to {self.max_period:,}"
        )
        return tally_table(caption, self.objects)

    def __str__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()


def census(
    pattern: Pattern,
    region: Region | None = None,
    *,
    max_period: IntLike | None = None,
    progress: Progress = None,
) -> Census:
    """The still lifes, oscillators and spaceships that the pattern holds now.

    A group of cells is an object when it is periodic alone, and runs in company just as it does
    alone for a whole period, and at least two generations. `region` selects whole objects, by the
    first cell of each in reading order. `max_period` is by default 1024 for a pattern of up to
    10,000 cells, and falls to 128 or 64 for larger ones.

    >>> from hashlife import load
    >>> census(load("gosper-gun").advance(10**18)).count("glider", "SE")
    33333333333333333
    """
    tree = as_pattern(pattern)._tree
    box = None if region is None else as_box(region)
    period = as_max_period(max_period)
    with tracking(progress, "Taking a census"):
        return take_census(tree, pattern.rule, pattern.generation, box, period)


def take_census(
    tree: Tree, rule: Rule, generation: int, region: Box | None, max_period: int | None
) -> Census:
    inventory = Inventory(tree, rule, region, max_period)
    counts = inventory.counts()
    in_objects = sum(species.population * count for species, count in counts.items())
    rest = inventory.other_cells().population if region else tree.population - in_objects
    objects = tallies(identities(counts.items()))
    return Census(objects, rest, in_objects + rest, generation, str(rule), inventory.reach.period)
