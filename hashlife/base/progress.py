"""Progress and cancellation.

A long call opens `tracking`, and divides its work into parts with `Tracker.begin`. While it works,
the core calls `report_part_done` about forty times a second, and the thread's innermost tracker
turns that into a fraction of the call for the user's progress function. Whatever that function
raises cancels the call and comes out of it, just as KeyboardInterrupt does.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from hashlife import _core
from hashlife.base.bar import Usage, progress_bar

Listener = Callable[[float], object]
Progress = bool | Listener | None

_REPORT_SECONDS = 0.02


class Tracker:
    """The fraction done of one call, which never goes down."""

    def __init__(self, listener: Listener | None) -> None:
        self._listener = listener
        self.owner = _this_thread()
        self._done = 0.0
        self._part = (0.0, 0.0)
        self._next_report = 0.0

    def update(self, done: float) -> None:
        """Note the fraction done. It is cheap enough to call in a loop."""
        self._done = min(max(self._done, done), 1.0)
        if self._listener and (self._done == 1 or time.monotonic() >= self._next_report):
            # What the listener itself asks of the engine is no part of this call.
            token = _current.set(None)
            try:
                self._listener(self._done)
            finally:
                _current.reset(token)
            self._next_report = time.monotonic() + _REPORT_SECONDS

    def begin(self, start: float, end: float) -> None:
        """Say that the work which follows takes the fraction done from `start` to `end`."""
        self._part = (start, end)
        self.update(start)

    def update_part(self, done: float) -> None:
        """Note the fraction done of the current part. Only the end of the call reports 1."""
        start, end = self._part
        self.update(start + (end - start) * min(done, 0.999999))


_current: ContextVar[Tracker | None] = ContextVar("tracker", default=None)


def _this_thread() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


def _innermost() -> Tracker | None:
    """The tracker of the call that this thread is in.

    A forked worker, or a thread that is given a copy of the context, inherits its parent's
    tracker. It must not call the parent's progress function.
    """
    tracker = _current.get()
    return tracker if tracker and tracker.owner == _this_thread() else None


def report_part_done(done: float) -> None:
    """Says how much is done of the part of the call that is under way."""
    if tracker := _innermost():
        tracker.update_part(done)


def _usage() -> Usage:
    nodes, memory, *_ = _core.stats()
    return Usage(nodes, memory)


def check_cancelled() -> None:
    """Gives the caller's progress function a turn, so that it can cancel a loop of short steps."""
    report_part_done(0)


@contextmanager
def tracking(progress: Progress, label: str) -> Iterator[Tracker]:
    """Track a call for its `progress` argument. With none, it is a part of any call around it."""
    if progress is True:
        with progress_bar(label, _usage) as listener, tracking(listener, label) as tracker:
            yield tracker
        return
    if progress and not callable(progress):
        raise TypeError(f"progress is True or a function, not {type(progress).__name__}")
    outer = _innermost()
    tracker = Tracker(progress or (outer.update_part if outer else None))
    token = _current.set(tracker)
    try:
        yield tracker
        tracker.update(1)
    finally:
        _current.reset(token)
