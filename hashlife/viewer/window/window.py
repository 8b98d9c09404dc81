"""The interactive window: what its buttons, keys and mouse do."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backend_bases import KeyEvent, MouseButton, MouseEvent
from matplotlib.figure import Figure

from hashlife import formats
from hashlife.base.errors import HashLifeError
from hashlife.base.files import replacing
from hashlife.base.integers import parse_integer
from hashlife.engine.progress import Listener
from hashlife.formats.names import catalogue_file
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.pattern.soups import soup
from hashlife.rules.rule import LIFE, Rule
from hashlife.viewer import labels, plotting
from hashlife.viewer.artist import Style
from hashlife.viewer.camera import Camera
from hashlife.viewer.window.controls import Action, Entry, Menu, button
from hashlife.viewer.window.display import new_figure, show
from hashlife.viewer.window.screen import INCHES, Screen
from hashlife.viewer.window.session import Job, Session

_FRAME_SECONDS = 1 / 40
_BUSY_MILLISECONDS, _IDLE_MILLISECONDS = 2, 25
_QUIET_SECONDS = 0.25  # a job that ends sooner shows no progress
_DRAG_POINTS = 3  # a press that moves less is a click
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_HELP = "A click toggles a cell. Drag or use the arrow keys to pan; turn the wheel to zoom."


def view(pattern: Pattern | None = None) -> "Window":
    """Open a window to run, edit and explore the pattern, or else a random soup.

    In a script it returns when the window is closed. In a notebook, after `%matplotlib widget`, it
    returns at once. Either way, `.pattern` of the result is what the window holds.
    """
    pattern = random_soup(LIFE) if pattern is None else as_pattern(pattern)
    window = Window(new_figure(INCHES), pattern)
    show(window._interrupted)
    return window


def random_soup(rule: Rule | str) -> Pattern:
    return soup(72, 54, density=0.375, rule=rule)


class Window:
    """An open window, or one that was. `pattern` is what it holds, and `figure` is matplotlib's."""

    def __init__(self, figure: Figure, pattern: Pattern) -> None:
        self.figure, self._canvas = figure, figure.canvas
        self._session, self._screen = Session(pattern), Screen(figure, pattern)
        self._menu = Menu(figure, formats.catalogue())
        self._lock = threading.RLock()  # a notebook may send events from another thread
        self._interrupted = threading.Event()
        self._message, self._is_error = _HELP, False
        self._press: tuple[MouseEvent, Camera] | None = None
        self._dragged = False
        self._wheel = 0.0
        self._may_replace: Path | None = None
        self._saving: Job[str] | None = None
        self._next_frame = 0.0
        self._add_controls()
        self._arrange()
        self._fit()
        self._connect()
        self._show()

    @property
    def pattern(self) -> Pattern:
        return self._session.pattern

    def __repr__(self) -> str:
        return f"<Window on {self.pattern!r}>"

    def _add_controls(self) -> None:
        session = self._session
        self._go_to = Entry(self.figure, "Go to generation (then Enter)", "g", "1e9")
        self._save_as = Entry(self.figure, "Save as (.rle, .mc, .png, …)", "w", "pattern.rle")
        layout: list[list[Action] | Entry | float] = [
            [Action("Run a generation", ("n",), lambda: session.step(1))],
            [Action("Run", ("r",), session.run), Action("Stop", ("s", "escape"), self._stop)],
            [
                Action("Reset", ("0", "home"), session.reset),
                Action("Undo", ("u", "ctrl+z"), session.undo),
            ],
            [Action("Clear the grid", ("c",), session.clear)],
            0.15,
            [
                Action("Step back", ("<", ",", "backspace"), lambda: self._step(-1)),
                Action("Step", (">", "."), lambda: self._step(1)),
            ],
            [
                Action("Step ÷ 2", ("[",), lambda: session.resize_step(-1)),
                Action(f"Step {labels.TIMES} 2", ("]",), lambda: session.resize_step(1)),
            ],
            0.24,
            self._go_to,
            0.15,
            [Action("Fit the pattern", ("f",), self._fit)],
            [
                Action("Zoom out", ("-",), lambda: self._zoom(-1)),
                Action("Zoom in", ("+", "="), lambda: self._zoom(1)),
            ],
            0.15,
            [Action("Pick a pattern", ("p",), lambda: self._show_menu(not self._menu.is_open))],
            [Action("New soup", ("x",), lambda: self._open(random_soup(self.pattern.rule)))],
            0.24,
            self._save_as,
            [Action("Save", ("ctrl+s",), self._save)],
        ]
        actions = [action for row in layout if isinstance(row, list) for action in row]
        self._buttons = {
            action.label: button(self.figure, action, partial(self._do, action.perform))
            for action in actions
        }
        self._keys = {key: action.perform for action in actions for key in action.keys} | {
            " ": lambda: session.stop() if session.running else session.run(),
            "g": self._go_to.focus,
            "w": self._save_as.focus,
            "q": self._close,
        }
        self._rows: list[list[Axes] | float] = []
        for row in layout:
            if isinstance(row, list):
                self._rows.append([self._buttons[action.label].ax for action in row])
            else:
                self._rows.append([row.ax] if isinstance(row, Entry) else row)

    def _connect(self) -> None:
        canvas: Any = self.figure.canvas
        if canvas.manager:
            canvas.mpl_disconnect(canvas.manager.key_press_handler_id)  # its keys clash with ours
        if hasattr(canvas, "capture_scroll"):  # ipympl
            canvas.capture_scroll = True
            canvas.toolbar_visible = canvas.header_visible = canvas.footer_visible = False
        handlers: dict[str, Callable[[Any], None]] = {
            "key_press_event": self._on_key,
            "button_press_event": self._on_press,
            "motion_notify_event": self._on_motion,
            "button_release_event": self._on_release,
            "scroll_event": self._on_scroll,
            "resize_event": lambda _: self._arrange(),
            "close_event": lambda _: self._shut_down(),
        }
        # matplotlib holds methods weakly, but these strongly: the figure keeps the window alive.
        for name, handler in handlers.items():
            canvas.mpl_connect(name, partial(self._handle, handler))
        self._timer = canvas.new_timer(_IDLE_MILLISECONDS)
        self._timer.add_callback(self._tick)
        self._timer.start()

    def _handle(self, handler: Callable[..., object], *event: object) -> None:
        """Run a handler, and put whatever went wrong on the message line."""
        with self._lock:
            try:
                handler(*event)
            except OSError as error:
                self._say(f"{error.filename}: {error.strerror}", is_error=True)
            except (HashLifeError, ValueError, MemoryError) as error:
                self._say(str(error) or "the system refused more memory", is_error=True)

    def _do(self, action: Callable[[], object]) -> None:
        self._say(_HELP)
        self._handle(action)

    def _say(self, message: str, is_error: bool = False) -> None:
        self._message, self._is_error = labels.one_line(message, 300), is_error

    def _tick(self) -> None:
        """Collect finished work and show it. Events only change the state, so they never queue."""
        if self._interrupted.is_set():
            if self._saving:
                self._saving.cancel()
            self._close("all")
            return
        if self.figure.canvas is not self._canvas:  # pyplot has closed it, and the event is to come
            self._shut_down()
            return
        now = time.monotonic()
        if now >= self._next_frame:
            self._next_frame = max(self._next_frame + _FRAME_SECONDS, now)
            self._handle(self._poll)
            self._handle(self._show)
        self._timer.interval = _BUSY_MILLISECONDS if self._session.running else _IDLE_MILLISECONDS

    def _poll(self) -> None:
        if (saving := self._saving) and not saving.is_alive():
            self._saving = None
            try:
                self._say(saving.result())
            except CancelledError:
                self._say("Saving was cancelled.")
        self._session.poll()

    def _show(self) -> None:
        session, message, is_error = self._session, self._message, self._is_error
        state = f"step {labels.typeset(f'2^{session.step_log2}')}"
        if session.step_log2 < 20:
            state = f"step {1 << session.step_log2:,}"
        if session.running:
            state += ", running"
        job = self._saving or session.job
        if job and (seconds := time.monotonic() - job.began) > _QUIET_SECONDS:
            state, is_error = f"{state}, busy", False
            message = f"{job.label}: {job.done:.0%} in {seconds:.0f} s. Stop cancels."
        self._screen.show(session.pattern, state, message, is_error, session.running)

    def _on_key(self, event: KeyEvent) -> None:
        key = event.key or ""
        if self._go_to.has_focus:
            self._on_typing(self._go_to, key, self._jump)
        elif self._save_as.has_focus:
            self._on_typing(self._save_as, key, self._save)
        elif self._menu.is_open and key in (*_ARROWS, "enter", "escape"):
            self._on_menu_key(key)
        elif key in _ARROWS:
            (dx, dy), stride = _ARROWS[key], min(self._screen.size) // 5
            self._screen.aim(self._screen.camera.moved(dx * stride, dy * stride))
        elif key in self._keys:
            self._do(self._keys[key])

    def _on_typing(self, entry: Entry, key: str, submit: Callable[[], None]) -> None:
        entry.type(key)
        entry.focus(key not in ("enter", "escape"))
        if key == "enter":
            self._do(submit)

    def _on_menu_key(self, key: str) -> None:
        if key in _ARROWS:
            self._menu.move(*_ARROWS[key])
        elif key == "enter":
            self._open(self._picked())
        self._show_menu(key in _ARROWS)

    def _on_press(self, event: MouseEvent) -> None:
        for entry in self._go_to, self._save_as:
            entry.focus(entry.ax.contains(event)[0])
        if event.button != MouseButton.LEFT or not self._screen.ax.contains(event)[0]:
            return
        if not self._menu.is_open:
            self._press, self._dragged = (event, self._screen.camera), False
            return
        if self._menu.point(event):
            self._open(self._picked())
        self._show_menu(False)

    def _on_motion(self, event: MouseEvent) -> None:
        if self._menu.is_open:
            before = self._menu.selected
            if self._menu.point(event) and self._menu.selected != before:
                self._show_menu(True)
        elif self._press:
            press, camera = self._press
            dx, dy = int(press.x - event.x), int(event.y - press.y)
            self._dragged |= max(abs(dx), abs(dy)) > _DRAG_POINTS * self.figure.dpi / 72
            if self._dragged:
                self._screen.aim(camera.moved(dx, dy))

    def _on_release(self, event: MouseEvent) -> None:
        self._on_motion(event)
        press, self._press = self._press, None
        if press and not self._dragged:
            self._do(lambda: self._toggle(press[0]))

    def _on_scroll(self, event: MouseEvent) -> None:
        if self._screen.ax.contains(event)[0] and not self._menu.is_open:
            self._wheel += max(-3, min(event.step, 3))  # a touchpad sends parts of a step
            steps = int(self._wheel)
            self._wheel -= steps
            self._zoom(steps, *self._screen.from_centre(event))

    def _arrange(self) -> None:
        self._screen.arrange(self._rows, self._menu.ax)

    def _toggle(self, event: MouseEvent) -> None:
        if self._screen.camera.zoom < 0:
            raise ValueError("a pixel holds many cells here; zoom in to toggle one")
        self._session.toggle(self._screen.cell_at(event))

    def _step(self, direction: int) -> None:
        self._session.step(direction << self._session.step_log2)

    def _jump(self) -> None:
        self._session.go_to(parse_integer(self._go_to.text))

    def _fit(self) -> None:
        self._screen.aim(Camera.fitting(self.pattern.box, *self._screen.size))

    def _zoom(self, steps: int, dx: int = 0, dy: int = 0) -> None:
        self._screen.aim(self._screen.camera.zoomed(steps, dx, dy))

    def _open(self, pattern: Pattern) -> None:
        self._session.open(pattern)
        self._show_menu(False)
        self._fit()

    def _picked(self) -> Pattern:
        file = catalogue_file(self._menu.selected)  # a file of that name here must not win
        assert file
        return formats.load(file)

    def _show_menu(self, is_open: bool) -> None:
        self._menu.ax.set_visible(is_open)
        self._screen.hide_picture(is_open)
        comments = self._picked().comments if is_open else ()
        self._say(comments[-1] if comments else _HELP)

    def _save(self) -> None:
        if self._saving:
            return
        if not (name := self._save_as.text.strip()):
            raise ValueError("type a file's name in the box above the Save button")
        # Path.expanduser raises a RuntimeError at a name such as ~old.rle.
        path, pattern = Path(os.path.expanduser(name)).absolute(), self.pattern  # noqa: PTH111
        if path.exists() and path != self._may_replace:
            self._may_replace = path
            raise ValueError(f"{name} exists; press Save again to replace it")
        self._may_replace, message = None, f"Saved {path}"
        if (format := path.suffix.lower().removeprefix(".")) in plotting.PICTURE_FORMATS:
            with replacing(path) as file:  # matplotlib draws in one thread only
                figure = plotting.picture(pattern, self._screen.extent.box, None, Style())
                plotting.write_picture(figure, file, format)
            self._say(message)
            return

        def save(progress: Listener) -> str:
            formats.save(pattern, path, progress=progress)
            return message

        self._saving = Job("Saving", save)

    def _stop(self) -> None:
        self._session.stop()
        if self._saving:
            self._saving.cancel()

    def _close(self, which: str | None = None) -> None:
        from matplotlib import pyplot

        self._shut_down()
        pyplot.close(which or self.figure)

    def _shut_down(self) -> None:
        self._timer.stop()
        jobs: list[Job[Any] | None] = [self._session.job, self._saving]
        self._session.stop()
        for job in filter(None, jobs):
            job.join()
