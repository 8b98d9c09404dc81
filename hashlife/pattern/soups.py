"""Random patterns: ours, from a whole number, and Catagolue's, from a text."""

import math
import os

import numpy as np

from hashlife.base.errors import LimitError
from hashlife.base.integers import IntLike, abbreviated, as_count, digits
from hashlife.base.limits import MAX_SOUP_CELLS
from hashlife.base.progress import Progress, report_done, tracking
from hashlife.pattern.hashed_blocks import GLIDER_REACH, hashed_block
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.pattern.symmetry import Cells, symmetry_name, symmetry_of
from hashlife.rules.rule import Rule, as_rule
from hashlife.tree.tree import Cell, Tree, union

HASHSOUP_SIDE = 16

_CELLS_AT_ONCE = 1 << 20


def soup(
    width: IntLike,
    height: IntLike,
    *,
    density: float = 0.5,
    seed: IntLike | None = None,
    rule: Rule | str = "B3/S23",
    symmetry: str = "C1",
    progress: Progress = None,
) -> Pattern:
    """Random cells in a box at (0, 0), each alive with the probability `density`.

    A seed gives the same soup in every release: in reading order, a cell is alive when the top 53
    bits of the next word of PCG64, as a fraction, are below the density. With no seed, one is
    drawn, and the soup's comment records it.

    `symmetry` is one of Catagolue's, such as `D8_1`. As there, the random cells are then turned or
    mirrored, so the soup is larger than the box. On a bounded grid it is centred.

    >>> soup(16, 16, seed=1).population
    127
    >>> soup(16, 16, seed=1, symmetry="D4_+4").population
    508
    """
    symmetry = symmetry_name(symmetry)
    columns, rows = block_size(
        as_count(width, "the width"), as_count(height, "the height"), symmetry
    )
    check_density(density)
    rule = as_rule(rule)
    if isinstance(seed, str):
        raise TypeError("this seed is a whole number; for a text seed use hashsoup()")
    seed = int.from_bytes(os.urandom(8)) if seed is None else as_count(seed, "the seed")
    corner = _corner(columns, rows, rule, (0, 0))
    generator = np.random.PCG64(seed)
    across = min(columns, _CELLS_AT_ONCE) or 1
    down = 1 << (_CELLS_AT_ONCE // across).bit_length() - 1

    with tracking(progress, "Making a soup"):

        def piece(x: int, y: int) -> Cells:
            report_done((y * columns + x) / (rows * columns))
            return _draw(generator, min(across, columns - x), min(down, rows - y), density)

        xs, ys = range(0, columns, across), range(0, rows if columns else 0, down)
        if symmetry == "C1" or not ys:
            tree = union(Tree.from_array(piece(x, y)).shift(x, y) for y in ys for x in xs)
        else:
            block = np.block([[piece(x, y) for x in xs] for y in ys])
            cells = symmetry_of(symmetry).unfold(block)[0]
            tree, corner = Tree.from_array(cells), _corner(cells.shape[1], len(cells), rule, (0, 0))
    call = f"{digits(columns)}, {digits(rows)}, density={density}, seed={digits(seed)}"
    comment = f"soup({call}{symmetry_argument(symmetry)})"
    return from_tree(tree.shift(*corner), rule, 0, "soup", (comment,))


def hashsoup(seed: str, *, symmetry: str = "C1", rule: Rule | str = "B3/S23") -> Pattern:
    """Catagolue's soup for a text seed, in the place and orientation that lifelib gives it.

    On a bounded grid it is centred.

    >>> hashsoup("k_abc123", symmetry="D8_1").box
    Box(x=0, y=-15, width=31, height=31)
    """
    if not isinstance(seed, str):
        raise TypeError(
            f"this seed is a text such as 'k_abc123', not {type(seed).__name__}; "
            "for a whole number use soup()"
        )
    symmetry, rule = symmetry_name(symmetry), as_rule(rule)
    cells, lifelibs_corner = _placed_hashsoup(seed, symmetry)
    tree = Tree.from_array(cells).shift(*_corner(cells.shape[1], len(cells), rule, lifelibs_corner))
    comment = f"hashsoup({seed!r}{symmetry_argument(symmetry)})"
    return from_tree(tree, rule, 0, "soup", (comment,))


def block_size(columns: int, rows: int, symmetry: str) -> tuple[int, int]:
    """The size of the block of random cells for a `soup`, after checking that it can be made."""
    way = symmetry_of(symmetry)
    if "Glider" in symmetry:
        raise ValueError(f"a {symmetry} soup is made of gliders, and needs a text seed")
    if way.block_size and (columns, rows) not in (way.block_size, (HASHSOUP_SIDE,) * 2):
        raise ValueError(
            f"the symmetry {symmetry} sets its own size, so give 16 by 16; for another size use C1"
        )
    columns, rows = way.block_size or (columns, rows)
    if columns != rows and way.needs_square:
        raise ValueError(f"a {symmetry} soup is square, not {columns:,} by {rows:,}")
    _check_limit(columns, rows, symmetry)
    return columns, rows


def _check_limit(columns: int, rows: int, symmetry: str) -> None:
    most = MAX_SOUP_CELLS if symmetry == "C1" else symmetry_of(symmetry).largest_block
    if columns * rows > most:
        raise LimitError(
            f"a {symmetry[:50]} soup of {abbreviated(columns)} by {abbreviated(rows)} is past the "
            f"limit of {most:,} cells"
        )


def soup_cells(size: int, density: float, seed: int, symmetry: str) -> Cells:
    """The cells of a small `soup` of `size` by `size`, as an array."""
    block = _draw(np.random.PCG64(seed), *block_size(size, size, symmetry), density)
    return symmetry_of(symmetry).unfold(block)[0]


def hashsoup_cells(seed: str, symmetry: str) -> Cells:
    return _placed_hashsoup(seed, symmetry)[0]


def _placed_hashsoup(seed: str, symmetry: str) -> tuple[Cells, Cell]:
    block, way = hashed_block(seed, symmetry), symmetry_of(symmetry)
    _check_limit(block.shape[1], len(block), symmetry)
    start = -GLIDER_REACH if "Glider" in symmetry else 0 if way.block_size else 8
    return way.unfold(block, (start, start))


def check_density(density: float) -> None:
    if not 0 <= density <= 1:
        raise ValueError(f"the density must be from 0 to 1, not {density}")


def symmetry_argument(symmetry: str) -> str:
    """What a call needs after its other arguments to ask for this symmetry."""
    return "" if symmetry == "C1" else f', symmetry="{symmetry}"'


def _draw(generator: np.random.PCG64, columns: int, rows: int, density: float) -> Cells:
    return generator.random_raw((rows, columns)) >> 11 < math.ceil(float(density) * 2**53)


def _corner(width: int, height: int, rule: Rule, unbounded: Cell) -> Cell:
    """Where the top-left of a soup goes. A bounded grid has (0, 0) in its middle."""
    if rule.bounds is None:
        return unbounded
    most_wide, most_high = rule.bounds
    if width > (most_wide or width) or height > (most_high or height):
        raise ValueError(f"a soup of {width:,} by {height:,} doesn't fit the grid of {rule}")
    return -(width // 2), -(height // 2)
