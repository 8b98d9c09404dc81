"""What a pattern ends with, by name: its objects, and any familiar constellations of them."""

import math
from collections.abc import Iterator
from dataclasses import replace

from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.inventory import Inventory
from hashlife.analysis.objects.species import Tally, tally_species
from hashlife.base.limits import MAX_NAMED_CELLS, MAX_NAMED_OBJECT
from hashlife.base.progress import tracking
from hashlife.formats.apgcode import decode
from hashlife.pattern.pattern import Pattern, from_tree
from hashlife.rules.rule import LIFE
from hashlife.separation.reach import reach_for
from hashlife.tree.tree import union

# Each constellation's apgcode, the object that it is made of, and how many of that it has.
_CONSTELLATIONS = {
    "traffic light": ("xp2_s01110szw222", "blinker", 4),
    "honey farm": ("xs24_y1696z2552wgw2552zy1343", "beehive", 4),
    "blockade": ("xs16_0ggydgj3zop1yd11", "block", 4),
    "bakery": ("xs28_g88m952g8gz1218kid221", "half-bakery", 2),
    "fleet": ("xs24_g8o653wggz11wokc321", "ship-tie", 2),
    "interchange": ("xp2_ggg07y270gggzy0ey2e", "blinker", 6),
    "bi-block": ("xs8_rr", "block", 2),
}


def with_names(fate: Fate, timeline: Timeline) -> Fate:
    """The fate with the objects that it ends with, if a census accounts for all of them."""
    if fate.since is None or fate.growth or not timeline.rule.is_plain:
        return fate
    if not 0 < (fate.population or 0) <= MAX_NAMED_CELLS:
        return fate
    ash = timeline.pattern_of(timeline.at(fate.since - timeline.origin))
    reach = reach_for(ash._tree, ash.rule, None).period
    with tracking():
        counts = Inventory(ash._tree, ash.rule, None, min(fate.period or reach, reach)).counts()
    # A vast object has no name, and spelling its apgcode would take longer than finding the fate.
    small = (s.population * n for s, n in counts.items() if s.population <= MAX_NAMED_OBJECT)
    if sum(small) < ash.population:
        return fate
    if not _agrees(objects := tally_species(counts), fate):
        return fate
    constellations = tuple(_constellations(ash, objects))
    name = None
    if len(objects) == 1:
        [only] = objects
        whole = (name for name, _ in constellations if _CONSTELLATIONS[name][2] == only.count)
        name = only.name if only.count == 1 else next(whole, None)
    return replace(fate, name=name, objects=objects, constellations=constellations)


def _agrees(objects: tuple[Tally, ...], fate: Fate) -> bool:
    """Whether the objects do what the pattern was proved to do.

    A census sees a loop of very long period as reflectors and a loose glider, which is not its end.
    """
    if not fate.period or not fate.displacement:
        return tuple(tally for tally in objects if tally.heading) == fate.ships
    moves = {tuple(d * fate.period // t.period for d in t.displacement) for t in objects}
    period = math.lcm(*(tally.period for tally in objects))
    return period == fate.period and moves == {fate.displacement}


def _constellations(ash: Pattern, objects: tuple[Tally, ...]) -> Iterator[tuple[str, int]]:
    """The name of each constellation that stands in the ash, and how many times it does."""
    counts = {tally.name: tally.count for tally in objects}
    for name, (code, piece, pieces) in _CONSTELLATIONS.items():
        if (available := counts.get(piece, 0)) >= pieces:
            # None has a period over 2. Its phases are those of Life, whatever the ash's rule.
            model = from_tree(decode(code), LIFE, 0)
            phases = {model, model.advance(1).replace(generation=0)}
            places = union(ash.find(phase, orientations=True)._tree for phase in phases).population
            if 0 < places * pieces <= available:  # a long row of blocks is not so many bi-blocks
                yield name, places
