"""Guesses the recurrences of a growing pattern: its gun's, its head's, its ships' and its ash's.

From afar, such a pattern is a drawing of points, lines and triangles that grows in proportion to
time. Each corner has a velocity and a period, and these explain everything that touches it. So the
outermost cells that are still unexplained are at another corner. Where they were at half the time
gives its velocity, and a window that moves along with them gives its period.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, combinations, islice
from operator import itemgetter
from typing import NamedTuple

from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.geometry import Box, padded
from hashlife.base.limits import MAX_VELOCITIES
from hashlife.step.recurrence import Recurrence, guess_periods
from hashlife.tree.tree import Node, Tree, level_for

PERIODS_NEEDED = 6  # a pattern is younger than this many periods only while its corners overlap

# None is along an axis or a diagonal, where two corners could tie.
_DIRECTIONS = [(7, 2), (2, 7), (-2, 7), (-7, 2), (-7, -2), (-2, -7), (2, -7), (7, -2)]
_SIMPLE, _ODD = 96, 1024  # the greatest denominators of velocities
_WOBBLE = 64  # cells by which a corner may stray from its course
_SURE = 1 / 500  # the odds, below which a measured velocity is not doubted
_WINDOW_SHARE = 64  # a window's side is the pattern's age over this
_QUICK_SEARCH = 4096  # most periods are no longer, so these are sought first
_WRONG_VELOCITIES, _WRONG_PERIODS = 4, 24


class _Corner(NamedTuple):
    """Some outermost unexplained cells, and their measured velocity."""

    place: Box
    vx: float
    vy: float

    def nearest(self, period: int) -> tuple[Recurrence, float]:
        """The recurrence with this period that is closest to the velocity, and its error."""
        x, y = round(self.vx * period), round(self.vy * period)
        return Recurrence(period, (x, y)), max(abs(self.vx - x / period), abs(self.vy - y / period))


def find_recurrences(
    timeline: Timeline, now: Snapshot, reach: int, hint: int | None
) -> tuple[Recurrence, ...]:
    """One recurrence for each velocity, as many as can be found.

    Every period up to `reach` is sought. Past that, only powers of two and the `hint` are.
    """
    before = Snapshot(timeline, now.generation // 2)
    elapsed = now.generation - before.generation
    found: dict[Recurrence, Recurrence] = {}  # by velocity
    failed: set[Recurrence] = set()

    def learn(velocity: Recurrence, corner: _Corner) -> bool:
        if velocity in failed or len(failed) >= _WRONG_VELOCITIES:
            return False
        period = _period_at(timeline, now.generation, corner.place, velocity, reach, hint)
        period = period and math.lcm(period, found.get(velocity, velocity).period)
        if not period or period * PERIODS_NEEDED > now.generation:
            failed.add(velocity)
            return False
        known, found[velocity] = found.get(velocity), velocity.with_period(period)
        return found[velocity] != known

    def guesses() -> Iterator[tuple[float, Recurrence, _Corner]]:
        corners = list(dict.fromkeys(_corners(before, now, tuple(found.values()))))
        simple = (guess for corner in corners for guess in _simple_velocities(corner, elapsed))
        yield from sorted(simple, key=itemgetter(0))
        for corner in corners[:2]:
            if velocity := _odd_velocity(timeline, now, corner, elapsed):
                yield 1, velocity, corner

    while len(found) < MAX_VELOCITIES:
        for odds, velocity, corner in guesses():
            if learn(velocity, corner):
                break
            if velocity in failed and odds < _SURE:
                return ()  # a corner that doesn't repeat: there can be no certificate yet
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
    """Fractions that are too close to the corner's velocity for chance, with the odds of that."""
    errors = [corner.nearest(period) for period in range(1, _SIMPLE + 1)]
    slack = _WOBBLE / 8 / elapsed
    for power in 2, 1.5:  # the second is kinder to slow ships
        best, error = min(errors, key=lambda pair: (pair[1] + slack) * pair[0].period ** power)
        if (error + slack) * best.period**power < 1 / 4:
            yield (error + slack) * best.period**2, best.velocity, corner


def _odd_velocity(
    timeline: Timeline, now: Snapshot, corner: _Corner, elapsed: int
) -> Recurrence | None:
    """A velocity such as a Herschel's on its track, found by seeing the corner's cells again."""
    home = padded(corner.place, _WOBBLE // 2)
    cells, later, reached = now.cells.crop(home), now.cells, 0
    for period in range(1, min(_ODD, elapsed // (2 * _WOBBLE)) + 1):
        recurrence, error = corner.nearest(period)
        if error <= _WOBBLE / elapsed:
            later, reached = (
                timeline.stepper(now.generation + reached).advance(later, period - reached),
                period,
            )
            dx, dy = recurrence.displacement
            if later.shift(-dx, -dy).crop(home) == cells:
                return recurrence.velocity
    return None


def _period_at(
    timeline: Timeline,
    generation: int,
    place: Box,
    velocity: Recurrence,
    reach: int,
    hint: int | None,
) -> int | None:
    """The period of a window round the place that moves at this velocity."""
    level = level_for(max(generation // _WINDOW_SHARE, 2 * _WOBBLE))
    left, top = place.x - (1 << level - 1), place.y - (1 << level - 1)

    def window(elapsed: int, tree: Tree) -> Node:
        dx, dy = velocity.travel(elapsed)
        return tree.square(left + dx, top + dy, level)

    cells, unit = timeline.at(generation), velocity.period
    longest, first = generation // PERIODS_NEEDED, window(0, cells)

    def search(most: int) -> Iterator[int]:
        return islice(
            guess_periods(cells, timeline.stepper(generation).advance, window, most, unit),
            _WRONG_PERIODS,
        )

    def guesses() -> Iterator[int]:
        yield from search(min(longest, reach, _QUICK_SEARCH))
        if hint:
            yield math.lcm(hint, unit)
        if longest > reach:  # engineered patterns often choose a power of two, to suit HashLife
            yield from (unit << power for power in range(longest.bit_length()))
        if min(longest, reach) > _QUICK_SEARCH:
            yield from search(min(longest, reach))

    for period in guesses():
        if period <= longest and all(
            window(elapsed, timeline.at(generation + elapsed)) == first
            for elapsed in (period, -period)
        ):
            return period
    return None


def with_crossing(
    recurrences: tuple[Recurrence, ...], one: frozenset[int], other: frozenset[int]
) -> tuple[Recurrence, ...] | None:
    """The recurrences, with one that two zones both obey where they overlap for ever.

    Two streams may cross, or a stream may run past a gun. That place has its own velocity, and it
    repeats when both have come round.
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
            # The others are lengthened to match, or a stream's ends would seem to obey them and
            # not the new one. The checker is asked for the least periods afterwards.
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
        w = rest[0] if rest else _cross(u, v)  # of which the share must then be zero
        if volume := _volume(u, v, w):
            volumes = _volume(goal, v, w), _volume(u, goal, w), _volume(u, v, goal)
            shares = [Fraction(part, volume) for part in volumes]
            if min(shares[: len(chosen)]) > 0 and not any(shares[len(chosen) :]):
                return dict(zip(chosen, shares, strict=False))
    return None


def _volume(u: _Vector, v: _Vector, w: _Vector) -> int:
    return sum(a * b for a, b in zip(_cross(u, v), w, strict=True))
