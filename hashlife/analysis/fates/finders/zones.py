"""Guesses the zones of a growing pattern, once its recurrences are known.

Squares that obey the same recurrences make one zone. It is widened to hold every breach that the
checker will see, and split at its widest gap if it would run into another.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from hashlife.analysis.fates.finders.recurrences import PERIODS_NEEDED, with_crossing
from hashlife.analysis.fates.finders.snapshot import Snapshot, boxes_round
from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.guns_and_puffers import (
    Certificate,
    breaches,
    check_growth,
    surroundings,
)
from hashlife.analysis.fates.proofs.zones import Clash, Side, Zone, clashes
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.geometry import Box
from hashlife.base.limits import MAX_VELOCITIES
from hashlife.step.recurrence import Recurrence, shortest

_SAMPLES, _SHORTEST_STEP = 10, 32  # more samples need narrower margins, and so a younger pattern
_MIXED_SQUARES = 12  # that obey nothing, as where two streams cross
_SPLITS, _CROSSINGS = 24, 8
_COUNTED_QUICKLY = 2048  # generations: about the cost of trying one more certificate


class _Draft:
    """A zone in the making: the least one that holds some boxes, each at its generation."""

    def __init__(
        self, obeys: frozenset[int], normals: list[Side], boxes: list[tuple[Box, int]]
    ) -> None:
        self.obeys, self._normals, self._boxes = obeys, normals, boxes
        self.sides = [n._replace(offset=max(n.excess(*box) for box in boxes)) for n in normals]

    @property
    def zone(self) -> Zone:
        return Zone(self.obeys, tuple(self.sides))

    def distance(self, box: Box, generation: int, broken: Recurrence, enough: float) -> int:
        """How far outside a breach is, measured no further than `enough`.

        The place that a cell has left is no distance from it.
        """
        left, top, width, height = box
        right, bottom, distance = left + width - 1, top + height - 1, 0
        (dx, dy), period = broken.displacement, broken.period
        # Each side's `excess` and `gain`, written out, since the search spends its time here.
        for a, b, speed, offset in self.sides:
            farthest = a * (right if a > 0 else left) + b * (bottom if b > 0 else top)
            if (excess := farthest - speed * generation - offset) > 0:
                gain = a * dx + b * dy - speed * period
                away = (excess - gain if gain > 0 else excess) // (abs(a) + abs(b))
                if away > distance and (distance := away) >= enough:
                    break
        return distance

    def add(self, box: Box, generation: int) -> None:
        self._boxes.append((box, generation))
        if self.zone.holds(box, generation):
            return
        for place, side in enumerate(self.sides):
            if (excess := side.excess(box, generation)) > 0:
                self.sides[place] = side._replace(offset=side.offset + excess)

    def widest_gap(self) -> tuple[int, list["_Draft"]]:
        """The width of its widest empty band that doesn't close, and the zones on either side."""
        widest, halves = 0, []
        for normal in self._normals:
            opposite = Side(-normal.a, -normal.b, -normal.speed, 0)
            if normal < opposite or opposite not in self._normals:
                continue
            boxes = sorted(self._boxes, key=lambda box: -opposite.excess(*box))
            reached = normal.excess(*boxes[0])
            for place, box in enumerate(boxes):
                gap = (-opposite.excess(*box) - reached) // (abs(normal.a) + abs(normal.b))
                if gap > widest:
                    widest, halves = gap, [boxes[:place], boxes[place:]]
                reached = max(reached, normal.excess(*box))
        return widest, [_Draft(self.obeys, self._normals, half) for half in halves]


def find_certificate(
    timeline: Timeline, now: Snapshot, recurrences: tuple[Recurrence, ...]
) -> Certificate | None:
    """Zones for these recurrences, and for any more that the places where zones cross need."""
    certificate = None
    for _ in range(_CROSSINGS):
        if not (certificate := _with_zones(timeline, now, recurrences, 0)):
            break
        lasting = (clash for clash in _clashes(certificate) if clash.stop == FOREVER)
        groups = ([certificate.zones[place].obeys for place in clash.zones] for clash in lasting)
        mended = (with_crossing(recurrences, *pair) for pair in groups if len(pair) == 2)
        more = next(filter(None, mended), None)
        if not more or len(more) > MAX_VELOCITIES:
            break
        if max(recurrence.period for recurrence in more) * PERIODS_NEEDED > now.generation:
            break
        recurrences = more
    return certificate


def earliest(timeline: Timeline, certificate: Certificate, until: float) -> Certificate:
    """About the earliest certificate with these recurrences that is proved to `until`."""

    def at(generation: int) -> Certificate | None:
        now = Snapshot(timeline, generation)
        found = _with_zones(timeline, now, certificate.recurrences, until)
        return found if found and check_growth(timeline, found) >= until else None

    close_enough = max(certificate.longest_period, _COUNTED_QUICKLY)
    failed = certificate.longest_period
    while certificate.generation - failed > close_enough:
        # Young patterns are cheap, so work upward. A round number finds more cached results.
        trial = min(
            failed + max(failed // 2, close_enough // 2), (failed + certificate.generation) // 2
        )
        trial -= trial % (1 << close_enough.bit_length() - 3)
        if found := at(trial):
            certificate = found
        else:
            failed = trial
    return certificate


def with_least_periods(timeline: Timeline, certificate: Certificate, until: float) -> Certificate:
    """Each period divided down for as long as the checker still proves it to `until`."""
    generation = certificate.generation

    def adopts(place: int, shorter: Recurrence) -> bool:
        nonlocal certificate
        old = certificate.recurrences
        trial = certificate._replace(recurrences=(*old[:place], shorter, *old[place + 1 :]))
        if check_growth(timeline, trial) < until:
            corners = [zone for zone in trial.zones if zone.obeys == {place}]
            broken = boxes_round(breaches(timeline, generation, shorter))
            if any(zone.holds(box, generation) for zone in corners for box in broken):
                return False
            # The period may be right, and only the zones be in the wrong places for it.
            fresh = _with_zones(timeline, Snapshot(timeline, generation), trial.recurrences, until)
            if not fresh or check_growth(timeline, fresh) < until:
                return False
            trial = fresh
        certificate = trial
        return True

    for place, recurrence in enumerate(certificate.recurrences):
        shortest(recurrence, partial(adopts, place))
    return certificate


def _with_zones(
    timeline: Timeline, now: Snapshot, recurrences: tuple[Recurrence, ...], until: float
) -> Certificate | None:
    """It gives up early if the zones are sure to clash before `until`."""
    groups: dict[frozenset[int], list[tuple[Box, int]]] = {}
    for cells, obeys in now.squares(recurrences):
        groups.setdefault(obeys, []).append((cells.bounds, now.generation))
    if len(groups.pop(frozenset(), [])) > _MIXED_SQUARES:
        return None
    drafts = [
        _Draft(obeys, list(_normals([recurrences[place] for place in obeys])), boxes)
        for obeys, boxes in groups.items()
    ]
    longest = max(recurrence.period for recurrence in recurrences)
    step = min(longest, max(1 << (longest // _SAMPLES).bit_length(), _SHORTEST_STEP))
    certificate = Certificate(now.generation, step, recurrences, ())
    if _split(certificate, drafts) < until:
        return None
    for generation in certificate.samples:
        for place, broken in enumerate(recurrences):
            allowed = [draft for draft in drafts if place not in draft.obeys]
            allowed.sort(key=lambda draft: len(draft.obeys))  # a point is better than a line
            for box in boxes_round(breaches(timeline, generation, broken)):
                if not allowed:
                    return None
                _nearest(allowed, box, generation, broken).add(box, generation)
    if _split(certificate, drafts) < until:
        return None
    return certificate._replace(zones=tuple(draft.zone for draft in drafts))


def _nearest(drafts: list[_Draft], box: Box, generation: int, broken: Recurrence) -> _Draft:
    """The first of those that are nearest to a breach."""
    nearest, least = drafts[0], FOREVER
    for draft in drafts:
        if (distance := draft.distance(box, generation, broken, least)) < least:
            nearest, least = draft, distance
            if distance == 0:
                break
    return nearest


def _split(certificate: Certificate, drafts: list[_Draft]) -> float:
    """Splits drafts in place, to put off their first clash. It returns when that is."""
    while True:
        found = _clashes(certificate._replace(zones=tuple(draft.zone for draft in drafts)))
        if not (clash := min(found, default=None)):
            return FOREVER
        gaps = {place: drafts[place].widest_gap() for place in clash.zones}
        place = max(gaps, key=lambda place: gaps[place][0])
        if len(drafts) >= _SPLITS or gaps[place][0] <= certificate.step:
            return clash.first
        drafts[place], extra = gaps[place][1]
        drafts.append(extra)


def _clashes(certificate: Certificate) -> Iterator[Clash]:
    start, step, recurrences, zones = certificate
    near = [surroundings(zone, step, recurrences) for zone in zones]
    return clashes(near, start + certificate.longest_period)


def _normals(obeyed: list[Recurrence]) -> Iterator[Side]:
    """The sides of a zone, without offsets: an octagon's, and those along its edges.

    Each moves just fast enough to keep up with every recurrence.
    """
    directions = {(1, 0), (0, 1), (1, 1), (1, -1)}
    for one, other in combinations(obeyed, 2):
        (x0, y0), (x1, y1) = (r.travel(one.period * other.period) for r in (one, other))
        divisor = math.gcd(x1 - x0, y1 - y0)
        directions.add(((y1 - y0) // divisor, (x0 - x1) // divisor))
    for a, b in sorted(directions | {(-a, -b) for a, b in directions}):
        speed = max(Fraction(Side(a, b, 0, 0).gain(r), r.period) for r in obeyed)
        yield Side(a * speed.denominator, b * speed.denominator, speed.numerator, 0)
