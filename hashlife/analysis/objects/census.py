"""What a pattern is made of: how many there are of each object."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import field
from typing import Any

from hashlife.analysis.objects.inventory import as_max_period, ships_and_objects
from hashlife.analysis.objects.species import (
    Tally,
    TallyKey,
    tallies,
    tally_species,
    tally_table,
    wanted_of_result,
)
from hashlife.analysis.tables import Table, counted, result_class, shortened
from hashlife.base.geometry import Region, as_box
from hashlife.base.integers import IntLike, abbreviated
from hashlife.base.progress import Progress, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.separation.reach import ANY_SPAN, INTERACTION
from hashlife.separation.search import Role


@result_class()
class Census:
    """The objects in a pattern, commonest first, and the number of cells that are in none.

    `population` is the two together. Periods were searched up to `max_period`, everywhere.
    `in_flight` has the ships in flight, even those that are inside a larger object or are about to
    crash.
    """

    objects: tuple[Tally, ...]
    unidentified: int
    population: int
    generation: int
    rule: str
    max_period: int = field(compare=False)
    in_flight: tuple[Tally, ...] = ()
    _inner_ships: tuple[Tally, ...] = field(default=(), repr=False)  # parts of larger ships
    # The longest period and the greatest width that were sought, for whole objects and for ships.
    _object_reach: tuple[int, int] = field(default=(0, 0), repr=False, compare=False)
    _ship_reach: tuple[int, int] = field(default=(0, 0), repr=False, compare=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # A census from before version 2 knows only the ships that are whole objects.
        ships = tuple(tally for tally in state["objects"] if tally.heading)
        reach = state["max_period"], ANY_SPAN
        vars(self).update(in_flight=ships, _object_reach=reach, _ship_reach=reach)
        vars(self).update(state)

    def count(self, name_or_apgcode: str, heading: str | None = None) -> int:
        """How many there are of an object, or of a kind. A name that we don't know is an error.

        Ships are counted by `in_flight`. One that is part of a larger ship counts only by its name.
        Naming an object that is slower or wider than the census sought is an error too.
        """
        wanted = wanted_of_result(name_or_apgcode, heading, self.rule)

        def among(found: Iterable[Tally]) -> int:
            return sum(tally.count for tally in found if wanted(tally))

        if Role.OBJECT in wanted.roles:
            count, (period, span) = among(self.objects), self._object_reach
        else:
            left_out = () if Role.INNER_SHIP in wanted.roles else self._inner_ships
            count, (period, span) = among(self.in_flight) - among(left_out), self._ship_reach
        if count:
            return count
        needed = wanted.least_reach
        if needed.period <= period and needed.span <= span:
            return 0
        sought = f"objects only up to {span:,} cells across"
        if needed.period > period:
            sought = f"periods only up to {period:,}"
        # A search to some period also takes in objects that are nearly as many cells across.
        enough = max(needed.period, needed.span + INTERACTION if needed.span > span else 0)
        raise ValueError(
            f"this census can't count {shortened(name_or_apgcode)!r}, since it sought {sought}; "
            f"take one with max_period={enough}"
        )

    def _other_ships(self) -> Table:
        """A line for the ships in flight that are not whole objects, if there are any."""
        others = tallies(_by_key(self.in_flight) - _by_key(self.objects))
        is_beyond = any(tally.period > self.max_period for tally in others)
        why = "" if is_beyond else ", inside larger objects or about to crash"
        return Table(f"Also in flight{why}: {'; '.join(map(str, others))}" if others else "")

    def _table(self) -> Table:
        objects = counted(sum(tally.count for tally in self.objects), "object")
        caption = (
            f"Generation {abbreviated(self.generation)}: {counted(self.population, 'cell')}, "
            f"{objects}, {counted(self.unidentified, 'cell')} unidentified; "
            f"periods up to {self.max_period:,}"
        )
        return tally_table(caption, self.objects)

    def __str__(self) -> str:
        return f"{self._table().text()}\n{self._other_ships().text()}".rstrip()

    def _repr_html_(self) -> str:
        return self._table().html() + self._other_ships().html()


def _by_key(found: Iterable[Tally]) -> Counter[TallyKey]:
    return Counter({(t.apgcode, t.period, t.displacement): t.count for t in found})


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
    tree, rule, generation = as_pattern(pattern)._tree, pattern.rule, pattern.generation
    box = None if region is None else as_box(region)
    period = as_max_period(max_period)
    with tracking(progress, "Taking a census"):
        ships, whole = ships_and_objects(tree, rule, box, period)
        counts, inner = whole.counts(), ships.in_role(Role.INNER_SHIP).counts()
        in_objects = sum(species.population * count for species, count in counts.items())
        rest = whole.other_cells().population if box else tree.population - in_objects
        found = counts, ships.counts() + inner, inner
        objects, in_flight, inner_ships = map(tally_species, found)
    return Census(
        objects=objects,
        unidentified=rest,
        population=in_objects + rest,
        generation=generation,
        rule=str(rule),
        max_period=whole.reach.period,
        in_flight=in_flight,
        _inner_ships=inner_ships,
        _object_reach=(whole.reach.period, whole.reach.span),
        _ship_reach=(ships.reach.period, ships.reach.span),
    )
