"""Fits a population law where no certificate was found. Such a law is checked, and never proved.

A law is fitted to consecutive populations, and is dropped if it fails a spot check at any later
look. A spot check can miss a short lapse, as when a glider is reflected. So the law is then claimed
only for a span in which every generation was counted.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hashlife.analysis.fates.growth import MAX_DEGREE, Growth, Law, differences
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.limits import MAX_CHECKED, MAX_LAW_SAMPLES
from hashlife.base.progress import check_cancelled

_FIRST_SAMPLES = 1 << 10
_SPOT_CHECK = 32  # consecutive generations
_YOUNG = 1 << 15  # up to this generation a growing pattern is still cheap to count
_EVIDENCE = 8  # a law must be seen to hold until this many times the generation at which it starts


def fitted_growth(timeline: Timeline, end: int, *, is_orderly: bool) -> Growth | None:
    """A law that passes spot checks up to `end`.

    A pattern is not *orderly* if some outlying part was seen not to repeat. A law is then unlikely,
    so we try only a few.
    """
    is_likely = is_orderly and _looks_polynomial(timeline, end)
    # Single steps are slow on a large pattern, so long periods are sought only while it is young.
    law = _find_law(timeline, min(_YOUNG, end // 4), MAX_LAW_SAMPLES if is_likely else 2048, end)
    if not law and is_likely and end // 4 > _YOUNG:
        law = _find_law(timeline, end // 4, _FIRST_SAMPLES, end)
    if not law:
        return None
    first = timeline.first(lambda start, _: _passes_spot_check(timeline, law, start), law.start)
    last = min(first + MAX_CHECKED, end)
    counts = enumerate(timeline.populations(first, last + 1 - first), first)
    since = max((t + 1 for t, count in counts if count != law.population(t)), default=first)
    if since * _EVIDENCE > end or last - since < len(law.samples):
        return None
    return replace(law.as_growth(since, timeline.origin), checked_to=timeline.origin + last)


def fit(start: int, samples: Sequence[int]) -> Law | None:
    """The law of least period that all the samples obey.

    Any samples over degree + 1 periods fit some law. So we ask for one period more, as evidence.
    """
    # Populations may be too large for NumPy, but their low 64 bits rule out most periods at once.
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


def _looks_polynomial(timeline: Timeline, end: int) -> bool:
    """Whether the last doubling of time gained about 2 or 4 times what the one before did."""
    last = 1 << max(end.bit_length() - 1, 0)
    early, middle, late = (timeline.at(last >> k).population for k in (2, 1, 0))
    before, after = middle - early, late - middle
    return any(20 * abs(after - times * before) < after for times in (2, 4))


def _find_law(timeline: Timeline, generation: int, most: int, end: int) -> Law | None:
    """A law of growth that fits up to `most` populations before a generation, and holds later."""
    last = end - _SPOT_CHECK + 1
    samples: list[int] = []
    most = min(most, generation * 3 // 4)
    while most >= _SPOT_CHECK and len(samples) < most:
        size = min(max(2 * len(samples), _FIRST_SAMPLES), most)
        samples[:0] = timeline.populations(generation - size, size - len(samples))
        if law := fit(generation - size, samples):
            if law.degree == 0:
                break
            spots = [*(kept for kept in timeline.kept if law.start < kept < last), last]
            if law.leading > 0 and all(_passes_spot_check(timeline, law, spot) for spot in spots):
                return law
    return None


def _passes_spot_check(timeline: Timeline, law: Law, start: int) -> bool:
    counts = enumerate(timeline.populations(start, _SPOT_CHECK), start)
    return all(count == law.population(generation) for generation, count in counts)
