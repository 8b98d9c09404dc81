"""`hashlife image`."""

from pathlib import Path
from typing import Any

import click

from hashlife.base.files import replacing
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.cli.page import save_as_page
from hashlife.cli.picture_options import picture_options, read_options
from hashlife.viewer.page.saving import PAGE_SUFFIXES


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
@picture_options
@options.engine_options
def image(
    source: str,
    jump: options.Jump,
    rule: str | None,
    marks: bool | None,
    output: str,
    **picture: Any,
) -> None:
    """Save a picture of any region, at any scale.

    Example: hashlife image breeder -g 1e9 -o breeder.png
    """
    if Path(output).suffix.lower() in PAGE_SUFFIXES:
        save_as_page(source, jump, rule, marks, output, picture["region"])
        return

    from hashlife.viewer import plotting

    format = options.output_format(output, [*plotting.PICTURE_FORMATS, "html"])
    framing, style = read_options(**picture)
    with replacing(output) as file:
        pattern = options.open_to_show(source, rule, marks)
        style.check(pattern.rule)
        figure = plotting.picture(jump.apply(pattern), framing, style, show_progress())
        plotting.write_picture(figure, file, format)
