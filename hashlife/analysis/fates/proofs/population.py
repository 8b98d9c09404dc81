"""The population law that an accepted certificate implies, and the generation it starts from.

The certificate proves that the population's differences across all its periods are zero. So as many
consecutive populations as those periods add up to determine the law. The law may also hold before
the certificate does. To find from when, we count every generation backwards until one breaks it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from hashlife.analysis.fates.growth import Growth, LongLaw, differences, law_of
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate, breaches, check_growth
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.limits import MAX_COUNTED, MAX_COUNTED_BACK, MAX_LAW_PERIOD
from hashlife.step.recurrence import Recurrence, prime_factors

# Generations are counted by `Timeline.populations_abreast`: so many runs, at least this long.
_RUNS_ABREAST, _SHORTEST_RUN = 16, 128
_STRETCH = 1 << 15  # generations that are counted back before an earlier certificate is sought
_GENERATIONS_TO_REFUTE = 256  # how many are tried, to show that a law has no shorter period

# Guesses a certificate that starts before the given one, and holds until the given generation.
Finder = Callable[[Certificate, int], Certificate]


def growth_of(timeline: Timeline, certificate: Certificate, find_earlier: Finder) -> Growth | None:
    """The proved law, or None if the periods are too long for it to be worked out."""
    start = certificate.generation
    periods = sorted(recurrence.period for recurrence in certificate.recurrences)
    if not can_tabulate(periods):
        return _long_growth(timeline, start, periods)
    counts = _counts_back_from(timeline, certificate, start + sum(periods))
    law = law_of(start, list(islice(counts, sum(periods)))[::-1], periods)
    since = start
    for counted in range(1, MAX_COUNTED_BACK + 1):
        if not since or next(counts) != law.population(since - 1):
            return law.as_growth(since, timeline.origin)
        since -= 1
        if counted % _STRETCH == 0 and since > _STRETCH:
            # Counting is slow, so try to skip back by an earlier certificate, which may hold until
            # two zones met harmlessly. With the same periods it gives the same law, as long as it
            # overlaps the generations that were counted by as much as those periods add up to.
            overlap = since + sum(periods)
            earlier = find_earlier(certificate._replace(generation=since), overlap)
            is_useful = earlier.generation < since
            is_alike = earlier.recurrences == certificate.recurrences
            if is_useful and is_alike and check_growth(timeline, earlier) >= overlap:
                since = earlier.generation
                counts = _counts_back_from(timeline, earlier, since)
    return replace(law.as_growth(since, timeline.origin), upper_bounds=("since",) if since else ())


def _long_growth(timeline: Timeline, start: int, periods: list[int]) -> Growth | None:
    """The law where one period is too long to count through.

    What the population gains across that period obeys a law in the other periods alone, which is
    enough to give the degree and the leading term.
    """
    *others, longest = periods
    if not others or not can_tabulate(others):
        return None
    before, after = (timeline.populations(t, sum(others)) for t in (start, start + longest))
    gain = law_of(start, [new - old for old, new in zip(before, after, strict=True)], others)
    degree, period = gain.degree + 1, math.lcm(longest, gain.period)
    leading = gain.leading / (degree * longest)

    def is_refuted(shorter: int) -> bool:
        runs = [timeline.steps(start + n * shorter) for n in range(degree + 2)]
        rows = ([tree.population for tree in trees] for trees in zip(*runs, strict=True))
        return any(
            differences(row, 1, degree + 1)[0] for row in islice(rows, _GENERATIONS_TO_REFUTE)
        )

    is_least = all(is_refuted(period // prime) for prime in set(prime_factors(period)))
    law = LongLaw(degree, period, leading, timeline.pattern_of(timeline.at(start), start))
    bounds = ("since",) if is_least else ("period", "since")
    return Growth(degree, period, leading, timeline.origin + start, law, bounds)


def can_tabulate(periods: list[int]) -> bool:
    return sum(periods) <= MAX_COUNTED and math.lcm(*periods) <= MAX_LAW_PERIOD


def _counts_back_from(timeline: Timeline, certificate: Certificate, stop: int) -> Iterator[int]:
    """The population of every generation before `stop`, the latest first."""
    busiest = _busiest(timeline, certificate)
    stride = busiest.with_period(-(-_SHORTEST_RUN // busiest.period) * busiest.period)
    while stop:
        start = max(stop - _RUNS_ABREAST * stride.period, 0)
        periods = -((start - stop) // stride.period)
        yield from reversed(timeline.populations_abreast(start, periods, stride)[: stop - start])
        stop = start


def _busiest(timeline: Timeline, certificate: Certificate) -> Recurrence:
    """The recurrence that the most changing cells obey, of those cells that obey no other.

    Counting is quickest in runs that are this recurrence apart. Any choice gives the same counts.
    """
    generation, _, recurrences, _ = certificate
    active = timeline.at(generation) - timeline.at(generation + 2)
    broken = {r: breaches(timeline, generation, r) for r in recurrences}

    def share(recurrence: Recurrence) -> int:
        own = active - broken[recurrence]
        for other in set(recurrences) - {recurrence}:
            own &= broken[other]
        # Cells of short period, such as gliders, are cheap to run, so they count for less.
        return own.population * min(recurrence.period, _SHORTEST_RUN)

    return max(recurrences, key=share)
