"""Ships by lane, so that a stream can be read as the recipe that it is."""

from collections import defaultdict
from itertools import pairwise

from hashlife.analysis.objects.inventory import Inventory
from hashlife.analysis.objects.listing import exact_text
from hashlife.analysis.objects.motion import Exact
from hashlife.analysis.objects.species import HEADINGS, Wanted
from hashlife.analysis.tables import counted, fact_table, result_class, shortened
from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_LISTED_OBJECTS
from hashlife.base.progress import Progress, begin_part, report_part_done, tracking
from hashlife.formats.object_names import NAMES
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import require_plain

_SHOWN_GAPS = 12


@result_class()
class Lane:
    """The ships of one sort that follow each other along one lane.

    `timings` has the timing of each, in rising order, so the ship in front comes first.
    """

    apgcode: str
    name: str | None
    heading: str
    lane: Exact
    timings: tuple[Exact, ...]

    @property
    def gaps(self) -> tuple[Exact, ...]:
        """By how many generations each ship but the first trails the one in front of it."""
        gaps = (later - earlier for earlier, later in pairwise(self.timings))
        return tuple(gap.numerator if gap.denominator == 1 else gap for gap in gaps)

    def __str__(self) -> str:
        gaps = f", gaps {first_gaps(self)}" if len(self.timings) > 1 else ""
        return (
            f"{self.name or shortened(self.apgcode)} heading {self.heading}, "
            f"lane {exact_text(self.lane)}: {counted(len(self.timings), 'ship')} "
            f"from timing {exact_text(self.timings[0])}{gaps}"
        )

    def _repr_html_(self) -> str:
        return fact_table(str(self), {"apgcode": self.apgcode}).html()


def first_gaps(lane: Lane) -> str:
    """As many of the gaps as suit a line of text."""
    gaps = lane.gaps
    return " ".join(map(exact_text, gaps[:_SHOWN_GAPS])) + (" ..." if gaps[_SHOWN_GAPS:] else "")


def lanes(
    pattern: Pattern,
    name: str | None = None,
    *,
    heading: str | None = None,
    region: Region | None = None,
    progress: Progress = None,
) -> list[Lane]:
    """The ships in flight, gathered by lane. Headings go clockwise from north, and lanes rise.

    >>> from hashlife import load
    >>> print(*lanes(load("gosper-gun").advance(120)))
    glider heading SE, lane 13: 4 ships from timing -8, gaps 30 30 30
    """
    rule = as_pattern(pattern).rule
    require_plain(rule, "a list of lanes")
    box, wanted = None if region is None else as_box(region), Wanted.ships(name, heading, rule)
    with tracking(progress, "Finding lanes"):
        return find_lanes(pattern, wanted, box, None)


def find_lanes(
    pattern: Pattern, wanted: Wanted, region: Box | None, max_period: int | None
) -> list[Lane]:
    begin_part(0, 0.8)
    with tracking():
        inventory = Inventory(pattern._tree, pattern.rule, region, max_period, wanted)
    if (total := inventory.counts(wanted).total()) > MAX_LISTED_OBJECTS:
        raise LimitError(
            f"the limit for lanes is {MAX_LISTED_OBJECTS:,} ships, not {abbreviated(total)}; "
            "give a region"
        )
    begin_part(0.8, 1)
    timings: dict[tuple[int, Exact, str], list[Exact]] = defaultdict(list)
    for done, ship in enumerate(inventory.bodies(wanted)):
        report_part_done(done / total)
        lane, timing = ship.lane_and_timing(pattern.generation)
        point = HEADINGS.index(str(ship.species.heading))
        timings[point, lane, ship.species.apgcode].append(timing)
    return [
        Lane(code, NAMES.get(code), HEADINGS[point], lane, tuple(sorted(found)))
        for (point, lane, code), found in sorted(timings.items())
    ]
