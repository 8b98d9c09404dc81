"""Taking off what forums, mail and chat put round a pattern: quoting, code tags and fences."""

import re
from collections.abc import Iterator
from itertools import groupby

from hashlife.base.progress import check_cancelled
from hashlife.formats.text import SPACES, Text

# Only this much of the start is searched for markup, so that a large clean file costs no more.
_SEARCHED_BYTES = 1 << 16

# These are compiled when first used, since most files hold nothing like them.
_QUOTE_MARKS = rf"(?:[{SPACES}]*+(?:[>|]|&gt;|(?::|//|[A-Za-z]++>)(?!\S)))++ ?"
_FENCE = r"""(?x)  # whatever opens or closes a block of code or a quotation
    (?:`{3,}+|~{3,}+) (?:[ ]*+(?![bo0-9]*+\s*+$)[a-z{][a-z0-9+.{}-]*+\s*+$)?  # with its language
  | \[/?(?i:code|pre|quote|spoiler|noparse|rle|viewer)(?:[ =:][^][]*+)?\]
  | </?(?i:code|pre|blockquote|nowiki|syntaxhighlight|source|textarea)(?:\s[^<>]*+)?>
  | \{(?:code|noformat|quote)(?::[^{}]*+)?\} | \{\{\{ | \}\}\} | "{3} | '{3}
  | (?i:code:\s*+select\ all)
  | :\s++(?=\[M2\]|\#(?:CXRLE|Life|MCell|[NC]\ )|!Name:)  # prose that runs on into a file's start
"""
_INLINE_TAG = r"""(?x)
    `++ | \[/?(?i:b|i|u|tt|font|size|color)(?:=[^][]*+)?\]
  | </?(?i:span|tt|samp|b|i|em|strong|font|body|html)(?:\s[^<>]*+)?>
"""
_LINE_BREAK_TAG = r"(?i)<br ?/?>"
_BLOCK_TAGS = r"(?i)(?:</?(?:p|div|li|ul|ol|tr|td|tbody|table|h[1-6])(?:\s[^<>]*+)?>\s*+)++"
_MARKUP_CHARACTER = re.compile(r"""[]>|&`~{}"':]|//""")


def blocks(text: Text) -> list[Text]:
    """The stretches between fences, tags and levels of quoting, with that markup taken off.

    A pattern never runs on from one block into the next. Lines keep their numbers, and comments
    keep whatever they hold.
    """
    if not _has_markup(text):
        return [text]
    found = []
    for is_break, numbered in groupby(_bare_lines(text), lambda line: line is None):
        lines = [] if is_break else [line for line in numbered if line]
        first = next((at for at, (_, line) in enumerate(lines) if line.strip(SPACES)), None)
        if first is not None:
            data = "\n".join(line for _, line in lines[first:]).encode()
            found.append(Text(data, text.name, lines[first][0]))
    return found


def _has_markup(text: Text) -> bool:
    # The prose of an inline rule file may hold anything, as a comment may.
    start = text.data[:_SEARCHED_BYTES].partition(b"!\n@RULE")[0].decode(errors="ignore")
    return any(
        re.match(_QUOTE_MARKS, line)
        or any(re.search(tag, line) for tag in (_FENCE, _INLINE_TAG, _LINE_BREAK_TAG, _BLOCK_TAGS))
        for line in filter(_MARKUP_CHARACTER.search, start.split("\n"))
        if not _is_comment(line)
    )


def _bare_lines(text: Text) -> Iterator[tuple[int, str] | None]:
    """Each line with its number and no markup, and a None wherever a block ends."""
    last_depth, after_blank = 0, True
    for number, line in enumerate(_lines_as_shown(text), text.first_line):
        depth = 0
        if quoted := re.match(_QUOTE_MARKS, line):
            depth, line = sum(map(quoted[0].count, ">|&:/")), line[quoted.end() :]
        blank = not line.strip(SPACES)
        # Between two lines of text, a change of depth is only a mark lost in copying or wrapping.
        if depth != last_depth and (blank or after_blank):
            yield None
        last_depth, after_blank = depth, blank
        parts = [line] if _is_comment(line) else re.split(_FENCE, line)
        for place, part in enumerate(parts):
            if place:
                yield None
            yield number, part if _is_comment(part) else _without_inline_markup(part)
        check_cancelled()


def _lines_as_shown(text: Text) -> Iterator[str]:
    """In HTML a line ends at a <br>, and where a paragraph or its like begins or ends."""
    for line in text.data.decode().split("\n"):
        shown = [line] if _is_comment(line) else re.split(_BLOCK_TAGS, line)
        for part in [part for part in shown if part.strip(SPACES)] or [""]:
            *ended, last = re.split(_LINE_BREAK_TAG, part)
            yield from ended
            if last.strip(SPACES) or not ended:
                yield last


def _without_inline_markup(line: str) -> str:
    from html import unescape

    line = unescape(re.sub(_INLINE_TAG, " ", line))
    quoted = re.match(_QUOTE_MARKS, line)  # marks that stood behind a tag
    return line[quoted.end() :] if quoted else line


def _is_comment(line: str) -> bool:
    """MCell's `#L` lines are not comments but cells, so a closing tag may follow them."""
    line = line.lstrip(SPACES)
    return line.startswith(("#", "!")) and not line.startswith("#L ")
