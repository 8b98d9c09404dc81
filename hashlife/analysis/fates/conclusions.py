"""Reads a `Fate` off a certificate that the checker has accepted.

The least period is the least that the checker accepts, and `since` starts from the earliest
certificate that it accepts. Certificates count generations from the pattern's own, its `origin`.
"""

from dataclasses import replace

from hashlife.analysis.fates.finders import ash as ash_finder
from hashlife.analysis.fates.finders import zones
from hashlife.analysis.fates.growth import Growth
from hashlife.analysis.fates.output import output_of
from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.ash import Ash, Part, check_ash
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate
from hashlife.analysis.fates.proofs.population import can_tabulate, growth_of
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.species import Tally, kind_of
from hashlife.step.recurrence import Recurrence, shortest


def from_ash(timeline: Timeline, origin: int, ash: Ash, ships: tuple[Tally, ...] = ()) -> Fate:
    """With no parts it has died, with one it repeats, and with more it has settled."""
    if len(ash.parts) == 1:
        ash = _with_least_period(timeline, ash)
    since = ash_finder.earliest(timeline, ash).generation
    population = timeline.at(since).population
    result = Fate(kind="dies", since=origin + since, population=population, proved=True)
    if len(ash.parts) == 1:
        period, move = ash.parts[0].recurrence.period, ash.parts[0].recurrence.displacement
        return replace(result, kind=kind_of(period, move), period=period, displacement=move)
    return replace(result, kind="settles", ships=ships) if ash.parts else result


def _with_least_period(timeline: Timeline, ash: Ash) -> Ash:
    [part] = ash.parts

    def claim(recurrence: Recurrence) -> Ash:
        return ash._replace(parts=(Part(timeline, part.generation, part.cells, recurrence),))

    return claim(shortest(part.recurrence, lambda r: check_ash(timeline, claim(r)) == FOREVER))


def from_certificate(
    timeline: Timeline, origin: int, certificate: Certificate, until: float
) -> Fate | None:
    """A gun, or a pattern that grows, from a certificate that is proved as far as `until`."""
    certificate = earliest = zones.with_least_periods(timeline, certificate, until)
    if can_tabulate([recurrence.period for recurrence in certificate.recurrences]):
        earliest = zones.earliest(timeline, certificate, until)

    def find_earlier(before: int, lasting: int) -> Certificate:
        return zones.earliest(timeline, certificate._replace(generation=before), lasting)

    growth = growth_of(timeline, earliest, origin, find_earlier)
    if not growth or not growth.degree or not growth.leading:
        return None
    result = replace(from_law(timeline, origin, growth), proved=until == FOREVER)
    if growth.degree > 1 or not (output := output_of(timeline, certificate, growth, origin)):
        return result
    result = replace(result, period=output.source.period, ships=output.ships)
    if output.streams is None:
        return replace(result, displacement=output.source.displacement, debris=output.debris)
    return replace(result, kind="gun", streams=output.streams)


def from_law(timeline: Timeline, origin: int, growth: Growth) -> Fate:
    population = timeline.at(growth.since - origin).population
    return Fate(kind="grows", since=growth.since, population=population, growth=growth)
