"""Rule files that travel inside a pattern's file, so that it opens anywhere."""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from textwrap import dedent

from hashlife.base.errors import LimitError, RuleError
from hashlife.base.text import printable
from hashlife.formats.text import Text
from hashlife.rules.rule import Rule, RuleText, read_rule

# A rule file's description may show examples, so only RLE after its table or tree ends the file.
_TABLE = re.compile(rb"(?m)^[ \t]*+@(?:TABLE|TREE)")
_RLE_START = re.compile(rb"(?m)^(?:[ \t]*+#.*+\n){,999}+[ \t]*+x *+= *+[0-9]++[ ,]*+y *+=")


def split_off_rule_files(blocks: list[Text]) -> tuple[list[Text], list[RuleText]]:
    """The blocks without their rule files, and those files. Each starts at a `@RULE` line."""
    others, files = [], []
    for block in blocks:
        data, rest = block.data, 0  # `rest` is where the text after the last rule file starts
        lines = {
            data.rfind(b"\n", 0, at.start) + 1: at.number for at in block.marked_lines("@RULE")
        }
        for start, end in pairwise([*lines, len(data)]):
            if table := _TABLE.search(data, start, end):
                others += [block.excerpt(rest, start)] if rest < start else []
                rest = (
                    pattern.start()
                    if (pattern := _RLE_START.search(data, table.end(), end))
                    else end
                )
                source = data[start:rest].decode()
                source = source if source[0] == "@" else dedent(source)
                files.append(RuleText(source, printable(block.name), lines[start]))
        others.append(block.excerpt(rest))
    return others, files


def rule_file_to_carry(rule: Rule, folder: Path | None) -> str | None:
    """The text of the rule's file, unless its name leads to that rule anyway.

    It must do so from `folder`, where the pattern is going, and from elsewhere too.
    """
    if rule.source is None:
        return None
    with suppress(RuleError, LimitError):
        if all(read_rule(str(rule), folder=place) == rule for place in {None, folder}):
            return None
    return rule.source
