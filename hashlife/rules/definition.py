"""The two ways in which a rule file gives a rule of any states on the 3x3 block.

Cells of the block are numbered in reading order, from 0 in the north-west, so the centre is 4.
"""

from array import array
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from hashlife.rules.neighbourhood import set_of

CENTRE = 4

Kind = TypeVar("Kind", bound=Hashable)


class DefinitionError(Exception):
    """A fault in a rule file. `read_rule_file` adds the number of the line that was being read."""


def cells_named(names: str) -> tuple[int, ...]:
    """The numbers of cells such as `N E S W C`, where C is the centre."""
    return tuple(map(["NW", "N", "NE", "W", "C", "E", "SW", "S", "SE"].index, names.split()))


@dataclass(frozen=True)
class TransitionTable:
    """Transitions in order. The first that matches gives the next state; with none a cell stays.

    A transition matches if the state of each of `cells` is in the transition's set for that cell.
    `sets` lists the distinct sets, as bit masks. `inputs` holds, for each transition and each of
    `cells`, a 32-bit index into `sets`. `results` holds each transition's next state.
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
    """A tree of nodes, each with a 32-bit entry for every state. The last node is the root.

    From the root, the state of each of `cells` in turn picks an entry, which is the number of the
    next node. The entry that the last cell picks is the next state.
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

    Many states of a neighbour have the same effect, so `neighbours` sorts them into kinds: for each
    cell that matters, it lists the kind of each state there. `next_state` is then called once for
    each combination of kinds, of which there are far fewer than of states.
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
