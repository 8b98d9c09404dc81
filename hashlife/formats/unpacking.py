"""From an open file to its text: reading within the size limit, gzip, and decoding."""

import io
import zlib
from collections.abc import Iterator
from typing import IO

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.limits import MAX_FILE_BYTES
from hashlife.base.progress import check_cancelled
from hashlife.formats.text import PIECE_BYTES, Text, joined

# Gzip is kept as it expands up to this size. Past it, it is measured first, so that a bomb takes
# little memory.
_UNMEASURED_GZIP_BYTES = 1 << 26
_GZIP_SIZE_MODULUS = 1 << 32


def read_bytes(file: IO[bytes] | IO[str], name: str) -> bytes:
    with Text(b"", name).blame():
        return joined(_chunks(file))


def as_text(data: bytes, name: str) -> Text:
    """The text in a file's bytes, which may be gzipped."""
    with Text(b"", name).blame():
        return Text(_decoded(_gunzipped(data) if data.startswith(b"\x1f\x8b") else data), name)


def past_size_limit(place: str = "") -> LimitError:
    return LimitError(
        f"{place}the file is too large: the limit is {MAX_FILE_BYTES >> 20:,} MB, decompressed"
    )


def _chunks(file: IO[bytes] | IO[str] | io.BufferedIOBase) -> Iterator[bytes]:
    size = 0
    try:
        while chunk := file.read(PIECE_BYTES):
            size += len(chunk)
            if size > MAX_FILE_BYTES:
                raise past_size_limit()
            yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
            check_cancelled()
    except UnicodeError as error:
        raise FormatError(f"{error}; open the file in binary mode") from None


def _gunzipped(data: bytes) -> bytes:
    import gzip

    packed, kept, size = io.BytesIO(data), io.BytesIO(), 0
    stated_size = int.from_bytes(data[-4:], "little")
    try:
        for chunk in _chunks(gzip.GzipFile(fileobj=packed)):
            size += len(chunk)
            if size <= _UNMEASURED_GZIP_BYTES:
                kept.write(chunk)
            elif _is_bomb(size, size * len(data) // packed.tell(), stated_size):
                raise past_size_limit()
        if size <= _UNMEASURED_GZIP_BYTES:
            return kept.getvalue()
        return joined(_chunks(gzip.GzipFile(fileobj=io.BytesIO(data))))
    except EOFError:
        raise FormatError("the gzip data is cut short") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise FormatError(f"the gzip data is damaged ({error})") from None


def _is_bomb(size_so_far: int, projected_size: int, stated_size: int) -> bool:
    """Whether gzip data will pass the limit. Expanding it all to find out would take seconds.

    The projection from the ratio so far is too high if the start packs better than the rest. The
    stated size is of the last member only, and wraps round at 4 GB. So neither is trusted alone.
    """
    if projected_size <= MAX_FILE_BYTES:
        return False
    if stated_size > MAX_FILE_BYTES:
        return True
    statement_is_credible = size_so_far <= stated_size and projected_size < _GZIP_SIZE_MODULUS
    return size_so_far > MAX_FILE_BYTES // 8 and not statement_is_credible


def _decoded(data: bytes) -> bytes:
    """The bytes as valid UTF-8 with LF line ends."""
    if b"\0" in data:
        raise FormatError("this is binary data or UTF-16, not a pattern; save text as UTF-8")
    if data.isascii() and b"\r" not in data:
        return data
    data = data.replace(b"\r\r\n", b"\n")  # what Windows makes of CRLF that is saved as text again
    return joined(_chunks(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace")))
