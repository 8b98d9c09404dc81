"""What the window holds: the pattern, its undo history, and the jump that is under way."""

from collections import deque
from typing import NamedTuple

from hashlife.base.geometry import Box
from hashlife.base.integers import as_count
from hashlife.base.limits import MAGNITUDE_BITS, MAX_UNDO_STEPS
from hashlife.pattern.pattern import Pattern
from hashlife.viewer.labels import rounded
from hashlife.viewer.window.jobs import Job, measured


class _Snapshot(NamedTuple):
    """All that undo and redo bring back."""

    pattern: Pattern
    bases: tuple[Pattern, ...]
    selection: Box | None


class Session:
    """A pattern that is played with. Nothing here waits: call `poll` to collect finished work.

    Life can't run backwards, so an earlier generation is worked out afresh from a base: the start,
    or the pattern as it was after an edit.
    """

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.selection: Box | None = None
        self.running = False
        self.step_log2 = 0
        self.job: Job[Pattern] | None = None
        self._bases: tuple[Pattern, ...] = (pattern,)
        self._target = pattern.generation  # where the steps asked for so far lead
        self._undo_stack: deque[_Snapshot] = deque(maxlen=MAX_UNDO_STEPS)
        self._redo_stack: list[_Snapshot] = []
        self._last_was_jump = False  # jumps in a row are undone together

    def resize_step(self, doublings: int) -> None:
        self.step_log2 = min(max(self.step_log2 + doublings, 0), MAGNITUDE_BITS - 1)

    def step(self, generations: int) -> None:
        """Go forward, or back as far as the start. Steps asked for during a jump add to it."""
        first = self._bases[0].generation
        if self.running:
            self.stop()
        elif generations < 0 and self._target == first:
            raise ValueError("this is the start, so there is no step back")
        self._target = as_count(max(self._target + generations, first), "the generation")
        self._start_jump()

    def go_to(self, generation: int) -> None:
        if as_count(generation, "the generation") < (first := self._bases[0].generation):
            raise ValueError(f"the pattern starts at generation {rounded(first)}")
        self.stop()
        self._target = generation
        self._start_jump()

    def run(self) -> None:
        self.running = True

    def stop(self) -> None:
        self.running = False
        self._abandon_job()

    def reset(self) -> None:
        """Go back to the start, with what was drawn on it there."""
        self.stop()
        self._change(self._bases[0], (), self.selection)

    def open(self, pattern: Pattern) -> None:
        self.stop()
        self._change(pattern, (), None)

    def edit(self, pattern: Pattern, selection: Box | None, *, continues: bool = False) -> None:
        """Replace the present generation. An edit that `continues` is undone with the last one."""
        self._abandon_job()
        self._change(pattern, self._bases_up_to(pattern.generation - 1), selection, continues)

    def select(self, box: Box | None, *, continues: bool = False) -> None:
        if not continues:
            self._remember()
        self.selection = box

    def undo(self) -> None:
        """Take back the last edit, selection, new pattern or stretch of running."""
        if not self._undo_stack:
            raise ValueError("there is nothing to undo")
        self._redo_stack.append(self._snapshot())
        self._restore(self._undo_stack.pop())

    def redo(self) -> None:
        if not self._redo_stack:
            raise ValueError("there is nothing to redo")
        self._undo_stack.append(self._snapshot())
        self._restore(self._redo_stack.pop())

    def poll(self) -> None:
        """Take in the jump if it has ended, and start what is next. Its error is raised here."""
        if self.job and not self.job.is_alive():
            try:
                later = self.job.result()
            except Exception:
                self.stop()
                raise
            bases = self._bases_up_to(later.generation)
            # Going back past an edit drops it, which must be a step of its own to undo.
            if not self._last_was_jump or len(bases) < len(self._bases):
                self._remember()
            self.pattern, self._bases, self.job, self._last_was_jump = later, bases, None, True
        if self.running and self._target == self.pattern.generation:
            self._target += 1 << self.step_log2
        self._start_jump()

    def _start_jump(self) -> None:
        target = self._target
        if self.job or target == self.pattern.generation:
            return
        base = self.pattern if self.pattern.generation < target else self._bases_up_to(target)[-1]
        label = f"Going to generation {rounded(target)}"
        self.job = Job(label, lambda: measured(base.advance(target - base.generation)))

    def _abandon_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self._target = None, self.pattern.generation

    def _bases_up_to(self, generation: int) -> tuple[Pattern, ...]:
        return tuple(base for base in self._bases if base.generation <= generation)

    def _change(
        self,
        pattern: Pattern,
        earlier: tuple[Pattern, ...],
        selection: Box | None,
        continues: bool = False,
    ) -> None:
        if not continues:
            self._remember()
        self.pattern, self._bases, self.selection = pattern, (*earlier, pattern), selection
        self._target = pattern.generation

    def _snapshot(self) -> _Snapshot:
        return _Snapshot(self.pattern, self._bases, self.selection)

    def _remember(self) -> None:
        self._undo_stack.append(self._snapshot())
        self._redo_stack.clear()
        self._last_was_jump = False

    def _restore(self, snapshot: _Snapshot) -> None:
        self.pattern, self._bases, self.selection = snapshot
        self._last_was_jump = False
        self.stop()
