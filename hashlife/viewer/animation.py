"""Animations: a frame for each of some generations, in a fixed view or a following one."""

import itertools
from collections.abc import Callable, Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box, enclosing
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_FRAMES
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.base.spacing import equal_ratios, equal_steps
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.viewer import plotting
from hashlife.viewer.camera import Extent, following, framing, showing, with_grid_edges
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.movie import Movie, Storyboard, Walker, as_fps
from hashlife.viewer.plotting import Size
from hashlife.viewer.style import Style

DEFAULT_FRAMES = 100
DEFAULT_FPS = 12.5

_BARE_FOLLOWING_SIZE = (800, 600)

# Inches left, below, right and above. With a layout engine the axes would shift as ticks change.
_MARGINS = 1.15, 0.7, 0.35, 0.55


def animate(
    pattern: Pattern,
    generations: Iterable[IntLike] | IntLike,
    region: Region | None = None,
    *,
    follow: bool = False,
    frames: IntLike | None = None,
    log: bool = False,
    fps: float = DEFAULT_FPS,
    ax: Axes | None = None,
    color: ColorType | None = None,
    background: ColorType | None = None,
    cmap: Colormap | str | None = None,
    grid: bool = True,
    color_by: ColorBy | None = None,
    bare: bool = False,
    progress: Progress = None,
) -> Movie:
    """A matplotlib animation with a frame after each of the given numbers of generations.

    Given one number instead, it spreads `frames` frames from 0 to that number, evenly or, with
    `log`, in logarithmic time. The view is the region, or else one that holds every frame; with
    `follow`, it moves and zooms with the pattern. The colours are those of `plot`. `bare` leaves
    only the cells: no axes, title, legend or grid lines.

    The result plays in a notebook or with `pyplot.show()`, and `.save("gun.gif")` writes it.
    """
    as_pattern(pattern)
    offsets = frame_generations(generations, frames, log)
    as_count(pattern.generation + max(offsets), "the generation")
    if follow and region is not None:
        raise ValueError("a region is a fixed view, so it can't be given with follow")
    fps = as_fps(fps)
    style = Style(color, background, cmap, grid, color_by)
    style.check(pattern.rule)
    box = None if region is None else as_box(region)
    storyboard, size = plan(pattern, offsets, box, follow, bare, None, progress)
    if ax is not None:
        return Movie(ax, storyboard, style, fps, progress, has_margins=False)
    ax = new_axes(storyboard, size, style, _pyplot_figure)
    return Movie(ax, storyboard, style, fps, progress, has_margins=True)


def _pyplot_figure(inches: tuple[float, float], dpi: float | None) -> Figure:
    from matplotlib import pyplot

    figure = pyplot.figure(figsize=inches, dpi=dpi)
    if "inline" in pyplot.get_backend():
        pyplot.close(figure)  # or a notebook would show a still picture as well
    return figure


def frame_generations(
    generations: Iterable[IntLike] | IntLike, frames: IntLike | None, log: bool
) -> list[int]:
    """For each frame, the number of generations from the start."""
    too_many = LimitError(f"the limit for an animation is {MAX_FRAMES:,} frames")
    if isinstance(generations, Iterable):
        if frames is not None or log:
            raise ValueError("frames and log go with one number of generations, not with a list")
        listed = list(itertools.islice(generations, MAX_FRAMES + 1))
        if len(listed) > MAX_FRAMES:
            raise too_many
        if not listed:
            raise ValueError("an animation needs at least one generation")
        return [as_count(count, "a number of generations") for count in listed]
    last = as_count(generations, "the number of generations")
    if frames is None:
        count = last + 1 if last <= 2 * DEFAULT_FRAMES and not log else DEFAULT_FRAMES + 1
    elif not (count := as_count(frames, "the number of frames")):
        raise ValueError("an animation needs at least one frame")
    if count > MAX_FRAMES:
        raise too_many
    count = min(count, last + 1)
    if log:
        return [number - 1 for number in equal_ratios(last + 1, count)]
    return equal_steps(last, count)


def plan(
    pattern: Pattern,
    offsets: Sequence[int],
    region: Box | None,
    follow: bool,
    bare: bool,
    size: Size | None,
    progress: Progress,
) -> tuple[Storyboard, Size | None]:
    """What each frame shows, and the size in pixels, which a bare movie always has."""
    boxes = [region] if region is not None else _boxes(pattern, offsets, progress)
    if follow:
        storyboard = Storyboard(pattern, offsets, following(offsets, boxes), bare, follows=True)
        return storyboard, size or (_BARE_FOLLOWING_SIZE if bare else None)
    box = region
    if box is None:
        occupied = list(filter(None, boxes))
        box = with_grid_edges(enclosing(occupied) if occupied else None, pattern.rule.grid)
    if bare:
        size, view = plotting.bare_view(box := box or Box(0, 0, 1, 1), size)
        return Storyboard(
            pattern, offsets, [view] * len(offsets), bare, crop=box, colored=region
        ), size
    view = framing(box) if region is None else showing(region)
    colored = region and plotting.to_be_colored(view)
    return Storyboard(pattern, offsets, [view] * len(offsets), colored=colored), size


def _boxes(pattern: Pattern, offsets: Sequence[int], progress: Progress) -> list[Box | None]:
    """The box in each frame. The patterns are not kept, as all of them might not fit in memory."""
    walker, boxes = Walker(pattern), {}
    with tracking(progress, "Advancing"):
        distinct = sorted(set(offsets))
        for place, offset in enumerate(distinct):
            begin_part(place / len(distinct), (place + 1) / len(distinct))
            boxes[offset] = walker.after(offset).box
    return [boxes[offset] for offset in offsets]


def new_axes(
    storyboard: Storyboard,
    size: Size | None,
    style: Style,
    new_figure: Callable[[tuple[float, float], float | None], Figure],
) -> Axes:
    """Axes that stay in place while their ticks change, in a figure made from inches and a dpi."""
    if size and storyboard.bare:
        return new_figure(plotting.bare_inches(size), plotting.BARE_DPI).add_axes((0, 0, 1, 1))
    if size:
        figure = plotting.figure_of(size)
    else:
        shape = Extent.of((0, 0, 32, 24)) if storyboard.follows else storyboard.views[0]
        width, height = plotting.natural_inches(shape, style)
        figure = new_figure((width + 0.4, height + 0.15), None)
    width, height = figure.get_size_inches()
    left, below, right, above = _MARGINS
    figure.set_layout_engine("none")
    return figure.add_axes(
        (left / width, below / height, 1 - (left + right) / width, 1 - (below + above) / height)
    )
