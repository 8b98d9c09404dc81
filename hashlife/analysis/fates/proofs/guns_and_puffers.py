"""The proof that a gun, puffer, rake or breeder goes on for ever.

A cell obeys a recurrence if it is as the cell one displacement back was, one period ago. A gun
obeys its own period, the front of its stream obeys the ships' recurrence, and the stream between
them obeys both. The inside of a breeder's triangle obeys three. Empty space obeys them all.

The certificate lists the recurrences, and zones that each obey some of them. The claim is that a
cell breaks a recurrence only inside a zone that doesn't obey it. Three things are checked:

1. The claim is true for one longest period.
2. A zone keeps up with its recurrences: a point in it that moves by one of them is still in it.
3. Zones that come near one point always have a recurrence in common.

Then the claim is true for ever, by induction on time. Take a cell q outside the zones that may
break recurrence i, and write q - i for the cell one period and displacement before it. By (3), some
recurrence j is obeyed all round q. So q equals q - j, since its neighbours did a generation ago,
and q - i equals q - i - j. By (2), q - j is also outside the zones that may break i, so it equals
q - j - i. Together, q equals q - i.

A population law follows. Take the difference across each recurrence in turn. The order doesn't
matter, and near any point one of them gives zero, so the result is zero everywhere. Summed over the
plane, this says that the population's differences across all the periods are zero. So it is a
polynomial in each phase of their common period.

The argument needs a rule of range 1, under which empty space stays empty.
"""

from collections.abc import Sequence
from typing import NamedTuple

from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.zones import Side, Zone, clashes, covers
from hashlife.analysis.fates.timeline import Timeline
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree


class Certificate(NamedTuple):
    """The claim above, from `generation` on. The checker tests it every `step` generations."""

    generation: int
    step: int
    recurrences: tuple[Recurrence, ...]
    zones: tuple[Zone, ...]

    @property
    def longest_period(self) -> int:
        return max(recurrence.period for recurrence in self.recurrences)

    @property
    def samples(self) -> range:
        return range(self.generation, self.generation + self.longest_period, self.step)


def check_growth(timeline: Timeline, certificate: Certificate) -> float:
    """The generation up to which the claim is proved."""
    start, step, recurrences, zones = certificate
    if not _is_well_formed(certificate):
        return start
    for generation in certificate.samples:
        for place, recurrence in enumerate(recurrences):
            allowed = [zone for zone in zones if place not in zone.obeys]
            if not covers(allowed, breaches(timeline, generation, recurrence), generation):
                return start
    near = [surroundings(zone, step, recurrences) for zone in zones]
    found = clashes(near, start + certificate.longest_period)
    return min((clash.first for clash in found), default=FOREVER)


def breaches(timeline: Timeline, generation: int, recurrence: Recurrence) -> Tree:
    """The cells, live or dead, that don't obey the recurrence."""
    earlier = timeline.at(generation - recurrence.period).shift(*recurrence.displacement)
    return timeline.at(generation) ^ earlier


def surroundings(zone: Zone, step: int, recurrences: Sequence[Recurrence]) -> Zone:
    """The zone with the margin that "near" means in the argument.

    A breach can spread at the speed of light until the next sample, and a cell depends on its
    neighbours: together that is `step` generations of light. And the argument looks back from a
    cell by any set of the recurrences.
    """

    def widened(side: Side) -> Side:
        light = step * max(abs(side.a) + abs(side.b) - side.speed, 0)
        back = sum(max(side.gain(recurrence), 0) for recurrence in recurrences)
        return side._replace(offset=side.offset + light + back)

    return Zone(zone.obeys, tuple(map(widened, zone.sides)))


def _is_well_formed(certificate: Certificate) -> bool:
    start, step, recurrences, zones = certificate
    if step < 1 or not recurrences or not all(0 < r.period <= start for r in recurrences):
        return False
    return all(
        0 <= place < len(recurrences) and all(s.gain(recurrences[place]) <= 0 for s in zone.sides)
        for zone in zones
        for place in zone.obeys
    )
