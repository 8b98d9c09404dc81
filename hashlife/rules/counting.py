"""How to count the live cells of a large neighbourhood from a few running sums.

An entry of the *area* table counts the live cells above and to the left of a place, so any
rectangle's count comes from the entries at its four corners. A stack of rows needs only the corners
of its outline. Where those lie along a diagonal, as in a diamond, the difference of two entries in
a table of running sums along that diagonal gives them all.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

AREA, DIAGONAL, ANTIDIAGONAL = range(3)

_LEAST_RUN = 6  # a shorter one saves less than the diagonal tables cost


class Term(NamedTuple):
    """The entry of a table at (dx, dy) from the cell, times a weight."""

    table: int
    dx: int
    dy: int
    weight: int


def terms_for(half_widths: Sequence[int]) -> list[Term]:
    """The terms that add up to the count, for rows that reach so far to each side of the centre.

    >>> len(terms_for([100] * 201)), len(terms_for([100 - abs(y) for y in range(-100, 101)])) < 20
    (4, True)
    """
    corners = Counter[tuple[int, int]]()
    for y, half in enumerate(half_widths, -(len(half_widths) // 2)):
        corners.update({(half, y): 1, (-half - 1, y): -1, (half, y - 1): -1, (-half - 1, y - 1): 1})
    terms = []
    for x, y in sorted(corners, key=lambda corner: corner[1]):
        for table, step in (DIAGONAL, 1), (ANTIDIAGONAL, -1):
            weight, length = corners[x, y], 1
            while weight and corners[x + step * length, y + length] == weight:
                length += 1
            if length >= _LEAST_RUN:
                terms.append(Term(table, x + step * (length - 1), y + length - 1, weight))
                terms.append(Term(table, x - step, y - 1, -weight))
                corners.subtract({(x + step * k, y + k): weight for k in range(length)})
        if corners[x, y]:
            terms.append(Term(AREA, x, y, corners[x, y]))
    return terms
