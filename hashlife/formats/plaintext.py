"""Plaintext, `.cells`: `!` comments and a picture in `.` and `O`, with no rule or position.

The reader also takes dblife, which differs only in having counts.
"""

import re
from collections.abc import Iterator

from hashlife.base.errors import FormatError
from hashlife.base.geometry import Box
from hashlife.base.progress import report_part_done
from hashlife.formats import dblife
from hashlife.formats.comments import comment_lines, unwrapped
from hashlife.formats.labels import Labels, check_size
from hashlife.formats.runs import Runs, picture_runs, picture_tree
from hashlife.formats.text import BLANKS, PIECE_BYTES, Text, joined, without_comments
from hashlife.pattern.pattern import Pattern

_CELLS = b".Oo*"
_COMMENT_LINE = re.compile(rb"(?m)^[^\S\n]*+!.*\n?")
_SYMBOLS = bytes.maketrans(b"\0\1", b".O")


def is_picture(text: Text) -> bool:
    return not any(
        without_comments(piece, b"!").translate(None, _CELLS + BLANKS + b"\n")
        for _, piece in text.pieces()
    )


def read(text: Text, labels: Labels) -> Pattern:
    for _, line in unwrapped(text.marked_lines(b"!")):
        if line[:6].lower() == "!name:" and not labels.name:
            labels.name = line[6:].strip() or None
        else:
            labels.note_comment(line[1:])
    start = 0
    for _, line, end in text.lines():  # blank lines among the opening comments are not rows
        if not line.startswith("!"):
            break
        start = end + 1
    try:
        tree = picture_tree(joined(_items(text, start)))
    except FormatError:
        if not dblife.is_dblife(text):
            raise
        items = joined(_counted_items(text, start))
        tree = Runs(items, text.line_number(start), labels, lettered=False).tree
    return labels.pattern(tree)


def _items(text: Text, start: int) -> Iterator[bytes]:
    for number, piece in text.pieces(start):
        text.check_picture(number, without_comments(piece, b"!"))
        yield picture_runs(_COMMENT_LINE.sub(b"", piece) if b"!" in piece else piece)


def _counted_items(text: Text, start: int) -> Iterator[bytes]:
    """The items of dblife, on the lines where they stand, so that a bad count can be reported."""
    for number, piece in text.pieces(start):
        rows = dblife.without_commands(without_comments(piece, b"!"))
        text.check_picture(number, rows, counts=b"0123456789")
        for line, row in zip(piece.splitlines(), rows.splitlines(), strict=False):
            yield b"\n" if line.lstrip().startswith(b"!") else picture_runs(row) + b"$\n"


def write(pattern: Pattern) -> Iterator[str]:
    box = pattern.box or Box(0, 0, 1, 1)
    check_size((box.width + 1) * box.height, "plaintext")
    yield comment_lines(pattern, "!Name:", "!")
    step = 16 * PIECE_BYTES
    rows_at_once = max(step // box.width, 1)
    for y in range(box.y, box.bottom, rows_at_once):
        for x in range(box.x, box.right, step):
            part = Box(x, y, min(step, box.right - x), min(rows_at_once, box.bottom - y))
            line_end = b"\n" if part.right == box.right else b""
            rows = line_end.join(map(bytes, pattern._tree.to_array(part))) + line_end
            yield rows.translate(_SYMBOLS).decode()
        report_part_done((y - box.y) / box.height)
