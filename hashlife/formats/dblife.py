"""David Bell's dblife: plaintext whose cells may have counts, as in `23.O15.3O`. We only read it.

A line such as `5k10h@!` is a command that moves its editor's cursor. As in Golly, it moves nothing
and counts as an empty row.
"""

import re

from hashlife.formats.text import Text, without_comments

_COMMAND = r"(?<![0-9hjklnuby])[0-9hjklnuby]*+@!?"
_COUNTED_LINE = rf"(?:{_COMMAND}[0-9.O]*+|(?=.*O)(?=.*[0-9][.O])[0-9.O]++)"


def is_counted_line(line: str) -> bool:
    """Whether the line is dblife and not plaintext."""
    return bool(re.fullmatch(_COUNTED_LINE, line))


def is_dblife(text: Text) -> bool:
    counted_line = rf"(?m)^[^\S\n]*+{_COUNTED_LINE}[^\S\n]*+$".encode()
    for _, piece in text.pieces():
        rows = without_comments(piece, b"!")
        if rows.translate(None, b".O* \n") and re.search(counted_line, rows):
            return True
    return False


def without_commands(rows: bytes) -> bytes:
    """The rows with only cells and their counts. A count that ends a row counts nothing."""
    return re.sub(rb"(?m)%s|(?<![0-9])[0-9]++(?=[^\S\n]*+$)" % _COMMAND.encode(), b"", rows)
