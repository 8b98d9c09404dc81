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
from hashlife.formats.prose import RULE_LINE, is_prose
from hashlife.formats.text import PIECE_BYTES, Line, Text, shortened

_HEADER = rb"(?i:x[ \t]*+=[ \t]*+[-+]?\d++[ \t,]*+y[ \t]*+=[ \t]*+[-+]?\d++)"
_HEADING = rb"""(?i: (?P<macrocell>\[m2\]) | (?P<mcell>\#mcell)
    | (?P<life105>\#[^\w\n]*+life[^\w\n]*+1\.05) | (?P<life106>\#[^\w\n]*+life[^\w\n]*+1\.06) )"""
_COMMENTS = rb"(?:\s*+\#(?!L[ ]).*+)"  # MCell's `#L` lines are cells

# What shows, at the start of a line, that a pattern is there and is no part of a sentence.
_SIGN = re.compile(
    rb"""(?mx)
    # Perhaps after words and a colon: a heading, comments and a row, or two rows with a live cell.
    (?:[^\#!\n].{,200}?:[ ]++)?? (?:%(heading)b | (?P<plaintext>
        (?:!(?![.O]++$).*+\s++){1,99}+ (?:[\dhjklnuby]++@.*+\s++)?+ %(row)b
      | (?=\.*+\s*+\.*+[\d*Oo]) %(row)b \s++ %(row)b ))
    # Anywhere in a line that is no comment, and is not just numbered:
    # a header that runs or a second header follow,
  | (?![\#!]) (?:(?!\d++\W++[xX][ ]*+=).{1,200}?)?? (?: (?P<rle> %(header)b (?=
            [ ,]*+ (?:rule[ =]++\S++[ ]*+)? $ %(comments)b*+ \s*+ %(header)b
          | .{,400} (?: $ %(comments)b*+ \s*+ | [ ](?=\S*[$!]) ) %(runs)b ))
    # or runs with a live cell, and with a `$` or a count, which "bob!" and "OK!" lack.
      | (?<![^\s"'(]) (?=[\d.b$]*+[oA-Xp-y]) (?=[\dbo.A-Xp-y]*+\$ | [bo]*+\d++[bo][\dbo]*+!)
        (?P<runs> %(runs)b ))
    # An apgcode alone on its line, unless it is the title of a pattern on the next.
  | (?P<apgcode> (?i:x[spq]\d++|yl\d++|zz|ov)_\w*+ ) [ \t]*+$
        (?!\n[ \t]*+ (?:[\#!\[\d.*$] | %(row)b | %(runs)b | %(header)b))
    """
    % {
        b"heading": _HEADING,
        b"header": _HEADER,
        b"row": rb"(?:\d*+[.*Oo])++\d*+[ \t]*+$",  # in dblife, with counts
        b"runs": rb"(?:[\dbo$.A-Xp-z \t]{200}|[\dbo$.A-Xp-z \t]++(?:!|$)|!)",
        b"comments": _COMMENTS,
    }
)
_HEAD = re.compile(rb"(?:%b|\s*+(?i:!|\[m2\]|x *+=).*+)*+\s*+" % _COMMENTS)
# A line end that is followed by a blank line and more text, or by the start of another file.
_BREAK = re.compile(
    rb"""(?mx) \n (?![\d.*$bo]) (?: [ \t]*+ (?=\n[ \t]*+\S) (?=%b{,99}+ \s*+ (?P<line>\S.{,400}))
    | (?:[ \t]*+\#(?!L[ ]).*+\n){,99}? [ \t]*+ (?:%b | %b | (?i:!name:)) )"""
    % (_COMMENTS, _HEADING, _HEADER)
)
# What shows that a `!` stands in the middle of RLE.
_MORE_RUNS = re.compile(
    rb"""(?x) (?:[ \t]*+\n[ \t]*+(?![A-Z][A-Za-z]++!))? (?=[\w$.]) (?:[\dbo.A-Xp-y]++\n?)*+[$!]
    | (?<!o!) (?:!|[\w ,]{,8}+=)  # it has taken the place of the last cell, or is in the header"""
)
_CELL_LINE = re.compile(r"#L .*|(?!\.++$|\d++$)[-+\s\dbo$.*A-Xp-y]++(?:!.*)?")
# How the cells of a format look, if they can go on without a heading.
_CONTINUED_AS = {"rle": "runs", "plaintext": "plaintext", "life105": "plaintext"}


class Opening(NamedTuple):
    """A pattern's format, and the line that shows it, from the place where it does."""

    format: str  # "runs" is RLE with no header
    sign: Line


def find_opening(block: Text, offset: int = 0) -> Opening | None:
    """The first sign of a pattern, from an offset on."""
    for line in _first_lines(block, offset):
        if (found := _SIGN.match(block.data, line.start)) and (format := found.lastgroup):
            return Opening(format, next(block.lines(found.start(format))))
    return None


def guess_opening(block: Text) -> Opening | None:
    """For a text with no sign, such as one row: its first line that is not prose, and its look."""
    for line in _first_lines(block):
        if not _can_be_skipped(line.text) and line.text[0] != "#":
            is_divider = "O" not in line.text and block.data[: line.start].strip()
            if line.text[0] == "!" or (re.fullmatch("[.*Oo]++", line.text) and not is_divider):
                return Opening("plaintext", line)
            is_rle = re.match(
                r"[xX] *+=|\d*+[bo$][\dbo$ ]*+(?:!|$)|(?![.O]++!)[\d.A-X]++!", line.text
            )
            return Opening("runs" if is_rle else "", line)
    return None


def find_start(block: Text, opening: Opening) -> int:
    """The offset at which the pattern starts. For RLE, its comments are above that."""
    format, sign = opening
    if format not in ("plaintext", "runs"):
        return sign.start
    above = None
    for line in block.lines():
        if line.number == sign.number and _introduces(line.text.removesuffix(sign.text), sign.text):
            return sign.start
        is_comment = line.text[0] in "#!"
        if line.number == sign.number or not (
            _can_be_skipped(line.text) or (is_comment and format == "runs")
        ):
            break
        above = line
    if above and above.number == line.number - 1 and not is_comment and not _is_title(above.text):
        cause = "touches the cells, and may be a damaged part of them; if not, leave a line between"
        raise block.error(f"{shortened(above.text)} {cause}", above.number)
    return block.data.rfind(b"\n", 0, line.start) + 1 if above else 0


def find_end(block: Text, opening: Opening, start: int) -> int:
    """The offset at which the pattern ends."""
    data, (format, sign) = block.data, opening
    if format == "apgcode":
        return sign.end
    format, end = "rle" if format == "runs" else format, len(data)
    closings = (line for line in block.lines(start, b"!") if line.text[0] != "#")
    if format == "rle" and (closing := next(closings, None)):
        end = data.index(b"!", closing.start) + 1
        if _MORE_RUNS.match(data, end):
            cause = "more runs follow the closing '!'; leave a blank line between two patterns"
            raise block.error(cause, closing.number)
    cells = head.end() if (head := _HEAD.match(data, sign.start)) else start
    # Searching every line would slow a large file by a fifth. So the search starts shortly before
    # the end, or before the first character that could begin another file.
    marks = [at for mark in b"#[!=" if (at := data.find(mark, cells, end)) >= 0]
    for found in _BREAK.finditer(data, max(cells, min([end, *marks]) - PIECE_BYTES), end):
        if not found["line"]:
            return found.start() + 1
        line, other = (
            found["line"].decode(errors="ignore").strip(),
            _SIGN.match(data, found.start("line")),
        )
        if other and (other.lastgroup != _CONTINUED_AS.get(format) or line[0] == "!"):
            return found.start() + 1
        if _can_be_skipped(line):
            _check_no_cells_follow(block, format, next(block.lines(found.start("line"))))
            return found.start() + 1
    return end if data[end:].strip() else len(data)  # so that a large clean file is never copied


def _check_no_cells_follow(block: Text, format: str, prose: Line) -> None:
    """Refuses prose in the middle of a file. Prose between two pictures only divides them."""
    other = find_opening(block, prose.end)
    is_bare = other and other.format == _CONTINUED_AS.get(format) and other.sign.text[0] != "!"
    rest = block.excerpt(prose.end, other.sign.start if other else None)
    lines = (line.text for line in _first_lines(rest))
    if (is_bare and format != "plaintext") or any(
        _CELL_LINE.fullmatch(line) and not is_prose(line) for line in lines
    ):
        raise block.error(f"{shortened(prose.text)} is in the middle of the cells", prose.number)


def _first_lines(block: Text, offset: int = 0) -> Iterator[Line]:
    """The lines up to the limit for prose, against which comments don't count."""
    prose, lines = count(), block.lines(offset)
    return takewhile(lambda line: line.text[0] in "#!" or next(prose) < MAX_PROSE_LINES, lines)


def _can_be_skipped(line: str) -> bool:
    return is_prose(line) or bool(re.match(r"x[spq]\d++_", line) or RULE_LINE.match(line))


def _is_title(line: str) -> bool:
    """Whether a line that can be skipped may stand directly above cells that have no heading."""
    return bool(re.match(r"[#!]|x[spq]\d++_\w++$|.*[:\uff1a]$", line) or RULE_LINE.match(line))


def _introduces(words: str, cells: str) -> bool:
    """Whether what comes before the cells on their line, such as `Here it is:`, is none of them."""
    has_runs = re.search(r"^[\dbo$]++\s|\s[\dbo$]++\s*+$|\$|\d[bo]", words)
    return (is_prose(words.strip()) and not has_runs) or (words in ("'", '"') and words in cells)
