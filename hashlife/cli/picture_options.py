"""The options that `image` and `animate` share. matplotlib is imported only once they are used."""

import functools
import re
from typing import Any

import click

from hashlife.base.integers import parse_integer
from hashlife.cli.options import Command, Parsed
from hashlife.render import as_size


def _parse_size(text: str) -> tuple[int, int]:
    parts = re.split("[xX\N{MULTIPLICATION SIGN}]", text)
    if len(parts) != 2:
        raise ValueError(f"a size is WIDTHxHEIGHT in pixels, such as 800x600, not {text!r}")
    return as_size([parse_integer(part) for part in parts])


def _parse_color(text: str) -> str:
    from matplotlib.colors import is_color_like

    if not is_color_like(text):
        raise ValueError(f"{text!r} is not a colour; write a name such as navy, or #rrggbb")
    return text


def _parse_cmap(text: str) -> str:
    from matplotlib import colormaps

    if text not in colormaps:
        raise ValueError(f"matplotlib has no colour map named {text!r}; try viridis or magma")
    return text


size_option = click.option(
    "--size", type=Parsed("WxH", _parse_size), metavar="WxH", help="The width and height in pixels."
)

bare_option = click.option(
    "--bare", is_flag=True, help="Only the pixels: no axes, title, legend or grid."
)
color_by_option = click.option(
    "--color-by",
    type=click.Choice(["object", "heading", "age", "history"], case_sensitive=False),
    help="Colour the cells by this, with a legend.",
)


def style_options(command: Command) -> Command:
    """Adds the colours and the grid, which reach the command as one argument, `style`."""

    @click.option(
        "--color",
        type=Parsed("COLOR", _parse_color),
        help="Of live cells.  [default: green, or the rule's]",
    )
    @click.option(
        "--background",
        type=Parsed("COLOR", _parse_color),
        help="Of dead cells.  [default: grey, or the rule's]",
    )
    @click.option(
        "--cmap", type=Parsed("NAME", _parse_cmap), help="Shade density by a matplotlib colour map."
    )
    @color_by_option
    @click.option("--no-grid", is_flag=True, help="No lines between cells.")
    @functools.wraps(command)
    def styled(*, no_grid: bool, **arguments: Any) -> None:
        from hashlife.viewer.style import Style

        colors = {name: arguments.pop(name) for name in ("color", "background", "cmap", "color_by")}
        if colors["color_by"] and (colors["color"] or colors["cmap"]):
            raise click.UsageError("--color-by has its own colours, so give no --color or --cmap")
        command(style=Style(**colors, grid=not no_grid), **arguments)

    return styled
