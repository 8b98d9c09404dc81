"""What becomes of a pattern.

It is looked at in generations that grow by about half each time. Each look asks whether it is empty
or only ash. From `_LATE` on, and at the limit, dearer questions follow: whether the whole repeats,
and whether its population obeys a law. Generations here count from the pattern's own.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, islice

from hashlife.analysis.fates import guns
from hashlife.analysis.fates.ash import Ash, common_period
from hashlife.analysis.fates.growth import Growth, Law, fit
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.species import Vector, identities, kind_of, tallies
from hashlife.base.integers import Whole, as_count
from hashlife.base.limits import MAX_ASH_CELLS, MAX_LAW_SAMPLES, MAX_STRIDE
from hashlife.engine.progress import Progress, Tracker, tracking
from hashlife.engine.tree import Tree
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.pattern.recurrence import find_recurrence

DEFAULT_LIMIT = 10**6

_FIRST_LOOK, _LATE = 128, 1 << 15
_WATCH = 4  # generations: enough for the usual ash and ships
_MAX_HORIZON, _ASH_WORK = 4096, 4_000_000  # generations, and cells times generations
_FEW_CELLS = 2000
_FIRST_SAMPLES = 1 << 11
_SPOT_CHECK, _LOOK_BACK = 32, 512  # consecutive generations
_DOUBLINGS_PER_GUN_SEARCH = 8


def fate(pattern: Pattern, *, limit: Whole = DEFAULT_LIMIT, progress: Progress = None) -> Fate:
    """What becomes of the pattern, as far as `limit` more generations show.

    >>> from hashlife import load
    >>> print(fate(load("gosper-gun")))
    A gun of period 30. Each period it emits 1 glider heading SE, and gains 5 cells. This is proved.
    >>> fate(load("acorn")).since
    5206
    """
    timeline = Timeline(as_pattern(pattern)._tree, pattern.rule)
    generations = as_count(limit, "the limit")
    as_count(pattern.generation + generations, "the generation")
    with tracking(progress, "Seeking its fate") as tracker:
        return Inquiry(timeline, pattern.generation, generations, tracker).verdict()


class Inquiry:
    """One search for a fate. `ash` is left holding the objects, if the verdict rests on them."""

    def __init__(self, timeline: Timeline, origin: int, limit: int, tracker: Tracker) -> None:
        self._timeline, self._origin, self._limit, self._tracker = timeline, origin, limit, tracker
        self._eventful = 0  # something is known to change at this generation
        self.ash: Ash | None = None

    def verdict(self, max_population: int | None = None) -> Fate:
        """It gives up early at a look that finds more than `max_population` cells."""
        earlier = self._timeline.at(0).population
        for generation in self._looks():
            population = self._reach(generation).population
            if not population:
                since = self._timeline.first(lambda _, tree: not tree, generation)
                return Fate(kind="dies", since=self._origin + since, population=0, proved=True)
            last = generation == self._limit
            late = last or (generation >= _LATE and generation.bit_count() == 1)
            swelling = population > _FEW_CELLS and 5 * population > 6 * earlier and not last
            earlier = population
            if not swelling and (found := self._as_ash(generation, population)):
                return found
            if late and self._eventful <= 2 * generation:
                found = None if swelling else self._as_repeating(generation)
                if found := found or self._as_growing(generation):
                    return found
            if max_population is not None and population > max_population:
                break
        return Fate(kind="unknown", checked_to=self._origin + generation)

    def _looks(self) -> Iterator[int]:
        generation = _FIRST_LOOK
        while generation < self._limit:
            yield generation
            generation += generation // (2 if generation.bit_count() == 1 else 3)
        yield self._limit

    def _reach(self, generation: int) -> Tree:
        """The cells at a later generation. The bar moves by the logarithm of time."""
        done = math.log2(generation + 2) / math.log2(self._limit + 2) * 0.95
        self._tracker.begin(0, done)
        tree = self._timeline.mark(generation)
        self._tracker.begin(done, done)
        return tree

    def _proved(self, since: int, period: int, displacement: Vector) -> Fate:
        return Fate(
            kind=kind_of(period, displacement),
            since=self._origin + since,
            population=self._timeline.at(since).population,
            period=period,
            displacement=displacement,
            proved=True,
        )

    # ---- Ash

    def _as_ash(self, generation: int, population: int, watch: int = _WATCH) -> Fate | None:
        if population > MAX_ASH_CELLS:
            return None
        # Waiting for long periods costs about as much as the run so far, and no more.
        patience = _MAX_HORIZON if generation == self._limit else generation // 128
        horizon = max(min(patience, _MAX_HORIZON, _ASH_WORK // population), _WATCH)
        ash = Ash.find(self._timeline, generation, watch, horizon + watch - _WATCH)
        if not ash:
            return None
        if (meeting := ash.next_meeting(generation)) is not None:
            self._eventful = max(self._eventful, meeting)
            return None
        self.ash, since = ash, ash.since()
        if len(ash.groups) == 1:
            return self._proved(since, *self._period_of(ash, generation))
        ships = ((body.species, 1) for body in ash.bodies if any(body.species.displacement))
        return Fate(
            kind="settles",
            since=self._origin + since,
            population=self._timeline.at(since).population,
            ships=tallies(identities(ships)),
            proved=True,
        )

    def _period_of(self, ash: Ash, generation: int) -> tuple[int, Vector]:
        """For objects of one velocity. Two that trade places can repeat sooner than either does."""
        period = common_period(ash.bodies)
        if 2 < period <= _MAX_HORIZON:
            sooner = find_recurrence(
                self._timeline.at(generation), self._timeline.rule, period // 2
            )
            period = sooner.period if sooner else period
        [(dx, dy, time)] = ash.groups
        return period, (dx * period // time, dy * period // time)

    # ---- The whole repeats

    def _as_repeating(self, generation: int) -> Fate | None:
        """By baby steps and giant steps, which find a period in twice its square root."""
        timeline = self._timeline
        stride = min(1 << (max(generation, 256).bit_length() + 1) // 2, MAX_STRIDE)
        start = timeline.at(generation)
        seen: dict[tuple[int, int, int], list[tuple[int, Tree]]] = {}

        def outline(tree: Tree) -> tuple[int, int, int]:
            _, _, width, height = tree.bounds
            return tree.population, width, height

        def trials() -> Iterator[tuple[int, Tree]]:
            for time, tree in enumerate(islice(timeline.steps(start), stride)):
                yield time, tree
                seen.setdefault(outline(tree), []).append((time, tree))
            strides = min(max(generation // stride, 1), MAX_STRIDE)
            widest = 2 * max(map(max, seen))
            for taken, tree in enumerate(islice(timeline.steps(start, stride), 1, strides + 1), 1):
                if max(outline(tree)) > widest:
                    return
                yield taken * stride, tree

        for time, tree in trials():
            for earlier_time, earlier in reversed(seen.get(outline(tree), [])):
                if tree.box and earlier.box and tree.shape == earlier.shape:
                    move = tree.box.x - earlier.box.x, tree.box.y - earlier.box.y
                    return self._repeating(generation, time - earlier_time, move)
        return None

    def _repeating(self, generation: int, period: int, move: Vector) -> Fate | None:
        def repeats(_: int, tree: Tree) -> bool:
            return self._timeline.advance(tree, period) == tree.shift(*move)

        if not repeats(generation, self._timeline.at(generation)):
            return None  # it starts to only after this generation
        return self._proved(self._timeline.first(repeats, generation), period, move)

    # ---- Growth

    def _as_growing(self, generation: int) -> Fate | None:
        """Fits a law to ever more of the populations that lead up to this generation."""
        samples: list[int] = []
        # Single steps are dear, so long periods are sought only at every third doubling.
        thorough = generation == self._limit or generation.bit_length() % 3 == 1
        most = min(MAX_LAW_SAMPLES if thorough else _FIRST_SAMPLES, generation * 3 // 4)
        while len(samples) < most:
            size = min(max(2 * len(samples), _FIRST_SAMPLES), most)
            start = generation + 1 - size
            samples[:0] = self._timeline.populations(self._timeline.at(start), size - len(samples))
            law = fit(start, samples) if size >= _SPOT_CHECK else None
            if law and law.degree == 0:
                return self._as_ash_with_loops(generation, samples[-1], law.period)
            if law and law.leading > 0 and (found := self._follow(law, generation)):
                return found
        return None

    def _as_ash_with_loops(self, generation: int, population: int, period: int) -> Fate | None:
        """A ship that goes round a loop is an object to a short look, and always about to crash."""
        watch = min(max(2 * period, _MAX_HORIZON), _ASH_WORK // population)
        return self._as_ash(generation, population, watch) if watch > _WATCH else None

    def _follow(self, law: Law, generation: int) -> Fate | None:
        """Checks the law at ever later times, up to the limit or until a gun is proved."""
        timeline, front = self._timeline, None
        for doublings in chain(range(8), (1 << power for power in count(3))):
            now = min(generation << doublings, self._limit)
            self._reach(now)
            before = now - min(_SPOT_CHECK, now) + 1
            if not law.fits(before, timeline.populations(timeline.at(before), now + 1 - before)):
                self._eventful = max(self._eventful, now)
                return None
            fresh = None
            if front:
                fresh = guns.find_front(timeline, now, front.period)
            elif law.degree == 1 and (
                doublings % _DOUBLINGS_PER_GUN_SEARCH == 0 or now == self._limit
            ):
                fresh = guns.find_gun(timeline, now, law.period)
            front = fresh or front
            whole = fresh and guns.front_for_stride(timeline, now, fresh, law.period)
            proved = False
            if whole and guns.lasts(timeline, now, whole):
                # Each stride gains the same, so two of them pin the law down for ever.
                if not law.fits(now, timeline.populations(timeline.at(now), 2 * whole.period)):
                    return None
                proved = True
            if proved or now == self._limit:
                break
        since = self._start_of(law)
        if whole:
            since = self._after_last_break(law, since, guns.steady_since(timeline, now, whole))
        checked_to = None if proved else self._origin + self._limit
        return replace(self._growing(law, front, since), proved=proved, checked_to=checked_to)

    def _growing(self, law: Law, front: guns.Front | None, since: int) -> Fate:
        absolute = replace(law, start=self._origin + law.start)
        return Fate(
            kind="gun" if front else "grows",
            since=self._origin + since,
            population=law.population(since),
            period=front.period if front else None,
            ships=tallies(front.emitted) if front else None,
            growth=Growth(law.degree, law.period, law.leading, self._origin + since, absolute),
        )

    def _start_of(self, law: Law) -> int:
        """The generation after the last one found to break the law."""
        timeline = self._timeline

        def holds(generation: int, tree: Tree) -> bool:
            return law.fits(generation, timeline.populations(tree, _SPOT_CHECK))

        since = timeline.first(holds, law.start)
        enough = max(law.period, _FIRST_SAMPLES)
        for generation, tree in enumerate(timeline.steps(timeline.at(since)), since):
            if generation >= min(since + enough, law.start):
                break
            if tree.population != law.population(generation):
                since = generation + 1
        return since

    def _after_last_break(self, law: Law, start: int, end: int) -> int:
        """From when the law holds in every generation up to `end`, looking back to `start`."""
        timeline = self._timeline
        start = max(start, end - MAX_LAW_SAMPLES)  # further back is not vouched for
        for stop in range(end, start, -_LOOK_BACK):
            first = max(stop - _LOOK_BACK, start)
            counts = enumerate(timeline.populations(timeline.at(first), stop - first), first)
            if breaks := [time for time, count in counts if count != law.population(time)]:
                return breaks[-1] + 1
        return start
