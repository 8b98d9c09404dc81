"""Running a batch of soups to their fates, on this thread.

Nearly every small soup is settled by the core's board (see _native/analysis/settling.hpp). Any
other soup goes to `fate`'s inquiry, which gives the same answers more slowly. Either way, the
objects are named by the census.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from hashlife.analysis.fates.inquiry import Inquiry
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import FateKind
from hashlife.analysis.objects.census import census
from hashlife.analysis.objects.inventory import Inventory
from hashlife.analysis.objects.species import (
    Tally,
    TallyKey,
    kind_of,
    tally_species,
    unheaded,
)
from hashlife.analysis.surveys.findings import Soup
from hashlife.analysis.surveys.totals import Totals
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_OBJECT_PERIOD, MAX_SOUP_POPULATION
from hashlife.base.progress import check_cancelled, tracking
from hashlife.pattern.soups import hashsoup_cells, soup_cells
from hashlife.pattern.symmetry import Cells
from hashlife.rules.rule import Rule
from hashlife.separation.shapes import cells_of
from hashlife.step.recurrence import Recurrence
from hashlife.step.settling import MAX_BOARD_START, settle
from hashlife.tree.tree import Tree

_CACHED_CLUSTERS, _CACHED_SHAPE_BYTES = 1 << 14, 1024
_BOARD_PERIOD = 60  # the longest that the board watches for, so no cluster has a longer one

Counted = tuple[TallyKey, int]


class Outcome(NamedTuple):
    """What became of a soup. Ships are listed without a heading, so an object may appear twice."""

    kind: FateKind
    lifespan: int | None
    objects: Sequence[Counted] = ()
    unidentified: int = 0
    verdict: str | None = None  # for a soup that grows


def run_batch(soups: Iterable[Soup], rule: Rule, limit: int) -> Totals:
    found = Totals()
    for soup in soups:
        check_cancelled()
        outcome = on_board(soup, rule, limit) or by_inquiry(soup, rule, limit)
        done = replace(soup, kind=outcome.kind, lifespan=outcome.lifespan)
        found.fates[done.kind] += 1
        found.unidentified += outcome.unidentified
        for identity, count in outcome.objects:
            found.objects[identity] += count
            found.sources.setdefault(identity[0], done)
        (found.unsettled if done.lifespan is None else found.longest).append(done)
        if outcome.verdict:
            found.growing.append((done, outcome.verdict))
    return found.trimmed()


# ---- The quick way


def on_board(soup: Soup, rule: Rule, limit: int) -> Outcome | None:
    """The outcome, if the board can prove it."""
    cells = _small_array(soup)
    settled = None if cells is None else settle(cells, rule, limit)
    if settled is None:
        return None
    lifespan, shapes = settled
    objects: list[Counted] = []
    velocities: set[Recurrence] = set()
    for shape, copies in Counter(shapes).items():
        is_small = len(shape) <= _CACHED_SHAPE_BYTES
        cluster = (_cached_census if is_small else _census_of_cluster)(shape, rule)
        if cluster is None:
            return None
        listed, velocity = cluster
        objects += [(identity, count * copies) for identity, count in listed]
        velocities.add(velocity)
    kind: FateKind = "settles" if velocities else "dies"
    if len(velocities) == 1:
        kind = kind_of(max(period for (_, period, _), _ in objects), velocities.pop().displacement)
    return Outcome(kind, lifespan + (0 if soup.given is None else soup.given.generation), objects)


def _small_array(soup: Soup) -> Cells | None:
    if soup.given is not None:
        _, _, width, height = soup.given._tree.bounds
        return soup.given.to_array() if max(width, height) <= MAX_BOARD_START else None
    if isinstance(soup.seed, str):
        return hashsoup_cells(soup.seed, soup.symmetry)
    size, density = soup.size or 0, soup.density or 0.0
    return soup_cells(size, density, soup.seed, soup.symmetry) if size <= MAX_BOARD_START else None


def _census_of_cluster(shape: bytes, rule: Rule) -> tuple[list[Counted], Recurrence] | None:
    """A cluster's objects and their one velocity, or None if some cells are unidentified."""
    with tracking():
        cells = Tree.from_cells(cells_of(shape))
        counts = Inventory(cells, rule, None, _BOARD_PERIOD).counts()
    if sum(species.population * count for species, count in counts.items()) < cells.population:
        return None
    objects = tally_species(counts)
    return _listed(objects, rule), Recurrence(objects[0].period, objects[0].displacement).velocity


_cached_census = lru_cache(maxsize=_CACHED_CLUSTERS)(_census_of_cluster)


# ---- The general way


def by_inquiry(soup: Soup, rule: Rule, limit: int) -> Outcome:
    # The soups keep every core busy, so a jump that took more threads would only get in the way.
    timeline = Timeline(pattern := soup.pattern, threads=1)
    most = max(MAX_SOUP_POPULATION, (soup.size or 0) ** 2, 2 * pattern.population)
    with tracking():
        fate = Inquiry(timeline, limit).verdict(most)
    if fate.growth or fate.trend not in (None, "bounded"):
        return Outcome(fate.kind, None, verdict=str(fate))
    if fate.checked_to is not None and fate.checked_to < pattern.generation + limit:
        cells = abbreviated(timeline.at(fate.checked_to - pattern.generation).population)
        return Outcome(fate.kind, None, verdict=f"It was given up at {cells} cells. {fate}")
    if fate.since is None:
        return Outcome(fate.kind, None)
    ash = timeline.pattern_of(timeline.at(fate.since - pattern.generation))
    found = census(ash)
    if found.unidentified and found.max_period < (fate.period or 0) <= MAX_OBJECT_PERIOD:
        found = census(ash, max_period=fate.period)
    return Outcome(fate.kind, fate.since, _listed(found.objects, rule), found.unidentified)


def _listed(objects: Iterable[Tally], rule: Rule) -> list[Counted]:
    return [((t.apgcode, t.period, unheaded(t.displacement, rule)), t.count) for t in objects]
