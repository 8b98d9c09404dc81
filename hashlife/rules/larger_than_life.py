"""Larger than Life: a cell counts the live cells within a range, which may be hundreds of cells."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from hashlife.base.geometry import ORIENTATIONS
from hashlife.base.limits import MAX_RANGE, MAX_STATES
from hashlife.rules.colors import BACKGROUND, RED, YELLOW, gradient
from hashlife.rules.family import Color, Family, fact
from hashlife.rules.notation import SpellingError

Intervals = tuple[tuple[int, int], ...]  # each has its first count and its last; sorted and apart

_PAIR = r"([0-9]+)(?:\.\.|-)([0-9]+)"
_COUNTS = r"(?:[0-9]+(?:(?:\.\.|-)[0-9]+)?(?:,|$))*+"
_LETTERED = f"r([0-9]+),(?:c([0-9]+),)?(?:m([01]),)?s({_COUNTS}),?b({_COUNTS}),?(?:n(.+))?"
_FIVE_NUMBERS = "()" + ",".join(["([0-9]+)"] * 5)
_CATAGOLUE = "(?:g([0-9]+))?r([0-9]+)b([0-9]+)t([0-9]+)s([0-9]+)t([0-9]+)"


@dataclass(frozen=True)
class LargerThanLife(Family):
    """`births` and `survivals` are counts of live cells, the centre among them.

    `shape` is M for the square, N for the diamond and C for the disc. States above 1 are dying, as
    in Generations.
    """

    radius: int
    states: int
    shape: str
    births: Intervals
    survivals: Intervals

    def __str__(self) -> str:
        """The older spelling where every version of Golly runs it alike, and else HROT's.

        Golly 5 refuses the older one if nothing survives, and misreads it under B0.
        """
        if len(self.births) == len(self.survivals) == 1 and not self.has_b0:
            return self.older_spelling
        survivals, births = (
            ",".join(str(first) if first == last else f"{first}-{last}" for first, last in counts)
            for counts in (_moved(self.survivals, -1), self.births)
        )
        shape = "" if self.shape == "M" else f",N{self.shape}"
        return f"R{self.radius},C{self.states},S{survivals},B{births}{shape}"

    @property
    def older_spelling(self) -> str:
        """The spelling with `M1`, which has room for only the first interval of each list."""
        survivals, births = (
            "{}..{}".format(*counts[0]) for counts in (self.survivals or [(0, 0)], self.births)
        )
        states = self.states if self.states > 2 else 0
        return f"R{self.radius},C{states},M1,S{survivals},B{births},N{self.shape}"

    @fact
    def range(self) -> int:
        return self.radius

    @cached_property
    def half_widths(self) -> tuple[int, ...]:
        """How far the neighbourhood reaches to each side, in each row from the top."""
        return _half_widths(self.radius, self.shape)

    @property
    def size(self) -> int:
        """The cells of the neighbourhood, with its centre."""
        return sum(2 * half + 1 for half in self.half_widths)

    @property
    def _born_from_nothing(self) -> bool:
        return bool(self.births) and self.births[0][0] == 0

    @fact
    def fills_empty_space(self) -> bool:
        return self._born_from_nothing and self.states > 2

    @fact
    def has_b0(self) -> bool:
        return self._born_from_nothing and self.states == 2

    @fact
    def strobes(self) -> bool:
        return self.has_b0 and not (self.survivals and self.survivals[-1][1] == self.size)

    @property
    def turns(self) -> tuple[tuple[Intervals, Intervals], ...]:
        """The births and survivals of the stored cells, as for `TwoState.turns`."""
        if not self.has_b0:
            return ((self.births, self.survivals),)
        size = self.size
        births, survivals = (
            _tidied((size - last, size - first) for first, last in counts)
            for counts in (self.survivals, self.births)
        )
        if self.strobes:
            return (_others(self.births, size), _others(self.survivals, size)), (births, survivals)
        return ((_others(births, size), _others(survivals, size)),)

    @property
    def symmetries(self) -> tuple[str, ...]:
        return tuple(ORIENTATIONS)

    @fact
    def colors(self) -> tuple[Color, ...] | None:
        return (BACKGROUND, *gradient(YELLOW, RED, self.states - 1)) if self.states > 2 else None


def parse(text: str) -> LargerThanLife | None:
    """The rule that a text in one of these spellings is, or None for any other text.

    >>> spellings = "R5,C0,M1,S34..58,B34..45,NM", "R5,C2,S33-57,B34-45", "5,34,45,34,58"
    >>> {str(parse(text)) for text in (*spellings, "r5b34t45s34t58")}
    {'R5,C0,M1,S34..58,B34..45,NM'}
    """
    lower = text.lower()
    if match := re.fullmatch(_FIVE_NUMBERS, lower) or re.fullmatch(_CATAGOLUE, lower):
        states, radius, middle, shape = match[1], match[2], "1", "m"
        births, survivals = f"{match[3]}-{match[4]}", f"{match[5]}-{match[6]}"
    elif match := re.fullmatch(_LETTERED, lower):
        radius, states, middle, survivals, births, shape = match.groups()
    elif re.match("r[0-9]+,", lower):
        raise SpellingError("Larger than Life is written as in R5,C0,M1,S34..58,B34..45,NM")
    else:
        return None
    shape = (shape or "m").upper()
    if not 1 <= int(radius) <= MAX_RANGE:
        raise SpellingError(f"the range is from 1 to {MAX_RANGE}, not {radius}")
    if int(states or 0) > MAX_STATES:
        raise SpellingError(f"the limit is {MAX_STATES} states, not {states}")
    if shape not in ("M", "N", "C"):
        raise SpellingError(f"the neighbourhood N{shape[0]} is not supported, only NM, NN and NC")
    size = sum(2 * half + 1 for half in _half_widths(int(radius), shape))
    with_centre = _moved(_parse_counts(survivals, size), 0 if middle == "1" else 1)
    return LargerThanLife(
        int(radius),
        max(int(states or 0), 2),
        shape,
        _tidied((first, min(last, size - 1)) for first, last in _parse_counts(births, size)),
        _tidied((max(first, 1), min(last, size)) for first, last in with_centre),
    )


def _half_widths(radius: int, shape: str) -> tuple[int, ...]:
    rows = range(-radius, radius + 1)
    if shape == "C":
        return tuple(math.isqrt(radius * radius + radius - y * y) for y in rows)
    return tuple(radius - abs(y) if shape == "N" else radius for y in rows)


def _parse_counts(text: str, size: int) -> Intervals:
    intervals = []
    for item in filter(None, text.split(",")):
        first, last = map(int, pair.groups() if (pair := re.fullmatch(_PAIR, item)) else [item] * 2)
        if first > last:
            raise SpellingError(f"the counts {item} run backward")
        if last > size:
            raise SpellingError(f"the neighbourhood has {size} cells, so no count is {last}")
        intervals.append((first, last))
    return tuple(intervals)


def _moved(counts: Intervals, by: int) -> Intervals:
    return tuple((first + by, last + by) for first, last in counts)


def _tidied(counts: Iterable[tuple[int, int]]) -> Intervals:
    """Sorted, with empty intervals dropped and those that touch merged."""
    merged: list[tuple[int, int]] = []
    for first, last in sorted(pair for pair in counts if pair[0] <= pair[1]):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return tuple(merged)


def _others(counts: Intervals, size: int) -> Intervals:
    """The counts from 0 to `size` that are not among these."""
    firsts = [0, *(last + 1 for _, last in counts)]
    return _tidied(zip(firsts, [*(first - 1 for first, _ in counts), size], strict=True))
