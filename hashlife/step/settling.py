"""The core's quick way to the lifespan and ash of a small pattern, such as a soup."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hashlife import _core
from hashlife._core import MAX_BOARD_START
from hashlife.rules.rule import Rule
from hashlife.step.kernels import circuit_of

__all__ = ["MAX_BOARD_START", "settle"]


@lru_cache(maxsize=1)
def _spare_boards(rule: Rule) -> list[_core.Board]:
    """The boards that no thread is using. Each takes 6 MB, and as long to make as ten soups."""
    return []


def settle(cells: NDArray[np.bool_], rule: Rule, limit: int) -> tuple[int, list[bytes]] | None:
    """The lifespan, and the shapes of the clusters of ash, which never affect one another.

    The answer is proved. It is `None` if the pattern explodes, leaves the board, has ash of an
    unusual period, or is not seen to be ash by generation `limit`. The rule must be a plain one.
    """
    if max(cells.shape) > MAX_BOARD_START:
        return None
    spares = _spare_boards(rule)
    try:
        board = spares.pop()
    except IndexError:
        board = _core.Board(*circuit_of(rule._table))
    settled = board.settle(np.ascontiguousarray(cells), min(limit, 1 << 30))
    spares.append(board)
    return settled
