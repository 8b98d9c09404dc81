"""Opening a figure on the desktop or in a notebook."""

import signal
import threading
from contextlib import suppress

import matplotlib
from matplotlib.backends.registry import BackendFilter, backend_registry
from matplotlib.figure import Figure

from hashlife.base.errors import HashLifeError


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
    in_browser = any(
        name in pyplot.get_backend().lower() for name in ("widget", "ipympl", "webagg")
    )
    with matplotlib.rc_context({} if in_browser else {"toolbar": "none"}):
        return pyplot.figure(figsize=inches, dpi=100, facecolor="white", layout="none")


def show(interrupted: threading.Event) -> None:
    """Show the figures, and in a script wait until they are closed.

    A toolkit's loop would swallow a KeyboardInterrupt. So Ctrl-C sets the event, at which the
    window closes, and the exception is raised after that.
    """
    from matplotlib import pyplot

    if pyplot.isinteractive() or threading.current_thread() is not threading.main_thread():
        pyplot.show()
        return
    previous = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        pyplot.show()
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted.is_set():
        raise KeyboardInterrupt
