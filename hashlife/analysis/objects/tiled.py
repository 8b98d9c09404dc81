"""One search for objects, window by window.

An object belongs to the core that holds its first cell. The margin round a core has room for the
object, and for all that could reach it at the speed of light while it is watched. So the answer is
the same wherever the windows fall.
"""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from hashlife.analysis.objects.motion import REACH, check_crowding
from hashlife.base.geometry import Box
from hashlife.base.progress import report_part_done
from hashlife.rules.rule import Rule
from hashlife.separation.shapes import Places, Separation, offsets_of, separate, size_of
from hashlife.tree.tiling import Tiling, Window
from hashlife.tree.tree import EMPTY, Node, Tree

ShapeTest = Callable[[bytes], bool]


def level_for_period(period: int) -> int:
    """The least level whose windows have room for objects about as wide as the period is long."""
    return (period - 1).bit_length() + 3


def span_for(level: int, horizon: int) -> int:
    """The widest that an object can be in windows of this level."""
    return (1 << level - 2) - horizon - REACH


class TiledSearch:
    """The objects of period up to `horizon` in windows of one level. It runs when it is made."""

    def __init__(
        self, tree: Tree, rule: Rule, region: Box | None, level: int, horizon: int
    ) -> None:
        self.level, self.horizon, self.span = level, horizon, span_for(level, horizon)
        self._tree, self._rule = tree, rule
        self._found: dict[Node, Separation] = {}
        self._tiling = Tiling(tree, region, level)
        for done, window in enumerate(self._tiling.counts):
            report_part_done(done / len(self._tiling.counts))
            self._separation(window)

    def narrow_to(self, region: Box) -> None:
        """From now on, answer for this part of the region alone."""
        self._tiling = Tiling(self._tree, region, self.level)

    def objects(self) -> Counter[bytes]:
        """How many there are of each shape."""
        return self._total(lambda found: found.objects)

    def fragments(self) -> Counter[bytes]:
        """The same for the sets of touching cells that are in no object."""
        return self._total(lambda found: found.fragments)

    def unidentified(self) -> int:
        return sum(
            count * len(_counted(window, self._separation(window).unidentified))
            for window, count in self._tiling.counts.items()
        )

    def unidentified_cells(self) -> Tree:
        return self._tiling.assemble(
            lambda window: _tree_of(_counted(window, self._separation(window).unidentified))
        )

    def cells(self, wanted: ShapeTest) -> Tree:
        """The cells of the objects with these shapes."""

        def cells_in_window(window: Window) -> Tree:
            objects = [
                (_counted(window, places)[:, None] + offsets_of(shape)).reshape(-1, 2)
                for shape, places in self._separation(window).objects.items()
                if wanted(shape)
            ]
            return _tree_of(np.concatenate(objects)) if objects else EMPTY

        return self._tiling.assemble(cells_in_window)

    def in_reading_order(self, wanted: ShapeTest) -> Iterator[tuple[int, int, bytes]]:
        """The y and x of each wanted object's first cell, and its shape."""
        return self._tiling.in_reading_order(
            lambda window: [
                (y, x, shape)
                for shape, places in self._separation(window).objects.items()
                if wanted(shape)
                for x, y in _counted(window, places).tolist()
            ]
        )

    def _total(self, shapes_in: Callable[[Separation], dict[bytes, Places]]) -> Counter[bytes]:
        total: Counter[bytes] = Counter()
        for window, count in self._tiling.counts.items():
            for shape, places in shapes_in(self._separation(window)).items():
                total[shape] += count * len(_counted(window, places) if window.part else places)
        return +total

    def _separation(self, window: Window) -> Separation:
        node, margin = window.node, window.margin
        if node not in self._found:
            check_crowding(Tree(node), self.horizon)
            core = Box(margin, margin, 2 * margin, 2 * margin)
            self._found[node] = separate(node, self._rule, core, 2, self.horizon, span=self.span)
        return self._found[node]


def cells_in(counts: Counter[bytes]) -> int:
    return sum(size_of(shape) * count for shape, count in counts.items())


def _counted(window: Window, places: Places) -> Places:
    """Those of a window's places that are in the region, measured from the core's corner."""
    places = places - window.margin
    if window.part:
        x, y, width, height = window.part
        places = places[((places >= (x, y)) & (places < (x + width, y + height))).all(axis=1)]
    return places


def _tree_of(cells: Places) -> Tree:
    if not len(cells):
        return EMPTY
    corner = cells.min(axis=0)
    return Tree.from_offsets((cells - corner).astype(np.uint64)).shift(*corner.tolist())
