"""`color_by` in the window. Colours can take long to work out, so it is done in a job."""

from hashlife.pattern.pattern import Pattern
from hashlife.viewer.coloring import COLORERS, ColorBy, Coloring, carried_over, new_colorer
from hashlife.viewer.window.jobs import Job

_WAIT_SECONDS = 0.012  # half a frame, in which most small patterns are done


class Colors:
    """The colouring of whichever pattern `poll` was last given."""

    def __init__(self, color_by: ColorBy | None) -> None:
        self.job: Job[Coloring] | None = None
        self.choose(color_by)

    def choose(self, color_by: ColorBy | None) -> None:
        self._colorer = None if color_by is None else new_colorer(color_by)
        self.color_by = color_by
        self.coloring: Coloring | None = None
        self._pattern: Pattern | None = None
        self._cancel()

    def choose_next(self) -> None:
        choices = [None, *COLORERS, None]
        self.choose(choices[choices.index(self.color_by) + 1])

    def poll(self, pattern: Pattern) -> None:
        """Starts on a new pattern, or takes in the result. After an error the cells are plain."""
        if (colorer := self._colorer) and pattern is not self._pattern:
            # Until the new colours come, an edited pattern keeps the old ones, to avoid flicker.
            is_edit = self._pattern is not None and self._pattern.generation == pattern.generation
            old = self.coloring if is_edit else None
            self.coloring, self._pattern = old and carried_over(old, pattern), pattern
            self._cancel()
            self.job = Job(f"Colouring by {self.color_by}", lambda: colorer(pattern))
        if self.job:
            self.job.join(_WAIT_SECONDS)
            if not self.job.is_alive():
                job, self.job, self.coloring = self.job, None, None
                self.coloring = job.result()

    def _cancel(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None
