"""Random patterns: ours, from a whole number, and Catagolue's, from a text."""

import hashlib
import math
import os

import numpy as np

from hashlife.base.errors import LimitError
from hashlife.base.integers import IntLike, abbreviated, as_count, digits
from hashlife.base.limits import MAX_SOUP_CELLS, MAX_SYMMETRIC_SOUP_CELLS
from hashlife.base.progress import Progress, report_done, tracking
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.pattern.symmetry import SYMMETRIES, Cells, symmetry_name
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

    `symmetry` is one of Catagolue's, `C2_1` to `D8_4`. As there, the random cells are then turned
    or mirrored, so the soup is up to twice as wide and as high. On a bounded grid it is centred.

    >>> soup(16, 16, seed=1).population
    127
    >>> soup(16, 16, seed=1, symmetry="D4_+4").population
    508
    """
    columns, rows = as_count(width, "the width"), as_count(height, "the height")
    symmetry = symmetry_name(symmetry)
    most = MAX_SOUP_CELLS if symmetry == "C1" else MAX_SYMMETRIC_SOUP_CELLS
    if columns * rows > most:
        raise LimitError(
            f"a {symmetry} soup of {abbreviated(columns)} by {abbreviated(rows)} is past the limit "
            f"of {most:,} cells"
        )
    if columns != rows and SYMMETRIES[symmetry].needs_square:
        raise ValueError(f"a {symmetry} soup is square, not {columns:,} by {rows:,}")
    check_density(density)
    rule = as_rule(rule)
    if isinstance(seed, str):
        raise TypeError("this seed is a whole number; for a text seed use hashsoup()")
    seed = int.from_bytes(os.urandom(8)) if seed is None else as_count(seed, "the seed")
    corner = _corner(*SYMMETRIES[symmetry].size(columns, rows), rule, (0, 0))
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
            tree = Tree.from_array(SYMMETRIES[symmetry].unfold(block))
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
    cells = hashsoup_cells(seed, symmetry)
    height, width = cells.shape
    lifelibs = (0, HASHSOUP_SIDE - height) if SYMMETRIES[symmetry].copies else (8, 8)
    tree = Tree.from_array(cells).shift(*_corner(width, height, rule, lifelibs))
    comment = f"hashsoup({seed!r}{symmetry_argument(symmetry)})"
    return from_tree(tree, rule, 0, "soup", (comment,))


def soup_cells(size: int, density: float, seed: int, symmetry: str) -> Cells:
    """The cells of a small square `soup`, with no checks and no tree."""
    return SYMMETRIES[symmetry].unfold(_draw(np.random.PCG64(seed), size, size, density))


def hashsoup_cells(seed: str, symmetry: str) -> Cells:
    """The block is the 256 bits of the seed's SHA-256, each row from right to left."""
    seed = seed.removeprefix("@")  # to lifelib it is a switch, and no part of the seed
    digest = hashlib.sha256(seed.encode(errors="surrogateescape")).digest()
    bits = np.unpackbits(np.frombuffer(digest, np.uint8)).view(np.bool_).reshape(HASHSOUP_SIDE, -1)
    if symmetry == "C2_2" and not seed.startswith("l_"):
        bits = bits.T  # Catagolue's older searchers made these soups the other way round
    return SYMMETRIES[symmetry].unfold(bits[:, ::-1])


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
