"""The ships that pass through a region, as a counter by the roadside would list them.

The objects seen in the region so far are run on by themselves, beside the pattern. While the region
holds just what they predict, there is nothing new in it. And while that is so for some distance
round it, as many generations can be skipped, since nothing travels faster than light.
"""

from collections.abc import Generator, Iterator
from contextvars import copy_context

from hashlife.analysis.objects.listing import Object, as_objects
from hashlife.analysis.objects.motion import Body, tree_of_bodies
from hashlife.analysis.objects.species import Wanted, species_of
from hashlife.base.geometry import Box, Region, as_box, padded
from hashlife.base.integers import IntLike, as_count
from hashlife.base.progress import Progress, report_done, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import Rule, require_plain
from hashlife.separation.search import ships_in
from hashlife.step import stepper_for
from hashlife.tree.tree import EMPTY, Tree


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
    predicted, listed, now = EMPTY, set(), 0
    with tracking(progress, "Watching"):
        while region.width and region.height:
            report_done(now / (last + 1))
            inside = tree.crop(region)
            if predicted.crop(region) - inside:  # something has happened to one of them
                predicted = EMPTY
            if (unexplained := (inside - predicted.crop(region)).box) is not None:
                generation, bodies = pattern.generation + now, []
                for body in _ships_touching(tree, rule, unexplained, wanted):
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


def _ships_touching(tree: Tree, rule: Rule, box: Box, wanted: Wanted) -> list[Body]:
    """The ships in flight that have a cell in the box, in reading order."""
    around = padded(box, wanted.reach.span)
    found = ships_in(tree, rule, around, wanted.reach, parts=wanted.is_named)
    ships = (Body(species_of(shape, rule), x, y) for shape, x, y in found)
    touching = (ship for ship in ships if tree_of_bodies([ship]).crop(box))
    return sorted(touching, key=lambda ship: (ship.y, ship.x))


def _in_own_context(ships: Generator[Object, None, None]) -> Iterator[Object]:
    """Keeps the generator's progress tracker from hearing what the caller does between ships."""
    context = copy_context()
    try:
        while (ship := context.run(next, ships, None)) is not None:
            yield ship
    finally:
        context.run(ships.close)
