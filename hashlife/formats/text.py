"""The text of a file, and errors that say where in it they lie.

The text is UTF-8 with LF line ends, and outside comments its only white space is ASCII. Readers
take the cells in pieces of many lines, which makes a large file quick to read and lets Ctrl-C be
heard between the pieces.
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.progress import check_cancelled, report_part_done
from hashlife.base.text import printable

PIECE_BYTES = 1 << 18

BLANKS = b" \t\v\f"

# Pastes bring no-break and zero-width spaces, and DOS ended its files with Ctrl-Z.
_ODD_SPACE = r"[^\S \t\n]|[\x1a\u200b\u2060\ufeff]"
_SPACES = rf"(?:[ \t]|{_ODD_SPACE})*+"
_COMMENT_OR_ODD_SPACE = rf"(?m)^{_SPACES}([#!](?:{_SPACES}.)*+)|{_ODD_SPACE}"
_NOT_BLANK = re.compile(rb"\S")
_LONGEST_LINE = 20_000  # a header with the largest numbers fits


class Line(NamedTuple):
    """A line without its indent. Its `text` is cut short if it is a very long line of cells."""

    number: int
    start: int
    end: int
    text: str

    def rest(self, column: int) -> "Line":
        """The part of the line from a column on."""
        start = self.start + len(self.text[:column].encode())
        return Line(self.number, start, self.end, self.text[column:])


@dataclass(frozen=True)
class Text:
    """All or part of a file. Messages call it `name`, and count its lines from `first_line`."""

    data: bytes
    name: str
    first_line: int = 1

    def excerpt(self, start: int, end: int | None = None) -> "Text":
        """The text between two offsets, whose lines keep their numbers."""
        return Text(self.data[start:end], self.name, self.line_number(start))

    def line_number(self, offset: int) -> int:
        return self.first_line + self.data.count(b"\n", 0, offset)

    def line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return len(self.data) if end < 0 else end

    def message(self, words: str, line: int | None = None) -> str:
        """The words after their place in the file, safe to show on a terminal."""
        return printable(f"{self.name}{'' if line is None else f', line {line}'}: {words}")

    def error(self, cause: str, line: int | None = None) -> FormatError:
        return FormatError(self.message(cause, line))

    @contextmanager
    def blame(self, line: int | None = None) -> Iterator[None]:
        """Puts the place before the message of an error that knows nothing of files."""
        try:
            yield
        except (FormatError, LimitError, RuleError) as error:
            if str(error).startswith(f"{self.name}, line "):  # from a rule file within this text
                raise
            raise type(error)(self.message(str(error), line)) from None

    def marked_lines(self, mark: str) -> Iterator[Line]:
        """The lines that start with `mark`."""
        is_present = mark[0].encode() in self.data  # one character is far quicker to look for
        lines = self.lines(0, mark.encode()) if is_present else ()
        return (line for line in lines if line.text.startswith(mark))

    def lines(self, offset: int = 0, holding: bytes = b"") -> Iterator[Line]:
        """The lines from an offset on that are not blank, or only those `holding` some text."""
        number, counted = self.first_line, 0
        while (at := self.data.find(holding, offset)) >= 0 and (
            found := _NOT_BLANK.search(self.data, at)
        ):
            start = self.data.rfind(b"\n", offset, found.start()) + 1 or offset
            number += self.data.count(b"\n", counted, start)
            counted = offset = self.line_end(found.start())
            start = (_NOT_BLANK.search(self.data, start) or found).start()
            shown = offset if self.data[start] in b"#!" else min(offset, start + _LONGEST_LINE)
            yield Line(
                number, start, offset, self.data[start:shown].rstrip().decode(errors="ignore")
            )
            if offset > PIECE_BYTES:
                check_cancelled()

    def pieces(self, start: int = 0, *, share: float = 0) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines from an offset on, each with the number of its first line.

        Progress is reported as if reading them all were that `share` of the work.
        """
        number = self.line_number(start)
        while piece := self.data[start : self.line_end(start + PIECE_BYTES) + 1]:
            yield number, piece
            number, start = number + piece.count(b"\n"), start + len(piece)
            report_part_done(share * start / len(self.data))

    def check_characters(self, number: int, piece: bytes, allowed: bytes, expected: str) -> None:
        """Refuses a piece, from line `number`, that holds more than `allowed` and white space."""
        if strays := piece.translate(None, allowed + BLANKS + b"\n"):
            at = piece.index(strays[0])
            found = piece[at : at + 4].decode(errors="replace")[0]
            raise self.error(
                f"unexpected character {found!r}; expected {expected}",
                number + piece.count(b"\n", 0, at),
            )


def with_plain_spaces(lines: bytes) -> bytes:
    """The lines with each odd space made a plain one, except between the words of a comment."""
    if lines.isascii() and b"\x1a" not in lines:
        return lines
    return re.sub(_COMMENT_OR_ODD_SPACE, lambda found: found[1] or " ", lines.decode()).encode()


def without_comments(piece: bytes, mark: bytes) -> bytes:
    """The piece with each line that starts with `mark` left blank."""
    return re.sub(rb"(?m)^[^\S\n]*+" + mark + rb".*", b"", piece) if mark in piece else piece


def joined(pieces: Iterable[bytes]) -> bytes:
    """As `b"".join`, without holding everything twice."""
    buffer = io.BytesIO()
    buffer.writelines(pieces)
    return buffer.getvalue()


def shortened(line: str) -> str:
    """The start of a line, quoted for a message."""
    return repr(line if len(line) <= 40 else line[:37] + "...")
