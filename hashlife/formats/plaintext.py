"""Plaintext, `.cells`: `!` comments and a picture in `.` and `O`, with no rule or position.

The reader also takes David Bell's dblife, whose cells may have counts, as in `23.O15.3O`.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from hashlife.base.geometry import Box
from hashlife.base.progress import report_part_done
from hashlife.formats.comments import comment_lines, unwrapped
from hashlife.formats.metadata import Metadata, check_size
from hashlife.formats.prose import RULE_LINE
from hashlife.formats.runs import Runs
from hashlife.formats.text import BLANKS, PIECE_BYTES, Text, joined, without_comments
from hashlife.pattern.pattern import Pattern

PICTURE_TO_RUNS = bytes.maketrans(b".*O\n", b"boo$")

_SYMBOLS = bytes.maketrans(b"\0\1", b".O")
# In dblife, `5k10h@!` is a command that moves the editor's cursor. As in Golly, it moves nothing,
# and nor does a count at the end of a row.
_NOT_CELLS = rb"(?m)^[^\S\n]*+(?:(?:[0-9]*+[hjklnuby])++@!?|@!)|(?<![0-9])[0-9]++(?=[^\S\n]*+$)"
_GAP_IN_ROW = rb"\S[^\S\n]++\S"
_CHANGE_OF_INDENT = re.compile(rb"(?m)^([^\S\n]*+)\S.*+\s*?^(?!\1\S)[^\S\n]*+\S")


def read(text: Text, metadata: Metadata) -> Pattern:
    start = 0  # of the rows, which blank lines among the opening comments are not
    for line in takewhile(lambda line: line.text[0] == "!", text.lines()):
        start = line.end + 1
    for line in unwrapped(text.marked_lines("!")):
        if line.text[:6].lower() == "!name:" and not metadata.name:
            metadata.name = line.text[6:].strip() or None
        elif rule := RULE_LINE.match(line.text, 1):
            metadata.note_rule(rule[1], line.number)
        elif line.end + 1 >= start and re.fullmatch("![.O]++", line.text):
            raise text.error(
                "this may be a comment or a damaged row; put a space after the '!'", line.number
            )
        else:
            metadata.note_comment(line.text[1:])
    runs = Runs(joined(_items(text, start)), text.line_number(start), metadata, lettered=False)
    return metadata.pattern(runs.tree)


def _items(text: Text, start: int) -> Iterator[bytes]:
    """The rows as the items of RLE, on the lines where they stand so that errors can name those."""
    for number, piece in text.pieces(start):
        rows, counts = without_comments(piece, b"!"), b""
        if rows.translate(None, b".*O\n") and re.search(rb"[0-9][.O]|@", rows):
            rows, counts = re.sub(_NOT_CELLS, b"", rows), b"0123456789"
        check_rows(text, number, rows, counts)
        if not counts and b"!" not in piece:  # then nothing can be wrong, and no line is named
            yield rows.translate(PICTURE_TO_RUNS, BLANKS)
            continue
        for line, row in zip(piece.splitlines(), rows.splitlines(), strict=False):
            is_comment = line.lstrip().startswith(b"!")
            yield b"\n" if is_comment else row.translate(PICTURE_TO_RUNS, BLANKS) + b"$\n"


def check_rows(text: Text, number: int, rows: bytes, counts: bytes = b"") -> None:
    """Refuses a piece of the text, from line `number`, that is not rows of dead and live cells."""
    text.check_characters(number, rows, b".*Oo" + counts, "'.' for a dead cell, or '*' or 'O'")
    if not any(blank in rows for blank in BLANKS):
        return
    # A selection often starts at the first cell, so the first of several rows may lack the indent.
    lost_indent = number == text.first_line and rows[:1].strip() and len(rows.split()) > 2
    first = 1 if lost_indent and b"." in rows else 0
    if space := re.search(_GAP_IN_ROW, rows) or _CHANGE_OF_INDENT.search(rows, first):
        raise text.error(
            "a row has a space in it or an indent of its own, which may or may not stand for a "
            "dead cell; write those as '.'",
            number + rows.count(b"\n", 0, space.end()),
        )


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
