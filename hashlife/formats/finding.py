"""Finding where a pattern starts and ends in a text that may hold prose, or a second pattern.

Most formats open with a heading, and nothing above a heading can be cells. A picture or bare runs
have no heading, so above those only prose is skipped, and prose that touches them must introduce
them with a colon. Below the cells, text is skipped only after the `!` of RLE or a blank line.
Every other line is left in the pattern, where its reader will refuse it if it is not valid.
"""

import re
from collections.abc import Iterator
from itertools import count, takewhile
from typing import NamedTuple

from hashlife.base.limits import MAX_PROSE_LINES
from hashlife.formats.apgcode import is_apgcode
from hashlife.formats.prose import RULE_LINE, is_prose
from hashlife.formats.signs import COMMENT, HEADER, HEADINGS, compiled, sign_at
from hashlife.formats.text import PIECE_BYTES, Line, Text, shortened

# The lines of a file before its cells: comments, `[M2]` and the header of RLE.
_HEAD = rf"(?:{COMMENT}|\s*+(?i:!|\[M2\]|x *+=).*+)*+\s*+"

# A pattern may end at a blank line. `line` is the first line after it that is not a comment.
_BLANK_LINE = rf"[ \t]*+(?=\n[ \t]*+\S)(?={COMMENT}{{,99}}+\s*+(?P<line>\S.{{,400}}))"
# A pattern surely ends where another file starts, with its comments and then its heading.
_ANY_HEADING = "|".join([*HEADINGS.values(), HEADER, "(?i:!Name:)"])
_ANOTHER_FILE = rf"(?:[ \t]*+#(?!L ).*+\n){{,99}}?[ \t]*+(?:{_ANY_HEADING})"
_POSSIBLE_END = rf"\n(?:{_BLANK_LINE}|{_ANOTHER_FILE})"

# A `!` is in the middle of RLE if runs go on after it, as in `bo$2b!o$3o!`. They may be on the next
# line, but a word such as "OK!" there is only a word.
_RUNS_GO_ON = r"(?:[ \t]*+\n[ \t]*+(?![A-Z][A-Za-z]++!))?(?=[\w$.])(?:[\dbo.A-Xp-y]++\n?)*+[$!]"
# A `!` is also misplaced if it stands where the last cell should be, as in `bo$2bo$3!!`, or in the
# header, as in `y = 3! rule =`.
_MISPLACED = r"(?<!o!)(?:!|[\w ,]{,8}+=)"

# A line of cells in any format. An ellipsis or a number alone doesn't count as one.
_CELL_LINE = r"#L .*|(?!\.++$|\d++$)[-+\s\dbo$.*A-Xp-y]++(?:!.*)?"
# The start of RLE that is too short or too faulty to be a sign: `x = 3`, `o!` or `3A!`.
_SHORT_RLE = r"[xX] *+=|\d*+[bo$][\dbo$ ]*+(?:!|$)|(?![.O]++!)[\d.A-X]++!"
# How the cells of a format look, if they can go on without a heading.
_CONTINUED_AS = {"rle": "runs", "plaintext": "plaintext", "life105": "plaintext"}


class Opening(NamedTuple):
    """A pattern's format, and the text that gave it away, from there to the end of its line."""

    format: str  # "runs" is RLE with no header
    sign: Line


def find_opening(block: Text, offset: int = 0) -> Opening | None:
    """The first sign of a pattern, from an offset on."""
    for line in _first_lines(block, offset):
        if sign := sign_at(block.data, line.start):
            format, start = sign
            return Opening(format, next(block.lines(start)))
    return None


def guess_opening(block: Text) -> Opening | None:
    """The opening of a text that has no sure sign of any format, such as a single row of cells.

    We take the first line that is not prose, and guess the format from how that line looks.
    """
    for line in _first_lines(block):
        if not _can_be_skipped(line.text) and line.text[0] != "#":
            is_divider = "O" not in line.text and block.data[: line.start].strip()
            if line.text[0] == "!" or (re.fullmatch("[.*Oo]++", line.text) and not is_divider):
                return Opening("plaintext", line)
            return Opening("runs" if re.match(_SHORT_RLE, line.text) else "", line)
    return None


def find_start(block: Text, opening: Opening) -> int:
    """The offset at which the pattern starts. For RLE, its comments are above that."""
    format, sign = opening
    if format not in ("plaintext", "runs"):
        return sign.start
    # With no heading, the cells start at the first line that can't be skipped, whatever it holds.
    above = None
    for line in block.lines():
        is_comment = line.text[0] in "#!"
        is_skipped = _can_be_skipped(line.text) or (is_comment and format == "runs")
        if line.number == sign.number or not is_skipped:
            break
        above = line
    if line.number == sign.number and _introduces(line.text.removesuffix(sign.text)):
        return sign.start
    if above and above.number == line.number - 1 and not is_comment and not _is_title(above.text):
        cause = "touches the cells, and may be a damaged part of them; if not, leave a line between"
        raise block.error(f"{shortened(above.text)} {cause}", above.number)
    return block.data.rfind(b"\n", 0, line.start) + 1 if above else 0


def find_end(block: Text, opening: Opening, start: int) -> int:
    """The offset at which the pattern ends."""
    data, format = block.data, "rle" if opening.format == "runs" else opening.format
    if format == "apgcode":
        return opening.sign.end
    end = _after_closing_mark(block, start) if format == "rle" else len(data)
    cells = head.end() if (head := compiled(_HEAD).match(data, opening.sign.start)) else start
    # Searching every line would slow a large file by a fifth. So the search starts shortly before
    # the end, or before the first character that could begin another file.
    marks = [at for mark in b"#[!=" if (at := data.find(mark, cells, end)) >= 0]
    first = max(cells, min([end, *marks]) - PIECE_BYTES)
    for found in compiled(_POSSIBLE_END).finditer(data, first, end):
        if not found["line"] or _ends_pattern(block, format, found):
            return found.start() + 1
    return end if data[end:].strip() else len(data)  # so that a large clean file is never copied


def _after_closing_mark(block: Text, start: int) -> int:
    """Just past the `!` that closes RLE, or else the end of the text."""
    line = next((line for line in block.lines(start, b"!") if line.text[0] != "#"), None)
    end = block.data.index(b"!", line.start) + 1 if line else len(block.data)
    if line and compiled(f"{_RUNS_GO_ON}|{_MISPLACED}").match(block.data, end):
        cause = "more runs follow the closing '!'; leave a blank line between two patterns"
        raise block.error(cause, line.number)
    return end


def _ends_pattern(block: Text, format: str, blank_line: re.Match[bytes]) -> bool:
    """Whether what follows a blank line is prose or another pattern, rather than more cells."""
    line, offset = blank_line["line"].decode(errors="ignore").strip(), blank_line.start("line")
    other = sign_at(block.data, offset)
    if other and (other[0] != _CONTINUED_AS.get(format) or line[0] == "!"):
        return True
    if is_skipped := _can_be_skipped(line):
        _check_no_cells_follow(block, format, next(block.lines(offset)))
    return is_skipped


def _check_no_cells_follow(block: Text, format: str, prose: Line) -> None:
    """Refuses prose in the middle of a file. Prose between two pictures only divides them."""
    other = find_opening(block, prose.end)
    is_bare = other and other.format == _CONTINUED_AS.get(format) and other.sign.text[0] != "!"
    rest = block.excerpt(prose.end, other.sign.start if other else None)
    lines = (line.text for line in _first_lines(rest))
    if (is_bare and format != "plaintext") or any(
        re.fullmatch(_CELL_LINE, line) and not is_prose(line) for line in lines
    ):
        raise block.error(f"{shortened(prose.text)} is in the middle of the cells", prose.number)


def _first_lines(block: Text, offset: int = 0) -> Iterator[Line]:
    """The lines up to the limit for prose, against which comments don't count."""
    prose, lines = count(), block.lines(offset)
    return takewhile(lambda line: line.text[0] in "#!" or next(prose) < MAX_PROSE_LINES, lines)


def _can_be_skipped(line: str) -> bool:
    return is_prose(line) or is_apgcode(line) or bool(RULE_LINE.match(line))


def _is_title(line: str) -> bool:
    """Whether a line that can be skipped may stand directly above cells that have no heading."""
    is_introduction = line.endswith((":", "\N{FULLWIDTH COLON}"))
    return is_introduction or line[0] in "#!" or is_apgcode(line) or bool(RULE_LINE.match(line))


def _introduces(words: str) -> bool:
    """Whether what comes before the cells on their line, such as `Here it is:`, is only prose.

    In `Generation 4 bo$`, the 4 may be a count. So neither end may be a word of runs.
    """
    has_runs = re.search(r"^[\dbo$]++\s|\s[\dbo$]++\s*+$|\$|\d[bo]", words)
    return is_prose(words.strip()) and not has_runs
