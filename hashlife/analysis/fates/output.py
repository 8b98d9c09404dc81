"""What a gun or a puffer puts out in a period, by name.

Seen from its source, such a pattern changes only at the far ends of its streams and trails. So the
output is the objects that are there now, less those that were there a period ago. The census names
them, and three exact tests keep it honest: the objects must be all of the change, each new one must
be at an end that moves along with it, and their cells must add up to the proved growth.
"""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from hashlife.analysis.fates.finders.snapshot import boxes_round
from hashlife.analysis.fates.growth import Growth
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate
from hashlife.analysis.fates.proofs.zones import covers
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Stream
from hashlife.analysis.objects.inventory import Inventory
from hashlife.analysis.objects.listing import Object, as_objects
from hashlife.analysis.objects.motion import Exact
from hashlife.analysis.objects.species import Tally, TallyKey, tallies
from hashlife.base.geometry import EMPTY_BOX, Box, enclosing, overlap, padded
from hashlife.base.progress import tracking
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.step.recurrence import Recurrence, shortest
from hashlife.tree.tree import Tree, union

# A margin round the changed cells, to take in the first cell of each object, and the longest period
# sought. Most output is small and quick to repeat.
_ATTEMPTS = (16, 8), (16, 128), (256, 128), (256, 2048)


class Output(NamedTuple):
    source: Recurrence
    ships: tuple[Tally, ...]
    debris: tuple[Tally, ...]
    streams: tuple[Stream, ...] | None  # for a source that stays put


def output_of(
    timeline: Timeline, certificate: Certificate, growth: Growth, origin: int
) -> Output | None:
    """The output, if one source accounts for all of a linear growth."""
    generation, _, recurrences, zones = certificate
    # Every stream leads back to the source, so a zone that stretches obeys its recurrence.
    stretching = [zone.obeys for zone in zones if len(zone.obeys) > 1]
    sources = [r for place, r in enumerate(recurrences) if all(place in z for z in stretching)]
    for source in sorted(sources, key=lambda recurrence: -recurrence.period):
        earlier = timeline.at(generation - source.period).shift(*source.displacement)
        before, now = (
            from_tree(tree, timeline.rule, origin + generation)
            for tree in (earlier, timeline.at(generation))
        )
        longest = max(recurrence.period for recurrence in recurrences if recurrence != source)
        if not (change := _changed_objects(before, now, longest)):
            continue
        gone, new = change
        if not all(_is_at_a_free_end(certificate, item, earlier) for item in new):
            continue
        gained = Counter(map(_tally_key, new))
        gained.subtract(map(_tally_key, gone))
        examples = {_tally_key(item): item for item in new}
        cells = sum(count * _mean_population(examples[key]) for key, count in (+gained).items())
        if -gained or cells != growth.leading * source.period:
            continue
        ships = tuple(tally for tally in tallies(+gained) if tally.heading)
        debris = tuple(tally for tally in tallies(+gained) if not tally.heading)
        if any(source.displacement):
            return Output(source, ships, debris, None)
        if not debris:
            return Output(source, ships, (), tuple(_streams(gone, new, source.period)))
    return None


def _is_at_a_free_end(certificate: Certificate, item: Object, earlier: Tree) -> bool:
    """Whether the object is new in a zone of its own velocity.

    At an end with another velocity, the stream is being made or eaten. What it gains there is not
    what the supposed source puts out.
    """
    generation, _, recurrences, zones = certificate
    velocity = Recurrence(item.period, item.displacement).velocity
    ends = [zone for zone in zones if {recurrences[i].velocity for i in zone.obeys} == {velocity}]
    return covers(ends, item.pattern._tree - earlier, generation)


def _tally_key(item: Object) -> TallyKey:
    return item.apgcode, item.period, item.displacement


def _changed_objects(
    before: Pattern, now: Pattern, longest: int
) -> tuple[list[Object], list[Object]] | None:
    """The objects in only the first and in only the second, if nothing else differs."""
    change = before._tree ^ now._tree

    @cache  # a small pattern is one tile, which is then searched once for all the regions
    def search_of(pattern: Pattern, period: int) -> Inventory:
        return Inventory(pattern._tree, pattern.rule, EMPTY_BOX, period)

    def in_region(pattern: Pattern, region: Box, period: int) -> dict[Tree, Object]:
        with tracking():
            inventory = search_of(pattern, min(period, longest)).within(region)
        found = as_objects(inventory.bodies(), pattern.rule, pattern.generation)
        return {item.pattern._tree: item for item in found}

    for margin, period in _ATTEMPTS:
        gone: list[Object] = []
        new: list[Object] = []
        for region in _merged([padded(box, margin) for box in boxes_round(change)]):
            old, young = in_region(before, region, period), in_region(now, region, period)
            left, arrived = old.keys() - young.keys(), young.keys() - old.keys()
            if union(left) ^ union(arrived) != change.crop(region):
                break
            gone += (old[cells] for cells in left)
            new += (young[cells] for cells in arrived)
        else:
            return gone, new
    return None


def _merged(boxes: list[Box]) -> list[Box]:
    """Boxes that hold these, and don't overlap."""
    merged: list[Box] = []
    for box in boxes:
        while touching := [other for other in merged if overlap(box, other)]:
            merged = [other for other in merged if other not in touching]
            box = enclosing([box, *touching])
        merged.append(box)
    return merged


def _mean_population(example: Object) -> Fraction:
    alone = Timeline(example.pattern._tree, example.pattern._stepper)
    return Fraction(sum(alone.populations(0, example.period)), example.period)


def _streams(gone: list[Object], new: list[Object], period: int) -> Iterator[Stream]:
    """A ship that only moved on is both gone and new, a period apart in timing, and cancels out."""
    lanes: dict[tuple[str, str, Exact], Counter[Exact]] = {}
    names = {ship.apgcode: ship.name for ship in gone + new}
    for ships, sign in (gone, -1), (new, 1):
        for ship in ships:
            if ship.heading and ship.lane is not None and ship.timing is not None:
                lane = lanes.setdefault((ship.heading, ship.apgcode, ship.lane), Counter())
                lane[ship.timing % period] += sign
    for (heading, code, place), counts in sorted(lanes.items()):
        if timings := set(+counts):

            def repeats(shorter: Recurrence, timings: set[Exact] = timings) -> bool:
                return {(timing + shorter.period) % period for timing in timings} == timings

            own = shortest(Recurrence(period), repeats).period
            yield Stream(
                code, names[code], heading, place, own, tuple(sorted({t % own for t in timings}))
            )
