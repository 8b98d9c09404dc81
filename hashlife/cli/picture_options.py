"""The options that `image` and `animate` share. matplotlib is imported only once they are used."""

import re
from typing import TYPE_CHECKING, Any

import click

from hashlife.base.integers import parse_integer
from hashlife.cli.options import COUNT, Command, Parsed, as_wrong_call, region_option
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
    click.option("--margin", type=COUNT, help="Show N cells round the pattern."),
    click.option("--size", type=Parsed("WxH", _parse_size), metavar="WxH", help="In pixels."),
    click.option("--cell-size", type=COUNT, metavar="PIXELS", help="Make each cell this wide."),
    click.option("--title", metavar="TEXT", help="In place of the usual title."),
    click.option("--bare", is_flag=True, help="Only the cells: no axes, title, legend or grid."),
    click.option(
        "--grid/--no-grid",
        default=None,
        help="Lines between cells.  [default: if the cells are large, and not with --bare]",
    ),
    click.option("--color", metavar="COLOR", help="Of live cells.  [default: green or the rule's]"),
    click.option(
        "--background", metavar="COLOR", help="Of dead cells.  [default: grey or the rule's]"
    ),
    click.option("--cmap", metavar="NAME", help="Shade density by a matplotlib colour map."),
    color_by_option,
    click.option(
        "--rotate", type=click.Choice([0, 45]), default=0, help="Turn clockwise by so many degrees."
    ),
    click.option("--dot", type=COUNT, metavar="PIXELS", help="The least size of anything alive."),
    click.option(
        "--aspect",
        type=click.Choice(["equal", "auto"]),
        default="equal",
        help="auto stretches a thin pattern to fill the picture.",
    ),
]


def picture_options(command: Command) -> Command:
    """Adds the options, which reach the command as the keywords that `read_options` takes."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def read_options(grid: bool | None, **options: Any) -> "tuple[Framing, Style]":
    from hashlife.viewer.framing import as_framing, check_size
    from hashlife.viewer.style import Style

    if options["size"]:
        check_size(options["size"], has_axes=not options["bare"])
    looks = {name: options.pop(name) for name in ("color", "background", "cmap", "color_by", "dot")}
    with as_wrong_call():
        return as_framing(**options), Style(**looks, grid=bool(grid) if options["bare"] else grid)
