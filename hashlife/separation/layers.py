"""Guessing how a pattern splits into layers: sets of objects with one period and displacement.

The layers together hold exactly the pattern's cells. The caller has to check that they leave each
other alone.
"""

from collections import defaultdict
from collections.abc import Iterable

from hashlife.base.geometry import padded
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_REWOUND_CELLS, MAX_REWOUND_PERIOD
from hashlife.base.progress import check_cancelled
from hashlife.rules.grid import Grid
from hashlife.separation.reach import SMALL_OBJECTS, reach_for
from hashlife.separation.search import TiledSearch
from hashlife.separation.shapes import cells_of
from hashlife.step import Stepper
from hashlife.step.images import laid_flat, unfolded, wrapped
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Cell, Tree, union

Layers = dict[Recurrence, Tree]
_Parts = Iterable[tuple[Recurrence, Tree]]

# To search a torus, we lay copies of it round it on the plane: at most this many on each side.
_MOST_IMAGES = 4


class NoWayBackError(ValueError):
    """Why a pattern can't be rewound, such as that some of its cells are in no object."""


def layers_of(tree: Tree, plane: Stepper, torus: Grid | None, *, by_census: bool) -> Layers:
    """The tree's cells, split into layers.

    With `by_census`, we first take out the objects that a census finds. The remaining cells are
    split into objects at the gaps between them.

    `plane` runs the rule with no grid. An object that lies across a join of the torus is given
    whole, so some of its cells are outside the grid.
    """
    parts = list(_census_parts(tree, plane, torus)) if by_census else []
    for _, cells in parts:
        tree -= wrapped(cells, torus) if torus else cells
    parts += _periodic_parts(laid_flat(tree, torus)[0] if torus else tree, plane)
    trees = defaultdict(list)
    for motion, cells in parts:
        trees[motion].append(cells)
    return {motion: union(alike) for motion, alike in trees.items()}


def short_recurrence(tree: Tree, stepper: Stepper) -> Recurrence | None:
    """How the cells come back, unless that takes long or they explode on the way."""
    explosion = 10 * tree.population + 10_000
    return stepper.find_recurrence(tree, MAX_REWOUND_PERIOD, max_population=explosion)


def _census_parts(tree: Tree, plane: Stepper, torus: Grid | None) -> _Parts:
    home = torus.across(tree.bounds) if torus else None
    if torus and home:
        margin = min(SMALL_OBJECTS.margin, _MOST_IMAGES * max(torus.width, torus.height))
        tree = unfolded(tree, torus, padded(home, margin))
    reach = SMALL_OBJECTS if torus else reach_for(tree, plane.rule, None)

    def motion_of(shape: bytes) -> Recurrence | None:
        return plane.find_recurrence(Tree.from_cells(cells_of(shape)), reach.period)

    search = TiledSearch(tree, plane.rule, home, reach, motion_of)
    return [(motion, search.cells(motion.__eq__)) for motion in search.counts()]


def _periodic_parts(tree: Tree, stepper: Stepper) -> _Parts:
    """Takes the cells as one object if they repeat, and else cuts them at ever narrower gaps."""
    if (population := tree.population) <= MAX_REWOUND_CELLS:
        # Cells this far apart can't affect each other within any period that we look for.
        gap = 2 * MAX_REWOUND_PERIOD * stepper.rule.range
        for cluster in _clusters(list(tree.cells()), gap) if tree else ():
            yield from _periodic_clusters(tree, cluster, stepper, gap // 2)
    elif motion := short_recurrence(tree, stepper):
        yield motion, tree
    else:
        raise NoWayBackError(
            f"{abbreviated(population)} cells are in no small object and don't repeat together, "
            f"and the limit for separating those is {MAX_REWOUND_CELLS:,}"
        )


def _periodic_clusters(source: Tree, cells: list[Cell], stepper: Stepper, gap: int) -> _Parts:
    """These cells of the source as one object, or else as the parts that a narrower gap gives."""
    check_cancelled()
    places = Tree.from_cells(cells)
    tree = source.around(places.bounds) & places  # with the states that they have in the source
    if motion := short_recurrence(tree, stepper):
        yield motion, tree
        return
    while gap and len(clusters := _clusters(cells, gap)) == 1:
        gap //= 2
    if not gap:
        x, y = map(abbreviated, next(places.cells()))
        raise NoWayBackError(
            f"the cell at ({x}, {y}) is in no still life, oscillator or spaceship "
            f"of period up to {MAX_REWOUND_PERIOD:,}"
        )
    for cluster in clusters:
        yield from _periodic_clusters(tree, cluster, stepper, gap // 2)


def _clusters(cells: list[Cell], side: int) -> list[list[Cell]]:
    """Lays a grid of squares of this side over the cells, and joins the squares that touch."""
    squares = defaultdict(list)
    left, top = cells[0]
    for x, y in cells:
        squares[(x - left) // side, (y - top) // side].append((x, y))
    clusters = []
    for first in list(squares):
        cluster, frontier = [], [first]
        while frontier:
            column, row = frontier.pop()
            if found := squares.pop((column, row), None):
                cluster += found
                frontier += [(column + dx, row + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        if cluster:
            clusters.append(cluster)
    return clusters
