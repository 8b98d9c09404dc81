"""`hashlife animate`."""

from typing import TYPE_CHECKING

import click

from hashlife import Box
from hashlife.base.files import replacing
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.cli.picture_options import bare_option, size_option, style_options

if TYPE_CHECKING:
    from hashlife.viewer.style import Style

_GENERATIONS = 100
_DPI = 100


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.rule_option
@options.marks_option
@click.option(
    "-o", "--output", metavar="FILE", required=True, help="A .gif, or with ffmpeg an .mp4."
)
@click.option(
    "--frames",
    type=options.COUNT,
    help="So many frames, both ends included.  [default: all up to generation 200, else 101]",
)
@click.option("--log", is_flag=True, help="Space the frames in logarithmic time.")
@click.option(
    "--follow/--no-follow",
    default=None,
    help="Move and zoom with the pattern.  [default: only with --log and no --region]",
)
@options.region_option
@click.option("--fps", type=float, default=12.5, show_default=True, help="Frames a second.")
@size_option
@bare_option
@style_options
@options.engine_options
def animate(
    source: str,
    jump: options.Jump,
    rule: str | None,
    marks: bool | None,
    output: str,
    frames: int | None,
    log: bool,
    follow: bool | None,
    region: Box | None,
    fps: float,
    size: tuple[int, int] | None,
    bare: bool,
    style: "Style",
) -> None:
    """Save an animation of the next N generations, or else of 100.

    Example: hashlife animate gosper-gun -g 1e12 --log -o zoom.gif
    """
    from matplotlib.figure import Figure

    from hashlife.viewer import animation, movie_files, plotting
    from hashlife.viewer.movie import Movie, as_fps

    options.output_format(output, list(movie_files.WRITERS))
    if follow and region:
        raise click.UsageError("give --follow or --region, not both")
    if frames == 0:
        raise click.UsageError("--frames must be at least 1")
    follow = (log and not region) if follow is None else follow
    size, fps = size and plotting.as_picture_size(size, bare=bare), as_fps(fps)
    pattern = options.open_to_show(
        source, rule, marks, colored=any((style.color, style.cmap, style.color_by))
    )
    style.check(pattern.rule)
    offsets = animation.frame_generations(jump.generations(pattern, _GENERATIONS), frames, log)
    format = movie_files.movie_format(output, fps)
    if size:
        movie_files.check_size(format, size)
    with replacing(output) as file:
        storyboard, size = animation.plan(
            pattern, offsets, region, follow, bare, size, show_progress()
        )
        ax = animation.new_axes(
            storyboard, size, style, lambda inches, dpi: Figure(inches, dpi or _DPI)
        )
        movie = Movie(ax, storyboard, style, fps, None, has_margins=True)
        movie._write(file, format, fps, ax.figure.dpi, show_progress())
