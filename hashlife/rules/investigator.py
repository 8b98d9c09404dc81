"""Investigator: a two-state rule, with 19 more states that act on the cells beside them.

People use those states as walls, sinks and sources round a reaction. Unlike the marks of History,
they change which cells live, so a pattern can't do without them.
"""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hashlife.rules.colors import from_hex
from hashlife.rules.definition import CENTRE, TransitionTable
from hashlife.rules.multistate import Suffixed
from hashlife.rules.neighbourhood import set_of, subsets

STATES = 21

# These are sets of states, as bit masks.
_ANY = set_of(range(STATES))
_KILL = set_of([2, 3, 6, 7, 14, 16])
_GIVE_BIRTH = set_of([8, 9, 12, 13, 14])
_NEED_A_PARENT = set_of([15, 16])  # beside these, a birth needs a neighbour of state 1
_SEEM_ALIVE = set_of([1, 2, 4, 6, 8, 10, 12, 15, 16])
_SEEM_ALIVE_TO = _SEEM_ALIVE | set_of([17, 19]), _SEEM_ALIVE | set_of([18, 20])  # to 0, and to 1

_SWAPS = (6, 7), (10, 11), (12, 13), (19, 20)  # each generation; other states above 1 never change

_COLORS = (
    "303030 00ff00 40c0ff ff3030 ffffff 606060 ff50ff 602090 ffe000 a08000 a0d040 "
    "207040 ff9000 905010 3050ff c0c0c0 909090 ff90a0 b020b0 20b0a0 106050"
)


@dataclass(frozen=True)
class Investigator(Suffixed):
    suffix: str = "Investigator"
    states = STATES
    colors = from_hex(_COLORS)

    @cached_property
    def definition(self) -> TransitionTable:
        """The rule as a table, such as a rule file would give."""
        cells = tuple(cell for cell in range(9) if self.neighbours >> (8 - cell) & 1)
        sets: dict[int, int] = {}
        inputs, results = array("I"), bytearray()
        for state, beside, result in self._transitions(cells):
            inputs.extend(sets.setdefault(states, len(sets)) for states in (1 << state, *beside))
            results.append(result)
        return TransitionTable(STATES, (CENTRE, *cells), (*sets,), bytes(inputs), bytes(results))

    def _transitions(self, cells: tuple[int, ...]) -> Iterator[tuple[int, list[int], int]]:
        """A cell's state, a set of states for each neighbour, and its next state, by priority."""
        for first, second in _SWAPS:
            yield first, [_ANY] * len(cells), second
            yield second, [_ANY] * len(cells), first
        for state, one_in, others_in, result in (
            (1, _KILL, _ANY, 0),
            (0, _GIVE_BIRTH, _ANY, 1),
            (0, _NEED_A_PARENT, _ANY & ~set_of([1]), 0),
        ):
            for one in cells:
                yield state, [one_in if cell == one else others_in for cell in cells], result
        bits, table = tuple(1 << (8 - cell) for cell in cells), self.plain.turns[0]
        for state, alive in enumerate(_SEEM_ALIVE_TO):
            for block in subsets(bits):
                beside = [alive if block & bit else _ANY & ~alive for bit in bits]
                yield state, beside, table >> (block | state << CENTRE) & 1
