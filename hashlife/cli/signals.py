"""Ctrl-C and SIGTERM during a command."""

import signal

from hashlife.base.interrupts import exit_on_ctrl_c


class _Stopped(KeyboardInterrupt):
    """Raised in place of a plain KeyboardInterrupt, so that we choose the exit status.

    If a plain one ever passes out of an `exec`, Python remembers that, and overrides the status.
    """


class StopSignals:
    """In this block, Ctrl-C and SIGTERM raise KeyboardInterrupt, so that a command can save."""

    def __init__(self) -> None:
        self.received: signal.Signals | None = None

    def __enter__(self) -> None:
        signal.signal(signal.SIGTERM, self._stop)
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # a background job ignores Ctrl-C
            signal.signal(signal.SIGINT, self._stop)

    def __exit__(self, *_: object) -> None:
        exit_on_ctrl_c()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def _stop(self, number: int, _: object) -> None:
        self.received = signal.Signals(number)
        raise _Stopped
