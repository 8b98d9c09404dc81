"""A pattern's fate as a value, and in words."""

from collections.abc import Iterable, Sequence
from dataclasses import field, replace
from fractions import Fraction
from typing import Any, Literal

from hashlife.analysis.fates.growth import Growth
from hashlife.analysis.objects.listing import exact_text
from hashlife.analysis.objects.motion import Exact
from hashlife.analysis.objects.species import Kind, Tally, Vector, heading_of, speed_of, tally_table
from hashlife.analysis.tables import Table, counted, result_class, shortened
from hashlife.base.integers import abbreviated

FateKind = Kind | Literal["dies", "settles", "gun", "grows", "unknown"]

_OBJECTS_NAMED, _TIMINGS_SHOWN = 6, 8


@result_class()
class Stream:
    """The ships of one kind that a gun sends down one lane.

    `period` is the stream's own least period. Each ship's timing is one of `timings`, plus a
    multiple of that period.
    """

    apgcode: str
    name: str | None
    heading: str
    lane: Exact
    period: int
    timings: tuple[Exact, ...]

    def __str__(self) -> str:
        return (
            f"{self.name or shortened(self.apgcode)} heading {self.heading} "
            f"in lane {exact_text(self.lane)}: period {abbreviated(self.period)}, "
            f"timing{'s' if len(self.timings) > 1 else ''} {self._timings()}"
        )

    def _timings(self) -> str:
        more = len(self.timings) - _TIMINGS_SHOWN
        shown = [exact_text(timing) for timing in self.timings[:_TIMINGS_SHOWN]]
        return _listed([*shown, f"{more:,} more"] if more > 0 else shown)

    def _repr_html_(self) -> str:
        return _stream_table(str(self), [self]).html()


@result_class(kw_only=True)
class Fate:
    """What becomes of a pattern. Generations are absolute, and what doesn't apply is `None`.

    `kind` is `dies`, `still life`, `oscillator`, `spaceship`, `settles`, `gun`, `grows` or
    `unknown`. That holds from generation `since`, when there are `population` cells. If it repeats
    or settles, those cells are these `objects`, some of which may form `constellations`, and it has
    a `name` if it is all one known object or constellation. `ships` are
    those that escape, or those that a gun, puffer or rake emits each `period`. A gun also has
    `streams`, and a puffer `debris`. A verdict that is not `proved` was seen to hold up to
    generation `checked_to`, and may fail later. An unknown fate may have a `trend`, which is an
    estimate, or a `meeting`, the generation at about which two of its parts come together.
    """

    kind: FateKind
    since: int | None = None
    population: int | None = None
    period: int | None = None
    displacement: Vector | None = None
    ships: tuple[Tally, ...] | None = None
    growth: Growth | None = None
    proved: bool = False
    checked_to: int | None = None
    streams: tuple[Stream, ...] | None = None
    debris: tuple[Tally, ...] | None = None
    trend: str | None = None
    meeting: int | None = None
    name: str | None = field(default=None, compare=False)
    objects: tuple[Tally, ...] | None = field(default=None, compare=False)
    constellations: tuple[tuple[str, int], ...] | None = field(default=None, compare=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In a pickle from before version 2, a growth law doesn't know how far it was checked."""
        growth = state["growth"] and replace(state["growth"], checked_to=state["checked_to"])
        vars(self).update(state, growth=growth)

    @property
    def speed(self) -> str | None:
        """Of a spaceship, or of a puffer's head, as in `"c/4"` or `"2c/5"`."""
        return (
            speed_of(self.period, self.displacement) if self.period and self.displacement else None
        )

    def __str__(self) -> str:
        if self.proved:
            return f"{self._finding()} This is proved."
        checked = abbreviated(self.checked_to or 0)
        if self.kind != "unknown":
            return f"{self._finding()} This is not proved, only checked to generation {checked}."
        text = f"Unknown: no fate was found by generation {checked}."
        if self.meeting:
            verb = "will meet" if self.meeting > (self.checked_to or 0) else "met"
            text += f" Two of its parts {verb} at about generation {abbreviated(self.meeting)}."
        return text + (
            f" As an estimate only, {_trend_in_words(self.trend)}." if self.trend else ""
        )

    def _finding(self) -> str:
        since, cells = abbreviated(self.since or 0), counted(self.population or 0, "cell")
        period = abbreviated(self.period or 0)
        match self.kind:
            case "dies":
                return f"It dies: no cell is alive from generation {since}."
            case "still life":
                return f"A still life of {cells}, from generation {since}.{self._ending()}"
            case "oscillator":
                return f"An oscillator of period {period}, from generation {since}.{self._ending()}"
            case "spaceship":
                assert self.displacement
                dx, dy = map(abbreviated, self.displacement)
                heading = heading_of(self.displacement)
                return (
                    f"A spaceship of period {period}, from generation {since}. Each period it "
                    f"moves by ({dx}, {dy}), heading {heading} at {self.speed}.{self._ending()}"
                )
            case "settles":
                escaping = _with_speeds(self.ships or ())
                settles = f"It settles at generation {since}, with {cells}."
                return f"{settles}{self._ending()} Escaping: {escaping}."
            case "gun":
                return self._as_gun()
            case _:
                return f"{self._head()}It grows: at generation t its population is {self.growth}."

    def _ending(self) -> str:
        """A sentence on the objects that it ends with, apart from any ships that escape."""
        staying = [tally for tally in self.objects or () if not (self.ships and tally.heading)]
        if not staying:
            return ""
        if self.name:
            parts = f", of {_some_of(staying)}" if self.constellations else ""
            return f" It is {'an' if self.name[0] in 'aeio' else 'a'} {self.name}{parts}."
        if len(staying) == staying[0].count == 1 and not self.ships:
            code = staying[0].apgcode
            return f" Its apgcode is {code}." if code == shortened(code) else ""
        groups = [counted(n, name).replace("rys", "ries") for name, n in self.constellations or ()]
        among = f", among them {_listed(groups)}" if groups else ""
        return f" It {'leaves' if self.ships else 'is'} {_some_of(staying)}{among}."

    def _as_gun(self) -> str:
        assert self.growth
        assert self.period
        ships, gain = self.ships or (), self.growth.leading * self.period
        mean = "" if self.period % self.growth.period == 0 else " on average"
        emitted = _listed(map(_without_speed, ships))
        speeds = _listed(dict.fromkeys(tally.speed for tally in ships))
        periods = sorted({stream.period for stream in self.streams or ()})
        spacing = ""
        if periods and periods != [self.period]:
            streams = "a stream" if len(self.streams or ()) == 1 else "streams"
            spacing = f" in {streams} of period {_listed(map(abbreviated, periods))}"
        return (
            f"A gun of period {abbreviated(self.period)}. "
            f"Each period it emits {emitted}, and gains {_cells(gain)}{mean}. "
            f"The ships fly at {speeds}{spacing}, "
            f"and the growth is steady from {self.growth._start()}."
        )

    def _head(self) -> str:
        if not (self.period and self.displacement):
            return ""
        output = [f"emits {_with_speeds(self.ships)}"] if self.ships else []
        output += [f"leaves {_some_of(self.debris)}"] if self.debris else []
        return (
            f"A {'puffer' if self.debris else 'rake'} of period {abbreviated(self.period)}, "
            f"heading {heading_of(self.displacement)} at {self.speed}. "
            f"Each period it {', and '.join(output)}. "
        )

    def _repr_html_(self) -> str:
        if self.streams:
            return _stream_table(str(self), self.streams).html()
        if objects := self.objects or (self.ships or ()) + (self.debris or ()):
            return tally_table(str(self), objects).html()
        facts = {"since": self.since, "population": self.population, "period": self.period}
        shown = {"kind": str(self.kind)}
        shown |= {head: abbreviated(value) for head, value in facts.items() if value is not None}
        return Table(str(self), list(shown), [list(shown.values())]).html()


def _cells(number: Fraction) -> str:
    return counted(number.numerator, "cell") if number.denominator == 1 else f"{number} cells"


def _listed(things: Iterable[object]) -> str:
    items = [str(thing) for thing in things]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def _some_of(objects: Sequence[Tally]) -> str:
    """The commonest objects by name, and a count of the rest."""
    rest = sum(tally.count for tally in objects[_OBJECTS_NAMED:])
    return _listed([*objects[:_OBJECTS_NAMED], *([counted(rest, "other object")] if rest else [])])


def _without_speed(ships: Tally) -> str:
    """The tally in words, less the speed that it adds for a ship that has no name."""
    return str(ships).removesuffix(f" at {ships.speed}")


def _with_speeds(ships: Sequence[Tally]) -> str:
    speeds = {tally.speed for tally in ships}
    if len(speeds) == 1 < len(ships):
        return f"{_listed(map(_without_speed, ships))}, all at {speeds.pop()}"
    return _listed(f"{_without_speed(tally)} at {tally.speed}" for tally in ships)


def _trend_in_words(trend: str) -> str:
    if trend == "sawtooth":
        return "its population is a sawtooth, which rises ever higher and falls back"
    return "its population " + ("stays bounded" if trend == "bounded" else f"grows like {trend}")


def _stream_table(caption: str, streams: Iterable[Stream]) -> Table:
    rows = [
        (s.name or s.apgcode, s.heading, exact_text(s.lane), abbreviated(s.period), s._timings())
        for s in streams
    ]
    return Table(caption, ("ship", "heading", "lane", "period", "timings"), rows)
