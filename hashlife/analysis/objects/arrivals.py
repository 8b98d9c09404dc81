"""Finding when ships arrive in a region.

This uses the probe of step/probe.py, which explains the words tile, core, span and cone.

A ship *arrives* when it is in flight with a cell in the region, and was not there just before. A
cone knows nothing of the time before it starts, so it can't tell whether the first ships that it
sees are new. It therefore watches for some generations, the *lead-in*, only to learn which ships
are there already. So a cone that starts at generation t answers for the span that begins at t plus
the lead-in. The cones that start at the very beginning also answer for their lead-in, since nothing
came before it: every ship that they see there is an arrival.

Neighbouring cones can see the same ship. So that it counts once, an arrival belongs to the cone
whose core holds the first of the ship's cells, in reading order, that is in the region.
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

# The generation at which a ship arrives, the y and x of its first cell measured from the core's
# corner, and the sort of ship. In this order, arrivals sort by time and then in reading order.
_Arrival = tuple[int, int, int, Species]


class _Span(NamedTuple):
    """A cone, and the generations that it answers for, counted from the cone's start."""

    cone: Cone[Box]
    start: int
    stop: int


class ArrivalProbe(Probe[Box]):
    """Watches one region for `length` generations.

    A cone's target is the region, measured from the corner of the cone's tile.
    """

    def __init__(
        self, tree: Tree, stepper: Stepper, region: Box, length: int, wanted: Wanted, lead_in: int
    ) -> None:
        self._length, self._lead_in = length, lead_in
        memory = Memory()
        self._watch = ShipWatch(stepper, wanted, lead_in, memory)
        # A ship that is now in the core may have been in the region earlier, up to this far outside
        # the core. We must watch that far out to know that the ship is not new.
        self._watched_margin = lead_in + wanted.reach.span
        # Light crosses a quarter of a tile's margin during its span. The other three quarters must
        # cover the lead-in, the part that we watch, and the cells that decide what is a ship there.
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
        """1 if any ship arrives in the cone's span, and else 0.

        So the probe records only which of the smallest spans have arrivals. `_during` lists them.
        """
        return any(time >= self._lead_in for time, *_ in self._arrivals(cone))

    # ---- The whole span

    def counts(self) -> Counter[Species]:
        """How many ships arrive of each `Species`, which is one phase in one orientation.

        We split the top cone a level at a time, and keep a count of how often each distinct cone
        occurs. Each distinct smallest cone is then watched once, and its arrivals are multiplied.
        """
        total: Counter[Species] = Counter()
        batches, done = [Counter([_Span(self._top, 0, self._length)])], 0
        while batches:
            batch = batches.pop()
            if len(batch) > self.memory.capacity // 8:
                # Halve the batch to stay within the budget. Equal cones in different halves are
                # then no longer merged, which costs only time.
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
        """The arrivals in the smallest cones that begin at `time`.

        Those in the cones' first `start` generations are left out.
        """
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
        """The ships that arrive in the cone's core, during its lead-in and its span."""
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
