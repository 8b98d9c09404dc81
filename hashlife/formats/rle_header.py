"""The header line of RLE: `x = 3, y = 3, rule = B3/S23`, and perhaps more keys, or runs."""

import re
from typing import NamedTuple

from hashlife.base.errors import FormatError
from hashlife.formats.labels import read_integer
from hashlife.formats.text import shortened

RULE_ALONE = re.compile(r"(?ai:rule)\s*+[=:]\s*+(\S++)")  # on a line above the rest

_SIZE = re.compile(r"(?ai)x ?= ?([-+]?[0-9]++)[ ,]*+y ?= ?([-+]?[0-9]++)")
_RULE_WITHOUT_EQUALS = re.compile(r"(?ai)(?<=[0-9])[ ,;]++rule(?: ?:| (?!=))")
_RULE_FIRST = re.compile(r"(?ai)^(rule ?=.{1,200}?)[ ,;]++(x ?= ?[-+0-9]++[ ,]*+y ?= ?[-+0-9]++)")
_KEY = r"[A-Za-z_][-\w]*+ ?="
# A value may hold commas, as `B3/S23:T20,30` and `(4, 5)` do, so it runs on to the next key or to
# a word of runs. Its first word is never taken for either: MAP data can end in `=`.
_RUNS = r"(?:[bo]++ ){0,9}+(?=[0-9bo.A-Xp-z]*?(?:[$!]|[0-9][bo]))[0-9bo$.A-Xp-z]*+(?![^ !])"
_ENTRY = re.compile(
    rf"""[ ,;]*+(?P<key>{_KEY}) ?(?P<value>(?:"[^"]*+"|\([^()]*+\)|[^ ,;]"""
    rf"""|[ ,;]++(?!{_KEY}|{_RUNS}))*+)"""
)


class Header(NamedTuple):
    """The size that the header claims, its rule or "", and any runs on the same line."""

    width: int = 0
    height: int = 0
    rule: str = ""
    runs: str = ""


def read_header(line: str) -> Header:
    """Keys other than `rule` are skipped."""
    line = _RULE_WITHOUT_EQUALS.sub(", rule =", " ".join(line.split()), count=1)
    line = _RULE_FIRST.sub(r"\2, \1", line)
    size = _SIZE.match(line)
    if not size:
        raise FormatError(
            f"expected a header such as 'x = 3, y = 3, rule = B3/S23', found {shortened(line)}"
        )
    rule, end = "", size.end()
    while entry := _ENTRY.match(line, end):
        end = entry.end()
        if entry["key"].rstrip(" =").lower() == "rule":
            if rule:
                raise FormatError("the header gives a rule twice")
            rule = entry["value"].strip(' ,;"')
    width, height = read_integer(size[1], "the width"), read_integer(size[2], "the height")
    return Header(width, height, rule, line[end:].lstrip(" ,;"))
