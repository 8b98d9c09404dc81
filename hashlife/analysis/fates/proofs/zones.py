"""Zones: convex polygons whose sides move steadily, and the generations in which they meet."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from hashlife.analysis.fates.proofs import FOREVER
from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import LEAF_LEVEL, Tree


class Side(NamedTuple):
    """The half plane a*x + b*y <= offset + speed*t, at generation t."""

    a: int
    b: int
    speed: int
    offset: int

    def excess(self, box: Box, generation: int) -> int:
        """How far the box sticks out past this side: 0 or less if the box is inside."""
        a, b, speed, offset = self
        x = box.x + box.width - 1 if a > 0 else box.x
        y = box.y + box.height - 1 if b > 0 else box.y
        return a * x + b * y - speed * generation - offset

    def gain(self, recurrence: Recurrence) -> int:
        """How far a point that moves by one recurrence gains on this side."""
        dx, dy = recurrence.displacement
        return self.a * dx + self.b * dy - self.speed * recurrence.period


class Zone(NamedTuple):
    """A region. `obeys` has the indexes of the certificate's recurrences that its cells obey."""

    obeys: frozenset[int]
    sides: tuple[Side, ...]

    def holds(self, box: Box, generation: int) -> bool:
        left, top, width, height = box
        right, bottom = left + width - 1, top + height - 1
        # Each side's `excess`, written out, since this is where the checker spends its time.
        for a, b, speed, offset in self.sides:
            farthest = a * (right if a > 0 else left) + b * (bottom if b > 0 else top)
            if farthest > offset + speed * generation:
                return False
        return True


class Clash(NamedTuple):
    """From `first` to before `stop`, some zones with no recurrence in common share a point."""

    first: int
    stop: float
    zones: tuple[int, ...]


def covers(zones: Sequence[Zone], cells: Tree, generation: int) -> bool:
    """Whether every cell is in some zone. Cells that no one zone holds are cut into quarters."""
    pieces = [cells]
    while pieces:
        check_cancelled()
        box = (piece := pieces.pop()).box
        if box and not any(zone.holds(box, generation) for zone in zones):
            if box.width == box.height == 1:
                return False
            pieces += quarters(piece)
    return True


def quarters(tree: Tree) -> list[Tree]:
    if tree.node.level > LEAF_LEVEL:
        half = 1 << tree.node.level - 1
        children = enumerate(tree.node.children())
        return [Tree(n, tree.x + i % 2 * half, tree.y + i // 2 * half) for i, n in children if n]
    x, y, width, height = tree.bounds
    width, height = (width + 1) // 2, (height + 1) // 2
    corners = [(x + i * width, y + j * height) for i in (0, 1) for j in (0, 1)]
    crops = (tree.crop(Box(*corner, width, height)) for corner in corners)
    return [Tree(crop.square(tree.x, tree.y, LEAF_LEVEL), tree.x, tree.y) for crop in crops]


def clashes(zones: Sequence[Zone], start: int) -> Iterator[Clash]:
    """The clashes from `start` on. Once some zones clash, larger groups of them are not tried."""

    def extend(group: tuple[int, ...], common: frozenset[int]) -> Iterator[Clash]:
        check_cancelled()
        first, stop = _shared_time(tuple(side for i in group for side in zones[i].sides))
        if stop <= max(first, start):
            return
        if not common:
            yield Clash(max(first, start), stop, group)
        for i in range(group[-1] + 1, len(zones)):
            if not common <= zones[i].obeys:
                yield from extend((*group, i), common & zones[i].obeys)

    for place, zone in enumerate(zones):
        yield from extend((place,), zone.obeys)


@lru_cache(maxsize=4096)
def _shared_time(sides: tuple[Side, ...]) -> tuple[int, float]:
    """The generations, as (first, stop), at which some point is inside all the sides.

    This is Fourier-Motzkin elimination: adding each lower bound on x to each upper bound leaves
    inequalities without x. The same for y leaves inequalities in t alone.
    """
    first, stop = 0, FOREVER
    for _, _, speed, offset in _eliminate(_tightest(_eliminate(sides, 0)), 1):
        if speed > 0:
            first = max(first, -(offset // speed))
        elif speed < 0:
            stop = min(stop, offset // -speed + 1)
        elif offset < 0:
            return 0, 0
    return first, stop


_Row = Sequence[int]  # an inequality, with the four numbers of a `Side`


def _eliminate(rows: Sequence[_Row], axis: int) -> Iterator[_Row]:
    """What the inequalities imply for the other variables, once x (axis 0) or y (1) is gone."""
    yield from (row for row in rows if not row[axis])
    lower, upper = [r for r in rows if r[axis] < 0], [r for r in rows if r[axis] > 0]
    for low, high in product(lower, upper):
        yield [high[axis] * p - low[axis] * q for p, q in zip(low, high, strict=True)]


def _tightest(rows: Iterable[_Row]) -> list[_Row]:
    """The strictest of each set of parallel inequalities.

    Offsets are rounded up. That can only make zones seem to meet sooner, so it is safe.
    """
    offsets: dict[tuple[int, int, int], int] = {}
    for a, b, speed, offset in rows:
        divisor = math.gcd(a, b, speed) or 1
        key, offset = (a // divisor, b // divisor, speed // divisor), -(-offset // divisor)
        offsets[key] = min(offset, offsets.get(key, offset))
    return [(*key, offset) for key, offset in offsets.items()]
