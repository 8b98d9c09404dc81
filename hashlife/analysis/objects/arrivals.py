"""The arrivals of ships in a region, by the probe through time.

A ship arrives when it is in flight with a cell in the region, and was not there just before. That
is a local fact, so a cone can answer it alone, if it first watches for a while to learn which ships
are there already. We call that while the *lead-in*. So a cone that starts at generation t answers
for the span that begins at t plus the lead-in. The lead-in of the very first cones has nothing
before it, and every ship that they see in it is an arrival.

An arrival belongs to the cone whose core holds the ship's first cell in the region.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from hashlife.analysis.objects.motion import Body
from hashlife.analysis.objects.species import Species, Wanted
from hashlife.analysis.objects.watching import ShipWatch
from hashlife.base.geometry import Box, holds, intersection, overlap, padded
from hashlife.base.progress import report_done
from hashlife.step import Stepper
from hashlife.step.memory import Memory
from hashlife.step.probe import Cone, Placed, Probe
from hashlife.tree.ordering import in_order
from hashlife.tree.tree import Tree

# The generation, the y and x of the first cell from the core's corner, and the ship.
_Arrival = tuple[int, int, int, Species]


class _Span(NamedTuple):
    """A cone, and the generations that it answers for, counted from its own."""

    cone: Cone[Box]
    start: int
    stop: int


class ArrivalProbe(Probe[Box]):
    """Watches one region for some generations. A target is the region, as it lies in a tile."""

    def __init__(
        self, tree: Tree, stepper: Stepper, region: Box, length: int, wanted: Wanted, lead_in: int
    ) -> None:
        self._length, self._lead_in = length, lead_in
        memory = Memory()
        self._watch = ShipWatch(stepper, wanted, lead_in, memory)
        # A ship that arrives in the core may have touched the region this far from it before.
        self._watched_margin = lead_in + wanted.reach.span
        # Light crosses a quarter of the margin in the span, and the rest is for the needs above.
        needs = lead_in + self._watched_margin + self._watch.sight
        margin_log2 = max((4 * needs // 3).bit_length(), 8)
        super().__init__(stepper.base_case, memory, margin_log2 + 2, margin_log2 - 2)
        self._tile = self.top_tile(tree, region, length)
        self._top = (
            self._tile.node,
            region._replace(x=region.x - self._tile.x, y=region.y - self._tile.y),
        )

    def split_target(self, target: Box, level: int) -> list[Box | None]:
        return _quarters_of(target, level)

    def look(self, cone: Cone[Box]) -> int:
        """One event stands for all the arrivals of the span."""
        return any(time >= self._lead_in for time, *_ in self._arrivals(cone))

    # ---- The whole span

    def counts(self) -> Counter[Species]:
        """How many of each phase arrive. It goes down a level at a time, adding up equal cones."""
        total: Counter[Species] = Counter()
        batches, done = [Counter([_Span(self._top, 0, self._length)])], 0
        while batches:
            batch = batches.pop()
            if len(batch) > self.memory.capacity // 8:  # equal cones meet less often, but it fits
                items = list(batch.items())
                batches += [Counter(dict(items[parity::2])) for parity in (0, 1)]
            elif next(iter(batch)).cone[0].level > self.lowest_level:
                smaller: Counter[_Span] = Counter()
                for span, copies in batch.items():
                    for part in self._parts(span):
                        smaller[part] += copies
                batches.append(smaller)
            else:
                for (cone, start, stop), copies in batch.items():
                    done += 1
                    report_done(done / (len(batch) + sum(map(len, batches)) + done))
                    for time, _, _, species in self._arrivals(cone):
                        total[species] += copies * (start <= time < stop)
        return +total

    def _parts(self, span: _Span) -> Iterator[_Span]:
        cone, start, stop = span
        half = self.span(cone[0].level - 1)
        for part, _, _ in self.half(cone, False):
            yield _Span(part, start, min(stop, self._lead_in + half))
        for part, _, _ in self.half(cone, True) if stop > self._lead_in + half else ():
            yield _Span(part, self._lead_in, stop - half)

    def in_order(self) -> Iterator[tuple[int, Body]]:
        """Each ship, with the generations until it arrives. Ties go in reading order."""
        yield from self._during(0, 0)
        for events, stretch in self.sweep(
            self._top, max(self._length - self._lead_in, 1), is_lazy=True
        ):
            for time, _ in events.cells():
                yield from self._during(time, self._lead_in) if time else ()
            report_done(stretch.right / self._length)

    def _during(self, time: int, start: int) -> Iterator[tuple[int, Body]]:
        """The arrivals in the smallest cones that begin at this time, from `start` into them."""
        parts_of: dict[Cone[Box], list[Placed[Box]]] = {}
        cones = {self._top}
        for level in range(self._tile.level - 1, self.lowest_level - 1, -1):
            for cone in cones:
                parts = self.half(cone, bool(time & self.span(level)))
                parts_of[cone] = [p for p in parts if not (start and self.is_quiet(p[0]))]
            cones = {part for cone in cones for part, _, _ in parts_of[cone]}

        def arrivals(cone: Cone[Box]) -> list[_Arrival]:
            return [one for one in self._arrivals(cone) if start <= one[0] < self._length - time]

        margin = 1 << self._tile.level - 2
        for delay, y, x, species in in_order(self._top, parts_of, cones, arrivals):
            yield time + delay, Body(species, self._tile.x + margin + x, self._tile.y + margin + y)

    # ---- One of the smallest cones

    def _arrivals(self, cone: Cone[Box]) -> list[_Arrival]:
        """Those in the core, during the lead-in and the span."""
        tile, region = cone
        margin = 1 << tile.level - 2
        length = min(self._lead_in + self.span(tile.level), self._length)
        core = Box(margin, margin, 2 * margin, 2 * margin)
        watched = intersection(region, padded(core, self._watched_margin))
        cells = Tree(tile).crop(padded(watched, length + self._watch.sight))

        def watch() -> list[_Arrival]:
            return [
                (time, ship.y - margin, ship.x - margin, ship.species)
                for time, ship in self._watch.arrivals(cells, watched, length)
                if holds(core, next(cell for cell in ship.cells if holds(region, cell)))
            ]

        return self.memory.recall((cells.frame, cells.node, region), watch)


@lru_cache(maxsize=1 << 16)
def _quarters_of(region: Box, level: int) -> list[Box | None]:
    """The region as it lies in each smaller tile, or None if it misses that tile's core."""
    margin = 1 << level - 3  # of a smaller tile
    whole, core = Box(0, 0, 4 * margin, 4 * margin), Box(margin, margin, 2 * margin, 2 * margin)
    corners = [(x, y) for y in (margin, 3 * margin) for x in (margin, 3 * margin)]
    moved = [Box(region.x - x, region.y - y, region.width, region.height) for x, y in corners]
    return [intersection(box, whole) if overlap(box, core) else None for box in moved]
