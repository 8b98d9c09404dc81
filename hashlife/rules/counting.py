"""How to get each cell's count in a large neighbourhood from a few entries of one table.

Take running sums of the cells along the rows, and then running sums of those down the columns. An
entry of that table counts the cells above and to the left of it, so the count in any rectangle
comes from the entries at its four corners.

The same works for any weights and any direction. A running sum in some direction turns each weight
into its difference from the next weight in that direction. A run of equal weights thus leaves only
two terms, at its ends. We try a few lists of directions, and take the one that leaves least work.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Direction = tuple[int, int]

_ACROSS, _DOWN, _TWO_DOWN, _DIAGONAL, _ANTIDIAGONAL = (1, 0), (0, 1), (0, 2), (1, 1), (-1, 1)

# The kernel can sum across only at the start, and together with a sum down.
_CANDIDATES: tuple[tuple[Direction, ...], ...] = (
    (),  # scattered cells
    (_DOWN,),
    (_ACROSS, _DOWN),  # squares, discs and crosses
    (_DIAGONAL, _ANTIDIAGONAL),  # diamonds and diagonal crosses
    (_DIAGONAL, _TWO_DOWN),  # checkerboards
    (_ACROSS, _DOWN, _DIAGONAL),  # hexagons
    (_ACROSS, _DOWN, _DOWN),  # Gaussian weights
    (_ACROSS, _DOWN, _DIAGONAL, _ANTIDIAGONAL),  # stars
)
_MARGIN = 3  # no candidate moves a term farther than this from the neighbourhood

# Rough costs, where reading one entry of a table of sums costs 1. Without sums, the kernel adds up
# the cells of each weight as bytes, which is cheaper.
_COST_OF_SUM, _COST_OF_CELL, _COST_OF_WEIGHT = 4, 0.4, 2


class Plan(NamedTuple):
    """The directions to sum in, and the terms of a count: rows of (dx, dy, weight), by weight."""

    directions: tuple[Direction, ...]
    terms: NDArray[np.int32]


def plan_for(weights: NDArray[np.int32]) -> Plan:
    """The quickest way to count with a square array of weights.

    >>> import numpy
    >>> plan_for(numpy.ones((201, 201), "int32")).terms.tolist()
    [[100, -101, -1], [-101, 100, -1], [-101, -101, 1], [100, 100, 1]]
    """
    from hashlife.base.arrays import np

    def differences(directions: tuple[Direction, ...]) -> NDArray[np.int32]:
        left = padded
        for dx, dy in directions:
            left = left - np.roll(left, (-dy, -dx), (0, 1))
        return left

    def cost(directions: tuple[Direction, ...]) -> float:
        terms = int(np.count_nonzero(differences(directions)))
        if directions:
            return terms + _COST_OF_SUM * len(directions)
        return _COST_OF_CELL * terms + _COST_OF_WEIGHT * len(np.unique(weights[weights != 0]))

    padded = np.pad(weights, _MARGIN)
    best = min(_CANDIDATES, key=cost)
    factors = differences(best)
    ys, xs = np.nonzero(factors)
    terms = np.column_stack([xs - len(padded) // 2, ys - len(padded) // 2, factors[ys, xs]])
    return Plan(best, terms[np.argsort(terms[:, 2], kind="stable")].astype(np.int32))
