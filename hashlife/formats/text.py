"""The text of a file, and errors that say where in it they lie.

The text is UTF-8 with LF line ends. It is worked on a piece at a time, in bulk, so that a large
file is quick and Ctrl-C is heard between the pieces.
"""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.engine.progress import check_cancelled, report_part_done

PIECE_BYTES = 1 << 18

BLANKS = b" \t\v\f"

# Pastes bring no-break and zero-width spaces, and DOS ended its files with Ctrl-Z.
_INVISIBLE = "\x1a\u200b\u2060\ufeff"
_SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + _INVISIBLE
_ODD_SPACE = re.compile(rf"[^\S \n]|[{_INVISIBLE}]")
_GAP_IN_ROW = re.compile(rb"\S[^\S\n]++\S")
_UNCHECKED_GZIP_BYTES = 1 << 26


class Text:
    """A file's contents. `name` is what messages call it, and lines are numbered from 1."""

    def __init__(self, file: IO[bytes] | IO[str], name: str) -> None:
        self.name = name
        with self.blame():
            self.data = _unfenced(_normalised(_expanded(joined(_chunks(file)))))

    def place(self, line: int | None) -> str:
        return self.name if line is None else f"{self.name}, line {line}"

    def error(self, cause: str, line: int | None = None) -> FormatError:
        return FormatError(f"{self.place(line)}: {cause}")

    @contextmanager
    def blame(self, line: int | None = None) -> Iterator[None]:
        """Puts the place before the message of an error that knows nothing of files."""
        try:
            yield
        except (FormatError, LimitError, RuleError) as error:
            raise type(error)(f"{self.place(line)}: {error}") from None

    def lines(self) -> Iterator[tuple[int, str, int]]:
        """For each line that is not blank: its number, its stripped text, and where it ends."""
        number, end = 1, 0
        for match in re.finditer(rb"[^\n]+", self.data):
            number += self.data.count(b"\n", end, match.start())
            end = match.end()
            if line := _stripped(match[0]):
                yield number, line, end

    def marked_lines(self, mark: bytes) -> Iterator[tuple[int, str]]:
        """The numbers and stripped text of the lines that start with `mark`."""
        number, end = 1, 0
        while (found := self.data.find(mark, end)) >= 0:
            start = self.data.rfind(b"\n", 0, found) + 1
            number += self.data.count(b"\n", end, start)
            end = self._line_end(found)
            if not _stripped(self.data[start:found]):
                yield number, _stripped(self.data[found:end])

    def pieces(
        self, start: int = 0, lead: bytes = b"", *, share: float = 0
    ) -> Iterator[tuple[int, bytes]]:
        """Runs of whole lines, each with the number of its first, and only ASCII white space.

        They begin with `lead`, go on from the offset `start`, and are that `share` of the work.
        """
        number = self.data.count(b"\n", 0, start) + 1
        while lead or start < len(self.data):
            end = self._line_end(start + PIECE_BYTES) + 1
            piece, lead = lead + self.data[start:end], b""
            if not _is_plain(piece):
                piece = _ODD_SPACE.sub(" ", piece.decode()).encode()
            yield number, piece
            number, start = number + piece.count(b"\n"), end
            report_part_done(share * start / len(self.data))

    def whole(self) -> bytes:
        """All the pieces as one."""
        return self.data if _is_plain(self.data) else joined(piece for _, piece in self.pieces())

    def check_characters(self, number: int, piece: bytes, allowed: bytes, expected: str) -> None:
        """Refuses a piece, from line `number`, that holds more than `allowed` and white space."""
        if strays := piece.translate(None, allowed + BLANKS + b"\n"):
            at = piece.index(strays[0])
            found = piece[at : at + 4].decode(errors="replace")[0]
            raise self.error(
                f"unexpected character {found!r}; expected {expected}",
                number + piece.count(b"\n", 0, at),
            )

    def check_picture(self, number: int, piece: bytes) -> None:
        """Refuses a piece, from line `number`, that is not rows of dead and live cells."""
        self.check_characters(number, piece, b".*Oo", "'.' for a dead cell, or '*' or 'O'")
        if any(blank in piece for blank in BLANKS) and (gap := _GAP_IN_ROW.search(piece)):
            raise self.error(
                "a row has a space in it, which may or may not be a dead cell; write those as '.'",
                number + piece.count(b"\n", 0, gap.start()),
            )

    def _line_end(self, offset: int) -> int:
        end = self.data.find(b"\n", offset)
        return len(self.data) if end < 0 else end


def without_comments(piece: bytes, mark: bytes) -> bytes:
    """The piece with each line that starts with `mark` left blank."""
    return re.sub(rb"(?m)^[^\S\n]*+" + mark + rb".*", b"", piece) if mark in piece else piece


def joined(pieces: Iterable[bytes]) -> bytes:
    """As `b"".join`, without holding everything twice."""
    whole = io.BytesIO()
    whole.writelines(pieces)
    return whole.getvalue()


def shortened(line: str) -> str:
    """The start of a line, quoted for a message."""
    return repr(line if len(line) <= 40 else line[:37] + "...")


def past_size_limit(place: str = "") -> LimitError:
    return LimitError(
        f"{place}the file is too large: the limit is {MAX_FILE_BYTES >> 20:,} MB, decompressed"
    )


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\x1a" not in data


def _stripped(line: bytes) -> str:
    return line.decode().strip(_SPACES)


def _chunks(file: IO[bytes] | IO[str] | io.BufferedIOBase) -> Iterator[bytes]:
    size = 0
    try:
        while chunk := file.read(PIECE_BYTES):
            size += len(chunk)
            if size > MAX_FILE_BYTES:
                raise past_size_limit()
            yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
            check_cancelled()  # lets a progress function cancel
    except UnicodeError as error:
        raise FormatError(f"{error}; open the file in binary mode") from None


def _expanded(data: bytes) -> bytes:
    """The bytes, decompressed if they are gzip."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    import gzip

    packed, start = io.BytesIO(data), io.BytesIO()
    try:
        chunks = _chunks(gzip.GzipFile(fileobj=packed))
        for chunk in chunks:
            start.write(chunk)
            if start.tell() >= _UNCHECKED_GZIP_BYTES:
                break
        else:
            return start.getvalue()
        # The last four bytes state the size, unless the file is cut short, so the pace must agree.
        stated, at_pace = (
            int.from_bytes(data[-4:], "little"),
            start.tell() * len(data) // packed.tell(),
        )
        if min(stated, at_pace) > MAX_FILE_BYTES:
            raise past_size_limit()
        for _ in chunks:  # the rest is only counted at first, so that a bomb takes no memory
            pass
        return joined(_chunks(gzip.GzipFile(fileobj=io.BytesIO(data))))
    except EOFError:
        raise FormatError("the gzip data is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"the gzip data is damaged ({error})") from None


def _normalised(data: bytes) -> bytes:
    if data.startswith(b"PK\3\4"):
        raise FormatError("this is a zip archive; unpack it and open one of its files")
    if b"\0" in data:
        raise FormatError("this is binary data or UTF-16, not a pattern; save text as UTF-8")
    if data.isascii() and b"\r" not in data:
        return data
    return joined(_chunks(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")))


def _unfenced(data: bytes) -> bytes:
    """Only what lies in the Markdown code fence, if the text starts with one."""
    opening = re.match(rb"\s*+```\w*+[ \t]*+\n", data)
    if not opening:
        return data
    closing = re.compile(rb"(?m)^[ \t]*+```").search(data, opening.end())
    # Blank lines stand in for the fence, so that the others keep their numbers.
    return b"\n" * opening[0].count(b"\n") + data[opening.end() : closing and closing.start()]
