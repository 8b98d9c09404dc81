"""Animations: a frame for each of some generations, in a fixed view or a following one."""

import itertools
from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.typing import ColorType

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box, enclosing
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_FRAMES
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.base.spacing import equal_ratios, equal_steps
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.viewer.camera import Extent, following
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.figures import close_if_inline, pyplot_figure
from hashlife.viewer.framing import Framing, View
from hashlife.viewer.movie import Movie, Storyboard, Walker, as_fps
from hashlife.viewer.style import Style

DEFAULT_FRAMES = 100
DEFAULT_FPS = 12.5

# A following camera takes the shape of its axes, so its figure is made for a stand-in view.
_FOLLOWING_SHAPE = Extent.of((0, 0, 32, 24))
_BARE_FOLLOWING_SIZE = (800, 600)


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
    style = Style(color, background, cmap, grid and not bare, color_by)
    style.check(pattern.rule)
    framing = Framing(None if region is None else as_box(region), bare)
    storyboard = plan(pattern, offsets, framing, follow, progress)
    movie = Movie(storyboard, style, ax or pyplot_figure, fps, progress)
    if ax is None:
        close_if_inline(movie._figure)
    return movie


def frame_generations(
    generations: Iterable[IntLike] | IntLike, frames: IntLike | None, log: bool
) -> list[int]:
    """For each frame, the number of generations from the start."""
    if isinstance(generations, Iterable):
        if frames is not None or log:
            raise ValueError("frames and log go with one number of generations, not with a list")
        listed = list(itertools.islice(generations, MAX_FRAMES + 1))
        _check_frames(len(listed))
        return [as_count(count, "a number of generations") for count in listed]
    last = as_count(generations, "the number of generations")
    if frames is None:
        frames = last + 1 if last <= 2 * DEFAULT_FRAMES and not log else DEFAULT_FRAMES + 1
    _check_frames(count := as_count(frames, "the number of frames"))
    count = min(count, last + 1)
    if log:
        return [number - 1 for number in equal_ratios(last + 1, count)]
    return equal_steps(last, count)


def _check_frames(count: int) -> None:
    if count > MAX_FRAMES:
        raise LimitError(f"the limit for an animation is {MAX_FRAMES:,} frames")
    if not count:
        raise ValueError("an animation needs at least one frame")


def plan(
    pattern: Pattern, offsets: Sequence[int], framing: Framing, follow: bool, progress: Progress
) -> Storyboard:
    """Finds the view for the frames, which means running the pattern unless a region is given."""
    boxes = [] if framing.region else _boxes(pattern, offsets, progress)
    if follow:
        pixels = (framing.size or _BARE_FOLLOWING_SIZE) if framing.bare else None
        view = View(_FOLLOWING_SHAPE, (0, 0), pixels)
        return Storyboard(pattern, offsets, framing, view, following(offsets, boxes))
    occupied = enclosing(filter(None, boxes)) if any(boxes) else None
    return Storyboard(pattern, offsets, framing, framing.view(occupied, pattern.rule.grid))


def _boxes(pattern: Pattern, offsets: Sequence[int], progress: Progress) -> list[Box | None]:
    """The box in each frame. The patterns are not kept, as all of them might not fit in memory."""
    walker, boxes = Walker(pattern), {}
    with tracking(progress, "Advancing"):
        distinct = sorted(set(offsets))
        for place, offset in enumerate(distinct):
            begin_part(place / len(distinct), (place + 1) / len(distinct))
            boxes[offset] = walker.after(offset).box
    return [boxes[offset] for offset in offsets]
