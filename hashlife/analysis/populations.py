"""Populations through time."""

from collections.abc import Callable, Iterable

from hashlife.analysis.objects.census import take_census
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import Whole, as_count
from hashlife.engine.progress import Progress, tracking
from hashlife.engine.tree import Tree
from hashlife.pattern.pattern import Pattern, as_pattern


def populations(
    pattern: Pattern,
    generations: Iterable[Whole],
    region: Region | None = None,
    *,
    progress: Progress = None,
) -> list[int]:
    """The population, of the whole or of a region, after each of these numbers of generations.

    They may come in any order.

    >>> from hashlife import load
    >>> populations(load("gosper-gun"), [0, 30, 10**9])
    [36, 41, 166666713]
    """
    box = None if region is None else as_box(region)
    return measure(
        pattern,
        generations,
        lambda tree: (tree if box is None else tree.crop(box)).population,
        progress,
    )


def object_counts(
    pattern: Pattern, generations: Iterable[int], region: Box | None, name: str, progress: Progress
) -> list[int]:
    """How many there are of one object after each of these numbers of generations."""

    def count(tree: Tree) -> int:
        with tracking(None, "") as tracker:
            return take_census(tree, pattern.rule, 0, region, None, tracker).count(name)

    return measure(pattern, generations, count, progress)


def measure(
    pattern: Pattern,
    generations: Iterable[Whole],
    count: Callable[[Tree], int],
    progress: Progress,
) -> list[int]:
    """What `count` says of the cells after each of these numbers of generations."""
    tree = as_pattern(pattern)._tree
    if not isinstance(generations, Iterable) or isinstance(generations, str | bytes):
        raise TypeError("generations are several whole numbers, such as range(100) or [10**9]")
    wanted = [as_count(offset, "a number of generations") for offset in generations]
    stops = sorted(set(wanted))
    as_count(pattern.generation + max(stops, default=0), "the generation")
    counts: dict[int, int] = {}
    with tracking(progress, "Counting") as tracker:
        reached = 0
        for place, stop in enumerate(stops):
            tracker.begin(place / len(stops), (place + 1) / len(stops))
            tree, reached = tree.advance(pattern.rule, stop - reached), stop
            counts[stop] = count(tree)
    return [counts[offset] for offset in wanted]
