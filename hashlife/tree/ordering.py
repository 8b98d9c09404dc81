"""Listing items in order, where they lie in parts that are repeated many times.

A large part of the plane is made of smaller parts, and so on down to the smallest, which hold the
items, such as ships. The same part may occur in a vast number of places, so we can't list all the
items and then sort them.
"""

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
    """Every item within `top`, as (time, y, x, item), sorted by time and then in reading order.

    `parts_of` maps each larger part to the parts that it is made of, each with its x and y. Its
    keys must run from the largest part down. `items_in` gives the items of one of the `smallest`.

    We first find the earliest item of each distinct part. A part then waits in a heap under that
    item, and is opened only when that item is next. So the first items come at once, even from a
    row of 2^80 parts.
    """
    firsts = {}
    for part in smallest:
        check_cancelled()
        if items := items_in(part):
            firsts[part] = min(item[:3] for item in items)

    def placed(whole: Part, left: int, upper: int) -> Iterator[tuple[int, int, int, Part]]:
        """The parts of `whole` that have items, if the corner of `whole` is at (left, upper).

        Each is given as the time, y and x of its earliest item, and then the part itself.
        """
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
