"""Guesses the zones of a growing pattern, once its recurrences are known.

The squares that obey the same recurrences make one zone. Each zone is then widened to hold every
*breach*, a cell that breaks a recurrence, that the checker will see. If two zones would run into
each other, one of them is split in two at its widest empty band.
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

# The checker compares a certificate with the cells about so many times in a period, but not more
# often than this step. More samples allow narrower margins, so a younger pattern can be proved.
_SAMPLES, _SHORTEST_STEP = 10, 32
_MIXED_SQUARES = 12  # the most squares that may obey no recurrence, as where two streams cross
_MOST_ZONES, _MOST_CROSSINGS = 24, 8
_COUNTED_QUICKLY = 2048  # to count this many generations costs about as much as one more guess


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

    def distance(self, box: Box, generation: int, broken: Recurrence) -> int:
        """How far a box of cells that break a recurrence lies outside the zone.

        A breach may be the hole that a cell left a period ago, so that much travel is discounted.
        """
        outside = ((s, excess) for s in self.sides if (excess := s.excess(box, generation)) > 0)
        gaps = ((excess - max(s.gain(broken), 0)) // (abs(s.a) + abs(s.b)) for s, excess in outside)
        return max([0, *gaps])

    def add(self, box: Box, generation: int) -> None:
        self._boxes.append((box, generation))
        if not self.zone.holds(box, generation):
            excesses = ((side, max(side.excess(box, generation), 0)) for side in self.sides)
            self.sides = [side._replace(offset=side.offset + more) for side, more in excesses]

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


def find_certificate(now: Snapshot, recurrences: tuple[Recurrence, ...]) -> Certificate | None:
    """A certificate with these recurrences, and with a new one wherever two zones cross."""
    certificate = None
    for _ in range(_MOST_CROSSINGS):
        if not (certificate := _with_zones(now, recurrences, 0)):
            break
        lasting = (clash for clash in _clashes(certificate) if clash.stop == FOREVER)
        groups = ([certificate.zones[place].obeys for place in clash.zones] for clash in lasting)
        mended = (with_crossing(recurrences, *pair) for pair in groups if len(pair) == 2)
        more = next(filter(None, mended), None)
        if not more or len(more) > MAX_VELOCITIES:
            break
        if max(recurrence.period for recurrence in more) * PERIODS_NEEDED > now.age:
            break
        recurrences = more
    return certificate


def earliest(
    timeline: Timeline, certificate: Certificate, until: float, after: int = 0
) -> Certificate:
    """About the earliest certificate past `after` that has these recurrences and lasts `until`."""

    def at(generation: int) -> Certificate | None:
        now = Snapshot(timeline, generation)
        found = _with_zones(now, certificate.recurrences, until)
        return found if found and check_growth(timeline, found) >= until else None

    close_enough = max(certificate.longest_period, _COUNTED_QUICKLY)
    failed = after + certificate.longest_period
    while certificate.generation - failed > close_enough:
        # A young pattern is cheap to try, so work upward, and bisect only after a success. The
        # trial is rounded, since a jump to a round number reuses more cached results.
        stride = max(failed - after, close_enough) // 2
        trial = min(failed + stride, (failed + certificate.generation) // 2)
        trial -= trial % (1 << close_enough.bit_length() - 3)
        if found := at(trial):
            certificate = found
        else:
            failed = trial
    return certificate


def with_least_periods(timeline: Timeline, certificate: Certificate) -> Certificate:
    """Divides each period down, for as long as the checker still accepts the certificate."""
    generation = certificate.generation

    def adopts(place: int, shorter: Recurrence) -> bool:
        nonlocal certificate
        old = certificate.recurrences
        trial = certificate._replace(recurrences=(*old[:place], shorter, *old[place + 1 :]))
        if check_growth(timeline, trial) < FOREVER:
            corners = [zone for zone in trial.zones if zone.obeys == {place}]
            broken = boxes_round(breaches(timeline, generation, shorter))
            if any(zone.holds(box, generation) for zone in corners for box in broken):
                return False
            # The shorter period may be right, and need only a fresh set of zones.
            fresh = _with_zones(Snapshot(timeline, generation), trial.recurrences, FOREVER)
            if not fresh or check_growth(timeline, fresh) < FOREVER:
                return False
            trial = fresh
        certificate = trial
        return True

    for place, recurrence in enumerate(certificate.recurrences):
        shortest(recurrence, partial(adopts, place))
    return certificate


def _with_zones(
    now: Snapshot, recurrences: tuple[Recurrence, ...], until: float
) -> Certificate | None:
    """A certificate with just these recurrences, or None if its zones would meet before `until`."""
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
            # On a tie, widen a corner (a zone with one recurrence) before a whole stream.
            allowed.sort(key=lambda draft: len(draft.obeys))
            for box in boxes_round(breaches(now.timeline, generation, broken)):
                if not allowed:
                    return None
                # Most boxes are inside a draft already, which is quicker to test than a distance.
                nearest = next((d for d in allowed if d.zone.holds(box, generation)), None)
                nearest = nearest or min(allowed, key=lambda d: d.distance(box, generation, broken))
                nearest.add(box, generation)
    if _split(certificate, drafts) < until:
        return None
    return certificate._replace(zones=tuple(draft.zone for draft in drafts))


def _split(certificate: Certificate, drafts: list[_Draft]) -> float:
    """Splits drafts in place, to put off their first clash, and returns that clash's generation."""
    while True:
        found = _clashes(certificate._replace(zones=tuple(draft.zone for draft in drafts)))
        if not (clash := min(found, default=None)):
            return FOREVER
        gaps = {place: drafts[place].widest_gap() for place in clash.zones}
        place = max(gaps, key=lambda place: gaps[place][0])
        if len(drafts) >= _MOST_ZONES or gaps[place][0] <= certificate.step:
            return clash.first
        drafts[place], extra = gaps[place][1]
        drafts.append(extra)


def _clashes(certificate: Certificate) -> Iterator[Clash]:
    start, step, recurrences, zones = certificate
    near = [surroundings(zone, step, recurrences) for zone in zones]
    return clashes(near, start + certificate.longest_period)


def _normals(obeyed: list[Recurrence]) -> Iterator[Side]:
    """The sides for a zone that obeys these recurrences. Their offsets are left at 0.

    There are the eight sides of an octagon, and two more along the line between each pair of
    velocities. Each side moves just fast enough to keep up with every recurrence.
    """
    directions = {(1, 0), (0, 1), (1, 1), (1, -1)}
    for one, other in combinations(obeyed, 2):
        (x0, y0), (x1, y1) = (r.travel(one.period * other.period) for r in (one, other))
        divisor = math.gcd(x1 - x0, y1 - y0)
        directions.add(((y1 - y0) // divisor, (x0 - x1) // divisor))
    for a, b in sorted(directions | {(-a, -b) for a, b in directions}):
        speed = max(Fraction(Side(a, b, 0, 0).gain(r), r.period) for r in obeyed)
        yield Side(a * speed.denominator, b * speed.denominator, speed.numerator, 0)
