"""Taking off what forums, mail and chat put round a pattern: quoting, code tags and fences."""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby

from hashlife.base.progress import check_cancelled
from hashlife.formats.prose import is_prose
from hashlife.formats.text import Text, with_plain_spaces

# Only this much of the start is searched for markup, so that a large clean file costs no more.
_SEARCHED_BYTES = 1 << 16

# These are compiled when first used, since most files hold nothing like them.
_QUOTE_MARKS = r"(?:\s*+(?:[>|]|&gt;|(?::|//|[A-Za-z]++>)(?= )))++ ?"
_FENCE = r"""(?x)  # whatever opens or closes a block of code or a quotation
    (?:`{3,}+|~{3,}+) (?:[ ]*+(?![bo0-9]*+\s*+$)[a-z{][a-z0-9+.{}-]*+\s*+$)?  # with its language
  | \[/?(?i:code|pre|quote|spoiler|noparse|rle|viewer)(?:[ =:][^][]*+)?\]
  | </?(?i:code|pre|blockquote|nowiki|syntaxhighlight|source|textarea)(?:\s[^<>]*+)?>
  | \{(?:code|noformat|quote)(?::[^{}]*+)?\} | \{\{\{ | \}\}\} | "{3} | '{3}
  | (?i:code:\s*+select\ all)
"""
_INLINE_TAG = r"""(?xi)
    \[/?(?:b|i|u|tt|font|size|color)(?:=[^][]*+)?\]
  | </?(?:span|tt|samp|b|i|em|strong|font|body|html)(?:\s[^<>]*+)?>
"""
_LINE_BREAK_TAG = r"(?i)<br ?/?>"
_BLOCK_TAGS = r"(?i)(?:</?(?:p|div|li|ul|ol|tr|td|tbody|table|h[1-6])(?:\s[^<>]*+)?>\s*+)++"
_MARKUP_CHARACTER = re.compile(r"""[]>|&`~{}"':\\]|//""")
# MCell's `#L` lines are not comments but cells, so a closing tag may follow them.
_COMMENT = re.compile(r"[\s>|]*+(?:!|#(?!L ))")


def unwrap(text: Text) -> list[Text]:
    """The blocks between fences, tags and levels of quoting, with that markup taken off.

    A pattern never runs on from one block into the next. Lines keep their numbers, and comments
    keep whatever they hold.
    """
    if not _has_markup(text):
        return [text]
    blocks = []
    for _, group in groupby(_bare_lines(text), lambda line: line is None):
        if lines := list(dropwhile(lambda line: not line[1].strip(), filter(None, group))):
            data = with_plain_spaces("\n".join(line for _, line in lines).encode())
            blocks.append(Text(data, text.name, lines[0][0]))
    return blocks


def _has_markup(text: Text) -> bool:
    # The prose of a rule file that we saved after the cells may hold anything, as a comment may.
    start = text.data[:_SEARCHED_BYTES].partition(b"!\n@RULE")[0].decode(errors="ignore")
    kinds = f"^{_QUOTE_MARKS}", r"`|\\[$*_]", _FENCE, _INLINE_TAG, _LINE_BREAK_TAG, _BLOCK_TAGS
    lines = filter(_MARKUP_CHARACTER.search, start.split("\n"))
    suspects = [line for line in lines if not re.match(r"\s*+(?:!|#(?!L )|\[M2\][^[<`]*+$)", line)]
    return any(re.search(kind, line) for line in suspects for kind in kinds)


def _bare_lines(text: Text) -> Iterator[tuple[int, str] | None]:
    """Each line with its number and no markup, and a None wherever a block ends."""
    # The two ends count as blank lines, so that every real line has two neighbours.
    lines = ["", *_lines_as_shown(text.data.decode()), ""]
    marks = [found[0] if (found := re.match(_QUOTE_MARKS, line)) else "" for line in lines]
    # Among rows that are not quoted, the one `>` of `>O.` stands where a cell was.
    others = (line.strip() for line, mark in zip(lines, marks, strict=True) if not mark)
    if re.fullmatch(r"\s*+\S", "".join(marks)) and not all(map(is_prose, filter(None, others))):
        marks = [""] * len(lines)
    depths = [sum(map(mark.count, ">|&:/")) for mark in marks]
    for at in range(1, len(lines) - 1):
        line = lines[at][len(marks[at]) :]
        # A change of depth in the middle of a pattern is only a mark lost in copying or wrapping.
        is_remark = not line.strip() or is_prose(line.strip())
        above, below = (depths[near] > depths[at] for near in (at - 1, at + 1))
        if is_remark and above and not (below and line.strip()):
            yield None
        for place, part in enumerate([line] if _COMMENT.match(line) else re.split(_FENCE, line)):
            if place:
                yield None
            yield text.first_line + at - 1, re.sub(f"^{_QUOTE_MARKS}", "", part) if place else part
        if is_remark and below and not above:
            yield None
        check_cancelled()


def _lines_as_shown(text: str) -> Iterator[str]:
    """The lines as a browser would show them, but with their fences and quoting."""
    from html import unescape

    # One stray backtick or backslash may stand where a cell was. So Markdown's are taken off only
    # if the backticks pair up, and if it has escaped the character everywhere.
    escaped = [rf"|\\(?=[{sign}])" for sign in "$*_" if text.count(sign) == text.count(f"\\{sign}")]
    ticks = "" if text.count("`") % 2 else "|(?<!`)``?(?!`)"
    inline = re.compile(_INLINE_TAG + ticks + "".join(escaped))
    for line in text.split("\n"):
        if _COMMENT.match(line):
            yield re.sub(_LINE_BREAK_TAG + "$", "", line)
            continue
        for part in [part for part in re.split(_BLOCK_TAGS, line) if part.strip()] or [""]:
            ended = re.sub(_LINE_BREAK_TAG + r"\s*+$", "", part)
            yield from (
                unescape(inline.sub("", shown)) for shown in re.split(_LINE_BREAK_TAG, ended)
            )
