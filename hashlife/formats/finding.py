"""Finding where a pattern starts and ends in a text that may hold prose, or a second pattern.

Lines are looked at one by one only until one shows the format. The cells are the reader's work.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from hashlife.base.limits import MAX_PROSE_LINES
from hashlife.formats import apgcode, dblife, plaintext, rle
from hashlife.formats.prose import is_prose
from hashlife.formats.rle_header import RULE_ALONE
from hashlife.formats.text import SPACES, Text

_LINE_BYTES = 20_000  # how much of a line is looked at; a header with the largest numbers fits

_SIGNATURE = re.compile(
    r"(?ai)(?P<macrocell>\[m2\])"
    r"|#(?:(?P<mcell>mcell)|(?u:\s*+)life(?u:\s*+)1\.0(?:(?P<life105>5)|(?P<life106>6)))"
)
_SIZE = re.compile(r"[xX]\s*+=\s*+[-+]?[0-9]++[\s,]*+[yY]\s*+=\s*+[-+]?[0-9]++")
_RULE_KEY = re.compile(r"(?ai:rule)\s*+=|[0-9][\s,;]++(?ai:rule)\b")
# Runs up to a `!` or the line's end, or a long stretch of them. They must have a live cell, and a
# count or a `$`, which a word such as "bob!" lacks.
_RUNS = re.compile(
    r"""(?<![^\s:"'(])(?=[0-9b$]*+o)(?=[bo]*+[0-9$])(?:[0-9bo$\s]{200}|[0-9bo$\s]*+(?:!|$))"""
)
_ROW = re.compile(r"[.*Oo]++")
_APGCODE = re.compile(r"(?<![\w/])x[spq][0-9]++_[0-9a-z]++(?![\w/])")
_HIDDEN_COMMENT = re.compile(r"""^[\s"'\u2018\u201c\\]++(?=#)|(?=#CXRLE\s++(?i:pos|gen))""")
_CELLS_IN_HEADING = re.compile(rb"[*A-X]\$|[.*O] [.*O]++(?!\S)| -?[0-9]++ -?[0-9]++(?!\S)|#L ")

# What a line of cells looks like in each format that has a heading.
_CELL_LINES = {
    "rle": r"[0-9bo$.A-Xp-z\s]++(?:!.*)?",
    "macrocell": r"[.*]*+\$[.*$]*+|[0-9]++(?:\s++[0-9]++){4}",
    "life105": r"[.*]++|#P.*",
    "life106": r"[-+]?[0-9]++\s++[-+]?[0-9]++",
    "mcell": r"#L\s.*",
}


class Opening(NamedTuple):
    """A pattern's format, and where it starts in its block."""

    format: str
    comments: int  # from this offset, `#` lines are its comments, though prose may lie among them
    start: int  # from this one on, there is no prose
    sign: int  # the offset of the line that showed the format


class _Line(NamedTuple):
    start: int
    end: int
    text: str  # stripped, and cut to _LINE_BYTES

    def offset(self, column: int) -> int:
        return self.start + len(self.text[:column].encode())


def find_opening(block: Text, offset: int = 0) -> Opening | None:
    """The first pattern from the offset on that can't be mistaken for prose."""
    after_prose, faulty_header, above = False, None, None
    lead: list[_Line] = []  # the lines since the last prose, which may be the pattern's first
    lines_left = MAX_PROSE_LINES
    for line in _lines(block, offset):
        if signature := _SIGNATURE.match(line.text):
            return Opening(str(signature.lastgroup), line.start, line.start, line.start)
        if line.text.startswith("@RULE"):
            return _opening_after_rule_file(block, line.end)
        if not line.text.startswith(("#", "!")):
            if (header := _header_offset(block, line)) is not None:
                if above and RULE_ALONE.fullmatch(above.text) and not _RULE_KEY.search(line.text):
                    header = above.start
                return Opening("rle", offset, header, line.start)
            if (runs := _runs_offset(line, lead, faulty_header)) is not None:
                return Opening("rle", offset, runs, line.start)
            if _APGCODE.fullmatch(line.text) and not _is_title(block, line):
                return Opening("apgcode", line.start, line.start, line.start)
            if _is_row_of_picture(line.text, lead):
                start = (lead or [line])[0].start if after_prose else offset
                return Opening("plaintext", start, start, line.start)
            if (lines_left := lines_left - 1) < 0:
                break
        # Straight after runs, a line such as `# note` is a comment among them, and no heading.
        among_runs = line.text[0] == "#" and _ends_in_runs(lead)
        if not among_runs and (_is_prose_or_heading(line.text) or _APGCODE.fullmatch(line.text)):
            after_prose, lead = True, []
            faulty_header = line if _RULE_KEY.search(line.text) else faulty_header
        else:
            lead.append(line)
        above = line
    return None


def guess_opening(block: Text) -> Opening | None:
    """For a text with no clear pattern: one that is tiny, or faulty, for its reader to refuse."""
    if (header := rle.header_offset(block)) is not None:
        return Opening("rle", 0, header, header)
    first = next(_lines(block, 0))
    if first.text.startswith("!") or plaintext.is_picture(block):
        return Opening("plaintext", 0, 0, 0)
    if rle.is_bare_runs(block):
        return Opening("rle", 0, 0, 0)
    if apgcode.is_apgcode(first.text):
        return Opening("apgcode", first.start, first.start, first.start)
    return None


def is_all_prose(block: Text) -> bool:
    return all(
        _is_prose_or_heading(line.text) for line in islice(_lines(block, 0), MAX_PROSE_LINES)
    )


def apgcodes_named(block: Text) -> Iterator[tuple[str, Opening]]:
    """The apgcodes in sentences. They count as patterns only in a text that has no other."""
    for line in islice(_lines(block, 0), MAX_PROSE_LINES):
        for code in _APGCODE.finditer(line.text):
            start = line.offset(code.start())
            yield code[0], Opening("apgcode", start, start, start)


def find_end(block: Text, opening: Opening) -> int:
    """Where the pattern has surely ended: at its `!`, or where another file starts."""
    if opening.format == "apgcode":
        word = re.compile(rb"[!-~]*\w").match(block.data, opening.start)  # less any full stop
        return word.end() if word else opening.start
    after = block.line_end(opening.sign)
    end = len(block.data)
    if opening.format == "rle":
        end = rle.end_offset(block, opening.start)
    elif opening.format == "plaintext":
        end = _second_picture(block, after)
    for mark in b"[", b"#", b"@":
        for start, _ in block.marked_spans(mark, after):
            text = next(_lines(block, start)).text
            if start >= end or _SIGNATURE.match(text) or text.startswith("@RULE"):
                end = min(start, end)
                break
    return end


def end_at_refused_line(block: Text, opening: Opening, number: int) -> int | None:
    """Where the pattern ends, if the line that its reader refused is prose or another pattern."""
    offset = block.line_offset(number)
    line = next(_lines(block, offset), None)
    if line is None or offset <= opening.sign:
        return None
    if line.text.startswith("#") and opening.format != "plaintext":  # a faulty label
        return None
    first = next(_uncommented(block, offset), line)
    other = find_opening(block, offset)
    starts_here = other and (other.sign == first.start or _ROW.fullmatch(first.text))
    if other and starts_here and (other.format != opening.format or _SIZE.search(first.text)):
        return _before_comments(block, opening, offset)
    if not line.text.startswith("!") and not _is_prose_or_heading(line.text):
        return None
    return None if _cells_follow(block, opening.format, line.start) else offset


def _cells_follow(block: Text, format: str, offset: int) -> bool:
    """Whether more cells come with the prose, behind a speaker's name, or straight after it."""
    cells = _CELL_LINES.get(format)
    if cells is None:
        return False
    for line in _lines(block, offset):
        said = re.split(r":\s++", line.text)[-1]
        if _SIGNATURE.match(said):
            return False
        if re.fullmatch(cells, said):
            return True
        if line.start > offset and not is_prose(line.text):
            return False
    return False


def pattern_text(block: Text, opening: Opening, end: int) -> Text:
    """The pattern's own text. Any prose among the comments above it becomes blank lines."""
    above = block.data[opening.comments : opening.start].decode().split("\n")
    comments = "\n".join(map(_comment_in, above))
    if comments.encode() == block.data[: opening.start] and not block.data[end:].strip():
        return block  # a clean file, which may be large, is not copied
    data = comments.encode() + block.data[opening.start : end]
    return Text(data, block.name, block.line_number(opening.comments))


def has_lost_line_breaks(text: Text) -> bool:
    """Whether the text is one line: a heading or a comment, with the cells run on into it."""
    line = text.data.strip()
    return b"\n" not in line and bool(_CELLS_IN_HEADING.search(line[:_LINE_BYTES]))


def _comment_in(line: str) -> str:
    """A `#` line may stand behind a quotation mark, and one with a position behind anything."""
    if line.lstrip(SPACES).startswith("#"):
        return line
    found = _HIDDEN_COMMENT.search(line)
    return line[found.end() :] if found else ""


def _header_offset(block: Text, line: _Line) -> int | None:
    """Where an RLE header starts in the line. Prose may give an x and a y too, but no runs."""
    size = _SIZE.search(line.text)
    if not size:
        return None
    rest = line.text[size.end() :]
    if _RULE_KEY.match(line.text):  # the rule comes before the sizes
        return line.start
    starts_line_with_rule = size.start() == 0 and _RULE_KEY.search(line.text)
    if starts_line_with_rule or _RUNS.search(rest) or re.search(r"\$[.A-Xp-y0-9]*+!", rest):
        return line.offset(size.start())
    if "=" not in rest and is_prose(rest.lstrip(", ")):
        return None
    below = next((text for _, _, text in _lines(block, line.end) if text[0] != "#"), "")
    # A line's number would pass for a count in the runs.
    number = re.fullmatch(r"([0-9]{1,9})\W++", line.text[: size.start()])
    if number and re.match(rf"{int(number[1]) + 1}\b(?!\$)", below):
        cause = "the lines are numbered; copy the pattern without their numbers"
        raise block.error(cause, block.line_number(line.start))
    could_be_runs = below and not is_prose(below) and not _SIZE.match(below)
    is_header = could_be_runs or re.fullmatch(_CELL_LINES["rle"], below)
    return line.offset(size.start()) if is_header else None


def _runs_offset(line: _Line, lead: list[_Line], faulty_header: _Line | None) -> int | None:
    """Where RLE with no sound header starts, if this line holds runs."""
    runs = "o" in line.text and _RUNS.search(line.text)
    if not runs:
        return None
    # A faulty header looks like prose. Skipping it would lose the rule, so the reader must see it.
    if faulty_header:
        return faulty_header.start
    if is_prose(line.text[: runs.start()].strip()):
        return line.offset(runs.start())
    return next((first for first, _, text in lead if text[0] not in "#!"), line.start)


def _ends_in_runs(lead: list[_Line]) -> bool:
    last = next((text for _, _, text in reversed(lead) if text[0] != "#"), "")
    return bool(re.fullmatch(r"[0-9]*+[bo$][0-9bo$]*+", last))


def _is_row_of_picture(text: str, lead: list[_Line]) -> bool:
    """Stars or dots on a line alone may be a divider or an ellipsis, so they need company."""
    if not _ROW.fullmatch(text):
        return dblife.is_counted_line(text)
    if len(text) > 2 and "O" in text:
        return True
    if not lead:
        return False
    above = lead[-1].text
    return above.startswith("!") or bool(_ROW.fullmatch(above) and (above + text).strip("."))


def _opening_after_rule_file(block: Text, offset: int) -> Opening | None:
    """A rule file's description may show examples, so only RLE after its table or tree counts."""
    in_description, comments = True, None
    for line in islice(_lines(block, offset), MAX_PROSE_LINES):
        if line.text.startswith(("@RULE", "@TABLE", "@TREE")):
            in_description = line.text.startswith("@RULE")
        elif not in_description and _SIZE.match(line.text):
            return Opening("rle", comments or line.start, line.start, line.start)
        comments = (comments or line.start) if line.text.startswith("#") else None
    return None


def _is_title(block: Text, line: _Line) -> bool:
    """Whether another pattern's first line comes straight after this one."""
    following = next(_lines(block, line.end), None)
    if following is None or block.data.count(b"\n", line.end, following.start) > 1:
        return False
    text = following.text
    if text.startswith(("#", "!", "[M2]")) or _SIZE.match(text):
        return True
    return not is_prose(text) and not _APGCODE.fullmatch(text)


def _second_picture(block: Text, offset: int) -> int:
    """The start of comments that head more rows, if they give a name or follow a blank line."""
    for start, _ in block.marked_spans(b"!", offset):
        line_above = block.data[block.data.rfind(b"\n", 0, start - 1) + 1 : start]
        is_name = next(_lines(block, start)).text.lower().startswith("!name:")
        if is_name or not line_above.decode().strip(SPACES):
            row = next(_uncommented(block, start), None)
            if row and (_ROW.fullmatch(row.text) or dblife.is_counted_line(row.text)):
                return start
            break
    return len(block.data)


def _before_comments(block: Text, opening: Opening, offset: int) -> int:
    """The offset, moved up past the `#` lines that belong to the pattern which starts there."""
    while (above := block.data.rfind(b"\n", 0, offset - 1) + 1) > opening.sign:
        line = block.data[above:offset].strip()
        if not line.startswith(b"#") or line.startswith(b"#L"):
            break
        offset = above
    return offset


def _is_prose_or_heading(text: str) -> bool:
    """Of the lines that start as comments do, only a Markdown heading is prose."""
    return bool(re.match(r"#++\s", text)) or (not text.startswith(("#", "!")) and is_prose(text))


def _lines(block: Text, offset: int) -> Iterator[_Line]:
    for start, end in block.line_spans(offset):
        indented = block.data[start : min(end, start + _LINE_BYTES)].decode(errors="ignore")
        if text := indented.lstrip(SPACES):
            indent = indented[: len(indented) - len(text)]
            yield _Line(start + len(indent.encode()), end, text.rstrip(SPACES))


def _uncommented(block: Text, offset: int) -> Iterator[_Line]:
    return (line for line in _lines(block, offset) if not line.text.startswith(("#", "!")))
