"""The animation that `animate` returns: it plays on screen or in a notebook, and saves itself."""

import base64
import numbers
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib.animation import FuncAnimation, HTMLWriter
from matplotlib.axes import Axes

from hashlife.base.files import FilePath, replacing
from hashlife.base.limits import MAX_GIF_FPS
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import without_marks
from hashlife.viewer import frames, labels, movie_files
from hashlife.viewer.artist import CellImage, moving_origin
from hashlife.viewer.camera import Extent
from hashlife.viewer.figures import (
    FigureMaker,
    grow_round_axes,
    new_image,
    place_steadily,
    title_inches,
)
from hashlife.viewer.framing import Framing, View, check_size
from hashlife.viewer.gif import gif_pieces
from hashlife.viewer.legend import add_legend
from hashlife.viewer.painting import Pixels
from hashlife.viewer.style import Style
from hashlife.viewer.walking import Walker


class Storyboard(NamedTuple):
    """What the frames of an animation show."""

    start: Pattern
    offsets: Sequence[int]  # for each frame, the generations from the start
    framing: Framing
    view: View
    followed: Sequence[Extent] = ()  # if the camera moves, what each frame must hold


def as_fps(fps: float) -> float:
    if not isinstance(fps, numbers.Real) or not 0.01 <= float(fps) <= 1000:
        raise ValueError(f"the frames a second must be from 0.01 to 1000, not {fps!r}")
    return float(fps)


class Movie(FuncAnimation):
    """An animation that saves atomically, and plays in a notebook as a GIF."""

    def __init__(
        self,
        storyboard: Storyboard,
        style: Style,
        where: Axes | FigureMaker,
        fps: float,
        progress: Progress,
    ) -> None:
        start, offsets, framing, view, followed = self._storyboard = storyboard
        view = view._replace(steady=True)
        self._image = new_image(where, start, view, framing, style)
        self._image.colorer = style.colorer()
        self._ax, self._figure = self._image.ax, self._image.whole_figure
        self._walker, self._fps, self._progress = Walker(start), fps, progress
        # In the user's figure, new ticks or a new legend may make a layout engine move the axes.
        self._axes_stay_put = self._ax is not where or not (followed or style.color_by)
        self._title_inches = title_inches(self._image, view, framing)
        # The layout is made for the longest title that is likely.
        last = start.generation + max(offsets)
        many = 10 * max(start.population, last)
        in_view = many if framing.region is None else many - 1
        longest = labels.describe(last, many, in_view, many if without_marks(start.rule) else 0)
        place: Any = "center" if framing.bare else "left"
        self._title = self._ax.set_title(
            self._title_with(longest), loc=place, fontsize="medium", **labels.plain_text()
        )
        if self._ax is not where and view.pixels:
            grow_round_axes(self._image, view, framing)
        elif self._ax is not where:
            farthest = max(
                abs(y - view.origin[1]) for y in (view.extent.box.y, view.extent.box.bottom)
            )
            place_steadily(self._image, 8 if followed else min(len(f"-{farthest:,}"), 14))
        super().__init__(self._figure, self._show, len(offsets), interval=1000 / fps)

    def _title_with(self, figures: str) -> str:
        """The user's title replaces the pattern's name. An empty one leaves out all the text."""
        start, _, framing, _, _ = self._storyboard
        if framing.bare or framing.title == "":
            return labels.wrapped(framing.title or "", self._title_inches)
        return labels.title(framing.title or labels.heading(start), figures, self._title_inches)

    def _show(self, frame: int) -> list[CellImage]:
        image, (_, offsets, framing, _, followed) = self._image, self._storyboard
        pattern, before = self._walker.after(offsets[frame]), image.coloring
        region = before.region if before else framing.cells_to_color
        image.pattern = pattern
        image.coloring = image.colorer(pattern, region) if image.colorer else None
        if not framing.bare:
            in_view = None if followed else image.population_in_view()
            self._title.set_text(self._title_with(labels.figures(pattern, in_view)))
            if image.coloring and not (before and before.legend == image.coloring.legend):
                add_legend(self._ax, image.coloring)
        if followed:  # a fixed view is left to the user's own pan and zoom
            room = self._ax.get_position(original=True).transformed(self._ax.figure.transSubfigure)
            extent = followed[frame]
            if not framing.is_stretched:
                extent = extent.with_shape(round(room.width), round(room.height))
            image.look_at(extent, moving_origin(extent))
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
            return  # not atomically, as its frames lie in a folder that is named after the file
        if writer is not None or options:
            with replacing(filename) as file:
                super().save(file, writer, fps, dpi, **options)  # type: ignore[arg-type]
            return
        fps = as_fps(self._fps if fps is None else fps)
        format = movie_files.movie_format(filename, fps)
        with replacing(filename) as file, frames.resolution(self._figure, dpi or self._figure.dpi):
            self._write(file, format, fps, progress)

    def _write(self, file: Path, format: str, fps: float, progress: Progress = None) -> None:
        with tracking(self._progress if progress is None else progress, "Drawing"):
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
        check_size(frames.pixel_size(self._figure))
        self._draw_was_started = True  # or matplotlib warns that nothing was ever shown
        count, quick = len(self._storyboard.offsets), None
        is_quick = self._axes_stay_put and frames.is_uncovered(self._image)
        for frame in range(count):
            begin_part(frame / count, (frame + 1) / count)
            self._show(frame)
            if is_quick and not quick:
                quick = frames.QuickFrames(
                    self._image, self._title, bool(self._storyboard.followed)
                )
            yield quick.draw() if quick else frames.whole_frame(self._figure)
