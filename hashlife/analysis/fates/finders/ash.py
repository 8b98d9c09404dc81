"""Guesses that a pattern repeats as a whole, or is only ash and escaping ships."""

import math
from collections.abc import Hashable, Iterator
from itertools import islice

from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.proofs.ash import REACH, Ash, Part, check_ash
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.objects.motion import Body, by_velocity, tree_of_bodies
from hashlife.base.geometry import overlap, padded
from hashlife.base.progress import check_cancelled
from hashlife.step.recurrence import Recurrence, guess_periods
from hashlife.tree.tree import Tree, union

_SHORT_PERIOD = 256  # objects of one velocity share a part if their common period is at most this
_WRONG_GUESSES = 64  # of a period, before a search is given up
# A square's cells are taken with this margin, since an object may stick out of the square, and the
# few cells outside it can obey every recurrence by chance.
_MARGIN = 8


def repeating(timeline: Timeline, generation: int, period: int) -> Ash | None:
    """The whole pattern as one part, if it looks the same a period later."""
    cells, later = timeline.at(generation), timeline.at(generation + period)
    found = timeline.stepper(generation).recurrence_between(cells, later, period)
    return Ash(generation, (Part(timeline, generation, cells, found),)) if found else None


def search_for_repeat(
    timeline: Timeline, generation: int, max_period: int, unit: int
) -> Ash | None:
    """The whole pattern as one part, if some multiple of `unit` up to `max_period` is a period.

    The first search compares only the population and the size of the box, which is cheap. If that
    gives false alarms, as it does for a glider in a loop, a second search compares the cells.
    """
    start, stepper = timeline.at(generation), timeline.stepper(generation)
    unit = math.lcm(unit, stepper.background_period)
    largest = 2 * max(start.population, *timeline.free_sides(start)) + 1024

    def outline(_: int, tree: Tree) -> Hashable | None:
        sizes = tree.population, *timeline.free_sides(tree)
        return sizes if max(sizes) <= largest else None

    def exact(elapsed: int, tree: Tree) -> Hashable | None:
        # Between the edges of a grid, cells are not back until they are in the same place.
        corner = zip(tree.bounds, timeline.free_sides(tree), strict=False)
        return outline(elapsed, tree) and (tree.shape, *(at for at, side in corner if not side))

    for view in outline, exact:
        guesses = guess_periods(start, stepper.advance, view, max_period, unit)
        period = None
        for period in islice(guesses, _WRONG_GUESSES):
            if found := repeating(timeline, generation, period):
                return found
        if period is None:
            break
    return None


def ash_of(timeline: Timeline, generation: int, bodies: list[Body]) -> Ash:
    """The objects that make up a generation, gathered into as few parts as is practical."""
    groups = by_velocity(bodies).values()
    if len(groups) > 1:
        *smaller, largest = sorted((part for g in groups for part in _by_period(g)), key=len)
    else:
        smaller, largest = [], bodies
    parts, rest = [], timeline.at(generation)
    for group in smaller:
        rest -= (cells := tree_of_bodies(group))
        parts.append(Part(timeline, generation, cells, _common_recurrence(group)))
    return Ash(generation, (Part(timeline, generation, rest, _common_recurrence(largest)), *parts))


def ash_by_recurrence(now: Snapshot, recurrences: tuple[Recurrence, ...]) -> Ash | None:
    """A part for each recurrence, if every piece of the pattern obeys just one of them."""
    pieces: dict[Recurrence, list[Tree]] = {}
    for cells, obeys in now.squares(recurrences):
        if len(obeys) != 1:
            return None
        piece = now.cells.crop(padded(cells.bounds, _MARGIN))
        pieces.setdefault(recurrences[min(obeys)], []).append(piece)
    parts = [Part(now.timeline, now.generation, union(p), r) for r, p in pieces.items()]
    if sum(part.cells.population for part in parts) != now.cells.population:
        return None  # the other cells obey every recurrence, as the middle of a gun's stream does
    return Ash(now.generation, tuple(parts))


def earliest(timeline: Timeline, ash: Ash) -> Ash:
    """An accepted certificate, moved back to the first generation from which it is true."""
    since = proved_to = timeline.first(ash.matches, ash.generation)
    while proved_to < ash.generation:
        end = check_ash(timeline, ash._replace(generation=proved_to))
        if end >= ash.generation:
            break
        # The checker stopped short. Either a ship grazed the ash and left no trace, which the
        # bisection stepped over, or a near miss was longer than the checker will run at once.
        proved_to = int(end) + 1
        if not ash.matches(proved_to, timeline.at(proved_to)):
            since = proved_to = timeline.first(ash.matches, ash.generation, proved_to)
    return ash._replace(generation=since)


def _common_recurrence(bodies: list[Body]) -> Recurrence:
    first = bodies[0].species
    period = math.lcm(*{body.species.period for body in bodies})
    return Recurrence(first.period, first.displacement).with_period(period)


def _by_period(bodies: list[Body]) -> Iterator[list[Body]]:
    """Splits objects of one velocity by period, so that no part has a vast common period.

    Objects that lie close together must stay in one part, or they would be a near miss for ever.
    """
    if _common_recurrence(bodies).period <= _SHORT_PERIOD:
        yield bodies
        return
    parts: dict[int, list[Body]] = {}
    for cluster in _clusters(bodies):
        parts.setdefault(_common_recurrence(cluster).period, []).extend(cluster)
    yield from parts.values()


def _clusters(bodies: list[Body]) -> list[list[Body]]:
    """Groups that keep well out of each other's reach, found by a sweep from left to right."""
    clusters = {body: [body] for body in bodies}
    boxes = {b: padded(b.extent, REACH + b.species.period // 64) for b in bodies}
    passed: list[Body] = []
    for body in sorted(bodies, key=boxes.__getitem__):
        check_cancelled()
        passed = [other for other in passed if boxes[other].right > boxes[body].x]
        for other in passed:
            if clusters[other] is not clusters[body] and overlap(boxes[other], boxes[body]):
                small, large = sorted((clusters[body], clusters[other]), key=len)
                large += small
                clusters.update(dict.fromkeys(small, large))
        passed.append(body)
    return list({id(cluster): cluster for cluster in clusters.values()}.values())
