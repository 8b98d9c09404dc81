"""A survey's result, and how it is shown."""

from hashlife.analysis.fates.verdict import FateKind
from hashlife.analysis.objects.species import Tally, wanted_of_result
from hashlife.analysis.tables import Table, counted, result_class
from hashlife.base.integers import abbreviated, digits
from hashlife.base.text import printable
from hashlife.pattern.pattern import Pattern
from hashlife.pattern.soups import hashsoup, soup, symmetry_argument

SHOWN = 10  # rows in each table of a report, except the census
_COMMONEST_SHOWN = 20


@result_class()
class Soup:
    """One soup of a survey, and its fate. `lifespan` is `None` if it didn't settle.

    `seed` is a number for `soup`, or a text for `hashsoup`. For a pattern that was `given` to the
    survey it is that pattern's index, and `size` and `density` are `None`.
    """

    seed: int | str
    size: int | None
    density: float | None
    rule: str
    kind: FateKind
    lifespan: int | None
    symmetry: str = "C1"
    given: Pattern | None = None

    @property
    def pattern(self) -> Pattern:
        if self.given is not None:
            return self.given
        if isinstance(self.seed, str):
            return hashsoup(self.seed, symmetry=self.symmetry, rule=self.rule)
        size, density = self.size or 0, self.density or 0.0
        return soup(
            size, size, density=density, seed=self.seed, rule=self.rule, symmetry=self.symmetry
        )

    def _seed_text(self) -> str:
        return printable(self.seed) if isinstance(self.seed, str) else digits(self.seed)

    def _how_to_load(self) -> str:
        if self.given is not None:
            return "A seed is the index of a pattern among those given, from 0."
        start = f"soup({self.size}, {self.size}, density={self.density}, seed="
        if isinstance(self.seed, str):
            start = "hashsoup("
        rest = f'rule="{self.rule}"{symmetry_argument(self.symmetry)}'
        return f"To load a soup again: hashlife.{start}SEED, {rest})"


@result_class()
class Find:
    """An object with its count over the survey, and the first soup that made one.

    Or a soup that grows: then `object` is `None`, and `verdict` is its fate in words.
    """

    object: Tally | None
    soup: Soup
    verdict: str | None = None

    def __str__(self) -> str:
        return f"Soup {self.soup._seed_text()}: {self._summary()}"

    def _summary(self) -> str:
        if self.object is None:
            return self.verdict or ""
        return f"Period {abbreviated(self.object.period)}: {self.object} in the survey."

    def _repr_html_(self) -> str:
        return Table(str(self)).html()


@result_class(kw_only=True)
class Survey:
    """The outcome of many soups.

    `objects` is the census of those that settled, commonest first, with ships of all headings
    together; `unidentified` counts their cells that are in no object. `unsettled` counts the other
    soups, and `unsettled_soups` holds the first thousand. `fates` counts the soups of each kind.
    `finds` are the objects of period over 4, highest first, and then the soups that grow.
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
    finds: tuple[Find, ...] = ()

    def count(self, name_or_apgcode: str) -> int:
        """How many there are of an object. A name that we don't know is an error."""
        wanted = wanted_of_result(name_or_apgcode, None, self.rule)
        return sum(tally.count for tally in self.objects if wanted(tally))

    def _census_table(self) -> Table:
        total = sum(tally.count for tally in self.objects)
        summary = f"{counted(self.soups, 'soup')}: {counted(total, 'object')}"
        if self.unidentified:
            summary += f", {counted(self.unidentified, 'cell')} unidentified"
        summary += f", {counted(self.unsettled, 'soup')} unsettled"
        if len(self.objects) > _COMMONEST_SHOWN:
            summary += f". The commonest {_COMMONEST_SHOWN} of {len(self.objects):,} kinds:"
        rows = [
            (f"{tally.count:,}", f"{tally.count / total:.3%}", tally.name or "", tally.apgcode)
            for tally in self.objects[:_COMMONEST_SHOWN]
        ]
        return Table(summary, ("count", "share", "name", "apgcode"), rows)

    def _tables(self) -> list[Table]:
        def object_row(tally: Tally, source: Soup) -> tuple[str, ...]:
            return f"{tally.count:,}", source._seed_text(), tally.name or "", tally.apgcode

        heads = "count", "seed", "name", "apgcode"
        rarest = [object_row(find.object, find.soup) for find in self.rarest if find.object]
        periodic = [
            (abbreviated(find.object.period), *object_row(find.object, find.soup))
            for find in self.finds
            if find.object
        ]
        growing = [
            (find.soup._seed_text(), find._summary()) for find in self.finds if not find.object
        ]
        longest = [
            (abbreviated(one.lifespan or 0), one._seed_text(), one.kind) for one in self.longest
        ]
        unsettled = [(one._seed_text(), one.kind) for one in self.unsettled_soups]
        lists = [
            Table("Rarest objects", heads, rarest),
            Table("Finds: objects of high period", ("period", *heads), periodic),
            Table("Finds: soups that grow", ("seed", "fate"), growing),
            Table("Longest-lived soups", ("lifespan", "seed", "fate"), longest),
            Table("Unsettled soups", ("seed", "fate"), unsettled),
        ]
        tables = [self._census_table()]
        for caption, columns, rows in lists:
            if rows:
                some = f", the first {SHOWN}" if len(rows) > SHOWN else ""
                tables.append(Table(caption + some, columns, rows[:SHOWN]))
        for one in (*self.longest, *self.unsettled_soups)[:1]:
            tables.append(Table(one._how_to_load()))
        return tables

    def __str__(self) -> str:
        return "\n\n".join(table.text() for table in self._tables())

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())
