"""The text of a file, and errors that say where in it they lie.

The text is UTF-8 with LF line ends. Readers take it in pieces of many lines, which makes a large
file quick to read and lets Ctrl-C be heard between the pieces.
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.progress import check_cancelled, report_part_done

PIECE_BYTES = 1 << 18

BLANKS = b" \t\v\f"

# Pastes bring no-break and zero-width spaces, and DOS ended its files with Ctrl-Z.
_INVISIBLE = "\x1a\u200b\u2060\ufeff"
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + _INVISIBLE
_ODD_SPACE = re.compile(rf"[^\S \n]|[{_INVISIBLE}]")
_GAP_IN_ROW = re.compile(rb"\S[^\S\n]++\S")
_NOT_BLANK = re.compile(rb"\S")


class BadLineError(FormatError):
    """A reader can't make sense of this line. It may be prose that follows the pattern."""

    line: int | None = None


@dataclass(frozen=True)
class Text:
    """All or part of a file. Messages call it `name`, and count its lines from `first_line`."""

    data: bytes
    name: str
    first_line: int = 1
    _marked: dict[bytes, list[tuple[int, int]]] = field(default_factory=dict, compare=False)

    def excerpt(self, start: int, end: int | None = None) -> "Text":
        """The text between two offsets, whose lines keep their numbers."""
        return Text(self.data[start:end], self.name, self.line_number(start))

    def line_number(self, offset: int) -> int:
        return self.first_line + self.data.count(b"\n", 0, offset)

    def line_offset(self, number: int) -> int:
        """Where the line with that number starts."""
        skipped = re.match(rb"(?:.*+\n){0,%d}+" % (number - self.first_line), self.data)
        assert skipped
        return skipped.end()

    def place(self, line: int | None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, cause: str, line: int | None = None) -> FormatError:
        error = BadLineError(f"{self.place(line)}: {cause}")
        error.line = line
        return error

    @contextmanager
    def blame(self, line: int | None = None) -> Iterator[None]:
        """Puts the place before the message of an error that knows nothing of files."""
        try:
            yield
        except FormatError as error:
            raise self.error(str(error), line) from None
        except (LimitError, RuleError) as error:
            if str(error).startswith(f"{self.name}, line "):  # from a rule file within this text
                raise
            raise type(error)(f"{self.place(line)}: {error}") from None

    def line_spans(self, start: int = 0) -> Iterator[tuple[int, int]]:
        """The offsets of the start and end of each line that is not blank, less its indent."""
        while found := _NOT_BLANK.search(self.data, start):
            start = self.line_end(found.start())
            yield found.start(), start
            if start > PIECE_BYTES:
                check_cancelled()

    def lines(self) -> Iterator[tuple[int, str, int]]:
        """For each line that is not blank: its number, its stripped text, and where it ends."""
        return self._numbered(self.line_spans())

    def marked_spans(self, mark: bytes, start: int = 0) -> Iterator[tuple[int, int]]:
        """The offsets of the start and end of each line that starts with `mark`."""
        if mark not in self._marked:  # kept, since each search reads the whole file
            self._marked[mark] = list(self._find_marked(mark))
        return (span for span in self._marked[mark] if span[0] >= start)

    def _find_marked(self, mark: bytes) -> Iterator[tuple[int, int]]:
        end = 0
        while (found := self.data.find(mark, end)) >= 0:
            start, end = self.data.rfind(b"\n", 0, found) + 1, self.line_end(found)
            if not _stripped(self.data[start:found]):
                yield start, end
            if end > PIECE_BYTES:
                check_cancelled()

    def marked_lines(self, mark: bytes) -> Iterator[tuple[int, str]]:
        """The numbers and stripped text of the lines that start with `mark`."""
        return ((number, line) for number, line, _ in self._numbered(self.marked_spans(mark)))

    def _numbered(self, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, str, int]]:
        number, counted = self.first_line, 0
        for start, end in spans:
            number += self.data.count(b"\n", counted, start)
            counted = end
            if line := _stripped(self.data[start:end]):
                yield number, line, end

    def pieces(
        self, start: int = 0, lead: bytes = b"", *, share: float = 0
    ) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, each with the number of its first, and only ASCII white space.

        They begin with `lead` and go on from the offset `start`. Progress is reported as if
        reading them all were that `share` of the work.
        """
        number = self.line_number(start)
        while lead or start < len(self.data):
            end = self.line_end(start + PIECE_BYTES) + 1
            piece, lead = lead + self.data[start:end], b""
            if not _is_ascii_text(piece):
                piece = _ODD_SPACE.sub(" ", piece.decode()).encode()
            yield number, piece
            number, start = number + piece.count(b"\n"), end
            report_part_done(share * start / len(self.data))

    def with_ascii_spaces(self) -> bytes:
        """All the pieces as one."""
        if _is_ascii_text(self.data):
            return self.data
        return joined(piece for _, piece in self.pieces())

    def check_characters(self, number: int, piece: bytes, allowed: bytes, expected: str) -> None:
        """Refuses a piece, from line `number`, that holds more than `allowed` and white space."""
        if strays := piece.translate(None, allowed + BLANKS + b"\n"):
            at = piece.index(strays[0])
            found = piece[at : at + 4].decode(errors="replace")[0]
            raise self.error(
                f"unexpected character {found!r}; expected {expected}",
                number + piece.count(b"\n", 0, at),
            )

    def check_picture(self, number: int, piece: bytes, counts: bytes = b"") -> None:
        """Refuses a piece, from line `number`, that is not rows of dead and live cells."""
        self.check_characters(number, piece, b".*Oo" + counts, "'.' for a dead cell, or '*' or 'O'")
        if any(blank in piece for blank in BLANKS) and (gap := _GAP_IN_ROW.search(piece)):
            raise self.error(
                "a row has a space in it, which may or may not be a dead cell; write those as '.'",
                number + piece.count(b"\n", 0, gap.start()),
            )

    def line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return len(self.data) if end < 0 else end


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


def _is_ascii_text(data: bytes) -> bool:
    return data.isascii() and b"\x1a" not in data


def _stripped(line: bytes) -> str:
    return line.decode().strip(SPACES)
