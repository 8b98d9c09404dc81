"""Long calls in the background, so that the window keeps answering."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Generic, TypeVar

from hashlife.base.progress import begin_part, tracking
from hashlife.pattern.pattern import Pattern

Result = TypeVar("Result")

_QUIET_SECONDS = 0.25  # a job that ends sooner shows no progress


class Job(threading.Thread, Generic[Result]):
    """A call in a thread of its own. Once cancelled, it ends at its next report of progress."""

    def __init__(self, label: str, work: Callable[[], Result]) -> None:
        super().__init__(daemon=True)
        self._label, self._done, self._began = label, 0.0, time.monotonic()
        self._outcome: Future[Result] = Future()
        self._work, self._cancelled = work, False
        self.start()

    def run(self) -> None:
        try:
            with tracking(self._note_progress):
                begin_part(0, 1)
                self._outcome.set_result(self._work())
        except Exception as error:
            if not self._outcome.done():  # a cancellation that comes after the work is too late
                self._outcome.set_exception(error)

    def result(self) -> Result:
        return self._outcome.result()

    def cancel(self) -> None:
        self._cancelled = True

    @property
    def is_slow(self) -> bool:
        return time.monotonic() - self._began > _QUIET_SECONDS

    @property
    def progress_text(self) -> str:
        seconds = time.monotonic() - self._began
        return f"{self._label}: {self._done:.0%} in {seconds:.0f} s. Stop cancels."

    def _note_progress(self, done: float) -> None:
        if self._cancelled:
            raise CancelledError
        self._done = done


def measured(pattern: Pattern) -> Pattern:
    """The pattern, with its population and box cached, so that showing them takes no time."""
    _ = pattern.population, pattern.box
    return pattern
