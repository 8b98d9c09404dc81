"""Visiting the generations that an animation or a strip shows."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern.pattern import Pattern

Seen = TypeVar("Seen")


class Walker:
    """The pattern after any number of generations, reached from the last one asked for."""

    def __init__(self, start: Pattern) -> None:
        self._start = self._latest = start

    def after(self, generations: int) -> Pattern:
        target = self._start.generation + generations
        base = self._latest if self._latest.generation <= target else self._start
        self._latest = base.advance(target - base.generation)
        return self._latest


def look_at_each(
    start: Pattern, offsets: Sequence[int], look: Callable[[Pattern], Seen], progress: Progress
) -> list[Seen]:
    """What `look` returns after each of these numbers of generations, which are run in order."""
    walker, seen = Walker(start), {}
    with tracking(progress, "Advancing"):
        distinct = sorted(set(offsets))
        for place, offset in enumerate(distinct):
            begin_part(place / len(distinct), (place + 1) / len(distinct))
            seen[offset] = look(walker.after(offset))
    return [seen[offset] for offset in offsets]
