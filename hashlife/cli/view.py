"""`hashlife view`."""

import click

import hashlife
from hashlife.cli import options


@click.command()
@click.argument("source", metavar="[PATTERN]", required=False)
@options.jump_options
@options.rule_option
@options.engine_options
def view(source: str | None, jump: options.Jump, rule: str | None) -> None:
    """Open a window to run, edit and explore a pattern.

    With no PATTERN it opens on a random soup. Each button shows its key.

    Example: hashlife view gosper-gun
    """
    from hashlife.viewer.window import display, window

    display.require_display()
    if source is None:
        pattern = window.random_soup(rule or "B3/S23")
    else:
        pattern = options.open_pattern(source, rule)
    hashlife.view(jump.apply(pattern))
