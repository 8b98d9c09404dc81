"""The objects that a search has found, known by their species and not only by their shapes."""

from collections.abc import Iterator

from hashlife.analysis.objects.motion import Body
from hashlife.analysis.objects.species import Selection, Species, Wanted, species_of
from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box
from hashlife.base.integers import IntLike, abbreviated, as_count
from hashlife.base.limits import MAX_OBJECT_PERIOD
from hashlife.base.progress import begin_part
from hashlife.rules.rule import Rule, require_plain
from hashlife.separation.reach import Reach, reach_for
from hashlife.separation.search import TiledSearch
from hashlife.tree.tree import Tree


def as_max_period(max_period: IntLike | None) -> int | None:
    if max_period is None:
        return None
    period = as_count(max_period, "max_period")
    if period == 0:
        raise ValueError("max_period must be at least 1")
    if period > MAX_OBJECT_PERIOD:
        raise LimitError(
            f"the limit for max_period is {MAX_OBJECT_PERIOD:,}, not {abbreviated(period)}"
        )
    return period


class Inventory(TiledSearch[Species]):
    """The objects whose first cells are in a region, searched for as far as a census does.

    If the caller will ask only for what is `wanted`, a default search goes far enough to be sure
    of finding that.
    """

    def __init__(
        self,
        tree: Tree,
        rule: Rule,
        region: Box | None,
        max_period: int | None,
        wanted: Wanted | None = None,
    ) -> None:
        require_plain(rule, "a census")
        reach = reach_for(tree, rule, max_period)
        if wanted and wanted.is_named and max_period is None:
            reach = Reach(*map(max, reach, wanted.reach))

        def species_within_reach(shape: bytes) -> Species | None:
            # Even a search for still lifes runs for two generations, and so it finds period 2.
            species = species_of(shape, rule)
            return species if species.period <= reach.period else None

        begin_part(0, 1)
        super().__init__(tree, rule, region, reach, species_within_reach)

    def bodies(self, wanted: Selection = lambda species: True) -> Iterator[Body]:
        """Lazily, in the reading order of their first cells."""
        return map(Body._make, self.placed(wanted))
