"""A pattern's cells at any generation, counted from its own."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from itertools import islice

from hashlife.base.geometry import enclosing, padded
from hashlife.step import Stepper
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree, level_for, union

_RECENT = 48  # generations kept besides the marked ones: about what one certificate looks at
_WAYPOINT = 1024


class Timeline:
    """Works out a generation from the nearest earlier one that it has kept."""

    def __init__(self, tree: Tree, stepper: Stepper) -> None:
        self.rule, self._stepper = stepper.rule, stepper
        self.marks = [0]
        self._marked = {0: tree}
        self._recent: dict[int, Tree] = {}  # oldest first

    def stepper(self, generation: int) -> Stepper:
        """The stepper for cells that are at this generation."""
        return self._stepper.after(generation)

    def at(self, generation: int) -> Tree:
        kept = self._marked | self._recent
        nearest = max(earlier for earlier in kept if earlier <= generation)
        if generation - nearest > 4 * _WAYPOINT and generation % _WAYPOINT:
            # Generations close to this one will be asked for next, earlier ones too.
            nearest = generation - generation % _WAYPOINT
            kept[nearest] = self.at(nearest)
        tree = self.stepper(nearest).advance(kept[nearest], generation - nearest)
        self._recent.pop(generation, None)
        self._recent[generation] = tree
        if len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        return tree

    def mark(self, generation: int) -> Tree:
        """The cells at a generation, which is then kept for good."""
        if generation not in self._marked:
            last = self.marks[bisect_left(self.marks, generation) - 1]
            # Marks are round numbers, and a jump between those finds the most cached results.
            self._marked[generation] = self.stepper(last).advance(
                self._marked[last], generation - last
            )
            insort(self.marks, generation)
        return self._marked[generation]

    def steps(self, start: int) -> Iterator[Tree]:
        """The cells at each generation from `start` on."""
        return self.stepper(start).steps(self.at(start))

    def populations(self, start: int, count: int) -> list[int]:
        """Of `count` consecutive generations."""
        return [tree.population for tree in islice(self.steps(start), count)]

    def populations_abreast(self, start: int, periods: int, recurrence: Recurrence) -> list[int]:
        """The populations for so many periods, quickly if most of the pattern has this recurrence.

        The generations a period apart are lined up in a row, too far apart to touch, and are run
        together. What they have in common is then the same nodes, and is worked out only once.
        That took the Cordership gun's law from 7.2 s to 1.2 s.
        """
        period, (dx, dy) = recurrence.period, recurrence.displacement
        copies = [self.at(start + n * period).shift(-n * dx, -n * dy) for n in range(periods)]
        room = padded(enclosing(copy.bounds for copy in copies), period)
        level = level_for(max(room.width, room.height))
        row = union(copy.shift((n << level) - room.x, -room.y) for n, copy in enumerate(copies))
        row = Tree(row.square(0, 0, level_for(periods << level)))  # so blocks lie on its grid
        steps = islice(self.stepper(start).steps(row), period)
        counts = [tree.count_blocks(0, 0, level, periods, 1)[0].tolist() for tree in steps]
        return [count for column in zip(*counts, strict=True) for count in column]

    def first(self, holds: Callable[[int, Tree], bool], end: int, start: int = 0) -> int:
        """Bisects for where, from `start` on, a fact begins to hold. It holds at `end`."""
        place = bisect_left(self.marks, end)
        while end > start:
            place -= 1
            low = max(self.marks[place], start)
            tree = self.at(low)
            if not holds(low, tree):
                break
            end = low
        else:
            return start
        while end - low > 1:
            stride = 1 << (end - low - 1).bit_length() - 1  # a power of two finds cached results
            later = self.stepper(low).advance(tree, stride)
            if holds(low + stride, later):
                end = low + stride
            else:
                low, tree = low + stride, later
        return end
