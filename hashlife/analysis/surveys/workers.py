"""Running a batch on an executor's worker, within its share of memory and ready to be stopped.

An executor can't stop a call that has begun, and one soup may run for many minutes. So a survey
that stops makes an empty file in the temporary folder, which the workers on its machine watch for.
A Dask worker, on any machine, sees that its task was cancelled. Any other distant worker runs its
batch to the end.
"""

import os
import socket
import sys
import tempfile
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hashlife.analysis.surveys.outcomes import run_batch
from hashlife.analysis.surveys.sources import Batch
from hashlife.analysis.surveys.totals import Totals
from hashlife.base import machine
from hashlife.base.errors import HashLifeError
from hashlife.base.limits import MIN_MEMORY
from hashlife.base.progress import tracking
from hashlife.base.settings import configure, stats
from hashlife.rules.rule import Rule


def _new_stop_file() -> str:
    return str(Path(tempfile.gettempdir(), f"hashlife-stop-{uuid.uuid4().hex}"))


@dataclass(frozen=True)
class Job:
    """What all the batches of one survey have in common."""

    rule: Rule
    limit: int
    workers: int | None  # how many there are, if the executor says
    budget: int = field(default_factory=lambda: stats().budget)
    host: str = field(default_factory=socket.gethostname)
    process: int = field(default_factory=os.getpid)
    stop_file: str = field(default_factory=_new_stop_file)

    def stop(self, futures: Sequence[Future[Any]]) -> None:
        """Tells the batches of these futures to stop, and removes the file once they all have."""
        running = {future for future in futures if not future.done()}

        def tidy(ended: Future[Any]) -> None:
            running.discard(ended)
            if not running:
                Path(self.stop_file).unlink(missing_ok=True)

        if running:
            with suppress(OSError):  # a failure here must not hide what stopped the survey
                Path(self.stop_file).touch()
                for future in list(running):
                    future.add_done_callback(tidy)


def run_on_worker(job: Job, soups: Batch) -> tuple[Totals, float]:
    """The totals, and the seconds that they took."""
    began = time.monotonic()
    dask_worker = _dask_worker()
    dask_task = dask_worker and dask_worker.state.tasks.get(dask_worker.get_current_task())
    _take_share_of_memory(job, dask_worker)

    def raise_if_stopped(_: float) -> None:
        if os.access(job.stop_file, os.F_OK) or (dask_task and dask_task.state == "cancelled"):
            raise HashLifeError("the survey was stopped")

    with tracking(raise_if_stopped):
        return run_batch(soups, job.rule, job.limit), time.monotonic() - began


def _dask_worker() -> Any:
    """The Dask worker that is running this call, or `None`."""
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):
            return distributed.get_worker()
    return None


def _take_share_of_memory(job: Job, dask_worker: Any) -> None:
    """Lowers this process's budget, so that a machine's workers together keep to one budget.

    That is the survey's own budget on its machine, and the default elsewhere. Unless the executor
    says how many workers it has, we count on one for each core.
    """
    is_local = job.host == socket.gethostname()
    if is_local and job.process == os.getpid():
        return  # a thread of the surveying process, which has one node store for all of them
    total = job.budget if is_local else machine.usable_memory() // 2
    share = total // (job.workers or machine.usable_cores())
    if dask_worker:
        share *= dask_worker.state.nthreads
        share = min(share, total, (dask_worker.memory_manager.memory_limit or 2 * total) // 2)
    if max(share, MIN_MEMORY) < stats().budget:
        configure(memory=max(share, MIN_MEMORY))
