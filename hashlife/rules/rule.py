"""Rules as values."""

from dataclasses import dataclass
from functools import lru_cache

from hashlife.rules import notation
from hashlife.rules.neighbourhood import TRANSFORMS, subsets


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """A two-state rule on the 3x3 neighbourhood, without B0.

    `text` is in any usual notation: life-like (`B36/S23`, `23/36`, `b36s23`, `Life`), with an
    `H` or `V` suffix, Hensel (`B2-a/S12`) or `MAP`. Anything else raises `RuleError`.

    Rules that act alike are equal, and `str` gives them the same canonical spelling:

    >>> Rule("23/36")
    Rule('B36/S23')
    >>> Rule("Life") == Rule("b3s23")
    True
    """

    __module__ = "hashlife"

    # Bit i is the next state of neighbourhood i, numbered as in `neighbourhood`.
    _table: int

    def __init__(self, text: "str | Rule") -> None:
        if not isinstance(text, str | Rule):
            raise TypeError(f"a rule is a string such as 'B3/S23', not {type(text).__name__}")
        table = text._table if isinstance(text, Rule) else notation.parse(text)
        object.__setattr__(self, "_table", table)

    def __str__(self) -> str:
        return _spelling(self._table)

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

    def __reduce__(self) -> tuple[type["Rule"], tuple[str]]:
        # The spelling is public and so outlives any change to the table's layout.
        return Rule, (str(self),)


_spelling = lru_cache(maxsize=256)(notation.spell)
_parsed = lru_cache(maxsize=256)(Rule)


def as_rule(rule: Rule | str) -> Rule:
    """The rule itself, or the one that a string spells."""
    if isinstance(rule, Rule):
        return rule
    return _parsed(rule) if isinstance(rule, str) else Rule(rule)


@lru_cache(maxsize=256)
def symmetries(rule: Rule | str) -> tuple[str, ...]:
    """The names of the transforms that commute with the rule, starting with `identity`."""
    table = as_rule(rule)._table
    states = [table >> index & 1 for index in range(512)]
    return tuple(
        name
        for name, cells in TRANSFORMS.items()
        if [states[image] for image in subsets(cells)] == states
    )


LIFE = as_rule("B3/S23")
