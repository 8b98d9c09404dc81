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
    name = re.sub("\r\n|[\r\n]", " ", pattern.name or "").strip()
    name_lines = name_mark + marked_lines(name, comment_mark)[len(comment_mark) :] if name else ""
    return name_lines + "".join(marked_lines(text, comment_mark) for text in pattern.comments)


def marked_lines(text: str, mark: str) -> str:
    """Each line of the text after the mark. It may have millions, so they are never split up."""
    text = re.sub("\r\n?", "\n", text.replace("\0", "\ufffd"))  # a NUL would make the file binary
    text = re.sub(r"(?m)(?<![^\S\n])[^\S\n]++$", "", text)
    text = re.sub(f"(.{{{_WRAP_CHARACTERS}}})(?=.)", "\\1\0", text)  # so a NUL can mark each wrap
    lines = f"{mark} " + text.replace("\n", f"\n{mark} ") + "\n"
    return lines.replace(" \n", "\n").replace("\0", f"\\\n{mark}+")


def unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with each continuation joined to the line before."""
    first, parts = None, [""]
    for line in lines:
        if parts[-1].endswith("\\") and (mark := re.match(r"(?:#[CD]|!)\+", line.text)):
            parts[-1:] = parts[-1][:-1], line.text[mark.end() :]
            continue
        if first:
            yield first._replace(text="".join(parts))
        first, parts = line, [line.text]
    if first:
        yield first._replace(text="".join(parts))
