"""The progress bar, on standard error or in a notebook."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from hashlife.base.integers import describe_bytes

_QUIET_SECONDS = 0.3  # a call that ends sooner shows no bar
_REDRAW_SECONDS = 0.1


@contextmanager
def progress_bar(label: str, memory_in_use: Callable[[], int]) -> Iterator[Callable[[float], None]]:
    """A function that shows the fraction done, the time elapsed and the memory in use."""
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.percentage:5.1f}%"),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.fields[memory]}"),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(label, total=1, memory="")
    next_redraw = time.monotonic() + _QUIET_SECONDS

    def show(done: float) -> None:
        nonlocal next_redraw
        if time.monotonic() >= next_redraw and (console.is_terminal or console.is_jupyter):
            bar.update(task, completed=done, memory=describe_bytes(memory_in_use()))
            bar.start()
            bar.refresh()
            next_redraw = time.monotonic() + _REDRAW_SECONDS

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()
