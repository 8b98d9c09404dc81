"""`hashlife animate`."""

from functools import partial
from typing import Any

import click

from hashlife.base.files import replacing
from hashlife.cli import options
from hashlife.cli.output import show_progress
from hashlife.cli.picture_options import picture_options, read_options

_GENERATIONS = 100
_DPI = 100


@options.pattern_command()
@options.output_option(required=True, help="A .gif, or with ffmpeg an .mp4.")
@options.positive_option(
    "--frames",
    help="So many frames, both ends included.  [default: all up to generation 200, else 101]",
)
@click.option("--log", is_flag=True, help="Space the frames in logarithmic time.")
@click.option(
    "--follow/--no-follow",
    default=None,
    help="Move and zoom with the pattern.  [default: with --log, if the view is not fixed]",
)
@click.option("--fps", type=float, default=12.5, show_default=True, help="Frames a second.")
@picture_options
def animate(
    source: str,
    setup: options.Setup,
    output: str,
    frames: int | None,
    log: bool,
    follow: bool | None,
    fps: float,
    **picture: Any,
) -> None:
    """Save an animation of the next N generations, or else of 100.

    Example: hashlife animate gosper-gun -g 1e12 --log -o zoom.gif
    """
    from matplotlib.figure import Figure

    from hashlife.viewer import animation, movie_files
    from hashlife.viewer.movie import Movie, as_fps

    options.output_format(output, list(movie_files.WRITERS))
    framing, style = read_options(**picture)
    with options.as_wrong_call():
        animation.check_following(bool(follow), framing)
    follow = (log and not (framing.region or framing.cell_size)) if follow is None else follow
    format = movie_files.movie_format(output, as_fps(fps))
    movie_files.check_size(format, framing.size or (1, 1))
    with replacing(output) as file:
        pattern = setup.open_to_show(source)
        style.check(pattern.rule)
        offsets = animation.frame_generations(setup.generations(pattern, _GENERATIONS), frames, log)
        storyboard = animation.plan(pattern, offsets, framing, follow, show_progress())
        movie = Movie(storyboard, style, partial(Figure, dpi=_DPI), fps, show_progress())
        movie._write(file, format, fps)
