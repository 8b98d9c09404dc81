"""The two ways in which a rule file gives a rule of any states on the 3x3 block.

Cells of the block are numbered in reading order, from 0 in the north-west, so the centre is 4.
"""

from array import array
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from hashlife.rules.neighbourhood import set_of

NW, N, NE, W, CENTRE, E, SW, S, SE = range(9)

Kind = TypeVar("Kind", bound=Hashable)


class DefinitionError(Exception):
    """Its arguments are the cause, and the number of the line if one is to blame."""


@dataclass(frozen=True)
class TransitionTable:
    """Transitions in order. The first that matches gives the next state; with none a cell stays.

    A transition has a set of states for each of `cells`. `sets` are those sets as bit masks, and
    `inputs` holds each transition's places in `sets`, as 32-bit numbers.
    """

    states: int
    cells: tuple[int, ...]
    sets: tuple[int, ...]
    inputs: bytes
    results: bytes

    def _transitions(self) -> Iterator[tuple[list[int], int]]:
        places, count = memoryview(self.inputs).cast("I"), len(self.cells)
        for number, result in enumerate(self.results):
            yield [self.sets[at] for at in places[number * count : (number + 1) * count]], result

    @cached_property
    def fills_empty_space(self) -> bool:
        matches = (result for sets, result in self._transitions() if all(s & 1 for s in sets))
        return next(matches, 0) != 0

    def two_state_table(self) -> int:
        """The rule as the 512 bits of `neighbourhood`, if it has just two states."""
        undecided, table = (1 << 512) - 1, 0
        for sets, result in self._transitions():
            matched = undecided
            for cell, states in zip(self.cells, sets, strict=True):
                matched &= _blocks_with(cell, states)
            table |= matched * result
            undecided ^= matched
        return table | undecided & _blocks_with(CENTRE, 0b10)


@dataclass(frozen=True)
class DecisionTree:
    """Nodes of one 32-bit entry for each state, of which the last is the root.

    The state of each of `cells` in turn picks an entry. That is the number of the next node, and
    after the last cell it is the next state.
    """

    states: int
    cells: tuple[int, ...]
    entries: bytes

    def _next_state(self, block: Sequence[int]) -> int:
        entries = memoryview(self.entries).cast("I")
        entry = len(entries) // self.states - 1
        for cell in self.cells:
            entry = entries[entry * self.states + block[cell]]
        return entry

    @property
    def fills_empty_space(self) -> bool:
        return self._next_state([0] * 9) != 0

    def two_state_table(self) -> int:
        """The rule as the 512 bits of `neighbourhood`, if it has just two states."""
        return set_of(i for i in range(512) if self._next_state([int(bit) for bit in f"{i:09b}"]))


def tree_of_function(
    neighbours: Mapping[int, Sequence[Kind]], next_state: Callable[[int, tuple[Kind, ...]], int]
) -> DecisionTree:
    """The tree of `next_state(centre, kinds of neighbour)`.

    `neighbours` gives, for each cell that matters, the kind of each state there. The function is
    called for each mix of kinds, of which there are far fewer than of states.
    """
    kinds = list(neighbours.values())
    states = len(kinds[0])
    numbers: dict[tuple[int, ...], int] = {}

    @cache
    def node(known: tuple[Kind, ...]) -> int:
        if len(known) == len(kinds):
            entries = [next_state(centre, known) for centre in range(states)]
        else:
            entries = [node((*known, kind)) for kind in kinds[len(known)]]
        return numbers.setdefault((len(known), *entries), len(numbers))

    node(())
    entries = array("I", [entry for key in numbers for entry in key[1:]])
    return DecisionTree(states, (*neighbours, CENTRE), entries.tobytes())


@cache
def _blocks_with(cell: int, states: int) -> int:
    """The two-state neighbourhoods in which a cell's state is in a set."""
    return set_of(index for index in range(512) if states >> (index >> (8 - cell) & 1) & 1)
