"""Guesses the recurrences of a growing pattern: its gun's, its head's, its ships' and its ash's.

Seen from afar, a growing pattern is a drawing of points, lines and triangles that swells in
proportion to time. Each corner of the drawing, such as a gun or the front of its stream, has a
velocity and a period, and the lines that meet there obey that recurrence too. We call a cell
*explained* if it obeys a recurrence that was already found. The outermost unexplained cells must
then be at another corner. Where they were at half the pattern's age gives that corner's velocity,
and a view that moves along with them gives its period.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, islice
from operator import itemgetter
from typing import NamedTuple

from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.base.geometry import Box, padded
from hashlife.base.limits import MAX_VELOCITIES
from hashlife.step.recurrence import Recurrence, guess_periods
from hashlife.tree.tree import Node, Tree, level_for

PERIODS_NEEDED = 6  # a pattern must be this many periods old, for its corners to have moved apart

# The directions in which to look for a corner. None is along an axis or a diagonal, because two
# corners are often equally far out in those.
_DIRECTIONS = [(7, 2), (2, 7), (-2, 7), (-7, 2), (-7, -2), (-2, -7), (2, -7), (7, -2)]
# A velocity is a fraction. If its denominator is at most this, we recognise it from the corner's
# measured velocity alone.
_SIMPLE_DENOMINATOR = 96
# A velocity with a larger denominator, up to this, has to be confirmed by running the pattern.
_ODD_DENOMINATOR = 1024
_WOBBLE = 64  # cells by which a corner may stray from its course
_SURE = 1 / 500  # a velocity is trusted if a match so close has less than this chance of being luck
_VIEW_SHARE = 64  # the side of a view is the pattern's age divided by this
_QUICK_SEARCH = 4096  # most periods are no longer than this, so they are sought first
_WRONG_VELOCITIES, _WRONG_PERIODS = 4, 24  # guesses that may fail before a search is given up


class _Corner(NamedTuple):
    """Some outermost unexplained cells, and their measured velocity."""

    place: Box
    vx: float
    vy: float

    def nearest(self, period: int) -> tuple[Recurrence, float]:
        """The recurrence with this period that is closest to the velocity, and its error."""
        x, y = round(self.vx * period), round(self.vy * period)
        return Recurrence(period, (x, y)), max(abs(self.vx - x / period), abs(self.vy - y / period))


def find_recurrences(now: Snapshot, reach: int, hint: int | None) -> tuple[Recurrence, ...]:
    """One recurrence for each velocity, as many as can be found.

    Every period up to `reach` is sought. Past that, only powers of two and the `hint` are.
    """
    before = Snapshot(now.timeline, now.generation - (now.age + 1) // 2)
    elapsed = now.generation - before.generation
    found: dict[Recurrence, Recurrence] = {}  # by velocity
    failed: set[Recurrence] = set()

    def learn(velocity: Recurrence, corner: _Corner) -> bool:
        if velocity in failed or len(failed) >= _WRONG_VELOCITIES:
            return False
        period = _period_at(now, corner.place, velocity, reach, hint)
        period = period and math.lcm(period, found.get(velocity, velocity).period)
        if not period or period * PERIODS_NEEDED > now.age:
            failed.add(velocity)
            return False
        known, found[velocity] = found.get(velocity), velocity.with_period(period)
        return found[velocity] != known

    def guesses() -> Iterator[tuple[float, Recurrence, _Corner]]:
        corners = list(dict.fromkeys(_corners(before, now, tuple(found.values()))))
        simple = (guess for corner in corners for guess in _simple_velocities(corner, elapsed))
        yield from sorted(simple, key=itemgetter(0))
        for corner in corners[:2]:
            if velocity := _odd_velocity(now, corner, elapsed):
                yield 1, velocity, corner

    while len(found) < MAX_VELOCITIES:
        for odds, velocity, corner in guesses():
            if learn(velocity, corner):
                break
            if velocity in failed and odds < _SURE:
                return ()  # this corner doesn't repeat yet, so there can be no certificate
        else:
            break
    return tuple(found.values())


def _corners(before: Snapshot, now: Snapshot, known: tuple[Recurrence, ...]) -> Iterator[_Corner]:
    elapsed = now.generation - before.generation
    for direction in _DIRECTIONS:
        if not (place := now.farthest_unexplained(known, *direction)):
            return
        if earlier := before.farthest_unexplained(known, *direction):
            dx, dy = place.x - earlier.x, place.y - earlier.y
            if max(abs(dx), abs(dy)) <= elapsed + _WOBBLE:  # nothing is faster than light
                yield _Corner(place, dx / elapsed, dy / elapsed)


def _simple_velocities(
    corner: _Corner, elapsed: int
) -> Iterator[tuple[float, Recurrence, _Corner]]:
    """Simple fractions near the corner's velocity, each with the chance that this is mere luck."""
    errors = [corner.nearest(period) for period in range(1, _SIMPLE_DENOMINATOR + 1)]
    slack = _WOBBLE / 8 / elapsed
    for power in 2, 1.5:  # the second penalises a large denominator less, which suits slow ships
        best, error = min(errors, key=lambda pair: (pair[1] + slack) * pair[0].period ** power)
        if (error + slack) * best.period**power < 1 / 4:
            yield (error + slack) * best.period**2, best.velocity, corner


def _odd_velocity(now: Snapshot, corner: _Corner, elapsed: int) -> Recurrence | None:
    """A velocity such as a Herschel's on its track, found by seeing the corner's cells again."""
    home = padded(corner.place, _WOBBLE // 2)
    cells, later, reached = now.cells.crop(home), now.cells, 0
    for period in range(1, min(_ODD_DENOMINATOR, elapsed // (2 * _WOBBLE)) + 1):
        recurrence, error = corner.nearest(period)
        if error <= _WOBBLE / elapsed:
            later = now.timeline.stepper(now.generation + reached).advance(later, period - reached)
            reached = period
            dx, dy = recurrence.displacement
            if later.shift(-dx, -dy).crop(home) == cells:
                return recurrence.velocity
    return None


def _period_at(
    now: Snapshot, place: Box, velocity: Recurrence, reach: int, hint: int | None
) -> int | None:
    """The period of a view that is centred on the place, and moves at this velocity."""
    timeline, generation = now.timeline, now.generation
    level = level_for(max(now.age // _VIEW_SHARE, 2 * _WOBBLE))
    left, top = place.x - (1 << level - 1), place.y - (1 << level - 1)

    def view(elapsed: int, tree: Tree) -> Node:
        dx, dy = velocity.travel(elapsed)
        return tree.square(left + dx, top + dy, level)

    unit, advance = velocity.period, timeline.stepper(generation).advance
    longest, first = now.age // PERIODS_NEEDED, view(0, now.cells)

    def search(most: int) -> Iterator[int]:
        return islice(guess_periods(now.cells, advance, view, most, unit), _WRONG_PERIODS)

    def guesses() -> Iterator[int]:
        yield from search(min(longest, reach, _QUICK_SEARCH))
        if hint:
            yield math.lcm(hint, unit)
        if longest > reach:  # engineered patterns often choose a power of two, to suit HashLife
            yield from (unit << power for power in range(longest.bit_length()))
        if min(longest, reach) > _QUICK_SEARCH:
            yield from search(min(longest, reach))

    for period in guesses():
        views = (view(elapsed, timeline.at(generation + elapsed)) for elapsed in (period, -period))
        if period <= longest and all(seen == first for seen in views):
            return period
    return None


def with_crossing(
    recurrences: tuple[Recurrence, ...], one: frozenset[int], other: frozenset[int]
) -> tuple[Recurrence, ...] | None:
    """The recurrences, and a new one for a place where two zones overlap for ever.

    Two streams may cross, or a stream may run past a gun. That place has its own velocity, and it
    repeats when both streams are back in phase. Think of a recurrence as a vector in x, y and time:
    a stream is then the plane that two vectors span, and two planes cross in a line.
    """
    groups = [[recurrences[place] for place in sorted(obeys)] for obeys in (one, other)]
    crossings = (
        _cross(_cross(*map(_vector, ours)), _cross(*map(_vector, theirs)))
        for ours in combinations(groups[0], 2)
        for theirs in combinations(groups[1], 2)
    )
    candidates = [recurrence for group in groups for recurrence in group]
    for x, y, t in crossings:
        if t:
            candidates.append(Recurrence(abs(t), (x, y) if t > 0 else (-x, -y)).velocity)
    found = {recurrence.velocity: recurrence for recurrence in recurrences}
    for candidate in candidates:
        candidate = found.get(candidate.velocity, candidate)
        ours, theirs = (_as_sum(candidate, group) for group in groups)
        if ours and theirs:
            terms = [*ours.items(), *theirs.items()]
            times = math.lcm(*(share.denominator for _, share in terms))
            # The streams' own periods are lengthened to match. Otherwise their ends would obey
            # those periods and not the new one. `with_least_periods` shortens them again later.
            for term, share in [*terms, (candidate, Fraction(1))]:
                period = term.period * math.ceil(share * times)
                if period >= found.get(term.velocity, term).period:
                    found[term.velocity] = term.with_period(period)
            return None if tuple(found.values()) == recurrences else tuple(found.values())
    return None


_Vector = tuple[int, int, int]  # x, y and time


def _vector(recurrence: Recurrence) -> _Vector:
    return *recurrence.displacement, recurrence.period


def _cross(u: _Vector, v: _Vector) -> _Vector:
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]


def _as_sum(target: Recurrence, terms: list[Recurrence]) -> dict[Recurrence, Fraction] | None:
    """The target as a sum of positive shares of at most three terms, by Cramer's rule."""
    goal = _vector(target)
    if same := [term for term in terms if term.velocity == target.velocity]:
        return {same[0]: Fraction(target.period, same[0].period)}
    for chosen in chain(combinations(terms, 2), combinations(terms, 3)):
        u, v, *rest = map(_vector, chosen)
        w = rest[0] if rest else _cross(u, v)  # a stand-in, whose share must come to zero
        if volume := _volume(u, v, w):
            volumes = _volume(goal, v, w), _volume(u, goal, w), _volume(u, v, goal)
            shares = [Fraction(part, volume) for part in volumes]
            if min(shares[: len(chosen)]) > 0 and not any(shares[len(chosen) :]):
                return dict(zip(chosen, shares, strict=False))
    return None


def _volume(u: _Vector, v: _Vector, w: _Vector) -> int:
    return sum(a * b for a, b in zip(_cross(u, v), w, strict=True))
