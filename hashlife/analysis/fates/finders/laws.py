"""Fits a population law where no certificate was found. Such a law is tested, and never proved."""

from collections.abc import Sequence

import numpy as np

from hashlife.analysis.fates.growth import MAX_DEGREE, Law, differences
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.progress import check_cancelled

_FIRST_SAMPLES = 1 << 10
_SPOT_CHECK = 32  # consecutive generations


def fit(start: int, samples: Sequence[int]) -> Law | None:
    """The law of least period that all the samples obey, with a whole period of them to spare."""
    # Most periods fail in the low 64 bits of the first samples, which NumPy tests all at once.
    low_bits = np.array([sample % 2**64 for sample in samples], np.uint64)
    candidates = []
    for degree in range(MAX_DEGREE + 1):
        periods = np.arange(1, len(samples) // (degree + 2) + 1)
        places = periods[:, None] * np.arange(degree + 2)
        fitting = np.diff(low_bits[places], degree + 1)[:, 0] == 0
        candidates += [(period, degree) for period in periods[fitting].tolist()]
    for period, degree in sorted(candidates):
        check_cancelled()
        rest = low_bits
        for _ in range(degree + 1):
            rest = rest[period:] - rest[:-period]
        if not rest.any() and not any(differences(samples, period, degree + 1)):
            return Law(degree, period, start, tuple(samples[: (degree + 1) * period]))
    return None


def looks_polynomial(timeline: Timeline, limit: int) -> bool:
    """Whether the last doubling of time gained about 2 or 4 times what the one before did."""
    last = 1 << max(limit.bit_length() - 1, 0)
    early, middle, late = (timeline.at(last >> k).population for k in (2, 1, 0))
    before, after = middle - early, late - middle
    return any(20 * abs(after - times * before) < after for times in (2, 4))


def find_law(timeline: Timeline, generation: int, most: int, limit: int) -> Law | None:
    """A law of growth for up to `most` populations before a generation, tested up to the limit."""
    samples: list[int] = []
    most = min(most, generation * 3 // 4)
    while most >= _SPOT_CHECK and len(samples) < most:
        size = min(max(2 * len(samples), _FIRST_SAMPLES), most)
        samples[:0] = timeline.populations(generation - size, size - len(samples))
        if law := fit(generation - size, samples):
            if law.degree == 0:
                break
            if law.leading > 0 and _keeps(timeline, law, limit):
                return law
    return None


def _keeps(timeline: Timeline, law: Law, limit: int) -> bool:
    last = limit - _SPOT_CHECK + 1
    starts = [*(mark for mark in timeline.marks if law.start < mark < last), last]
    return all(law.fits(start, timeline.populations(start, _SPOT_CHECK)) for start in starts)


def likely_start(timeline: Timeline, law: Law) -> int:
    """The generation after the last one found to break the law. Not every one is looked at."""

    def holds(generation: int, _: object) -> bool:
        return law.fits(generation, timeline.populations(generation, _SPOT_CHECK))

    since = timeline.first(holds, law.start)
    count = min(max(law.period, 2 * _FIRST_SAMPLES), law.start - since)
    counts = enumerate(timeline.populations(since, count), since)
    return max(
        (t + 1 for t, population in counts if population != law.population(t)), default=since
    )
