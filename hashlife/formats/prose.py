"""Telling a sentence from a damaged line of a pattern.

Prose round a pattern is skipped, so a mistake here could drop cells in silence. A line in doubt is
therefore not prose, and the reader refuses it.
"""

import re

_STARTS_AS_CELLS = re.compile(
    r"""(?x)
    (?: [.*Oo]{2,}+ | [.Oo]                                     # a row of a picture
      | [-+]?[0-9]++ \s++ [-+]?[0-9]++                          # coordinates, or a macrocell node
      | (?=\S*?(?:\$|[0-9][boO.])) [0-9bo$.*A-X]{3,}+           # runs, or a macrocell leaf
    ) (?!\S)
    """
)
_WORD = re.compile(r"(?<!\S)[^\w\s.*$]*+([^\W\d_]{2,}+)(?:['\u2019-]\w++)*+[^\w\s$]*+(?!\S)")
# Letters that could be cells, with at most one mistake among them.
_CELL_LETTERS = re.compile(r"[bo]++|[OoXx]++|(?=...)O*+.O*+")
# A link or an address, a word in a script without spaces, or a line of dashes.
_OTHER_PROSE = re.compile(r"://|\w@\w|[^\0-\x7f\W]{2}|^[-_=:;()\s]++$")


def is_prose(line: str) -> bool:
    """Whether a stripped line is writing for people, with no cells at its start."""
    if _STARTS_AS_CELLS.match(line):
        return False
    return bool(_OTHER_PROSE.search(line)) or any(
        not _CELL_LETTERS.fullmatch(word[1]) for word in _WORD.finditer(line)
    )
