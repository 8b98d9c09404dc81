"""The `@TABLE` section of a rule file, expanded to plain transitions.

One line of a table may stand for many transitions. A variable that the line uses twice is *bound*:
it has the same value in both places, so the line is repeated for each of its values. Each of those
is then repeated for every rotation or reflection of the neighbours that the symmetries allow.
"""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, chain, permutations, product
from operator import itemgetter
from typing import NamedTuple

from hashlife.base.errors import LimitError
from hashlife.base.limits import MAX_STATES, MAX_TRANSITIONS
from hashlife.rules.definition import DefinitionError, TransitionTable, cells_named
from hashlife.rules.neighbourhood import set_of

# The cells in the order of a transition, and the symmetries besides `none` and `permute`.
_NEIGHBOURHOODS = {
    "vonNeumann": ("C N E S W", "rotate4 rotate4reflect reflect_horizontal"),
    "Moore": (
        "C N NE E SE S SW W NW",
        "rotate4 rotate4reflect rotate8 rotate8reflect reflect_horizontal",
    ),
    "hexagonal": ("C N E SE S W NW", "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": ("C W E", "reflect"),
}

_mask = cache(set_of)  # of some states

Orders = Sequence[tuple[int, ...]]


class _Line(NamedTuple):
    """A line's inputs and result. Each is the name of a bound variable, or a mask of states."""

    items: list[str | int]
    bound: dict[str, tuple[int, ...]]  # the values of each; the one that varies slowest is first


def read_table(lines: Iterable[str]) -> TransitionTable:
    """The table of some lines that have no comments and are not blank."""
    reader = _Reader()
    for line in lines:
        reader.read(line)
        if len(reader.lines) > MAX_TRANSITIONS:
            break  # `expanded` refuses it
    reader.require_header()
    return reader.expanded()


class _Reader:
    def __init__(self) -> None:
        self.states = 0
        self.neighbourhood = self.symmetries = ""  # as in Golly, the last symmetries hold for all
        self.cells: tuple[int, ...] = ()
        self.variables: dict[str, tuple[int, ...]] = {}
        self.lines: list[_Line] = []

    def read(self, line: str) -> None:
        if setting := re.fullmatch(r"(\w+)\s*:\s*(.*)", line):
            return self.read_setting(setting[1].lower(), setting[2])
        self.require_header()
        if not re.match(r"var\s", line, re.IGNORECASE):
            return self.read_transition(line)
        _, *words = re.findall(r"[^\s={},]+", line)
        if len(words) < 2:
            raise DefinitionError("a variable is written as in: var a = {0, 1, 2}")
        # Golly ignores what follows a number here, and published files have typos such as {2].
        items = (w if w in self.variables else re.sub(r"^([0-9]+).*", r"\1", w) for w in words[1:])
        values = chain.from_iterable(map(self.values_of, items))
        self.variables[words[0]] = tuple(dict.fromkeys(values))
        return None

    def read_setting(self, key: str, value: str) -> None:
        if key == "symmetries":
            if not self.neighbourhood:
                raise DefinitionError("the neighborhood must come before the symmetries")
            known = ["none", "permute", *_NEIGHBOURHOODS[self.neighbourhood][1].split()]
            self.symmetries = _one_of(known, value, f"symmetries of {self.neighbourhood}")
        elif key not in ("n_states", "neighborhood", "neighbourhood"):
            raise DefinitionError(
                f"expected n_states, neighborhood or symmetries, not {key[:40]!r}"
            )
        elif self.symmetries and (self.lines or self.variables or key != "n_states"):
            raise DefinitionError(f"{key} comes too late: it belongs at the top of the table")
        elif key == "n_states":
            self.states = state_count(value)
        else:
            self.neighbourhood = _one_of(list(_NEIGHBOURHOODS), value, "neighborhoods")
            self.cells = cells_named(_NEIGHBOURHOODS[self.neighbourhood][0])

    def require_header(self) -> None:
        if not (self.states and self.symmetries):
            raise DefinitionError("a table starts with n_states, neighborhood and symmetries")

    def values_of(self, word: str) -> tuple[int, ...]:
        if word in self.variables:
            return self.variables[word]
        if not re.fullmatch("[0-9]{1,9}", word):
            raise DefinitionError(f"{word[:40]!r} is not a state, nor a variable defined above")
        if int(word) >= self.states:
            raise DefinitionError(f"state {word} is past the last, {self.states - 1}")
        return (int(word),)

    def read_transition(self, line: str) -> None:
        count = len(self.cells) + 1
        words = line.replace(",", " ").split()
        if self.states <= 10 and re.fullmatch(f"[0-9]{{{count},}}", words[0] if words else ""):
            words = list(words[0])
        if len(words) < count:
            raise DefinitionError(
                f"a transition has {count} entries (the cell, its neighbours and the result), "
                f"not {len(words)}"
            )
        words = words[:count]
        bound = {word for word in words if word in self.variables and words.count(word) > 1}
        if words[-1] not in bound and len(self.values_of(words[-1])) > 1:
            raise DefinitionError(f"the result {words[-1][:40]!r} is a variable that no input sets")
        items = [word if word in bound else _mask(self.values_of(word)) for word in words]
        values = {name: self.variables[name] for name in sorted(bound, reverse=True)}
        self.lines.append(_Line(items, values))

    def orders_of(self, line: _Line) -> Orders:
        neighbours = line.items[1:-1]
        # Neighbours that are written alike get the same index, so swapping them makes no new order.
        return _orders(self.symmetries, tuple(map(neighbours.index, neighbours)))

    def expanded(self) -> TransitionTable:
        sizes = (
            len(self.orders_of(line)) * math.prod(map(len, line.bound.values()))
            for line in self.lines
        )
        if any(total > MAX_TRANSITIONS for total in accumulate(sizes)):
            raise LimitError(
                f"its variables and symmetries expand the table past the limit of "
                f"{MAX_TRANSITIONS:,} transitions"
            )
        places = {1 << state: state for state in range(self.states)}  # each mask's index in `sets`
        inputs, results = array("I"), bytearray()
        for line in self.lines:
            (items, bound), orders = line, self.orders_of(line)
            pick = itemgetter(*(at for order in orders for at in (0, *(i + 1 for i in order))))
            for values in product(*bound.values()):
                chosen = dict(zip(bound, values, strict=True))
                row = [
                    chosen[item] if isinstance(item, str) else places.setdefault(item, len(places))
                    for item in items
                ]
                inputs.extend(pick(row))
                results += bytes(row[-1:]) * len(orders)
        return TransitionTable(self.states, self.cells, (*places,), bytes(inputs), bytes(results))


def state_count(word: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", word) or not 2 <= int(word) <= MAX_STATES:
        raise DefinitionError(f"a rule has 2 to {MAX_STATES} states, not {word[:40]!r}")
    return int(word)


def _one_of(known: list[str], word: str, what: str) -> str:
    for name in known:
        if name.lower() == word.lower():
            return name
    raise DefinitionError(f"the {what} are {', '.join(known)}, not {word[:40]!r}")


@cache
def _orders(symmetries: str, ring: tuple[int, ...]) -> Orders:
    """The distinct orders that the symmetries make of a ring of neighbours."""
    if symmetries == "permute":
        places, counts = zip(*Counter(ring).most_common(), strict=True)
        return [itemgetter(*order)(places) for order in _arrangements(counts)]
    rotations = int(re.sub("[^0-9]", "", symmetries) or 1)
    orders = [ring[turn:] + ring[:turn] for turn in range(0, len(ring), len(ring) // rotations)]
    if symmetries == "reflect":
        orders.append(ring[::-1])
    elif "reflect" in symmetries:
        orders += [order[:1] + order[:0:-1] for order in orders]
    return list(dict.fromkeys(orders))


@cache
def _arrangements(counts: tuple[int, ...]) -> Orders:
    """Each distinct order of `counts[0]` zeros, `counts[1]` ones, and so on."""
    return sorted(set(permutations(i for i, count in enumerate(counts) for _ in range(count))))
