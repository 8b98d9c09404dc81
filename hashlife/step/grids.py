"""Running cells on a bounded grid.

A jump goes in strides, which grid_strides.py takes. Between strides we watch for the cells to
repeat, after which any generation costs at most one more period.
"""

import warnings

from hashlife.base.errors import LimitError
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_FILLED_GRID_CELLS
from hashlife.base.progress import begin_part, tracking
from hashlife.rules.grid import Grid
from hashlife.step.grid_strides import Strides
from hashlife.step.images import wrapped
from hashlife.step.recurrence import Recurrence, RepeatWatch, Vector, displacement_between
from hashlife.step.stepper import Stepper
from hashlife.tree.tree import EMPTY, Tree, repeated


class GridStepper(Stepper):
    """A stepper for a rule with a bounded grid. Cells outside the grid last for just one step."""

    @property
    def grid(self) -> Grid:
        assert self.rule.grid
        return self.rule.grid

    def can_move(self, displacement: Vector) -> bool:
        return self.grid.is_alike_after(*displacement)

    def advance(self, tree: Tree, generations: int) -> Tree:
        tree = self.fit(tree)
        if not generations:
            return tree
        self._check(tree)
        strides, watch, done = Strides(self, self.grid), RepeatWatch(self._slide_between), 0
        with tracking():
            while done < generations and (tree or self.fills_empty_space):
                count = min(strides.next_length(tree), generations - done)
                begin_part(done / generations, (done + count) / generations)
                tree, count, period = strides.run(self.after(done), tree, count)
                done += count
                if done == generations:
                    break
                if repeat := Recurrence(period) if period else watch.look(tree, done):
                    skipped = (generations - done) // repeat.period * repeat.period
                    tree = wrapped(tree.shift(*repeat.travel(skipped)), self.grid)
                    done += skipped
        return tree

    def _slide_between(self, earlier: Tree, later: Tree, elapsed: int) -> Recurrence | None:
        """On a torus every position is alike, so a jump counts any shifted copy as a repeat."""
        if self.grid.kind != "T" or elapsed % self.background_period:
            return self.recurrence_between(earlier, later, elapsed)
        move = displacement_between(earlier, later)
        return Recurrence(elapsed, move) if move else None

    def _check(self, tree: Tree) -> None:
        grid = self.grid
        if self.fills_empty_space and not grid.box:
            raise self._needs_finite_grid()
        if self.fills_empty_space and grid.width * grid.height > MAX_FILLED_GRID_CELLS:
            raise LimitError(
                f"{self.rule} turns empty space on, and for such a rule the limit is a grid of "
                f"{MAX_FILLED_GRID_CELLS:,} cells"
            )
        if tree.box and grid.clearance(tree.box) < 0:
            lost = tree.population - tree.crop(grid.clip(tree.box)).population
            sides = [("x", grid.left, grid.width), ("y", grid.top, grid.height)]
            spans = [f"{axis} from {at} to {at + side - 1}" for axis, at, side in sides if side]
            warnings.warn(
                f"the grid of {self.rule} has {' and '.join(spans)}; cells outside it vanish at "
                f"the first step, and this pattern has {abbreviated(lost)}",
                stacklevel=4,  # the caller of Pattern.advance
            )

    def envelope(self, tree: Tree, generations: int) -> Tree:
        """Goes a generation at a time while an edge is in reach, and skips what only repeats."""
        watch = RepeatWatch(self.recurrence_between)
        visited, since_saved, done = tree.occupied, EMPTY, 0
        with tracking():
            while done < generations:
                if repeat := watch.look(tree, done):
                    if not any(repeat.displacement):
                        break
                    periods = (generations - done) // repeat.period
                    next_period = since_saved.shift(*repeat.displacement)
                    visited |= repeated(next_period, repeat.displacement, periods)
                    tree = tree.shift(*repeat.travel(periods * repeat.period))
                    done += periods * repeat.period
                    continue
                if watch.saved_at == done:
                    since_saved = EMPTY
                span = min(max(self.generations_clear_of_edges(tree), 1), generations - done)
                begin_part(done / generations, (done + span) / generations)
                if span > 1:
                    tree, cells = self.after(done).trace_on_plane(tree, span)
                else:
                    tree = self.after(done).advance(tree, 1)
                    cells = tree.occupied
                visited, since_saved, done = visited | cells, since_saved | cells, done + span
        return visited
