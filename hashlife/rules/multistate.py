"""The families that add states to a two-state rule: Generations, History, Super and WireWorld.

In each, some states count as alive. A two-state table looks only at which cells are alive, and
gives a *verdict* on each cell: alive or dead. The cell's next state follows from the verdict and
from its present state.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from hashlife.base.limits import MAX_STATES
from hashlife.rules import notation
from hashlife.rules.colors import BACKGROUND, RED, YELLOW, from_hex, gradient
from hashlife.rules.family import Color, Family, TwoState, fact
from hashlife.rules.neighbourhood import MOORE, symmetries_of, with_count
from hashlife.rules.notation import SpellingError

BOUNDARY_STATE = 6  # of History and Super: it kills its neighbours

_HISTORY_NAMES = "dead", "alive", "was alive", "marked alive", "marked dead", "start", "boundary"
_HISTORY_COLORS = "303030 00ff00 000080 d8ffd8 ff0000 ffff00 606060"
_SUPER_COLORS = (
    "ff69b4 80002a 00bfff 004060 ffa040 603010 f0f0f0 404858 "
    "c080ff 402060 40ffc0 105040 ffc0c0 504010 a0c0ff 205010 e0e080 501050 80e0e0"
)


class Outcomes(NamedTuple):
    """For each state, the next one if the verdict is "dead" and if it is "alive"."""

    live_states: tuple[int, ...]
    if_dead: tuple[int, ...]
    if_alive: tuple[int, ...]
    killer: int | None = None  # a state beside which no live cell survives


TWO_STATE_OUTCOMES = Outcomes((1,), (0, 0), (1, 1))


@dataclass(frozen=True)
class Extended(Family):
    """A rule in which the verdict of `table` and a cell's own state decide its next state."""

    table: int
    outcomes: Outcomes

    @property
    def symmetries(self) -> tuple[str, ...]:
        return symmetries_of(self.table)


@dataclass(frozen=True)
class Generations(Extended):
    """A cell that fails to survive counts up through the dying states, and only then is empty."""

    states: int
    has_dying_states = True

    def __str__(self) -> str:
        base = notation.spell(self.table)
        if halves := re.fullmatch("B(.*)/S(.*?)([HV]?)", base):
            return f"{halves[2]}/{halves[1]}/{self.states}{halves[3]}"
        return f"{base}/{self.states}"

    @fact
    def colors(self) -> tuple[Color, ...]:
        return BACKGROUND, *gradient(RED, YELLOW, self.states - 1)


@dataclass(frozen=True)
class WireWorld(Extended):
    """Brian Silverman's rule: a head (1) becomes a tail (2), and then wire (3) again.

    Wire becomes a head beside one or two heads.
    """

    states = 4
    is_for_circuits = True
    colors = from_hex("303030 0080ff ffffff ff8000")
    state_names = "empty", "head", "tail", "wire"

    def __str__(self) -> str:
        return "WireWorld"


WIREWORLD = WireWorld(
    with_count(MOORE, 1) | with_count(MOORE, 2), Outcomes((1,), (0, 2, 3, 3), (0, 2, 3, 1))
)


@dataclass(frozen=True)
class Suffixed(Family):
    """A two-state rule, with more states that are named by a suffix such as `History`.

    Those states react to the `neighbours` that the two-state rule was spelt with.
    """

    plain: TwoState
    neighbours: int
    suffix: str

    def __str__(self) -> str:
        base = notation.spell(self.plain.table, neighbours=self.neighbours)
        return ("Life" if base == "B3/S23" else base) + self.suffix

    @fact
    def has_b0(self) -> bool:
        return self.plain.has_b0

    @property
    def symmetries(self) -> tuple[str, ...]:
        of_neighbours = symmetries_of(with_count(self.neighbours, 1))
        return tuple(name for name in self.plain.symmetries if name in of_neighbours)


@dataclass(frozen=True)
class Marked(Suffixed):
    """A two-state rule with marks on its cells: History has 7 states, and Super 26.

    Odd states are alive. The only mark that affects which cells live is state 6, which kills its
    neighbours.
    """

    states: int

    @fact
    def colors(self) -> tuple[Color, ...]:
        return from_hex(f"{_HISTORY_COLORS} {_SUPER_COLORS}")[: self.states]

    @fact
    def state_names(self) -> tuple[str | None, ...]:
        others = ("alive" if state % 2 else "dead" for state in range(7, self.states))
        return *_HISTORY_NAMES, *(f"{word}, mark {state}" for state, word in enumerate(others, 7))


HISTORY_OUTCOMES = Outcomes((1, 3, 5), (0, 2, 2, 4, 4, 4, 6), (1, 1, 1, 3, 3, 5, 6), BOUNDARY_STATE)


def parse_generations(text: str) -> Family | None:
    """The rule that Golly's `345/2/4`, LifeViewer's `B2/S345/C4` or Catagolue's `g4b2s345` is."""
    if match := re.fullmatch("(map.*)/([0-9]+)", text, re.IGNORECASE):
        base, states = match.groups()
    elif match := re.fullmatch("(.*)/[cg]?([0-9]+)([hv]?)", text, re.IGNORECASE):
        base, states = match[1] + match[3], match[2]
    elif match := re.fullmatch("[cg]([0-9]+)/?([bs].*)", text, re.IGNORECASE):
        states, base = match.groups()
    else:
        return None
    if (table := notation.parse(base)) is None:
        return None
    if not 2 <= int(states) <= MAX_STATES:
        raise SpellingError(f"a Generations rule has 2 to {MAX_STATES} states, not {states}")
    if table & 1:
        raise SpellingError("a Generations rule can't have B0")
    dying = (*range(2, int(states)), 0)
    outcomes = Outcomes((1,), (0, *dying), (1, 1, *dying[1:]))
    return TwoState(table) if int(states) == 2 else Generations(table, outcomes, int(states))
