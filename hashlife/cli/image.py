"""`hashlife image`."""

from typing import TYPE_CHECKING

import click

from hashlife import Box
from hashlife.base.files import replacing
from hashlife.cli import options
from hashlife.cli.picture_options import size_option, style_options

if TYPE_CHECKING:
    from hashlife.viewer.artist import Style


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.rule_option
@click.option("-o", "--output", metavar="FILE", required=True, help="A .png, .svg or .pdf.")
@options.region_option
@size_option
@click.option("--bare", is_flag=True, help="Only the pixels: no axes, title or grid.")
@style_options
@options.engine_options
def image(
    source: str,
    jump: options.Jump,
    rule: str | None,
    output: str,
    region: Box | None,
    size: tuple[int, int] | None,
    bare: bool,
    style: "Style",
) -> None:
    """Save a picture of any region, at any scale.

    Example: hashlife image breeder -g 1e9 -o breeder.png
    """
    from hashlife.viewer import plotting

    format = plotting.format_of(output, plotting.PICTURE_FORMATS)
    size = size and plotting.as_picture_size(size, bare=bare)
    draw = plotting.bare_picture if bare else plotting.picture
    with replacing(output) as file:
        pattern = jump.apply(options.open_pattern(source, rule))
        plotting.write_picture(draw(pattern, region, size, style), file, format)
