"""What a survey finds: as it is gathered, and as it is reported."""

from collections import Counter
from dataclasses import dataclass, field, replace

from hashlife.analysis.fates.verdict import FateKind
from hashlife.analysis.objects.species import Identity, Tally, count_in, tallies
from hashlife.analysis.tables import Table, counted
from hashlife.base.integers import digits
from hashlife.base.limits import MAX_NAMED_SOUPS
from hashlife.pattern.pattern import Pattern
from hashlife.pattern.soups import soup

SHOWN = 10  # of the longest-lived soups, and of the rarest objects
_COMMONEST_SHOWN = 20


@dataclass(frozen=True)
class Soup:
    """One soup of a survey, and its fate. `lifespan` is `None` if it didn't settle."""

    seed: int
    size: int
    density: float
    rule: str
    kind: FateKind
    lifespan: int | None

    __module__ = "hashlife"

    @property
    def pattern(self) -> Pattern:
        return soup(self.size, self.size, density=self.density, seed=self.seed, rule=self.rule)


@dataclass(frozen=True)
class Find:
    """An object with its count over the survey, and the first soup that made one."""

    object: Tally
    soup: Soup

    __module__ = "hashlife"


@dataclass(frozen=True, kw_only=True)
class Survey:
    """The outcome of many soups.

    `objects` is the census of those that settled, commonest first, with ships of all headings
    together; `unidentified` counts their cells that are in no object. `unsettled` counts the other
    soups, and `unsettled_soups` holds the first thousand. `fates` counts the soups of each kind.
    """

    soups: int
    rule: str
    objects: tuple[Tally, ...]
    unidentified: int
    fates: tuple[tuple[FateKind, int], ...]
    unsettled: int
    unsettled_soups: tuple[Soup, ...]
    longest: tuple[Soup, ...]
    rarest: tuple[Find, ...]

    __module__ = "hashlife"

    def count(self, name_or_apgcode: str) -> int:
        """How many there are of an object. A name that we don't know is an error."""
        return count_in(self.objects, self.rule, name_or_apgcode)

    def _tables(self) -> list[Table]:
        total = sum(tally.count for tally in self.objects)
        summary = f"{counted(self.soups, 'soup')}: {counted(total, 'object')}"
        if self.unidentified:
            summary += f", {counted(self.unidentified, 'cell')} unidentified"
        summary += f", {counted(self.unsettled, 'soup')} unsettled"
        if len(self.objects) > _COMMONEST_SHOWN:
            summary += f". The commonest {_COMMONEST_SHOWN} of {len(self.objects):,} kinds:"
        commonest = [
            (f"{tally.count:,}", f"{tally.count / total:.3%}", tally.name or "", tally.apgcode)
            for tally in self.objects[:_COMMONEST_SHOWN]
        ]
        rarest = [
            (f"{f.object.count:,}", digits(f.soup.seed), f.object.name or "", f.object.apgcode)
            for f in self.rarest
        ]
        longest = [(f"{one.lifespan:,}", digits(one.seed), one.kind) for one in self.longest]
        unsettled = [(digits(one.seed), one.kind) for one in self.unsettled_soups[:SHOWN]]
        some = f", the first {SHOWN}" if self.unsettled > SHOWN else ""
        lists = [
            Table("Rarest objects", ("count", "seed", "name", "apgcode"), rarest),
            Table("Longest-lived soups", ("lifespan", "seed", "fate"), longest),
            Table(f"Unsettled soups{some}", ("seed", "fate"), unsettled),
        ]
        tables = [Table(summary, ("count", "share", "name", "apgcode"), commonest)]
        tables += (table for table in lists if table.rows)
        for one in (*self.longest, *self.unsettled_soups)[:1]:
            call = (
                f'soup({one.size}, {one.size}, density={one.density}, seed=SEED, rule="{one.rule}")'
            )
            tables.append(Table(f"To load a soup again: hashlife.{call}"))
        return tables

    def __str__(self) -> str:
        return "\n\n".join(table.text() for table in self._tables())

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())


@dataclass
class Findings:
    """The outcome of some soups. The order in which findings are added makes no difference."""

    fates: Counter[FateKind] = field(default_factory=Counter)
    objects: Counter[Identity] = field(default_factory=Counter)
    sources: dict[str, Soup] = field(default_factory=dict)  # by apgcode
    unidentified: int = 0
    longest: list[Soup] = field(default_factory=list)
    unsettled: list[Soup] = field(default_factory=list)

    def add(self, other: "Findings") -> None:
        self.fates.update(other.fates)
        self.objects.update(other.objects)
        self.unidentified += other.unidentified
        for code, source in other.sources.items():
            if source.seed < self.sources.setdefault(code, source).seed:
                self.sources[code] = source
        longest = self.longest + other.longest
        self.longest = sorted(longest, key=lambda one: (-(one.lifespan or 0), one.seed))[:SHOWN]
        if other.unsettled:
            unsettled = self.unsettled + other.unsettled
            self.unsettled = sorted(unsettled, key=lambda one: one.seed)[:MAX_NAMED_SOUPS]

    def copy(self) -> "Findings":
        return replace(
            self, fates=self.fates.copy(), objects=self.objects.copy(), sources=self.sources.copy()
        )

    def report(self, rule: str) -> Survey:
        objects = tallies(self.objects, headed=False)
        rarest = sorted(objects, key=lambda tally: (tally.count, -tally.period, tally.apgcode))
        return Survey(
            soups=self.fates.total(),
            rule=rule,
            objects=objects,
            unidentified=self.unidentified,
            fates=tuple(sorted(self.fates.items(), key=lambda row: (-row[1], row[0]))),
            unsettled=self.fates["gun"] + self.fates["grows"] + self.fates["unknown"],
            unsettled_soups=tuple(self.unsettled),
            longest=tuple(self.longest),
            rarest=tuple(Find(tally, self.sources[tally.apgcode]) for tally in rarest[:SHOWN]),
        )
