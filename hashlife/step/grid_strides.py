"""The strides of a jump on a bounded grid.

A *stride* is a number of generations that are run in one go. We take each in the best of four ways:

- While no cell can reach an edge, the grid runs as the unbounded plane does.
- The whole grid is stepped as one array. That is best for a small grid, and for chaos.
- A grid whose edges don't join gets a wall of cells in an extra state, and HashLife runs that.
- Any other grid is surrounded by a *halo*: the images of itself that its cells see across the
  edges. HashLife runs that until the halo's outer edge could affect the grid, and we crop the
  result. A mirrored image evolves correctly only if the rule has that symmetry. If it doesn't, we
  make a new halo for every generation.
"""

import math
import time
from array import array
from functools import lru_cache

from hashlife import _core
from hashlife.base.geometry import Box, overlap, padded
from hashlife.base.limits import MAGNITUDE, MAX_STATES
from hashlife.base.settings import stats
from hashlife.rules.grid import Grid, Image
from hashlife.rules.rule import symmetries, without_grid
from hashlife.step.automata import automaton, base_case
from hashlife.step.images import cells_of_image
from hashlife.step.kernels import jump
from hashlife.step.stepper import Stepper
from hashlife.tree.states import as_cells, in_state, joined, patch_level_for, patches_of
from hashlife.tree.tree import Tree, filled, level_for, repeated

# A grid of at most this many cells is always stepped as an array, which costs little at that size.
_SMALL_GRID = 1 << 16
# Up to this size the array and HashLife race: a soup runs ten times as fast as an array, and a gun
# runs far faster by HashLife. A larger grid is never an array.
_LARGEST_ARRAY = 1 << 24
# Where HashLife could only go a generation at a time, the array is the faster up to this size.
# That is so on a twisted grid, such as a Klein bottle, whose rule lacks the twist's symmetry.
_SMALL_TWISTED_GRID = 1 << 22

_ARRAY_SECONDS_PER_CELL = 2e-10  # a first guess for the race, until the array has been timed
# A pattern may settle, so HashLife is tried again once the array has run for this many times as
# long as HashLife's last stride took.
_ARRAY_TIME_PER_RETRY = 10
# An array is used only if the budget has this many bytes for each cell. The array itself takes 4 to
# 16, and must leave room for the nodes.
_BUDGET_PER_CELL = 32
_FIRST_WALLED_STRIDE = 1 << 6

# The core notices when an array repeats exactly. A spaceship on a torus repeats much sooner if we
# allow for a shift, but we can look for that only between strides. So the first strides are short,
# and only after _SHORT_STRIDES of them do they start to double.
_ARRAY_STRIDE = 1 << 10
_SHORT_STRIDES = 64


class _Race:
    """Says which is faster now, the array or HashLife. Both give the same cells."""

    def __init__(self, cells: int) -> None:
        self.array_pace = cells * _ARRAY_SECONDS_PER_CELL  # in seconds a generation
        self.hashlife_pace = 0.0
        self.seconds_until_retry = 0.0

    @property
    def array_leads(self) -> bool:
        return self.array_pace < self.hashlife_pace and self.seconds_until_retry > 0

    def note(self, as_array: bool, seconds: float, generations: int) -> None:
        pace = seconds / min(generations, 1 << 64)
        if as_array:
            self.array_pace = pace
            self.seconds_until_retry -= seconds
        else:
            self.hashlife_pace = pace
            self.seconds_until_retry = _ARRAY_TIME_PER_RETRY * seconds


class Strides:
    """For one jump: how long each stride is, and how it is taken."""

    def __init__(self, stepper: Stepper, grid: Grid) -> None:
        rule = stepper.rule
        self.grid, self.range, self.fills = grid, rule.range, stepper.fills_empty_space
        self.clear_generations, self.taken = stepper.generations_clear_of_edges, 0
        self.has_walls = grid.kind == "P" and rule.states < MAX_STATES
        self.unfolds = grid.kind != "P" and set(grid.twists) <= set(symmetries(without_grid(rule)))
        self.walled_stride = _FIRST_WALLED_STRIDE
        self.is_tube = grid.kind == "T" and not grid.box
        # A wider halo allows a longer stride, but has more cells to run. One that is a quarter of
        # the grid's side about doubles the area.
        halo = max(min(filter(None, (grid.width, grid.height))) // 4, 32)
        self.halo_stride = max(halo // self.range, 1) if self.unfolds else 1
        # The most generations that `as_plane` should be asked for.
        self.longest_plane_stride = (
            MAGNITUDE if self.has_walls or self.is_tube else self.halo_stride
        )
        self.tube_stretch, self.tube_pace = 0, math.inf
        cells, long_strides = grid.width * grid.height, self.has_walls or self.unfolds
        most = _LARGEST_ARRAY if long_strides else _SMALL_TWISTED_GRID
        with_margin = (grid.width + 2 * self.range) * (grid.height + 2 * self.range)
        fits = 0 < cells <= most and with_margin * _BUDGET_PER_CELL <= stats().budget
        self.is_array = self.fills or (fits and (cells <= _SMALL_GRID or not long_strides))
        self.race = _Race(cells) if fits and not self.is_array else None

    def next_length(self, tree: Tree) -> int:
        free = self.clear_generations(tree)
        if free < 0:
            return 1
        if self.is_array:
            return _ARRAY_STRIDE << min(max(self.taken - _SHORT_STRIDES, 0), 50)
        if self.has_walls:
            return self.walled_stride if self.race else MAGNITUDE
        longest = max(free, self.halo_stride << self.tube_stretch)
        return 1 << (longest.bit_length() - 1)  # powers of two suit HashLife

    def run(self, stepper: Stepper, tree: Tree, count: int) -> tuple[Tree, int, int]:
        """Takes a stride of up to `count` generations.

        It returns the later cells, the number of generations that it ran, and the cells' period if
        it saw them repeat. The period is 0 otherwise.
        """
        self.taken += 1
        free = self.clear_generations(tree)
        if free >= count:
            return stepper.advance_on_plane(tree, count), count, 0
        if free < 0 and (self.fills or self.range > 1):
            return self.run(stepper, tree.crop(self.grid.clip(tree.bounds)), count)  # as Golly does
        if free < 0:
            return self._by_hashlife(stepper, tree, count), count, 0
        as_array = self.is_array or bool(self.race and self.race.array_leads)
        started = time.perf_counter()
        if as_array:
            tree, count, period = self._as_array(stepper, tree, count)
        else:
            tree, period = self._by_hashlife(stepper, tree, count), 0
        self._learn(as_array, time.perf_counter() - started, count)
        return tree, count, period

    def _learn(self, as_array: bool, seconds: float, count: int) -> None:
        if self.race:
            self.race.note(as_array, seconds, count)
            # Within walls a stride can be of any length, so it doubles while HashLife leads.
            doubles = self.has_walls and not (as_array or self.race.array_leads)
            self.walled_stride = 2 * count if doubles else _FIRST_WALLED_STRIDE
        elif self.is_tube:
            # A ship that flies along a tube never comes back, so we may never find a cycle. But
            # a row of identical images has few distinct nodes, however long it is. So we lengthen
            # the strides for as long as that lowers the time per generation.
            pace = math.log(seconds + 1e-9) - math.log(count)
            growth = max(self.tube_stretch // 2, 1) if pace < self.tube_pace else -self.tube_stretch
            self.tube_stretch, self.tube_pace = self.tube_stretch + growth, pace

    def _as_array(self, stepper: Stepper, tree: Tree, count: int) -> tuple[Tree, int, int]:
        grid, level = self.grid, stepper.patch_level
        x, y = grid.left << level, grid.top << level
        node, count, period = _core.run_grid(
            tree.patches.square(x, y, level_for(max(grid.width, grid.height) << level)),
            automaton(stepper.rule._family, stepper.odd),
            level,
            grid.width,
            grid.height,
            _array_halo(grid, self.range),
            count,
        )
        return stepper.cells_of(Tree(node, x, y)), count, period

    def _by_hashlife(self, stepper: Stepper, tree: Tree, count: int) -> Tree:
        bits, native, level = self.as_plane(stepper, tree, count)
        later = as_cells(jump(bits, native, count, stepper.threads), level)
        later = later.crop(self.grid.across(padded(tree.bounds, count * self.range)))
        return stepper.cells_of(patches_of(later.around(later.bounds), stepper.patch_level))

    def as_plane(self, stepper: Stepper, tree: Tree, count: int) -> tuple[Tree, _core.Rule, int]:
        """An unbounded plane that, inside the grid, runs as the grid does for `count` generations.

        It returns the plane's bits, the core's rule for stepping them, and their patch level, which
        says how many bits hold one cell (see tree/states.py).
        """
        grid, reach = self.grid, count * self.range
        # Along an infinite side, we need only as much of the grid as the cells can spread over.
        inside = grid.across(padded(tree.bounds, reach))
        if self.has_walls and self.clear_generations(tree) >= 0:
            wall = stepper.rule.states
            level = max(patch_level_for(wall + 1), stepper.patch_level)
            walls = in_state(filled(padded(inside, self.range)) - filled(inside), wall, level)
            native = base_case(stepper.rule._family, stepper.odd, level, wall)
            return joined([tree, walls]).patches, native, level
        if self.is_tube and reach > grid.width + grid.height:
            unfolded = _unrolled(tree, grid, reach)
        else:
            unfolded = _with_halo(tree, grid, inside, reach)
        return stepper.fit(unfolded).patches, stepper.base_case, stepper.patch_level


def _with_halo(tree: Tree, grid: Grid, inside: Box, width: int) -> Tree:
    images = _halo(grid, inside, width)
    halo = joined(cells_of_image(i, tree) for i in images if overlap(i.source_box, tree.bounds))
    if grid.clearance(tree.bounds) >= 0:
        return joined([tree, halo])
    # Some cells lie outside the grid. As in Golly, the halo overwrites them where it has a cell of
    # its own, and at the four corners even where it is empty.
    xs, ys = (inside.x - 1, inside.right), (inside.y - 1, inside.bottom)
    corners = [(x, y) for x in xs for y in ys if images and grid.box]
    return halo | (tree - Tree.from_cells(corners))


def _unrolled(tree: Tree, tube: Grid, reach: int) -> Tree:
    """The tube's cells, repeated side by side to cover `reach` cells or more on each side."""
    each_side = reach // (tube.width + tube.height) + 1
    first = tree.shift(-each_side * tube.width, -each_side * tube.height)
    return repeated(first, (tube.width, tube.height), 2 * each_side + 1)


def _halo(grid: Grid, inside: Box, width: int) -> list[Image]:
    return [
        image
        for image in grid.images(padded(inside, width))
        if not overlap(image.box, inside) and grid.clearance(image.box) < 0
    ]


@lru_cache(maxsize=64)
def _array_halo(grid: Grid, margin: int) -> bytes:
    """Which cells of the array to copy into its halo, in the form that small_grid.hpp describes."""
    assert grid.box

    def place(x: int, y: int) -> int:
        return (y - grid.top + margin) * (grid.width + 2 * margin) + x - grid.left + margin

    parts = array("q")
    for image in _halo(grid, grid.box, margin):
        x, y, width, height = image.box
        source, east, south = (place(*image.source(*at)) for at in [(x, y), (x + 1, y), (x, y + 1)])
        parts.extend([place(x, y), width, height, source, east - source, south - source])
    return bytes(parts)
