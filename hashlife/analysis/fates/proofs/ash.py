"""The proof that a pattern has died, repeats as a whole, or has settled into ash and ships.

The certificate splits a generation into parts. Each part, run alone, must come back to itself.
Parts that are over two cells apart can't affect each other, so it only remains to find the
generations in which two parts may come closer than that, however far ahead, and to run those.
"""

import heapq
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, count
from typing import NamedTuple

from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.geometry import Box, padded
from hashlife.base.limits import MAX_NEAR_MISS
from hashlife.base.progress import check_cancelled
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree, union

REACH = 2  # cells farther apart than this have no neighbour in common

_PHASES_SAMPLED = 256  # the most phases of a part that go into its footprint, or are cached
_SMALL_BOX = 8  # if two boxes this small may touch, running them is quicker than splitting them


class Part:
    """Cells at some generation, and the claim that alone they have this recurrence."""

    def __init__(
        self, timeline: Timeline, generation: int, cells: Tree, recurrence: Recurrence
    ) -> None:
        self.generation, self.cells, self.recurrence = generation, cells, recurrence
        self._stepper, self._phases = timeline.stepper(generation), {0: cells}

    @cached_property
    def recurs(self) -> bool:
        if (period := self.recurrence.period) < 1:
            return False
        later = self._stepper.advance(self.cells, period)
        return self._stepper.recurrence_between(self.cells, later, period) == self.recurrence

    def at(self, generation: int) -> Tree:
        """Its cells at any generation, as if it had always been repeating."""
        elapsed = generation - self.generation
        phase = elapsed % self.recurrence.period
        if phase not in self._phases:
            if len(self._phases) > _PHASES_SAMPLED:
                self._phases = {0: self.cells, **dict([self._phases.popitem()])}
            known = max(earlier for earlier in self._phases if earlier < phase)
            self._phases[phase] = self._stepper.after(known).advance(
                self._phases[known], phase - known
            )
        return self._phases[phase].shift(*self.recurrence.travel(elapsed - phase))

    @cached_property
    def footprint(self) -> "_Footprint":
        """Every cell that it covers in a period, as seen by someone who moves along with it."""
        period = self.recurrence.period
        step = -(-period // _PHASES_SAMPLED)
        phases = []
        for phase in range(0, period, step):
            dx, dy = self.recurrence.travel(phase)
            phases.append(self.at(self.generation + phase).shift(-dx, -dy))
        # Between two sampled phases, the part and the observer may each move at the speed of light,
        # which the margin allows for. One more cell covers the rounding in `travel`.
        return _Footprint(union(phases), 2 * (step - 1) + any(self.recurrence.displacement))


class Ash(NamedTuple):
    """The claim that from `generation` on, the pattern is these parts, each running as if alone."""

    generation: int
    parts: tuple[Part, ...]

    def matches(self, generation: int, tree: Tree) -> bool:
        """Whether these cells are just the parts at that generation, and no two parts overlap."""
        parts = [part.at(generation) for part in self.parts]
        if len(parts) == 1:
            return tree == parts[0]
        if tree.population != sum(part.population for part in parts):
            return False
        for part in parts:
            tree -= part
        return not tree


def check_ash(timeline: Timeline, ash: Ash) -> float:
    """The generation up to which the claim is proved. Several parts need a rule of range 1."""
    start, parts = ash
    if not all(part.recurs for part in parts) or not ash.matches(start, timeline.at(start)):
        return start
    if not parts and timeline.at(start + 1):  # some rules turn empty space on
        return start
    checked, allowance = start, MAX_NEAR_MISS
    for first, stop in _near_misses(parts, start):
        if stop == FOREVER:
            return max(first, checked)
        for generation in range(max(first, checked), int(stop)):
            check_cancelled()
            together = union(part.at(generation) for part in parts)
            allowance -= 1
            later = timeline.stepper(generation).advance(together, 1)
            if allowance < 0 or not ash.matches(generation + 1, later):
                return generation
        checked = max(checked, int(stop))
    return FOREVER


class _Footprint:
    """A box, with a margin, round some of the cells that a part covers. It can be split in two."""

    def __init__(self, cells: Tree, margin: int) -> None:
        self._cells, self._margin = cells, margin
        self.size = max(cells.bounds.width, cells.bounds.height)
        self.box = padded(cells.bounds, margin)

    @cached_property
    def halves(self) -> tuple["_Footprint", "_Footprint"]:
        x, y, width, height = self._cells.bounds
        half = Box(x, y, width // 2, height) if width > height else Box(x, y, width, height // 2)
        first = self._cells.crop(half)
        return _Footprint(first, self._margin), _Footprint(self._cells - first, self._margin)


def _near_misses(parts: tuple[Part, ...], start: int) -> Iterator[tuple[int, float]]:
    """The spans of generations in which two parts may be within reach, earliest first.

    Each is its first generation and the one after its last. We start with one box round each part,
    and wherever two boxes would touch, we halve the larger to see if the cells inside really do.
    """
    queue: list[tuple[int, int, float, Part, _Footprint, Part, _Footprint]] = []
    newest_first = count(0, -1)

    def consider(one: Part, ours: _Footprint, other: Part, theirs: _Footprint) -> None:
        first, stop = _passing(one, ours.box, other, theirs.box, start)
        if first < stop:
            heapq.heappush(queue, (first, next(newest_first), stop, one, ours, other, theirs))

    for one, other in combinations(parts, 2):
        consider(one, one.footprint, other, other.footprint)
    for _ in range(MAX_NEAR_MISS):
        if not queue:
            return
        check_cancelled()
        first, _, stop, one, ours, other, theirs = heapq.heappop(queue)
        if ours.size < theirs.size:
            one, ours, other, theirs = other, theirs, one, ours
        if ours.size <= (1 if stop == FOREVER else _SMALL_BOX):
            yield first, stop
        else:
            for half in ours.halves:
                consider(one, half, other, theirs)
    if queue:
        yield queue[0][0], FOREVER


def _passing(one: Part, ours: Box, other: Part, theirs: Box, start: int) -> tuple[int, float]:
    """When, from `start` on, two boxes that move with their parts are within reach."""
    first, stop = start, FOREVER
    p, q = one.recurrence.period, other.recurrence.period
    for axis in 0, 1:
        # Lengths are multiplied by p * q, to keep the speeds whole.
        u, v = one.recurrence.displacement[axis] * q, other.recurrence.displacement[axis] * p
        apart_at_zero = (
            (theirs[axis] - ours[axis]) * p * q + u * one.generation - v * other.generation
        )
        # At generation t, their low edge is `apart_at_zero + (v - u) * t` past our low edge. The
        # boxes are within reach while that is less than our length plus the reach, and the same
        # holds with the two boxes swapped.
        for sign, length in (1, ours[axis + 2]), (-1, theirs[axis + 2]):
            rate, room = sign * (v - u), (length - 1 + REACH) * p * q - sign * apart_at_zero
            if rate > 0:
                stop = min(stop, room // rate + 1)
            elif rate < 0:
                first = max(first, -(room // -rate))
            elif room < 0:
                return start, start
    return first, stop
