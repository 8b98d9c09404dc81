"""Telling a sentence from a line of a pattern, which may be damaged.

Only prose is ever skipped near cells, so a mistake here could drop cells in silence. A line in
doubt is therefore not prose, and the reader refuses it.
"""

import re

RULE_LINE = re.compile(r"(?i:rule)\s*+[=:]\s*+(.*[^\s,;])")

_NOT_PROSE = re.compile(
    r"""(?x)
      ^(?: ! | \#(?!\#*+\s) | \[M2\] )                             # a comment or a file's heading
    | ^(?i:x\s*+=\s*+\d++[\s,]*+y\s*+=\s*+\d++\s*+(?:,|$))         # the header of RLE
    | ^[(<\[].{0,20}(?i:clip|snip|trunc|cut|more|\.\.\.)           # a notice that text is missing
    | ^(?:[.*Oo]{2,}+|[.Oo])(?!\S)                                 # a row as its first word
    | ^[.*O]*?(?:\.[O*]|[O*]\.|OO|O\W|O[A-Z][a-z]|O.$)             # a row that runs into a word
    | (?:\s\.*+[O*]|[^A-Z]O|^.O|OO|\.\*)[.*O]{0,200}+$             # a row at its end
    | ^[-+]?\d++\s++[-+]?\d++(?!\S) | \s-?\d++\s++-?\d++$          # numbers at either end
    | ^(?=\S*?(?:\$|\d[boO.]))[\dbo$.*A-X]{3,}+(?!\S) | ^[\dbo.A-X]++\$  # runs or a macrocell leaf
    """
)
_WORD = re.compile(r"(?<!\S)[^\w\s.*$]*+([^\W\d_]{2,}+)(?:['\u2019-]\w++)*+[^\w\s$]*+(?!\S)")
# Letters that could be cells, with mistakes among them.
_CELL_LETTERS = re.compile(r"[bo]++|[OoXx]++|(?=...)(?:O*+.O*+|O[A-Z]++)|(?i:nan|inf)")
# A link, an address, a word in a script without spaces, a line of dashes, or a date or time.
_OTHER_PROSE = re.compile(r"://|\w@\w|[^\0-\x7f\W]{2}|^[-_=:;()\s]{2,}+$|\d[-/:]\d\d(?![\dbo$.O])")


def is_prose(line: str) -> bool:
    """Whether a stripped line is writing for people, with no cells at either end."""
    if _NOT_PROSE.search(line):
        return False
    words = (word[1] for word in _WORD.finditer(line))
    return bool(_OTHER_PROSE.search(line)) or not all(map(_CELL_LETTERS.fullmatch, words))
