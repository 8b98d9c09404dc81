"""Which buttons, boxes and keys the window has, and what each one does. The keys follow Golly's."""

from functools import partial

from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure

from hashlife.base.geometry import Transform
from hashlife.base.integers import parse_integer
from hashlife.viewer import labels
from hashlife.viewer.window import layout
from hashlife.viewer.window.bars import LegendBar, NoticeBar
from hashlife.viewer.window.commands import Commands
from hashlife.viewer.window.controls import Action, Button, Control, Entry, Readout, wrapped
from hashlife.viewer.window.mouse import Tool
from hashlife.viewer.window.session import Session
from hashlife.viewer.window.states import StatePicker

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

_COLOR_BUTTON = "Colour"
_GAP = 0.14  # inches between groups of buttons
_MOST_MESSAGE_LINES = 12


def speed_in_words(session: Session) -> str:
    if session.rate:
        return f"{session.rate} generation{'s' * (session.rate > 1)} a second"
    power = session.step_log2
    return f"step {1 << power:,}" if power < 20 else labels.typeset(f"step 2^{power}")


class Panel:
    """All the controls, which `refresh` keeps in step with the window's state."""

    def __init__(self, figure: Figure, commands: Commands) -> None:
        self._figure, self._commands, document = figure, commands, commands.document
        self.buttons: dict[str, Button] = {}
        self.hovered: Control | None = None
        self.go_to = Entry(figure, "Go to", "g", self._go_to, "a generation, such as 1000 or 1e9")
        self.rule = Entry(
            figure, "Rule", "b", commands.change_rule, "a rule, such as B36/S23 or WireWorld"
        )
        self.open = Entry(
            figure, "Open", "o", document.open, "a file (Tab completes it), a name or an apgcode"
        )
        self.save_as = Entry(
            figure, "Save as", "w", document.save, "a name such as gun.rle, gun.mc or gun.png"
        )
        self.entries = self.go_to, self.rule, self.open, self.save_as
        self.go_to.set_text("1e9")
        self.save_as.set_text("pattern.rle")
        self.states, self.legend = StatePicker(figure), LegendBar(figure)
        self.notice, self._speed = NoticeBar(figure), Readout(figure)
        self.notice.show(None)
        self._toolbar, self._sidebar = self._make_toolbar(), self._make_sidebar()
        self._actions = self._key_only_actions() + [one.action for one in self.buttons.values()]
        self._message_lines = 0

    @property
    def controls(self) -> list[Control]:
        """In the order of drawing."""
        bars = self.states, self.legend, self.notice, *self.notice.buttons
        return [*self.buttons.values(), *self.entries, self._speed, *bars, self._commands.menu]

    def _row(self, *actions: Action) -> list[Button]:
        self.buttons |= {action.label: Button(self._figure, action) for action in actions}
        return [self.buttons[action.label] for action in actions]

    def _has_selection(self) -> bool:
        return bool(self._commands.session.selection)

    def _make_toolbar(self) -> layout.Toolbar:
        commands, editor, selected = self._commands, self._commands.editor, self._has_selection

        def tool(name: Tool, *keys: str) -> Action:
            choose, label = partial(setattr, commands.mouse, "tool", name), name.capitalize()
            return Action(label, keys, choose, is_chosen=lambda: commands.mouse.tool == name)

        def turn(label: str, key: str, name: Transform) -> Action:
            perform = partial(editor.transform, name)
            return Action(label, (key,), perform, lambda: selected() or editor.floating)

        return [
            self._row(tool("draw", "d", "f2"), tool("select", "e", "f4"), tool("pan", "h", "f5")),
            self._row(
                Action("Select all", ("a", "ctrl+a"), editor.select_all),
                Action("Cut", ("ctrl+x",), commands.cut, selected),
                Action("Copy", ("ctrl+c",), commands.copy, selected),
                Action("Paste", ("ctrl+v", "v"), commands.paste),
                Action("Delete", ("delete",), editor.delete, selected),
            ),
            self._row(turn("Turn ↺", "<", "rotate_ccw"), turn("Turn ↻", ">", "rotate_cw")),
            self._row(turn("Flip ↔", "x", "flip_x"), turn("Flip ↕", "y", "flip_y")),
        ]

    def _make_sidebar(self) -> list[layout.Row]:
        commands, row = self._commands, self._row
        session, screen, follower = commands.session, commands.screen, commands.follower
        return [
            row(
                Action("Run", ("r",), session.run, is_chosen=lambda: session.running),
                Action("Stop", ("s", "escape"), commands.stop),
            ),
            row(Action("Run a generation", ("n",), partial(session.step, 1))),
            row(
                Action("Step back", (",", "backspace"), partial(commands.step, -1)),
                Action("Step", (".", "tab"), partial(commands.step, 1)),
            ),
            [self.go_to],
            row(
                Action("Reset", ("0", "home", "ctrl+r"), commands.reset),
                Action("Undo", ("u", "ctrl+z", "z"), session.undo),
                Action("Redo", ("U", "ctrl+Z", "ctrl+y", "Z"), session.redo),
            ),
            [self._speed],
            row(
                Action("Slower", ("[",), partial(session.change_speed, -1)),
                Action("Faster", ("]",), partial(session.change_speed, 1)),
            ),
            _GAP,
            row(
                Action("Fit the pattern", ("f",), commands.fit),
                Action("Follow", ("t",), follower.toggle, is_chosen=lambda: follower.is_on),
            ),
            row(
                Action("Zoom out", ("-",), partial(screen.zoom, -1)),
                Action("Zoom in", ("+", "="), partial(screen.zoom, 1)),
            ),
            row(Action(_COLOR_BUTTON, ("l",), commands.colors.choose_next)),
            row(Action("What is this?", ("?",), commands.describe)),
            _GAP,
            row(Action("Pick a pattern", ("p",), self._toggle_menu)),
            row(
                Action("Clear the grid", ("c",), commands.clear),
                Action("New soup", ("X",), commands.new_soup),
            ),
            [self.rule],
            [self.open],
            [self.save_as],
            row(Action("Save", ("ctrl+s",), lambda: commands.document.save(self.save_as.text))),
        ]

    def _key_only_actions(self) -> list[Action]:
        commands, editor = self._commands, self._commands.editor
        selected, is_pasting = self._has_selection, lambda: editor.is_pasting
        actions = [
            Action("Cancel the paste", ("escape",), editor.cancel, is_pasting),
            Action("Paste here", ("enter",), editor.drop, is_pasting),
            Action("Run or stop", (" ", "enter"), commands.run_or_stop),
            Action("Remove the selection", ("k", "ctrl+k"), partial(editor.select, None), selected),
            Action("Delete the rest", ("shift+delete",), editor.delete_outside, selected),
            Action("Previous state", ("{",), lambda: editor.choose_state(editor.state - 1)),
            Action("Next state", ("}",), lambda: editor.choose_state(editor.state + 1)),
            Action("Take a cell's state", ("i", "f3"), commands.pick_state),
            Action("Open", ("ctrl+o",), self.open.focus),
            Action("Close", ("q",), self.request_close),
        ]
        for arrow, direction in ARROWS.items():
            nudge = partial(commands.nudge, *direction)
            actions.append(Action("Pan", (arrow,), partial(commands.pan, *direction)))
            actions.append(Action("Move", (f"shift+{arrow}", f"alt+{arrow}"), nudge))
        return actions + [Action("Type", (entry.key,), entry.focus) for entry in self.entries]

    def request_close(self) -> None:
        self._commands.show_menu(False)  # it would hide the question
        for entry in self.entries:
            entry.focus(False)  # it would take the answer's key
        self._commands.document.request_close(self.save_as.text)

    def _go_to(self, text: str) -> None:
        self._commands.session.go_to(parse_integer(text))

    def _toggle_menu(self) -> None:
        self._commands.show_menu(not self._commands.menu.get_visible())

    def action_for(self, key: str) -> Action | None:
        notice = self._commands.messages.notice
        # While cells float under the mouse, Escape is meant for them.
        is_pasting = self._commands.editor.is_pasting
        choices = (
            notice.choices if notice and (notice.topic == "question" or not is_pasting) else ()
        )
        matching = (action for action in (*choices, *self._actions) if key in action.keys)
        return next((action for action in matching if action.is_enabled()), None)

    def control_at(self, event: MouseEvent) -> Control | None:
        visible = filter(Control.get_visible, reversed(self.controls))
        return next((one for one in visible if one.bbox.contains(event.x, event.y)), None)

    def arrange(self) -> None:
        bars = self.notice, self.legend, self.states
        lines = self._message_lines
        places = layout.arrange(self._figure, self._toolbar, self._sidebar, bars, lines)
        self._commands.menu.place(*places.menu)
        self._commands.screen.place(places)

    def refresh(self, message: str, is_urgent: bool) -> None:
        commands = self._commands
        rule, color_by = commands.session.pattern.rule, commands.colors.color_by
        for label, button in self.buttons.items():
            if label == _COLOR_BUTTON:
                label = f"Colour: by {color_by}" if color_by else "Colour: plain"
            button.refresh(label, button is self.hovered)
        for button in self.notice.buttons:
            button.refresh(button.action.label, button is self.hovered)
        speed = speed_in_words(commands.session)
        self._speed.refresh(speed if commands.session.rate else f"Full speed, {speed}")
        if not self.rule.has_focus:
            self.rule.set_text(labels.one_line(str(rule), 4096))
        if rule.states > 2:
            self.states.refresh(rule, commands.editor.state)
        lines = wrapped(message, layout.column(self._figure)[1])
        if not commands.mouse.is_editing:  # the picture must not move under a stroke
            self._make_room(len(lines) if message == commands.messages.text else 0)
        commands.screen.set_message(lines[: self._message_lines], is_urgent)

    def _make_room(self, lines: int) -> None:
        """Arranges the window again if a bar or the message needs another height."""
        commands, coloring = self._commands, self._commands.screen.image.coloring
        is_stale = self.legend.refresh(*(coloring.legend if coloring else ("", ())))
        has_states = commands.session.pattern.rule.states > 2
        for bar, is_wanted in (self.states, has_states), (self.legend, commands.colors.color_by):
            is_stale |= bar.get_visible() != bool(is_wanted)
            bar.set_visible(bool(is_wanted))
        if self.notice.notice is not commands.messages.notice:
            self.notice.show(commands.messages.notice)
            is_stale = True
        least = 3 if layout.has_ticks(self._figure) else 4
        lines = min(max(lines, least), _MOST_MESSAGE_LINES)
        if is_stale or lines != self._message_lines:
            self._message_lines = lines
            self.arrange()
