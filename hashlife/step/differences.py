"""The generations at which a pattern differs from some expected cells, within a mask.

A *mask* is a set of places, and only the cells in those places are compared. Each of `when`'s
questions about a place has this form:

- A region is occupied when its cells differ from no cells at all.
- A region has changed when its cells differ from those that it had at the start.
- A pattern shows when the cells do not differ from that pattern. Here the mask is the pattern's
  cells and the cells that touch them.

probe.py explains the method, and the words tile, core, cone and target.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hashlife import _core
from hashlife.base.geometry import Box, padded
from hashlife.base.progress import report_done
from hashlife.step.grid_strides import Strides
from hashlife.step.memory import Memory
from hashlife.step.probe import Cone, Probe
from hashlife.step.recurrence import Recurrence, RepeatWatch
from hashlife.step.stepper import Stepper
from hashlife.tree.states import mask_patches, patches_of
from hashlife.tree.tree import EMPTY, Node, Tree, filled

# The smallest cones span 2^6 generations, and we compare their cells at each one in turn.
_LOOKED_LOG2 = 6
# From this range up, a pattern can grow so fast that to look those 64 generations ahead may cost
# thousands of times what the answer needs. So the first 64 are stepped one by one.
_LONG_RANGE = 8

_Target = tuple[Node, Node]  # the mask and the expected bits, each as large as a core


class Stretch(NamedTuple):
    """A set of generations, as the x of each cell in `row`.

    The row stands for `times` copies of itself, each `period` generations after the last.
    """

    row: Tree
    times: int = 1
    period: int = 0


class DifferenceProbe(Probe[_Target]):
    """Finds when the bits under a mask differ from the expected bits, on the unbounded plane."""

    def __init__(self, base_case: _core.Rule, memory: Memory) -> None:
        base_level, base_step_log2 = _core.base_of(base_case)
        super().__init__(
            base_case, memory, base_level - base_step_log2 + _LOOKED_LOG2 + 1, _LOOKED_LOG2
        )

    def differences(
        self, bits: Tree, mask: Tree, expected: Tree, length: int, is_lazy: bool
    ) -> Iterator[tuple[Tree, Box]]:
        """The generations at which the bits under the mask differ from `expected`.

        They come in stretches, as from `Probe.sweep`.
        """
        tile = self.top_tile(bits, mask.bounds, length)
        margin = 1 << tile.level - 2
        core = tile.x + margin, tile.y + margin, tile.level - 1
        return self.sweep(
            (tile.node, (mask.square(*core), expected.square(*core))), length, is_lazy
        )

    def split_target(self, target: _Target, level: int) -> list[_Target | None]:
        quarters = zip(*(node.children() for node in target), strict=True)
        return [(mask, expected) if mask else None for mask, expected in quarters]

    def look(self, cone: Cone[_Target]) -> int:
        tile, (mask, expected) = cone
        # Bits that are too far away to affect the mask can't change the answer. Clearing them makes
        # more tiles equal, so more answers are remembered.
        reach = self.memory.recall(mask, lambda: _within_reach(mask))
        near = _core.combine(_core.Operation.BOTH, tile, reach)
        return self.memory.recall(
            (near, mask, expected),
            lambda: _core.differing_generations(near, self.base_case, mask, expected),
        )


def _within_reach(mask: Node) -> Node:
    """The part of a tile that can affect this mask in its core, as a node with those bits set.

    During a tile's span, light crosses at most half of its margin.
    """
    margin = 1 << mask.level - 1
    return filled(padded(Tree(mask, margin, margin).bounds, margin // 2)).square(
        0, 0, mask.level + 1
    )


def stretches(
    stepper: Stepper,
    tree: Tree,
    mask: Tree,
    expected: Tree,
    length: int,
    *,
    differing: bool,
    is_lazy: bool,
    by_parity: bool = False,
) -> Iterator[Stretch]:
    """The generations, among the first `length`, at which the masked cells differ from `expected`.

    If `differing` is false, it is the generations at which they agree instead. With `by_parity`,
    all odd states are taken for 1 and all even ones for 0, so the marks of History don't count.

    The unbounded plane is probed in one go. A bounded grid is probed a stride at a time, as
    grid_strides.py runs it. Once its cells repeat, the answers for one period serve for the rest.
    """

    def repeat_in_place(earlier: Tree, later: Tree, elapsed: int) -> Recurrence | None:
        found = stepper.recurrence_between(earlier, later, elapsed)
        return found if found == Recurrence(elapsed) else None

    comparer = _Comparer(stepper, mask, expected, is_lazy, by_parity)
    watch, done, since_saved = RepeatWatch(repeat_in_place), 0, EMPTY
    while True:
        if repeat := watch.look(tree, done):
            times, rest = divmod(length - done, repeat.period)
            row = since_saved.shift(repeat.period, 0)
            yield Stretch(row, times, repeat.period)
            yield Stretch(row.crop(Box(done, 0, rest, 1)).shift(times * repeat.period, 0))
            return
        if watch.saved_at == done:
            since_saved = EMPTY
        is_early = stepper.rule.range >= _LONG_RANGE and done < 1 << _LOOKED_LOG2
        span = 1 if is_early else comparer.stride(tree, length - done)
        for row, whole in comparer.differences(stepper.after(done), tree, span):
            if whole.width:
                row = (row if differing else filled(whole) - row).shift(done, 0)
                since_saved |= row if done + span < length else EMPTY
                yield Stretch(row)
            report_done((done + whole.right) / length)
        if done + span == length:
            return
        tree, done = stepper.after(done).advance(tree, span), done + span


class _Comparer:
    """Compares the cells with the expected ones, over one stride at a time.

    A probe knows only the unbounded plane. So for a bounded grid, we give it a plane that runs as
    the grid does until the stride ends.
    """

    def __init__(
        self, stepper: Stepper, mask: Tree, expected: Tree, is_lazy: bool, by_parity: bool
    ) -> None:
        self._is_lazy, self._by_parity = is_lazy, by_parity
        self._stepper, self._mask, self._expected = stepper, mask, self._seen(stepper.fit(expected))
        grid = stepper.rule.grid
        self._strides = Strides(stepper, grid) if grid else None
        self._probe = cache(lambda base_case: DifferenceProbe(base_case, Memory()))

    def _seen(self, tree: Tree) -> Tree:
        """The cells as they are compared. The first plane holds the lowest bit of each state."""
        return tree.planes()[0] if self._by_parity else tree

    def stride(self, tree: Tree, remaining: int) -> int:
        clear = self._stepper.generations_clear_of_edges(tree)
        if clear < 0 or self._stepper.fills_empty_space:
            return 1
        if self._strides and tree:
            return min(max(self._strides.longest_plane_stride, clear), remaining)
        return remaining

    def differences(self, stepper: Stepper, tree: Tree, span: int) -> Iterator[tuple[Tree, Box]]:
        mask, expected, whole = self._mask, self._expected, Box(0, 0, span, 1)
        bits, base_case, level = tree.patches, stepper.base_case, stepper.patch_level
        if span > 1 and self._strides and tree and span > stepper.generations_clear_of_edges(tree):
            bits, base_case, level = self._strides.as_plane(stepper, tree, span)
            # That plane has walls round the grid, or images of it, which must not be taken for the
            # pattern's cells. So we cut the mask down to the part of the grid that cells can reach.
            reach = padded(tree.bounds, span * stepper.rule.range)
            mask = mask.crop(self._strides.grid.across(reach))
        if span == 1 or not mask or expected - mask:
            yield (filled(whole) if self._seen(tree & mask) != expected else EMPTY), whole
        else:
            # As a mask, the patch of state 1 covers just the lowest bit.
            mask = patches_of(mask, level) if self._by_parity else mask_patches(mask, level)
            expected = patches_of(expected, level)
            probe = self._probe(base_case)
            yield from probe.differences(bits, mask, expected, span, self._is_lazy)
