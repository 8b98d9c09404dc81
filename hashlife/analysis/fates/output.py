"""What a gun or a puffer puts out in a period, by name.

Seen from its source, such a pattern changes only at the far ends of its streams and trails. So its
output is the objects that are there now, less those that were there a period ago. The census names
them. The census is not part of the checker, so its answer must pass three exact tests: the objects
must be all of the change, each new one must be at an end that moves along with it, and their cells
must add up to the proved growth.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from hashlife.analysis.fates.finders.snapshot import boxes_round
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate
from hashlife.analysis.fates.proofs.zones import covers
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Fate, Stream
from hashlife.analysis.objects.inventory import Inventory
from hashlife.analysis.objects.listing import Object, as_objects
from hashlife.analysis.objects.motion import Exact
from hashlife.analysis.objects.species import TallyKey, tallies
from hashlife.base.geometry import EMPTY_BOX, Box, padded
from hashlife.base.progress import tracking
from hashlife.step.recurrence import Recurrence, shortest
from hashlife.tree.tree import Tree, union

# We take a census round the changed cells with each of these (margin, longest period) in turn. The
# margin must take in the first cell of each changed object. The cheapest comes first, since most
# output is small and has a short period.
_ATTEMPTS = (16, 8), (16, 128), (256, 128), (256, 2048)


def with_output(fate: Fate, timeline: Timeline, certificate: Certificate, rate: Fraction) -> Fate:
    """The fate of a gun, puffer or rake, if one source gains `rate` cells a generation.

    If no one source accounts for all that growth, the fate is returned as it came.
    """
    generation, _, recurrences, zones = certificate
    # A zone with several recurrences is a stream or a trail. They all lead back to the source, so
    # the source's recurrence is one that they all obey.
    stretching = [zone.obeys for zone in zones if len(zone.obeys) > 1]
    sources = [r for place, r in enumerate(recurrences) if all(place in z for z in stretching)]
    for source in sorted(sources, key=lambda recurrence: -recurrence.period):
        earlier = timeline.at(generation - source.period).shift(*source.displacement)
        longest = max(recurrence.period for recurrence in recurrences if recurrence != source)
        if not (change := _changed_objects(timeline, earlier, generation, longest)):
            continue
        gone, new = change
        if not all(_is_at_a_free_end(certificate, item, earlier) for item in new):
            continue
        gained = Counter(map(_tally_key, new))
        gained.subtract(map(_tally_key, gone))
        examples = {_tally_key(item): item for item in new}
        cells = sum(count * _mean_population(examples[key]) for key, count in (+gained).items())
        if -gained or cells != rate * source.period:
            continue
        ships = tuple(tally for tally in tallies(+gained) if tally.heading)
        debris = tuple(tally for tally in tallies(+gained) if not tally.heading)
        found = replace(fate, period=source.period, ships=ships)
        if any(source.displacement):
            return replace(found, displacement=source.displacement, debris=debris)
        if not debris:
            return replace(found, kind="gun", streams=tuple(_streams(gone, new, source.period)))
    return fate


def _is_at_a_free_end(certificate: Certificate, item: Object, earlier: Tree) -> bool:
    """Whether the object's new cells are all in zones that move at its own velocity.

    An end of a stream that moves at another velocity is a place where ships are made or eaten. What
    the stream gains there is not the output of the source that we are considering.
    """
    generation, _, recurrences, zones = certificate
    velocity = Recurrence(item.period, item.displacement).velocity
    ends = [zone for zone in zones if {recurrences[i].velocity for i in zone.obeys} == {velocity}]
    return covers(ends, item.pattern._tree - earlier, generation)


def _tally_key(item: Object) -> TallyKey:
    return item.apgcode, item.period, item.displacement


def _changed_objects(
    timeline: Timeline, before: Tree, generation: int, longest: int
) -> tuple[list[Object], list[Object]] | None:
    """The objects that are gone and those that are new, or None if other cells differ too."""
    now, rule = timeline.at(generation), timeline.rule
    changed = boxes_round(before ^ now)

    def objects_in(cells: Tree, regions: list[Box], period: int) -> dict[Tree, Object]:
        with tracking():
            search = Inventory(cells, rule, EMPTY_BOX, period)
            bodies = {body for region in regions for body in search.within(region).bodies()}
        found = as_objects(iter(bodies), rule, timeline.origin + generation)
        return {item.pattern._tree: item for item in found}

    for margin, period in _ATTEMPTS:
        regions = [padded(box, margin) for box in changed]
        old, young = (objects_in(cells, regions, min(period, longest)) for cells in (before, now))
        gone, new = old.keys() - young.keys(), young.keys() - old.keys()
        if union(gone) ^ union(new) == before ^ now:
            return [old[cells] for cells in gone], [young[cells] for cells in new]
    return None


def _mean_population(example: Object) -> Fraction:
    alone = Timeline(example.pattern)
    return Fraction(sum(alone.populations(0, example.period)), example.period)


def _streams(gone: list[Object], new: list[Object], period: int) -> Iterator[Stream]:
    """The streams that gained a ship.

    A ship that has only moved on is both gone and new. Its timing is the same, so the two cancel.
    """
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
