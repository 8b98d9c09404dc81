"""The population law that an accepted certificate implies, and the generation it starts from."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from hashlife.analysis.fates.growth import Growth, Law, LongLaw, differences, law_of
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate, breaches, check_growth
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.limits import MAX_COUNTED, MAX_COUNTED_BACK, MAX_LAW_PERIOD
from hashlife.pattern.pattern import from_tree
from hashlife.step.recurrence import Recurrence, prime_factors

_ABREAST, _SHORTEST_STRIDE = 16, 128  # strides counted together, and generations in each
_STRETCH = 1 << 15  # generations that are counted back before an earlier certificate is sought
_WITNESSES = 256  # generations that may show that a law has no shorter period

# Guesses a certificate from before the first generation that lasts until the second.
Finder = Callable[[int, int], Certificate]


def growth_of(
    timeline: Timeline, certificate: Certificate, origin: int, find_earlier: Finder
) -> Growth | None:
    """The law, with generations counted from `origin`, unless its periods are too long."""
    start = certificate.generation
    periods = sorted(recurrence.period for recurrence in certificate.recurrences)
    if not can_tabulate(periods):
        return _long_growth(timeline, start, periods, origin)
    counts = _counts_back_from(timeline, certificate, start + sum(periods))
    law = law_of(start, list(islice(counts, sum(periods)))[::-1], periods)
    since = start
    for counted in range(1, MAX_COUNTED_BACK + 1):
        if not since or next(counts) != law.population(since - 1):
            return as_growth(law, since, origin)
        since -= 1
        if counted % _STRETCH == 0 and since > _STRETCH:
            # Zones that met without harm may have kept apart before. Two stretches with the same
            # periods have the same law, if they overlap by as much as those add up to.
            earlier = find_earlier(since, overlap := since + sum(periods))
            is_useful = earlier.generation < since
            is_alike = earlier.recurrences == certificate.recurrences
            if is_useful and is_alike and check_growth(timeline, earlier) >= overlap:
                since = earlier.generation
                counts = _counts_back_from(timeline, earlier, since)
    return replace(as_growth(law, since, origin), upper_bounds=("since",) if since else ())


def _long_growth(timeline: Timeline, start: int, periods: list[int], origin: int) -> Growth | None:
    """With one long period, the gain across it has a law with the other periods."""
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
        return any(differences(row, 1, degree + 1)[0] for row in islice(rows, _WITNESSES))

    is_least = all(is_refuted(period // prime) for prime in set(prime_factors(period)))
    law = LongLaw(
        degree, period, leading, from_tree(timeline.at(start), timeline.rule, origin + start)
    )
    bounds = ("since",) if is_least else ("period", "since")
    return Growth(degree, period, leading, origin + start, law, bounds)


def as_growth(law: Law, since: int, origin: int) -> Growth:
    absolute = replace(law, start=origin + law.start)
    return Growth(law.degree, law.period, law.leading, origin + since, absolute)


def can_tabulate(periods: list[int]) -> bool:
    return sum(periods) <= MAX_COUNTED and math.lcm(*periods) <= MAX_LAW_PERIOD


def _counts_back_from(timeline: Timeline, certificate: Certificate, stop: int) -> Iterator[int]:
    """The population of every generation before `stop`, the latest first."""
    busiest = _busiest(timeline, certificate)
    stride = busiest.with_period(-(-_SHORTEST_STRIDE // busiest.period) * busiest.period)
    while stop:
        start = max(stop - _ABREAST * stride.period, 0)
        periods = -((start - stop) // stride.period)
        yield from reversed(timeline.populations_abreast(start, periods, stride)[: stop - start])
        stop = start


def _busiest(timeline: Timeline, certificate: Certificate) -> Recurrence:
    """The recurrence that alone explains the most activity. The choice only affects the speed."""
    generation, _, recurrences, _ = certificate
    active = timeline.at(generation) - timeline.at(generation + 2)
    broken = {r: breaches(timeline, generation, r) for r in recurrences}

    def share(recurrence: Recurrence) -> int:
        own = active - broken[recurrence]
        for other in set(recurrences) - {recurrence}:
            own &= broken[other]
        return own.population * min(recurrence.period, _SHORTEST_STRIDE)  # mere ships run quickly

    return max(recurrences, key=share)
