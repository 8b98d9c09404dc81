"""Rule files that travel inside a pattern's file, so that it opens anywhere."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from textwrap import dedent

from hashlife.base.errors import LimitError, RuleError
from hashlife.formats.finding import find_opening
from hashlife.formats.text import Text
from hashlife.rules.rule import Rule, RuleText, read_rule


def inline_rule_files(blocks: list[Text]) -> Iterator[RuleText]:
    """Each stretch from a `@RULE` line to the next one, a pattern, or the end of its block."""
    for block in blocks:
        spans = block.marked_spans(b"@")
        starts = [start for start, end in spans if b"@RULE" in block.data[start:end]]
        number, counted = block.first_line, 0
        for start, end in pairwise([*starts, len(block.data)]):
            number, counted = number + block.data.count(b"\n", counted, start), start
            part = Text(block.data[start:end], block.name)
            pattern = find_opening(part)
            own = part.excerpt(0, pattern.comments if pattern else None)
            yield RuleText(dedent(own.with_ascii_spaces().decode()), block.name, number)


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
