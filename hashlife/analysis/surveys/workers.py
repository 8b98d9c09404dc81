"""A batch on an executor's worker: how it hears that the survey has stopped, and shares memory.

An executor can't stop a call that has begun, and doesn't tell a worker about the others. So the
processes of one machine tell each other by empty files in the temporary folder. A Dask worker, on
any machine, also sees that its task was cancelled. Any other distant worker ends its short batch.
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
from functools import cache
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

_ROLL_CALL_SECONDS = 0.5  # how often a busy worker says that it is there, and counts the others
_ABSENT_SECONDS = 3


def _this_process() -> tuple[str, int]:
    return socket.gethostname(), os.getpid()


def _new_stop_file() -> str:
    return str(Path(tempfile.gettempdir(), f"hashlife-stop-{uuid.uuid4().hex}"))


@dataclass(frozen=True)
class Job:
    """What all the batches of one survey have in common."""

    rule: Rule
    limit: int
    owner: tuple[str, int] = field(default_factory=_this_process)
    stop_file: str = field(default_factory=_new_stop_file)

    def stop(self, futures: Sequence[Future[Any]]) -> None:
        """Tells the batches of these futures to stop. The file goes when the last of them has."""
        running = {future for future in futures if not future.done()}

        def tidy(ended: Future[Any]) -> None:
            running.discard(ended)
            if not running:
                Path(self.stop_file).unlink(missing_ok=True)

        if running:
            with suppress(OSError):  # which must not hide whatever stopped the survey
                Path(self.stop_file).touch()
                for future in list(running):
                    future.add_done_callback(tidy)


def run_on_worker(job: Job, soups: Batch) -> tuple[Totals, float]:
    """The totals, and the seconds that they took."""
    began = time.monotonic()
    dask_worker = _dask_worker()
    dask_task = dask_worker and dask_worker.state.tasks.get(dask_worker.get_current_task())
    shares_memory = job.owner != _this_process() and not _budget.is_fixed
    next_roll_call = began

    def look_up(_: float) -> None:
        nonlocal next_roll_call
        if os.access(job.stop_file, os.F_OK) or (dask_task and dask_task.state == "cancelled"):
            raise HashLifeError("the survey was stopped")
        if shares_memory and time.monotonic() >= next_roll_call:
            _share_memory(dask_worker and dask_worker.memory_manager.memory_limit)
            next_roll_call = time.monotonic() + _ROLL_CALL_SECONDS

    with tracking(look_up):
        return run_batch(soups, job.rule, job.limit), time.monotonic() - began


def _dask_worker() -> Any:
    """The Dask worker that is running this call, or `None`."""
    if distributed := sys.modules.get("distributed"):
        with suppress(ValueError):
            return distributed.get_worker()
    return None


# ---- Memory


@dataclass
class _Budget:
    is_fixed: bool = False


_budget = _Budget()


def fix_budget(memory: int) -> None:
    """For a worker whose share of the memory was worked out by whoever started it."""
    configure(memory=memory)
    _budget.is_fixed = True


def _share_memory(own_limit: int | None) -> None:
    """Lowers the budget so that all the workers together take what one process would.

    It never goes up again, since a worker that has fallen idle still holds its share.
    """
    usable = _usable_memory() // _roll_call()
    share = max(min(usable, own_limit or usable) // 2, MIN_MEMORY)
    if share < stats().budget:
        configure(memory=share)


_usable_memory = cache(machine.usable_memory)


def _roll_call() -> int:
    """Marks this worker as present, and counts the user's on this machine that have lately been."""
    host, process = _this_process()
    user = os.getuid() if sys.platform != "win32" else ""
    folder = Path(tempfile.gettempdir(), f"hashlife-workers-{user}-{host}")
    present = 0
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / f"worker-{process}").touch()
        for mark in folder.glob("worker-*"):
            with suppress(FileNotFoundError):
                if time.time() - mark.stat().st_mtime < _ABSENT_SECONDS:
                    present += 1
                else:
                    mark.unlink()
    return max(present, 1)
