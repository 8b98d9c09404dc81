"""The objects that a search has found, known by their species and not only by their shapes."""

from collections.abc import Iterator
from copy import copy

from hashlife.analysis.objects.motion import Body
from hashlife.analysis.objects.species import Selection, Species, Wanted, species_of
from hashlife.base.geometry import Box
from hashlife.base.integers import IntLike, as_positive, within_limit
from hashlife.base.limits import MAX_OBJECT_PERIOD
from hashlife.base.progress import begin_part
from hashlife.rules.rule import Rule, require_plain
from hashlife.separation.reach import ANY_SHIP, Reach, least_period, reach_for
from hashlife.separation.search import Goal, Role, TiledSearch
from hashlife.tree.tree import Tree


def as_max_period(max_period: IntLike | None) -> int | None:
    if max_period is None:
        return None
    return within_limit(as_positive(max_period, "max_period"), MAX_OBJECT_PERIOD, "max_period")


def _reach_for(wanted: Wanted | None, tree: Tree, rule: Rule, max_period: int | None) -> Reach:
    if wanted and Role.SHIP in wanted.roles:
        if wanted.is_named:
            return wanted.reach
        # A low `max_period` doesn't hide a ship in flight, or split it into its parts.
        reach = reach_for(tree, rule, max_period and max(max_period, least_period(tree)))
        return Reach(*map(max, reach, ANY_SHIP)) if wanted.is_cordership else reach
    reach = reach_for(tree, rule, max_period)
    if wanted and wanted.is_named and max_period is None:
        return Reach(*map(max, reach, wanted.reach))
    return reach


class Inventory(TiledSearch[Species]):
    """The objects whose first cells are in a region, searched for as far as a census does.

    A caller that will ask only for what is `wanted` says so. The search then goes far enough to be
    sure of a named object and, if ships are wanted, it answers about the ships in flight.
    """

    def __init__(
        self,
        tree: Tree,
        rule: Rule,
        region: Box | None,
        max_period: int | None,
        wanted: Wanted | None = None,
        goal: Goal | None = None,
    ) -> None:
        require_plain(rule, "a census")
        self._max_period, self.roles = max_period, wanted.roles if wanted else self.roles
        goal = goal or (Goal.SHIPS if Role.SHIP in self.roles else Goal.LARGEST_OBJECTS)
        reach = _reach_for(wanted, tree, rule, max_period)

        def species_within_reach(shape: bytes) -> Species | None:
            # Even a search for still lifes runs for two generations, and so it finds period 2.
            species = species_of(shape, rule)
            return species if species.period <= reach.period else None

        begin_part(0, 1)
        super().__init__(tree, rule, region, reach, species_within_reach, goal)

    def in_role(self, role: Role) -> "Inventory":
        """From an inventory of both ships and objects, that of the objects or the inner ships."""
        if role == Role.OBJECT and self._max_period not in (None, self.reach.period):
            return Inventory(self.tree, self.rule, self.region, self._max_period)
        other = copy(self)
        other.roles = (role,)
        return other

    def bodies(self, wanted: Selection = lambda species: True) -> Iterator[Body]:
        """Lazily, in the reading order of their first cells."""
        return map(Body._make, self.placed(wanted))


def ships_and_objects(
    tree: Tree, rule: Rule, region: Box | None, max_period: int | None
) -> tuple[Inventory, Inventory]:
    """The inventories of the ships in flight and of the whole objects, usually from one search."""
    every_ship = Wanted("spaceship", None, rule)
    ships = Inventory(tree, rule, region, max_period, every_ship, Goal.OBJECTS_AND_SHIPS)
    return ships, ships.in_role(Role.OBJECT)


def stays_put(species: Species) -> bool:
    return not species.heading
