"""The probe: HashLife's trick applied to time, to learn at which generations something happens.

What happens in a small place over many generations depends only on the cells from which light can
reach it. (Light is the fastest that any effect can spread.) We hold those cells as a *tile*, which
is a node. Its *core* is the square in its middle, half as wide, and the rest is its *margin*. A
tile decides what happens in its core for a *span* of generations, which is too short for light to
cross the margin.

    +---------------+       The span's first half is decided by four tiles of half the size,
    |    margin     |       whose cores are the quarters of this core. The second half is
    |   +---+---+   |       decided by the same four tiles, half a span later. HashLife gives
    |   |   |   |   |       us those from the cells of this tile alone.
    |   +---+---+   |
    |   |   |   |   |       A *cone* is a tile together with its *target*, which says what we
    |   +---+---+   |       are watching for there. Only the quarters that the target touches
    |               |       are followed.
    +---------------+

The answer for a cone is the set of generations at which something happens in its core. We remember
it, so a cone that comes again, at any place or time, costs nothing. A set of generations is stored
as a row of cells, in which x is the generation. So equal stretches share their nodes too.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Sequence
from functools import partial, reduce
from typing import Any, Generic, TypeVar

from hashlife import _core
from hashlife.base.geometry import Box
from hashlife.base.integers import to_bytes
from hashlife.base.settings import default_threads
from hashlife.step.memory import Memory
from hashlife.tree.tree import EMPTY, Node, Tree, level_for

Target = TypeVar("Target", bound=Hashable)
Cone = tuple[Node, Target]
Placed = tuple[Cone[Target], int, int]  # with the x and y of its core's corner

_QUARTERS = (0, 0), (1, 0), (0, 1), (1, 1)


class Probe(ABC, Generic[Target]):
    """The recursion, and the answers that it remembers.

    A subclass says what a target is, and works out the answer for the smallest cones directly.

    The smallest tiles have `lowest_level`, and a span of 2^`lowest_span_log2` generations. That
    span is at least 64, and at most half of the time that light takes to cross their margin.
    """

    def __init__(
        self, base_case: _core.Rule, memory: Memory, lowest_level: int, lowest_span_log2: int
    ) -> None:
        self.base_case, self.lowest_level = base_case, lowest_level
        self._span_offset = lowest_span_log2 - lowest_level
        self._anchor: tuple[int, int] | None = None
        self.memory = memory

    @abstractmethod
    def split_target(self, target: Target, level: int) -> list[Target | None]:
        """The target of each quarter of a core, in reading order; None where there is nothing."""

    @abstractmethod
    def look(self, cone: Cone[Target]) -> int:
        """For one of the smallest cones, a bit for each generation at which something happens."""

    def span(self, level: int) -> int:
        return 1 << level + self._span_offset

    def top_tile(self, bits: Tree, region: Box, length: int) -> Tree:
        """A tile whose core holds the region, and whose span is at least `length` generations."""
        level = max(
            self.lowest_level,
            level_for(max(region.width, region.height)) + 2,
            (length - 1).bit_length() - self._span_offset,
        )
        # We line every tile up with the nodes of the first tree that we were given. Tiles then
        # share that tree's nodes, and the results that are already cached for them.
        self._anchor = self._anchor or (bits.x, bits.y)
        margin = 1 << level - 2
        x, y = (
            at - (at - on) % margin - margin for at, on in zip(region, self._anchor, strict=False)
        )
        return Tree(bits.square(x, y, level), x, y)

    def is_quiet(self, cone: Cone[Target]) -> bool:
        """Whether we know already that nothing happens in the cone."""
        answer = self.memory.get(cone)
        return answer is not None and not answer

    def half(self, cone: Cone[Target], is_second: bool) -> list[Placed[Target]]:
        """The smaller cones that decide the first or the second half of this cone's span.

        Each comes with the x and y of its core, measured from the corner of this cone's core.
        """
        return self.memory.recall((cone, is_second), lambda: self._split(cone, is_second))

    def _split(self, cone: Cone[Target], is_second: bool) -> list[Placed[Target]]:
        tile, target = cone
        targets = self.split_target(target, tile.level)
        wanted = [part is not None for part in targets]
        delay = to_bytes(self.span(tile.level - 1)) if is_second else b""
        tiles = _core.later_quarters(tile, self.base_case, delay, wanted, default_threads())
        side = 1 << tile.level - 2
        return [
            ((quarter, part), column * side, row * side)
            for quarter, part, (column, row) in zip(tiles, targets, _QUARTERS, strict=True)
            if part is not None
        ]

    def _events_in(self, cone: Cone[Target]) -> Node:
        bits, level = self.look(cone), self.lowest_level + self._span_offset
        return self.memory.recall((bits, level), lambda: _row(bits, level))

    def sweep(self, top: Cone[Target], length: int, is_lazy: bool) -> Iterator[tuple[Tree, Box]]:
        """The events of the first `length` generations, one stretch of time after another.

        An event is a generation at which something happens. For each stretch we yield a row with a
        cell at (generation, 0) for each event, and a box that covers the whole stretch in that row.

        A lazy sweep yields each stretch as soon as it is known, and computes nothing beyond it.
        Any other sweep yields a few long stretches, which are quicker to add up. Between those it
        yields boxes of no width, which only tell the caller how far the sweep has got.
        """
        nothing = _core.empty(top[0].level + self._span_offset)
        # A span may have thousands of levels, so we keep our own stack of the calls in progress.
        calls = [self._sweep(dict.fromkeys([top]), nothing, 0, length, is_lazy)]
        while calls:
            match next(calls[-1], None):
                case None:
                    calls.pop()
                case int(reached):
                    yield EMPTY, Box(reached, 0, 0, 1)
                case Tree() as events:
                    stretch = Box(events.x, 0, min(1 << events.level, length - events.x), 1)
                    yield events.crop(stretch), stretch
                case call:
                    calls.append(call)

    def _sweep(
        self,
        answers: dict[Cone[Target], Any],
        known: Node | None,
        start: int,
        length: int,
        is_lazy: bool,
    ) -> Iterator[Any]:
        """Fills in `answers` for its cones, which all have one level and begin at `start`.

        The cones move through time together, so that none is computed far past the first event.
        This is a generator that `sweep` drives, and it yields three kinds of thing:

        - another such generator, to be run to its end before this one goes on, as a call would be;
        - a `Tree`, which is a finished row of events for the user;
        - an `int`, which is the generation that has been reached.

        `known` is the row of events that other, larger cones have in this same span, and we merge
        it into the rows that we yield. If it is None we yield no rows, because the caller will
        yield one longer row once it has our answers.
        """
        level = next(iter(answers))[0].level
        for cone in answers:
            if level == self.lowest_level:
                answers[cone] = self.memory.recall(cone, partial(self._events_in, cone))
            else:
                answers[cone] = self.memory.get(cone)
        unknown = [cone for cone, answer in answers.items() if answer is None]
        known_halves: Sequence[Node | None] = None, None
        if unknown and known is not None and (is_lazy or start + self.span(level) > length):
            known_halves = reduce(_either, filter(None, answers.values()), known).children()[:2]
            known = None  # the smaller calls yield the rows

        if unknown:
            nothing, halves = _core.empty(level + self._span_offset - 1), []
            for is_second, known_half in zip((False, True), known_halves, strict=True):
                if (at := start + is_second * self.span(level - 1)) >= length:
                    return
                parts = [[part for part, _, _ in self.half(cone, is_second)] for cone in unknown]
                smaller: dict[Cone[Target], Any] = dict.fromkeys(
                    one for own in parts for one in own
                )
                yield self._sweep(smaller, known_half, at, length, is_lazy)
                if at + self.span(level - 1) > length:
                    return  # the end of this half was not asked for, so the answers are incomplete
                halves.append(
                    [reduce(_either, (smaller[p] for p in own), nothing) for own in parts]
                )
            for cone, first, second in zip(unknown, *halves, strict=True):
                answers[cone] = _core.join(first, second, nothing, nothing)
                self.memory.put(cone, answers[cone])
        if known is not None:
            yield Tree(reduce(_either, answers.values(), known), start, 0)
        elif unknown and not is_lazy:
            yield start


def _row(bits: int, level: int) -> Node:
    cells = [(generation, 0) for generation in range(bits.bit_length()) if bits >> generation & 1]
    return Tree.from_cells(cells).square(0, 0, level)


def _either(first: Node, second: Node) -> Node:
    if not (first and second) or first == second:
        return first or second
    return _core.combine(_core.Operation.EITHER, first, second)
