"""Where a survey's soups come from. Until it has been run, a soup's fate is `unknown`."""

import operator
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, starmap

from hashlife.analysis.surveys.findings import Soup
from hashlife.base.errors import RuleError
from hashlife.base.integers import IntLike, as_count, as_positive, within_limit
from hashlife.base.limits import MAX_SOUPS, MAX_SURVEY_SIZE
from hashlife.pattern.pattern import Pattern
from hashlife.pattern.soups import HASHSOUP_SIDE, check_density
from hashlife.pattern.symmetry import symmetry_name
from hashlife.rules import notation
from hashlife.rules.rule import LIFE, Rule, require_plain

_READING_SECONDS = 0.1


@dataclass(frozen=True)
class SoupRange:
    """Soups that differ from `model` only in their seeds. It costs little to send to a worker."""

    model: Soup  # with the seed of the whole survey
    numbers: range

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Soup]:
        first = self.model.seed
        for number in self.numbers:
            seed = f"{first}{number}" if isinstance(first, str) else first * MAX_SOUPS + number
            yield replace(self.model, seed=seed)


class RandomSoups:
    """So many soups from a seed."""

    def __init__(
        self,
        count: IntLike,
        size: IntLike,
        density: float,
        symmetry: str,
        seed: IntLike | str,
        rule: Rule,
    ) -> None:
        self.count, side = as_count(count, "the number of soups"), as_positive(size, "the size")
        within_limit(self.count, MAX_SOUPS, "a survey", " soups")
        within_limit(side, MAX_SURVEY_SIZE, "a survey's size")
        check_density(density)
        if not isinstance(seed, str):
            seed = as_count(seed, "the seed")
            as_count(seed * MAX_SOUPS + self.count, "the seed")
        elif (side, density) != (HASHSOUP_SIDE, 0.5):
            raise ValueError(
                f"a text seed gives Catagolue's soups, which have size {HASHSOUP_SIDE} and density "
                "0.5; for others, give a whole number as the seed"
            )
        self.rule, self._taken = _runnable(rule), 0
        self._model = Soup(
            seed, side, float(density), str(self.rule), "unknown", None, symmetry_name(symmetry)
        )

    def settings(self) -> dict[str, object]:
        """The settings that decide the sequence of soups, for a checkpoint to compare."""
        names = "seed", "size", "density", "symmetry"
        return {"source": "random soups"} | {name: getattr(self._model, name) for name in names}

    def take(self, most: int) -> "SoupRange":
        """The next soups, or none at the end."""
        numbers = range(self._taken, min(self._taken + most, self.count))
        self._taken = numbers.stop
        return SoupRange(self._model, numbers)


class GivenPatterns:
    """Patterns from any iterable, read once and only as they are needed.

    If `rule` is given they are all put under it. If not, they must all have the same rule. `count`
    is the iterable's own estimate of its length, or 0 if it has none.
    """

    def __init__(self, patterns: object, rule: Rule | None) -> None:
        if not isinstance(patterns, Iterable) or isinstance(patterns, str | bytes):
            kind = type(patterns).__name__
            raise TypeError(f"soups is a whole number or an iterable of Patterns, not {kind}")
        self.count = operator.length_hint(patterns)
        rest = starmap(_checked, enumerate(patterns))
        first = list(islice(rest, 1))
        self._their_rule = rule or (first[0].rule if first else LIFE)
        self.rule = _runnable(self._their_rule)
        self.soups = self._as_soups(chain(first, rest), overrides_rule=rule is not None)

    def settings(self) -> dict[str, object]:
        return {"source": "given patterns"}

    def take(self, most: int) -> list[Soup]:
        """The next soups, or none at the end. A slow iterable is read for only a short time."""
        batch, deadline = [], time.monotonic() + _READING_SECONDS
        for soup in islice(self.soups, most):
            batch.append(soup)
            if time.monotonic() > deadline:
                break
        return batch

    def _as_soups(self, patterns: Iterable[Pattern], *, overrides_rule: bool) -> Iterator[Soup]:
        rule = str(self.rule)
        for index, pattern in enumerate(patterns):
            if pattern.rule != self._their_rule:
                if not overrides_rule:
                    raise RuleError(
                        f"a survey has one rule, but pattern {index:,} is under {pattern.rule} and "
                        f"those before it under {self._their_rule}; rule= puts them all under one"
                    )
                pattern = pattern.replace(rule=self._their_rule)
            yield Soup(index, None, None, rule, "unknown", None, given=pattern)


Source = RandomSoups | GivenPatterns
Batch = SoupRange | list[Soup]


def _runnable(rule: Rule) -> Rule:
    """The rule, checked. A rule file is replaced by the B/S notation that acts alike.

    A result holds its rule as text, and must be able to load its soups without the file.
    """
    require_plain(rule, "a survey, which takes a census of each soup,")
    return Rule(notation.spell(rule._table)) if rule.source else rule


def _checked(index: int, item: object) -> Pattern:
    if not isinstance(item, Pattern):
        raise TypeError(
            f"a survey takes Patterns, but item {index:,} is {type(item).__name__}; "
            "load() makes one"
        )
    return item
