"""The generations at which a pattern differs from some expected cells, within a mask.

Each of `when`'s questions about a place is of this form. A region is occupied when it differs from
nothing, and has changed when it differs from its own start. A pattern shows another when it does
not differ from it, in a mask that also covers the cells that touch it.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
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

# The smallest cones are looked at one generation at a time, for 2^6 generations.
_LOOKED_LOG2 = 6

_Target = tuple[Node, Node]  # the mask and the expected bits, each as large as a core


class Stretch(NamedTuple):
    """Generations as the x of a row of cells. The row comes so many times, a period apart."""

    row: Tree
    times: int = 1
    period: int = 0


class DifferenceProbe(Probe[_Target]):
    """A probe for bits that one base case steps, on the unbounded plane."""

    def __init__(self, base_case: _core.Rule, memory: Memory) -> None:
        base_level, base_step_log2 = _core.base_of(base_case)
        super().__init__(
            base_case, memory, base_level - base_step_log2 + _LOOKED_LOG2 + 1, _LOOKED_LOG2
        )

    def differences(
        self, bits: Tree, mask: Tree, expected: Tree, length: int, is_lazy: bool
    ) -> Iterator[tuple[Tree, Box]]:
        """As `Probe.sweep`, for the generations at which the bits under the mask are not those."""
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
        # Tiles that differ only out of the mask's reach have the same answer.
        near = _core.combine(_core.Operation.BOTH, tile, _within_reach(mask))
        return self.memory.recall(
            (near, mask, expected),
            lambda: _core.differing_generations(near, self.base_case, mask, expected),
        )


@lru_cache(maxsize=256)
def _within_reach(mask: Node) -> Node:
    """The bits of a tile that can affect this mask of its core. Light crosses half the margin."""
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
) -> Iterator[Stretch]:
    """Those of the first `length` generations at which the cells differ, or else don't differ.

    The plane is probed in one go. A finite grid is probed in strides, until its cells repeat.
    """

    def repeat_in_place(earlier: Tree, later: Tree, elapsed: int) -> Recurrence | None:
        found = stepper.recurrence_between(earlier, later, elapsed)
        return found if found == Recurrence(elapsed) else None

    comparer, watch = _Comparer(stepper, mask, expected, is_lazy), RepeatWatch(repeat_in_place)
    done, since_saved = 0, EMPTY
    while True:
        if repeat := watch.look(tree, done):
            times, rest = divmod(length - done, repeat.period)
            row = since_saved.shift(repeat.period, 0)
            yield Stretch(row, times, repeat.period)
            yield Stretch(row.crop(Box(done, 0, rest, 1)).shift(times * repeat.period, 0))
            return
        if watch.saved_at == done:
            since_saved = EMPTY
        span = comparer.stride(tree, length - done)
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
    """Hands each stride to a probe, as an unbounded plane that runs as the grid does."""

    def __init__(self, stepper: Stepper, mask: Tree, expected: Tree, is_lazy: bool) -> None:
        self._is_lazy = is_lazy
        self._stepper, self._mask, self._expected = stepper, mask, stepper.fit(expected)
        grid = stepper.rule.grid
        self._strides = Strides(stepper, grid) if grid else None
        self._probe = cache(lambda base_case: DifferenceProbe(base_case, Memory()))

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
            # Outside this box the pattern has nothing, but that plane has walls or images.
            reach = padded(tree.bounds, span * stepper.rule.range)
            mask = mask.crop(self._strides.grid.across(reach))
        if span == 1 or not mask or expected - mask:
            yield (filled(whole) if tree & mask != expected else EMPTY), whole
        else:
            mask, expected = mask_patches(mask, level), patches_of(expected, level)
            probe = self._probe(base_case)
            yield from probe.differences(bits, mask, expected, span, self._is_lazy)
