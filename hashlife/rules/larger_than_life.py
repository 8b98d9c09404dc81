"""Larger than Life: a cell counts the live cells within a range, which may be hundreds of cells."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from hashlife.base.limits import MAX_RANGE, MAX_STATES
from hashlife.rules import weights
from hashlife.rules.colors import BACKGROUND, RED, YELLOW, gradient
from hashlife.rules.family import Color, Family, fact
from hashlife.rules.notation import SpellingError
from hashlife.rules.weights import Neighbourhood

Intervals = tuple[tuple[int, int], ...]  # each has its first count and its last; sorted and apart

_PAIR = r"([0-9]+)(?:\.\.|-)([0-9]+)"
_COUNTS = r"(?:[0-9]+(?:(?:\.\.|-)[0-9]+)?(?:,|$))*+"
_LETTERED = f"r([0-9]+),(?:c([0-9]+),)?(?:m([01]),)?s({_COUNTS}),?b({_COUNTS}),?(?:n(.+))?"
_FIVE_NUMBERS = "()" + ",".join(["([0-9]+)"] * 5)
_CATAGOLUE = "(?:g([0-9]+))?r([0-9]+)b([0-9]+)t([0-9]+)s([0-9]+)t([0-9]+)"
_CATAGOLUE_HEXADECIMAL = "(?:g([0-9]+))?r([0-9]+)b([0-9a-f]+)s([0-9a-f]+)(z?)"


@dataclass(frozen=True)
class LargerThanLife(Family):
    """`births` and `survivals` are counts in the neighbourhood, which includes the cell itself.

    States above 1 are dying, as in Generations.
    """

    neighbourhood: Neighbourhood
    states: int
    births: Intervals
    survivals: Intervals

    def __str__(self) -> str:
        """The older spelling where every version of Golly runs it alike, and else HROT's.

        Golly 5 refuses the older one if nothing survives, and misreads it under B0.
        """
        if self.fits_older_spelling and self.survivals and not self.has_b0:
            return self.older_spelling
        own_count = 0 if self.neighbourhood.is_weighted else 1
        survivals, births = (
            ",".join(str(first) if first == last else f"{first}-{last}" for first, last in counts)
            for counts in (_moved(self.survivals, -own_count), self.births)
        )
        shape = "" if self.neighbourhood.letter == "M" else f",N{self.neighbourhood}"
        return f"R{self.range},C{self.states},S{survivals},B{births}{shape}"

    @property
    def fits_older_spelling(self) -> bool:
        return self.neighbourhood.letter in "MNC" and len(self.survivals) <= len(self.births) == 1

    @property
    def older_spelling(self) -> str:
        """The spelling with `M1`, which has one interval of births and one of survivals."""
        survivals, births = (
            "{}..{}".format(*counts[0]) for counts in (self.survivals or [(0, 0)], self.births)
        )
        states = self.states if self.states > 2 else 0
        return f"R{self.range},C{states},M1,S{survivals},B{births},N{self.neighbourhood}"

    @fact
    def range(self) -> int:
        return self.neighbourhood.radius

    @property
    def size(self) -> int:
        """The greatest count. Under B0, that is the count where every cell is alive."""
        return self.neighbourhood.extremes[1]

    @fact
    def has_b0(self) -> bool:
        return self.states == 2 and _holds(self.births, 0)

    @fact
    def fills_empty_space(self) -> bool:
        return _holds(self.births, self.neighbourhood.count_in_empty_space) and not self.has_b0

    @fact
    def strobes(self) -> bool:
        return self.has_b0 and not _holds(self.survivals, self.size)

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
        return self.neighbourhood.symmetries

    @fact
    def colors(self) -> tuple[Color, ...] | None:
        return (BACKGROUND, *gradient(YELLOW, RED, self.states - 1)) if self.states > 2 else None

    @fact
    def has_dying_states(self) -> bool:
        return self.states > 2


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
    elif match := re.fullmatch(_CATAGOLUE_HEXADECIMAL, lower):
        states, radius, middle, shape = match[1], match[2], "0", "m"
        births, survivals = (_counts_in_bits(match[half], int(radius)) for half in (3, 4))
        survivals += ",0" if match[5] else ""
    elif match := re.fullmatch(_LETTERED, lower):
        radius, states, middle, survivals, births, shape = match.groups()
    elif re.match("r[0-9]+,", lower):
        raise SpellingError("Larger than Life is written as in R5,C0,M1,S34..58,B34..45,NM")
    else:
        return None
    if not 1 <= int(radius) <= MAX_RANGE:
        raise SpellingError(f"the range is from 1 to {MAX_RANGE}, not {radius}")
    if int(states or 0) > MAX_STATES:
        raise SpellingError(f"the limit is {MAX_STATES} states, not {states}")
    state_count = max(int(states or 0), 2)
    neighbourhood = weights.parse(shape or "m", int(radius), state_count)
    return _rule_of(neighbourhood, state_count, births, survivals, middle == "1")


def _rule_of(
    neighbourhood: Neighbourhood, states: int, births: str, survivals: str, m1: bool
) -> LargerThanLife:
    least, most = neighbourhood.extremes
    own_count = 0 if neighbourhood.is_weighted else 1
    # M1 says that the written survivals count 1 for the cell itself. Golly ignores it under W.
    # Under G, it takes that 1 to be on top of the cell's own weight.
    written_own_count = int(m1 and neighbourhood.letter != "W")
    limit = most + max(written_own_count - own_count, 0)
    born = _parse_counts(births, limit)
    surviving = _moved(_parse_counts(survivals, limit), own_count - written_own_count)
    rule = LargerThanLife(
        neighbourhood,
        states,
        _tidied((first, min(last, most - own_count)) for first, last in born),
        _tidied((max(first, own_count), min(last, most)) for first, last in surviving),
    )
    if rule.has_b0 and (least < 0 or neighbourhood.state_weights):
        raise SpellingError(
            "B0 is not supported with negative weights or state weights, "
            "where Golly doesn't run the rule as it is written"
        )
    return rule


def _counts_in_bits(digits: str, radius: int) -> str:
    """The list of counts that a hexadecimal number gives. Its lowest bit is for the count 1."""
    if len(digits) != (wanted := radius * (radius + 1)):
        raise SpellingError(f"at this range, b and s each take {wanted} digits, not {len(digits)}")
    bits = reversed(f"{int(digits, 16):b}")
    return ",".join(str(count) for count, bit in enumerate(bits, 1) if bit == "1")


def _parse_counts(text: str, size: int) -> Intervals:
    intervals = []
    for item in filter(None, text.split(",")):
        first, last = map(int, pair.groups() if (pair := re.fullmatch(_PAIR, item)) else [item] * 2)
        if first > last:
            raise SpellingError(f"the counts {item} run backward")
        if last > size:
            raise SpellingError(f"the greatest count in this neighbourhood is {size}, not {last}")
        intervals.append((first, last))
    return tuple(intervals)


def _holds(counts: Intervals, count: int) -> bool:
    return any(first <= count <= last for first, last in counts)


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
