"""Rules as values."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from hashlife.base.errors import RuleError
from hashlife.base.files import with_home
from hashlife.base.limits import MAX_RULE_LENGTH
from hashlife.rules import notation
from hashlife.rules.family import Color, Family, TwoState
from hashlife.rules.family import RuleText as RuleText
from hashlife.rules.notation import SpellingError

# The other families are imported where they are first needed, so that Life starts without them.
if TYPE_CHECKING:
    from hashlife.rules.grid import Grid

_LONGEST_QUOTED = 200


class Rule:
    """A rule, and the grid that it runs on.

    `text` is a notation such as `B36/S23`, `B2-a/S12`, `W30`, `345/2/4`, `LifeHistory` or
    `R5,C0,M1,S34..58,B34..45,NM`; a name such as `HighLife` or `WireWorld`; or the name or the path
    of a rule file. A suffix such as `:T100,80` bounds the grid. Anything else raises `RuleError`.

    Spellings of one rule are equal, and `str` gives them the same canonical one:

    >>> Rule("23/36"), Rule("Brian's Brain:t100")
    (Rule('B36/S23'), Rule('/2/3:T100,100'))
    >>> Rule("Life") == Rule("b3s23")
    True
    """

    __module__ = "hashlife"

    states: int  # how many there are, with the empty one, 0
    range: int  # how far a cell sees, which is the speed of light
    has_b0: bool  # whether the background turns on, so that we store the cells that differ from it
    strobes: bool  # whether the background is on at odd generations, and off at even ones
    has_dying_states: bool  # whether the states above 1 count up and vanish, as in Generations
    state_names: tuple[str | None, ...]  # by state, such as "wire"; None where a state has none
    colors: tuple[Color, ...] | None  # by state; two states have none, unless a rule file has
    source: str | None  # the text of the rule file, where the name alone would not do
    grid: Grid | None
    _family: Family
    _hash: int
    # Whether the rule is like Life: it has two states and sees the 3x3 block, its plane is
    # unbounded, and its background never changes.
    is_plain: bool
    # Only a plain rule has this. Bit i is the next state for neighbourhood i of neighbourhood.py.
    _table: int

    def __init__(self, text: str | Rule) -> None:
        rule = as_rule(text)
        self._become(rule._family, rule.grid)

    def _become(self, family: Family, grid: Grid | None) -> Self:
        # Each of our attributes that a family also has is copied from it.
        names = [name for name in Rule.__annotations__ if hasattr(family, name)]
        facts = {name: getattr(family, name) for name in names}
        if not grid and family.plain_table is not None:
            facts["_table"] = family.plain_table
        vars(self).update(facts, is_plain="_table" in facts)
        vars(self).update(_family=family, grid=grid, _hash=hash((family, grid)))
        return self

    @staticmethod
    def from_file(path: str | os.PathLike[str]) -> Rule:
        """The rule in one of Golly's `.rule` files. It no longer needs the file."""
        from hashlife.rules import lookup

        return _rule_of(lookup.from_file(Path(with_home(path))), None)

    @property
    def bounds(self) -> tuple[int | None, int | None] | None:
        """The grid's `(width, height)`, with `None` for an infinite side; `None` if unbounded."""
        return (self.grid.width or None, self.grid.height or None) if self.grid else None

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Rule never changes")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rule):
            return NotImplemented
        return self is other or (self._family, self.grid) == (other._family, other.grid)

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        return f"{self._family}:{self.grid}" if self.grid else str(self._family)

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

    # A pickle holds only the rule's spelling and the text of its rule file, so it stays readable
    # when our classes change, and on a machine that lacks the file.
    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._family, TwoState):
            return Rule, (str(self),)
        return Rule, ("Life",), (str(self), self.source)

    def __setstate__(self, state: tuple[str, str | None]) -> None:
        from hashlife.rules import lookup, rule_file

        text, source = state
        name, _, suffix = text.partition(":")
        family: Family | None
        if source:
            family = rule_file.read_rule_file(RuleText(source, "a pickled rule"), name)
        elif not (family := lookup.built_in(name)):
            raise RuleError(f"the pickled rule {name!r} is not built into this version")
        self._become(*lookup.on_grid(family, suffix))


def _rule_of(family: Family, grid: Grid | None) -> Rule:
    return object.__new__(Rule)._become(family, grid)


def as_rule(rule: Rule | str) -> Rule:
    """The rule itself, or the one that the user's own string names, which may be a path."""
    if isinstance(rule, Rule):
        return rule
    if not isinstance(rule, str):
        raise TypeError(f"a rule is a string such as 'B3/S23', not {type(rule).__name__}")
    return read_rule(rule, typed=True)


def read_rule(
    text: str, *, inline: Iterable[RuleText] = (), folder: Path | None = None, typed: bool = False
) -> Rule:
    """The rule that a text names, given the rule files that came with a pattern, and its folder.

    `typed` says that the text is the user's own. A pattern's file may not name a path.
    """
    if rule := _two_state_rule(text):
        return rule
    from hashlife.rules import lookup

    try:
        if typed and (match := re.fullmatch(r"(.*\.rule)(?::(.*))?", text.strip())):
            if not (path := lookup.existing_file(Path(match[1]))):
                raise SpellingError("there is no such file")
            return _rule_of(*lookup.on_grid(lookup.from_file(path), match[2] or ""))
        if len(compact := "".join(text.split())) > MAX_RULE_LENGTH:
            raise SpellingError("it is too long to be a rule")
        name, _, suffix = compact.partition(":")
        return _rule_of(*lookup.on_grid(lookup.find_family(name, inline, folder, typed), suffix))
    except SpellingError as reason:
        shown = text if len(text) <= _LONGEST_QUOTED else text[:60] + "..."
        raise RuleError(f"rule {shown!r}: {reason}") from None


@lru_cache(maxsize=256)
def _two_state_rule(text: str) -> Rule | None:
    """A shortcut for the usual rules. It leaves any error for the full search to report."""
    with suppress(SpellingError):
        if len(text) <= MAX_RULE_LENGTH and (table := notation.parse(text)) is not None:
            return _rule_of(TwoState(table), None)
    return None


def require_plain(rule: Rule, study: str) -> None:
    """Refuses a study, such as "a census", whose reasoning holds only for rules like Life."""
    if rule.is_plain:
        return
    if rule.states > 2:
        reason = f"has {rule.states} states"
    elif rule.grid:
        reason = f"is on a bounded {rule.grid.name}"
    elif rule.strobes:
        reason = "has B0, so its background flips each generation"
    elif rule._family.fills_empty_space:
        reason = "turns empty space on"
    else:
        reason = f"is Larger than Life, with range {rule.range}"
    raise RuleError(
        f"{study} needs two states, the 3x3 neighbourhood and an empty, unbounded plane, "
        f"but {rule} {reason}"
    )


def without_grid(rule: Rule) -> Rule:
    """The same rule on the unbounded plane."""
    return _rule_of(rule._family, None) if rule.grid else rule


def without_marks(rule: Rule) -> Rule | None:
    """The two-state rule under a History or Super rule, on the same grid. Others have none."""
    if rule.states == 2:
        return None
    from hashlife.rules.multistate import Marked

    return _rule_of(rule._family.plain, rule.grid) if isinstance(rule._family, Marked) else None


@lru_cache(maxsize=256)
def symmetries(rule: Rule | str) -> tuple[str, ...]:
    """The names of the transforms known to commute with the rule, starting with `identity`."""
    rule = as_rule(rule)
    return ("identity",) if rule.grid else rule._family.symmetries


LIFE = as_rule("B3/S23")
