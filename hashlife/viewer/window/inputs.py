"""Where each key and click goes: to a text box, the menu, a button or the picture."""

import math
import time

from matplotlib.backend_bases import KeyEvent, MouseButton, MouseEvent

from hashlife.viewer import labels
from hashlife.viewer.window import display
from hashlife.viewer.window.commands import Commands
from hashlife.viewer.window.controls import Action, Button, Entry
from hashlife.viewer.window.describing import from_catalogue
from hashlife.viewer.window.files import completions
from hashlife.viewer.window.panel import ARROWS, Panel

_DOUBLE_CLICK_SECONDS, _DOUBLE_CLICK_PIXELS = 0.6, 6


class Inputs:
    def __init__(self, commands: Commands, panel: Panel) -> None:
        self._commands, self._panel, self._messages = commands, panel, commands.messages
        self.hovered_state: int | None = None
        self._last_choice = (0, 0), -math.inf  # where and when a notice or the menu was clicked

    @property
    def entry(self) -> Entry | None:
        """The text box that is being typed in."""
        return next((entry for entry in self._panel.entries if entry.has_focus), None)

    def _begin_command(self) -> None:
        """Any command withdraws a question, so that a stray key much later can't answer it."""
        self._messages.say(None)
        self._messages.dismiss("question")

    def _perform(self, action: Action) -> None:
        if action.label != "Pick a pattern":
            self._commands.show_menu(False)  # it would hide what the action does
        action.perform()

    def on_key(self, event: KeyEvent) -> None:
        key, commands = display.key_name(event), self._commands
        if self.entry and key not in ("ctrl+s", "ctrl+o"):
            self._on_typing(self.entry, key)
        elif commands.menu.get_visible() and key in ARROWS:
            commands.menu.move(*ARROWS[key])
        elif commands.menu.get_visible() and key in ("enter", "escape"):
            self._choose_from_menu(key == "enter")
        elif action := self._panel.action_for(key):
            if commands.mouse.is_editing and action.label not in ("Pan", "Zoom in", "Zoom out"):
                commands.mouse.end_gesture()  # the key may change the pattern under the gesture
            self._begin_command()
            self._leave_entry()
            self._perform(action)

    def _choose_from_menu(self, is_chosen: bool) -> None:
        self._commands.show_menu(False)
        if is_chosen:
            self._commands.open(from_catalogue(self._commands.menu.chosen))

    def _leave_entry(self) -> None:
        """Other boxes keep their text. The rule's box shows the rule, so its text is applied."""
        if entry := self.entry:
            is_new_rule = entry is self._panel.rule and entry.is_edited
            entry.focus(False)
            if is_new_rule:
                entry.submit(entry.text)

    def _on_typing(self, entry: Entry, key: str) -> None:
        clipboard = self._commands.clipboard.system
        if key in ("enter", "escape"):
            entry.focus(False)
            if key == "enter":
                self._begin_command()
                entry.submit(entry.text)
        elif key == "ctrl+v":
            clipboard.read(lambda text: entry.insert(labels.one_line(text.strip(), 4096)))
        elif key in ("ctrl+c", "ctrl+x"):
            clipboard.write(entry.text)
            if key == "ctrl+x":
                entry.set_text("")
        elif key == "tab" and entry in (self._panel.open, self._panel.save_as):
            text, names = completions(entry.text)
            entry.set_text(text)
            self._messages.say(", ".join(names) or "No file's name starts like that.")
        else:
            entry.type(key)

    def on_press(self, event: MouseEvent) -> None:
        if self._is_repeat(event):
            return
        commands, panel, control = self._commands, self._panel, self._panel.control_at(event)
        was_asking = panel.notice.notice and panel.notice.notice.topic == "question"
        if control is commands.menu or control in panel.notice.buttons:
            self._last_choice = (event.x, event.y), time.monotonic()
        if control is not panel.notice:
            self._begin_command()
        if control is not self.entry:
            self._leave_entry()
        if isinstance(control, Entry):
            control.focus()
        elif not control and commands.screen.ax.contains(event)[0]:
            if not was_asking:  # as the question goes, the picture moves
                commands.mouse.press(event)
        elif event.button != MouseButton.LEFT:
            return
        elif isinstance(control, Button) and control.action.is_enabled():
            self._perform(control.action)
        elif control is commands.menu:
            self._choose_from_menu(commands.menu.point(event))
        elif (state := self._state_at(event)) is not None:
            commands.editor.choose_state(state)

    def _is_repeat(self, event: MouseEvent) -> bool:
        """Whether it is the end of a double-click, whose first click has done all that was meant.

        After a click on a notice or the menu, something else has come to lie under the mouse.
        """
        if event.dblclick and display.is_in_browser(self._commands.screen.figure):
            return True  # a browser has already sent both presses
        place, when = self._last_choice
        is_near = math.dist(place, (event.x, event.y)) <= _DOUBLE_CLICK_PIXELS
        return is_near and time.monotonic() < when + _DOUBLE_CLICK_SECONDS

    def _state_at(self, event: MouseEvent) -> int | None:
        states = self._panel.states
        return states.state_at(event) if self._panel.control_at(event) is states else None

    def on_motion(self, event: MouseEvent) -> None:
        panel, commands = self._panel, self._commands
        panel.hovered = panel.control_at(event)
        self.hovered_state = self._state_at(event)
        if commands.menu.get_visible():
            commands.menu.point(event)
        else:
            commands.mouse.move(event)

    def on_scroll(self, event: MouseEvent) -> None:
        if self._commands.screen.ax.contains(event)[0] and not self._commands.menu.get_visible():
            self._commands.mouse.scroll(event)
