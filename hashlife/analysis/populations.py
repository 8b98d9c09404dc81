"""Populations through time: of cells or of objects, in all or in columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, TypeVar, get_args, overload

from hashlife.analysis.objects.inventory import Inventory, ships_and_objects, stays_put
from hashlife.analysis.objects.species import HEADINGS, Species, Wanted
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import IntLike, as_count
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.formats.object_names import NAMES
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import Rule, require_plain
from hashlife.tree.tree import Tree

Result = TypeVar("Result")
Grouping = Literal["heading", "object", "state"]
Columns = Mapping[str, int]  # what is counted at one generation, by the name of its column

TOTAL = "population"  # the one column, where there is no grouping


@overload
def populations(
    pattern: Pattern,
    generations: Iterable[IntLike],
    region: Region | None = None,
    *,
    object: str | None = None,
    heading: str | None = None,
    by: None = None,
    progress: Progress = None,
) -> list[int]: ...
@overload
def populations(
    pattern: Pattern,
    generations: Iterable[IntLike],
    region: Region | None = None,
    *,
    object: str | None = None,
    heading: str | None = None,
    by: Grouping,
    progress: Progress = None,
) -> dict[str, list[int]]: ...
def populations(
    pattern: Pattern,
    generations: Iterable[IntLike],
    region: Region | None = None,
    *,
    object: str | None = None,
    heading: str | None = None,
    by: Grouping | None = None,
    progress: Progress = None,
) -> list[int] | dict[str, list[int]]:
    """The population, of the whole or of a region, after each of these numbers of generations.

    They may come in any order. With `object`, which is a name, an apgcode or a kind, or with
    `heading`, it counts those objects and not cells. Ships are those in flight. The search always
    goes far enough to find a named object.

    With `by`, the result is a dict that has such a list for each heading, object or state.

    >>> from hashlife import load
    >>> populations(load("gosper-gun"), [0, 30, 10**9])
    [36, 41, 166666713]
    >>> populations(load("gosper-gun"), [0, 30, 10**9], object="glider", heading="SE")
    [0, 1, 33333333]
    >>> populations(load("simkin-double-gun"), [0, 600], by="heading")
    {'SE': [0, 5], 'NW': [0, 5]}
    """
    box = None if region is None else as_box(region)
    count = counter(as_pattern(pattern).rule, box, object, heading, by)
    columns = as_columns(measure(pattern, generations, count, progress), by)
    return columns if by else columns[TOTAL]


def as_columns(rows: Sequence[Columns], by: Grouping | None) -> dict[str, list[int]]:
    """Headings go clockwise from north, states in order, and objects from the commonest."""
    heads = sorted({head for row in rows for head in row}) if by else [TOTAL]
    columns = {head: [row.get(head, 0) for row in rows] for head in heads}
    if by == "heading":
        heads.sort(key=HEADINGS.index)
    elif by == "object":
        heads.sort(key=lambda head: -max(columns[head]))
    else:
        heads.sort(key=len)  # so that "state 10" follows "state 9"
    return {head: columns[head] for head in heads}


def counter(
    rule: Rule, region: Box | None, name: str | None, heading: str | None, by: Grouping | None
) -> Callable[[Tree], Columns]:
    """A function that counts cells or, if any argument speaks of them, objects."""
    if by not in (None, *get_args(Grouping)):
        raise ValueError(f"by is 'heading', 'object' or 'state', not {by!r}")
    if by == "state" and (name is not None or heading is not None):
        raise ValueError("by='state' counts cells, so it goes with neither object nor heading")

    def count_cells(tree: Tree) -> Columns:
        tree = tree if region is None else tree.crop(region)
        if by == "state":
            return {f"state {state}": n for state, n in tree.state_counts().items()}
        return {TOTAL: tree.population}

    if name is None and heading is None and by in (None, "state"):
        return count_cells
    require_plain(rule, "counting objects")
    wanted = Wanted("spaceship" if name is None else name, heading, rule)

    def found_in(tree: Tree) -> Counter[Species]:
        if by == "object" and name is None and heading is None:
            ships, whole = ships_and_objects(tree, rule, region, None)
            return ships.counts() + whole.counts(stays_put)
        return Inventory(tree, rule, region, None, wanted).counts(wanted)

    def column_of(species: Species) -> str | None:
        if by == "object":
            return NAMES.get(species.apgcode, species.apgcode)
        return species.heading if by == "heading" else TOTAL

    def count_objects(tree: Tree) -> Columns:
        columns: Counter[str] = Counter()
        with tracking():
            for species, count in found_in(tree).items():
                if column := column_of(species):
                    columns[column] += count
        return columns

    return count_objects


def measure(
    pattern: Pattern,
    generations: Iterable[IntLike],
    count: Callable[[Tree], Result],
    progress: Progress,
) -> list[Result]:
    """What `count` says of the cells after each of these numbers of generations."""
    tree = pattern._tree
    if not isinstance(generations, Iterable) or isinstance(generations, str | bytes):
        raise TypeError("generations are several whole numbers, such as range(100) or [10**9]")
    wanted = [as_count(offset, "a number of generations") for offset in generations]
    stops = sorted(set(wanted))
    as_count(pattern.generation + max(stops, default=0), "the generation")
    counts: dict[int, Result] = {}
    with tracking(progress, "Counting"):
        reached = 0
        for place, stop in enumerate(stops):
            begin_part(place / len(stops), (place + 1) / len(stops))
            tree, reached = pattern._stepper.after(reached).advance(tree, stop - reached), stop
            counts[stop] = count(tree)
    return [counts[offset] for offset in wanted]
