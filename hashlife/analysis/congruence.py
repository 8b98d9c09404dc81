"""Whether one set of cells is another, turned or mirrored, wherever the two of them lie.

On the plane that is a comparison of shapes. On a torus an object may lie across a join, and the
answer must be the same as if it lay in the middle.
"""

from collections.abc import Callable
from itertools import zip_longest

from hashlife.base.geometry import Box, padded
from hashlife.pattern.search import copies
from hashlife.rules.grid import Grid
from hashlife.step.images import laid_flat, unfolded, wrapped
from hashlife.tree.tree import EMPTY, Tree, filled, union

Turn = Callable[[Tree], Tree]

_PIECE_RADIUS = 12  # a piece this small lies in one leaf, so it is quick to look for


def turns_into(first: Tree, turn: Turn, second: Tree, grid: Grid | None) -> bool:
    """Whether the first cells, once turned, are a shifted copy of the second."""
    if not (grid and grid.kind == "T" and first):
        return turn(first).shape == second.shape
    if first.population != second.population:
        return False
    (flat, is_sure), (other_flat, other_is_sure) = laid_flat(first, grid), laid_flat(second, grid)
    if is_sure and other_is_sure:
        return turn(flat).shape == other_flat.shape
    return _keeps_torus(turn, grid) and _is_shift(wrapped(turn(first), grid), second, grid)


def differing(first: Tree, second: Tree) -> Tree:
    """The cells whose states differ."""
    return union(a ^ b for a, b in zip_longest(first.planes(), second.planes(), fillvalue=EMPTY))


def _keeps_torus(turn: Turn, torus: Grid) -> bool:
    """Whether the turn maps the torus onto itself, as a half turn always does.

    It does if the places that stand for the cell (0, 0) across the joins still do after the turn.
    """
    images = (torus.width, -torus.shift_y), (-torus.shift_x, torus.height)
    origin = Tree.from_cells([(0, 0)])
    return all(wrapped(turn(origin.shift(*at)), torus).occupied == origin for at in images)


def _is_shift(first: Tree, second: Tree, torus: Grid) -> bool:
    """Whether `second` is `first` moved along the torus.

    Trying every shift would be slow. So we cut a small piece out of `first`, keep only the shifts
    that put it onto equal cells of `second`, and try one of those on the whole. If that fails, we
    cut the next piece round a cell that didn't match. That rules out this shift, and usually many
    others.
    """
    home = torus.across(second.bounds)
    cover = unfolded(second, torus, padded(home, max(*home[2:], *first.bounds[2:]) + _PIECE_RADIUS))
    whole = unfolded(first, torus, padded(torus.across(first.bounds), _PIECE_RADIUS))
    x, y = place = next(first.cells())
    targets = second.occupied  # the places to which a shift may still take the cell (x, y)
    while True:
        around = filled(padded(Box(*place, 1, 1), _PIECE_RADIUS))
        piece = whole & around
        targets &= copies(cover, piece, around).shift(x - piece.bounds.x, y - piece.bounds.y)
        if not targets:
            return False
        to_x, to_y = next(targets.cells())
        moved_back = wrapped(second.shift(x - to_x, y - to_y), torus)
        if moved_back == first:
            return True
        # The populations are equal, so some cell of the first is among those that differ.
        place = next((differing(first, moved_back) & first.occupied).cells())
