"""What a file says besides its cells: rule, generation, name and comments."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.integers import abbreviated, as_coordinate, digits, too_large
from hashlife.base.limits import MAGNITUDE, MAX_FILE_BYTES
from hashlife.formats.text import Text, shortened
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.rule import LIFE, Rule, RuleText, as_rule, read_rule, without_marks
from hashlife.tree.tree import Cell, Tree

_LONGEST_NUMBER = len(digits(2 * MAGNITUDE))  # a run can cross the whole plane

# Under History and Super this state kills its neighbours, so it is more than a mark.
_BOUNDARY_STATE = 6


class Options(NamedTuple):
    """What the caller asked for, and the rule files and the folder that the pattern came with."""

    rule: Rule | str | None = None
    marks: bool = False
    folder: Path | None = None
    rule_files: Sequence[RuleText] = ()


@dataclass
class Labels:
    """The labels found so far in a text. A reader notes them all before it asks for the rule."""

    text: Text
    options: Options
    rule_text: str = ""
    rule_line: int | None = None
    rule_files: list[RuleText] = field(default_factory=list)
    generation: int = 0
    name: str | None = None
    comments: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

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

    @cached_property
    def rule(self) -> Rule:
        """The caller's rule, or else the file's."""
        chosen = self.options.rule
        if chosen is None:
            return self._written_rule()
        is_name = isinstance(chosen, str) and ".rule" not in chosen
        return self._find_rule(str(chosen)) if is_name else as_rule(chosen)

    @cached_property
    def own_rule(self) -> Rule | None:
        """The file's rule, or None if that is unknown and the caller has replaced it."""
        if self.options.rule is None:
            return self.rule
        with suppress(RuleError, LimitError):
            return self._written_rule()
        return None

    @cached_property
    def states(self) -> int:
        """How many states the file's cells may have."""
        return (self._marked_rule or self.rule).states

    def check_rule(self) -> None:
        """Refuses a bad rule now, before the long work of reading the cells."""
        _ = self.rule

    def check_state(self, state: int, line: int | None = None) -> None:
        if state >= self.states:
            raise self.text.error(
                f"a cell has state {state}, but under {self._marked_rule or self.rule} the states "
                f"are 0 to {self.states - 1}",
                line,
            )

    def default_corner(self, width: int, height: int) -> Cell:
        """Where Golly puts a pattern of this size whose file gives no position.

        On a bounded grid it is centred if it fits, and else starts at the grid's corner.
        """
        grid = self.rule.grid
        if grid is None:
            return 0, 0
        if 0 < width <= (grid.width or width) and 0 < height <= (grid.height or height):
            return -(width // 2), -(height // 2)
        return grid.left, grid.top

    def pattern(self, tree: Tree, corner: Cell | None = None) -> Pattern:
        """The pattern, given the cells as drawn from (0, 0) and where the file puts that cell."""
        if corner is None and self.rule.grid:
            corner = self.default_corner(tree.bounds.right, tree.bounds.bottom)
        rule, marked = self.rule, self._marked_rule
        with self.text.blame():
            pattern = from_tree(
                tree.shift(*corner) if corner else tree,
                marked or rule,
                self.generation,
                self.name,
                tuple(self.comments),
            )
            plain = marked and without_marks(marked)
            if not plain:
                return pattern
            if tree.where([_BOUNDARY_STATE]):
                if rule == marked:
                    return pattern
                raise FormatError(
                    f"a cell has state 6, a boundary that kills its neighbours, which {rule} lacks"
                )
            return pattern.replace(rule=plain if rule == marked else rule)

    @cached_property
    def _marked_rule(self) -> Rule | None:
        """The file's History or Super rule, if its marks are to be dropped."""
        own = self.own_rule
        wanted = self.options.marks if self.options.rule is None else self.rule.states > 2
        return own if own and not wanted and without_marks(own) else None

    def _written_rule(self) -> Rule:
        with self.text.blame(self.rule_line):
            return self._find_rule(self.rule_text) if self.rule_text else LIFE

    def _find_rule(self, text: str) -> Rule:
        inline = [*self.rule_files, *self.options.rule_files]
        return read_rule(text, inline=inline, folder=self.options.folder)


def read_integer(word: str, what: str) -> int:
    """A decimal integer that is not far past the limit for coordinates."""
    if not re.fullmatch("[-+]?[0-9]+", word):
        raise FormatError(f"{what} must be a whole number, not {shortened(word)}")
    figures = word.lstrip("+-0")
    if len(figures) > _LONGEST_NUMBER:
        raise too_large(what)
    return int(Decimal(figures or 0)) * (-1 if word[0] == "-" else 1)


def read_coordinate(word: str, what: str) -> int:
    return as_coordinate(read_integer(word, what), what)


def check_size(size: int, format_name: str) -> None:
    """Refuses to write about `size` bytes if we could not read them back."""
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"as {format_name} this pattern would take up to {abbreviated(size >> 20)} MB, past "
            f"the limit of {MAX_FILE_BYTES >> 20:,} MB; save it as macrocell (.mc)"
        )
