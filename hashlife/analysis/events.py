"""`when`: the generations at which something holds, found without visiting each one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from hashlife.analysis.tables import Table, counted
from hashlife.analysis.thresholds import PopulationThreshold
from hashlife.base.geometry import Box, Region, as_box
from hashlife.base.integers import IntLike, abbreviated, as_count
from hashlife.base.progress import Progress, tracked, tracking
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.pattern.search import with_border
from hashlife.step.differences import Stretch, stretches
from hashlife.step.images import folded
from hashlife.tree.tree import EMPTY, filled

Condition = Literal["changes", "occupied", "empty", "shows", "population"]

_LABEL = "Watching"


@dataclass(frozen=True, repr=False)
class Events:
    """The generations, from `start` to `end`, at which a condition holds.

    Nothing is computed until it is asked for. Iterating gives the generations in order.
    """

    start: int
    end: int
    _pattern: Pattern
    _condition: Condition
    _subject: Any  # the region, the other pattern or the population
    _progress: Progress = field(default=None, compare=False)
    _ignores_marks: bool = False  # for a command, where state 6 kept it from dropping them

    __module__ = "hashlife"

    @cached_property
    def first(self) -> int | None:
        """The first of them, or `None`. It does no work past that generation."""
        with tracking(self._progress, _LABEL):
            return next(self._generations(), None)

    @cached_property
    def count(self) -> int:
        """How many there are."""
        with tracking(self._progress, _LABEL):
            if self._condition == "population":
                return self._threshold().count()
            return sum(row.population * times for row, times, _ in self._stretches(is_lazy=False))

    def __iter__(self) -> Iterator[int]:
        return tracked(self._generations(), self._progress, _LABEL)

    def __bool__(self) -> bool:
        return self.first is not None

    def _generations(self) -> Iterator[int]:
        if self._condition == "population":
            yield from self._threshold().generations()
            return
        for row, times, period in self._stretches(is_lazy=True):
            for time in range(times if row else 0):
                yield from (self.start + time * period + x for x, _ in row.cells())

    def _threshold(self) -> PopulationThreshold:
        span = self.end - self.start
        return PopulationThreshold(self._pattern, span, self._subject, self._ignores_marks)

    def _stretches(self, is_lazy: bool) -> Iterator[Stretch]:
        tree, rule = self._pattern._tree, self._pattern.rule
        if self._condition == "shows":
            expected = self._subject._tree
            mask = with_border(expected, "cells", rule)
            if rule.grid:  # a cell across a joined edge touches it too
                mask |= folded(mask, rule.grid)
        else:
            mask = filled(self._subject)
            expected = tree.crop(self._subject) if self._condition == "changes" else EMPTY
        length, differing = self.end - self.start + 1, self._condition in ("changes", "occupied")
        return stretches(
            self._pattern._stepper,
            tree,
            mask,
            expected,
            length,
            differing=differing,
            is_lazy=is_lazy,
            by_parity=self._ignores_marks,
        )

    @property
    def _fact(self) -> str:
        if self._condition == "population":
            return f"the population is at least {abbreviated(self._subject)}"
        if self._condition == "shows":
            cells = counted(self._subject.population, "cell")
            return f"the pattern of {cells} in {_described(self._subject.box)} shows"
        state = (
            "differs from the start" if self._condition == "changes" else f"is {self._condition}"
        )
        return f"the region {_described(self._subject)} {state}"

    @property
    def _span(self) -> str:
        return f"from {abbreviated(self.start)} to {abbreviated(self.end)}"

    def __repr__(self) -> str:
        return f"<Events: the generations {self._span} at which {self._fact}>"

    def __str__(self) -> str:
        if self.first is None:
            return f"There is no generation {self._span} at which {self._fact}."
        return f"The first generation at which {self._fact} is {abbreviated(self.first)}."

    def _repr_html_(self) -> str:
        return Table(str(self)).html()

    def __getstate__(self) -> dict[str, Any]:
        """What has been worked out is saved too. A progress function belongs to this process."""
        return vars(self) | {"_progress": None}


def _described(box: Box) -> str:
    x, y, width, height = map(abbreviated, box)
    return f"{width} by {height} at ({x}, {y})"


def when(
    pattern: Pattern,
    generations: IntLike,
    *,
    changes: Region | None = None,
    occupied: Region | None = None,
    empty: Region | None = None,
    shows: Pattern | None = None,
    population: IntLike | None = None,
    progress: Progress = None,
) -> Events:
    """The generations, from the pattern's own to so many later, at which one condition holds.

    A region `changes` when its cells differ from those at the start, is `occupied` when it has a
    live cell, and is `empty` when it has none. The pattern `shows` another when that stands just
    where it is given, with no other cell touching it. `population` is the least number of cells.

    >>> from hashlife import load
    >>> gun, block = load("gosper-gun"), load("block").shift(10**12 + 13, 10**12)
    >>> when(gun | block, 10**15, changes=block.box).first
    3999999999981
    """
    given: dict[Condition, Any] = {
        "changes": changes,
        "occupied": occupied,
        "empty": empty,
        "shows": shows,
        "population": population,
    }
    chosen = [(name, subject) for name, subject in given.items() if subject is not None]
    if len(chosen) != 1:
        raise TypeError(f"when takes exactly one of {'=, '.join(given)}=, but got {len(chosen)}")
    [(condition, subject)] = chosen
    start = as_pattern(pattern).generation
    end = as_count(start + as_count(generations, "the number of generations"), "the generation")
    if condition == "population":
        subject = as_count(subject, "the population")
    elif condition != "shows":
        subject = as_box(subject)
    elif not as_pattern(subject):
        raise ValueError("an empty pattern shows nowhere in particular; use empty=region")
    else:
        pattern._stepper.fit(subject._tree)  # refuses a state that the rule lacks
    return Events(start, end, pattern, condition, subject, progress)
