"""How the commands print. `streams` has already made standard output safe to write to."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

import click


def print_json(value: object) -> None:
    """JSON has no exact fractions, so one becomes text such as `5/2`."""
    click.echo(json.dumps(value, default=str))


def print_report(report: object) -> None:
    """Prints a result for a person to read, with a note if any of its numbers is rounded."""
    click.echo(text := str(report))
    if any(word[:1] == "~" for word in text.replace("(", " ").split()):
        click.echo("Numbers marked ~ are rounded; --json gives every digit.")


def show_progress() -> bool:
    """The `progress` argument for a command's long calls: a bar, but only on a terminal."""
    return sys.stderr.isatty()


@contextmanager
def saving_first() -> Iterator[None]:
    """Holds back what a command prints until it has saved its `output` file.

    So a full or blocked standard output can't cost the file. If the save fails, the answer is
    still printed.
    """
    held = io.StringIO()
    try:
        with redirect_stdout(held):
            yield
    except BaseException:
        with suppress(OSError):  # the command's own error matters more
            click.echo(held.getvalue(), nl=False)
        raise
    click.echo(held.getvalue(), nl=False)
