"""A pattern's cells at any generation, counted from its own."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import islice

from hashlife.engine.progress import check_cancelled
from hashlife.engine.tree import Tree
from hashlife.rules.rule import Rule


class Timeline:
    """Keeps the generations that `mark` was asked for, and works out the others from those."""

    def __init__(self, tree: Tree, rule: Rule, threads: int | None = None) -> None:
        self.rule, self._threads = rule, threads
        self._marks, self._trees = [0], [tree]

    def advance(self, tree: Tree, generations: int) -> Tree:
        return tree.advance(self.rule, generations, self._threads) if generations else tree

    def at(self, generation: int) -> Tree:
        place = bisect_right(self._marks, generation) - 1
        return self.advance(self._trees[place], generation - self._marks[place])

    def mark(self, generation: int) -> Tree:
        tree = self.at(generation)
        place = bisect_left(self._marks, generation)
        if self._marks[place : place + 1] != [generation]:
            self._marks.insert(place, generation)
            self._trees.insert(place, tree)
        return tree

    def steps(self, tree: Tree, stride: int = 1) -> Iterator[Tree]:
        """These cells, and what they become every `stride` generations."""
        while True:
            check_cancelled()  # the steps are too short for the core to do this
            yield tree
            tree = self.advance(tree, stride)

    def populations(self, tree: Tree, count: int) -> list[int]:
        return [later.population for later in islice(self.steps(tree), count)]

    def first(self, holds: Callable[[int, Tree], bool], end: int, start: int = 0) -> int:
        """Bisects for where, from `start` on, a fact begins to hold. It holds at `end`."""
        place = bisect_left(self._marks, end)
        while end > start:
            place -= 1
            low = max(self._marks[place], start)
            tree = self.at(low)
            if not holds(low, tree):
                break
            end = low
        else:
            return start
        while end - low > 1:
            stride = 1 << (end - low - 1).bit_length() - 1  # a power of two finds cached results
            later = self.advance(tree, stride)
            if holds(low + stride, later):
                end = low + stride
            else:
                low, tree = low + stride, later
        return end
