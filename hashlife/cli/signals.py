"""Ctrl-C and SIGTERM during a command."""

import signal

from hashlife.base.interrupts import exit_on_ctrl_c


class _Stopped(KeyboardInterrupt):
    """Python overrides the exit status if a plain KeyboardInterrupt ever came out of an `exec`."""


class StopSignals:
    """Within the block, both raise KeyboardInterrupt, so that the command can save and tidy up."""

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
