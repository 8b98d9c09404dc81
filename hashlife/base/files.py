"""Saving a file atomically: after any failure it is the old one or the new one, never a part."""

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hashlife.base.errors import FormatError

FilePath = str | os.PathLike[str]

_SECONDS_FOR_READERS = 3  # how long a save on Windows waits for others to close the old file


def format_of(path: FilePath, formats: Sequence[str]) -> str:
    """The format that a file's extension names, which must be one of these."""
    extension = Path(path).suffix.lower().removeprefix(".")
    if extension not in formats:
        *others, last = (f".{known}" for known in formats)
        choices = f"{', '.join(others)} or {last}" if others else last
        raise FormatError(f"{path}: the name must end in {choices}")
    return extension


def with_home(path: FilePath) -> str:
    """The path with `~` expanded. A name such as ~old.rle, which is no user's, stays as it is.

    Path.expanduser raises at such a name, and on Windows Python takes it for a user's folder.
    """
    if sys.platform == "win32" and Path(path).parts[:1] != ("~",):
        return os.fspath(path)
    return os.path.expanduser(path)  # noqa: PTH111


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """An empty file to write, with the same extension, that becomes `path` if the block succeeds.

    A place that can't be written fails on entry, so enter before any long work. An `OSError` names
    `path`, never the temporary file.
    """
    named = Path(with_home(path))
    if named.exists() and not named.is_file() and not named.is_dir():
        yield named  # a device or a pipe has no old contents, and must not be replaced
        return
    target = Path(os.path.realpath(named))
    temporary = target.with_name(f".{target.stem[:40]}.{os.urandom(4).hex()}{target.suffix[:16]}")
    try:
        if target.is_dir():  # Windows would only say that permission is denied
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if target.exists():
            target.open("ab").close()  # a protected file is refused
        temporary.touch(exist_ok=False)
        try:
            yield temporary
            with temporary.open("ab") as file:
                os.fsync(file)
            if target.exists():
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            _move_over(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        if error.errno and (error.filename is None or Path(error.filename) in (temporary, target)):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise


def _move_over(temporary: Path, target: Path) -> None:
    """Windows can't replace a file that is open, as it often is for a moment by a virus scanner."""
    deadline = time.monotonic() + _SECONDS_FOR_READERS
    while True:
        try:
            temporary.replace(target)
            return
        except PermissionError:
            if sys.platform != "win32":
                raise
        if time.monotonic() > deadline:
            raise OSError(errno.EACCES, "it is open in a program; close it, or choose another name")
        time.sleep(0.02)


def is_broken_pipe(error: OSError) -> bool:
    """Whether a write to a pipe failed because its reader has gone. Windows calls that EINVAL."""
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def check_writable(path: FilePath) -> None:
    """Raises the error that saving to this path would raise, so that it comes before long work."""
    with suppress(_DryRun), replacing(path):
        raise _DryRun


class _DryRun(Exception):
    """Leaves `replacing` before it replaces anything."""
