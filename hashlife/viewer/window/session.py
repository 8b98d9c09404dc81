"""What the window holds: the pattern, its edits, its undo history, and the jump under way."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from hashlife.base.errors import RuleError
from hashlife.base.geometry import Box
from hashlife.base.integers import as_count
from hashlife.base.limits import MAGNITUDE_BITS, MAX_UNDO_STEPS
from hashlife.pattern.pattern import Pattern
from hashlife.viewer.labels import rounded
from hashlife.viewer.window.jobs import Job, measured

_SLOW_RATES = (1, 2, 5, 10)  # generations a second


@dataclass
class Base:
    """A pattern as it was opened, or just after an edit. Later generations follow from it."""

    pattern: Pattern
    is_saved: bool = False  # it was opened, or it or a later generation has been written to a file


class _Snapshot(NamedTuple):
    """All that undo and redo bring back."""

    pattern: Pattern
    bases: tuple[Base, ...]
    selection: Box | None


class Session:
    """A pattern that is played with. Nothing here waits: call `poll` to collect finished work.

    Life can't run backwards, so any generation is worked out from the last base at or before it.
    Going back keeps the later bases, and so an edit is there again when its generation comes.
    Whenever a command does leave an edit behind, `warn` is told.
    """

    def __init__(self, pattern: Pattern, warn: Callable[[str], object] = lambda _: None) -> None:
        self.pattern = pattern
        self.selection: Box | None = None
        self.running = False
        self.job: Job[Pattern] | None = None
        self._warn = warn
        self._speed = 0  # from 0 up it is log2 of the step, and below 0 an index of _SLOW_RATES
        self._step_due = 0.0
        self._bases: tuple[Base, ...] = (Base(pattern, is_saved=True),)
        self._left_behind: Base | None = None  # an unsaved edit that only undo can bring back
        self._target = pattern.generation  # where the steps asked for so far lead
        self._undo_stack: deque[_Snapshot] = deque(maxlen=MAX_UNDO_STEPS)
        self._redo_stack: list[_Snapshot] = []
        self._last_was_jump = False  # jumps in a row are undone together

    @property
    def step_log2(self) -> int:
        return max(self._speed, 0)

    @property
    def rate(self) -> int | None:
        """The generations a second of a slow run. At full speed a run takes a step each frame."""
        return _SLOW_RATES[self._speed] if self._speed < 0 else None

    def change_speed(self, notches: int) -> None:
        self._speed = min(max(self._speed + notches, -len(_SLOW_RATES)), MAGNITUDE_BITS - 1)
        self._step_due = 0

    @property
    def base(self) -> Base:
        """The base from which the present generation follows."""
        return self._bases_up_to(self.pattern.generation)[-1]

    @property
    def next_edit(self) -> int | None:
        """The generation of the first edit that lies ahead, after going back past it."""
        generations = (base.pattern.generation for base in self._bases)
        return next((one for one in generations if one > self.pattern.generation), None)

    @property
    def unsaved(self) -> Base | None:
        """The latest edit that closing the window would lose."""
        bases = self._bases[-1], self._left_behind
        return next((base for base in bases if base and not base.is_saved), None)

    def note_saved(self, base: Base) -> None:
        """Records that this base has been saved.

        An edit that was left behind no longer counts as unsaved: the user was warned of it, and
        has chosen to save this one instead.
        """
        base.is_saved, self._left_behind = True, None

    def step(self, generations: int) -> None:
        """Go forward, or back as far as the start. Steps asked for during a jump add to it."""
        first = self._bases[0].pattern.generation
        if self.running:
            self.stop()
        elif generations < 0 and self._target == first:
            raise ValueError("this is the start, so there is no step back")
        self._target = as_count(max(self._target + generations, first), "the generation")
        self._start_jump()

    def go_to(self, generation: int) -> None:
        if as_count(generation, "the generation") < (first := self._bases[0].pattern.generation):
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
        """Go back to the start, with what was drawn on it there, and with the present rule."""
        self.stop()
        start = self._bases[0]
        if start.pattern.rule != self.pattern.rule:
            with suppress(RuleError):  # the start may have states that the present rule lacks
                start = Base(start.pattern.replace(rule=self.pattern.rule))
        if len(self._bases) > 1:
            self._leave_behind(
                f"This is the start, under {start.pattern.rule}, without any later edits."
            )
        self._change((start,), self.selection)

    def open(self, pattern: Pattern) -> None:
        self.stop()
        if not self._bases[-1].is_saved:
            self._leave_behind("The pattern that was here had unsaved edits.")
        self._change((Base(pattern, is_saved=True),), None)

    def edit(self, pattern: Pattern, selection: Box | None, *, continues: bool = False) -> None:
        """Replace the present generation. An edit that `continues` is undone with the last one."""
        self._abandon_job()
        if later := self.next_edit:
            self._leave_behind(f"This replaces your edits from generation {rounded(later)} on.")
        earlier = self._bases_up_to(pattern.generation - 1)
        self._change((*earlier, Base(pattern)), selection, continues)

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
            if not self._last_was_jump:
                self._remember()
            self.pattern, self.job, self._last_was_jump = later, None, True
        if self.running and self._target == self.pattern.generation and self._take_turn():
            self._target += 1 << self.step_log2
        self._start_jump()

    def _take_turn(self) -> bool:
        """Whether a run's next step is due. If it is, the one after it is scheduled."""
        if not self.rate:
            return True
        now, period = time.monotonic(), 1 / self.rate
        if now < self._step_due:
            return False
        # Counting from when the step was due keeps the rate true, though each poll is a bit late.
        self._step_due = period + (self._step_due if now < self._step_due + period else now)
        return True

    def _start_jump(self) -> None:
        target = self._target
        if self.job or target == self.pattern.generation:
            return
        start = self._bases_up_to(target)[-1].pattern
        if start.generation <= self.pattern.generation < target:
            start = self.pattern
        label = f"Going to generation {rounded(target)}"
        self.job = Job(label, lambda: measured(start.advance(target - start.generation)))

    def _abandon_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self._target = None, self.pattern.generation

    def _bases_up_to(self, generation: int) -> tuple[Base, ...]:
        return tuple(base for base in self._bases if base.pattern.generation <= generation)

    def _leave_behind(self, warning: str) -> None:
        self._left_behind = self.unsaved
        self._warn(f"{warning} Undo brings them back.")

    def _change(
        self, bases: tuple[Base, ...], selection: Box | None, continues: bool = False
    ) -> None:
        if not continues:
            self._remember()
        # Running or selecting leaves the redo stack alone, so that a stray undo can be taken back.
        self._redo_stack.clear()
        self.pattern, self._bases, self.selection = bases[-1].pattern, bases, selection
        self._target = self.pattern.generation

    def _snapshot(self) -> _Snapshot:
        return _Snapshot(self.pattern, self._bases, self.selection)

    def _remember(self) -> None:
        self._undo_stack.append(self._snapshot())
        self._last_was_jump = False

    def _restore(self, snapshot: _Snapshot) -> None:
        self.pattern, self._bases, self.selection = snapshot
        self._last_was_jump = False
        self.stop()
