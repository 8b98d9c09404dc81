"""The options that `image` and `animate` share. matplotlib is imported only once they are used."""

import re
from typing import TYPE_CHECKING, Any

import click

from hashlife import Box
from hashlife.base.integers import parse_integer
from hashlife.cli.options import Command, Parsed, region_option
from hashlife.render import as_size

if TYPE_CHECKING:
    from hashlife.viewer.framing import Framing
    from hashlife.viewer.style import Style


def _parse_size(text: str) -> tuple[int, int]:
    parts = re.split("[xX\N{MULTIPLICATION SIGN}]", text)
    if len(parts) != 2:
        raise ValueError(f"a size is WIDTHxHEIGHT in pixels, such as 800x600, not {text!r}")
    return as_size([parse_integer(part) for part in parts])


color_by_option = click.option(
    "--color-by",
    type=click.Choice(["object", "heading", "age", "history"], case_sensitive=False),
    help="Colour the cells by this, with a legend.",
)


_OPTIONS = [
    region_option,
    click.option("--size", type=Parsed("WxH", _parse_size), metavar="WxH", help="In pixels."),
    click.option("--bare", is_flag=True, help="Only the pixels: no axes, title, legend or grid."),
    click.option("--color", metavar="COLOR", help="Of live cells.  [default: green or the rule's]"),
    click.option(
        "--background", metavar="COLOR", help="Of dead cells.  [default: grey or the rule's]"
    ),
    click.option("--cmap", metavar="NAME", help="Shade density by a matplotlib colour map."),
    color_by_option,
    click.option("--no-grid", is_flag=True, help="No lines between cells."),
]


def picture_options(command: Command) -> Command:
    """Adds the options, which reach the command as the keywords that `read_options` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_options(
    *, region: Box | None, size: tuple[int, int] | None, bare: bool, no_grid: bool, **colors: Any
) -> "tuple[Framing, Style]":
    from hashlife.viewer.framing import Framing
    from hashlife.viewer.style import Style

    try:
        style = Style(**colors, grid=not (no_grid or bare))
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    return Framing(region, bare, size), style
