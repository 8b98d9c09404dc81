"""Hands a rule to the core, and asks it for a jump."""

from functools import lru_cache
from itertools import chain

from hashlife import _core
from hashlife.base.integers import to_bytes
from hashlife.engine.settings import default_threads
from hashlife.rules.circuit import compile_circuit
from hashlife.rules.rule import LIFE, Rule


def advance(node: _core.Node, rule: Rule, generations: int, threads: int | None) -> _core.Node:
    """What the node's cells become on an empty plane, in a node with the same centre."""
    count = to_bytes(generations)
    return _core.advance(node, native_rule(rule), count, threads or default_threads())


@lru_cache(maxsize=1024)
def native_rule(rule: Rule) -> _core.Rule:
    table = rule._table.to_bytes(64, "little")
    if rule == LIFE:
        return _core.TwoStateRule(table, [(True, b"")])
    circuit = compile_circuit(rule._table)
    return _core.TwoStateRule(table, [(circuit.counted, bytes(chain.from_iterable(circuit.gates)))])
