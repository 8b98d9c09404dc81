"""What a file says besides its cells: rule, generation, name and comments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.integers import abbreviated, as_coordinate, digits, too_large
from hashlife.base.limits import MAGNITUDE, MAX_FILE_BYTES
from hashlife.engine.tree import Tree
from hashlife.formats.text import Text, shortened
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.rule import LIFE, Rule, as_rule

_MAX_DIGITS = len(digits(2 * MAGNITUDE))  # a run can cross the whole plane

# These rules are Life with marks on its cells. Their odd states are the live ones.
_STATE_COUNTS = {"lifehistory": 7, "lifesuper": 26}
_BOUNDARY_STATE = 6


@dataclass
class Labels:
    """The labels found so far in a text. `chosen_rule` is the caller's, which beats the file's."""

    text: Text
    chosen_rule: Rule | None
    rule_text: str = ""
    rule_line: int | None = None
    generation: int = 0
    name: str | None = None
    comments: list[str] = field(default_factory=list)

    def note(self, line: str) -> None:
        """Keeps a `#` line that is a name, an author or a comment."""
        key, words = line[1:2], line[2:]
        if key == "N" and not self.name:
            self.name = words.strip() or None
        elif key == "O" and words:
            self.comments.append(f"Author: {words.strip()}")
        elif key in ("C", "c", "D", "N"):
            self.note_comment(words)

    def note_comment(self, words: str) -> None:
        """Keeps what follows a comment's mark, with any indent beyond the one usual space."""
        self.comments.append(words[1:] if words[:1].isspace() else words)

    def note_rule(self, words: str, line: int) -> None:
        self.rule_text, self.rule_line = words.strip(), line

    def note_generation(self, words: str, line: int) -> None:
        with self.text.blame(line):
            self.generation = read_coordinate(words.strip(), "the generation")
        if self.generation < 0:
            raise self.text.error("the generation can't be negative", line)

    @property
    def state_count(self) -> int:
        return _STATE_COUNTS.get(self.rule_text.partition(":")[0].lower(), 2)

    def rule(self) -> Rule:
        if self.chosen_rule:
            return self.chosen_rule
        if not self.rule_text or self.rule_text.lower() in _STATE_COUNTS:
            return LIFE
        with self.text.blame(self.rule_line):
            return as_rule(self.rule_text)

    def check_state(self, state: int, line: int | None = None) -> None:
        if state >= self.state_count:
            raise self.text.error(
                f"a cell has state {state}, but only 0 to {self.state_count - 1} can be read", line
            )
        if state == _BOUNDARY_STATE:
            raise self.text.error(
                "a cell has state 6, a boundary that kills its neighbours, so this is not plain "
                "Life",
                line,
            )

    def pattern(self, tree: Tree) -> Pattern:
        rule = self.rule()
        with self.text.blame():
            return from_tree(tree, rule, self.generation, self.name, tuple(self.comments))


def read_integer(word: str, what: str) -> int:
    """A decimal integer that is not far past the limit for coordinates."""
    if not re.fullmatch("[-+]?[0-9]+", word):
        raise FormatError(f"{what} must be a whole number, not {shortened(word)}")
    figures = word.lstrip("+-0")
    if len(figures) > _MAX_DIGITS:
        raise too_large(what)
    return int(Decimal(figures or 0)) * (-1 if word[0] == "-" else 1)


def read_coordinate(word: str, what: str) -> int:
    return as_coordinate(read_integer(word, what), what)


def label_lines(pattern: Pattern, name_mark: str, comment_mark: str) -> str:
    """The name and comments, with a mark and a space before every line so that they stay text."""
    lines = [f"{comment_mark} {line}" for line in _split(pattern.comments)]
    if name := " ".join(_split([pattern.name or ""])).strip():
        lines.insert(0, f"{name_mark} {name}")
    return "".join(line.rstrip() + "\n" for line in lines)


def check_size(size: int, format_name: str) -> None:
    """Refuses to write about `size` bytes if we could not read them back."""
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"as {format_name} this pattern would take up to {abbreviated(size >> 20)} MB, past "
            f"the limit of {MAX_FILE_BYTES >> 20:,} MB; save it as macrocell (.mc)"
        )


def _split(texts: Iterable[str]) -> list[str]:
    # A NUL would make the file binary.
    return [line for text in texts for line in re.split("\r\n?|\n", text.replace("\0", "\ufffd"))]
