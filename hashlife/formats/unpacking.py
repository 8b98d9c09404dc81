"""From an open file to its text: reading within the size limit, gzip, and decoding."""

import io
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.base.progress import check_cancelled
from hashlife.formats.text import PIECE_BYTES, Text, joined, with_plain_spaces

GZIP_START = b"\x1f\x8b"

# Gzip that expands to more pieces than this is measured before it is kept, so that one which is
# past the limit is refused in little memory.
_UNMEASURED_GZIP_PIECES = 256


def read_bytes(file: IO[bytes] | IO[str], name: str) -> bytes:
    with Text(b"", name).blame():
        return joined(_chunks(file))


def as_text(data: bytes, name: str) -> Text:
    """The text in a file's bytes, which may be gzipped."""
    with Text(b"", name).blame():
        return Text(_decoded(_gunzipped(data) if data.startswith(GZIP_START) else data), name)


def check_file_size(size: int, place: str = "") -> None:
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"{place}the file is too large: the limit is {MAX_FILE_BYTES >> 20:,} MB, decompressed"
        )


def _chunks(file: IO[bytes] | IO[str] | io.BufferedIOBase) -> Iterator[bytes]:
    size = 0
    try:
        while chunk := file.read(PIECE_BYTES):
            check_file_size(size := size + len(chunk))
            yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
            check_cancelled()
    except UnicodeError as error:
        raise FormatError(f"{error}; open the file in binary mode") from None


def _gunzipped(data: bytes) -> bytes:
    import gzip

    try:
        chunks = _chunks(gzip.GzipFile(fileobj=io.BytesIO(data)))
        start = joined(islice(chunks, _UNMEASURED_GZIP_PIECES))
        return (
            joined(_chunks(gzip.GzipFile(fileobj=io.BytesIO(data))))
            if sum(map(len, chunks))
            else start
        )
    except EOFError:
        raise FormatError("the gzip data is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"the gzip data is damaged ({error})") from None


def _decoded(data: bytes) -> bytes:
    """The bytes as a `Text` holds them."""
    if b"\0" in data:
        raise FormatError("this is binary data or UTF-16, not a pattern; save text as UTF-8")
    if data.isascii() and b"\r" not in data and b"\x1a" not in data:
        return data
    data = data.replace(b"\r\r\n", b"\n")  # what Windows makes of CRLF that is saved as text again
    data = joined(_chunks(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")))
    return joined(with_plain_spaces(piece) for _, piece in Text(data, "").pieces())
