"""The symmetries of a hexagonal rule.

Such a rule runs on a sheared grid, where a cell's six neighbours are the usual eight without NE and
SW. A turn of 60 degrees takes (x, y) to (x - y, x), and swapping x and y is a reflection.
"""

from functools import lru_cache

from hashlife.rules.neighbourhood import CELLS, commutes
from hashlife.rules.rule import Rule, symmetries

Matrix = tuple[int, int, int, int]  # (a, b, c, d) takes (x, y) to (ax + by, cx + dy)


def apply(matrix: Matrix, x: int, y: int) -> tuple[int, int]:
    a, b, c, d = matrix
    return a * x + b * y, c * x + d * y


@lru_cache(maxsize=256)
def hexagonal_symmetries(rule: Rule) -> tuple[Matrix, ...]:
    """Those of the hexagon's 12 symmetries that commute with the rule, if it is hexagonal."""
    from hashlife.rules.multistate import Generations  # not at the top: Life starts without it

    # Dying states don't affect a rule's symmetries, so a Generations rule has those of its table.
    family = rule._family
    table = family.table if isinstance(family, Generations) else family.plain_table
    if table is None or rule.grid or "flip_x" in symmetries(rule):
        return ()

    def images(matrix: Matrix) -> tuple[int, ...]:
        # NE and SW have no image, so a rule that depends on them fails even for the identity.
        return tuple(CELLS[apply(matrix, x, y)] if x * y >= 0 else 0 for x, y in CELLS)

    matrices: list[Matrix] = []
    a, b, c, d = 1, 0, 0, 1
    for _ in range(6):
        matrices += (a, b, c, d), (c, d, a, b)
        a, b, c, d = a - c, b - d, a, b
    found = tuple(matrix for matrix in matrices if commutes(table, images(matrix)))
    # A rule that ignores further neighbours may have more symmetries on the square grid than on the
    # hexagonal one. Then we treat it as a square rule.
    return found if len(found) >= len(symmetries(rule)) else ()
