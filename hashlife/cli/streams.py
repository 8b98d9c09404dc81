"""Standard streams that may be closed, full or unbuffered.

`main` calls `prepare`, so a command prints as usual. Output is either written in full, or raises
one OSError that names the stream.
"""

import errno
import io
import os
import sys
import time
from typing import Any, TextIO

from hashlife.base.files import is_broken_pipe


def prepare() -> None:
    if sys.stdin is None:
        sys.stdin = _stand_in("r")
    sys.stdout = _checked(sys.stdout or _stand_in("w"), "standard output")
    # With nowhere to report a failure of standard error, the work goes on without it.
    sys.stderr = _checked(sys.stderr or _stand_in("w"), None)


def named_error(error: OSError, stream: str) -> OSError:
    cause = "it is closed" if error.errno == errno.EBADF else error.strerror
    return OSError(error.errno, cause, stream)


def _stand_in(mode: str) -> TextIO:
    """A stand-in for a standard stream that was closed when we started.

    It is the null device, opened the wrong way round, so that any use fails as it would on a closed
    stream. It also takes up the free descriptor, which a file that we save might otherwise get.
    """
    descriptor = os.open(os.devnull, os.O_WRONLY if mode == "r" else os.O_RDONLY)
    return io.TextIOWrapper(io.FileIO(descriptor, mode, closefd=False), "utf-8")


def _checked(stream: TextIO, name: str | None) -> TextIO:
    """The stream, wrapped so that each write is either completed or reported as a failure.

    The system may take only part of a write, and only a buffered stream then writes the rest. So
    we add a buffer even under PYTHONUNBUFFERED.
    """
    buffer = io.BufferedWriter(_Output(stream, name))
    # On Windows, Python gives a file or a pipe an old code page, which lacks most of Unicode.
    is_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    encoding = "utf-8" if is_code_page else stream.encoding
    return io.TextIOWrapper(buffer, encoding, "backslashreplace", line_buffering=True)


class _Output(io.RawIOBase):
    """Writes to a stream, and discards all output after the first failure.

    Otherwise Python would try the failed write again as it exits, and report it a second time.
    """

    def __init__(self, stream: TextIO, name: str | None) -> None:
        self._stream, self._name, self._failed = stream, name, False
        self._raw = getattr(stream.buffer, "raw", stream.buffer)

    def write(self, data: Any) -> int:
        if self._failed:
            return len(data)
        try:
            written: int | None = self._raw.write(data)
            if written is None:  # another program made the pipe non-blocking, and it is full
                self._wait_for_room()
            return written or 0
        except OSError as error:
            self._failed = True
            if not self._name:
                return len(data)
            if is_broken_pipe(error):
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE), self._name) from None
            raise named_error(error, self._name) from None

    def _wait_for_room(self) -> None:
        if sys.platform == "win32":  # where `select` takes only sockets
            time.sleep(0.001)
        else:
            import select

            select.select([], [self._raw], [])

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()
