"""Copying and pasting as text, through the system's clipboard, which Golly and forums share."""

import time
import warnings
from collections.abc import Callable
from typing import Any, Protocol

import pyperclip
from matplotlib.backend_bases import FigureCanvasBase

from hashlife import formats
from hashlife.base.errors import FormatError, HashLifeError, RuleError
from hashlife.base.limits import MAX_COPIED_RLE_CELLS, MAX_COPIED_RLE_SIDE
from hashlife.pattern.marks import has_marks
from hashlife.pattern.pattern import from_tree
from hashlife.rules.rule import Rule, without_grid, without_marks
from hashlife.viewer.window.editing import Clip

_READ_BACKS, _READ_BACK_SECONDS = 10, 0.03


class SystemClipboard(Protocol):
    def write(self, text: str) -> None: ...

    def read(self, deliver: Callable[[str], None]) -> None:
        """Calls `deliver` with the text: at once on a desktop, and later in a browser."""


class Clipboard:
    """Turns clips into text and back."""

    def __init__(self, system: SystemClipboard) -> None:
        self.system = system
        # The text can't record a selection's empty margin, so the last clip is kept beside it.
        self._copied: tuple[str, Rule, Clip] | None = None

    def copy(self, clip: Clip, rule: Rule) -> str:
        """Returns the format's name. RLE grows with the cells, so a huge clip goes as macrocell."""
        cells = clip.cells if rule.grid else clip.moved_to((0, 0)).cells
        is_small = (
            cells.population <= MAX_COPIED_RLE_CELLS
            and max(clip.box.width, clip.box.height) <= MAX_COPIED_RLE_SIDE
        )
        format = "RLE" if is_small else "macrocell"
        text = formats.dumps(from_tree(cells, rule), format)
        self.system.write(text)
        self._copied = text, rule, clip
        return format

    def clip_from(self, text: str, rule: Rule) -> tuple[Clip, Rule]:
        """The cells in the clipboard's text, and the rule that the window needs to hold them.

        As in Golly, the cells take the window's rule. If they have marks, it gains marks too.
        """
        if not text.strip():
            raise ValueError("the clipboard holds no text to paste")
        if self._copied and self._copied[:2] == (text.replace("\r\n", "\n"), rule):
            clip = self._copied[2]
        else:
            rule = _with_marks_for(text, rule)
            try:
                cells = formats.loads(text, rule=rule)._tree
            except FormatError as error:
                raise FormatError(str(error).replace("<text>", "the clipboard", 1)) from None
            clip = Clip(cells, cells.bounds)
        if not clip.cells:
            raise ValueError("the pattern in the clipboard has no cells")
        return clip, rule


def _with_marks_for(text: str, rule: Rule) -> Rule:
    """The History or Super form of the rule if the text has marks that it lacks, or else itself."""
    plain = without_marks(rule) or rule
    try:
        if plain.states > 2 or not has_marks(own := formats.loads(text, marks=True)):
            return rule
    except (FormatError, RuleError):  # it may still be readable under the window's rule
        return rule
    suffix = "History" if max(rule.states - 1, *own.state_counts) < 7 else "Super"
    try:
        return Rule(f"{without_grid(plain)}{suffix}" + (f":{rule.grid}" if rule.grid else ""))
    except RuleError:
        warnings.warn(f"{rule} can't have marks, so only live cells are pasted", stacklevel=1)
        return rule


def desktop_clipboard(canvas: FigureCanvasBase) -> SystemClipboard:
    """Tk and Qt reach the clipboard themselves. On Linux, pyperclip needs another program to."""
    if canvas.required_interactive_framework == "tk":
        return _TkClipboard(canvas)
    if canvas.required_interactive_framework == "qt":
        return _QtClipboard()
    return _Pyperclip()


class _TkClipboard:
    def __init__(self, canvas: Any) -> None:
        self._widget = canvas.get_tk_widget()

    def write(self, text: str) -> None:
        self._widget.clipboard_clear()
        self._widget.clipboard_append(text)

    def read(self, deliver: Callable[[str], None]) -> None:
        from tkinter import TclError

        try:
            text = self._widget.clipboard_get()
        except TclError:  # it is empty, or holds something else than text
            text = ""
        deliver(text)


class _QtClipboard:
    def __init__(self) -> None:
        from matplotlib.backends import qt_compat

        self._clipboard = vars(qt_compat)["QtWidgets"].QApplication.clipboard()

    def write(self, text: str) -> None:
        self._clipboard.setText(text)

    def read(self, deliver: Callable[[str], None]) -> None:
        deliver(self._clipboard.text())


class _Pyperclip:
    def write(self, text: str) -> None:
        pyperclip.copy(text)
        # pyperclip ignores a failure of its program, and Cut would go on to delete the cells.
        for _ in range(_READ_BACKS):
            if self._text().split() == text.split():
                return
            time.sleep(_READ_BACK_SECONDS)  # xclip returns before it owns the clipboard
        raise HashLifeError("the clipboard did not take the text; can its display be reached?")

    def read(self, deliver: Callable[[str], None]) -> None:
        deliver(self._text())

    def _text(self) -> str:
        try:
            return pyperclip.paste()
        except UnicodeDecodeError as error:  # a comment in Latin-1, say, or a picture
            return error.object.decode(errors="replace")
