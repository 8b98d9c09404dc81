"""Telling a sentence from a line of a pattern, which may be damaged.

Only prose is ever skipped near cells, so a mistake here could drop cells in silence. A line in
doubt is therefore not prose, and the reader refuses it.
"""

import re

# A line that gives a rule, as in `Rule: HighLife` or `rule = B36/S23,`.
RULE_LINE = re.compile(r"(?i:rule)\s*+[=:]\s*+(.*[^\s,;])")

# A line with any of these is not prose, whatever words it has.
_NOT_PROSE = [
    r"^(?:!|#(?!#*+\s)|\[M2\])",  # `!Name: Eater`, `#C a note` or `[M2]`, but not `# A heading`
    r"^(?i:x\s*+=\s*+\d++[\s,]*+y\s*+=\s*+\d++\s*+(?:,|$))",  # `x = 3, y = 3, rule = Life`
    r"^[(<\[].{,20}(?i:clip|snip|trunc|cut|more|\.\.\.)",  # `[Message clipped]`
    r"^(?:[.*Oo]{2,}+|[.Oo])(?!\S)",  # `.O. the top row`
    r"^[.*O]*?(?:\.[O*]|[O*]\.|OO|O\W|O[A-Z][a-z]|O.$)",  # `.O.the top row`, but not `Oh, look`
    r"(?:\s\.*+[O*]|[^A-Z]O|^.O|OO|\.\*)[.*O]{,200}+$",  # `the top row .O.`
    r"^[-+]?\d++\s++[-+]?\d++(?!\S)|\s-?\d++\s++-?\d++$",  # `4 -2 a cell`, or `a cell 4 -2`
    r"^(?=\S*?(?:\$|\d[boO.]))[\dbo$.*A-X]{3,}+(?!\S)",  # `2bo the runs`, or `.*$ a leaf`
    r"^[\dbo.A-X]++\$",  # `bo$the runs`
]
# Otherwise a line is prose if it has any of these,
_SIGNS_OF_PROSE = [
    r"://|\.[a-z]{2,}+/|\w@\w",  # a link or a mail address
    r"[^\0-\x7f\W]{2}",  # letters that are not ASCII, since some scripts put no spaces round words
    r"^[-_=:;()\s]{2,}+$",  # `--` or `:)`
    r"\d[-/:]\d\d(?![\dbo$.O])",  # `2024-05-02` or `10:15`
]
# or if it has a word: two letters or more, perhaps with punctuation round them, as in `(isn't),`.
_WORD = r"(?<!\S)[^\w\s.*$]*+([^\W\d_]{2,}+)(?:['\u2019-]\w++)*+[^\w\s$]*+(?!\S)"
# These don't count as words: `obo`, `XXO`, `OOQ`, `OPP`, and the `NaN` of a program gone wrong.
_CELL_LETTERS = r"[bo]++|[OoXx]++|(?=...)(?:O*+.O*+|O[A-Z]++)|(?i:nan|inf)"


def is_prose(line: str) -> bool:
    """Whether a stripped line is writing for people, with no cells at either end."""
    if re.search("|".join(_NOT_PROSE), line):
        return False
    has_word = any(not re.fullmatch(_CELL_LETTERS, word) for word in re.findall(_WORD, line))
    return has_word or bool(re.search("|".join(_SIGNS_OF_PROSE), line))
