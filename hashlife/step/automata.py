"""Describes to the core any rule that is not plain.

An *automaton* steps an array of cells, a byte each. A *base case* is what HashLife calls for its
smallest squares; for most families it unpacks the square and runs the automaton on it.

`odd` says that the first generation to be stepped from is odd, which matters only under B0.
"""

import hashlib
from array import array
from functools import lru_cache

from hashlife import _core
from hashlife._core import LEAF_LEVEL, Automaton
from hashlife.base.errors import MemoryBudgetError
from hashlife.base.integers import describe_bytes
from hashlife.base.settings import stats
from hashlife.rules.counting import plan_for
from hashlife.rules.definition import DecisionTree, TransitionTable
from hashlife.rules.family import Family, TwoState
from hashlife.rules.investigator import Investigator
from hashlife.rules.larger_than_life import LargerThanLife
from hashlife.rules.multistate import (
    HISTORY_OUTCOMES,
    TWO_STATE_OUTCOMES,
    Extended,
    Marked,
    Outcomes,
)
from hashlife.rules.neighbourhood import MOORE
from hashlife.rules.rule_file import NamedRule
from hashlife.step.kernels import circuit_of

_ALIVE, _KILLER = 1, 8  # the roles of a state, as in kernel/byte_kernel.hpp
_LISTED_STATES = 16  # a higher state is dying, and the kernel simply adds one to it
_BUDGET_PER_TABLE_BYTE = 4


@lru_cache(maxsize=64)
def base_case(family: Family, odd: bool, patch_level: int, wall: int = 0) -> _core.Rule:
    """How HashLife runs the family on an unbounded plane. `wall` is a state, or 0 for none."""
    name = hashlib.sha256(repr((family, odd, patch_level, wall)).encode()).digest()
    if not wall and isinstance(family, TwoState):
        return _core.TwoStateRule(name, list(map(circuit_of, family.turns[:: -1 if odd else 1])))

    # In one base case, no signal may travel farther than a quarter of the square's side. A strobing
    # rule needs room for two generations, so that every base case starts at the same parity. We
    # take the smallest square that allows this, since small squares recur most often in the cache.
    quarter_log2 = max(
        LEAF_LEVEL - 1 - patch_level, (family.range - 1).bit_length() + family.strobes
    )
    step_log2 = ((1 << quarter_log2) // family.range).bit_length() - 1
    level = quarter_log2 + 2 + patch_level
    return _core.ByteRule(name, automaton(family, odd), patch_level, level, step_log2, wall)


@lru_cache(maxsize=16)
def automaton(family: Family, odd: bool) -> Automaton:
    order = -1 if odd else 1
    match family:
        case TwoState():
            return _by_verdict(TWO_STATE_OUTCOMES, *family.turns[::order])
        case Extended():
            return _by_verdict(family.outcomes, family.table)
        case Marked(plain, neighbours, suffix) if suffix == "Super" or neighbours != MOORE:
            # History is Super's first seven states. Its quicker kernel assumes eight neighbours.
            return Automaton.with_super_marks(plain.turns[0].to_bytes(64, "little"), neighbours)
        case Marked(plain):
            return _by_verdict(HISTORY_OUTCOMES, plain.turns[0])
        case LargerThanLife():
            return _by_counting(family, order)
        case (
            NamedRule(definition=TransitionTable(states, cells, sets, inputs, results))
            | Investigator(definition=TransitionTable(states, cells, sets, inputs, results))
        ):
            # The core's matcher has a bit for each transition, input and state.
            _require_room_for_table(len(results) * len(cells) * states // 8)
            masks = b"".join(mask.to_bytes(32, "little") for mask in sets)
            return Automaton.by_table(states, list(cells), masks, inputs, results)
        case NamedRule(definition=DecisionTree(states, cells, entries)):
            return Automaton.by_tree(states, list(cells), entries)
    raise NotImplementedError(type(family))


def _require_room_for_table(size: int) -> None:
    """A compiled table is kept outside the store, so we allow it only a share of the budget."""
    if (needed := size * _BUDGET_PER_TABLE_BYTE) > (budget := stats().budget):
        raise MemoryBudgetError(
            f"this rule's table needs a memory budget of {describe_bytes(needed)}, not "
            f"{describe_bytes(budget)}; raise it with --memory or hashlife.configure(memory=...)"
        )


def _by_counting(rule: LargerThanLife, order: int) -> Automaton:
    neighbourhood = rule.neighbourhood
    directions, terms = plan_for(neighbourhood.weights)
    least, most = neighbourhood.extremes
    turns = [
        array("I", [n for alive in (0, 1) for pair in turn[alive] for n in (alive, *pair)])
        for turn in rule.turns[::order]
    ]
    return Automaton.by_counting(
        rule.states,
        rule.range,
        bytes(neighbourhood.state_weights or (0, 1)),
        most - least,
        bytes(array("i", [n for direction in directions for n in direction])),
        terms.tobytes(),
        list(map(bytes, turns)),
    )


def _by_verdict(outcomes: Outcomes, *tables: int) -> Automaton:
    roles = [
        _ALIVE * (state in outcomes.live_states) + _KILLER * (state == outcomes.killer)
        for state in range(_LISTED_STATES)
    ]
    lists = b"".join(
        bytes(by_state[:_LISTED_STATES]).ljust(_LISTED_STATES, b"\0")
        for by_state in (roles, outcomes.if_dead, outcomes.if_alive)
    )
    turns = [table.to_bytes(64, "little") + lists for table in tables]
    return Automaton.by_verdict(len(outcomes.if_dead), turns)
