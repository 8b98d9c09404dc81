"""The window's state apart from its looks: the pattern, its past, and jumps in the background."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Generic, NamedTuple, TypeVar

from hashlife.base.integers import as_count
from hashlife.base.limits import MAGNITUDE_BITS
from hashlife.engine.progress import Listener
from hashlife.engine.tree import Cell
from hashlife.pattern.pattern import Pattern
from hashlife.viewer.labels import rounded

Result = TypeVar("Result")

_UNDO_DEPTH = 100


class Job(threading.Thread, Generic[Result]):
    """A long call in a thread of its own, so that the window stays alive."""

    def __init__(self, label: str, work: Callable[[Listener], Result]) -> None:
        super().__init__(daemon=True)
        self.label, self.done, self.began = label, 0.0, time.monotonic()
        self._outcome: Future[Result] = Future()
        self._work, self._cancelled = work, False
        self.start()

    def run(self) -> None:
        try:
            self._outcome.set_result(self._work(self._note_progress))
        except Exception as error:
            self._outcome.set_exception(error)

    def result(self) -> Result:
        return self._outcome.result()

    def cancel(self) -> None:
        self._cancelled = True

    def _note_progress(self, done: float) -> None:
        if self._cancelled:
            raise CancelledError
        self.done = done


class _State(NamedTuple):
    pattern: Pattern
    bases: tuple[Pattern, ...]


class Session:
    """A pattern that is played with. Nothing here waits: call `poll` to collect finished work.

    Life can't run backwards, so an earlier generation is worked out afresh from a base: the start,
    or the pattern as it was after an edit.
    """

    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        self.running = False
        self.step_log2 = 0
        self.job: Job[Pattern] | None = None
        self._bases: tuple[Pattern, ...] = (pattern,)
        self._target = pattern.generation  # where the steps asked for so far lead
        self._undone_to: deque[_State] = deque(maxlen=_UNDO_DEPTH)

    def resize_step(self, doublings: int) -> None:
        self.step_log2 = min(max(self.step_log2 + doublings, 0), MAGNITUDE_BITS - 1)

    def step(self, generations: int) -> None:
        """Go forward, or back as far as the start. Steps asked for in haste add up."""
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
        self.open(self._bases[0])

    def clear(self) -> None:
        self.open(Pattern(rule=self.pattern.rule))

    def open(self, pattern: Pattern) -> None:
        self.stop()
        self._change(pattern, ())

    def toggle(self, cell: Cell) -> None:
        edited = self.pattern ^ Pattern([cell], rule=self.pattern.rule)
        self._abandon_job()
        self._change(edited, self._bases_up_to(edited.generation - 1))

    def undo(self) -> None:
        """Return to just before the last toggle, reset, clear, new pattern or dropped edit."""
        if not self._undone_to:
            raise ValueError("there is nothing to undo")
        self.stop()
        self.pattern, self._bases = self._undone_to.pop()
        self._target = self.pattern.generation

    def poll(self) -> None:
        """Take in the jump if it has ended, and start what is next. Its error is raised here."""
        if self.job and not self.job.is_alive():
            try:
                self._arrive(self.job.result())
            except Exception:
                self.stop()
                raise
        if self.running and self._target == self.pattern.generation:
            self._target += 1 << self.step_log2
        self._start_jump()

    def _arrive(self, pattern: Pattern) -> None:
        bases = self._bases_up_to(pattern.generation)
        if len(bases) < len(self._bases):  # going back has dropped an edit
            self._undone_to.append(_State(self.pattern, self._bases))
        self.pattern, self._bases, self.job = pattern, bases, None

    def _start_jump(self) -> None:
        target = self._target
        if self.job or target == self.pattern.generation:
            return
        base = self.pattern if self.pattern.generation < target else self._bases_up_to(target)[-1]

        def jump(progress: Listener) -> Pattern:
            later = base.advance(target - base.generation, progress=progress)
            _ = later.population, later.box  # both are kept, so the window won't wait for them
            return later

        self.job = Job(f"Going to generation {rounded(target)}", jump)

    def _abandon_job(self) -> None:
        if self.job:
            self.job.cancel()
        self.job, self._target = None, self.pattern.generation

    def _bases_up_to(self, generation: int) -> tuple[Pattern, ...]:
        return tuple(base for base in self._bases if base.generation <= generation)

    def _change(self, pattern: Pattern, earlier: tuple[Pattern, ...]) -> None:
        self._undone_to.append(_State(self.pattern, self._bases))
        self.pattern, self._bases, self._target = pattern, (*earlier, pattern), pattern.generation
