"""The core's quick way to the lifespan and ash of a small pattern, such as a soup."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from hashlife import _core
from hashlife._core import MAX_BOARD_START
from hashlife.rules.rule import Rule
from hashlife.step.kernels import circuit_of

__all__ = ["MAX_BOARD_START", "Board", "lent_board"]


class Board:
    """A bitmap of 6 MB on which one thread runs patterns, under a plain two-state rule."""

    def __init__(self, rule: Rule) -> None:
        self._board = _core.Board(*circuit_of(rule._table))

    def settle(self, cells: NDArray[np.bool_], limit: int) -> tuple[int, list[bytes]] | None:
        """The lifespan, and the shapes of the clusters of ash, which never affect one another.

        The answer is proved. It is `None` if the pattern explodes, leaves the board, has ash of an
        unusual period, or is not seen to be ash by generation `limit`.
        """
        if max(cells.shape) > MAX_BOARD_START:
            return None
        return self._board.settle(np.ascontiguousarray(cells), min(limit, 1 << 30))


_spare: dict[Rule, Board] = {}


@contextmanager
def lent_board(rule: Rule) -> Iterator[Board]:
    """A board that no other thread uses until the `with` block ends.

    Making a board takes as long as running ten soups, so the last one used is kept for next time.
    """
    board = _spare.pop(rule, None) or Board(rule)
    yield board
    _spare.clear()
    _spare[rule] = board
