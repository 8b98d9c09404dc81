"""Cells that come back, and the pieces from which every search for a period is made.

`Stepper.find_recurrence` looks at every generation, so it suits short periods. For a long one,
`guess_periods` offers candidates cheaply, the caller verifies one by a jump, and `shortest` divides
it down to the least. `RepeatWatch` notices a repeat in a run that is being made anyway.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from hashlife.base.errors import LimitError
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_PERIOD_FACTOR
from hashlife.base.progress import check_cancelled
from hashlife.tree.tree import Tree

Vector = tuple[int, int]

_GUESSES_PER_MATCH = 2  # a view that seldom changes matches many earlier ones


@dataclass(frozen=True)
class Recurrence:
    """After `period` generations the cells are back, moved by `displacement`."""

    period: int
    displacement: Vector = (0, 0)

    @property
    def velocity(self) -> "Recurrence":
        """The same speed and direction, in lowest terms."""
        dx, dy = self.displacement
        divisor = math.gcd(dx, dy, self.period)
        return Recurrence(self.period // divisor, (dx // divisor, dy // divisor))

    def travel(self, generations: int) -> Vector:
        """How far this velocity goes in so many generations, rounded down."""
        dx, dy = self.displacement
        return dx * generations // self.period, dy * generations // self.period

    def with_period(self, period: int) -> "Recurrence":
        """The same velocity over another period, which must give whole cells."""
        return Recurrence(period, self.travel(period))


class RepeatWatch:
    """Brent's method: compares each look with a saved one, which is renewed as the looks double.

    `compare` takes earlier cells, later cells and the generations between them.
    """

    def __init__(self, compare: Callable[[Tree, Tree, int], Recurrence | None]) -> None:
        self._compare, self._looks = compare, 0
        self._saved: Tree | None = None
        self.saved_at = 0

    def look(self, tree: Tree, generation: int) -> Recurrence | None:
        """How the cells have come back since `saved_at`, if they have. Then it starts afresh."""
        elapsed = generation - self.saved_at
        if self._saved is not None and (found := self._compare(self._saved, tree, elapsed)):
            self._saved, self._looks = None, 0
            return found
        self._looks += 1
        if self._looks.bit_count() == 1:
            self._saved, self.saved_at = tree, generation
        return None


def displacement_between(earlier: Tree, later: Tree) -> Vector | None:
    """The shift that turns the earlier cells into the later, if there is one."""
    first, second = earlier.bounds, later.bounds
    if first[2:] != second[2:] or earlier.shape != later.shape:
        return None
    return second.x - first.x, second.y - first.y


def guess_periods(
    tree: Tree,
    advance: Callable[[Tree, int], Tree],
    view: Callable[[int, Tree], Hashable | None],
    max_period: int,
    unit: int = 1,
) -> Iterator[int]:
    """Multiples of `unit` after which some view of the cells was seen to be the same.

    `view` takes the generations gone by and the cells then. It can return None to end the search.

    This is the baby-step giant-step method. Remember the views after 0 to n - 1 units, then jump n
    units at a time and look each view up. So 2n views cover every period up to n^2.
    """
    most = max_period // unit
    first = view(0, tree)
    stride = 1 << most.bit_length() // 2
    baby_steps = range(unit, stride * unit, unit)
    giant_steps = range(stride * unit, (most + stride) * unit, stride * unit)
    seen = {first: [0]}
    for steps in baby_steps, giant_steps:
        later = tree
        for elapsed in steps:
            check_cancelled()
            later = advance(later, steps.step)
            if (key := view(elapsed, later)) is None:
                return
            if steps is giant_steps:
                yield from (
                    elapsed - then for then in seen.get(key, [])[: -_GUESSES_PER_MATCH - 1 : -1]
                )
            else:
                seen.setdefault(key, []).append(elapsed)
                if key == first:
                    yield elapsed


def shortest(recurrence: Recurrence, holds: Callable[[Recurrence], bool]) -> Recurrence:
    """The least period that holds, given one that does. The least divides every other."""
    for prime in prime_factors(recurrence.period // recurrence.velocity.period):
        if holds(shorter := recurrence.with_period(recurrence.period // prime)):
            recurrence = shorter
        elif prime > MAX_PERIOD_FACTOR**2:
            raise LimitError(
                f"it repeats after {abbreviated(recurrence.period)} generations, but that has "
                f"factors past the limit of {MAX_PERIOD_FACTOR:,}, so its least period is unknown"
            )
    return recurrence


def prime_factors(number: int) -> Iterator[int]:
    """With repeats, by trial division. The last may be composite if it is past the limit squared.

    >>> list(prime_factors(9960))
    [2, 2, 2, 3, 5, 83]
    """
    factor = 2
    while factor * factor <= number and factor <= MAX_PERIOD_FACTOR:
        if number % factor:
            factor += 1
        else:
            number //= factor
            yield factor
    if number > 1:
        yield number
