"""`Family`, the base class for each kind of rule, and `TwoState`, the kind that Life is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hashlife.rules import notation
from hashlife.rules.neighbourhood import symmetries_of

Color = tuple[int, int, int]

_ALL_NEIGHBOURHOODS = (1 << 512) - 1


class RuleText(NamedTuple):
    """The text of a rule file. `origin` and `first_line` say where it was found, for messages.

    It defines the rule called `name`, or else the one that its `@RULE` line names.
    """

    text: str
    origin: str
    first_line: int = 1
    name: str | None = None


class Family(ABC):
    """How a cell's next state follows from its neighbours. It knows nothing of a grid's edges."""

    states: int
    # Whether its patterns are mostly built of small parts that recur, as circuits are.
    is_for_circuits = False

    @abstractmethod
    def __str__(self) -> str:
        """The name or spelling that Golly knows."""

    @property
    def range(self) -> int:
        """How far a cell sees, which is the speed of light."""
        return 1

    @property
    def plain_table(self) -> int | None:
        """The 512-bit table that steps the stored cells, if one such table without B0 is enough."""
        return None

    @property
    def has_b0(self) -> bool:
        """Whether the background turns on, so that we store the cells that differ from it."""
        return False

    @property
    def strobes(self) -> bool:
        """Whether the background is on at odd generations, and off at even ones."""
        return False

    @property
    def fills_empty_space(self) -> bool:
        """Whether stored cells appear out of nothing. Only a finite grid can run such a rule."""
        return False

    @property
    def symmetries(self) -> tuple[str, ...]:
        """The transforms that are known to commute with the rule, starting with `identity`."""
        return ("identity",) if self.plain_table is None else symmetries_of(self.plain_table)

    @property
    def colors(self) -> tuple[Color, ...] | None:
        """A colour for each state. Two states have none, unless a rule file gives them."""
        return None

    @property
    def source(self) -> str | None:
        """The text of the rule file, where the name alone would not do."""
        return None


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

    @property
    def has_b0(self) -> bool:
        return bool(self.table & 1)

    @property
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

    @property
    def plain_table(self) -> int | None:
        return None if self.strobes else self.turns[0]

    @property
    def symmetries(self) -> tuple[str, ...]:
        return symmetries_of(self.table)
