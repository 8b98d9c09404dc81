"""The header line of RLE: `x = 3, y = 3, rule = B3/S23`, and perhaps more keys, or runs."""

import re

from hashlife.base.errors import FormatError
from hashlife.formats.metadata import Metadata, read_integer
from hashlife.formats.text import Line, shortened

_SIZE = re.compile(r"(?ai)x *+= *+([-+]?[0-9]++)[ ,]*+y *+= *+([-+]?[0-9]++)")
_KEY = r"(?:[A-Za-z_][-\w]*+ *+=|(?i:rule)(?: *+:| ))"
# A value may hold commas, as `B3/S23:T20,30` and `(4, 5)` do, so it runs on to the next key or to
# a word of runs. Its first word is never taken for either: MAP data can end in `=`.
_RUNS = r"(?:[bo]++ ){0,9}+(?=[0-9bo.A-Xp-z]*?(?:[$!]|[0-9][bo]))[0-9bo$.A-Xp-z]*+(?![^ !])"
_WEIGHTS = r"(?i:NW[0-9a-f]++,[0-9a-f]++)"  # of HROT's cells and states, which can look like runs
_ENTRY = re.compile(
    rf"""[ ,;]*+(?P<key>{_KEY}) *+(?P<value>(?:{_WEIGHTS}|"[^"]*+"|\([^()]*+\)|[^ ,;]"""
    rf"""|[ ,;]++(?!{_KEY}|{_RUNS}))*+)"""
)


def read_header(line: Line, metadata: Metadata) -> tuple[int, int, Line]:
    """The width and height that the header claims, and the rest of its line. It notes the rule."""
    text = line.text.replace("\t", " ")
    size = _SIZE.match(text)
    if not size:
        raise FormatError(
            f"expected a header such as 'x = 3, y = 3, rule = B3/S23', found {shortened(text)}"
        )
    end = size.end()
    metadata.note_mentions(line)  # a rule may stand behind a mistyped key
    while entry := _ENTRY.match(text, end):
        end, value = entry.end(), entry["value"].strip(' ,;"')
        if entry["key"].lower().rstrip("s =:") == "rule":
            metadata.note_rule(value, line.number)
        elif re.search("[A-Za-z/]", value):
            metadata.mentioned_rules.setdefault(value.rpartition("=")[2], line.number)
    runs = line.rest(len(text) - len(text[end:].lstrip(" ,;")))
    return read_integer(size[1], "the width"), read_integer(size[2], "the height"), runs
