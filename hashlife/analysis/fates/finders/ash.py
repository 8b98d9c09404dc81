"""Guesses that a pattern repeats as a whole, or is only ash and escaping ships."""

import math
from collections.abc import Iterator
from itertools import islice

from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.proofs.ash import REACH, Ash, Part, check_ash
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.objects.motion import Body, by_velocity, tree_of_bodies
from hashlife.base.geometry import overlap, padded
from hashlife.base.progress import check_cancelled
from hashlife.step.recurrence import Recurrence, guess_periods
from hashlife.tree.tree import Tree, union

_SHORT_PERIOD = 256  # objects of one velocity share a part if their common period is no longer
_WRONG_GUESSES = 64
_SLIVER = 8  # cells of an object may stick out of its square, and by chance obey everything


def repeating(timeline: Timeline, generation: int, period: int) -> Ash | None:
    """The whole pattern as one part, if it looks the same a period later."""
    cells, later = timeline.at(generation), timeline.at(generation + period)
    found = timeline.stepper(generation).recurrence_between(cells, later, period)
    return Ash(generation, (Part(timeline, generation, cells, found),)) if found else None


def search_for_repeat(timeline: Timeline, generation: int, max_period: int) -> Ash | None:
    """Watches the population and the size of the box, which are far cheaper than the shape."""
    start = timeline.at(generation)
    largest = 2 * max(start.population, *start.bounds[2:]) + 1024

    def outline(_: int, tree: Tree) -> tuple[int, ...] | None:
        sizes = tree.population, *tree.bounds[2:]
        return sizes if max(sizes) <= largest else None

    stepper = timeline.stepper(generation)
    guesses = guess_periods(start, stepper.advance, outline, max_period, stepper.background_period)
    periods = islice(guesses, _WRONG_GUESSES)
    return next(filter(None, (repeating(timeline, generation, p) for p in periods)), None)


def ash_of(timeline: Timeline, generation: int, bodies: list[Body]) -> Ash:
    """The objects that make up a generation, gathered into parts."""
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


def ash_by_recurrence(
    timeline: Timeline, now: Snapshot, recurrences: tuple[Recurrence, ...]
) -> Ash | None:
    """A part for each recurrence, if every piece of the pattern obeys just one of them."""
    pieces: dict[int, list[Tree]] = {}
    for cells, obeys in now.squares(recurrences):
        if len(obeys) != 1:
            return None
        pieces.setdefault(min(obeys), []).append(now.cells.crop(padded(cells.bounds, _SLIVER)))
    parts = [Part(timeline, now.generation, union(p), recurrences[i]) for i, p in pieces.items()]
    if sum(part.cells.population for part in parts) != now.cells.population:
        return None  # there is a stream, which obeys them all
    return Ash(now.generation, tuple(parts))


def earliest(timeline: Timeline, ash: Ash) -> Ash:
    """An accepted certificate, moved back to the first generation from which it is true."""
    since = proved_to = timeline.first(ash.matches, ash.generation)
    while proved_to < ash.generation:
        end = check_ash(timeline, ash._replace(generation=proved_to))
        if end >= ash.generation:
            break
        # Either a ship grazed the ash and left no trace, and the bisection stepped over that, or
        # the checker only tired of a long near miss.
        proved_to = int(end) + 1
        if not ash.matches(proved_to, timeline.at(proved_to)):
            since = proved_to = timeline.first(ash.matches, ash.generation, proved_to)
    return ash._replace(generation=since)


def _common_recurrence(bodies: list[Body]) -> Recurrence:
    first = bodies[0].species
    period = math.lcm(*{body.species.period for body in bodies})
    return Recurrence(first.period, first.displacement).with_period(period)


def _by_period(bodies: list[Body]) -> Iterator[list[Body]]:
    """Objects of one velocity, in parts whose periods are as short as their neighbours allow."""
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
