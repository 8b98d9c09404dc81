"""Which buttons, boxes and keys the window has, and what each one does. The keys follow Golly's."""

from collections.abc import Callable
from functools import partial

from matplotlib.backend_bases import MouseEvent
from matplotlib.figure import Figure

from hashlife.base.geometry import Transform
from hashlife.base.integers import parse_integer
from hashlife.viewer.labels import TIMES
from hashlife.viewer.style import state_colors
from hashlife.viewer.window import layout
from hashlife.viewer.window.commands import Commands
from hashlife.viewer.window.controls import Action, Button, Control, Entry, LegendBar, StatePicker
from hashlife.viewer.window.mouse import Tool

ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}

_COLOR_BUTTON = "Colour"
_GAP, _LABEL_GAP = 0.12, 0.2  # inches between groups of buttons, and above a box


class Panel:
    """All the controls, which `refresh` keeps in step with the window's state."""

    def __init__(self, figure: Figure, commands: Commands, close: Callable[[], None]) -> None:
        self._figure, self._commands = figure, commands
        self.buttons: dict[str, Button] = {}
        self.hovered: Control | None = None
        self.go_to = Entry(figure, "Go to generation (then Enter)", "g", "1e9", self._go_to)
        self.rule = Entry(figure, "Rule", "b", "", commands.change_rule)
        self.open = Entry(figure, "Open a file (Tab completes)", "o", "", commands.files.open)
        self.save_as = Entry(
            figure, "Save as (.rle, .mc, .png, …)", "w", "pattern.rle", commands.save
        )
        self.entries = self.go_to, self.rule, self.open, self.save_as
        self.states, self.legend = StatePicker(figure), LegendBar(figure)
        self._toolbar, self._sidebar = self._make_toolbar(), self._make_sidebar()
        self._actions = self._key_only_actions(close) + [b.action for b in self.buttons.values()]
        self.controls: list[Control] = [
            *self.buttons.values(), *self.entries, self.states, self.legend, commands.menu
        ]  # fmt: skip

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
        session, screen = commands.session, commands.screen
        return [
            row(Action("Run a generation", ("n",), partial(session.step, 1))),
            row(Action("Run", ("r",), session.run), Action("Stop", ("s", "escape"), commands.stop)),
            row(
                Action("Reset", ("0", "home", "ctrl+r"), session.reset),
                Action("Undo", ("u", "ctrl+z", "z"), session.undo),
                Action("Redo", ("U", "ctrl+Z", "ctrl+y", "Z"), session.redo),
            ),
            row(Action("Clear the grid", ("c",), commands.clear)),
            _GAP,
            row(
                Action("Step back", (",", "backspace"), partial(commands.step, -1)),
                Action("Step", (".", "tab"), partial(commands.step, 1)),
            ),
            row(
                Action("Step ÷ 2", ("[",), partial(session.resize_step, -1)),
                Action(f"Step {TIMES} 2", ("]",), partial(session.resize_step, 1)),
            ),
            _LABEL_GAP,
            [self.go_to],
            _GAP,
            row(Action("Fit the pattern", ("f",), commands.fit)),
            row(
                Action("Zoom out", ("-",), partial(screen.zoom, -1)),
                Action("Zoom in", ("+", "="), partial(screen.zoom, 1)),
            ),
            row(Action(_COLOR_BUTTON, ("l",), commands.colors.choose_next)),
            _GAP,
            row(Action("Pick a pattern", ("p",), self._toggle_menu)),
            row(Action("New soup", ("X",), commands.new_soup)),
            _LABEL_GAP,
            [self.rule],
            _LABEL_GAP,
            [self.open],
            _LABEL_GAP,
            [self.save_as],
            row(Action("Save", ("ctrl+s",), lambda: commands.save(self.save_as.text))),
        ]

    def _key_only_actions(self, close: Callable[[], None]) -> list[Action]:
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
            Action("Close", ("q",), close),
        ]
        for arrow, direction in ARROWS.items():
            nudge = partial(commands.nudge, *direction)
            actions.append(Action("Pan", (arrow,), partial(commands.pan, *direction)))
            actions.append(Action("Move", (f"shift+{arrow}", f"alt+{arrow}"), nudge))
        return actions + [Action("Type", (entry.key,), entry.focus) for entry in self.entries]

    def _go_to(self, text: str) -> None:
        self._commands.session.go_to(parse_integer(text))

    def _toggle_menu(self) -> None:
        self._commands.show_menu(not self._commands.menu.get_visible())

    def action_for(self, key: str) -> Action | None:
        matching = (action for action in self._actions if key in action.keys)
        return next((action for action in matching if action.is_enabled()), None)

    def control_at(self, event: MouseEvent) -> Control | None:
        visible = filter(Control.get_visible, self.controls)
        return next((one for one in visible if one.bbox.contains(event.x, event.y)), None)

    def arrange(self) -> None:
        bars = self.legend, self.states
        picture = layout.arrange(self._figure, self._toolbar, self._sidebar, bars)
        self._commands.menu.place(*picture)
        self._commands.screen.place(*picture)

    def refresh(self) -> None:
        commands = self._commands
        rule, color_by = commands.session.pattern.rule, commands.colors.color_by
        for label, button in self.buttons.items():
            if label == _COLOR_BUTTON:
                label = f"Colour: by {color_by}" if color_by else "Colour: plain"
            button.refresh(label, button is self.hovered)
        if not self.rule.has_focus:
            self.rule.set_text(str(rule))
        if rule.states > 2:
            self.states.refresh(state_colors(rule), commands.editor.state)
        coloring = commands.screen.image.coloring
        self.legend.refresh(*(coloring.legend if coloring else ("", ())))
        for bar, is_wanted in (self.states, rule.states > 2), (self.legend, bool(color_by)):
            if bar.get_visible() != is_wanted:
                bar.set_visible(is_wanted)
                self.arrange()
