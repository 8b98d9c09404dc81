"""`hashlife image`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from hashlife import Box
from hashlife.base.files import replacing
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.cli.page import save_as_page
from hashlife.cli.picture_options import bare_option, size_option, style_options
from hashlife.viewer.page.saving import PAGE_SUFFIXES

if TYPE_CHECKING:
    from hashlife.viewer.style import Style


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.rule_option
@options.marks_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    required=True,
    help="A .png, .svg or .pdf, or an .html page to explore.",
)
@options.region_option
@size_option
@bare_option
@style_options
@options.engine_options
def image(
    source: str,
    jump: options.Jump,
    rule: str | None,
    marks: bool | None,
    output: str,
    region: Box | None,
    size: tuple[int, int] | None,
    bare: bool,
    style: "Style",
) -> None:
    """Save a picture of any region, at any scale.

    Example: hashlife image breeder -g 1e9 -o breeder.png
    """
    if Path(output).suffix.lower() in PAGE_SUFFIXES:
        save_as_page(source, jump, rule, marks, output, region)
        return

    from hashlife.viewer import plotting

    format = options.output_format(output, [*plotting.PICTURE_FORMATS, "html"])
    size = size and plotting.as_picture_size(size, bare=bare)
    with replacing(output) as file:
        pattern = options.open_to_show(
            source, rule, marks, colored=any((style.color, style.cmap, style.color_by))
        )
        style.check(pattern.rule)
        pattern = jump.apply(pattern)
        draw = plotting.bare_picture if bare else plotting.picture
        figure = draw(pattern, region, size, style, progress=show_progress())
        plotting.write_picture(figure, file, format)
