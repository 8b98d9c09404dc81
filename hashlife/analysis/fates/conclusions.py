"""Reads a `Fate` off a certificate that the checker has accepted.

The fate's period is the least that the checker accepts, and its `since` is the earliest generation
from which the claim holds. A certificate counts generations from the pattern's own; a `Fate` has
absolute ones.
"""

from dataclasses import replace
from functools import partial

from hashlife.analysis.fates.finders import ash as ash_finder
from hashlife.analysis.fates.finders import zones
from hashlife.analysis.fates.growth import Growth
from hashlife.analysis.fates.output import with_output
from hashlife.analysis.fates.proofs import FOREVER
from hashlife.analysis.fates.proofs.ash import Ash, Part, check_ash
from hashlife.analysis.fates.proofs.guns_and_puffers import Certificate
from hashlife.analysis.fates.proofs.population import can_tabulate, growth_of
from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.fates.verdict import Fate
from hashlife.analysis.objects.species import Tally, kind_of
from hashlife.step.recurrence import Recurrence, shortest


def from_ash(timeline: Timeline, ash: Ash, ships: tuple[Tally, ...] = ()) -> Fate:
    """Ash with no parts has died, with one part it repeats, and with more it has settled."""
    if len(ash.parts) == 1:
        [part] = ash.parts

        def claim(recurrence: Recurrence) -> Ash:
            return Ash(part.generation, (Part(timeline, part.generation, part.cells, recurrence),))

        ash = claim(shortest(part.recurrence, lambda r: check_ash(timeline, claim(r)) == FOREVER))
    since = ash_finder.earliest(timeline, ash).generation
    population = timeline.at(since).population
    result = Fate(kind="dies", since=timeline.origin + since, population=population, proved=True)
    if len(ash.parts) == 1:
        period, move = ash.parts[0].recurrence.period, ash.parts[0].recurrence.displacement
        return replace(result, kind=kind_of(period, move), period=period, displacement=move)
    return replace(result, kind="settles", ships=ships) if ash.parts else result


def from_certificate(timeline: Timeline, certificate: Certificate, not_before: int) -> Fate | None:
    """The fate of a pattern that is proved to grow. No certificate holds before `not_before`."""
    certificate = earliest = zones.with_least_periods(timeline, certificate)
    if can_tabulate([recurrence.period for recurrence in certificate.recurrences]):
        earliest = zones.earliest(timeline, certificate, FOREVER, not_before)
    growth = growth_of(timeline, earliest, partial(zones.earliest, timeline))
    if not growth or not growth.degree or not growth.leading:
        return None
    result = from_law(timeline, growth)
    if growth.degree > 1:
        return result
    return with_output(result, timeline, certificate, growth.leading)


def from_law(timeline: Timeline, growth: Growth) -> Fate:
    population = timeline.at(growth.since - timeline.origin).population
    result = Fate(kind="grows", since=growth.since, population=population, growth=growth)
    return replace(result, proved=growth.checked_to is None, checked_to=growth.checked_to)
