"""Population laws: a polynomial in time for each phase of a period."""

import math
from collections.abc import Sequence
from dataclasses import field, replace
from fractions import Fraction
from operator import sub
from typing import NamedTuple

from hashlife.analysis.tables import Table, result_class
from hashlife.base.integers import IntLike, abbreviated, as_count, digits
from hashlife.base.progress import check_cancelled
from hashlife.pattern.pattern import Pattern
from hashlife.step.recurrence import Recurrence, shortest

MAX_DEGREE = 2  # a pattern's area grows no faster than the square of time


@result_class()
class Law:
    """The law that passes through `samples`, which are the populations from generation `start`."""

    degree: int
    period: int
    start: int
    samples: tuple[int, ...]  # degree + 1 whole periods

    def population(self, generation: int) -> int:
        """The law's value, by Newton's forward differences, which need only whole numbers."""
        periods, phase = divmod(generation - self.start, self.period)
        row: Sequence[int] = self.samples[phase :: self.period]
        total, binomial = row[0], 1
        for order in range(1, self.degree + 1):
            row = differences(row, 1)
            binomial = binomial * (periods - order + 1) // order
            total += binomial * row[0]
        return total

    def as_growth(self, since: int, origin: int) -> "Growth":
        """The public form of a law whose generations count from `origin`."""
        absolute = replace(self, start=origin + self.start)
        return Growth(self.degree, self.period, self.leading, origin + since, absolute)

    @property
    def leading(self) -> Fraction:
        """The coefficient of the highest power of time, as a mean over the phases."""
        degree, period = self.degree, self.period
        total = sum(differences(self.samples, period, degree))
        return Fraction(total, math.factorial(degree) * period ** (degree + 1))


@result_class()
class LongLaw:
    """A law whose period is too long to tabulate. It gets the samples that it needs by jumps."""

    degree: int
    period: int
    leading: Fraction
    pattern: Pattern

    def population(self, generation: int) -> int:
        periods, phase = divmod(generation - self.pattern.generation, self.period)
        times = range(phase, phase + min(periods + 1, self.degree + 1) * self.period, self.period)
        samples = tuple(self.pattern.advance(time).population for time in times)
        return Law(len(samples) - 1, 1, 0, samples).population(periods)


class Stretch(NamedTuple):
    """Generations, from `start` to before `stop`, in which a population is proved to obey a law.

    The law has this period, and at most this degree. `law` is None until it has been worked out.
    """

    start: int
    stop: float
    degree: int
    period: int
    law: Law | None = None

    @property
    def samples_needed(self) -> int:
        """How many consecutive populations determine the law."""
        return (self.degree + 1) * self.period


def differences(samples: Sequence[int], stride: int, order: int = 1) -> Sequence[int]:
    """Each sample less the one `stride` before it, and the same again, `order` times in all.

    >>> differences([0, 1, 4, 9, 16], 1, 2)
    [2, 2, 2]
    """
    for _ in range(order):
        samples = list(map(sub, samples[stride:], samples))
    return samples


def law_of(start: int, samples: Sequence[int], periods: Sequence[int]) -> Law:
    """The simplest law of a sequence whose differences across all these periods are zero.

    There are as many samples as the periods add up to, and they determine the whole sequence.
    """
    common = math.lcm(*periods)
    rows = [samples]
    for period in periods[:-1]:
        rows.append(differences(rows[-1], period))
    length = (MAX_DEGREE + 1) * common
    sequence = [0] * length
    for period, row in zip(reversed(periods), reversed(rows), strict=True):
        check_cancelled()
        steps, sequence = sequence, list(row[:period])
        for step in steps[: length - period]:
            sequence.append(sequence[-period] + step)
    degree = max(
        (k for k in range(1, MAX_DEGREE + 1) if any(differences(sequence, common, k))), default=0
    )

    def is_period(shorter: Recurrence) -> bool:
        return not any(differences(sequence[: (degree + 1) * common], shorter.period, degree + 1))

    least = shortest(Recurrence(common), is_period).period
    return Law(degree, least, start, tuple(sequence[: (degree + 1) * least]))


@result_class()
class Growth:
    """From generation `since`, the population is `leading` * t^`degree` plus lower terms.

    There is one polynomial for each phase of `period`, and `leading` is their mean.
    `upper_bounds` names those of `"period"` and `"since"` that may not be the least.
    `checked_to` is `None` if the law is proved, and else the last generation that was checked.
    """

    degree: int
    period: int
    leading: Fraction
    since: int
    _law: Law | LongLaw = field(repr=False, compare=False)
    upper_bounds: tuple[str, ...] = ()
    checked_to: int | None = None

    def __repr__(self) -> str:
        bounds = f", upper_bounds={self.upper_bounds}" if self.upper_bounds else ""
        checked = f", checked_to={digits(self.checked_to)}" if self.checked_to else ""
        return (
            f"Growth(degree={self.degree}, period={self.period}, leading={self.leading!r}, "
            f"since={digits(self.since)}{bounds}{checked})"
        )

    def population(self, generation: IntLike, extrapolate: bool = False) -> int:
        """What the law gives for a generation, which is absolute.

        A law that is not proved may fail after `checked_to`, so it refuses such a generation unless
        `extrapolate` is true.
        """
        time = as_count(generation, "the generation")
        if time < self.since:
            raise ValueError(
                f"the law holds from generation {abbreviated(self.since)}, "
                f"not at {abbreviated(time)}"
            )
        if self.checked_to is not None and time > self.checked_to and not extrapolate:
            raise ValueError(
                f"the law is not proved, and was checked only to generation "
                f"{abbreviated(self.checked_to)}; advance the pattern for its true population at "
                f"{abbreviated(time)}, or pass extrapolate=True for what the law would give"
            )
        return self._law.population(time)

    def _leading_term(self) -> str:
        factor = "" if self.leading == 1 else f"{self.leading} "
        return factor + ("t" if self.degree == 1 else f"t^{self.degree}")

    def _start(self) -> str:
        doubt = " or earlier" if "since" in self.upper_bounds else ""
        return f"generation {abbreviated(self.since)}{doubt}"

    def __str__(self) -> str:
        doubt = " or a divisor of it" if "period" in self.upper_bounds else ""
        return (
            f"{self._leading_term()} plus lower terms, with period {self.period:,}{doubt}, "
            f"from {self._start()}"
        )

    def _repr_html_(self) -> str:
        row = str(self.degree), f"{self.period:,}", str(self.leading), abbreviated(self.since)
        return Table(str(self), ("degree", "period", "leading", "since"), [row]).html()
