"""Running a batch of soups to their fates, on this thread.

Nearly every small soup is settled by the core's board. Any other goes to the general inquiry, which
gives the same answers more slowly.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from hashlife.analysis.fates.inquiry import Inquiry
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import FateKind
from hashlife.analysis.objects.census import take_census
from hashlife.analysis.objects.species import (
    Tally,
    TallyKey,
    identities,
    kind_of,
    tallies,
    unheaded,
)
from hashlife.analysis.surveys.findings import Soup
from hashlife.analysis.surveys.totals import Totals
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_SOUP_POPULATION
from hashlife.base.progress import check_cancelled, tracking
from hashlife.pattern.soups import hashsoup_cells, soup_cells
from hashlife.pattern.symmetry import Cells
from hashlife.rules.rule import Rule
from hashlife.separation.shapes import cells_of
from hashlife.step import stepper_for
from hashlife.step.settling import MAX_BOARD_START, Board, lent_board
from hashlife.tree.tree import Tree

_CACHED_CLUSTERS, _CACHED_SHAPE_BYTES = 1 << 14, 1024

Counted = tuple[TallyKey, int]


class Outcome(NamedTuple):
    """What became of a soup. Its objects have no heading, and one may be listed twice."""

    kind: FateKind
    lifespan: int | None
    objects: Sequence[Counted] = ()
    unidentified: int = 0
    verdict: str | None = None  # for a soup that grows


def run_batch(soups: Iterable[Soup], rule: Rule, limit: int) -> Totals:
    found = Totals()
    with lent_board(rule) as board:
        for soup in soups:
            check_cancelled()
            outcome = on_board(board, soup, rule, limit) or by_inquiry(soup, rule, limit)
            _note(found, replace(soup, kind=outcome.kind, lifespan=outcome.lifespan), outcome)
    return found.trimmed()


def _note(found: Totals, soup: Soup, outcome: Outcome) -> None:
    found.fates[soup.kind] += 1
    found.unidentified += outcome.unidentified
    for identity, count in outcome.objects:
        found.objects[identity] += count
        found.sources.setdefault(identity[0], soup)
    (found.unsettled if soup.lifespan is None else found.longest).append(soup)
    if outcome.verdict:
        found.growing.append((soup, outcome.verdict))


# ---- The quick way


def on_board(board: Board, soup: Soup, rule: Rule, limit: int) -> Outcome | None:
    """The outcome, if the board can prove it."""
    cells = _small_array(soup)
    settled = None if cells is None else board.settle(cells, limit)
    if settled is None:
        return None
    lifespan, shapes = settled
    objects: list[Counted] = []
    velocities: set[tuple[int, int, int]] = set()
    for shape, copies in Counter(shapes).items():
        is_small = len(shape) <= _CACHED_SHAPE_BYTES
        cluster = (_cached_census if is_small else _census_of_cluster)(shape, rule)
        if cluster is None:
            return None
        for identity, count in cluster.objects:
            objects.append((identity, count * copies))
        velocities.add(cluster.velocity)
    start = 0 if soup.given is None else soup.given.generation
    return Outcome(_kind(objects, len(velocities)), start + lifespan, objects)


def _small_array(soup: Soup) -> Cells | None:
    if soup.given is not None:
        _, _, width, height = soup.given._tree.bounds
        return soup.given.to_array() if max(width, height) <= MAX_BOARD_START else None
    if isinstance(soup.seed, str):
        return hashsoup_cells(soup.seed, soup.symmetry)
    assert soup.size
    assert soup.density is not None
    if soup.size > MAX_BOARD_START:
        return None
    return soup_cells(soup.size, soup.density, soup.seed, soup.symmetry)


class _Cluster(NamedTuple):
    """Objects that lie close together, and so move alike."""

    objects: list[Counted]
    velocity: tuple[int, int, int]  # cells right, cells down and generations, in lowest terms


def _census_of_cluster(shape: bytes, rule: Rule) -> _Cluster | None:
    """The census alone says what an object is. `None` if it leaves cells over."""
    with tracking():
        found = take_census(Tree.from_cells(cells_of(shape)), rule, 0, None, None)
    if found.unidentified:
        return None
    (dx, dy), period = found.objects[0].displacement, found.objects[0].period
    divisor = math.gcd(dx, dy, period)
    return _Cluster(_listed(found.objects, rule), (dx // divisor, dy // divisor, period // divisor))


_cached_census = lru_cache(maxsize=_CACHED_CLUSTERS)(_census_of_cluster)


def _kind(objects: list[Counted], velocities: int) -> FateKind:
    if velocities != 1:
        return "settles" if velocities else "dies"
    _, period, displacement = max((identity for identity, _ in objects), key=itemgetter(1))
    return kind_of(period, displacement)


# ---- The general way


def by_inquiry(soup: Soup, rule: Rule, limit: int) -> Outcome:
    pattern = soup.pattern
    # The soups keep every core busy, so a jump that took more threads would only get in the way.
    timeline = Timeline(pattern._tree, stepper_for(rule, threads=1))
    inquiry = Inquiry(timeline, pattern.generation, limit)
    with tracking():
        fate = inquiry.verdict(
            max(MAX_SOUP_POPULATION, (soup.size or 0) ** 2, 2 * pattern.population)
        )
    if fate.kind in ("gun", "grows") or fate.trend not in (None, "bounded"):
        return Outcome(fate.kind, None, verdict=str(fate))
    if fate.checked_to is not None and fate.checked_to < pattern.generation + limit:
        cells = abbreviated(timeline.at(fate.checked_to - pattern.generation).population)
        return Outcome(fate.kind, None, verdict=f"It was given up at {cells} cells. {fate}")
    if fate.since is None or not fate.population:
        return Outcome(fate.kind, fate.since)
    if inquiry.bodies:
        counts = identities((body.species, 1) for body in inquiry.bodies)
        return Outcome(fate.kind, fate.since, _listed(tallies(counts), rule))
    tree = timeline.at(fate.since - pattern.generation)
    with tracking():
        ash = take_census(tree, rule, fate.since, None, fate.period)
    return Outcome(fate.kind, fate.since, _listed(ash.objects, rule), ash.unidentified)


def _listed(objects: Iterable[Tally], rule: Rule) -> list[Counted]:
    return [((t.apgcode, t.period, unheaded(t.displacement, rule)), t.count) for t in objects]
