"""Listing, lazily and in order, the items of a place that is built from repeated parts."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeVar

from hashlife.base.progress import check_cancelled

Part = TypeVar("Part", bound=Hashable)
Item = TypeVar("Item")


def in_order(
    top: Part,
    parts_of: Mapping[Part, Sequence[tuple[Part, int, int]]],
    smallest: Iterable[Part],
    items_in: Callable[[Part], Sequence[tuple[int, int, int, Item]]],
) -> Iterator[tuple[int, int, int, Item]]:
    """Each (time, y, x, item) of the `smallest` parts, wherever those parts lie in the top one.

    `parts_of` gives the smaller parts of each larger one with their x and y, largest first. A part
    waits in a heap under its first item, and is opened only when that item is next. So the first
    items come at once, even from a row of 2^80 parts.
    """
    firsts = {}
    for part in smallest:
        check_cancelled()
        if items := items_in(part):
            firsts[part] = min(item[:3] for item in items)

    def placed(whole: Part, left: int, upper: int) -> Iterator[tuple[int, int, int, Part]]:
        """Each of its parts that has items, after the time and place of that part's first."""
        for part, x, y in parts_of[whole]:
            if first := firsts.get(part):
                yield first[0], upper + y + first[1], left + x + first[2], part

    for whole in reversed(list(parts_of)):
        check_cancelled()
        if inside := [entry[:3] for entry in placed(whole, 0, 0)]:
            firsts[whole] = min(inside)
    ties = count()  # so that the heap never has to compare parts or items
    heap: list[tuple[int, int, int, int, bool, Any]] = []
    if top in firsts:
        heap.append((*firsts[top], next(ties), False, top))
    while heap:
        time, y, x, _, is_item, entry = heapq.heappop(heap)
        if is_item:
            yield time, y, x, entry
            continue
        left, upper = x - firsts[entry][2], y - firsts[entry][1]
        if entry in parts_of:
            for time, y, x, part in placed(entry, left, upper):
                heapq.heappush(heap, (time, y, x, next(ties), False, part))
        else:
            for time, y, x, item in items_in(entry):
                heapq.heappush(heap, (time, upper + y, left + x, next(ties), True, item))
