"""What every family of rules can say about itself, and the family that Life belongs to."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hashlife.rules import notation
from hashlife.rules.neighbourhood import symmetries_of

Color = tuple[int, int, int]

_ALL_NEIGHBOURHOODS = (1 << 512) - 1


class RuleText(NamedTuple):
    """The text of a rule file, and where it stands, for messages.

    It defines the rule called `name`, or else the one that its `@RULE` line names.
    """

    text: str
    origin: str
    first_line: int = 1
    name: str | None = None


class Family(ABC):
    """How a cell's next state follows from its neighbours. It knows nothing of a grid's edges."""

    states: int

    @abstractmethod
    def __str__(self) -> str:
        """The name or spelling that Golly knows."""

    @property
    def range(self) -> int:
        """How far a cell sees, which is the speed of light."""
        return 1

    @property
    def plain_table(self) -> int | None:
        """The table of two states on the 3x3 block, without B0, that the stored cells obey."""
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
    def is_for_circuits(self) -> bool:
        """Whether its patterns are mostly built of small parts that recur, as circuits are."""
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
        """The table for the stored cells, or one for even generations and one for odd."""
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
