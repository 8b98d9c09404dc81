"""Cutting soups into batches, and running those here or on an executor.

Batches are reported in order, so what a survey has found is always that of its first so many soups,
whoever ran them. That is what lets a checkpoint resume on any number of workers.
"""

import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait

from hashlife.analysis.surveys.outcomes import run_batch
from hashlife.analysis.surveys.sources import Batch, Source
from hashlife.analysis.surveys.totals import Totals
from hashlife.analysis.surveys.workers import Job, run_on_worker
from hashlife.base.errors import HashLifeError
from hashlife.base.progress import check_cancelled
from hashlife.rules.rule import Rule

_BATCH_SECONDS = 0.1
_LEAST_BATCHES = 64  # in a survey of known length, so that all workers end at about the same time
# So that no worker falls idle, this many batches are kept pending: handed out, and not yet ended.
_LEAST_PENDING, _PENDING_PER_WORKER = 16, 4
_MOST_WAITING = 1 << 12  # batches that have ended, but can't be reported until a slow one has
_POLL_SECONDS = 0.05

Results = Generator[tuple[Batch, Totals], None, None]


class Batches:
    """Takes soups in batches that should each run for about `_BATCH_SECONDS`.

    A soup can take a tenth of a millisecond or many minutes, so the first batches hold one.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._began, self._soups_run, self._seconds_run = time.monotonic(), 0, 0.0

    def take(self) -> Batch:
        """The next batch, which is empty at the end."""
        size = self._soups_run
        if self._seconds_run > _BATCH_SECONDS:
            size = int(size * _BATCH_SECONDS / self._seconds_run)
        if self._source.count:
            size = min(size, self._source.count // _LEAST_BATCHES)
        return self._source.take(max(size, 1))

    def note_time(self, soups: int, seconds: float) -> None:
        self._soups_run += soups
        self._seconds_run += seconds

    def busy_workers(self) -> float:
        """How many batches have been running at once, on average. A cluster's size can change."""
        return self._seconds_run / (time.monotonic() - self._began + _BATCH_SECONDS)


def run_here(batches: Batches, rule: Rule, limit: int) -> Results:
    while batch := batches.take():
        began = time.monotonic()
        found = run_batch(batch, rule, limit)
        batches.note_time(len(batch), time.monotonic() - began)
        yield batch, found


def run_on(executor: Executor, batches: Batches, rule: Rule, limit: int) -> Results:
    """Each batch and its totals, in order. Closing the generator stops every batch handed out."""
    # The standard library's pools know their size, but have no public name for it.
    job = Job(rule, limit, getattr(executor, "_max_workers", None))
    in_order: deque[tuple[Batch, Future[tuple[Totals, float]]]] = deque()
    pending: set[Future[tuple[Totals, float]]] = set()

    def has_room() -> bool:
        wanted = _LEAST_PENDING + _PENDING_PER_WORKER * batches.busy_workers()
        return len(pending) < wanted and len(in_order) - len(pending) < _MOST_WAITING

    try:
        while True:
            while has_room() and (batch := batches.take()):
                future = executor.submit(run_on_worker, job, batch)
                in_order.append((batch, future))
                pending.add(future)
            if not in_order:
                return
            check_cancelled()
            wait(pending, _POLL_SECONDS, FIRST_COMPLETED)
            for future in [future for future in pending if future.done()]:
                pending.remove(future)
                found, seconds = future.result()
                batches.note_time(found.soups, seconds)
            while in_order and in_order[0][1] not in pending:
                batch, future = in_order.popleft()
                yield batch, future.result()[0]
    except CancelledError as error:
        raise HashLifeError("the executor dropped some soups; has it been shut down?") from error
    finally:
        # Cancel from the last to the first. The other way round, a worker could start on each batch
        # just as the one before it was cancelled.
        job.stop([future for _, future in reversed(in_order) if not future.cancel()])
