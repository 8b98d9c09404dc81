"""Finding all the objects in a pattern, with as wide a search as is cheap.

A small pattern is run whole, for a long time. A large one is searched in up to three stages:

1. Small windows find the usual objects everywhere.
2. If much is left, and it is many copies of a few fragments, it may be a stream of large ships.
   Larger windows look for those.
3. If little is left, the cells near it are run together, for as long as is cheap.

Each choice is made from counts of cells and shapes, never from time or the number of windows. So
the same search is made, and the same objects found, however the pattern is moved or turned.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from hashlife.analysis.objects.motion import (
    REACH,
    Body,
    check_crowding,
    separate_tree,
    tree_of_bodies,
)
from hashlife.analysis.objects.species import Selection, Species, species_of
from hashlife.analysis.objects.tiled import TiledSearch, cells_in, level_for_period
from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, padded
from hashlife.base.integers import IntLike, abbreviated, as_count
from hashlife.base.limits import MAX_OBJECT_PERIOD
from hashlife.base.progress import begin_part, check_cancelled
from hashlife.rules.rule import Rule, require_plain
from hashlife.separation.shapes import size_of
from hashlife.tree.tree import Tree

SURE_PERIOD = 64  # the least that a census searches to by itself
LONG_PERIOD = 1024  # and the most

_CHEAP_WORK = 1 << 23  # cells times generations: a few tenths of a second

_FIRST_LEVEL = 9  # a margin of 128, for 64 generations and objects 62 across
# Corderships have period 96. The small ones fit the lower level, and the rest the higher.
CORDERSHIP_PERIOD, CORDERSHIP_LEVEL = 128, 11
_WIDER_LEVELS = 10, CORDERSHIP_LEVEL  # for objects 126 and 382 across
# Fragments are worth wider windows if they hold one cell in 16, and if one of each shape comes to
# no more cells than all 96 phases of a large Cordership.
_LARGE_SHARE, _FEW_SHAPES = 16, 1 << 15

# What stage 3 falls back on where the longest period costs too much. Even the shortest of these
# finds a large still life.
_CLOSER_PERIODS = 4, 16, CORDERSHIP_PERIOD, 256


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


def run_together(tree: Tree, rule: Rule, period: int) -> tuple[list[Body], int]:
    """The objects in the tree, and the period to which it was cheap to search."""
    bodies, found = separate_tree(tree, rule, 2, max(period, 2), work=2 * _CHEAP_WORK)
    return bodies, found.horizon


class Inventory:
    """The objects whose first cells are in a region, and the region's other cells.

    Periods were searched up to `horizon`. That is `max_period` if there is one, and else as near to
    `LONG_PERIOD` as was cheap. A caller that makes many inventories may pass a `run` that remembers
    its answers.
    """

    def __init__(
        self,
        tree: Tree,
        rule: Rule,
        region: Box | None,
        max_period: int | None,
        *,
        run: Callable[[Tree, Rule, int], tuple[list[Body], int]] = run_together,
    ) -> None:
        require_plain(rule, "a census")
        self._tree, self._rule, self._region, self._max_period = tree, rule, region, max_period
        self._longest, self._run = max_period or LONG_PERIOD, run
        self._species: dict[bytes, Species] = {}
        # The objects are those of the tiled search, less those replaced, plus those added. These
        # two lists take in what lies outside the region too.
        self._tiled: TiledSearch | None = None
        self._replaced: list[Body] = []
        self._added: list[Body] = []
        self.horizon = max_period or SURE_PERIOD
        begin_part(0, 0.1)
        if not self._run_whole():
            self._search_in_stages()

    # What was found

    def counts(self) -> Counter[Species]:
        counts: Counter[Species] = Counter()
        for shape, count in self._tiled.objects().items() if self._tiled else ():
            counts[self._species_of(shape)] = count
        for bodies, change in (self._replaced, -1), (self._added, 1):
            for body in self._inside(bodies):
                counts[self._species_of(body.species.shape)] += change
        return Counter({s: n for s, n in counts.items() if n and s.period <= self.horizon})

    def unidentified(self) -> int:
        if self._tiled and not self._added and self.horizon > 1:
            return self._tiled.unidentified()
        if not self._tiled and self._region is None and self.horizon > 1:
            return self._tree.population - sum(body.species.population for body in self._added)
        return self.unidentified_cells().population

    def unidentified_cells(self) -> Tree:
        cells = self._tiled.unidentified_cells() if self._tiled else self._tree
        cells = (cells | tree_of_bodies(self._replaced)) - tree_of_bodies(self._added)
        if self.horizon == 1:  # even a search for still lifes runs two generations
            cells |= self._cells(lambda species: species.period > 1)
        return cells if self._region is None else cells.crop(self._region)

    def cells(self, wanted: Selection) -> Tree:
        return self._cells(self._within_horizon(wanted))

    def bodies(self, wanted: Selection) -> Iterator[Body]:
        """Lazily, in the reading order of their first cells."""
        wanted = self._within_horizon(wanted)
        added = sorted((y, x, s.shape) for s, x, y in self._inside(self._added) if wanted(s))
        found: list[Iterable[tuple[int, int, bytes]]] = [added]
        if self._tiled:
            replaced = {(y, x, species.shape) for species, x, y in self._replaced}
            tiled = self._tiled.in_reading_order(lambda shape: wanted(self._species_of(shape)))
            found.append(place for place in tiled if place not in replaced)
        return (Body(self._species_of(shape), x, y) for y, x, shape in heapq.merge(*found))

    def _cells(self, wanted: Selection) -> Tree:
        cells = tree_of_bodies(body for body in self._inside(self._added) if wanted(body.species))
        if not self._tiled:
            return cells
        tiled = self._tiled.cells(lambda shape: wanted(self._species_of(shape)))
        return (tiled - tree_of_bodies(self._replaced)) | cells

    def _within_horizon(self, wanted: Selection) -> Selection:
        return lambda species: species.period <= self.horizon and wanted(species)

    def _species_of(self, shape: bytes) -> Species:
        if shape not in self._species:
            self._species[shape] = species_of(shape, self._rule)
        return self._species[shape]

    def _inside(self, bodies: list[Body]) -> list[Body]:
        if (box := self._region) is None:
            return bodies
        return [b for b in bodies if box.x <= b.x < box.right and box.y <= b.y < box.bottom]

    # The search

    def _run_whole(self) -> bool:
        """Separates a small pattern all at once, and says whether it was small."""
        period = self._longest
        if self._tree.population * period > _CHEAP_WORK:
            return False
        bodies, horizon = self._run_together(self._tree, period)
        if horizon < self.horizon:  # it exploded
            return False
        self._added, self.horizon = bodies, min(horizon, period)
        return True

    def _run_together(self, tree: Tree, period: int) -> tuple[list[Body], int]:
        """The tree goes to the origin for the run, so that its copies elsewhere look the same."""
        left, top, _, _ = tree.bounds
        bodies, horizon = self._run(tree.shift(-left, -top), self._rule, period)
        return [Body(species, left + x, top + y) for species, x, y in bodies], horizon

    def _search_in_stages(self) -> None:
        level = max(_FIRST_LEVEL, level_for_period(self.horizon))
        begin_part(0.1, 0.5)
        tiled = self._search_windows(level, self.horizon)
        near = self._near_unidentified(tiled)
        for done, level in enumerate(level for level in _WIDER_LEVELS if level > tiled.level):
            period = self._max_period or CORDERSHIP_PERIOD
            if (near and near[0] >= period) or not _may_be_large_ships(tiled):
                break
            begin_part(0.5 + 0.2 * done, 0.7 + 0.2 * done)
            tiled = self._search_windows(level, period)
            near = self._near_unidentified(tiled)
        self._tiled, self.horizon = tiled, self._max_period or tiled.horizon
        begin_part(0.9, 1)
        if near:
            self._look_closer(tiled, *near)
        if self._region:
            tiled.narrow_to(self._region)

    def _search_windows(self, level: int, period: int) -> TiledSearch:
        # What starts in the region may be part of a larger object that lies mostly outside.
        around = self._region and padded(self._region, 1 << _FIRST_LEVEL - 2)
        return TiledSearch(self._tree, self._rule, around, level, max(period, 2))

    def _near_unidentified(self, tiled: TiledSearch) -> tuple[int, Tree, Tree] | None:
        """The longest period that is cheap for stage 3, the cells to run, and the unidentified.

        An object is looked for within a period of the unidentified cells. In a period it can
        spread as far again, and be reached from as far beyond that.
        """
        periods = [*(short for short in _CLOSER_PERIODS if short < self._longest), self._longest]
        if not 0 < tiled.unidentified() * periods[0] <= _CHEAP_WORK:
            return None
        unidentified = tiled.unidentified_cells()
        zone, radius, best = unidentified, 0, None
        for period in periods:
            if unidentified.population * period > _CHEAP_WORK:
                break
            reach = 3 * period + REACH
            zone, radius = _dilated(zone, reach - radius), reach
            near = self._tree & zone
            if near.population * period > _CHEAP_WORK:
                break
            best = period, near, unidentified
        return best

    def _look_closer(self, tiled: TiledSearch, period: int, near: Tree, unidentified: Tree) -> None:
        """Adds the objects that account for unidentified cells, in place of their parts."""
        bodies, horizon = self._run_together(near, period)
        self.horizon = max(self.horizon, min(horizon, period))
        strays = set(unidentified.cells()) if bodies else set()
        bodies = [body for body in bodies if not strays.isdisjoint(body.cells)]
        if not bodies:
            return
        too_far = set((tree_of_bodies(bodies) - _dilated(unidentified, period)).cells())
        self._added = [body for body in bodies if too_far.isdisjoint(body.cells)]
        # The parts are found as the windows found them, with all the company that they had there.
        parts = tree_of_bodies(self._added) - unidentified
        company = self._tree & _dilated(parts, 2 * tiled.span + tiled.horizon + REACH)
        check_crowding(company, tiled.horizon)
        claimed = set(parts.cells())
        bodies, _ = separate_tree(company, self._rule, 2, tiled.horizon, span=tiled.span)
        self._replaced = [body for body in bodies if not claimed.isdisjoint(body.cells)]


def _may_be_large_ships(tiled: TiledSearch) -> bool:
    """Whether fragments hold a large share of the cells and, unlike a soup's, have few shapes."""
    fragments = tiled.fragments()
    population = cells_in(tiled.objects()) + tiled.unidentified()
    variety = sum(map(size_of, fragments))
    is_large_share = 0 < population <= _LARGE_SHARE * cells_in(fragments)
    return is_large_share and variety <= _FEW_SHAPES


def _dilated(tree: Tree, radius: int) -> Tree:
    """Every cell within `radius` of one of these, across and down."""
    for dx, dy in (1, 0), (0, 1):
        width = 1
        while width <= 2 * radius:
            check_cancelled()
            step = min(width, 2 * radius + 1 - width)
            tree, width = tree | tree.shift(step * dx, step * dy), width + step
    return tree.shift(-radius, -radius)
