"""Animations: a frame for each of some generations, in a fixed view or a following one."""

import base64
import io
import itertools
import numbers
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.animation import FuncAnimation, HTMLWriter
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.typing import ColorType
from PIL import Image

from hashlife.base.errors import LimitError
from hashlife.base.files import FilePath, replacing
from hashlife.base.geometry import Box, Region, as_box, enclosing
from hashlife.base.integers import Whole, as_count
from hashlife.base.limits import MAX_FRAMES, MAX_GIF_FPS
from hashlife.base.spacing import equal_ratios, equal_steps
from hashlife.engine.progress import Progress, Tracker, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.render import as_size
from hashlife.viewer import labels, movies
from hashlife.viewer.artist import CellImage, Style, moving_origin, resolves
from hashlife.viewer.camera import Extent, following, framing, showing
from hashlife.viewer.painting import GREEN, GREY
from hashlife.viewer.plotting import Size, natural_inches

DEFAULT_FRAMES = 100
DEFAULT_FPS = 12.5
LARGEST_NATURAL_SIZE = (750, 635)

# Inches left, below, right and above. A layout engine would jitter.
_MARGINS = 1.15, 0.7, 0.35, 0.55


def animate(
    pattern: Pattern,
    generations: Iterable[Whole] | Whole,
    region: Region | None = None,
    *,
    follow: bool = False,
    frames: Whole | None = None,
    log: bool = False,
    fps: float = DEFAULT_FPS,
    ax: Axes | None = None,
    color: ColorType = GREEN,
    background: ColorType = GREY,
    cmap: Colormap | str | None = None,
    grid: bool = True,
    progress: Progress = None,
) -> "Movie":
    """A matplotlib animation with a frame after each of the given numbers of generations.

    Given one number instead, it spreads `frames` frames from 0 to that number, evenly or, with
    `log`, in logarithmic time. The view is the region, or else one that holds every frame; with
    `follow`, it moves and zooms with the pattern. The colours are those of `plot`.

    The result plays in a notebook or with `pyplot.show()`, and `.save("gun.gif")` writes it.
    """
    as_pattern(pattern)
    offsets = frame_generations(generations, frames, log)
    as_count(pattern.generation + max(offsets), "the generation")
    if follow and region is not None:
        raise ValueError("a region is a fixed view, so it can't be given with follow")
    fps = as_fps(fps)
    style = Style(color, background, cmap, grid)
    views = plan_views(
        pattern, offsets, None if region is None else as_box(region), follow, progress
    )
    if ax is not None:
        return Movie(ax, pattern, offsets, views, style, fps, progress)

    from matplotlib import pyplot

    figure = pyplot.figure(figsize=movie_inches(views, follow))
    if "inline" in pyplot.get_backend():
        pyplot.close(figure)  # or a notebook would show a still picture as well
    return Movie(steady_axes(figure), pattern, offsets, views, style, fps, progress)


def frame_generations(
    generations: Iterable[Whole] | Whole, frames: Whole | None, log: bool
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


def as_fps(fps: float) -> float:
    if not isinstance(fps, numbers.Real) or not 0.01 <= float(fps) <= 1000:
        raise ValueError(f"the frames a second must be from 0.01 to 1000, not {fps!r}")
    return float(fps)


class _Walker:
    """The pattern after any number of generations, reached from the last one asked for."""

    def __init__(self, start: Pattern) -> None:
        self._start = self._latest = start

    def after(self, generations: int) -> Pattern:
        target = self._start.generation + generations
        base = self._latest if self._latest.generation <= target else self._start
        self._latest = base.advance(target - base.generation)
        return self._latest


def plan_views(
    pattern: Pattern, offsets: Sequence[int], region: Box | None, follow: bool, progress: Progress
) -> list[Extent]:
    """What each frame shows. Only the boxes are kept, as all the patterns might not fit memory."""
    if region is not None:
        return [showing(region)] * len(offsets)
    walker, boxes = _Walker(pattern), {}
    with tracking(progress, "Advancing") as tracker:
        distinct = sorted(set(offsets))
        for place, offset in enumerate(distinct):
            tracker.begin(place / len(distinct), (place + 1) / len(distinct))
            boxes[offset] = walker.after(offset).box
    if follow:
        return following(offsets, [boxes[offset] for offset in offsets])
    occupied = list(filter(None, boxes.values()))
    return [framing(enclosing(occupied) if occupied else None)] * len(offsets)


def movie_inches(views: Sequence[Extent], follow: bool) -> tuple[float, float]:
    """The size of a figure for these views, which at 100 dpi is within LARGEST_NATURAL_SIZE."""
    width, height = natural_inches(Extent.of((0, 0, 32, 24)) if follow else views[0])
    return width + 0.4, height + 0.15


def steady_axes(figure: Figure) -> Axes:
    """Axes that stay in place while their ticks change."""
    width, height = figure.get_size_inches()
    left, below, right, above = _MARGINS
    figure.set_layout_engine("none")
    return figure.add_axes(
        (left / width, below / height, 1 - (left + right) / width, 1 - (below + above) / height)
    )


class Movie(FuncAnimation):
    """An animation that saves atomically, and plays in a notebook as a GIF."""

    def __init__(
        self,
        ax: Axes,
        pattern: Pattern,
        offsets: Sequence[int],
        views: Sequence[Extent],
        style: Style,
        fps: float,
        progress: Progress,
    ) -> None:
        figure = ax.figure.figure
        assert isinstance(figure, Figure)
        self._ax, self._figure, self._fps, self._progress = ax, figure, fps, progress
        self._walker, self._offsets, self._views = _Walker(pattern), offsets, views
        self._moves = len(set(views)) > 1
        self._image = CellImage(ax, pattern, style)
        self._title = ax.set_title("", loc="left", fontsize="medium", **labels.plain_text())
        self._aim(views[0])
        super().__init__(figure, self._show, len(offsets), interval=1000 / fps)

    def _aim(self, view: Extent) -> None:
        if self._moves:
            room = self._ax.get_position(original=True).transformed(self._ax.figure.transSubfigure)
            view = view.with_shape(round(room.width), round(room.height))
            self._image.look_at(view, moving_origin(view))
        else:
            self._image.look_at(view, (0, 0) if resolves(view, (0, 0)) else view.box[:2])

    def _show(self, frame: int) -> list[CellImage]:
        self._image.pattern = self._walker.after(self._offsets[frame])
        self._title.set_text(labels.title(self._image.pattern))
        if self._moves:  # a fixed view is left to the user's own pan and zoom
            self._aim(self._views[frame])
        return [self._image]

    def save(  # type: ignore[override]
        self,
        filename: FilePath,
        writer: Any = None,
        fps: float | None = None,
        dpi: float | None = None,
        *,
        progress: Progress = None,
        **options: Any,
    ) -> None:
        """Write a `.gif` or an `.mp4`. With a `writer` or other options, matplotlib writes it."""
        if isinstance(writer, HTMLWriter) or writer == "html":
            super().save(filename, writer, fps, dpi, **options)  # type: ignore[arg-type]
            return  # its frames lie in a folder that is named after the file
        if writer is not None or options:
            with replacing(filename) as file:
                super().save(file, writer, fps, dpi, **options)  # type: ignore[arg-type]
            return
        fps, dpi = as_fps(self._fps if fps is None else fps), dpi or self._figure.dpi
        format = movies.movie_format(filename, len(self._offsets), self._size(dpi), fps)
        with replacing(filename) as file:
            self._write(file, format, fps, dpi, self._progress if progress is None else progress)

    def _write(self, file: Path, format: str, fps: float, dpi: float, progress: Progress) -> None:
        with tracking(progress, "Drawing") as tracker:
            movies.WRITERS[format](self._frames(dpi, tracker), file, fps)

    def _repr_html_(self) -> str:
        dpi, fps = self._figure.dpi, min(self._fps, MAX_GIF_FPS)
        movies.movie_format("notebook.gif", len(self._offsets), self._size(dpi), fps)
        with tracking(self._progress, "Drawing") as tracker:
            gif = movies.gif_bytes(self._frames(dpi, tracker), fps)
        return f'<img src="data:image/gif;base64,{base64.b64encode(gif).decode()}">'

    def _size(self, dpi: float) -> Size:
        return as_size([int(inches * dpi + 1e-8) for inches in self._figure.get_size_inches()])

    def _frames(self, dpi: float, tracker: Tracker) -> Iterator[Image.Image]:
        self._draw_was_started = True  # or matplotlib warns that nothing was ever shown
        count = len(self._offsets)
        for frame in range(count):
            tracker.begin(frame / count, (frame + 1) / count)
            self._show(frame)
            tiff = io.BytesIO()
            with matplotlib.rc_context({"savefig.bbox": "standard", "savefig.transparent": False}):
                self._figure.savefig(tiff, format="tiff", dpi=dpi)  # which is not compressed
            yield Image.open(tiff).convert("RGB")
