"""Population laws: a polynomial in time for each phase of a period."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise

import numpy as np

from hashlife.analysis.tables import Table
from hashlife.base.integers import Whole, abbreviated, as_count
from hashlife.engine.progress import check_cancelled

MAX_DEGREE = 2  # the plane has room for no more

# A difference of this order is the sum of equally spaced samples with these weights.
_WEIGHTS = [
    [(-1) ** (order - place) * math.comb(order, place) for place in range(order + 1)]
    for order in range(MAX_DEGREE + 2)
]


@dataclass(frozen=True)
class Law:
    """The law through `samples`, the populations from generation `start` on."""

    degree: int
    period: int
    start: int
    samples: tuple[int, ...]  # degree + 1 whole periods

    __module__ = "hashlife"

    def population(self, generation: int) -> int:
        """By Newton's forward differences, which keep to whole numbers."""
        periods, phase = divmod(generation - self.start, self.period)
        differences = self.samples[phase :: self.period]
        total, binomial = 0, 1
        for order in range(1, self.degree + 2):
            total += binomial * differences[0]
            binomial = binomial * (periods - order + 1) // order
            differences = tuple(later - earlier for earlier, later in pairwise(differences))
        return total

    def fits(self, start: int, populations: Sequence[int]) -> bool:
        return all(self.population(t) == count for t, count in enumerate(populations, start))

    @property
    def leading(self) -> Fraction:
        """The coefficient of the highest power of time, as a mean over the phases."""
        degree, period = self.degree, self.period
        total = sum(_difference(self.samples, phase, period, degree) for phase in range(period))
        return Fraction(total, math.factorial(degree) * period ** (degree + 1))


def _difference(samples: Sequence[int], place: int, stride: int, order: int) -> int:
    return sum(weight * samples[place + k * stride] for k, weight in enumerate(_WEIGHTS[order]))


def fit(start: int, samples: Sequence[int]) -> Law | None:
    """The law of least period that all the samples obey, with a whole period of them to spare."""
    # Most periods fail at the first sample. The low 64 bits of all of them rule out the others.
    low_bits = np.array([sample % 2**64 for sample in samples], np.uint64)
    for period in range(1, len(samples) // 2 + 1):
        check_cancelled()
        for degree in range(min(MAX_DEGREE + 1, len(samples) // period - 1)):
            needed = (degree + 1) * period
            if _difference(samples, 0, period, degree + 1):
                continue
            differences = low_bits
            for _ in range(degree + 1):
                differences = differences[period:] - differences[:-period]
            if differences.any():
                continue
            places = range(len(samples) - needed)
            if not any(_difference(samples, place, period, degree + 1) for place in places):
                return Law(degree, period, start, tuple(samples[:needed]))
    return None


@dataclass(frozen=True)
class Growth:
    """From generation `since`, the population is `leading` * t^`degree` plus lower terms.

    There is one polynomial for each phase of `period`, and `leading` is their mean.
    """

    degree: int
    period: int
    leading: Fraction
    since: int
    _law: Law = field(repr=False, compare=False)

    __module__ = "hashlife"

    def population(self, generation: Whole) -> int:
        """What the law gives for a generation, which is absolute."""
        whole = as_count(generation, "the generation")
        if whole < self.since:
            raise ValueError(
                f"the law holds from generation {abbreviated(self.since)}, "
                f"not at {abbreviated(whole)}"
            )
        return self._law.population(whole)

    def __str__(self) -> str:
        factor = "" if self.leading == 1 else f"{self.leading} "
        power = "t" if self.degree == 1 else f"t^{self.degree}"
        return (
            f"{factor}{power} plus lower terms, with period {self.period:,}, "
            f"from generation {abbreviated(self.since)}"
        )

    def _repr_html_(self) -> str:
        row = str(self.degree), f"{self.period:,}", str(self.leading), abbreviated(self.since)
        return Table(str(self), ("degree", "period", "leading", "since"), [row]).html()
