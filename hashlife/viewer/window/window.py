"""The interactive window: it passes events to its parts, and shows a frame on each tick."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.backend_bases import KeyEvent, MouseButton, MouseEvent
from matplotlib.figure import Figure

from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import LIFE
from hashlife.viewer import labels
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.style import Style
from hashlife.viewer.window import display
from hashlife.viewer.window.clipboard import SystemClipboard, desktop_clipboard
from hashlife.viewer.window.commands import Commands, random_soup
from hashlife.viewer.window.controls import Button, Entry, StatePicker
from hashlife.viewer.window.files import completions
from hashlife.viewer.window.layout import INCHES
from hashlife.viewer.window.panel import ARROWS, Panel

_FRAME_SECONDS = 1 / 40
_BROWSER_FRAME_SECONDS = 1 / 15  # each frame is sent as a PNG, and more would queue up
_BUSY_MILLISECONDS, _IDLE_MILLISECONDS = 2, 25
_TOOL_HELP = {
    "draw": "Click or drag to draw; start on a live cell to erase. "
    "The right button or the arrow keys pan, and the wheel zooms.",
    "select": "Drag to select a box. The right button or the arrow keys pan, and the wheel zooms.",
    "pan": "Drag or use the arrow keys to pan; turn the wheel to zoom.",
}


def view(pattern: Pattern | None = None, *, color_by: ColorBy | None = None) -> "Window":
    """Open a window to run, edit and explore the pattern, or else a random soup.

    In a script it returns when the window is closed. In a notebook, after `%matplotlib widget`, it
    returns at once. Either way, `.pattern` of the result is what the window holds. `color_by` is
    as for `plot`.
    """
    pattern = random_soup(LIFE) if pattern is None else as_pattern(pattern)
    Style(color_by=color_by).check(pattern.rule)  # a bad choice is refused before a window opens
    figure = display.new_figure(INCHES)
    if not display.is_in_notebook(figure):
        window = Window(figure, pattern, color_by)
        display.show(window._interrupted)
        return window

    from hashlife.viewer.window.notebook import NotebookHost

    host = NotebookHost(figure)
    window = Window(figure, pattern, color_by, host.clipboard)
    host.show(on_close=window._close_in_notebook)
    return window


class Window:
    """An open window, or one that was. `pattern` is what it holds, and `figure` is matplotlib's."""

    def __init__(
        self,
        figure: Figure,
        pattern: Pattern,
        color_by: ColorBy | None = None,
        clipboard: SystemClipboard | None = None,
    ) -> None:
        self.figure, self._canvas = figure, figure.canvas
        clipboard = clipboard or desktop_clipboard(figure.canvas)
        self._commands = Commands(figure, pattern, color_by, clipboard)
        self._panel = Panel(figure, self._commands, self._close)
        self._lock = threading.RLock()  # a notebook may send events from another thread
        self._interrupted = threading.Event()
        self._is_closed = False
        in_browser = display.is_in_browser(figure)
        self._frame_seconds = _BROWSER_FRAME_SECONDS if in_browser else _FRAME_SECONDS
        self._panel.refresh()
        self._panel.arrange()
        self._commands.fit()
        self._connect()
        self._next_frame = 0.0
        self._tick()

    @property
    def pattern(self) -> Pattern:
        return self._commands.session.pattern

    def __repr__(self) -> str:
        return f"<Window on {self.pattern!r}>"

    def _connect(self) -> None:
        canvas: Any = self._canvas
        if canvas.manager:
            canvas.mpl_disconnect(canvas.manager.key_press_handler_id)  # its keys clash with ours
        handlers: dict[str, Callable[[Any], None]] = {
            "key_press_event": self._on_key,
            "button_press_event": self._on_press,
            "motion_notify_event": self._on_motion,
            "button_release_event": self._commands.mouse.release,
            "scroll_event": self._on_scroll,
            "resize_event": lambda _: self._panel.arrange(),
            "close_event": lambda _: self._shut_down(),
        }
        # matplotlib holds a bound method weakly but a `partial` strongly, so with these the figure
        # keeps the window alive.
        for name, handler in handlers.items():
            canvas.mpl_connect(name, partial(self._handle, handler))
        self._timer = canvas.new_timer(_IDLE_MILLISECONDS)
        self._timer.add_callback(self._tick)
        self._timer.start()

    def _handle(self, handler: Callable[..., object], *event: object) -> None:
        with self._lock:
            if not self._is_closed:
                self._commands.attempt(handler, *event)

    def _tick(self) -> None:
        """Shows finished work. Events only change the state and never draw, so none queue up."""
        if self._interrupted.is_set():
            self._commands.stop()
            self._close("all")
            return
        if self.figure.canvas is not self._canvas:  # pyplot has closed it, and the event is to come
            self._shut_down()
            return
        now = time.monotonic()
        if now >= self._next_frame:
            self._next_frame = max(self._next_frame + self._frame_seconds, now)
            self._handle(self._show)
        is_running = self._commands.session.running
        self._timer.interval = _BUSY_MILLISECONDS if is_running else _IDLE_MILLISECONDS

    def _show(self) -> None:
        commands = self._commands
        session, colors, screen = commands.session, commands.colors, commands.screen
        commands.poll()
        # Rather than flash the cells in plain green, wait a moment for their colours.
        if colors.coloring or not colors.job or colors.job.is_slow:
            floating = commands.editor.floating
            screen.set_scene(session.pattern, colors.coloring, session.selection, floating)
        step = session.step_log2
        activity = f"step {1 << step:,}" if step < 20 else labels.typeset(f"step 2^{step}")
        slow = next((job for job in commands.jobs if job.is_slow), None)
        activity += ", running" * session.running + ", busy" * bool(slow)
        screen.set_caption(activity, commands.mouse.cell, hurry=session.running)
        if slow and not commands.is_error:
            screen.set_message(slow.progress_text)
        else:
            screen.set_message(commands.message or self._help(), commands.is_error)
        self._panel.refresh()
        screen.draw_changes(self._panel.controls)

    def _help(self) -> str:
        commands = self._commands
        if commands.menu.get_visible():
            return " ".join(commands.chosen_in_menu().comments[-1:])
        if commands.editor.is_pasting and (clip := commands.editor.floating):
            return (
                f"Pasting {labels.box(clip.box)}. A click or Enter places it, and Escape cancels. "
                "Turn and Flip work on it meanwhile."
            )
        if box := commands.session.selection:
            how = "Drag it" if commands.mouse.tool == "select" else "Drag it with the Select tool"
            return (
                f"Selected {labels.box(box)}. {how}, or move it with Shift and the arrow keys. "
                "Shift-click stretches it, and k removes it."
            )
        return _TOOL_HELP[commands.mouse.tool]

    def _do(self, command: Callable[[], object]) -> None:
        self._commands.say(None)
        command()

    def _on_key(self, event: KeyEvent) -> None:
        key, commands = display.key_name(event), self._commands
        if entry := next((entry for entry in self._panel.entries if entry.has_focus), None):
            self._on_typing(entry, key)
        elif commands.menu.get_visible() and key in ARROWS:
            commands.menu.move(*ARROWS[key])
        elif commands.menu.get_visible() and key in ("enter", "escape"):
            self._choose_from_menu(key == "enter")
        elif action := self._panel.action_for(key):
            if commands.mouse.is_editing and action.label not in ("Pan", "Zoom in", "Zoom out"):
                commands.mouse.end_gesture()  # the key may change the pattern under the gesture
            self._do(action.perform)

    def _on_typing(self, entry: Entry, key: str) -> None:
        if key in ("enter", "escape"):
            entry.focus(False)
            if key == "enter":
                self._do(partial(entry.submit, entry.text))
        elif key == "ctrl+v":
            self._commands.clipboard.system.read(
                lambda text: entry.insert(labels.one_line(text.strip(), 4096))
            )
        elif key == "tab" and entry in (self._panel.open, self._panel.save_as):
            text, names = completions(entry.text)
            entry.set_text(text)
            self._commands.say(", ".join(names) or "No file's name starts like that.")
        else:
            entry.type(key)

    def _choose_from_menu(self, is_chosen: bool) -> None:
        self._commands.show_menu(False)
        if is_chosen:
            self._commands.open(self._commands.chosen_in_menu())

    def _on_press(self, event: MouseEvent) -> None:
        if event.dblclick and display.is_in_browser(self.figure):
            return  # a browser has already sent both presses
        commands, control = self._commands, self._panel.control_at(event)
        for entry in self._panel.entries:
            entry.focus(entry is control)
        if not control and commands.screen.ax.contains(event)[0]:
            self._do(partial(commands.mouse.press, event))
        elif event.button != MouseButton.LEFT:
            return
        elif isinstance(control, Button) and control.action.is_enabled():
            self._do(control.action.perform)
        elif control is commands.menu:
            self._choose_from_menu(commands.menu.point(event))
        elif isinstance(control, StatePicker) and (state := control.state_at(event)) is not None:
            commands.editor.choose_state(state)

    def _on_motion(self, event: MouseEvent) -> None:
        self._panel.hovered = self._panel.control_at(event)
        if self._commands.menu.get_visible():
            self._commands.menu.point(event)
        else:
            self._commands.mouse.move(event)

    def _on_scroll(self, event: MouseEvent) -> None:
        if self._commands.screen.ax.contains(event)[0] and not self._commands.menu.get_visible():
            self._commands.mouse.scroll(event)

    def _close(self, which: str | None = None) -> None:
        from matplotlib import pyplot

        self._shut_down()
        pyplot.close(which or self.figure)

    def _close_in_notebook(self) -> None:
        with self._lock:
            self._shut_down()
            self._commands.screen.show_closed()

    def _shut_down(self) -> None:
        """Stops all work but the writing of a file, which is waited for."""
        self._is_closed = True
        self._timer.stop()
        jobs = self._commands.jobs
        self._commands.session.stop()
        self._commands.colors.choose(None)
        for job in jobs:
            job.join()
