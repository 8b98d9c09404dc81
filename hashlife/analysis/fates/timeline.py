"""A pattern's cells at any generation, counted from its own."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator
from itertools import islice

from hashlife.base.geometry import enclosing, padded
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.step import Stepper, stepper_for
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree, level_for, union

_RECENT = 48  # generations that are cached: about as many as one certificate looks at
_ROUND = 1024  # a long jump also caches the last multiple of this before its goal


class Timeline:
    """Works out a generation from the nearest earlier one that it has at hand.

    `origin` is the pattern's own generation. `kept` lists the generations that are held for good.
    """

    def __init__(self, pattern: Pattern, threads: int | None = None) -> None:
        self.rule, self.origin = pattern.rule, pattern.generation
        self._stepper = stepper_for(self.rule, self.origin, threads)
        self.kept = [0]
        self._kept = {0: pattern._tree}
        self._recent: dict[int, Tree] = {}  # oldest first

    def pattern_of(self, cells: Tree, generation: int = 0) -> Pattern:
        """Some of the cells at a generation, as a `Pattern`."""
        return from_tree(cells, self.rule, self.origin + generation)

    def free_sides(self, cells: Tree) -> tuple[int, int]:
        """The width and height of the cells' box, with 0 for a side that a grid bounds.

        A glider on the seam of a tube has a box as tall as the tube, and yet it hasn't spread.
        """
        can_move = self._stepper.can_move
        return cells.bounds.width * can_move((1, 0)), cells.bounds.height * can_move((0, 1))

    def stepper(self, generation: int) -> Stepper:
        """The stepper for cells that are at this generation."""
        return self._stepper.after(generation)

    def at(self, generation: int) -> Tree:
        at_hand = self._kept | self._recent
        nearest = max(earlier for earlier in at_hand if earlier <= generation)
        if generation - nearest > 4 * _ROUND and generation % _ROUND:
            # Generations just before this one are often asked for next, so leave one nearby.
            nearest = generation - generation % _ROUND
            at_hand[nearest] = self.at(nearest)
        tree = self.stepper(nearest).advance(at_hand[nearest], generation - nearest)
        self._recent.pop(generation, None)
        self._recent[generation] = tree
        if len(self._recent) > _RECENT:
            del self._recent[next(iter(self._recent))]
        return tree

    def keep(self, generation: int) -> Tree:
        """The cells at a generation, which is then held for good."""
        if generation not in self._kept:
            # Kept generations are a round number apart, and such jumps reuse the most results.
            last = self.kept[bisect_left(self.kept, generation) - 1]
            self._kept[generation] = self.stepper(last).advance(self._kept[last], generation - last)
            insort(self.kept, generation)
        return self._kept[generation]

    def steps(self, start: int) -> Iterator[Tree]:
        """The cells at each generation from `start` on."""
        return self.stepper(start).steps(self.at(start))

    def populations(self, start: int, count: int) -> list[int]:
        """The populations of `count` consecutive generations."""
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
        row = Tree(row.square(0, 0, level_for(periods << level)))  # each copy is one node
        steps = islice(self.stepper(start).steps(row), period)
        counts = [tree.count_blocks(0, 0, level, periods, 1)[0].tolist() for tree in steps]
        return [count for column in zip(*counts, strict=True) for count in column]

    def first(self, holds: Callable[[int, Tree], bool], end: int, start: int = 0) -> int:
        """The generation, from `start` on, at which a fact that holds at `end` begins to hold.

        This is a bisection, so it can step over a short spell in which the fact fails.
        """
        place = bisect_left(self.kept, end)
        while end > start:
            place -= 1
            low = max(self.kept[place], start)
            tree = self.at(low)
            if not holds(low, tree):
                break
            end = low
        else:
            return start
        while end - low > 1:
            stride = 1 << (end - low - 1).bit_length() - 1  # a power of two reuses cached results
            later = self.stepper(low).advance(tree, stride)
            if holds(low + stride, later):
                end = low + stride
            else:
                low, tree = low + stride, later
        return end
