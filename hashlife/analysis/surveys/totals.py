"""What a survey has found so far."""

from collections import Counter
from dataclasses import dataclass, field, replace

from hashlife.analysis.fates.verdict import FateKind
from hashlife.analysis.objects.species import TallyKey, tallies
from hashlife.analysis.surveys.findings import SHOWN, Find, Soup, Survey
from hashlife.base.limits import MAX_NAMED_SOUPS

# An object of longer period is listed as a find. This leaves out the pulsar and the common ships.
_USUAL_PERIOD = 4


@dataclass
class Totals:
    """The outcome of some consecutive soups. `unsettled` and `growing` keep their order."""

    fates: Counter[FateKind] = field(default_factory=Counter)
    objects: Counter[TallyKey] = field(default_factory=Counter)
    sources: dict[str, Soup] = field(default_factory=dict)  # by apgcode, the first soup to make it
    unidentified: int = 0
    longest: list[Soup] = field(default_factory=list)
    unsettled: list[Soup] = field(default_factory=list)
    growing: list[tuple[Soup, str]] = field(default_factory=list)  # with its fate in words

    @property
    def soups(self) -> int:
        return self.fates.total()

    def followed_by(self, later: "Totals") -> "Totals":
        """The sum, as a new value, so that Ctrl-C never finds one that is half added."""
        return Totals(
            fates=self.fates + later.fates,
            objects=self.objects + later.objects,
            sources=later.sources | self.sources,
            unidentified=self.unidentified + later.unidentified,
            longest=self.longest + later.longest,
            unsettled=self.unsettled + later.unsettled,
            growing=self.growing + later.growing,
        ).trimmed()

    def trimmed(self) -> "Totals":
        """A copy with only the soups that a report names. Of equal lifespans, the first is kept."""
        return replace(
            self,
            longest=sorted(self.longest, key=lambda soup: -(soup.lifespan or 0))[:SHOWN],
            unsettled=self.unsettled[:MAX_NAMED_SOUPS],
            growing=self.growing[:MAX_NAMED_SOUPS],
        )

    def report(self, rule: str) -> Survey:
        objects = tallies(self.objects, headed=False)
        by_rarity = sorted(objects, key=lambda tally: (tally.count, -tally.period, tally.apgcode))
        rarest = [Find(tally, self.sources[tally.apgcode]) for tally in by_rarity]
        by_period = sorted(by_rarity, key=lambda tally: -tally.period)
        finds = [Find(t, self.sources[t.apgcode]) for t in by_period if t.period > _USUAL_PERIOD]
        finds += (Find(None, soup, verdict) for soup, verdict in self.growing)
        return Survey(
            soups=self.soups,
            rule=rule,
            objects=objects,
            unidentified=self.unidentified,
            fates=tuple(sorted(self.fates.items(), key=lambda row: (-row[1], row[0]))),
            unsettled=self.fates["gun"] + self.fates["grows"] + self.fates["unknown"],
            unsettled_soups=tuple(self.unsettled),
            longest=tuple(self.longest),
            rarest=tuple(rarest[:SHOWN]),
            finds=tuple(finds),
        )
