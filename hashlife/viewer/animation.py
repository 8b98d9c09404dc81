"""Animations: a frame for each of some generations, in a fixed view or a following one."""

import itertools
from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.typing import ColorType

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_FRAMES
from hashlife.base.progress import Progress
from hashlife.base.spacing import equal_ratios, equal_steps
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.viewer.camera import Extent, following
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.figures import axes_or_pyplot, close_if_inline
from hashlife.viewer.framing import Aspect, Framing, View, as_framing
from hashlife.viewer.movie import Movie, Storyboard, as_fps
from hashlife.viewer.style import Style
from hashlife.viewer.walking import look_at_each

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
    grid: bool | None = None,
    color_by: ColorBy | None = None,
    bare: bool = False,
    title: str | None = None,
    margin: IntLike | None = None,
    cell_size: IntLike | None = None,
    rotate: int = 0,
    dot: IntLike | None = None,
    aspect: Aspect = "equal",
    progress: Progress = None,
) -> Movie:
    """A matplotlib animation with a frame after each of the given numbers of generations.

    Given one number instead, it spreads `frames` frames from 0 to that number, evenly or, with
    `log`, in logarithmic time. The view is the region, or else one that holds every frame; with
    `follow`, it moves and zooms with the pattern. `title` replaces the pattern's name. The other
    options are those of `plot`.

    The result plays in a notebook or with `pyplot.show()`, and `.save("gun.gif")` writes it.
    """
    as_pattern(pattern)
    offsets = frame_generations(generations, frames, log)
    as_count(pattern.generation + max(offsets), "the generation")
    fps = as_fps(fps)
    framing = as_framing(
        region,
        bare=bare,
        margin=margin,
        cell_size=cell_size,
        title=title,
        rotate=rotate,
        aspect=aspect,
    )
    check_following(follow, framing)
    style = Style(color, background, cmap, bool(grid) if bare else grid, color_by, dot)
    style.check(pattern.rule)
    where = axes_or_pyplot(ax, framing)
    movie = Movie(plan(pattern, offsets, framing, follow, progress), style, where, fps, progress)
    if ax is None:
        close_if_inline(movie._figure)
    return movie


def check_following(follow: bool, framing: Framing) -> None:
    if follow and framing.region is not None:
        raise ValueError("a region is a fixed view, so it can't be given with follow")
    if follow and framing.cell_size:
        raise ValueError("a cell size fixes the zoom, so it can't be given with follow")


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
    boxes = []
    if framing.follows_cells:  # the patterns are not kept, as they might not all fit in memory
        boxes = look_at_each(pattern, offsets, lambda later: framing.box_of(later._tree), progress)
    if not follow:
        view = framing.view(framing.box(boxes, pattern.rule.grid))
        return Storyboard(pattern, offsets, framing, view)
    boxes = [framing.box([box], None) for box in boxes]
    extents = following(offsets, boxes)
    if framing.is_stretched:  # each axis is followed by itself, as if the pattern were square
        across = following(offsets, [b and Box(b.x, b.x, b.width, b.width) for b in boxes])
        down = following(offsets, [b and Box(b.y, b.y, b.height, b.height) for b in boxes])
        extents = [Extent(a.x, d.x, a.width, d.width) for a, d in zip(across, down, strict=True)]
    pixels = framing.bare_pixels(_BARE_FOLLOWING_SIZE) if framing.bare else None
    return Storyboard(pattern, offsets, framing, View(_FOLLOWING_SHAPE, (0, 0), pixels), extents)
