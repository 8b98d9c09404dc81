"""What the window does when a button or a key asks for it."""

from functools import partial
from typing import Any

from matplotlib.figure import Figure

from hashlife import formats
from hashlife.formats.names import catalogue_file, named_object
from hashlife.pattern.marks import count_only_marked, has_marks
from hashlife.pattern.pattern import Pattern
from hashlife.pattern.soups import soup
from hashlife.rules.rule import Rule
from hashlife.viewer import labels, plotting
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.framing import Framing
from hashlife.viewer.style import Style
from hashlife.viewer.window.bars import Menu
from hashlife.viewer.window.clipboard import Clipboard, SystemClipboard
from hashlife.viewer.window.colors import Colors
from hashlife.viewer.window.describing import Describer
from hashlife.viewer.window.document import Document
from hashlife.viewer.window.editing import Editor
from hashlife.viewer.window.files import with_warnings
from hashlife.viewer.window.following import Follower
from hashlife.viewer.window.jobs import Job
from hashlife.viewer.window.messages import Messages
from hashlife.viewer.window.mouse import Mouse
from hashlife.viewer.window.screen import Screen
from hashlife.viewer.window.session import Session

_SOUP_WIDTH, _SOUP_HEIGHT = 72, 54
_LEAST_ZOOM_TO_DRAW = 3  # further out, cells are too small to aim at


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
        self.messages = Messages()
        self.session = Session(pattern, warn=partial(self.messages.say, is_urgent=True))
        self.screen = Screen(figure, pattern)
        self.editor, self.colors = Editor(self.session), Colors(color_by)
        self.document = Document(self.session, self.messages, self.open, self._picture)
        self.mouse = Mouse(self.session, self.editor, self.screen)
        self.follower, self.describer = Follower(self.screen), Describer(self.messages)
        self.menu, self.clipboard = Menu(figure, formats.catalogue()), Clipboard(clipboard)

    @property
    def jobs(self) -> list[Job[Any]]:
        parts = self.document, self.session, self.colors, self.describer
        return [part.job for part in parts if part.job]

    def poll(self) -> None:
        """Takes in the work that has been finished in the background."""
        attempt = self.messages.attempt
        # Nothing may move under the mouse during an edit, and a run waits for each frame's colours.
        if not self.mouse.is_editing:
            self.document.poll()
            self.describer.poll()
            if not (self.session.running and self.colors.job):
                attempt(self.session.poll)
            self.follower.poll(self.session.pattern)
        if self.session.pattern.rule != self.screen.image.pattern.rule:
            self.editor.cancel()  # the new rule may not have the states that are being pasted
        attempt(self.colors.poll, self.session.pattern)

    def stop(self) -> None:
        """Stops a run or, if there is none, whatever else is under way."""
        if not self.session.running:
            if self.colors.job and self.colors.job.is_slow:
                self.colors.choose(None)
            self.describer.cancel()
            if self.document.job:
                self.document.job.cancel()
        self.session.stop()

    def run_or_stop(self) -> None:
        (self.session.stop if self.session.running else self.session.run)()

    def step(self, direction: int) -> None:
        self.session.step(direction << self.session.step_log2)

    def fit(self) -> None:
        self.follower.fit(self.session.pattern)

    def look_at_new_pattern(self) -> None:
        """Fits it, and follows it if it is one of those that open by name."""
        name = self.session.pattern.name
        self.follower.is_on = bool(name and (catalogue_file(name) or named_object(name)))
        self.fit()

    def reset(self) -> None:
        self.session.reset()
        if self.follower.is_on:
            self.fit()

    def describe(self) -> None:
        pattern, box = self.session.pattern, self.session.selection
        when = f"at generation {labels.rounded(pattern.generation)}"
        if box:
            self.describer.start(pattern.crop(box), f"The selection {when}, taken alone.")
        else:
            self.describer.start(pattern, f"The whole pattern {when}.")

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
        marked = count_only_marked(self.session.pattern._with(clip.cells))
        marks = f" and {labels.rounded(marked)} only marked" if marked else ""
        cells = labels.cells(clip.cells.population - marked)
        self.messages.say(f"Copied {cells}{marks} as {format}.")

    def cut(self) -> None:
        self.copy()
        self.editor.delete()

    def paste(self) -> None:
        self.clipboard.system.read(partial(self.messages.attempt, self._start_paste))

    def _start_paste(self, text: str) -> None:
        read = partial(self.clipboard.clip_from, text, self.session.pattern.rule)
        (clip, rule), warning = with_warnings(read)
        if warning:
            self.messages.say(f"Warning: {warning.replace('<text>', 'the clipboard')}", True)
        camera = self.screen.camera
        centred = camera.x // 1 - clip.box.width // 2, camera.y // 1 - clip.box.height // 2
        self.show_menu(False)
        self.editor.start_paste(clip.moved_to(self.mouse.cell or centred), rule)

    def change_rule(self, text: str) -> None:
        pattern = self.session.pattern
        if text.strip() == str(pattern.rule):  # a rule from a file may not be findable by name
            return
        changed = pattern.replace(rule=text.strip())
        if changed.rule.states == 2 and has_marks(pattern):
            self.messages.say(f"{changed.rule} has no marks. Undo brings them back.", True)
        self.session.edit(changed, self.session.selection)

    def open(self, pattern: Pattern) -> None:
        self.show_menu(False)
        self.editor.cancel()
        self.describer.close()
        self.messages.dismiss("question")  # it was about the last pattern
        self.session.open(pattern)
        self.look_at_new_pattern()

    def new_soup(self) -> None:
        self.open(random_soup(self.session.pattern.rule))

    def clear(self) -> None:
        self.describer.close()
        self.follower.is_on = False
        self.session.open(Pattern(rule=self.session.pattern.rule))
        if self.screen.camera.zoom < _LEAST_ZOOM_TO_DRAW:
            self.fit()

    def _picture(self) -> Figure:
        style = Style(color_by=self.colors.color_by)
        return plotting.picture(self.session.pattern, Framing(self.screen.extent.box), style)

    def show_menu(self, is_open: bool) -> None:
        self.menu.set_visible(is_open)
        self.screen.hide_picture(is_open)
