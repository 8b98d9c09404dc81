"""Random patterns."""

import os

import numpy as np

from hashlife.base.errors import LimitError
from hashlife.base.integers import Whole, abbreviated, as_count, digits
from hashlife.base.limits import MAX_SOUP_CELLS
from hashlife.engine.progress import Progress, tracking
from hashlife.engine.tree import Tree, union
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.rule import Rule, as_rule

_CELLS_AT_ONCE = 1 << 20


def soup(
    width: Whole,
    height: Whole,
    *,
    density: float = 0.5,
    seed: Whole | None = None,
    rule: Rule | str = "B3/S23",
    progress: Progress = None,
) -> Pattern:
    """Random cells in a box at (0, 0), each alive with the probability `density`.

    A seed gives the same soup in every release: in reading order, a cell is alive when the top 53
    bits of the next word of PCG64, as a fraction, are below the density. With no seed, one is
    drawn, and the soup's comment records it.

    >>> soup(16, 16, seed=1).population
    127
    """
    columns, rows = as_count(width, "the width"), as_count(height, "the height")
    if columns * rows > MAX_SOUP_CELLS:
        raise LimitError(
            f"a soup of {abbreviated(columns)} by {abbreviated(rows)} is past the limit of "
            f"{MAX_SOUP_CELLS:,} cells"
        )
    if not 0 <= density <= 1:
        raise ValueError(f"the density must be from 0 to 1, not {density}")
    rule = as_rule(rule)
    seed = int.from_bytes(os.urandom(8)) if seed is None else as_count(seed, "the seed")
    generator = np.random.PCG64(seed)
    threshold = np.uint64(np.ceil(float(density) * 2**53))
    across = min(columns, _CELLS_AT_ONCE) or 1
    down = 1 << (_CELLS_AT_ONCE // across).bit_length() - 1

    with tracking(progress, "Making a soup") as tracker:

        def piece(x: int, y: int) -> Tree:
            tracker.update((y * columns + x) / (rows * columns))
            shape = min(down, rows - y), min(across, columns - x)
            return Tree.from_array(generator.random_raw(shape) >> 11 < threshold).shift(x, y)

        ys = range(0, rows if columns else 0, down)
        tree = union(piece(x, y) for y in ys for x in range(0, columns, across))
    comment = f"soup({digits(columns)}, {digits(rows)}, density={density}, seed={digits(seed)})"
    return from_tree(tree, rule, 0, "soup", (comment,))
