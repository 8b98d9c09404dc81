"""Calls the core's HashLife, and makes its base case for a two-state rule on the 3x3 block.

The core knows a rule only as a base case: the code that steps the smallest squares directly.
automata.py makes the base cases of the other families.
"""

from functools import lru_cache
from itertools import chain

from hashlife import _core
from hashlife.base.integers import to_bytes
from hashlife.base.settings import default_threads
from hashlife.rules.circuit import compile_circuit
from hashlife.rules.rule import LIFE
from hashlife.tree.tree import Tree


def jump(bits: Tree, base_case: _core.Rule, generations: int, threads: int | None) -> Tree:
    """What the bits become on an unbounded plane. `threads` overrides the engine's setting."""
    count = to_bytes(generations)
    return bits.concentric(_core.advance(bits.node, base_case, count, threads or default_threads()))


@lru_cache(maxsize=1024)
def two_state_rule(table: int) -> _core.Rule:
    return _core.TwoStateRule(table.to_bytes(64, "little"), [circuit_of(table)])


def circuit_of(table: int) -> tuple[bool, bytes]:
    """The table as logic gates for the kernel: whether they start from a count, and the gates."""
    if table == LIFE._table:
        return True, b""  # with no gates, the core runs the code that it has for Life itself
    circuit = compile_circuit(table)
    return circuit.counted, bytes(chain.from_iterable(circuit.gates))
