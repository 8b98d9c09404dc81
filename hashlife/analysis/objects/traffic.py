"""The ships that pass through a region, as a counter by the roadside would list them.

The objects seen in the region so far are run on by themselves, beside the pattern. While the region
holds just what they predict, there is nothing new in it. And while that is so for some distance
round it, as many generations can be skipped, since nothing travels faster than light.
"""

from collections.abc import Generator, Iterator
from contextvars import copy_context
from functools import lru_cache

from hashlife.analysis.objects.inventory import CORDERSHIP_LEVEL, CORDERSHIP_PERIOD
from hashlife.analysis.objects.listing import Object, as_objects
from hashlife.analysis.objects.motion import Body, check_crowding, tree_of_bodies
from hashlife.analysis.objects.species import Wanted, species_of
from hashlife.analysis.objects.tiled import level_for_period, span_for
from hashlife.base.geometry import Box, Region, as_box, padded
from hashlife.base.integers import IntLike, as_count
from hashlife.base.progress import Progress, report_done, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import Rule, require_plain
from hashlife.separation.shapes import Goal, separate
from hashlife.step import stepper_for
from hashlife.tree.tiling import Tiling, Window
from hashlife.tree.tree import EMPTY, Tree, level_for


def ships_through(
    pattern: Pattern,
    region: Region,
    generations: IntLike,
    *,
    name: str | None = None,
    progress: Progress = None,
) -> Iterator[Object]:
    """Each ship that has a cell in the region, now or within so many generations, as it arrives.

    A ship comes once, as it is at the first such generation. Unlike a census, this lists the ships
    that fly from one part of an oscillator to another. It may cost by the generations.

    >>> from hashlife import load
    >>> [ship.timing for ship in ships_through(load("gosper-gun"), (0, 20, 100, 1), 150)]
    [-8, 22, 52]
    """
    require_plain(as_pattern(pattern).rule, "a search for ships")
    box, last = as_box(region), as_count(generations, "the number of generations")
    as_count(pattern.generation + last, "the generation")
    wanted = Wanted(name, None, pattern.rule)
    if not wanted.can_move:
        raise ValueError(f"{name!r} is no spaceship, so it can't pass through a region")
    return _in_own_context(_arrivals(pattern, box, last, wanted, progress))


def _arrivals(
    pattern: Pattern, region: Box, last: int, wanted: Wanted, progress: Progress
) -> Generator[Object, None, None]:
    tree, rule = pattern._tree, pattern.rule
    lookout = _Lookout(rule, max(wanted.max_period or 0, CORDERSHIP_PERIOD))
    predicted, listed, now = EMPTY, set(), 0
    with tracking(progress, "Watching"):
        while region.width and region.height:
            report_done(now / (last + 1))
            inside = tree.crop(region)
            if predicted.crop(region) - inside:  # something has happened to one of them
                predicted = EMPTY
            if (unexplained := (inside - predicted.crop(region)).box) is not None:
                generation, bodies = pattern.generation + now, []
                for body in lookout.objects_touching(tree, unexplained):
                    bodies.append(body)
                    species = body.species
                    if species.heading and wanted(species):
                        ship = species.apgcode, species.velocity, body.lane_and_timing(generation)
                        if ship not in listed:
                            listed.add(ship)
                            yield from as_objects([body], rule, generation)
                predicted |= tree_of_bodies(bodies)
            step = 1 + _distance_foretold(tree, predicted, region, last - now)
            if (now := now + step) > last:
                return
            tree, predicted = (
                stepper_for(rule).advance(tree, step),
                stepper_for(rule).advance(predicted, step),
            )


def _distance_foretold(tree: Tree, predicted: Tree, region: Box, enough: int) -> int:
    """A distance round the region within which the two agree, or 0."""
    distance = 0
    while distance < enough:
        zone = padded(region, 2 * distance + 1)
        if tree.crop(zone) ^ predicted.crop(zone):
            break
        distance = 2 * distance + 1
    return distance


class _Lookout:
    """Finds the objects at a place. Near a gun the same sights recur, so it remembers them."""

    def __init__(self, rule: Rule, horizon: int) -> None:
        self._rule, self._horizon = rule, horizon
        self._level = max(level_for_period(horizon), CORDERSHIP_LEVEL)
        self._objects_in = lru_cache(maxsize=1024)(self._separate)

    def objects_touching(self, tree: Tree, box: Box) -> Iterator[Body]:
        """Those that have a cell in the box. One that spans two windows comes twice."""
        company = padded(box, 1 << self._level - 2)
        # Laid out from the box's own corner, a small box falls in a single window.
        level = level_for(max(company.width, company.height))
        near = Tree(tree.crop(company).square(company.x, company.y, level), company.x, company.y)
        for y, x, shape in Tiling(near, box, self._level).in_reading_order(self._objects_in):
            yield Body(species_of(shape, self._rule), x, y)

    def _separate(self, window: Window) -> list[tuple[int, int, bytes]]:
        check_crowding(Tree(window.node), self._horizon)
        margin, span = window.margin, span_for(self._level, self._horizon)
        x, y, width, height = window.part or (0, 0, 2 * margin, 2 * margin)
        core = Box(margin + x, margin + y, width, height)
        found = separate(
            window.node, self._rule, core, 2, self._horizon, goal=Goal.SHIPS, span=span
        )
        return [(y - margin, x - margin, shape) for shape, x, y in found.placed()]


def _in_own_context(ships: Generator[Object, None, None]) -> Iterator[Object]:
    """Keeps the generator's progress tracker from hearing what the caller does between ships."""
    context = copy_context()
    try:
        while (ship := context.run(next, ships, None)) is not None:
            yield ship
    finally:
        context.run(ships.close)
