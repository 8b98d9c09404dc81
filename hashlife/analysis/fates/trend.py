"""An estimate of how a population with no law behaves, from its last ten doublings of time."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import correlation

from hashlife.analysis.fates.timeline import Timeline

_DOUBLINGS, _FEWEST_POINTS, _EARLIEST = 10, 10, 1024
# Each point is a mean over consecutive generations. A small population needs a long mean, since the
# swings of its guns could hide a slow gain.
_SMALL = 20_000  # cells
_LONG_MEAN, _SHORT_MEAN = 1024, 2  # generations
_POWERS = 0, 1 / 4, 1 / 2, 1  # of time; 0 stands for its logarithm


def trend_of(timeline: Timeline, limit: int) -> str | None:
    """`"log t"`, `"t^(1/2)"`, `"t log t"`, `"sawtooth"`, `"bounded"`, or None for none of them."""
    times = [t for t in timeline.kept if max(limit >> _DOUBLINGS, _EARLIEST) <= t <= limit]
    if len(times) < _FEWEST_POINTS:
        return None
    is_small = max(timeline.at(time).population for time in times) < _SMALL
    means = [_mean(timeline, time, _LONG_MEAN if is_small else _SHORT_MEAN) for time in times]
    return classify(times, means)


def classify(times: Sequence[int], populations: Sequence[int]) -> str | None:
    """The trend of these populations, whose times double about every two items.

    >>> times = [m << k for k in range(9, 19) for m in (2, 3)]
    >>> classify(times, [500 + math.isqrt(t) for t in times])
    't^(1/2)'
    """
    low, high, middle = min(populations), max(populations), len(times) // 2
    early, late = max(populations[:middle]), max(populations[middle:])
    if _has_tooth(populations) and 2 * (late - low) > 3 * (early - low):
        return "sawtooth"
    if 1000 * (high - low) <= low:
        return "bounded"
    # Scaled to lie between 0 and 1, since the numbers may be too large for floats.
    ages = [time / times[-1] for time in times]
    heights = [(population - low) / (high - low) for population in populations]
    if len(set(heights[middle:])) > 1:  # a square root is judged by the later half alone
        power, fit = _best_power(ages[middle:], heights[middle:])
        if power == 1 / 2 and fit > 0.99:
            return "t^(1/2)"
    power, fit = _best_power(ages, heights)
    if power == 0 and fit > 0.95:
        return "log t"
    if 4 * (late - early) <= early - low:
        return "bounded"
    points = list(zip(ages, heights, strict=True))
    rates = [(y1 - y0) / (x1 - x0) for (x0, y0), (x1, y1) in zip(points, points[2:], strict=False)]
    if 0 < 1.2 * rates[0] < rates[-1]:
        power, fit = _best_power(ages[2:], rates)
        if power == 0 and fit > 0.97:
            return "t log t"
    return None


def _mean(timeline: Timeline, start: int, length: int) -> int:
    """The mean population of so many generations, in hundredths of a cell.

    The weights taper towards both ends, so that it matters little where in a period they fall.
    """
    weights = [(place + 1) ** 2 * (length - place) ** 2 for place in range(length)]
    counts = timeline.populations(start, length)
    return 100 * sum(map(math.prod, zip(weights, counts, strict=True))) // sum(weights)


def _has_tooth(populations: Sequence[int]) -> bool:
    """Whether the population rises to twice its lowest, and then loses half of that gain."""
    low = peak = min(populations)
    for before, after in pairwise(populations):
        peak = max(peak, before)
        if peak >= 2 * low and 2 * after <= peak + low:
            return True
    return False


def _best_power(ages: Sequence[float], values: Sequence[float]) -> tuple[float, float]:
    """The power of time that the values follow most closely, and their correlation with it."""
    curves = {p: [age**p if p else math.log(age) for age in ages] for p in _POWERS}
    fit, power = max((correlation(curve, values), p) for p, curve in curves.items())
    return power, fit
