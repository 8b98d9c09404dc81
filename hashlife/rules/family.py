"""`Family`, the base class for each kind of rule, and `TwoState`, the kind that Life is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from hashlife.rules import notation
from hashlife.rules.neighbourhood import symmetries_of

Color = tuple[int, int, int]
Value = TypeVar("Value")

_ALL_NEIGHBOURHOODS = (1 << 512) - 1


def fact(method: Callable[[Any], Value]) -> Value:
    """A `cached_property` that a type checker lets override one of `Family`'s plain attributes."""
    return cast(Value, cached_property(method))


class RuleText(NamedTuple):
    """The text of a rule file. `origin` and `first_line` say where it was found, for messages.

    It defines the rule called `name`, or else the one that its `@RULE` line names.
    """

    text: str
    origin: str
    first_line: int = 1
    name: str | None = None


class Family:
    """How a cell's next state follows from its neighbours. It knows nothing of a grid's edges.

    A family's `str` is the name or spelling that Golly knows. It overrides those of these facts
    that differ for it. `Rule` shows some as its own, and describes them.
    """

    states: int
    range: int = 1
    has_b0: bool = False
    strobes: bool = False
    has_dying_states: bool = False
    colors: tuple[Color, ...] | None = None
    source: str | None = None

    # The 512-bit table that steps the stored cells, if one such table without B0 is enough.
    plain_table: int | None = None
    # Whether stored cells appear out of nothing. Only a finite grid can run such a rule.
    fills_empty_space: bool = False
    # Whether its patterns are mostly built of small parts that recur, as circuits are.
    is_for_circuits: bool = False

    @property
    def symmetries(self) -> tuple[str, ...]:
        """The transforms that are known to commute with the rule, starting with `identity`."""
        return ("identity",) if self.plain_table is None else symmetries_of(self.plain_table)

    @fact
    def state_names(self) -> tuple[str | None, ...]:
        ages = range(1, self.states - 1)
        return "dead", "alive", *(f"dying {age}" if self.has_dying_states else None for age in ages)


@dataclass(frozen=True)
class TwoState(Family):
    """Two states on the 3x3 block. Bit i of `table` is what neighbourhood i gives.

    Under B0 the whole plane turns on. Like Golly, we then store the cells that differ from the
    background, and step them by tables without B0.
    """

    table: int
    states = 2

    def __str__(self) -> str:
        return self._spelling

    @cached_property
    def _spelling(self) -> str:
        return notation.spell(self.table, wolfram=True)

    @fact
    def has_b0(self) -> bool:
        return bool(self.table & 1)

    @fact
    def strobes(self) -> bool:
        return self.has_b0 and not self.table >> 511

    @property
    def turns(self) -> tuple[int, ...]:
        """The tables that take turns to step the stored cells, starting at an even generation.

        There are two if the background strobes, and else one. Where the background is on, the true
        cells are the stored ones inverted, so a table inverts its input, its output or both.
        """
        if not self.has_b0:
            return (self.table,)
        of_inverted_cells = int(f"{self.table:0512b}"[::-1], 2)
        if self.strobes:
            return self.table ^ _ALL_NEIGHBOURHOODS, of_inverted_cells
        return (of_inverted_cells ^ _ALL_NEIGHBOURHOODS,)

    @fact
    def plain_table(self) -> int | None:
        return None if self.strobes else self.turns[0]

    @property
    def symmetries(self) -> tuple[str, ...]:
        return symmetries_of(self.table)
