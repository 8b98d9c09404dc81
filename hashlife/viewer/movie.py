"""The animation that `animate` returns: it plays on screen or in a notebook, and saves itself."""

import base64
import numbers
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from matplotlib.animation import FuncAnimation, HTMLWriter
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hashlife.base.files import FilePath, replacing
from hashlife.base.geometry import Box
from hashlife.base.limits import MAX_GIF_FPS
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern
from hashlife.viewer import frames, labels, movie_files
from hashlife.viewer.artist import CellImage, moving_origin, resolves
from hashlife.viewer.camera import Extent
from hashlife.viewer.gif import gif_pieces
from hashlife.viewer.legend import add_legend, make_room_for_legend
from hashlife.viewer.painting import Pixels
from hashlife.viewer.plotting import as_picture_size, color_all_after_pan, make_bare
from hashlife.viewer.style import Style


@dataclass(frozen=True)
class Storyboard:
    """For each frame, the generations from the start and the view."""

    start: Pattern
    offsets: Sequence[int]
    views: Sequence[Extent]
    bare: bool = False
    follows: bool = False
    crop: Box | None = None  # a bare picture shows no cell outside its region
    colored: Box | None = None  # the cells that need colours, if not all do


class Walker:
    """The pattern after any number of generations, reached from the last one asked for."""

    def __init__(self, start: Pattern) -> None:
        self._start = self._latest = start

    def after(self, generations: int) -> Pattern:
        target = self._start.generation + generations
        base = self._latest if self._latest.generation <= target else self._start
        self._latest = base.advance(target - base.generation)
        return self._latest


def as_fps(fps: float) -> float:
    if not isinstance(fps, numbers.Real) or not 0.01 <= float(fps) <= 1000:
        raise ValueError(f"the frames a second must be from 0.01 to 1000, not {fps!r}")
    return float(fps)


class Movie(FuncAnimation):
    """An animation that saves atomically, and plays in a notebook as a GIF.

    `has_margins` says that the axes stay in place, with room round them for any ticks and legend.
    """

    def __init__(
        self,
        ax: Axes,
        storyboard: Storyboard,
        style: Style,
        fps: float,
        progress: Progress,
        *,
        has_margins: bool,
    ) -> None:
        figure = ax.figure.figure
        assert isinstance(figure, Figure)
        self._ax, self._figure, self._fps, self._progress = ax, figure, fps, progress
        self._storyboard, self._has_margins = storyboard, has_margins
        self._walker, self._colorer = Walker(storyboard.start), style.colorer()
        self._moves = storyboard.follows
        self._image = CellImage(
            ax, storyboard.start, replace(style, grid=False) if storyboard.bare else style
        )
        self._image.crop = storyboard.crop
        if storyboard.bare and has_margins:
            make_bare(self._image)
        elif storyboard.bare:
            ax.set_axis_off()
        elif self._colorer:
            make_room_for_legend(ax)
        self._title = ax.set_title("", loc="left", fontsize="medium", **labels.plain_text())
        self._aim(storyboard.views[0])
        if self._colorer:
            color_all_after_pan(self._image, self._colorer)
        super().__init__(figure, self._show, len(storyboard.offsets), interval=1000 / fps)

    def _aim(self, view: Extent) -> None:
        if self._moves:
            room = self._ax.get_position(original=True).transformed(self._ax.figure.transSubfigure)
            view = view.with_shape(round(room.width), round(room.height))
            self._image.look_at(view, moving_origin(view))
        else:
            self._image.look_at(view, (0, 0) if resolves(view, (0, 0)) else view.box[:2])

    def _show(self, frame: int) -> list[CellImage]:
        image, storyboard = self._image, self._storyboard
        pattern, before = self._walker.after(storyboard.offsets[frame]), image.coloring
        region = before.region if before else storyboard.colored
        image.pattern = pattern
        image.coloring = self._colorer(pattern, region) if self._colorer else None
        if not storyboard.bare:
            self._title.set_text(labels.title(pattern))
            if image.coloring and not (before and before.legend == image.coloring.legend):
                add_legend(self._ax, image.coloring)
        if self._moves:  # a fixed view is left to the user's own pan and zoom
            self._aim(storyboard.views[frame])
        image.stale = True
        return [image]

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
        format = movie_files.movie_format(filename, fps)
        with replacing(filename) as file:
            self._write(file, format, fps, dpi, self._progress if progress is None else progress)

    def _write(self, file: Path, format: str, fps: float, dpi: float, progress: Progress) -> None:
        with tracking(progress, "Drawing"), frames.resolution(self._figure, dpi):
            movie_files.check_size(format, frames.pixel_size(self._figure))
            movie_files.WRITERS[format](self._frames(), file, fps)

    def _repr_html_(self) -> str:
        with tracking(self._progress, "Drawing"):
            gif = b"".join(gif_pieces(self._frames(), min(self._fps, MAX_GIF_FPS)))
        if self._figure.canvas.manager:  # or the notebook would show the figure too
            from matplotlib import pyplot

            self.pause()
            pyplot.close(self._figure)
        return f'<img src="data:image/gif;base64,{base64.b64encode(gif).decode()}">'

    def _frames(self) -> Iterator[Pixels]:
        as_picture_size(frames.pixel_size(self._figure), bare=True)
        self._draw_was_started = True  # or matplotlib warns that nothing was ever shown
        count, quick = len(self._storyboard.offsets), None
        # On the user's axes, ticks or a legend that change may change the layout too.
        is_steady = self._has_margins or not (self._moves or self._colorer)
        is_quick = is_steady and frames.is_uncovered(self._image)
        for frame in range(count):
            begin_part(frame / count, (frame + 1) / count)
            self._show(frame)
            if is_quick and not quick:
                quick = frames.QuickFrames(self._figure, self._image, self._title, self._moves)
            yield quick.draw() if quick else frames.whole_frame(self._figure)
