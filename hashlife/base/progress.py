"""Progress and cancellation, through one channel: the innermost `tracking` block of this thread.

A long call opens `tracking`. Code inside it either says how far it has got, with `report_done`, or
divides its work with `begin_part`. Whatever runs next, be it the core or a nested `tracking` block,
reports a fraction of that part, which is turned into a fraction of the whole call.

Whatever the user's progress function raises cancels the call and comes out of it, just as
KeyboardInterrupt does. Outside any `tracking` block, all these functions do nothing.
"""

import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

from hashlife.base.bar import progress_bar

Listener = Callable[[float], object]
Progress = bool | Listener | None

Item = TypeVar("Item")

_REPORT_SECONDS = 0.02


class _Tracker:
    """The fraction done of one `tracking` block, which never goes down."""

    def __init__(self, listener: Listener) -> None:
        self.owner = _this_thread()
        self.part = (0.0, 0.0)
        self._listener, self._outer = listener, _innermost()
        self._done = self._next_report = 0.0

    def update(self, done: float) -> None:
        self._done = min(max(self._done, done), 1.0)
        if self._done == 1 or time.monotonic() >= self._next_report:
            # The listener is the caller's code, and may make long calls of its own. Those must not
            # report to this block, so we step out of the block while the listener runs.
            token = _current.set(self._outer)
            try:
                self._listener(self._done)
            finally:
                _current.reset(token)
            self._next_report = time.monotonic() + _REPORT_SECONDS


_current: ContextVar[_Tracker | None] = ContextVar("tracker", default=None)


def _this_thread() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


def _innermost() -> _Tracker | None:
    """The tracker of the call that this thread is in.

    A forked worker, or a thread that is given a copy of the context, inherits its parent's
    tracker. It must not call the parent's progress function.
    """
    tracker = _current.get()
    return tracker if tracker and tracker.owner == _this_thread() else None


def report_done(done: float) -> None:
    """Says what fraction of the block is done. It is cheap enough to call in a loop."""
    if tracker := _innermost():
        tracker.update(done)


def begin_part(start: float, end: float) -> None:
    """Says that the work which follows takes the block's fraction done from `start` to `end`."""
    if tracker := _innermost():
        tracker.part = start, end
        tracker.update(start)


def report_part_done(done: float) -> None:
    """Says what fraction of the current part is done. Only the end of the block reports 1."""
    if tracker := _innermost():
        start, end = tracker.part
        tracker.update(start + (end - start) * min(done, 0.999999))


def check_cancelled() -> None:
    """Gives the caller's progress function a turn, so that it can cancel a loop of short steps."""
    report_part_done(0)


@contextmanager
def tracking(progress: Progress = None, label: str = "") -> Iterator[None]:
    """Tracks a call for its `progress` argument. `label` is what the bar shows.

    With no `progress`, the block is the current part of the block around it.
    """
    if progress is True:
        with progress_bar(label) as listener, tracking(listener):
            yield
        return
    if progress and not callable(progress):
        raise TypeError(f"progress is True or a function, not {type(progress).__name__}")
    tracker = _Tracker(progress or report_part_done)
    token = _current.set(tracker)
    try:
        yield
        tracker.update(1)
    finally:
        _current.reset(token)


def tracked(items: Iterator[Item], progress: Progress, label: str) -> Generator[Item, None, None]:
    """Yields the items, and tracks the work of making them.

    The `tracking` block is left while each item is with the caller, so the caller's own work
    between items is not reported to it.
    """

    def made() -> Generator[Item, None, None]:
        with tracking(progress, label):
            yield from items

    context, generator = copy_context(), made()
    try:
        while True:
            yield context.run(next, generator)
    except StopIteration:
        return
    finally:
        context.run(generator.close)
