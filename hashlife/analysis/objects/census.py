"""What a pattern is made of.

The plane is tiled by the cores of overlapping windows. A window is a node, and its core is its
middle half each way. Equal windows are separated once, so the cost follows the distinct nodes. An
object belongs to the core that holds its first cell. The margin round a core has room for the
object, and for all that could reach it at the speed of light while it is watched. While cells stay
unidentified and it is cheap to, the search starts over with larger windows.
"""

from collections import Counter
from dataclasses import dataclass, field

from hashlife.analysis.objects.species import (
    Tally,
    count_in,
    identities,
    species_of,
    tallies,
    tally_table,
)
from hashlife.analysis.tables import Table, counted, exact_repr
from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import Whole, abbreviated, as_count
from hashlife.base.limits import MAX_OBJECT_PERIOD, MAX_WINDOW_CELLS
from hashlife.engine.progress import Progress, Tracker, tracking
from hashlife.engine.separation import separate, split_window
from hashlife.engine.tree import Node, Tree
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import Rule

SURE_PERIOD = 64  # the least that a census searches to by itself
USUAL_MAX_PERIOD = 1024  # and the most

_FIRST_LEVEL = 9  # a margin of 128: 64 generations, and objects 62 across
_LAST_LEVEL = 24
_CHEAP_WORK = 1_500_000  # cells times generations; the next search costs 2 to 8 times the last

# A window, and the part of its core that is in the region, from the core's corner. None is all.
_Window = tuple[Node, Box | None]


@dataclass(frozen=True)
class Census:
    """The objects in a pattern, commonest first, and the number of cells that are in none.

    `population` is the two together. Periods were searched up to `max_period`.
    """

    objects: tuple[Tally, ...]
    unidentified: int
    population: int
    generation: int
    rule: str
    max_period: int = field(compare=False)

    __module__ = "hashlife"
    __repr__ = exact_repr

    def count(self, name_or_apgcode: str, heading: str | None = None) -> int:
        """How many there are of an object. A name that we don't know is an error."""
        return count_in(self.objects, self.rule, name_or_apgcode, heading)

    def _table(self) -> Table:
        objects = counted(sum(tally.count for tally in self.objects), "object")
        caption = (
            f"Generation {abbreviated(self.generation)}: {counted(self.population, 'cell')}, "
            f"{objects}, {counted(self.unidentified, 'cell')} unidentified"
        )
        return tally_table(caption, self.objects)

    def __str__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()


def census(
    pattern: Pattern,
    region: Region | None = None,
    *,
    max_period: Whole | None = None,
    progress: Progress = None,
) -> Census:
    """The still lifes, oscillators and spaceships that the pattern holds now.

    A group of cells is an object when it is periodic alone, and runs in company just as it does
    alone for a whole period, and at least two generations. `region` selects whole objects, by the
    first cell of each in reading order. Without `max_period`, periods are searched up to 64, and on
    to 1024 where that is cheap.

    >>> from hashlife import load
    >>> census(load("gosper-gun").advance(10**18)).count("glider", "SE")
    33333333333333333
    """
    tree = as_pattern(pattern)._tree
    box = None if region is None else as_box(region)
    period = None if max_period is None else as_count(max_period, "max_period")
    if period == 0:
        raise ValueError("max_period must be at least 1")
    if period and period > MAX_OBJECT_PERIOD:
        raise LimitError(
            f"the limit for max_period is {MAX_OBJECT_PERIOD:,}, not {abbreviated(period)}"
        )
    with tracking(progress, "Taking a census") as tracker:
        return take_census(tree, pattern.rule, pattern.generation, box, period, tracker)


def take_census(
    tree: Tree,
    rule: Rule,
    generation: int,
    region: Box | None,
    max_period: int | None,
    tracker: Tracker,
    *,
    widen: bool = True,
) -> Census:
    top = _descend(
        _whole(tree, region), max(tree.node.level + 1, _LAST_LEVEL), _LAST_LEVEL, tracker
    )
    first_level = max(_FIRST_LEVEL, ((max_period or 1) - 1).bit_length() + 3)
    done = 0.0
    for level in range(first_level, _LAST_LEVEL + 1):
        horizon = max_period or min(1 << level - 3, USUAL_MAX_PERIOD)
        tracker.begin(done, done := (1 + done) / 2)
        search = _Search(rule, level, horizon)
        windows = _descend(top, _LAST_LEVEL, level, tracker)
        for place, (window, count) in enumerate(windows.items()):
            search.add(window, count)
            tracker.update_part(place / len(windows))
        may_find_more = search.too_wide or horizon < (max_period or USUAL_MAX_PERIOD)
        if not (widen and search.unidentified and may_find_more and search.work <= _CHEAP_WORK):
            break
    found = [(species_of(shape, rule), count) for shape, count in search.shapes.items()]
    population = search.unidentified + sum(species.population * count for species, count in found)
    # Even a search for still lifes alone runs two generations, and so comes upon blinkers.
    found = [(species, count) for species, count in found if species.period <= horizon]
    unidentified = population - sum(species.population * count for species, count in found)
    return Census(
        tallies(identities(found)), unidentified, population, generation, str(rule), horizon
    )


class _Search:
    """The sum of what is in the cores of windows of one level."""

    def __init__(self, rule: Rule, level: int, horizon: int) -> None:
        self._rule, self._horizon, self._margin = rule, max(horizon, 2), 1 << level - 2
        self.shapes: Counter[bytes] = Counter()
        self.unidentified = self.work = 0
        self.too_wide = False

    def add(self, window: _Window, count: int) -> None:
        node, part = window
        if 4**node.level > MAX_WINDOW_CELLS and Tree(node).population > MAX_WINDOW_CELLS:
            raise LimitError(
                f"over {MAX_WINDOW_CELLS:,} cells lie within reach of one another in "
                f"{self._horizon:,} generations, which is past the limit; lower max_period"
            )
        margin = self._margin
        x, y, width, height = part or (0, 0, 2 * margin, 2 * margin)
        core = Box(margin + x, margin + y, width, height)
        found = separate(node, self._rule, core, 2, self._horizon, margin - self._horizon - 2)
        for shape, _, _ in found.objects:
            self.shapes[shape] += count
        self.unidentified += found.unidentified * count
        self.work += found.work
        self.too_wide |= found.too_wide


def _whole(tree: Tree, region: Box | None) -> dict[_Window, int]:
    """One window whose core holds every cell."""
    level = max(tree.node.level + 1, _LAST_LEVEL)
    margin = 1 << level - 2
    node = tree.window(tree.x - margin, tree.y - margin, level)
    window = _clipped(node, region, tree.x, tree.y, 2 * margin)
    return {window: 1} if window else {}


def _clipped(node: Node, part: Box | None, x: int, y: int, side: int) -> _Window | None:
    """The window whose core is the square of `side` at (x, y), unless nothing in it counts."""
    if not node:
        return None
    if part is None:
        return node, None
    left, top = max(part.x - x, 0), max(part.y - y, 0)
    width, height = min(part.right - x, side) - left, min(part.bottom - y, side) - top
    if width <= 0 or height <= 0:
        return None
    return node, None if width == height == side else Box(left, top, width, height)


def _descend(
    windows: dict[_Window, int], level: int, goal: int, tracker: Tracker
) -> dict[_Window, int]:
    """The distinct windows of a lower level that tile these, and how often each occurs."""
    for upper in range(level, goal, -1):
        side = 1 << upper - 2
        corners = (0, 0), (side, 0), (0, side), (side, side)
        smaller: dict[_Window, int] = {}
        for (node, part), count in windows.items():
            tracker.update_part(0)
            for quarter, (x, y) in zip(split_window(node), corners, strict=True):
                if window := _clipped(quarter, part, x, y, side):
                    smaller[window] = smaller.get(window, 0) + count
        windows = smaller
    return windows
