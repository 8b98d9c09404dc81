"""Opening, saving and closing, none of which loses anything without a word."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from matplotlib.figure import Figure

from hashlife import formats
from hashlife.pattern.pattern import Pattern
from hashlife.viewer import labels
from hashlife.viewer.window import files
from hashlife.viewer.window.controls import Action
from hashlife.viewer.window.jobs import Job
from hashlife.viewer.window.messages import FAILURES, Messages, cause_of
from hashlife.viewer.window.session import Session

Result = TypeVar("Result")


class Document:
    """Reads or writes one file at a time, in the background.

    `show` puts a pattern that was read in the window, and `picture` makes a figure of the view.
    """

    def __init__(
        self,
        session: Session,
        messages: Messages,
        show: Callable[[Pattern], None],
        picture: Callable[[], Figure],
    ) -> None:
        self._session, self._messages, self._show, self._picture = session, messages, show, picture
        self.job: Job[Any] | None = None
        self.may_close = False
        self._finish: Callable[[Any], None] = lambda _: None  # is given the job's result
        self._is_saving = False
        self._after_saving: Callable[[], None] | None = None  # a request to close that has to wait

    def open(self, name: str) -> None:
        if not (name := name.strip()):
            raise ValueError("type the name of a file, a catalogue pattern or an apgcode")

        def finish(result: tuple[Pattern, str]) -> None:
            self._show(result[0])
            if result[1]:
                self._messages.post("trouble", f"Warning: {result[1]}")

        self._start("Opening", partial(files.read_pattern, name), finish)

    def save(self, name: str, then_close: bool = False) -> None:
        """Writes the pattern or, if the name asks for one, a picture of the view."""
        if not (name := name.strip()):
            raise ValueError("type a file's name in the box above the Save button")
        write = partial(self._write, path := files.path_of(name), then_close)
        if path.exists():
            # Replacing has a button and a key of its own, so that no double-click can do it.
            question = f"{name} exists. Replace it?"
            self._messages.post("question", question, Action("Yes, replace it", ("y",), write))
        else:
            write()

    def _write(self, path: Path, then_close: bool) -> None:
        pattern, base = self._session.pattern, self._session.base

        def finish(_: None) -> None:
            self._session.note_saved(base)
            self._messages.dismiss("trouble")
            self._messages.say(f"Saved {path}")

        if format := files.picture_format(path):  # matplotlib draws in one thread only
            files.save_picture(self._picture(), path, format)
            self._messages.say(f"Saved a picture of the view as {path}")
        else:
            self._start("Saving", partial(formats.save, pattern, path), finish)
            self._is_saving = True
            self._after_saving = partial(self.request_close, str(path)) if then_close else None

    def request_close(self, name: str) -> None:
        """Sets `may_close`, now or once that is safe. `name` is the file to offer to save to."""
        unsaved = self._session.unsaved
        if self._is_saving:
            self._after_saving = partial(self.request_close, name)
            return
        if not unsaved:
            self.may_close = True
            return
        choices = [Action("Yes, close", ("y",), partial(setattr, self, "may_close", True))]
        if unsaved is not self._session.base:
            generation = labels.rounded(unsaved.pattern.generation)
            way = "Step" if self._session.next_edit else "Undo"
            fact = f"Your edits at generation {generation} are not saved. {way} brings them back."
        else:
            fact = "Your edits are not saved."
            if not files.picture_format(Path(name)):
                choices.append(Action("Save first", ("ctrl+s",), partial(self.save, name, True)))
        self._messages.post("question", f"{fact} Close without saving?", *choices)

    def poll(self) -> None:
        if not self.job or self.job.is_alive():
            return
        job, verb, after = self.job, "saved" if self._is_saving else "opened", self._after_saving
        self.job, self._is_saving, self._after_saving = None, False, None
        try:
            self._finish(job.result())
        except FAILURES as error:
            # The user may be typing by now, and the next key would clear a mere message.
            self._messages.post("trouble", f"Not {verb}: {cause_of(error)}")
        else:
            if after:
                after()

    def close(self) -> None:
        """Finishes any save. If the user was not asked, unsaved edits go to a temporary file."""
        if self.job and self._is_saving:
            try:
                self._finish(self.job.result())
            except FAILURES as error:
                warnings.warn(f"not saved: {cause_of(error)}", stacklevel=1)
        elif self.job:
            self.job.cancel()
        if (unsaved := self._session.unsaved) and not self.may_close:
            try:
                outcome = f"are kept in {files.rescue(unsaved.pattern)}"
            except FAILURES as error:
                outcome = f"could not be kept: {cause_of(error)}"
            warnings.warn(f"the window had unsaved edits, which {outcome}", stacklevel=1)

    def _start(
        self, label: str, work: Callable[[], Result], finish: Callable[[Result], None]
    ) -> None:
        if self.job:
            raise ValueError("a file is still being read or written; wait, or press Stop")
        self.job, self._finish = Job(label, work), finish
