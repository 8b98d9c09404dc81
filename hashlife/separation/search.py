"""The one search for objects, which goes over a pattern's distinct tiles.

An object belongs to the tile whose core holds its first cell. The margin round a core has room for
the object, and for all that could reach it at the speed of light while it is watched. So the answer
is the same wherever the tiles fall. `_native/analysis/separation.hpp` explains how a tile is
searched.
"""

import struct
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from copy import copy
from enum import IntEnum
from functools import cache
from typing import Generic, Self, TypeVar

from hashlife import _core
from hashlife._core import Goal
from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, padded
from hashlife.base.limits import MAX_TILE_CELLS
from hashlife.base.progress import report_part_done
from hashlife.rules.hexagonal import hexagonal_symmetries
from hashlife.rules.neighbourhood import CENTRE, HEXAGONAL, MOORE
from hashlife.rules.rule import Rule
from hashlife.separation.reach import Reach
from hashlife.tree.tiling import Tile, Tiling
from hashlife.tree.tree import EMPTY, Node, Tree, level_for

__all__ = ["Goal", "Role", "TiledSearch", "ships_in"]

_BYTES_PER_SHAPE = 150  # that Python spends on an entry of a `_Separation`, besides its contents
# Tiles overlap, so a few cells in a small square are searched soonest as one tile. That halves the
# time to count a gun's gliders at every generation.
_FEW_CELLS, _ONE_TILE_LEVEL = 2000, 16
_PLACE = struct.Struct("qq")


class Role(IntEnum):
    """What a group of cells was found to be. A free glider is both an object and a ship."""

    OBJECT = 0  # a whole still life, oscillator or spaceship
    SHIP = 1  # a ship in flight that is not part of a larger ship
    INNER_SHIP = 2  # a ship in flight that is part of a larger ship


Sort = TypeVar("Sort")

# For each role and each shape, the packed places of the first cells, from the core's corner.
_Separation = tuple[dict[bytes, bytes], ...]


def _any_sort(sort: object) -> bool:
    return True


def _separate(
    node: Node, rule: Rule, core: Box, reach: Reach, goal: Goal, watch: int = 2, held_bytes: int = 0
) -> _Separation:
    if 4**node.level > MAX_TILE_CELLS and Tree(node).population > MAX_TILE_CELLS:
        raise LimitError(
            f"over {MAX_TILE_CELLS:,} cells lie within reach of one another in "
            f"{reach.period:,} generations, which is past the limit; lower max_period"
        )
    table = rule._table.to_bytes(64, "little")
    touching = CENTRE | (HEXAGONAL if hexagonal_symmetries(rule) else MOORE)
    generations = max(reach.period, watch)
    return _core.separate(
        node, table, touching, goal, core, watch, generations, reach.span, held_bytes
    )


def ships_in(
    tree: Tree, rule: Rule, box: Box, reach: Reach, *, parts: bool = False
) -> list[tuple[bytes, int, int]]:
    """The shape and first cell of each ship in flight whose first cell is in a small box.

    The answer depends only on the cells within `reach.margin` of the box. With `parts`, it takes
    in the ships that are parts of larger ships.
    """
    area = padded(box, reach.margin)
    node = tree.crop(area).square(area.x, area.y, level_for(max(area.width, area.height)))
    core = box._replace(x=reach.margin, y=reach.margin)
    found = _separate(node, rule, core, reach, Goal.SHIPS)
    return [
        (shape, box.x + x, box.y + y)
        for role in ([Role.SHIP, Role.INNER_SHIP] if parts else [Role.SHIP])
        for shape, places in found[role].items()
        for x, y in _PLACE.iter_unpack(places)
    ]


class TiledSearch(Generic[Sort]):
    """The objects whose first cells are in a region. The search runs when this is made.

    `sort_of` says what sort of object a shape is, or returns None if that shape is to be ignored.
    An object has to run undisturbed for at least `watch` generations, whatever its period.
    """

    roles: Collection[Role] = (Role.OBJECT,)  # what it answers about

    def __init__(
        self,
        tree: Tree,
        rule: Rule,
        region: Box | None,
        reach: Reach,
        sort_of: Callable[[bytes], Sort | None],
        goal: Goal = Goal.LARGEST_OBJECTS,
        watch: int = 2,
    ) -> None:
        self.tree, self.rule, self.reach, self._goal, self._watch = tree, rule, reach, goal, watch
        self._sort_of, self._held_bytes = cache(sort_of), 0
        self._found: dict[Node, _Separation] = {}
        self._search(region)

    def within(self, region: Box | None) -> Self:
        """The same search for another region. The tiles that they share are searched once."""
        other = copy(self)
        other._search(region)
        return other

    def overlapping(self) -> Self:
        """The search that also has each object which starts outside the region and reaches in."""
        return self.within(padded(self.region, self.reach.span)) if self.region else self

    def _search(self, region: Box | None) -> None:
        level = self.reach.level
        if self.tree.level < _ONE_TILE_LEVEL and self.tree.population <= _FEW_CELLS:
            level = max(level, self.tree.level + 1)
        self.region, self._tiling = region, Tiling(self.tree, region, level)
        for done, tile in enumerate(self._tiling.counts):
            report_part_done(done / len(self._tiling.counts))
            if tile.node not in self._found:
                self._search_tile(tile)

    def _search_tile(self, tile: Tile) -> None:
        core = Box(tile.margin, tile.margin, 2 * tile.margin, 2 * tile.margin)
        found = self._found[tile.node] = _separate(
            tile.node, self.rule, core, self.reach, self._goal, self._watch, self._held_bytes
        )
        self._held_bytes += sum(
            len(shape) + len(places) + _BYTES_PER_SHAPE
            for by_shape in found
            for shape, places in by_shape.items()
        )

    def counts(self, wanted: Callable[[Sort], bool] = _any_sort) -> Counter[Sort]:
        """How many there are of each wanted sort."""
        total: Counter[Sort] = Counter()
        for tile, copies in self._tiling.counts.items():
            for sort, _, places in self._in_tile(tile, wanted):
                total[sort] += copies * (len(places) // _PLACE.size)
        return total

    def cells(self, wanted: Callable[[Sort], bool] = _any_sort) -> Tree:
        """The cells of the wanted objects."""
        from hashlife.base.arrays import np

        def cells_in(tile: Tile) -> Tree:
            groups = [
                np.frombuffer(places, np.int64).reshape(-1, 1, 2)
                + np.frombuffer(shape, np.int32).reshape(-1, 2)
                for _, shape, places in self._in_tile(tile, wanted)
            ]
            if not groups:
                return EMPTY
            cells = np.concatenate([group.reshape(-1, 2) for group in groups])
            corner = cells.min(axis=0)
            return Tree.from_offsets((cells - corner).astype(np.uint64)).shift(*corner.tolist())

        return self._tiling.assemble(cells_in)

    def other_cells(self) -> Tree:
        """The cells of the region that are in no object."""
        inside = self.tree.crop(self.region) if self.region else self.tree
        return inside - self.overlapping().cells()

    def placed(self, wanted: Callable[[Sort], bool] = _any_sort) -> Iterator[tuple[Sort, int, int]]:
        """Each wanted object's sort and the x and y of its first cell, lazily, in reading order."""
        return self._tiling.in_reading_order(
            lambda tile: [
                (sort, x, y)
                for sort, _, places in self._in_tile(tile, wanted)
                for x, y in _PLACE.iter_unpack(places)
            ]
        )

    def _in_tile(
        self, tile: Tile, wanted: Callable[[Sort], bool]
    ) -> Iterator[tuple[Sort, bytes, bytes]]:
        """The sort, shape and packed places of what starts in the tile's part of the region."""
        for role in self.roles:
            for shape, places in self._found[tile.node][role].items():
                inside = _only_in(tile.part, places) if tile.part else places
                if inside and (sort := self._sort_of(shape)) is not None and wanted(sort):
                    yield sort, shape, inside


def _only_in(box: Box, places: bytes) -> bytes:
    left, top, right, bottom = box.x, box.y, box.right, box.bottom
    cells = _PLACE.iter_unpack(places)
    return b"".join(_PLACE.pack(x, y) for x, y in cells if left <= x < right and top <= y < bottom)
