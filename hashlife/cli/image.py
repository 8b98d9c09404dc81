"""`hashlife image`."""

import itertools
import re
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hashlife.base.files import replacing
from hashlife.base.integers import as_count, parse_integer
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.cli.picture_options import picture_options, read_options
from hashlife.viewer.page.saving import PAGE_SUFFIXES, write_page


def _parse_generations(text: str) -> list[range]:
    """Numbers and ranges with both ends, such as 0..4,30,1e3."""
    if re.search(r",0\d", text):
        raise ValueError("a comma parts two generations, so write 1000 or 1e3 for a thousand")
    ranges = []
    for part in text.split(","):
        first, dots, last = part.partition("..")
        start, end = (
            as_count(parse_integer(n), "a generation") for n in (first, last if dots else first)
        )
        if end < start:
            raise ValueError(f"{part!r} runs backwards")
        ranges.append(range(start, end + 1))
    return ranges


@options.pattern_command()
@options.output_option(required=True, help="A .png, .svg or .pdf, or an .html page to explore.")
@click.option(
    "--strip",
    type=options.Parsed("LIST", _parse_generations),
    help="A panel after each of these further generations, such as 0..9 or 0,30,1e3.",
)
@click.option("--columns", type=click.IntRange(min=1), metavar="N", help="Panels in a strip's row.")
@picture_options
def image(
    source: str,
    setup: options.Setup,
    output: str,
    strip: list[range] | None,
    columns: int | None,
    **picture: Any,
) -> None:
    """Save a picture of any region, at any scale.

    Example: hashlife image breeder -g 1e9 -o breeder.png
    """
    if Path(output).suffix.lower() in PAGE_SUFFIXES:
        _refuse_for_page({"strip", "columns", *picture} - {"region"})
        pattern = setup.open_to_show(source)
        # The page opens at the generation asked for, and also holds the pattern as it began.
        generations = [setup.generations(pattern), 0]
        write_page(pattern, output, generations, picture["region"], show_progress())
        return

    from matplotlib.figure import Figure

    from hashlife.viewer import plotting, strips

    format = options.output_format(output, [*plotting.PICTURE_FORMATS, "html"])
    framing, style = read_options(**picture)
    if columns and not strip:
        raise click.UsageError("--columns goes with --strip")
    offsets = strip and strips.panel_generations(itertools.chain(*strip))
    with replacing(output) as file:
        pattern = setup.open_to_show(source)
        style.check(pattern.rule)
        pattern, progress = setup.jump(pattern), show_progress()
        if offsets:
            figure = strips.draw_strip(pattern, offsets, columns, framing, style, Figure, progress)
        else:
            figure = plotting.picture(pattern, framing, style, progress)
        plotting.write_picture(figure, file, format)


def _refuse_for_page(names: set[str]) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        if (
            option.name in names
            and context.get_parameter_source(option.name) != ParameterSource.DEFAULT
        ):
            raise click.UsageError(
                f"{'/'.join(option.opts + option.secondary_opts)} is not for a page, "
                "which fits its reader's screen and theme"
            )
