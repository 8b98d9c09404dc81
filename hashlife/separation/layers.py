"""Guessing how a pattern splits into layers: sets of objects with one period and displacement.

The layers always hold just the pattern's cells. Whether they leave each other alone is for the
caller to check.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_REWOUND_CELLS, MAX_REWOUND_PERIOD
from hashlife.base.progress import check_cancelled
from hashlife.step import Stepper
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import EMPTY, Cell, Node, Tree, union

Layers = dict[Recurrence, Tree]

_WINDOW_LEVEL = 9
_MARGIN = 1 << _WINDOW_LEVEL - 2  # between a window's edge and its core
_SHORT_PERIOD = 64  # the margin has room for light to travel this far, and for a small object


class NotPeriodicError(ValueError):
    """Some cells are in no still life, oscillator or spaceship."""


def layers_by_objects(tree: Tree, stepper: Stepper) -> Layers:
    """Separates small objects as a census does, by distinct nodes, and the rest by gaps."""
    found = _small_objects(tree, stepper) if stepper.rule.is_plain else {}
    rest = tree - union(found.values())
    return _merged([*found.items(), *_periodic_parts(rest, stepper)])


def layers_by_gaps(tree: Tree, stepper: Stepper) -> Layers:
    """Takes the cells as one object if they repeat, and else cuts them at ever narrower gaps."""
    return _merged(_periodic_parts(tree, stepper))


def short_recurrence(tree: Tree, stepper: Stepper) -> Recurrence | None:
    """How the cells come back, unless that takes long or they explode on the way."""
    explosion = 10 * tree.population + 10_000
    return stepper.find_recurrence(tree, MAX_REWOUND_PERIOD, max_population=explosion)


def _merged(parts: Iterable[tuple[Recurrence, Tree]]) -> Layers:
    trees = defaultdict(list)
    for motion, tree in parts:
        trees[motion].append(tree)
    return {motion: union(alike) for motion, alike in trees.items()}


def _small_objects(tree: Tree, stepper: Stepper) -> Layers:
    from hashlife.separation.shapes import cells_of, separate
    from hashlife.tree.tiling import Tiling

    @cache
    def motion_of(shape: bytes) -> Recurrence | None:
        return stepper.find_recurrence(Tree.from_cells(cells_of(shape)), _SHORT_PERIOD)

    def in_core(window: Node) -> Layers:
        core = Box(_MARGIN, _MARGIN, 2 * _MARGIN, 2 * _MARGIN)
        found = separate(
            window, stepper.rule, core, 2, _SHORT_PERIOD, span=_MARGIN - _SHORT_PERIOD - 2
        )
        cells: dict[Recurrence, list[Cell]] = defaultdict(list)
        for shape, x, y in found.placed():
            if motion := motion_of(shape):
                cells[motion] += cells_of(shape, x - _MARGIN, y - _MARGIN)
        return {motion: Tree.from_cells(listed) for motion, listed in cells.items()}

    tiling = Tiling(tree, None, _WINDOW_LEVEL)
    layers = {window: in_core(window.node) for window in tiling.counts}

    def layer(motion: Recurrence) -> Tree:
        return tiling.assemble(lambda window: layers[window].get(motion, EMPTY))

    motions = dict.fromkeys(motion for found in layers.values() for motion in found)
    return {motion: layer(motion) for motion in motions}


def _periodic_parts(tree: Tree, stepper: Stepper) -> Iterator[tuple[Recurrence, Tree]]:
    if (population := tree.population) <= MAX_REWOUND_CELLS:
        # Cells this far apart can't affect each other within any period that we look for.
        gap = 2 * MAX_REWOUND_PERIOD * stepper.rule.range
        for cluster in _clusters(list(tree.cells()), gap) if tree else ():
            yield from _periodic_clusters(tree, cluster, stepper, gap // 2)
    elif motion := short_recurrence(tree, stepper):
        yield motion, tree
    else:
        raise NotPeriodicError(
            f"{abbreviated(population)} cells are in no small object and don't repeat together, "
            f"and the limit for separating those is {MAX_REWOUND_CELLS:,}"
        )


def _periodic_clusters(
    source: Tree, cells: list[Cell], stepper: Stepper, gap: int
) -> Iterator[tuple[Recurrence, Tree]]:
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
        raise NotPeriodicError(
            f"the cell at ({x}, {y}) is in no still life, oscillator or spaceship "
            f"of period up to {MAX_REWOUND_PERIOD:,}"
        )
    for cluster in clusters:
        yield from _periodic_clusters(tree, cluster, stepper, gap // 2)


def _clusters(cells: list[Cell], side: int) -> list[list[Cell]]:
    """The cells, grouped by which of the squares of this side that hold them touch."""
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
