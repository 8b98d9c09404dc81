"""The generations at which a population is at least some number.

Populations oscillate, so a bisection would give wrong answers. We count one generation after
another, and from time to time we pause to seek the pattern's fate. That may prove a stretch of
generations in which the population obeys a law: a polynomial for each phase of a period. Within
such a stretch, the generations that we want are found by solving one inequality for each phase.

The clock decides only how the time is shared between counting and seeking. It never changes an
answer. Generations here count from the pattern's own, until they are handed to the caller.
"""

import heapq
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from hashlife.analysis.fates.growth import MAX_DEGREE, Law, Stretch, differences
from hashlife.analysis.fates.inquiry import Inquiry
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Fate
from hashlife.base.errors import LimitError, MemoryBudgetError
from hashlife.base.progress import check_cancelled, report_done, tracking
from hashlife.pattern.marks import live_cells
from hashlife.pattern.pattern import Pattern

_FIRST_PAUSE_SECONDS = 0.02  # of counting. After that, it pauses each time the total has doubled
_MOST_SAMPLES = 1 << 24  # populations that are held in memory, to make a law from
# A search with a low limit starts afresh at each meeting of the pattern's parts, and so proves each
# stretch from early on. The limit is raised by this factor after a search that finds no fate.
_FIRST_LIMIT, _LIMIT_FACTOR = 1 << 13, 1 << 7


class _OutOfTimeError(Exception):
    """Ends a search for a fate that has had its share of the time."""


class PopulationThreshold:
    """The generations at which the population is at least `least`.

    They are taken from the pattern's own to `generations` later, both included. Progress is
    reported to the caller's `tracking` block.
    """

    def __init__(
        self, pattern: Pattern, generations: int, least: int, ignores_marks: bool = False
    ) -> None:
        self._ignores_marks = ignores_marks
        self._timeline, self._stop, self._least = Timeline(pattern), generations + 1, least
        self._stretches: list[Stretch] = []
        # For the next search for a fate. It is 0 once there is nothing more to seek.
        # A fate's laws count the marks too, so they are of no use where those are ignored.
        self._limit = 0 if ignores_marks else min(generations, _FIRST_LIMIT)

    def count(self) -> int:
        """How many such generations there are."""
        runs = (run for batch in self._batches(is_lazy=False) for run in batch)
        return sum(-((run.start - run.stop) // run.step) for run in runs)  # len() overflows

    def generations(self) -> Iterator[int]:
        """Those generations, absolute and ascending. They are worked out as they are asked for."""
        for batch in self._batches(is_lazy=True):
            yield from (self._timeline.origin + found for found in heapq.merge(*batch))

    def _batches(self, *, is_lazy: bool) -> Iterator[list[range]]:
        """The answers, as lists of ranges. The lists come in order, and their ranges interleave."""
        if self._least <= 0:
            yield [range(self._stop)]
            return
        now, steps = 0, self._timeline.steps(0)
        seconds, next_pause, peak = 0.0, _FIRST_PAUSE_SECONDS, 1
        samples: list[int] = []  # the populations just before `now`, if a stretch needs them
        while now < self._stop:
            report_done(now / self._stop)
            stretch = self._stretch_at(now)
            if stretch and (law := stretch.law or self._law_through(samples, stretch, now)):
                stop = int(min(stretch.stop, self._stop))
                yield list(_solve(law, self._least, now, stop))
                now, samples = stop, []
                steps = self._timeline.steps(now) if now < self._stop else steps
                continue
            began = time.perf_counter()
            tree = next(steps)
            population = (live_cells(tree) if self._ignores_marks else tree).population
            seconds += time.perf_counter() - began
            if stretch:
                samples.append(population)
            else:
                samples.clear()
            if population >= self._least:
                yield [range(now, now + 1)]
            now, peak = now + 1, max(peak, population)
            if self._limit and seconds >= next_pause and now < self._stop:
                # The search for a fate may take as long as the counting has so far. If the answer
                # is still far off, it may take half the time that counting up to there would.
                # Even the first answer is far off if the population is well short of `least`,
                # since no population grows faster than t^2.
                ahead = self._stop // now
                ahead = min(ahead, math.isqrt(self._least // peak)) if is_lazy else ahead
                self._seek_fate(seconds * max(min(ahead, 1 << 60) / 2, 1))
                next_pause = 2 * seconds

    def _stretch_at(self, now: int) -> Stretch | None:
        """The longest-lasting stretch that holds the generation, of those that we can solve."""
        solvable = (s for s in self._stretches if s.law or s.samples_needed <= _MOST_SAMPLES)
        holding = (s for s in solvable if s.start <= now < s.stop)
        return max(holding, key=lambda s: (s.stop, -s.start), default=None)

    def _law_through(self, samples: list[int], stretch: Stretch, now: int) -> Law | None:
        """The stretch's law, once enough of the populations just before `now` lie within it."""
        needed, period = stretch.samples_needed, stretch.period
        if needed > min(len(samples), now - stretch.start):
            return None
        # With many velocities the checker allows a degree over 2, which `_solve` can't take.
        if any(differences(samples[-needed:], period, MAX_DEGREE + 1)):
            self._stretches.remove(stretch)
            return None
        degree = min(stretch.degree, MAX_DEGREE)
        size = (degree + 1) * period
        return Law(degree, period, now - size, tuple(samples[-size:]))

    def _seek_fate(self, seconds: float) -> None:
        """Seeks the fate for at most so long, and keeps every stretch that was proved meanwhile."""
        deadline = time.perf_counter() + seconds
        inquiry = Inquiry(self._timeline, self._limit)

        def stop_if_late(done: float) -> None:
            check_cancelled()
            if done < 1 and time.perf_counter() > deadline:
                raise _OutOfTimeError

        with suppress(_OutOfTimeError):
            fate = None
            # The search runs far ahead of the counting, which may never need to meet these limits.
            with suppress(LimitError, MemoryBudgetError), tracking(stop_if_late):
                fate = inquiry.search()
            if fate and fate.proved:
                self._stretches.append(self._from_since(fate, inquiry.stretches[-1]))
            is_over = (fate and fate.proved) or self._limit == self._stop - 1
            self._limit = 0 if is_over else min(self._limit * _LIMIT_FACTOR, self._stop - 1)
        self._stretches += [new for new in inquiry.stretches if new not in self._stretches]

    def _from_since(self, fate: Fate, last: Stretch) -> Stretch:
        """The last stretch that was proved, with the fate's earlier start and shorter period."""
        origin, growth = self._timeline.origin, fate.growth
        last = last._replace(start=(fate.since or 0) - origin)
        if not growth:
            return last._replace(period=fate.period or last.period)
        last = last._replace(degree=growth.degree, period=growth.period)
        if not isinstance(growth._law, Law):
            return last
        return last._replace(law=replace(growth._law, start=growth._law.start - origin))


def _solve(law: Law, least: int, start: int, stop: int) -> Iterator[range]:
    """The generations from `start` to before `stop` at which the law gives at least `least`."""
    period = law.period
    for zero in range(law.start, law.start + period):
        check_cancelled()
        row = law.samples[zero - law.start :: period]
        slope, bend = (differences(row, 1, k)[0] if k <= law.degree else 0 for k in (1, 2))
        first, end = -((zero - start) // period), -((zero - stop) // period)
        # At generation zero + n * period, twice the excess over `least` is a*n^2 + b*n + c.
        for low, high in _not_negative(bend, 2 * slope - bend, 2 * (row[0] - least), first, end):
            low, high = max(low, first), min(high, end)
            if low < high:
                yield range(zero + low * period, zero + high * period, period)


def _not_negative(a: int, b: int, c: int, first: int, stop: int) -> list[tuple[int, int]]:
    """The whole n with a*n^2 + b*n + c >= 0, as the starts and stops of ranges.

    `first` and `stop` stand in for an end that is infinite.

    >>> _not_negative(1, -7, 10, 0, 9), _not_negative(-1, 7, -10, 0, 9)
    ([(0, 3), (5, 9)], [(2, 6)])
    """
    if not a and not b:
        return [(first, stop)] if c >= 0 else []
    if not a:
        return [(-(c // b), stop)] if b > 0 else [(first, c // -b + 1)]
    # Completing the square gives 4a(a*n^2 + b*n + c) = (2a*n + b)^2 - discriminant.
    discriminant = b * b - 4 * a * c
    if a < 0:
        if discriminant < 0:
            return []
        root = math.isqrt(discriminant)
        return [(-((root - b) // (-2 * a)), (root + b) // (-2 * a) + 1)]
    if discriminant <= 0:
        return [(first, stop)]
    root = math.isqrt(discriminant - 1)  # the value is negative just where |2a*n + b| <= root
    return [(first, -((root + b) // (2 * a))), ((root - b) // (2 * a) + 1, stop)]
