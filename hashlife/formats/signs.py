"""What the start of each format looks like, as regular expressions built from named pieces."""

import re
from functools import cache

# The first line of a file, as in `[M2] (golly 4.2)`, `#MCell 4.20` or `#Life 1.06`.
HEADINGS = {
    "macrocell": r"(?i:\[M2\])",
    "mcell": r"(?i:#MCell)",
    "life105": r"(?i:#[^\w\n]*+Life[^\w\n]*+1\.05)",
    "life106": r"(?i:#[^\w\n]*+Life[^\w\n]*+1\.06)",
}
# The start of the header of RLE: `x = 3, y = 3`.
HEADER = r"(?i:x[ \t]*+=[ \t]*+[-+]?\d++[ \t,]*+y[ \t]*+=[ \t]*+[-+]?\d++)"
# A `#` line, and the white space before it. MCell's `#L` lines are cells, not comments.
COMMENT = r"(?:\s*+#(?!L ).*+)"

# A row of a picture, up to the end of its line: `.O.`, or in dblife `2.O`.
_ROW = r"(?:\d*+[.*Oo])++\d*+[ \t]*+$"
# Two rows, unless both are only dots, as two ellipses would be.
_TWO_ROWS = rf"(?=\.*+\s*+\.*+[\d*Oo]){_ROW}\s++{_ROW}"
# `!Name: Glider` and any more comments, and then a row. `!.O` is no comment but a damaged row.
_COMMENTED_ROW = rf"(?:!(?![.O]++$).*+\s++){{1,99}}+{_ROW}"

# The characters of RLE, up to a `!` or the end of the line. Of a long line, 200 are enough.
_ITEM = r"[\dbo$.A-Xp-z \t]"
_RUNS = rf"(?:{_ITEM}{{200}}|{_ITEM}*+!|{_ITEM}++$)"
# Runs with no header must start a word, and have a live cell. They must also have a `$` or a
# count, as `bo$o!` and `3o!` do, so that the words "bob!" and "OK!" don't pass for them.
_WORD_START = r"""(?<![^\s"'(])"""
_HAS_LIVE_CELL = r"(?=[\d.b$]*+[oA-Xp-y])"
_HAS_DOLLAR_OR_COUNT = r"(?=[\dbo.A-Xp-y]*+\$|[bo]*+\d++[bo][\dbo]*+!)"
_BARE_RUNS = _WORD_START + _HAS_LIVE_CELL + _HAS_DOLLAR_OR_COUNT + _RUNS

# A sentence may give an x and a y too, so a header counts only if runs or another header follow.
_NEXT_LINE = rf"${COMMENT}*+\s*+"
_THEN_RUNS = rf".{{,400}}(?:{_NEXT_LINE}| (?=\S*[$!])){_RUNS}"
_THEN_HEADER = rf"[ ,]*+(?:rule[ =]++\S++ *+)?{_NEXT_LINE}{HEADER}"

# An apgcode alone on its line, `xq4_153`. With a pattern on the next line, it is only a title.
_PATTERN_BELOW = rf"\n[ \t]*+(?:[#!\[\d.*$]|{_ROW}|{_RUNS}|{HEADER})"
_APGCODE = rf"(?i:x[spq]\d++|yl\d++|zz|ov)_\w*+[ \t]*+$(?!{_PATTERN_BELOW})"

# What may come first on the line: words that end in a colon, as in `Here it is: `, or any words.
# A comment may not, and nor may a line's number, since the next line's would pass for a count.
_INTRODUCTION = r"(?:[^#!\n].{,200}?: ++)??"
_ANY_WORDS = r"(?![#!]|\d++\W++[xX] *+=).{,200}?"

_SIGNS = {
    **{format: f"{_INTRODUCTION}({heading})" for format, heading in HEADINGS.items()},
    "rle": f"{_ANY_WORDS}({HEADER})(?={_THEN_HEADER}|{_THEN_RUNS})",
    "plaintext": f"{_INTRODUCTION}({_COMMENTED_ROW}|{_TWO_ROWS})",
    "runs": f"{_ANY_WORDS}({_BARE_RUNS})",
    "apgcode": f"({_APGCODE})",
}


def sign_at(data: bytes, line_start: int) -> tuple[str, int] | None:
    """The format of a pattern that begins in this line, and its offset. "runs" is bare RLE."""
    for format, sign in _SIGNS.items():
        if found := compiled(sign).match(data, line_start):
            return format, found.start(1)
    return None


@cache
def compiled(regex: str) -> re.Pattern[bytes]:
    """Each is compiled when first used, since most files need few of them."""
    return re.compile(regex.encode(), re.MULTILINE)
