"""`color_by` in the window. Colours can take long to work out, so it is done in a job."""

from hashlife.base.progress import Listener, begin_part, tracking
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
        if self._colorer and pattern is not self._pattern:
            self._start(pattern)
        if self.job:
            self.job.join(_WAIT_SECONDS)
            if not self.job.is_alive():
                job, self.job = self.job, None
                self.coloring = None
                self.coloring = job.result()

    def _start(self, pattern: Pattern) -> None:
        colorer, before = self._colorer, self._pattern
        assert colorer

        def work(progress: Listener) -> Coloring:
            with tracking(progress, "Colouring"):
                begin_part(0, 1)
                return colorer(pattern)

        # Until the new colours come, an edited pattern keeps the old ones, and does not flicker.
        is_edit = before is not None and before.generation == pattern.generation
        self.coloring = carried_over(self.coloring, pattern) if self.coloring and is_edit else None
        self._cancel()
        self._pattern, self.job = pattern, Job(f"Colouring by {self.color_by}", work)

    def _cancel(self) -> None:
        if self.job:
            self.job.cancel()
        self.job = None
