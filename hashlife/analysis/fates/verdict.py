"""A pattern's fate as a value, and in words."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from hashlife.analysis.fates.growth import Growth
from hashlife.analysis.objects.species import Kind, Tally, Vector, heading_of, tally_table
from hashlife.analysis.tables import Table, counted, exact_repr
from hashlife.base.integers import abbreviated

FateKind = Kind | Literal["dies", "settles", "gun", "grows", "unknown"]


@dataclass(frozen=True, kw_only=True)
class Fate:
    """What becomes of a pattern. Generations are absolute, and what doesn't apply is `None`.

    `kind` is `dies`, `still life`, `oscillator`, `spaceship`, `settles`, `gun`, `grows` or
    `unknown`. That holds from generation `since`, when there are `population` cells. `ships` are
    those that escape, or those that a gun emits each `period`. A verdict that is not `proved` was
    seen to hold up to generation `checked_to`, and may fail later.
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

    __module__ = "hashlife"
    __repr__ = exact_repr

    def __str__(self) -> str:
        if self.proved:
            return f"{self._finding()} This is proved."
        checked = abbreviated(self.checked_to or 0)
        if self.kind == "unknown":
            return f"Unknown: no fate was found by generation {checked}."
        return f"{self._finding()} This is not proved, only checked to generation {checked}."

    def _finding(self) -> str:
        since, cells = abbreviated(self.since or 0), counted(self.population or 0, "cell")
        period = abbreviated(self.period or 0)
        ships = _listed([str(tally) for tally in self.ships or ()])
        match self.kind:
            case "dies":
                return f"It dies: no cell is alive from generation {since}."
            case "still life":
                return f"A still life of {cells}, from generation {since}."
            case "oscillator":
                return f"An oscillator of period {period}, from generation {since}."
            case "spaceship":
                assert self.displacement
                dx, dy = map(abbreviated, self.displacement)
                return (
                    f"A spaceship of period {period}, from generation {since}. Each period "
                    f"it moves by ({dx}, {dy}), heading {heading_of(self.displacement)}."
                )
            case "settles":
                return f"It settles at generation {since}, with {cells}. Escaping: {ships}."
            case "gun":
                assert self.growth
                assert self.period
                gain = self.growth.leading * self.period
                mean = "" if self.period % self.growth.period == 0 else " on average"
                return (
                    f"A gun of period {period}. "
                    f"Each period it emits {ships}, and gains {_cells(gain)}{mean}."
                )
            case _:
                return f"It grows: at generation t its population is {self.growth}."

    def _repr_html_(self) -> str:
        if self.ships:
            return tally_table(str(self), self.ships).html()
        facts = {"since": self.since, "population": self.population, "period": self.period}
        shown = {"kind": str(self.kind)}
        shown |= {head: abbreviated(value) for head, value in facts.items() if value is not None}
        return Table(str(self), list(shown), [list(shown.values())]).html()


def _cells(number: Fraction) -> str:
    return counted(number.numerator, "cell") if number.denominator == 1 else f"{number} cells"


def _listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)
