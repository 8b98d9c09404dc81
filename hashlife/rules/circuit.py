"""Compiles a transition table to the multiplexer program that the bit-sliced kernel interprets.

Wire 0 is constant 0, wire 1 is constant 1, wires 2 to 10 are the inputs, and gate k drives wire
11 + k. The program is a reduced binary decision diagram, so it has at most 141 gates.

A function of the inputs is held as a truth table: an integer whose bit i is the function's value
when input j (wire 2 + j) is bit j of i.
"""

from functools import cache, lru_cache
from itertools import permutations
from typing import NamedTuple

from hashlife.rules.neighbourhood import CENTRE, MOORE, set_of, with_count

Gate = tuple[int, int, int]

_FIRST_INPUT = 2
_FIRST_GATE = 11

# A decision diagram's size depends on the order in which it tests the inputs, so we try several.
# Each is tried with the centre, which is input 4, put first and put last.
_COUNT_ORDERS = tuple((3, *bits) for bits in permutations(range(3)))
_CELL_ORDERS = (
    (8, 7, 6, 5, 3, 2, 1, 0),  # by rows
    (8, 7, 6, 3, 0, 1, 2, 5),  # round the ring
    (8, 6, 2, 0, 7, 5, 3, 1),  # corners first
    (7, 5, 3, 1, 8, 6, 2, 0),  # edges first
)


class Circuit(NamedTuple):
    """A program whose last gate gives a cell's next state.

    A gate `(select, low, high)` of earlier wires gives `high` where `select` is 1, else `low`.

    If `counted`, wires 2 to 5 are bits 0 to 3 of the number of live cells in the whole 3x3 block,
    and wire 6 is the centre. Otherwise wire 2 + j is bit j of the neighbourhood's index.
    """

    counted: bool
    gates: tuple[Gate, ...]


@lru_cache(maxsize=256)
def compile_circuit(table: int) -> Circuit:
    """The smallest circuit found for a table, counted if the rule is outer-totalistic."""
    by_count = _by_count(table)
    ones, zeros = by_count or (table, table ^ _always(9))
    others = _COUNT_ORDERS if by_count else _CELL_ORDERS
    orders = [(4, *order) for order in others] + [(*order, 4) for order in others]
    programs = (_Diagram(order).program(ones, zeros) for order in orders)
    return Circuit(counted=by_count is not None, gates=min(programs, key=len))


def _by_count(table: int) -> tuple[int, int] | None:
    """The counted inputs that give 1 and those that give 0, or None if counts don't decide.

    Inputs that can't occur, such as a count of 0 with a live centre, are in neither.
    """
    ones = zeros = 0
    for centre in (0, 1):
        for count in range(9):
            alike = with_count(MOORE, count) << centre * CENTRE
            inputs = centre << 4 | count + centre
            if table & alike == alike:
                ones |= 1 << inputs
            elif table & alike == 0:
                zeros |= 1 << inputs
            else:
                return None
    return ones, zeros


def _always(inputs: int) -> int:
    """The truth table of constant 1."""
    return (1 << (1 << inputs)) - 1


@cache
def _input_tables(inputs: int) -> tuple[int, ...]:
    """The truth table of each input."""
    return tuple(set_of(i for i in range(2**inputs) if i >> j & 1) for j in range(inputs))


class _Diagram:
    """A decision diagram under construction, which decides on the inputs in the given order."""

    def __init__(self, order: tuple[int, ...]) -> None:
        self.order = order
        self.always = _always(len(order))
        self.inputs = _input_tables(len(order))
        self.tables = {0: 0, 1: self.always} | dict(enumerate(self.inputs, _FIRST_INPUT))
        self.wires = {table: wire for wire, table in self.tables.items()}
        self.gates: list[Gate] = []

    def program(self, ones: int, zeros: int) -> tuple[Gate, ...]:
        """Gates whose last is 1 on `ones` and 0 on `zeros`."""
        output = self._build(ones, zeros, 0)
        return tuple(self.gates) or ((0, output, output),)

    def _build(self, ones: int, zeros: int, depth: int) -> int:
        """A wire that is 1 on `ones` and 0 on `zeros`; the first `depth` inputs don't matter."""
        if (wire := self._find(ones, zeros)) is not None:
            return wire
        deciding = self.order[depth]
        low_ones, high_ones = self._split(ones, deciding)
        low_zeros, high_zeros = self._split(zeros, deciding)
        if not (low_ones & high_zeros or low_zeros & high_ones):
            return self._build(low_ones | high_ones, low_zeros | high_zeros, depth + 1)
        low = self._build(low_ones, low_zeros, depth + 1)
        high = self._build(high_ones, high_zeros, depth + 1)
        return self._add_gate(_FIRST_INPUT + deciding, low, high)

    def _find(self, ones: int, zeros: int) -> int | None:
        """An existing wire that is 1 on `ones` and 0 on `zeros`."""
        cares = ones | zeros
        if cares == self.always:
            return self.wires.get(ones)
        return next((wire for table, wire in self.wires.items() if table & cares == ones), None)

    def _split(self, table: int, deciding: int) -> tuple[int, int]:
        """The function with one input held at 0, and with it held at 1."""
        low, high = table & ~self.inputs[deciding], table & self.inputs[deciding]
        return low | low << 2**deciding, high | high >> 2**deciding

    def _add_gate(self, select: int, low: int, high: int) -> int:
        wire = _FIRST_GATE + len(self.gates)
        table = self.tables[high] & self.tables[select] | self.tables[low] & ~self.tables[select]
        self.gates.append((select, low, high))
        self.tables[wire], self.wires[table] = table, wire
        return wire
