"""`hashlife animate`."""

from typing import TYPE_CHECKING

import click

from hashlife import Box
from hashlife.base.files import replacing
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.cli.picture_options import size_option, style_options

if TYPE_CHECKING:
    from hashlife.viewer.artist import Style

_GENERATIONS = 100


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.rule_option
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
@style_options
@options.engine_options
def animate(
    source: str,
    jump: options.Jump,
    rule: str | None,
    output: str,
    frames: int | None,
    log: bool,
    follow: bool | None,
    region: Box | None,
    fps: float,
    size: tuple[int, int] | None,
    style: "Style",
) -> None:
    """Save an animation of the next N generations, or else of 100.

    Example: hashlife animate gosper-gun -g 1e12 --log -o zoom.gif
    """
    from matplotlib.figure import Figure

    from hashlife.viewer import animation, movies, plotting

    if follow and region:
        raise click.UsageError("give --follow or --region, not both")
    if frames == 0:
        raise click.UsageError("--frames must be at least 1")
    follow = (log and not region) if follow is None else follow
    size, fps = size and plotting.as_picture_size(size), animation.as_fps(fps)
    pattern = options.open_pattern(source, rule)
    offsets = animation.frame_generations(jump.generations(pattern, _GENERATIONS), frames, log)
    format = movies.movie_format(output, len(offsets), size or animation.LARGEST_NATURAL_SIZE, fps)
    with replacing(output) as file:
        views = animation.plan_views(pattern, offsets, region, follow, show_progress())
        figure = (
            plotting.figure_of(size) if size else Figure(animation.movie_inches(views, follow), 100)
        )
        ax = animation.steady_axes(figure)
        movie = animation.Movie(ax, pattern, offsets, views, style, fps, None)
        movie._write(file, format, fps, figure.dpi, show_progress())
