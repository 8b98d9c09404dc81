"""The population law that an accepted certificate implies, and the generation it starts from."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from hashlife.analysis.fates.growth import Growth, Law, LongLaw, law_of
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate, breaches
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.limits import MAX_COUNTED, MAX_COUNTED_BACK, MAX_LAW_PERIOD
from hashlife.pattern.pattern import from_tree
from hashlife.pattern.recurrence import Recurrence

_ABREAST, _SHORTEST_STRIDE = 16, 128  # strides counted together, and generations in each


def growth_of(timeline: Timeline, certificate: Certificate, origin: int) -> Growth | None:
    """The law, with generations counted from `origin`, unless its periods are too long."""
    start = certificate.generation
    periods = sorted(recurrence.period for recurrence in certificate.recurrences)
    if can_tabulate(periods):
        counts = _counts_back_from(timeline, certificate, start + sum(periods))
        law = law_of(start, list(islice(counts, sum(periods)))[::-1], periods)
        since = start
        for count in islice(counts, MAX_COUNTED_BACK):
            if count != law.population(since - 1):
                break
            since -= 1
        return as_growth(law, since, origin)
    # With one long period, the gain across it has a law with the other periods.
    *others, longest = periods
    if not others or not can_tabulate(others):
        return None
    before, after = (timeline.populations(t, sum(others)) for t in (start, start + longest))
    gain = law_of(start, [new - old for old, new in zip(before, after, strict=True)], others)
    degree, period = gain.degree + 1, math.lcm(longest, gain.period)
    leading = gain.leading / (degree * longest)
    pattern = from_tree(timeline.at(start), timeline.rule, origin + start)
    return Growth(
        degree, period, leading, origin + start, LongLaw(degree, period, leading, pattern)
    )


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
