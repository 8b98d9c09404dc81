"""Opening a figure on the desktop or in a browser, and what differs between them."""

import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import matplotlib
from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import KeyEvent
from matplotlib.backends.registry import BackendFilter, backend_registry
from matplotlib.figure import Figure

from hashlife.base.errors import HashLifeError

# At this the window fits beside JupyterLab's file browser, on a screen 1,280 pixels wide.
_NOTEBOOK_DPI = 80
_TK_SHIFT = 1  # its bit in the state of a Tk event


def require_display() -> None:
    """Raise an error that says what to do instead, unless matplotlib can open a window."""
    from matplotlib import pyplot

    headless = backend_registry.list_builtin(BackendFilter.NON_INTERACTIVE)  # type: ignore[no-untyped-call]
    with suppress(ImportError):
        if "inline" in pyplot.get_backend():
            raise HashLifeError("in a notebook the window needs ipympl: run %matplotlib widget")
        pyplot.switch_backend(pyplot.get_backend())  # loads it, and leaves figures open
        if pyplot.get_backend().lower() not in headless:
            return
    raise HashLifeError(
        "can't open a window: there is no display, or no toolkit for it (tkinter or Qt)\n"
        "To save a picture instead, use: hashlife image PATTERN -o FILE.png"
    )


def new_figure(inches: tuple[float, float]) -> Figure:
    """An interactive figure, with no toolbar where the backend can do without one."""
    from matplotlib import pyplot

    require_display()
    backend = pyplot.get_backend().lower()
    if "widget" in backend or "ipympl" in backend:
        with pyplot.ioff():  # the window shows itself, so ipympl is not to
            return pyplot.figure(None, inches, _NOTEBOOK_DPI, facecolor="white", layout="none")
    with matplotlib.rc_context({} if "webagg" in backend else {"toolbar": "none"}):
        return pyplot.figure(figsize=inches, dpi=100, facecolor="white", layout="none")


def detach(figure: Figure) -> None:
    """Takes the figure from pyplot, whose next plot would otherwise be drawn into it."""
    manager: Any = figure.canvas.manager
    figure.canvas.mpl_disconnect(manager._cidgcf)  # a click would make it pyplot's figure again
    Gcf.figs.pop(manager.num, None)


def close(figure: Figure) -> None:
    """As `pyplot.close`, but also for a figure that was detached."""
    if figure.canvas.manager:
        Gcf.destroy(figure.canvas.manager)


def on_close_button(figure: Figure, request_close: Callable[[], None]) -> None:
    """Makes the button in the title bar call this function, rather than close the window."""
    manager: Any = figure.canvas.manager
    if figure.canvas.required_interactive_framework == "tk":
        manager.show()  # the first showing sets matplotlib's own handler
        manager.window.protocol("WM_DELETE_WINDOW", request_close)
    elif figure.canvas.required_interactive_framework == "qt":
        from matplotlib.backends import qt_compat

        qt = vars(qt_compat)["QtCore"]

        def is_refused(_filter: object, window: Any, event: Any) -> bool:
            if event.type() != qt.QEvent.Type.Close or window._destroying:
                return False
            event.ignore()
            request_close()
            return True

        event_filter = type("CloseFilter", (qt.QObject,), {"eventFilter": is_refused})
        manager.window.installEventFilter(event_filter(manager.window))


def is_in_browser(figure: Figure) -> bool:
    return hasattr(figure.canvas, "send_event")


def is_in_notebook(figure: Figure) -> bool:
    return type(figure.canvas).__module__.startswith("ipympl")


def key_name(event: KeyEvent) -> str:
    """The key as matplotlib names it, but alike on every backend, with Ctrl for a Mac's Command."""
    key = (event.key or "").replace("cmd+", "ctrl+").replace("meta+", "ctrl+")
    is_tk = event.canvas.required_interactive_framework == "tk"
    if is_tk and event.guiEvent and event.guiEvent.state & _TK_SHIFT:  # matplotlib drops it here
        return {"ctrl+z": "ctrl+Z", "delete": "shift+delete"}.get(key, key)
    return key


def show(figure: Figure, interrupted: threading.Event) -> None:
    """Show the figures, and in a script wait until they are closed.

    A toolkit's loop would swallow a KeyboardInterrupt. So Ctrl-C sets the event, at which the
    window closes, and the exception is raised after that.
    """
    from matplotlib import pyplot

    if pyplot.isinteractive() or threading.current_thread() is not threading.main_thread():
        pyplot.show()
        # At a prompt, the prompt runs the toolkit's loop. A script needs pyplot to do that.
        if pyplot.isinteractive() and hasattr(sys, "ps1"):
            detach(figure)
        return
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        pyplot.show()
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted.is_set():
        raise KeyboardInterrupt
