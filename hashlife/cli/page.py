"""`hashlife image -o page.html`."""

import click
from click.core import ParameterSource

from hashlife import Box
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.viewer.page.saving import write_page

_FOR_PIXELS = {"size", "bare", "color", "background", "cmap", "color_by", "no_grid"}


def save_as_page(
    source: str,
    jump: options.Jump,
    rule: str | None,
    marks: bool | None,
    output: str,
    region: Box | None,
) -> None:
    """A page that opens at the generation asked for, and also holds the pattern as it began."""
    context = click.get_current_context()
    for option in context.command.params:
        name = option.name or ""
        if name in _FOR_PIXELS and context.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(
                f"{option.opts[0]} is not for a page, which fits its reader's screen and theme"
            )
    pattern = options.open_to_show(source, rule, marks)
    write_page(pattern, output, [jump.generations(pattern), 0], region, show_progress())
