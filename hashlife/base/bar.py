"""The progress bar, on standard error or in a notebook."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from hashlife import _core
from hashlife.base.integers import describe_bytes
from hashlife.base.interrupts import deferred_interrupts

_QUIET_SECONDS = 0.3  # a call that ends sooner shows no bar
_REDRAW_SECONDS = 0.1
_LEAST_SHOWN = 0.0005  # a smaller fraction would read as 0.0%


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A function that shows the fraction done, the time, and the nodes and memory in use.

    Ctrl-C waits while the bar is drawn, since display code may swallow it, or be left half done.
    """
    started = time.monotonic()
    next_redraw = started + _QUIET_SECONDS
    bar: _Bar | None = None

    def show(done: float) -> None:
        nonlocal bar, next_redraw
        if time.monotonic() >= next_redraw:
            with deferred_interrupts():
                bar = bar or _Bar(label, started)
                bar.draw(done)
            next_redraw = time.monotonic() + _REDRAW_SECONDS

    try:
        yield show
    finally:
        if bar:
            with deferred_interrupts():
                bar.erase()


class _Bar:
    def __init__(self, label: str, started: float) -> None:
        from rich import progress  # slow to import, and most calls end before they need it
        from rich.console import Console

        self._console = Console(stderr=True)
        self._progress = progress.Progress(
            progress.SpinnerColumn("line"),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.TextColumn("{task.percentage:5.1f}%"),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[usage]}"),
            console=self._console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            get_time=time.monotonic,
        )
        self._progress.add_task(label, total=1, usage="")
        [self._task] = self._progress.tasks
        self._task.start_time = started
        self._notebook_output: Any = None

    def draw(self, done: float) -> None:
        # A chaotic start is a tiny share of a long jump's generations but most of its work. So
        # the bar pulses while it is at 0%, and the count of nodes shows that work goes on.
        self._task.total = 1 if done >= _LEAST_SHOWN else None
        nodes, memory, *_ = _core.stats()
        in_use = f"{nodes:,} nodes in {describe_bytes(memory)}"
        self._progress.update(self._task.id, completed=done, usage=in_use)
        if self._console.is_jupyter:
            table = self._progress.make_tasks_table([self._task])
            self._show_in_notebook(table._repr_mimebundle_((), ()))
        elif self._console.is_terminal:
            self._progress.start()
            self._progress.refresh()

    def erase(self) -> None:
        if self._notebook_output:
            self._show_in_notebook({"text/plain": ""})
        elif self._progress.live.is_started:
            self._progress.stop()

    def _show_in_notebook(self, formats: dict[str, str]) -> None:
        """Shows the bar as a cell output that we update in place. rich would need a widget."""
        if self._notebook_output:
            self._notebook_output.update(formats, raw=True)
        else:
            display = import_module("IPython.display").display
            self._notebook_output = display(formats, raw=True, display_id=True)
