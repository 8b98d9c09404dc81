"""The neighbourhoods of Larger than Life. Each is just a weight for every cell within the range.

A cell's *count* is the sum of the weights of the live cells round it. In most neighbourhoods a
weight is 1 or 0, so the count is a number of cells.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hashlife.base.geometry import ORIENTATIONS
from hashlife.base.limits import MAX_GAUSSIAN_RANGE
from hashlife.rules.notation import SpellingError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The weight at (x, y) from the cell, for the range r. x and y are arrays.
_SHAPES: dict[str, Callable[[Any, Any, int], Any]] = {
    "M": lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: x * x + y * y <= r * r + r,
    "2": lambda x, y, r: x * x + y * y <= r * r,
    "+": lambda x, y, r: x * y == 0,
    "X": lambda x, y, r: abs(x) == abs(y),
    "*": lambda x, y, r: (x * y == 0) | (abs(x) == abs(y)),
    "#": lambda x, y, r: (abs(x) == 1) | (abs(y) == 1),
    "B": lambda x, y, r: (x + y) % 2 == 1,
    "D": lambda x, y, r: (x + y) % 2 == 0,
    "H": lambda x, y, r: abs(x - y) <= r,
    "A": lambda x, y, r: (x * y == 0) | (x == y),
    "3": lambda x, y, r: (x * y == 0) & (x + y < 0) | (x == y) & (x > 0),
    "G": lambda x, y, r: (r + 1 - abs(x)) * (r + 1 - abs(y)),
}


@dataclass(frozen=True)
class Neighbourhood:
    """`letter` follows the N in the rule's spelling.

    The letters `@` and `W` list their `given` weights in reading order, and may say that the cells
    are `drawn_hexagonal`. With `state_weights`, a cell's weight is multiplied by that of its state.
    Without, only state 1 counts.
    """

    radius: int
    letter: str
    given: tuple[int, ...] = ()
    state_weights: tuple[int, ...] = ()
    drawn_hexagonal: bool = False

    def __str__(self) -> str:
        if self.letter == "@":
            middle = len(self.given) // 2
            bits = "".join(map(str, self.given[:middle] + self.given[middle + 1 :]))
            data = f"{int(bits, 2):0{len(bits) // 4}x}"
        else:
            digits = 1 if all(abs(weight) < 8 for weight in self.given) else 2
            minus = 16**digits // 2
            data = "".join(f"{w if w >= 0 else minus - w:0{digits}x}" for w in self.given)
        states = "".join(f"{weight:x}" for weight in self.state_weights)
        return self.letter + data + (states and f",{states}") + "H" * self.drawn_hexagonal

    @property
    def is_weighted(self) -> bool:
        """If not, the cell itself has weight 1, which an HROT spelling doesn't count."""
        return self.letter in "GW"

    @property
    def is_hexagonal(self) -> bool:
        return self.drawn_hexagonal or self.letter in "HA3"

    @property
    def weights(self) -> NDArray[np.int32]:
        """A square array, by row and then column, with the cell itself in the middle."""
        from hashlife.base.arrays import np

        radius = self.radius
        weights = np.empty((2 * radius + 1,) * 2, np.int32)
        near = np.arange(-radius, radius + 1, dtype=np.int32)
        if self.given:
            weights.flat[:] = self.given
        else:
            weights[:] = _SHAPES[self.letter](near, near[:, None], radius)
        if not self.is_weighted:
            weights[radius, radius] = 1
        return weights

    @cached_property
    def extremes(self) -> tuple[int, int]:
        """The least count and the greatest."""
        weights, most = self.weights, max(self.state_weights, default=1)
        return int(weights.clip(max=0).sum()) * most, int(weights.clip(min=0).sum()) * most

    @property
    def count_in_empty_space(self) -> int:
        return sum(self.given) * self.state_weights[0] if self.state_weights else 0

    @cached_property
    def symmetries(self) -> tuple[str, ...]:
        weights, kept = self.weights, []
        for name, (transpose, flip_x, flip_y) in ORIENTATIONS.items():
            image = (weights.T if transpose else weights)[:: (-1) ** flip_y, :: (-1) ** flip_x]
            kept += [name] if (image == weights).all() else []
        return tuple(kept)


def parse(text: str, radius: int, states: int) -> Neighbourhood:
    """The neighbourhood that follows the N of a rule.

    >>> parse("w1010f0101", 1, 2).weights.tolist()
    [[1, 0, 1], [0, -7, 0], [1, 0, 1]]
    """
    text = text.upper()
    if re.fullmatch("([@W].*)?L", text):
        raise SpellingError("the triangular grid is not supported")
    if text == "G" and radius > MAX_GAUSSIAN_RANGE:
        raise SpellingError(f"under NG the range is at most {MAX_GAUSSIAN_RANGE}, not {radius}")
    if text in _SHAPES:
        return Neighbourhood(radius, text)
    cells, hexagonal = (2 * radius + 1) ** 2, text.endswith("H")
    if match := re.fullmatch("@([0-9A-F]*)H?", text):
        if len(match[1]) != cells // 4:
            raise SpellingError(f"N@ takes {cells // 4} digits at this range, not {len(match[1])}")
        bits = [int(bit) for bit in f"{int(match[1], 16):0{cells - 1}b}"]
        bits.insert(cells // 2, 1)
        return Neighbourhood(radius, "@", tuple(bits), (), hexagonal)
    if match := re.fullmatch("W([0-9A-F]*)(?:,([0-9A-F]+))?H?", text):
        by_state = _state_weights(match[2], states) if match[2] else ()
        return Neighbourhood(radius, "W", _signed(match[1], cells), by_state, hexagonal)
    raise SpellingError(
        f"after N comes one of {' '.join(_SHAPES)}, or else @ or W and hexadecimal digits"
    )


def _signed(data: str, cells: int) -> tuple[int, ...]:
    """A weight is one hexadecimal digit or two, and its top bit is a minus sign."""
    if len(data) not in (cells, 2 * cells):
        raise SpellingError(
            f"NW takes {cells} or {2 * cells} digits at this range, not {len(data)}"
        )
    digits = len(data) // cells
    minus = 16**digits // 2
    numbers = (int(data[at : at + digits], 16) for at in range(0, len(data), digits))
    return tuple(number if number < minus else minus - number for number in numbers)


def _state_weights(data: str, states: int) -> tuple[int, ...]:
    if len(data) != states:
        raise SpellingError(f"it has {states} states, but gives weights for {len(data)}")
    is_usual = data == "01".ljust(states, "0")
    return () if is_usual else tuple(int(digit, 16) for digit in data)
