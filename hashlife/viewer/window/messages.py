"""What the window tells the user: a passing message, and notices that stay until answered."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from typing import Literal, NamedTuple, get_args

from pyperclip import PyperclipException

from hashlife.base.errors import HashLifeError
from hashlife.viewer import labels
from hashlife.viewer.window.controls import Action

Topic = Literal["question", "trouble", "answer"]  # the most urgent first

# What a command may raise through no fault of ours.
FAILURES = CancelledError, OSError, HashLifeError, ValueError, MemoryError, PyperclipException

_LONGEST = 600  # characters


class Notice(NamedTuple):
    topic: Topic
    text: str
    choices: tuple[Action, ...]


class Messages:
    """`text` lasts until the next command. Of the notices, one for each topic, one is shown."""

    def __init__(self) -> None:
        self.text: str | None = None
        self.is_urgent = False
        self._notices: dict[Topic, Notice] = {}

    def say(self, text: str | None, is_urgent: bool = False) -> None:
        self.text, self.is_urgent = text and labels.one_line(text, _LONGEST), is_urgent

    def attempt(self, command: Callable[..., object], *arguments: object) -> None:
        """Runs a command, and says whatever went wrong."""
        try:
            command(*arguments)
        except FAILURES as error:
            self.say(cause_of(error), is_urgent=True)

    @property
    def notice(self) -> Notice | None:
        return next(filter(None, map(self._notices.get, get_args(Topic))), None)

    def post(self, topic: Topic, text: str, *choices: Action) -> None:
        """Shows the text with a button for each choice, and one that only dismisses it."""

        def choose(perform: Callable[[], object]) -> None:
            self.dismiss(topic)
            perform()

        if not any("escape" in choice.keys for choice in choices):
            label = "Cancel" if topic == "question" else "OK"
            choices = *choices, Action(label, ("escape",), lambda: None)
        choices = tuple(one._replace(perform=partial(choose, one.perform)) for one in choices)
        self._notices[topic] = Notice(topic, labels.one_line(text, _LONGEST), choices)

    def dismiss(self, topic: Topic) -> None:
        self._notices.pop(topic, None)


def cause_of(error: Exception) -> str:
    match error:
        case CancelledError():
            return "it was cancelled"
        case PyperclipException():
            return "can't reach the clipboard: install xclip, or wl-clipboard under Wayland"
        case OSError(filename=filename, strerror=reason) if filename:
            return f"{filename}: {reason}"
    return str(error) or "the system refused more memory"
