"""What Ctrl-C does at times when a KeyboardInterrupt would be lost or would do harm."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deferred_interrupts() -> Iterator[None]:
    """A Ctrl-C that comes during the block takes effect after it. Keep the block short."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield  # no KeyboardInterrupt can be raised here
        return
    received = []
    signal.signal(signal.SIGINT, lambda *arguments: received.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            handler(*received[0])


def exit_on_ctrl_c() -> None:
    """From now on Ctrl-C ends the process at once. Use it while there is no work to save."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # a background job ignores Ctrl-C
        signal.signal(signal.SIGINT, _exit)


def _exit(*_: object) -> None:
    try:
        os.write(2, b"hashlife: interrupted\n")
    finally:
        os._exit(130)
