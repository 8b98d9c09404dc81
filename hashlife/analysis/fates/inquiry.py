"""The search for a fate: which finder is asked when, and what is then put to the checker.

The pattern is looked at in generations that grow by about half each time. Each look asks whether it
is empty or only ash. The costlier finders, for a pattern that repeats as a whole or that grows, are
asked at some doublings. Generations here count from the pattern's own.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from hashlife.analysis.fates.conclusions import from_ash, from_certificate, from_law
from hashlife.analysis.fates.finders import ash as ash_finder
from hashlife.analysis.fates.finders import laws, zones
from hashlife.analysis.fates.finders.recurrences import PERIODS_NEEDED, find_recurrences
from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.ash import Ash, check_ash
from hashlife.analysis.fates.proofs.guns_and_puffers import check_growth
from hashlife.analysis.fates.proofs.population import as_growth
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.trend import trend_of
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.census import take_census
from hashlife.analysis.objects.motion import Body, bodies_in
from hashlife.analysis.objects.species import Tally, identities, tallies
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import (
    MAX_ASH_CELLS,
    MAX_LAW_SAMPLES,
    MAX_OBJECT_PERIOD,
    MAX_SOUGHT_PERIOD,
)
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree

DEFAULT_LIMIT = 10**6

_FIRST_LOOK, _EARLY, _LATE = 128, 1 << 10, 1 << 16  # generations
_WATCH = 4  # generations: enough for the usual ash and ships
_LONGEST_WATCH, _ASH_WORK = 4096, 1_000_000  # generations, and cells times generations
_FEW_CELLS, _MANY_CELLS, _RUNAWAY = 2000, 50_000, 500_000
_SLOW = 16  # generations to a cell: a Cordership takes 12
_EVIDENCE = 8  # a law that isn't proved must hold for this many times as long as it took to start
_LONG_PERIOD = 1 << 20  # the longest that is sought before the last look
_SECOND_THOUGHTS = 1 << 28, 1 << 32  # where even a large pattern is searched for long periods
_PERIODS_FOR_A_HINT = 64  # how far to run, past the limit, to prove a gun of the user's period


def fate(
    pattern: Pattern,
    *,
    limit: IntLike = DEFAULT_LIMIT,
    period: IntLike | None = None,
    progress: Progress = None,
) -> Fate:
    """What becomes of the pattern, as far as `limit` more generations show.

    `period` is a guess at the period of a spaceship, oscillator, gun or puffer. It is tried first,
    whatever the limit, and the answer is still the least period.

    >>> from hashlife import load
    >>> gun = fate(load("gosper-gun"))
    >>> gun.kind, gun.period, gun.proved
    ('gun', 30, True)
    >>> fate(load("acorn")).since
    5206
    """
    timeline = Timeline(as_pattern(pattern)._tree, pattern._stepper)
    generations = as_count(limit, "the limit")
    hint = None if period is None else as_count(period, "the period")
    if hint == 0:
        raise ValueError("the period must be at least 1")
    as_count(pattern.generation + max(generations, hint or 0), "the generation")
    with tracking(progress, "Seeking its fate"):
        return Inquiry(timeline, pattern.generation, generations, hint).verdict()


class Inquiry:
    """One search for a fate. `bodies` is left holding the objects, if the verdict rests on them."""

    def __init__(
        self, timeline: Timeline, origin: int, limit: int, hint: int | None = None
    ) -> None:
        self._timeline, self._origin, self._limit = timeline, origin, limit
        self._hint = hint
        # The arguments about parts and zones need two states, range 1 and an empty, endless plane.
        self._is_plain = timeline.rule.is_plain
        self._is_large = timeline.at(0).population > _MANY_CELLS
        self._next_crash = 0  # nothing can be settled before this generation
        self._is_orderly = True  # false while some outlying part is seen not to repeat
        self.bodies: list[Body] | None = None

    def verdict(self, max_population: int | None = None) -> Fate:
        """It gives up early at a look that finds more than `max_population` cells."""
        if found := self._as_hinted(0) or self._as_hinted(self._hint or 0):
            return found
        if self._timeline.rule.bounds and all(self._timeline.rule.bounds):
            return self._on_finite_grid()
        for generation in self._looks():
            if found := self._look(generation):
                return found
            if max_population and self._timeline.at(generation).population > max_population:
                return Fate(kind="unknown", checked_to=self._origin + generation)
        return self._as_hinted_growth() or self._as_fitted() or self._unknown()

    def _looks(self) -> Iterator[int]:
        generation = _FIRST_LOOK
        while generation < self._limit:
            yield generation
            generation += generation // (2 if generation.bit_count() == 1 else 3)
        yield self._limit

    def _look(self, generation: int) -> Fate | None:
        before = self._timeline.at(self._timeline.marks[-1]).population
        population = self._reach(generation).population
        if not population:
            return self._if_accepted(Ash(generation, ()))
        # A search that fails costs about as much as the run so far, so the costly ones are made
        # only at some doublings, and only where the population gives them a chance.
        is_last, is_doubling = generation == self._limit, generation.bit_count() == 1
        doublings = generation.bit_length() - 1
        gap = max(doublings // 32 * 8, 2)  # every second doubling, and fewer past 2^32
        is_chosen = is_last or (is_doubling and doublings % gap == 0)
        is_late = is_last or (is_chosen and generation >= _LATE)
        is_level = population <= _FEW_CELLS or 5 * population <= 6 * before
        is_spreading = is_doubling and self._spreads(generation // 2, generation)
        may_repeat = is_level and not is_spreading
        if is_last:  # it may have stopped spreading only just now
            may_repeat = generation < _LATE or not self._spreads(generation, generation * 33 // 32)
        if self._is_large:
            may_grow = is_late and is_spreading
        else:
            is_young = is_doubling and _EARLY <= generation < _LATE
            may_grow = is_late or (is_young and self._gains_steadily(generation))
        searches = [
            (self._as_repeating_at_half, is_doubling),
            (self._as_hinted, is_late),
            (self._as_repeating, may_repeat and is_chosen and self._is_large),
            (self._as_ash, is_last or (is_level and (is_late or not self._is_large))),
            (self._as_repeating, may_repeat and is_late and not self._is_large),
            (self._as_growing, is_last or may_grow),
        ]
        for search, is_due in searches:
            if is_due and self._next_crash <= generation and (found := search(generation)):
                return found
        return None

    def _longest_sought(self, generation: int) -> int:
        """Up to what period every one is sought. The cost goes by its root, times the size."""
        gained = self._timeline.at(generation).population - self._timeline.at(0).population
        if gained > _RUNAWAY:  # a pattern with a long period grows slowly
            return 4 * _EARLY
        if generation == self._limit:
            return MAX_SOUGHT_PERIOD
        is_cheap = not self._is_large and generation <= _LONG_PERIOD * PERIODS_NEEDED * 4
        return _LONG_PERIOD if is_cheap or generation in _SECOND_THOUGHTS else _EARLY

    def _reach(self, generation: int) -> Tree:
        """The cells at a later generation. The bar moves by the logarithm of time."""
        done = min(math.log2(generation + 2) / math.log2(self._limit + 2), 1) * 0.95
        begin_part(0, done)
        tree = self._timeline.mark(generation)
        begin_part(done, done)
        return tree

    # ---- Dies, repeats or settles

    def _on_finite_grid(self) -> Fate:
        """Such a grid must fall into a cycle, and the engine looks for that as it runs."""
        timeline = self._timeline
        begin_part(0, 0.95)
        cycle = timeline.stepper(0).find_cycle(timeline.at(0), self._limit)
        found = self._as_repeating_after(*cycle) if cycle else None
        return found or Fate(kind="unknown", checked_to=self._origin + self._limit)

    def _as_hinted(self, generation: int) -> Fate | None:
        return self._as_repeating_after(generation, self._hint) if self._hint else None

    def _as_repeating_at_half(self, generation: int) -> Fate | None:
        """A period that is a power of two shows for free, between one doubling and the next."""
        return self._as_repeating_after(generation // 2, generation - generation // 2)

    def _as_repeating_after(self, generation: int, period: int) -> Fate | None:
        return self._if_accepted(Ash(generation + period, ())) or self._if_accepted(
            ash_finder.repeating(self._timeline, generation, period)
        )

    def _as_repeating(self, generation: int) -> Fate | None:
        longest = min(max(generation, _EARLY), self._longest_sought(generation))
        return self._if_accepted(ash_finder.search_for_repeat(self._timeline, generation, longest))

    def _if_accepted(self, ash: Ash | None) -> Fate | None:
        if not ash or check_ash(self._timeline, ash) != FOREVER:
            return None
        return from_ash(self._timeline, self._origin, ash)

    def _as_ash(self, generation: int) -> Fate | None:
        timeline, population = self._timeline, self._timeline.at(generation).population
        if population > MAX_ASH_CELLS or not self._is_plain:
            return None
        # Waiting for long periods costs about as much as the run so far, and no more.
        patience = _LONGEST_WATCH if generation == self._limit else generation // 128
        horizon = max(min(patience, _LONGEST_WATCH, _ASH_WORK // population), _WATCH)
        if not (bodies := bodies_in(timeline.at(generation), timeline.rule, _WATCH, horizon)):
            return None
        ash = ash_finder.ash_of(timeline, generation, bodies)
        if (end := check_ash(timeline, ash)) != FOREVER:
            # A ship that goes round a loop is always about to crash, so a near crash means nothing.
            self._next_crash = int(end) if end > 4 * generation + _LATE else 0
            return None
        self.bodies = bodies
        ships = ((body.species, 1) for body in bodies if any(body.species.displacement))
        return from_ash(self._timeline, self._origin, ash, tallies(identities(ships)))

    def _as_large_ash(self, now: Snapshot, recurrences: tuple[Recurrence, ...]) -> Fate | None:
        """Ash whose objects are too large or too slow for the census to find by itself."""
        timeline, generation = self._timeline, now.generation
        if len(recurrences) == 1:
            return self._if_accepted(
                ash_finder.repeating(timeline, generation, recurrences[0].period)
            )
        ash = ash_finder.ash_by_recurrence(timeline, now, recurrences)
        if not ash or check_ash(timeline, ash) != FOREVER:
            return None
        ships: list[Tally] = []
        for part in ash.parts:
            if any(part.recurrence.displacement):
                cells, longest = part.cells, min(part.recurrence.period, MAX_OBJECT_PERIOD)
                found = take_census(cells, timeline.rule, 0, None, longest)
                if found.unidentified:
                    return None
                ships += found.objects
        ships.sort(key=lambda tally: (-tally.count, tally.apgcode))
        return from_ash(timeline, self._origin, ash, tuple(ships))

    # ---- Grows

    def _spreads(self, start: int, end: int) -> bool:
        """Whether its box grows at the pace of a ship, even a slow one, between two generations."""
        before, after = self._timeline.at(start).bounds, self._timeline.at(end).bounds
        growth = max(after.width - before.width, after.height - before.height)
        return _SLOW * growth > end - start

    def _gains_steadily(self, generation: int) -> bool:
        """Whether its gain has risen with each doubling, as that of a young gun or puffer does."""
        a, b, c, d = (self._timeline.mark(generation >> k).population for k in (3, 2, 1, 0))
        return 2 * (d - c) >= 3 * (c - b) > 0 and c - b >= b - a

    def _as_growing(self, generation: int) -> Fate | None:
        timeline = self._timeline
        if not self._is_plain or generation < _FIRST_LOOK:
            return None
        now, longest = Snapshot(timeline, generation), self._longest_sought(generation)
        recurrences = find_recurrences(timeline, now, longest, self._hint)
        self._is_orderly = bool(recurrences)
        if not recurrences:
            return None
        if (found := self._as_large_ash(now, recurrences)) or len(recurrences) == 1:
            return found
        if not (certificate := zones.find_certificate(timeline, now, recurrences)):
            return None
        end, enough = check_growth(timeline, certificate), max(self._limit + 1, 2 * generation)
        if end == FOREVER:
            return from_certificate(timeline, self._origin, certificate, FOREVER)
        if end < enough:
            return None
        # Something may go wrong, but only past the limit, as with a block far down a gun's lane.
        return self._if_tested(from_certificate(timeline, self._origin, certificate, enough))

    def _if_tested(self, result: Fate | None) -> Fate | None:
        """A verdict that isn't proved, if its law holds at the limit, and began long before."""
        if not result or not (growth := result.growth):
            return None
        end = self._origin + self._limit
        if (growth.since - self._origin) * _EVIDENCE > self._limit:
            return None
        if growth.population(end) != self._reach(self._limit).population:
            return None
        return replace(result, checked_to=end)

    def _as_hinted_growth(self) -> Fate | None:
        """A gun must be several periods old to be proved, which may be past the limit."""
        period = self._hint or 0
        generation = 1 << max(period * PERIODS_NEEDED, self._limit).bit_length()
        while generation <= period * _PERIODS_FOR_A_HINT:
            self._reach(generation)
            if (found := self._as_growing(generation)) and found.proved:
                return found
            generation *= 2
        return None

    def _as_fitted(self) -> Fate | None:
        timeline, latest = self._timeline, self._limit // 4
        if self._next_crash > self._limit:
            return None
        # Single steps are slow on a large pattern, so long periods are sought while it is young.
        is_likely = self._is_orderly and laws.looks_polynomial(timeline, self._limit)
        attempts = [(min(_LATE // 2, latest), MAX_LAW_SAMPLES if is_likely else 2 * _EARLY)]
        if is_likely and latest > _LATE // 2:
            attempts.append((latest, _EARLY))
        for generation, most in attempts:
            if law := laws.find_law(timeline, generation, most, self._limit):
                growth = as_growth(law, laws.likely_start(timeline, law), self._origin)
                return self._if_tested(from_law(timeline, self._origin, growth))
        return None

    def _unknown(self) -> Fate:
        trend = None if self._next_crash > self._limit else trend_of(self._timeline, self._limit)
        return Fate(kind="unknown", checked_to=self._origin + self._limit, trend=trend)
