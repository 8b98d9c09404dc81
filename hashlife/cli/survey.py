"""`hashlife survey`."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import asdict
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

import hashlife
from hashlife import HashLifeError
from hashlife.base.limits import MAX_THREADS, MIN_MEMORY
from hashlife.cli import options
from hashlife.cli.output import print_json, show_progress
from hashlife.engine.progress import tracking

if TYPE_CHECKING:
    from multiprocessing.synchronize import Event

    from hashlife.analysis.surveys.findings import Soup, Survey

_CONNECT_SECONDS = 4
_OURS = HashLifeError, ValueError  # errors whose messages are clear as they stand

_for_the_workers_life = ExitStack()


@click.command()
@click.option(
    "--soups", type=options.COUNT, default=1000, show_default=True, help="How many soups to run."
)
@click.option(
    "--size", type=options.COUNT, default=16, show_default=True, help="The side of each soup."
)
@click.option(
    "--density",
    type=click.FloatRange(0, 1),
    default=0.5,
    show_default=True,
    metavar="P",
    help="The chance that a cell is alive.",
)
@click.option(
    "--seed",
    type=options.COUNT,
    default=0,
    show_default=True,
    help="Which soups to run; the same seed gives the same result.",
)
@click.option(
    "--limit",
    type=options.COUNT,
    default="1e6",
    show_default=True,
    help="Give each soup this many generations to settle.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, MAX_THREADS),
    metavar="N",
    help="Processes on this machine.  [default: as many as --threads]",
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers instead."
)
@options.rule_option
@options.json_option
@options.engine_options
def survey(
    workers: int | None, scheduler: str | None, rule: str | None, as_json: bool, **recipe: Any
) -> None:
    """Run many random soups to their fates, and sum their censuses.

    On Ctrl-C it reports the soups that are done.

    Example: hashlife survey --soups 10000
    """
    if scheduler is not None and workers:
        raise click.UsageError("give --workers or --scheduler, not both")
    if recipe["size"] == 0:
        raise click.UsageError("--size must be at least 1")
    try:
        with _executor(workers or hashlife.stats().threads, scheduler) as executor:
            result = hashlife.survey(
                **recipe, rule=rule or "B3/S23", executor=executor, progress=show_progress()
            )
    except BaseException as error:
        partial = getattr(error, "survey", None)
        if partial and (partial.soups or isinstance(error, KeyboardInterrupt)):
            _report(partial, as_json)
        if isinstance(error, BrokenExecutor):
            raise HashLifeError("a worker process was killed; is memory short?") from None
        if scheduler and isinstance(error, Exception) and not isinstance(error, _OURS):
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise HashLifeError(
                f"the cluster failed, with {cause}\n"
                "Its scheduler and workers all need this version of hashlife."
            ) from None
        raise
    _report(result, as_json)


def _executor(workers: int, scheduler: str | None) -> AbstractContextManager[Executor | None]:
    if scheduler is not None:
        return _cluster(scheduler)
    return _pool(workers) if workers > 1 else nullcontext()


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    memory = max(hashlife.stats().budget // workers, MIN_MEMORY)
    stop = multiprocessing.Event()
    with futures.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(memory, stop)
    ) as pool:
        try:
            yield pool
        finally:
            stop.set()  # or the pool would wait for the soups under way


def _start_worker(memory: int, stop: "Event") -> None:
    """The worker drops its soups once `stop` is set, and ends if the command is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl-C to the workers too
    hashlife.configure(memory=memory)

    def cancel_if_stopped(_: float) -> None:
        if stop.is_set():
            raise InterruptedError

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _for_the_workers_life.enter_context(tracking(cancel_if_stopped, ""))
    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise HashLifeError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    logging.disable()  # Dask logs tracebacks for failures that it also raises
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise HashLifeError(
            f"can't reach a Dask scheduler at {address!r}; `dask scheduler` starts one, "
            "and prints an address such as tcp://HOST:8786"
        ) from None
    with client:
        if not client.nthreads():
            click.echo("hashlife: waiting for workers; `dask worker ADDRESS` starts one", err=True)
        yield client.get_executor(pure=False)


def _report(result: "Survey", as_json: bool) -> None:
    if not as_json:
        click.echo(result)
        return

    def with_cells(soup: "Soup") -> dict[str, object]:
        return asdict(soup) | {"rle": hashlife.dumps(soup.pattern)}

    lists = {
        "fates": dict(result.fates),
        "unsettled_soups": [with_cells(soup) for soup in result.unsettled_soups],
        "longest": [with_cells(soup) for soup in result.longest],
        "rarest": [asdict(find) | {"soup": with_cells(find.soup)} for find in result.rarest],
    }
    print_json(asdict(result) | lists)
