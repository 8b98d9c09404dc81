"""Opening and saving from the window."""

import glob
import os
from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from hashlife import formats
from hashlife.base.files import replacing
from hashlife.pattern.pattern import Pattern
from hashlife.viewer import plotting
from hashlife.viewer.window.jobs import Job, measured


class Files:
    """Reads or writes one file at a time, in the background."""

    def __init__(self) -> None:
        self.job: Job[Pattern | str] | None = None  # gives what was opened, or what to say
        self._may_replace: Path | None = None

    def open(self, name: str) -> None:
        self._require_idle()
        if not (name := name.strip()):
            raise ValueError("type the name of a file, a catalogue pattern or an apgcode")
        self.job = Job("Opening", lambda: measured(formats.load(name, marks=True)))

    def save(self, name: str, pattern: Pattern, picture: Callable[[], Figure]) -> str:
        """Writes the pattern or, if the name asks for one, the picture. Returns what to say."""
        self._require_idle()
        if not (name := name.strip()):
            raise ValueError("type a file's name in the box above the Save button")
        # Path.expanduser would raise a RuntimeError at a name such as ~old.rle.
        path = Path(os.path.expanduser(name)).absolute()  # noqa: PTH111
        if path.exists() and path != self._may_replace:
            self._may_replace = path
            raise ValueError(f"{name} exists; press Save again to replace it")
        self._may_replace, message = None, f"Saved {path}"
        if (format := path.suffix.lower().removeprefix(".")) in plotting.PICTURE_FORMATS:
            with replacing(path) as file:  # matplotlib draws in one thread only
                plotting.write_picture(picture(), file, format)
            return message

        def save() -> str:
            formats.save(pattern, path)
            return message

        self.job = Job("Saving", save)
        return "Saving…"

    def poll(self) -> Pattern | str | None:
        """The job's result, once it has ended. Its error is raised here."""
        if not self.job or self.job.is_alive():
            return None
        job, self.job = self.job, None
        return job.result()

    def _require_idle(self) -> None:
        if self.job:
            raise ValueError("a file is still being read or written; wait, or press Stop")


def completions(name: str) -> tuple[str, list[str]]:
    """The longest start that is common to the paths that start with `name`, and their names."""
    paths = sorted(glob.glob(glob.escape(os.path.expanduser(name)) + "*"))  # noqa: PTH111, PTH207
    marked = [path + os.sep * Path(path).is_dir() for path in paths]
    shared = os.path.commonprefix(marked)  # noqa: RUF071 (it is meant to go by letters)
    return shared or name, [Path(path).name for path in paths]
