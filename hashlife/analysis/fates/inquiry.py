"""The search for a fate: when each finder is asked, and what is done with the checker's answer.

A search looks at the pattern after 128, 192, 256, 384... generations, up to the limit. Most looks
only ask whether it is empty, or is nothing but still lifes, oscillators and ships. The finders for
a long period and for growth cost more, so they are asked less often.

The checker may answer that a guess is true only until two parts of the pattern meet, as when a
glider is aimed at a distant block. Until then the pattern is regular, and a jump to the meeting is
cheap. So if a search ends with a meeting ahead, another search starts from that meeting.

Generations here count from the pattern's own. An *age* counts from the start of the current search.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from hashlife.analysis.fates.conclusions import from_ash, from_certificate, from_law
from hashlife.analysis.fates.ending import with_names
from hashlife.analysis.fates.finders import ash as ash_finder
from hashlife.analysis.fates.finders import laws, zones
from hashlife.analysis.fates.finders.recurrences import PERIODS_NEEDED, find_recurrences
from hashlife.analysis.fates.finders.snapshot import Snapshot
from hashlife.analysis.fates.growth import Stretch
from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.ash import Ash, check_ash
from hashlife.analysis.fates.proofs.guns_and_puffers import check_growth
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.trend import trend_of
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.census import census
from hashlife.analysis.objects.motion import bodies_in
from hashlife.analysis.objects.species import Tally, tally_species
from hashlife.base.integers import IntLike, as_count, as_positive
from hashlife.base.limits import (
    MAGNITUDE,
    MAX_ASH_CELLS,
    MAX_GAIN_AFTER_MEETING,
    MAX_MEETINGS,
    MAX_OBJECT_PERIOD,
    MAX_SOUGHT_PERIOD,
)
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.step.recurrence import Recurrence

DEFAULT_LIMIT = 10**6

_FIRST_LOOK = 128
_YOUNG = 1 << 10  # the age from which a pattern that gains steadily is searched for growth
_OLD = 1 << 16  # the age from which the costly searches are made on any pattern
_USUAL_ASH_PERIOD = 4  # blinkers and the common ships are back within this many generations
_LONGEST_ASH_PERIOD = 4096
_ASH_WORK = 1_000_000  # the most cells times generations to spend on telling objects apart
_FEW_CELLS = 2000  # so few that a search for ash is cheap, even while the population rises
_MANY_CELLS = 50_000  # so many that a search for ash is put off until the pattern is old
_RAPID_GAIN = 500_000  # a pattern that has gained this many cells is unlikely to have a long period
_SLOWEST_SHIP = 16  # generations to move one cell. A Cordership takes 12
_LONG_PERIOD = 1 << 20  # the longest period that is sought before the last look
_LONG_PERIOD_AGES = 1 << 28, 1 << 32  # when even a large pattern is searched for such periods
_PERIODS_FOR_A_HINT = 64  # how far to run past the limit, to prove a gun of the user's period


def fate(
    pattern: Pattern,
    *,
    limit: IntLike = DEFAULT_LIMIT,
    period: IntLike | None = None,
    progress: Progress = None,
) -> Fate:
    """What becomes of the pattern, as far as `limit` more generations show.

    If two of its parts are seen to be heading for each other, it jumps to their meeting, however
    far ahead that is, and looks at `limit` generations from there.

    `period` is a guess at the period of a spaceship, oscillator, gun or puffer. It is tried first,
    whatever the limit, and the answer is still the least period.

    >>> from hashlife import load
    >>> gun = fate(load("gosper-gun"))
    >>> gun.kind, gun.period, gun.proved
    ('gun', 30, True)
    >>> fate(load("acorn")).since
    5206
    >>> fate(load("tetromino")).name
    'traffic light'
    """
    timeline = Timeline(as_pattern(pattern))
    generations = as_count(limit, "the limit")
    hint = None if period is None else as_positive(period, "the period")
    as_count(pattern.generation + max(generations, hint or 0), "the generation")
    with tracking(progress, "Seeking its fate"):
        return with_names(Inquiry(timeline, generations, hint).verdict(), timeline)


class Inquiry:
    """The searches for one pattern's fate. `hint` is the user's guess at its period.

    `stretches` collects every span of generations in which the population was proved to obey a law,
    whether that lasts for ever or only until a meeting.
    """

    def __init__(self, timeline: Timeline, limit: int, hint: int | None = None) -> None:
        self._timeline, self._limit, self._hint = timeline, limit, hint
        self._start = 0  # of the current search
        self._meeting = 0  # the generation of the last meeting that the checker predicted
        self._quiet_until = 0  # no finder is asked before this generation
        self._is_orderly = True  # false while some outlying part is seen not to repeat
        self.stretches: list[Stretch] = []

    def verdict(self, max_population: float = math.inf) -> Fate:
        """The fate. It is given up as unknown at a look that finds over `max_population` cells."""
        if found := self.search(max_population) or self._as_fitted():
            return found
        trend = trend_of(self._timeline, self._limit)
        if trend == "bounded" and self._start:
            trend = None  # it says only that the population was level before a meeting
        return replace(self._unknown(self._start + self._limit), trend=trend)

    def search(self, max_population: float = math.inf) -> Fate | None:
        """As `verdict`, but it gives None in place of a fitted law or an estimate."""
        if found := self._as_hinted(0) or self._as_hinted(self._hint or 0):
            return found
        if self._timeline.rule.grid and self._timeline.rule.grid.box:
            return self._on_finite_grid()
        found, followed = self._search_from_start(max_population), 0
        while not found and followed < MAX_MEETINGS and self._needs_search_from_meeting():
            self._start, followed = self._meeting, followed + 1
            found = self._search_from_start(max_population)
        return found or self._as_hinted_growth()

    def _needs_search_from_meeting(self) -> bool:
        """Whether the meeting is too late for the search just made to have seen what follows."""
        is_in_range = self._timeline.origin + self._meeting + self._limit < MAGNITUDE
        return is_in_range and 2 * (self._meeting - self._start) > self._limit

    def _unknown(self, generation: int) -> Fate:
        origin, latest = self._timeline.origin, max(self._meeting, self._start)
        meeting = origin + latest if self._start or latest > generation else None
        return Fate(kind="unknown", checked_to=origin + generation, meeting=meeting)

    def _search_from_start(self, max_population: float) -> Fate | None:
        """Looks at `limit` generations from `_start`. Its fate is unknown only if it explodes."""
        timeline, start = self._timeline, self._start
        before = initial = timeline.keep(start).population
        for age in self._ages():
            population = self._reach(age)
            if not population:
                return self._if_accepted(Ash(start + age, ()))
            if found := self._look(age, before):
                return found
            if start:
                # The user didn't ask to run this far, so don't follow an explosion to the end. A
                # gun or a breeder may go on gaining as it did before the meeting.
                usual_gain = max(initial - timeline.at(max(start - age, 0)).population, 0)
                max_population = initial + 2 * usual_gain + MAX_GAIN_AFTER_MEETING
            if population > max_population and start + age >= self._quiet_until:
                return self._unknown(start + age)
            before = population
        return None

    def _ages(self) -> Iterator[int]:
        age = _FIRST_LOOK
        while age < self._limit:
            yield age
            age += age // (2 if age.bit_count() == 1 else 3)
        yield self._limit

    def _reach(self, age: int) -> int:
        """Runs on to this age, and gives the population. The bar moves by the logarithm of time."""
        done = min(math.log2(age + 2) / math.log2(self._limit + 2), 1) * 0.95
        begin_part(0, done)
        population = self._timeline.keep(self._start + age).population
        begin_part(done, done)
        return population

    def _look(self, age: int, before: int) -> Fate | None:
        """Asks the finders that are due at this age. `before` is the last look's population.

        A finder that fails costs about as much as the run so far. So the costly ones are asked only
        at some doublings of the age, and only where the population and the box give them a chance.
        """
        generation, is_large = self._start + age, self._is_large()
        population = self._timeline.at(generation).population
        is_last, is_doubling = age == self._limit, age.bit_count() == 1
        doublings = age.bit_length() - 1
        gap = max(doublings // 32 * 8, 2)  # every second doubling, and fewer past 2^32
        is_chosen = is_last or (is_doubling and doublings % gap == 0)
        is_old = is_last or (is_chosen and age >= _OLD)
        is_level = population <= _FEW_CELLS or 5 * population <= 6 * before
        is_spreading = is_doubling and self._spreads(age // 2, age)
        may_repeat = is_level and not is_spreading
        if is_last:  # it may have stopped spreading only just now, or may swell and shrink again
            may_repeat = age < _OLD or not self._spreads(age, age * 33 // 32)
            may_repeat = may_repeat or not self._spreads(0, age)
        if is_large:
            may_grow = is_old and is_spreading
        else:
            may_grow = is_old or (is_doubling and _YOUNG <= age < _OLD and self._gains(age))
        finders = [
            (self._as_repeating_at_half, is_doubling),
            (self._as_hinted, is_old),
            (self._as_repeating, may_repeat and is_chosen and is_large),
            (self._as_ash, is_last or (is_level and (is_old or not is_large))),
            (self._as_repeating, may_repeat and is_old and not is_large),
            (self._as_growing, is_last or may_grow),
        ]
        for finder, is_due in finders:
            if is_due and generation >= self._quiet_until and (found := finder(generation)):
                return found
        return None

    def _is_large(self) -> bool:
        return self._timeline.at(self._start).population > _MANY_CELLS

    def _spreads(self, first_age: int, last_age: int) -> bool:
        """Whether its box grows at the pace of a ship, even a slow one, between two ages."""
        before, after = (self._timeline.at(self._start + age) for age in (first_age, last_age))
        sides = zip(
            self._timeline.free_sides(before), self._timeline.free_sides(after), strict=True
        )
        return _SLOWEST_SHIP * max(new - old for old, new in sides) > last_age - first_age

    def _gains(self, age: int) -> bool:
        """Whether its gain has risen with each doubling, as that of a young gun or puffer does."""
        a, b, c, d = (
            self._timeline.keep(self._start + (age >> k)).population for k in (3, 2, 1, 0)
        )
        return 2 * (d - c) >= 3 * (c - b) > 0 and c - b >= b - a

    def _longest_sought(self, generation: int) -> int:
        """The period up to which every one is sought. The cost grows with its square root."""
        timeline, age = self._timeline, generation - self._start
        if timeline.at(generation).population - timeline.at(self._start).population > _RAPID_GAIN:
            return 4 * _YOUNG
        if age == self._limit:
            return MAX_SOUGHT_PERIOD
        is_cheap = not self._is_large() and age <= _LONG_PERIOD * PERIODS_NEEDED * 4
        return _LONG_PERIOD if is_cheap or age in _LONG_PERIOD_AGES else _YOUNG

    def _is_proved(self, generation: int, proved_to: float) -> bool:
        """Takes the checker's answer to a guess made at a generation, and notes any meeting.

        In a busy circuit some ship is always about to hit something, so a meeting that is close at
        hand is ignored. One that is far off means that nothing can be found before it.
        """
        if proved_to == FOREVER:
            return True
        age, wait = generation - self._start, proved_to - generation
        if 16 * wait > age:
            self._meeting = int(proved_to)
        if wait > 3 * age + _OLD:
            self._quiet_until = self._meeting
        return False

    # ---- Dies, repeats or settles

    def _on_finite_grid(self) -> Fate:
        """Every pattern on a finite grid falls into a cycle, so we look only for that."""
        begin_part(0, 0.95)
        cycle = self._timeline.stepper(0).find_cycle(self._timeline.at(0), self._limit)
        return (cycle and self._as_repeating_after(*cycle)) or self._unknown(self._limit)

    def _as_hinted(self, generation: int) -> Fate | None:
        return self._as_repeating_after(generation, self._hint) if self._hint else None

    def _as_repeating_at_half(self, generation: int) -> Fate | None:
        """Compares two looks a doubling apart, which finds a period that is a power of two."""
        half = (generation + self._start) // 2
        return self._as_repeating_after(half, generation - half)

    def _as_repeating_after(self, generation: int, period: int) -> Fate | None:
        return self._if_accepted(Ash(generation + period, ())) or self._if_accepted(
            ash_finder.repeating(self._timeline, generation, period)
        )

    def _as_repeating(self, generation: int) -> Fate | None:
        age, search = (
            generation - self._start,
            partial(ash_finder.search_for_repeat, self._timeline),
        )
        # Engineered patterns often have a multiple of a large power of two as their period, to suit
        # HashLife. A few long jumps cover all of those.
        is_long = age == self._limit and age > _OLD
        found = search(generation, age, 1 << age.bit_length() - 10) if is_long else None
        longest = min(max(age, _YOUNG), self._longest_sought(generation))
        return self._if_accepted(found or search(generation, longest, 1))

    def _if_accepted(self, ash: Ash | None) -> Fate | None:
        return from_ash(self._timeline, ash) if ash and self._proves(ash) else None

    def _proves(self, ash: Ash) -> bool:
        proved_to = check_ash(self._timeline, ash)
        period = math.lcm(*(part.recurrence.period for part in ash.parts))
        self._note(Stretch(ash.generation, proved_to, 0, period))
        return self._is_proved(ash.generation, proved_to)

    def _note(self, stretch: Stretch) -> None:
        if stretch.start + stretch.samples_needed < stretch.stop:
            self.stretches.append(stretch)

    def _as_ash(self, generation: int) -> Fate | None:
        timeline, age = self._timeline, generation - self._start
        cells = timeline.at(generation)
        if cells.population > MAX_ASH_CELLS or not timeline.rule.is_plain:
            return None
        # Objects of longer period are sought as the pattern ages, so that the search for them
        # never costs much more than the run so far.
        longest = (
            _LONGEST_ASH_PERIOD if age == self._limit else min(age // 128, _LONGEST_ASH_PERIOD)
        )
        longest = max(min(longest, _ASH_WORK // cells.population), _USUAL_ASH_PERIOD)
        bodies = bodies_in(cells, timeline.rule, _USUAL_ASH_PERIOD, longest)
        if not bodies or not self._proves(ash := ash_finder.ash_of(timeline, generation, bodies)):
            return None
        ships = Counter(body.species for body in bodies if any(body.species.displacement))
        return from_ash(timeline, ash, tally_species(ships))

    def _as_large_ash(self, now: Snapshot, recurrences: tuple[Recurrence, ...]) -> Fate | None:
        """Ash whose objects are too many, too large or too slow to be told apart one by one."""
        ash = ash_finder.ash_by_recurrence(now, recurrences)
        if not ash or not self._proves(ash):
            return None
        ships: list[Tally] = []
        for part in ash.parts:
            if any(part.recurrence.displacement):
                longest = min(part.recurrence.period, MAX_OBJECT_PERIOD)
                found = census(self._timeline.pattern_of(part.cells), max_period=longest)
                if found.unidentified:
                    return None
                ships += found.objects
        ships.sort(key=lambda tally: (-tally.count, tally.apgcode))
        return from_ash(self._timeline, ash, tuple(ships))

    # ---- Grows

    def _as_growing(self, generation: int) -> Fate | None:
        timeline, now = self._timeline, Snapshot(self._timeline, generation, self._start)
        if not timeline.rule.is_plain or now.age < _FIRST_LOOK:
            return None
        recurrences = find_recurrences(now, self._longest_sought(generation), self._hint)
        self._is_orderly = bool(recurrences)
        if len(recurrences) == 1:
            return self._as_repeating_after(generation, recurrences[0].period)
        if not recurrences:
            return None
        if found := self._as_large_ash(now, recurrences):
            return found
        if not (certificate := zones.find_certificate(now, recurrences)):
            return None
        proved_to, periods = check_growth(timeline, certificate), certificate.recurrences
        period = math.lcm(*(recurrence.period for recurrence in periods))
        self._note(Stretch(generation, proved_to, len(periods) - 1, period))
        # The checker looks for zones that meet only after the period in which it tests the claim.
        if self._is_proved(certificate.samples.stop, proved_to):
            return from_certificate(timeline, certificate, self._start)
        return None

    def _as_hinted_growth(self) -> Fate | None:
        """A gun must be several periods old to be proved, which may be past the limit."""
        period = self._hint or 0
        age = 1 << max(period * PERIODS_NEEDED, self._limit).bit_length()
        while age <= period * _PERIODS_FOR_A_HINT:
            self._reach(age)
            if found := self._as_growing(self._start + age):
                return found
            age *= 2
        return None

    def _as_fitted(self) -> Fate | None:
        """A law that is not proved. None is offered if a meeting lies ahead that could break it."""
        end = self._start + self._limit
        if self._meeting > end:
            return None
        growth = laws.fitted_growth(self._timeline, end, is_orderly=self._is_orderly)
        return from_law(self._timeline, growth) if growth else None
