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

        That is proved. It is `None` for a pattern that needs more than this quick method has.
        """
        if max(cells.shape) > MAX_BOARD_START:
            return None
        return self._board.settle(np.ascontiguousarray(cells), min(limit, 1 << 30))


_spare: dict[Rule, Board] = {}


@contextmanager
def lent_board(rule: Rule) -> Iterator[Board]:
    """A board for this block alone. Making one takes as long as ten soups, so the last is kept."""
    board = _spare.pop(rule, None) or Board(rule)
    yield board
    _spare.clear()
    _spare[rule] = board
