"""Watching a small box for ships, one generation at a time.

A search for ships is slow, so we avoid it where we can be sure of its answer. A box with no cells
needs no search. Nor does one that holds only ships which we have found, and can follow.
"""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from hashlife.analysis.objects.motion import Body
from hashlife.analysis.objects.species import Species, Wanted, species_of
from hashlife.base.geometry import Box, holds, overlap, padded
from hashlife.base.progress import check_cancelled
from hashlife.separation.reach import INTERACTION, Reach
from hashlife.separation.search import ships_in
from hashlife.separation.shapes import cells_of
from hashlife.step import Stepper
from hashlife.step.differences import DifferenceProbe
from hashlife.step.memory import Memory
from hashlife.tree.tree import EMPTY, Cell, Tree, filled

# The lead-in is the time for which we watch a box to learn which ships are already there (see
# arrivals.py). This one is long enough for a glider, an LWSS, an MWSS or an HWSS to pass a cell.
SHORT_LEAD_IN = 32

_SMALL_SHIPS = Reach(4, 19)  # a period and a width that are enough to find those four ships
# The widths of empty space that we look for round a small ship, widest first. The wider the space,
# the longer we can be sure that nothing touches the ship.
_CLEARANCES = 32, 16, 8


class LeadInTooShortError(Exception):
    """A ship was seen that is too large or too slow for the lead-in.

    It could leave the box and touch it again more than a lead-in later, and so be counted twice.
    The caller must start again with a lead-in of at least `needed` generations.
    """

    def __init__(self, needed: int) -> None:
        self.needed = needed


class _Phase(NamedTuple):
    """A ship's cells, and the dead cells that touch them."""

    cells: list[Cell]
    border: list[Cell]


class ShipWatch:
    """Finds the wanted ships as they come into a box.

    A ship is not new if it had a cell in the box within the last `lead_in` generations.
    """

    def __init__(self, stepper: Stepper, wanted: Wanted, lead_in: int, memory: Memory) -> None:
        self._memory = memory
        self._stepper, self._wanted, self._lead_in = stepper, wanted, lead_in
        # Whether a ship is in flight depends on the cells up to this far from any cell of it.
        self.sight = wanted.reach.margin
        self._occupancy = DifferenceProbe(stepper.base_case, memory)

    def arrivals(self, cells: Tree, box: Box, length: int) -> Iterator[tuple[int, Body]]:
        """Each ship that comes into the box in the first `length` generations, and when."""
        advance = self._stepper.advance
        near, now = cells.crop(padded(box, length + self._wanted.reach.span + 1)), 0
        # The ships that we are following, each with the generation at which it was found. The key
        # is the ship's path: its sort, velocity, lane and timing, which don't change as it flies.
        followed: dict[Hashable, tuple[int, Body]] = {}
        last_seen: dict[Hashable, int] = {}
        for row, _ in self._occupancy.differences(near, filled(box), EMPTY, length, is_lazy=False):
            for time, _ in row.cells():
                check_cancelled()
                near, now = advance(near, time - now), time
                unexplained = self._follow(followed, near, box, time)
                last_seen |= dict.fromkeys(followed, time)
                if not unexplained:
                    continue
                for ship in self._ships_touching(advance(cells, time), unexplained):
                    path = ship.species.apgcode, ship.species.velocity, ship.lane_and_timing(time)
                    if path not in last_seen or time - last_seen[path] > self._lead_in:
                        yield time, ship
                    followed[path], last_seen[path] = (time, ship), time

    def _follow(
        self, followed: dict[Hashable, tuple[int, Body]], tree: Tree, box: Box, time: int
    ) -> Box | None:
        """The box round those cells in `box` that belong to no followed ship, or None if all do.

        A ship is dropped from `followed` once it has left the box, or has been touched or changed.
        """
        if not followed:
            return tree.crop(box).box
        widest = max(max(ship.species.extent[2:]) for _, ship in followed.values())
        live = set(tree.crop(padded(box, widest)).cells())
        left, top, right, bottom = box.x, box.y, box.right, box.bottom
        others = {(x, y) for x, y in live if left <= x < right and top <= y < bottom}
        for path, (then, (species, x, y)) in list(followed.items()):
            periods, age = divmod(time - then, species.period)
            x, y = x + periods * species.displacement[0], y + periods * species.displacement[1]
            phase = _phases_of(species, self._stepper)[age]
            cells = {(x + dx, y + dy) for dx, dy in phase.cells}
            is_whole = cells <= live and live.isdisjoint(
                (x + dx, y + dy) for dx, dy in phase.border
            )
            if is_whole and cells & others:
                others -= cells
            else:
                del followed[path]
        return Tree.from_cells(list(others)).box

    def _ships_touching(self, tree: Tree, box: Box) -> list[Body]:
        """The wanted ships in flight that have a cell in the box."""
        scene, here = tree.crop(padded(box, self.sight)), Box(0, 0, box.width, box.height)
        found = self._memory.recall(
            (scene.node, box.x - scene.x, box.y - scene.y, here),
            lambda: self._search(scene.shift(-box.x, -box.y), here),
        )
        ships = [Body(species, box.x + x, box.y + y) for species, x, y in found]
        ships = [ship for ship in ships if self._wanted(ship.species)]
        for ship in ships:
            if (needed := _time_to_pass(ship.species)) > self._lead_in:
                raise LeadInTooShortError(needed)
        return ships

    def _search(self, scene: Tree, box: Box) -> list[Body]:
        """The ships in flight that have a cell in the box, whether they are wanted or not.

        We first search for small ships alone. If they account for every cell in the box, and
        nothing comes near them, then they are part of no larger ship and we are done. Beside a
        large machine, that takes a twentieth of the time of a full search.
        """
        if not self._wanted.is_named:
            small = self._within(_SMALL_SHIPS, scene, box)
            trees = [Tree.from_cells(ship.cells) for ship in small]
            is_all = sum(tree.crop(box).population for tree in trees) == scene.crop(box).population
            if is_all and all(self._flies_clear(tree, scene) for tree in trees):
                return small
        return self._within(self._wanted.reach, scene, box)

    def _within(self, reach: Reach, scene: Tree, box: Box) -> list[Body]:
        rule, parts = self._stepper.rule, self._wanted.is_named
        found = ships_in(scene, rule, padded(box, reach.span), reach, parts=parts)
        ships = (Body(species_of(shape, rule), x, y) for shape, x, y in found)
        return [s for s in ships if overlap(s.extent, box) and any(holds(box, c) for c in s.cells)]

    def _flies_clear(self, ship: Tree, scene: Tree) -> bool:
        """Whether nothing comes near the ship for as long as a full search would watch it."""
        remaining = self._wanted.reach.period
        scene = scene.crop(padded(ship.bounds, 2 * remaining + INTERACTION))
        while remaining >= 0:
            boxes = ((gap, padded(ship.bounds, gap + INTERACTION)) for gap in _CLEARANCES)
            gap = next((gap for gap, box in boxes if scene.crop(box) == ship), 0)
            if not gap:
                return False
            # The ship and its neighbours can each cross half of the gap at the speed of light.
            ship, scene = (self._stepper.advance(tree, gap // 2) for tree in (ship, scene))
            remaining -= gap // 2
        return True


@lru_cache(maxsize=256)
def _phases_of(ship: Species, stepper: Stepper) -> list[_Phase]:
    phases = []
    for tree in islice(stepper.steps(Tree.from_cells(cells_of(ship.shape))), ship.period):
        cells = list(tree.cells())
        around = {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        phases.append(_Phase(cells, list(around.difference(cells))))
    return phases


def _time_to_pass(ship: Species) -> int:
    """The most generations that can go by between two touches of one box by this ship."""
    sides = zip(ship.extent[2:], ship.displacement, strict=True)
    return ship.period * max(side // abs(move) + 2 for side, move in sides if move)
