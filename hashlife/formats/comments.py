r"""Writing a name and comments so that they stay text, and reading long ones back.

Golly cuts a line at 10,000 bytes or more, and takes the rest for cells. So a long line is wrapped:
it ends in a backslash, and goes on after the mark and a plus sign.

    #C the first part of a very lo\
    #C+ng comment

Every other line that we write has a space after its mark, so it is never taken for a continuation.
"""

import re
from collections.abc import Iterable, Iterator

from hashlife.formats.text import Line
from hashlife.pattern.pattern import Pattern

_WRAP_CHARACTERS = 1000  # at most 4,000 bytes


def comment_lines(pattern: Pattern, name_mark: str, comment_mark: str) -> str:
    """The pattern's name and comments, each line after its mark."""
    name = " ".join(_split([pattern.name or ""])).strip()
    name_lines = _wrapped(name, name_mark, comment_mark) if name else ""
    return name_lines + marked_lines(pattern.comments, comment_mark)


def marked_lines(texts: Iterable[str], mark: str) -> str:
    return "".join(_wrapped(line, mark, mark) for line in _split(texts))


def unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with each continuation joined to the line before."""
    first, parts = None, [""]
    for line in lines:
        if parts[-1].endswith("\\") and (mark := re.match(r"(?:#[CD@]|!)\+", line.text)):
            parts[-1:] = parts[-1][:-1], line.text[mark.end() :]
            continue
        if first:
            yield first._replace(text="".join(parts))
        first, parts = line, [line.text]
    if first:
        yield first._replace(text="".join(parts))


def _wrapped(line: str, mark: str, continuation_mark: str) -> str:
    line = line.rstrip()
    parts = (line[at : at + _WRAP_CHARACTERS] for at in range(0, len(line), _WRAP_CHARACTERS))
    return f"{mark} " + f"\\\n{continuation_mark}+".join(parts) + "\n" if line else f"{mark}\n"


def _split(texts: Iterable[str]) -> list[str]:
    # A NUL would make the file binary.
    return [line for text in texts for line in re.split("\r\n?|\n", text.replace("\0", "\ufffd"))]
