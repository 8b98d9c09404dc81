"""The ships that pass through a region, as a counter by the roadside would list them."""

from collections import Counter
from collections.abc import Generator, Iterator

from hashlife.analysis.objects.arrivals import ArrivalProbe
from hashlife.analysis.objects.listing import Object, as_objects
from hashlife.analysis.objects.species import Species, Tally, Wanted, tally_species
from hashlife.analysis.objects.watching import SHORT_LEAD_IN, LeadInTooShortError
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import IntLike, abbreviated, as_count
from hashlife.base.progress import Progress, tracked, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.rules.rule import require_plain

_LABEL = "Watching"


class Traffic(Iterator[Object]):
    """The ships that arrive in a region, in order. `count` is for the whole span, listed or not."""

    def __init__(
        self, pattern: Pattern, region: Box, generations: int, wanted: Wanted, progress: Progress
    ) -> None:
        self._pattern, self._region, self._generations = pattern, region, generations
        self._wanted, self._progress = wanted, progress
        self._lead_in = SHORT_LEAD_IN
        self._counts: dict[str | None, Counter[Species]] = {}  # by the ship that was sought
        self._ships: Generator[Object, None, None] = tracked(self._listed(), progress, _LABEL)

    def __next__(self) -> Object:
        return next(self._ships)

    def close(self) -> None:
        """Ends the listing, and takes away its progress bar."""
        self._ships.close()

    def count(self, name: str | None = None, heading: str | None = None) -> int:
        """How many ships arrive, or how many with this name or heading. It lists none of them."""
        asked = _wanted_ship(name, heading, self._pattern)
        # To look for one named ship is far quicker, and finds it inside a larger ship too.
        sought = name if asked.is_named and not self._wanted.is_named else None
        return sum(count for species, count in self._counted(sought).items() if asked(species))

    def _tallies(self) -> tuple[Tally, ...]:
        return tally_species(self._counted(None))

    def _counted(self, name: str | None) -> Counter[Species]:
        sought = Wanted(name, None, self._pattern.rule) if name else self._wanted
        with tracking(self._progress, _LABEL):
            while name not in self._counts:
                try:
                    counts = self._probe(sought).counts() if all(self._region[2:]) else {}
                    self._counts[name] = Counter(
                        {s: n for s, n in counts.items() if self._wanted(s)}
                    )
                except LeadInTooShortError as error:
                    self._lead_in = error.needed
        return self._counts[name]

    def _listed(self) -> Iterator[Object]:
        """It starts again with a longer lead-in when it meets a large or slow ship."""
        pattern, listed = self._pattern, 0
        while all(self._region[2:]):
            try:
                for place, (time, ship) in enumerate(self._probe(self._wanted).in_order()):
                    if place == listed:
                        listed += 1
                        yield from as_objects([ship], pattern.rule, pattern.generation + time)
                return
            except LeadInTooShortError as error:
                self._lead_in = error.needed

    def _probe(self, sought: Wanted) -> ArrivalProbe:
        tree, stepper = self._pattern._tree, self._pattern._stepper
        return ArrivalProbe(
            tree, stepper, self._region, self._generations + 1, sought, self._lead_in
        )

    def __repr__(self) -> str:
        x, y, width, height = map(abbreviated, self._region)
        start = self._pattern.generation
        span = f"{abbreviated(start)} to {abbreviated(start + self._generations)}"
        return f"<Ships through {width} by {height} at ({x}, {y}), in generations {span}>"


def _wanted_ship(name: str | None, heading: str | None, pattern: Pattern) -> Wanted:
    wanted = Wanted(name, heading, pattern.rule)
    if not wanted.can_move:
        raise ValueError(f"{name!r} is no spaceship, so it can't pass through a region")
    return wanted


def ships_through(
    pattern: Pattern,
    region: Region,
    generations: IntLike,
    *,
    name: str | None = None,
    progress: Progress = None,
) -> Traffic:
    """Each ship in flight that has a cell in the region, now or within so many generations.

    A ship comes once, as it is at the first such generation. The iterator's `count` gives their
    number without listing them, at a cost that follows the distinct nodes near the region.

    >>> from hashlife import load
    >>> gun, line = load("gosper-gun"), (0, 20, 100, 1)
    >>> [ship.timing for ship in ships_through(gun, line, 150)]
    [-8, 22, 52]
    >>> ships_through(gun, line, 10**18).count("glider")
    33333333333333332
    """
    require_plain(as_pattern(pattern).rule, "a search for ships")
    box, last = as_box(region), as_count(generations, "the number of generations")
    as_count(pattern.generation + last, "the generation")
    return Traffic(pattern, box, last, _wanted_ship(name, None, pattern), progress)
