"""The one owner of all that differs between rules when cells are run forward.

A tree holds only cells. To step them we also need the rule's family, its grid, and under some B0
rules the parity of the generation: there the background flips each generation, a tree holds the
cells that differ from it, and so the same tree means different things at odd and even times.
A `Stepper` knows those three, so that no other code has to ask.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Self

from hashlife import _core
from hashlife.base.errors import RuleError
from hashlife.base.limits import MAX_STATES
from hashlife.base.progress import begin_part, check_cancelled, tracking
from hashlife.rules.rule import Rule
from hashlife.step import envelope, kernels
from hashlife.step.recurrence import Recurrence, Vector, displacement_between, guess_periods
from hashlife.tree.states import as_cells, patch_level_for, patches_of
from hashlife.tree.tree import Tree


class Stepper:
    """Runs cells on the unbounded plane. `GridStepper` is the subclass for bounded grids.

    A stepper is for cells at one parity, so cells that have been advanced by `n` generations go
    on with `stepper.after(n)`. `stepper_for` makes one.
    """

    def __init__(self, rule: Rule, odd: bool, threads: int | None) -> None:
        self.rule, self.odd, self.threads = rule, odd, threads
        # Cells can only be back as they were after a multiple of this many generations.
        self.background_period = 2 if rule.strobes else 1
        self.fills_empty_space = rule._family.fills_empty_space
        # A larger patch gives a smaller base case, which suits circuits made of small parts.
        is_circuit = rule.states > 2 and rule._family.is_for_circuits
        self.patch_level = 2 if is_circuit else patch_level_for(rule.states)

    def after(self, generations: int) -> Self:
        """The stepper for cells that are so many generations later, or earlier if negative."""
        return self._other_parity if generations % self.background_period else self

    @cached_property
    def _other_parity(self) -> Self:
        other = type(self)(self.rule, not self.odd, self.threads)
        other._other_parity = self
        return other

    @cached_property
    def base_case(self) -> _core.Rule:
        family = self.rule._family
        if family.plain_table is not None:
            return kernels.two_state_rule(family.plain_table)
        from hashlife.step import automata  # not at the top, so that Life starts without it

        return automata.base_case(family, self.odd, self.patch_level)

    def fit(self, tree: Tree) -> Tree:
        """The same cells, in the size of patch that the rule runs in. It must have their states."""
        states, limit = self.rule.states, tree.state_limit
        if limit <= states and tree.patch_level == self.patch_level:
            return tree
        if limit > states and tree.where(range(states, MAX_STATES)):
            raise RuleError(
                f"a cell has state {max(tree.state_counts())}, but {self.rule} has only 0 to "
                f"{states - 1}; only() keeps the cells of some states"
            )
        return self.cells_of(patches_of(tree, self.patch_level))

    def cells_of(self, patches: Tree) -> Tree:
        """The cells that these bits stand for under the rule."""
        return as_cells(patches, self.patch_level, self.rule.states)

    # ---- Running

    def advance(self, tree: Tree, generations: int) -> Tree:
        """The cells that many generations later."""
        if generations and self.fills_empty_space:
            raise self._needs_finite_grid()
        return self.advance_on_plane(self.fit(tree), generations)

    def advance_on_plane(self, tree: Tree, generations: int) -> Tree:
        """As `advance`, but ignoring the rule's grid. The tree must have been through `fit`."""
        if not generations:
            return tree
        return self.cells_of(kernels.jump(tree.patches, self.base_case, generations, self.threads))

    def generations_clear_of_edges(self, tree: Tree) -> int:
        """For how long a grid's edges can't matter. It is negative if a cell lies outside them."""
        grid = self.rule.grid
        clear = grid.clearance(tree.box) // self.rule.range if grid and tree.box else 0
        return min(clear, 0) if self.fills_empty_space else clear

    def _needs_finite_grid(self) -> RuleError:
        return RuleError(
            f"{self.rule} turns empty space on, which would fill the infinite plane; "
            "give it a finite grid, with a suffix such as :T100,100"
        )

    def steps(self, tree: Tree, stride: int = 1) -> Iterator[Tree]:
        """These cells, and what they become every `stride` generations, without end."""
        stepper = self
        while True:
            check_cancelled()  # each step may be too short for the core to do this
            yield tree
            tree, stepper = stepper.advance(tree, stride), stepper.after(stride)

    def envelope(self, tree: Tree, generations: int) -> Tree:
        """The cells that are not empty in the tree, or in any of its next so many generations."""
        if generations and self.fills_empty_space:
            raise self._needs_finite_grid()
        return self.trace_on_plane(tree, generations)[1]

    def trace_on_plane(self, tree: Tree, generations: int) -> tuple[Tree, Tree]:
        """The last generation and the envelope, ignoring the rule's grid."""
        last, visited = envelope.trace(tree, lambda done: self.after(done).base_case, generations)
        return self.cells_of(last), visited

    # ---- Searching for a period

    def can_move(self, displacement: Vector) -> bool:
        """Whether cells that are shifted by this much always run just as they did before."""
        return True

    def recurrence_between(self, earlier: Tree, later: Tree, elapsed: int) -> Recurrence | None:
        """How the cells repeat, if `later`, which is `elapsed` generations on, shows them back."""
        if earlier and elapsed % self.background_period:
            return None
        move = displacement_between(earlier, later)
        return Recurrence(elapsed, move) if move and self.can_move(move) else None

    def find_recurrence(
        self, tree: Tree, max_period: int, *, max_population: int | None = None
    ) -> Recurrence | None:
        """How these very cells first come back, if they do within `max_period` generations.

        It steps through every generation, so it suits short periods. It also gives up at a
        generation with more than `max_population` cells.
        """
        for period, later in enumerate(islice(self.steps(tree), 1, max_period + 1), 1):
            if found := self.recurrence_between(tree, later, period):
                return found
            is_dead = not later and not self.fills_empty_space
            if is_dead or (max_population is not None and later.population > max_population):
                break
        return None

    def find_cycle(self, tree: Tree, limit: int) -> tuple[int, int] | None:
        """The generations until the cells enter a cycle that stays in place, and its least period.

        It is None if either is past `limit`. On a finite grid every pattern has such a cycle.
        """
        with tracking():
            begin_part(0, 0.5)
            late = self.advance(tree, limit)
            begin_part(0.5, 0.5)
            period = self.after(limit)._least_period(late, limit)
            return (self._start_of_cycle(tree, period), period) if period else None

    def _least_period(self, tree: Tree, limit: int) -> int | None:
        if not tree and not self.advance(tree, 1):
            return 1
        # The view is all the cells, so if they are on a cycle, the first guess is its period.
        guesses = guess_periods(tree, self.advance, lambda _, t: t, limit, self.background_period)
        period = next(guesses, limit + 1)
        return period if period <= limit and self.advance(tree, period) == tree else None

    def _start_of_cycle(self, tree: Tree, period: int) -> int:
        """Doubles the step until the cells are on the cycle, and then halves it."""

        def is_on_cycle(now: Tree, ahead: Tree) -> bool:
            return self.recurrence_between(now, ahead, period) == Recurrence(period)

        start, step, is_growing, ahead = 0, 1, True, self.advance(tree, period)
        if is_on_cycle(tree, ahead):
            return 0
        while step:
            later = self.after(start).advance(tree, step)
            later_ahead = self.after(start + period).advance(ahead, step)
            if is_on_cycle(later, later_ahead):
                is_growing = False
            else:
                tree, ahead, start = later, later_ahead, start + step
            step = step * 2 if is_growing else step // 2
        return start + 1
