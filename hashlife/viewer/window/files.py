"""Opening and saving from the window."""

import glob
import os
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from matplotlib.figure import Figure

from hashlife import formats
from hashlife.base.files import replacing, with_home
from hashlife.pattern.pattern import Pattern
from hashlife.viewer import plotting
from hashlife.viewer.window.jobs import measured

Result = TypeVar("Result")


def with_warnings(read: Callable[[], Result]) -> tuple[Result, str]:
    """The result, and the text of its warnings, which nobody would see on a terminal behind."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        return read(), "; ".join(dict.fromkeys(str(warning.message) for warning in caught))


def read_pattern(name: str) -> tuple[Pattern, str]:
    return with_warnings(lambda: measured(formats.load(name, marks=True)))


def path_of(name: str) -> Path:
    return Path(with_home(name)).absolute()


def picture_format(path: Path) -> str | None:
    format = path.suffix.lower().removeprefix(".")
    return format if format in plotting.PICTURE_FORMATS else None


def save_picture(figure: Figure, path: Path, format: str) -> None:
    with replacing(path) as file:
        plotting.write_picture(figure, file, format)


def rescue(pattern: Pattern) -> Path:
    """Saves the pattern in a new temporary folder, which is never removed."""
    path = Path(tempfile.mkdtemp(prefix="hashlife-")) / "unsaved.mc"
    formats.save(pattern, path)
    return path


def completions(name: str) -> tuple[str, list[str]]:
    """The longest start that is common to the paths that start with `name`, and their names."""
    paths = sorted(glob.glob(glob.escape(with_home(name)) + "*"))  # noqa: PTH207
    marked = [path + os.sep * Path(path).is_dir() for path in paths]
    shared = os.path.commonprefix(marked)  # noqa: RUF071 (it is meant to go by letters)
    return shared or name, [Path(path).name for path in paths]
