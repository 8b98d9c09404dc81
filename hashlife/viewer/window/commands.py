"""What the window does when a button or a key asks for it."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from matplotlib.figure import Figure
from pyperclip import PyperclipException

from hashlife import formats
from hashlife.base.errors import HashLifeError
from hashlife.formats.names import catalogue_file
from hashlife.pattern.pattern import Pattern
from hashlife.pattern.soups import soup
from hashlife.rules.rule import Rule
from hashlife.viewer import labels, plotting
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.framing import Framing
from hashlife.viewer.style import Style
from hashlife.viewer.window.clipboard import Clipboard, SystemClipboard
from hashlife.viewer.window.colors import Colors
from hashlife.viewer.window.controls import Menu
from hashlife.viewer.window.editing import Editor
from hashlife.viewer.window.files import Files
from hashlife.viewer.window.jobs import Job
from hashlife.viewer.window.mouse import Mouse
from hashlife.viewer.window.screen import Screen
from hashlife.viewer.window.session import Session

_SOUP_WIDTH, _SOUP_HEIGHT = 72, 54


def random_soup(rule: Rule) -> Pattern:
    """A soup that fills the first screen, or else as much of it as the rule's grid has."""
    cells = soup(_SOUP_WIDTH, _SOUP_HEIGHT, density=0.375)
    if grid := rule.grid:
        cells = cells.shift(-_SOUP_WIDTH // 2, -_SOUP_HEIGHT // 2)
        cells = cells.crop(grid.clip(cells._tree.bounds))
    return cells.replace(rule=rule)


class Commands:
    """The parts of one window, and the commands that take more than one of them."""

    def __init__(
        self, figure: Figure, pattern: Pattern, color_by: ColorBy | None, clipboard: SystemClipboard
    ) -> None:
        self.session, self.screen = Session(pattern), Screen(figure, pattern)
        self.editor, self.colors, self.files = Editor(self.session), Colors(color_by), Files()
        self.mouse = Mouse(self.session, self.editor, self.screen)
        self.menu, self.clipboard = Menu(figure, formats.catalogue()), Clipboard(clipboard)
        self.message: str | None = None  # until the next command, it takes the place of the help
        self.is_error = False

    def say(self, message: str | None, is_error: bool = False) -> None:
        self.message, self.is_error = message and labels.one_line(message, 400), is_error

    def attempt(self, command: Callable[..., object], *arguments: object) -> None:
        """Runs a command, and puts whatever went wrong on the message line."""
        try:
            command(*arguments)
        except CancelledError:
            self.say("Cancelled.")
        except OSError as error:
            self.say(f"{error.filename}: {error.strerror}", is_error=True)
        except PyperclipException:
            self.say(
                "can't reach the clipboard: install xclip, or wl-clipboard under Wayland", True
            )
        except (HashLifeError, ValueError, MemoryError) as error:
            self.say(str(error) or "the system refused more memory", is_error=True)

    @property
    def jobs(self) -> list[Job[Any]]:
        jobs: list[Job[Any] | None] = [self.files.job, self.session.job, self.colors.job]
        return [job for job in jobs if job]

    def poll(self) -> None:
        """Takes in the work that has been finished in the background."""
        self.attempt(self._poll_files)
        # A run waits for the mouse to finish an edit, and for each frame's colours.
        if not (self.mouse.is_editing or (self.session.running and self.colors.job)):
            self.attempt(self.session.poll)
        if self.session.pattern.rule != self.screen.image.pattern.rule:
            self.editor.cancel()  # the new rule may not have the states that are being pasted
        self.attempt(self.colors.poll, self.session.pattern)

    def _poll_files(self) -> None:
        result = self.files.poll()
        if isinstance(result, Pattern):
            self.open(result)
        elif result:
            self.say(result)

    def stop(self) -> None:
        if not self.session.running and self.colors.job and self.colors.job.is_slow:
            self.colors.choose(None)
        self.session.stop()
        if self.files.job:
            self.files.job.cancel()

    def run_or_stop(self) -> None:
        (self.session.stop if self.session.running else self.session.run)()

    def step(self, direction: int) -> None:
        self.session.step(direction << self.session.step_log2)

    def fit(self) -> None:
        self.screen.fit(self.session.pattern)

    def pan(self, dx: int, dy: int) -> None:
        stride = min(self.screen.size) // 5
        self.screen.aim(self.screen.camera.moved(dx * stride, dy * stride))

    def nudge(self, dx: int, dy: int) -> None:
        """Moves the selection by a cell or, far out, by a pixel."""
        cells = max(1, int(self.screen.camera.cells_per_pixel))
        self.editor.move(lambda clip: clip.shifted(dx * cells, dy * cells))

    def pick_state(self) -> None:
        if not self.mouse.cell:
            raise ValueError("point at a cell to take its state")
        self.editor.choose_state(self.session.pattern.state(*self.mouse.cell))

    def copy(self) -> None:
        clip = self.editor.selected()
        format = self.clipboard.copy(clip, self.session.pattern.rule)
        self.say(f"Copied {labels.cells(clip.cells.population)} as {format}.")

    def cut(self) -> None:
        self.copy()
        self.editor.delete()

    def paste(self) -> None:
        self.clipboard.system.read(partial(self.attempt, self._start_paste))

    def _start_paste(self, text: str) -> None:
        clip, rule = self.clipboard.clip_from(text, self.session.pattern.rule)
        camera = self.screen.camera
        centred = camera.x // 1 - clip.box.width // 2, camera.y // 1 - clip.box.height // 2
        self.show_menu(False)
        self.editor.start_paste(clip.moved_to(self.mouse.cell or centred), rule)

    def change_rule(self, text: str) -> None:
        pattern = self.session.pattern
        if text.strip() != str(pattern.rule):  # a rule from a file may not be findable by name
            self.session.edit(pattern.replace(rule=text.strip()), self.session.selection)

    def open(self, pattern: Pattern) -> None:
        self.editor.cancel()
        self.session.open(pattern)
        self.show_menu(False)
        self.fit()

    def new_soup(self) -> None:
        self.open(random_soup(self.session.pattern.rule))

    def clear(self) -> None:
        self.session.open(Pattern(rule=self.session.pattern.rule))

    def save(self, name: str) -> None:
        pattern, style = self.session.pattern, Style(color_by=self.colors.color_by)
        picture = partial(plotting.picture, pattern, Framing(self.screen.extent.box), style)
        self.say(self.files.save(name, pattern, picture))

    def show_menu(self, is_open: bool) -> None:
        self.menu.set_visible(is_open)
        self.screen.hide_picture(is_open)

    def chosen_in_menu(self) -> Pattern:
        file = catalogue_file(self.menu.chosen)  # `load` would prefer a local file of that name
        assert file
        return formats.load(file)
