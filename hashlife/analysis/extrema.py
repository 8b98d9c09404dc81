"""The peaks and troughs that lie between the points of a population curve.

Over a short span every generation is counted, so none is missed. Over a long one that would take
too long. There we zoom in on the sharpest turns of the curve, which finds the teeth of a sawtooth
but can miss a spike that is narrower than the spacing of the points.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from hashlife.analysis.populations import Columns, measure
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.base.spacing import equal_steps
from hashlife.pattern.pattern import Pattern
from hashlife.tree.tree import Tree

_TURNS = 24  # how many of the curve's sharpest turns we zoom in on
_ZOOM_POINTS = 17  # each round keeps a quarter of the stretch: two points either side of the best
# Once a zoom has narrowed to `full_span` divided by this, it counts every generation that is left.
_LAST_STRETCH = 50


def with_extrema(
    pattern: Pattern,
    offsets: Sequence[int],
    count: Callable[[Tree], Columns],
    full_span: int,
    progress: Progress,
) -> dict[int, Columns]:
    """The counts at these rising offsets from the pattern's generation, and at the extrema between.

    Every generation is counted if the offsets span at most `full_span`.
    """
    known: dict[int, Columns] = {}

    def count_at(wanted: Sequence[int]) -> None:
        new = [offset for offset in wanted if offset not in known]
        known.update(zip(new, measure(pattern, new, count, None), strict=True))

    def best(stretch: Sequence[int], column: str, sign: int) -> int:
        """The first offset at which the column is highest, or lowest if the sign is -1."""
        return max(stretch, key=lambda offset: sign * known[offset].get(column, 0))

    def zoom(first: int, last: int, column: str, sign: int) -> int:
        seen = [first, last]
        while last - first > max(full_span // _LAST_STRETCH, _ZOOM_POINTS):
            count_at(points := [first + step for step in equal_steps(last - first, _ZOOM_POINTS)])
            seen.append(best(points, column, sign))
            place = points.index(seen[-1])
            first, last = points[max(place - 2, 0)], points[min(place + 2, _ZOOM_POINTS - 1)]
        count_at(range(first, last + 1))
        return best([*seen, *range(first, last + 1)], column, sign)

    kept = set(offsets)
    with tracking(progress, "Finding extrema"):
        if offsets[-1] - offsets[0] <= full_span:
            begin_part(0, 1)
            count_at(range(offsets[0], offsets[-1] + 1))
            for first, last in pairwise(offsets):
                # The ends come first, so that a generation is added only if it goes beyond both.
                stretch = [first, last, *range(first + 1, last)]
                for column in {column for offset in stretch for column in known[offset]}:
                    kept.update(best(stretch, column, sign) for sign in (1, -1))
        else:
            begin_part(0, 0.2)
            count_at(offsets)
            turns = heapq.nlargest(_TURNS, _turns(offsets, known))
            for done, (_, first, middle, last, column, sign) in enumerate(turns):
                begin_part(0.2 + 0.8 * done / len(turns), 0.2 + 0.8 * (done + 1) / len(turns))
                kept.add(best([middle, zoom(first, last, column, sign)], column, sign))
    return {offset: known[offset] for offset in sorted(kept)}


def _turns(
    offsets: Sequence[int], known: dict[int, Columns]
) -> Iterator[tuple[int, int, int, int, str, int]]:
    """Each point that is above or below both its neighbours.

    For each we give how far it stands out, the offsets of it and its neighbours, its column, and
    1 for a peak or -1 for a trough.
    """
    for three in zip(offsets, offsets[1:], offsets[2:], strict=False):
        for column in {column for offset in three for column in known[offset]}:
            before, here, after = (known[offset].get(column, 0) for offset in three)
            for sign in 1, -1:
                if sign * (here - before) > 0 <= sign * (here - after):
                    yield sign * (2 * here - before - after), *three, column, sign
