"""What a file says besides its cells: rule, position, generation, name and comments."""

import re
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.integers import abbreviated, as_coordinate, digits, too_large
from hashlife.base.limits import MAGNITUDE, MAX_FILE_BYTES
from hashlife.formats.prose import RULE_LINE, is_prose
from hashlife.formats.text import Line, Text, shortened
from hashlife.pattern.marks import drop_marks
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.rule import LIFE, Rule, RuleText, as_rule, read_rule, without_marks
from hashlife.tree.tree import Cell, Tree

_LONGEST_NUMBER = len(digits(2 * MAGNITUDE))  # a run can cross the whole plane
_MOST_RULES_MENTIONED = 100  # looking up an unknown one searches the disk

# What may name a rule in text that is skipped. Each has the name as its one group.
_RULE_MENTIONS = [
    r"""(?i:\brules?\s*+[=:]\s*+)([^\s"'`]++)""",  # `with rule: Seeds`
    r"(?:^.?|#)[rR]\s++(\S*/\S*)",  # `r 23/36`, which has lost its `#`
    r"\b((?i:b\d[-\w]*+/s[-\w]*+|b\d++s\d*+|s\d*+/b\d++))\b",  # `B36/S23`, `b36s23` or `S23/B36`
    r"\b([A-Z][a-z]++Life)\b",  # `HighLife`
]
# What a line that gave a position, a generation or a rule looks like once it is damaged.
_DAMAGED_SETTINGS = [
    r"XRLE\s.*=|^#\S\S.*(?:Pos|Gen)=",  # `CXRLE Gen=5` or `#CXRL Gen=5`
    r"^#[^#\s]\S{,3}\s++[-+\d][-+/,\s\d]*+$",  # an unknown key with only numbers: `#Q 4 -6`
    r"(?:^.?|#|^#.*\s)[PRG]\s++-?\d++[-\d\s,]*+$",  # `P 4 -6`, or `see #P 4 -6`
]
# Cells that have become a comment, by a mark before them or in place of the first: `#o$3o!`.
_HIDDEN_CELLS = r"[#!](?!\s)(?=.*[\d.*$o]|(?<=#).*!)\S?[-+/,\s\d.*$boA-X]*+!?"


class Options(NamedTuple):
    """What the caller asked for, and where to look for the rule files that came with the pattern.

    `archived_rules` gives those of a zip file that have a certain name.
    """

    rule: Rule | str | None = None
    marks: bool = False
    folder: Path | None = None
    archived_rules: Callable[[str], Iterable[RuleText]] = lambda name: ()


@dataclass
class Metadata:
    """What a text has said so far. A reader notes all of it before it asks for the rule."""

    text: Text
    options: Options
    rule_files: list[RuleText] = field(default_factory=list)
    stated_rules: dict[str, int | None] = field(default_factory=dict)  # each with its line
    rules_above: dict[str, int] = field(default_factory=dict)  # on lines such as `Rule: HighLife`
    mentioned_rules: dict[str, int] = field(default_factory=dict)  # in prose, which is skipped
    corner: Cell | None = None
    generation: int = 0
    name: str | None = None
    comments: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def has_rule(self) -> bool:
        return bool(self.stated_rules or self.rules_above)

    def warn(self, words: str, line: int | None = None) -> None:
        self.warnings.append(self.text.message(words, line))

    def note(self, line: Line) -> None:
        """Keeps a `#` line that is a name, an author or a comment. Any other must be harmless."""
        key, words = line.text[1:2], line.text[2:]
        if key not in ("C", "c", "D", "N", "O") or re.match(r"\S.*(?:Pos|Gen)=", words):
            self.skip(line)
        elif key == "N" and not self.name:
            self.name = words.strip() or None
        elif key != "O":
            self.note_comment(words)
        elif words:
            self.comments.append(f"Author: {words.strip()}")

    def note_comment(self, words: str) -> None:
        """Keeps what follows a comment's mark, with any indent beyond the one usual space."""
        self.comments.append(words[1:] if words[:1].isspace() else words)

    def note_line_above(self, line: Line) -> None:
        """Takes a rule or a position from the text above a pattern, and skips the rest."""
        if rule := RULE_LINE.match(line.text):
            self.rules_above.setdefault(rule[1], line.number)
        elif "#CXRLE" in line.text:
            self.note_extended_header(line.rest(line.text.index("#CXRLE")))
        else:
            self.skip(line)

    def skip(self, line: Line) -> None:
        """Passes over a line, unless it seems to have held a part of the pattern."""
        hides_cells = re.fullmatch(_HIDDEN_CELLS, line.text) and not is_prose(line.text[1:])
        if hides_cells or re.search("|".join(_DAMAGED_SETTINGS), line.text):
            cause = "looks like cells, a position or a generation, but is not valid here"
            raise self.text.error(f"{shortened(line.text)} {cause}", line.number)
        self.note_mentions(line)

    def note_mentions(self, line: Line) -> None:
        for found in re.finditer("|".join(_RULE_MENTIONS), line.text):
            self.mentioned_rules.setdefault(found[found.lastindex or 0].strip(".,;:"), line.number)

    def note_rule(self, words: str, line: int | None) -> None:
        if words.strip():
            self.stated_rules.setdefault(words.strip(), line)

    def note_extended_header(self, line: Line) -> None:
        """Reads Golly's `#CXRLE Pos=-7,12 Gen=345`."""
        start, *settings = re.split(r"(?i)\b(pos|gen)\s*+=", line.text)
        if start[len("#CXRLE") :].strip():
            raise self.text.error("expected Pos= or Gen= after #CXRLE", line.number)
        for key, value in zip(settings[::2], settings[1::2], strict=True):
            note = self.note_generation if key.lower() == "gen" else self.note_corner
            note(value.rstrip(", "), line.number)

    def note_corner(self, words: str, line: int) -> None:
        with self.text.blame(line):
            self.corner = read_cell(words.replace(",", " "))

    def note_generation(self, words: str, line: int) -> None:
        words = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", words.strip())
        with self.text.blame(line):
            self.generation = read_coordinate(words, "the generation")
        if self.generation < 0:
            self.warn("the generation is negative, so the pattern starts at 0 instead", line)

    @cached_property
    def rule(self) -> Rule:
        """The caller's rule, or else the file's."""
        chosen = self.options.rule
        if chosen is None:
            self._check_mentions()
            return self._written_rule()
        if isinstance(chosen, str) and ".rule" not in chosen:
            with suppress(RuleError):  # a rule file that came with the pattern may have this name
                return self._find_rule(chosen)
        return as_rule(chosen)

    @cached_property
    def own_rule(self) -> Rule | None:
        """The file's rule, or None if that is faulty and the caller has replaced it."""
        if self.options.rule is None:
            return self.rule
        with suppress(FormatError, RuleError, LimitError):
            return self._written_rule()
        return None

    @cached_property
    def rule_of_cells(self) -> Rule:
        """The rule that gives the cells their states: the file's own if its marks must come off."""
        own = self.own_rule
        return own if own and without_marks(own) and self.rule.states == 2 else self.rule

    def check_state(self, state: int, line: int | None = None) -> None:
        rule = self.rule_of_cells
        if state >= rule.states:
            cause = f"a cell has state {state}, but under {rule} the states are 0 to "
            raise self.text.error(f"{cause}{rule.states - 1}", line)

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
        corner = corner or self.corner
        if corner is None and self.rule.grid:
            corner = self.default_corner(tree.bounds.right, tree.bounds.bottom)
        rule, generation = self.rule_of_cells, max(self.generation, 0)
        with self.text.blame():
            if rule.strobes and (generation - self.generation) % 2:
                raise FormatError(f"under {rule}, an odd generation can't be taken for 0")
            tree = tree.shift(*corner) if corner else tree
            pattern = from_tree(tree, rule, generation, self.name, tuple(self.comments))
            if rule == self.rule:
                return pattern if self.options.marks or self.options.rule else drop_marks(pattern)
            if drop_marks(pattern) is pattern:
                cause = "a cell has state 6, a boundary that kills its neighbours"
                raise FormatError(f"{cause}, which {self.rule} lacks")
            return pattern.replace(rule=self.rule)

    def _written_rule(self) -> Rule:
        rules = {}
        for words, line in (self.rules_above | self.stated_rules).items():
            # Above a pattern that states its rule, "Rule: see below" is only a remark.
            is_remark = self.stated_rules and words not in self.stated_rules
            with suppress(RuleError) if is_remark else nullcontext(), self.text.blame(line):
                rules[self._find_rule(words)] = line
            if len(rules) > 1:
                first, second = (f"{rule} on line {number}" for rule, number in rules.items())
                raise self.text.error(f"it gives two rules, {first} and {second}", line)
        return next(iter(rules), LIFE)

    def _check_mentions(self) -> None:
        """Refuses to take a pattern with no rule for Life if the text round it names another."""
        for words in [] if self.has_rule else [*self.mentioned_rules][:_MOST_RULES_MENTIONED]:
            with suppress(RuleError, LimitError):  # then it is only a word
                if self._find_rule(words) != LIFE:
                    raise self.text.error(
                        f"the text names the rule {words}, but the pattern states none; put "
                        f"'Rule: {words}' on a line above it, or choose the rule as you open it",
                        self.mentioned_rules[words],
                    )

    def _find_rule(self, words: str) -> Rule:
        archived = self.options.archived_rules("".join(words.split()).partition(":")[0])
        return read_rule(words, inline=chain(self.rule_files, archived), folder=self.options.folder)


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


def read_cell(words: str) -> Cell:
    if len(words.split()) != 2:
        raise FormatError(f"expected two coordinates, found {shortened(words.strip())}")
    x, y = (read_coordinate(word, "a coordinate") for word in words.split())
    return x, y


def check_size(size: int, format_name: str) -> None:
    """Refuses to write about `size` bytes if we could not read them back."""
    if size > MAX_FILE_BYTES:
        raise LimitError(
            f"as {format_name} this pattern would take up to {abbreviated(size >> 20)} MB, past "
            f"the limit of {MAX_FILE_BYTES >> 20:,} MB; save it as macrocell (.mc)"
        )
