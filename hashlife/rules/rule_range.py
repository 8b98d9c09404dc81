"""The least and the greatest rule under which a pattern runs as it does under its own."""

from collections.abc import Iterator
from functools import lru_cache

from hashlife.rules import notation
from hashlife.rules.neighbourhood import (
    CENTRE,
    HEXAGONAL,
    MOORE,
    VON_NEUMANN,
    set_of,
    with_count,
    with_letter,
)
from hashlife.rules.rule import Rule


def rule_range(table: int, used: int) -> tuple[str, str]:
    """The two rules that agree with the table on the `used` neighbourhoods.

    They are in the table's own notation. Each condition of it that no used neighbourhood meets,
    such as S8 or B2a, is left out of the first rule and put into the second.
    """
    free = sum(condition for condition in _conditions_of(table) if not condition & used)
    return notation.spell(table & ~free), notation.spell(table | free)


def is_hexagonal(rule: Rule) -> bool:
    """Whether the rule is one for the hexagonal grid."""
    # These are not imported at the top, so that Life starts without them.
    from hashlife.rules.larger_than_life import LargerThanLife
    from hashlife.rules.multistate import Suffixed

    if isinstance(rule._family, LargerThanLife):
        return rule._family.neighbourhood.is_hexagonal
    if isinstance(rule._family, Suffixed):
        return rule._family.neighbours == HEXAGONAL
    table = getattr(rule._family, "table", None)
    return table is not None and notation.spell(table).endswith("H") and "MAP" not in str(rule)


@lru_cache(maxsize=64)
def _conditions_of(table: int) -> list[int]:
    """The conditions, such as S8 or B2a, of the simplest notation that can write the table."""
    return next(sets for sets in _notations() if all(table & one in (0, one) for one in sets))


def _notations() -> Iterator[list[int]]:
    """Each notation's conditions, as sets of neighbourhoods, from plain counts to a full MAP."""
    counts = [[with_count(cells, n) for n in range(9)] for cells in (MOORE, VON_NEUMANN, HEXAGONAL)]
    letters = [letter for count in range(1, 8) for letter in with_letter(count).values()]
    for births in *counts, [with_count(MOORE, 0), *letters, with_count(MOORE, 8)]:
        yield births + [birth << CENTRE for birth in births]
    for cells in VON_NEUMANN | CENTRE, HEXAGONAL | CENTRE, MOORE | CENTRE:
        yield [
            set_of(index for index in range(512) if index & cells == entry)
            for entry in range(512)
            if entry & cells == entry
        ]
