"""Hands the core a two-state rule on the 3x3 block. automata.py does so for the other families."""

from functools import lru_cache
from itertools import chain

from hashlife import _core
from hashlife.rules.circuit import compile_circuit
from hashlife.rules.rule import LIFE


@lru_cache(maxsize=1024)
def two_state_rule(table: int) -> _core.Rule:
    # With no gates, the kernel runs the code that it has for Life itself.
    gates = (True, b"") if table == LIFE._table else circuit_of(table)
    return _core.TwoStateRule(table.to_bytes(64, "little"), [gates])


def circuit_of(table: int) -> tuple[bool, bytes]:
    circuit = compile_circuit(table)
    return circuit.counted, bytes(chain.from_iterable(circuit.gates))
