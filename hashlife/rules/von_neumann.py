"""John von Neumann's rule of 29 states, and Renato Nobili's of 32, which lets wires cross.

State 0 is the ground, and 1 to 8 are a cell under construction. Then come arrows, which carry a
signal: ordinary ones from 9 and special ones from 17, each four quiet and four excited, pointing
east, north, west and south. From 25 are the confluent states, which join, delay and fork signals.
"""

from enum import Enum, auto
from functools import cache, partial

from hashlife.rules.colors import BACKGROUND, from_hex, gradient
from hashlife.rules.definition import cells_named, tree_of_function
from hashlife.rules.rule_file import NamedRule

_SIDES = cells_named("E N W S")  # a side or a direction is an index into this
_ORDINARY, _SPECIAL, _CONFLUENT, _CROSSING = 9, 17, 25, 29
_EXCITED = 4  # what a signal adds to an arrow's state

# What each of the states 0 to 8 becomes without a signal, and with one.
_CONSTRUCTION = (0, 1), (2, 3), (4, 5), (6, 7), (8, 11), (12, 17), (18, 19), (20, 25), (9, 10)


class _Role(Enum):
    """What a neighbour is to a cell. An arrow that points at it is an input; others, outputs."""

    NOTHING = auto()
    OUTPUT = auto()
    QUIET_INPUT = auto()  # an ordinary arrow with no signal
    ORDINARY_SIGNAL = auto()
    SPECIAL_SIGNAL = auto()
    CONFLUENT_SIGNAL = auto()


_Sides = tuple[_Role, ...]


@cache
def von_neumann_rule(name: str) -> NamedRule:
    """`JvN29` or `Nobili32`."""
    states = int(name[-2:])
    roles = {
        cell: [_role(state, side) for state in range(states)] for side, cell in enumerate(_SIDES)
    }
    tree = tree_of_function(roles, partial(_next_state, nobili=states == 32))
    arrows = [color for color in from_hex("5a6aff 30e060 e04040 ff80ff") for _ in _SIDES]
    confluent = from_hex("ffa000 ffd040 ffe880 ffffff 80ffff 40d0d0 c0ffe0")
    colors = (BACKGROUND, *gradient((150, 70, 20), (220, 190, 150), 8), *arrows, *confluent)
    return NamedRule(name, tree, states, colors[:states])


def _role(state: int, side: int) -> _Role:
    if state >= _CONFLUENT:
        feeds = state in (27, 28, 31, _CROSSING + side % 2)
        return _Role.CONFLUENT_SIGNAL if feeds else _Role.NOTHING
    if state < _ORDINARY:
        return _Role.NOTHING
    kind, direction = divmod(state - _ORDINARY, 4)
    if direction != (side + 2) % 4:
        return _Role.OUTPUT
    return (_Role.QUIET_INPUT, _Role.ORDINARY_SIGNAL, _Role.NOTHING, _Role.SPECIAL_SIGNAL)[kind]


def _next_state(state: int, sides: _Sides, nobili: bool) -> int:
    if state < _ORDINARY:
        return _CONSTRUCTION[state][_Role.ORDINARY_SIGNAL in sides or _Role.SPECIAL_SIGNAL in sides]
    if state < _CONFLUENT:
        return _next_arrow(state, sides)
    return 0 if _Role.SPECIAL_SIGNAL in sides else _next_confluent(state, sides, nobili)


def _next_arrow(state: int, sides: _Sides) -> int:
    """A signal of the other kind destroys an arrow. One of its own excites it, but not head on."""
    first, own, other = _ORDINARY, _Role.ORDINARY_SIGNAL, _Role.SPECIAL_SIGNAL
    if state >= _SPECIAL:
        first, own, other = _SPECIAL, other, own
    if other in sides:
        return 0
    direction = (state - first) % 4
    behind = sides[:direction] + sides[direction + 1 :]
    return first + direction + _EXCITED * (own in behind or _Role.CONFLUENT_SIGNAL in behind)


def _next_confluent(state: int, sides: _Sides, nobili: bool) -> int:
    """A confluent cell fires when all its ordinary inputs carry a signal, with a delay of two."""
    axes = sides[0::2], sides[1::2]
    if nobili and all(_is_wire(axis) for axis in axes):
        across, down = (_Role.ORDINARY_SIGNAL in axis for axis in axes)
        return (_CONFLUENT, 29, 30, 31)[across + 2 * down]
    fires = _Role.ORDINARY_SIGNAL in sides and _Role.QUIET_INPUT not in sides
    if nobili and state < _CROSSING and not fires and _Role.OUTPUT not in sides:
        return state  # with no output, the cell holds its signal, and so serves as a memory
    return _CONFLUENT + fires + 2 * (state in (26, 28))


def _is_wire(axis: _Sides) -> bool:
    return _Role.OUTPUT in axis and (_Role.QUIET_INPUT in axis or _Role.ORDINARY_SIGNAL in axis)
