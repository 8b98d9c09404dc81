"""The interactive window: it passes events to its parts, and shows a frame on each tick."""

import atexit
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import LIFE
from hashlife.viewer import labels
from hashlife.viewer.coloring import ColorBy
from hashlife.viewer.style import Style
from hashlife.viewer.window import display
from hashlife.viewer.window.clipboard import SystemClipboard, desktop_clipboard
from hashlife.viewer.window.commands import Commands, random_soup
from hashlife.viewer.window.describing import from_catalogue
from hashlife.viewer.window.inputs import Inputs
from hashlife.viewer.window.layout import INCHES
from hashlife.viewer.window.panel import Panel, speed_in_words
from hashlife.viewer.window.states import numbered_name

_FRAME_SECONDS = 1 / 40
_BROWSER_FRAME_SECONDS = 1 / 15  # each frame is sent as a PNG
_BROWSER_PATIENCE_SECONDS = 2  # an offer of a frame may be lost, as when a connection breaks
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
    host = None
    if display.is_in_notebook(figure):
        from hashlife.viewer.window.notebook import NotebookHost

        host = NotebookHost(figure)
    window = Window(figure, pattern, color_by, host.clipboard if host else None)
    # Leaving a prompt must not lose edits. This also keeps alive a window that nothing else holds.
    atexit.register(window._shut_down)
    if host:
        host.show(on_close=window._close_in_notebook)
    else:
        display.on_close_button(figure, partial(window._handle, window._panel.request_close))
        display.show(figure, window._interrupted)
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
        self._panel = Panel(figure, self._commands)
        self._inputs = Inputs(self._commands, self._panel)
        self._lock = threading.RLock()  # a notebook may send events from another thread
        self._interrupted = threading.Event()
        self._is_closed = False
        self._is_in_browser = display.is_in_browser(figure)
        self._frame_seconds = _BROWSER_FRAME_SECONDS if self._is_in_browser else _FRAME_SECONDS
        self._next_frame = self._next_offer = 0.0
        self._panel.refresh("", is_urgent=False)
        self._commands.look_at_new_pattern()
        self._connect()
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
            "key_press_event": self._inputs.on_key,
            "button_press_event": self._inputs.on_press,
            "motion_notify_event": self._inputs.on_motion,
            "button_release_event": self._commands.mouse.release,
            "scroll_event": self._inputs.on_scroll,
            "resize_event": lambda _: self._panel.arrange(),
            "close_event": lambda _: self._shut_down(),
        }
        for name, handler in handlers.items():
            canvas.mpl_connect(name, partial(self._handle, handler))
        if self._is_in_browser:
            canvas.handle_draw = partial(self._handle, self._send_frame)
        self._timer = canvas.new_timer(_IDLE_MILLISECONDS)
        self._timer.add_callback(self._tick)
        self._timer.start()

    def _handle(self, handler: Callable[..., object], *event: object) -> None:
        with self._lock:
            if not self._is_closed:
                self._commands.messages.attempt(handler, *event)

    def _tick(self) -> None:
        """Shows finished work. Events only change the state and never draw, so none queue up."""
        if self._interrupted.is_set():
            from matplotlib import pyplot

            self._shut_down()
            pyplot.close("all")
            return
        if self.figure.canvas is not self._canvas:  # pyplot has closed it, and the event is to come
            self._shut_down()
            return
        now = time.monotonic()
        if now >= self._next_frame:
            self._next_frame = max(self._next_frame + self._frame_seconds, now)
            self._handle(self._show)
        if self._commands.document.may_close and not self._is_closed:
            self._shut_down()
            display.close(self.figure)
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
        slow = next((job for job in commands.jobs if job.is_slow), None)
        messages = commands.messages
        if slow and not messages.is_urgent:
            self._panel.refresh(slow.progress_text, is_urgent=False)
        else:
            self._panel.refresh(messages.text or self._help(), messages.is_urgent)
        activity = speed_in_words(session) + ", running" * session.running + ", busy" * bool(slow)
        screen.set_caption(activity, commands.mouse.cell, session.running and not session.rate)
        if not screen.has_changes(controls := self._panel.controls):
            return
        if self._is_in_browser:
            self._offer_frame()
        elif not screen.draw_changes(controls):
            screen.redraw()

    def _offer_frame(self) -> None:
        """A browser is sent a frame only when it asks for one, so none queue up while it is busy.

        It asks in answer to `draw_idle`, once it has dealt with all that was sent before.
        """
        if (now := time.monotonic()) >= self._next_offer:
            self._next_offer = now + _BROWSER_PATIENCE_SECONDS
            self._canvas.draw_idle()

    def _send_frame(self, _request: object) -> None:
        self._next_offer = 0
        if not self._commands.screen.draw_changes(self._panel.controls):
            self._canvas.draw()

    def _help(self) -> str:
        commands, session = self._commands, self._commands.session
        if entry := self._inputs.entry:
            return f"Type {entry.help}, and then Enter. Escape cancels."
        if commands.menu.get_visible():
            return " ".join(from_catalogue(commands.menu.chosen).comments[-1:])
        state = self._inputs.hovered_state
        if state is not None and state < session.pattern.rule.states:
            return f"Click to draw with {numbered_name(session.pattern.rule, state)}."
        if commands.editor.is_pasting and (clip := commands.editor.floating):
            return (
                f"Pasting {labels.box(clip.box)}. A click or Enter places it, and Escape cancels. "
                "Turn and Flip work on it meanwhile."
            )
        if generation := session.next_edit:
            return (
                f"Your edit at generation {labels.rounded(generation)} will be there when you step "
                "on to it. Reset, or an edit here, leaves it out."
            )
        if box := session.selection:
            how = "Drag it" if commands.mouse.tool == "select" else "Drag it with the Select tool"
            return (
                f"Selected {labels.box(box)}. {how}, or move it with Shift and the arrow keys. "
                "Shift-click stretches it, and k removes it."
            )
        return _TOOL_HELP[commands.mouse.tool]

    def _close_in_notebook(self) -> None:
        with self._lock:
            self._shut_down()
            self._commands.screen.show_closed()

    def _shut_down(self) -> None:
        """Stops all work but the writing of a file, which is waited for."""
        if self._is_closed:
            return
        self._is_closed = True
        self._timer.stop()
        atexit.unregister(self._shut_down)
        jobs = self._commands.jobs
        self._commands.session.stop()
        self._commands.describer.cancel()
        self._commands.colors.choose(None)
        self._commands.document.close()
        for job in jobs:
            job.join()
