"""`hashlife survey`."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent import futures
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib import import_module
from typing import Any

import click

import hashlife
from hashlife import HashLifeError, LimitError
from hashlife.base.integers import as_count, parse_integer
from hashlife.base.limits import MAX_THREADS
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress

_CONNECT_SECONDS = 4
_MOST_WORKERS_ON_WINDOWS = 61  # a process pool refuses more there
_OURS = HashLifeError, ValueError  # errors whose messages are clear as they stand


def _parse_seed(text: str) -> int | str:
    try:
        number = parse_integer(text)
    except LimitError:
        raise
    except ValueError:
        return text
    return as_count(number, "the seed")


def _parse_symmetry(text: str) -> str:
    from hashlife.pattern.symmetry import symmetry_name  # NumPy would slow down --help

    return symmetry_name(text)


@options.with_engine_options
@click.command(context_settings={"show_default": True})
@click.option("--soups", type=options.COUNT, default=1000, help="How many soups to run.")
@options.positive_option("--size", default=16, help="The side of each soup.")
@click.option(
    "--density",
    type=click.FloatRange(0, 1),
    default=0.5,
    metavar="P",
    help="The chance that a cell is alive.",
)
@click.option(
    "--seed",
    type=options.Parsed("N|TEXT", _parse_seed),
    default="0",
    help="Which soups to run: a number, or the prefix of Catagolue's seeds, such as k_abc.",
)
@click.option(
    "--symmetry",
    type=options.Parsed("NAME", _parse_symmetry),
    default="C1",
    help="One of Catagolue's symmetries, such as D8_1 or 8x32.",
)
@click.option(
    "--checkpoint",
    type=click.Path(dir_okay=False),
    help="Keep what is found in this file, and go on from it if it exists.",
)
@click.option(
    "--limit",
    type=options.COUNT,
    default="1e6",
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
def survey(
    workers: int | None, scheduler: str | None, rule: str | None, as_json: bool, **recipe: Any
) -> None:
    """Run many random soups to their fates, and sum their censuses.

    On Ctrl-C it reports the soups that are done.

    Example: hashlife survey --soups 10000
    """
    if scheduler is not None and workers:
        raise click.UsageError("give --workers or --scheduler, not both")
    if isinstance(recipe["seed"], str) and (recipe["size"], recipe["density"]) != (16, 0.5):
        raise click.UsageError("Catagolue's soups, from a text --seed, take no --size or --density")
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
        is_clear = isinstance(error, _OURS) or getattr(error, "filename", None)
        if scheduler and isinstance(error, Exception) and not is_clear:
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
    if workers == 1:
        return nullcontext()
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    return futures.ProcessPoolExecutor(workers, initializer=_start_worker)


def _start_worker() -> None:
    """Makes the worker leave Ctrl-C to the command, and end if the command is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl-C to the workers too

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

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


def _report(result: "hashlife.Survey", as_json: bool) -> None:
    if as_json:
        print_json(_as_json(result) | {"fates": dict(result.fates)})
    else:
        print_report(result)


def _as_json(value: Any) -> Any:
    """A result's fields, and theirs in turn. A soup has its cells as RLE."""
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    if not hasattr(value, "__dataclass_fields__"):
        return value
    fields = {name: _as_json(field) for name, field in vars(value).items() if name != "given"}
    return fields | {"rle": hashlife.dumps(value.pattern)} if hasattr(value, "seed") else fields
