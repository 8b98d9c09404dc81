"""The measures of a still life, an oscillator or a spaceship, as LifeWiki defines them.

`fate` proves the period. Everything else is read from one period's phases by tree algebra, so it
costs by the period and by the distinct nodes.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise

from hashlife.analysis.congruence import Turn, differing, turns_into
from hashlife.analysis.fates.inquiry import fate
from hashlife.analysis.objects.species import Kind, Vector, heading_of, kind_of, speed_of
from hashlife.analysis.tables import Table, counted, fact_table, result_class
from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.geometry import ORIENTATIONS
from hashlife.base.integers import IntLike, abbreviated
from hashlife.base.limits import MAX_OBJECT_PERIOD
from hashlife.base.progress import Progress, begin_part, report_part_done, tracking
from hashlife.formats import apgcode
from hashlife.formats.object_names import NAMES
from hashlife.pattern.pattern import Pattern, as_pattern, from_tree
from hashlife.rules.rule import Rule
from hashlife.rules.rule_range import is_hexagonal, rule_range
from hashlife.step import Stepper, stepper_for
from hashlife.step.recurrence import prime_factors
from hashlife.tree.neighbourhoods import neighbourhoods_in
from hashlife.tree.states import StateTree
from hashlife.tree.tree import EMPTY, Tree, union


@result_class(kw_only=True)
class Identity:
    """What LifeWiki's box for an object states. Means and ratios are exact.

    `mod` is the generations until it is back in any orientation, and `heat` the mean number of
    cells that change in one. The `envelope` is the cells that are alive in some phase: the `rotor`,
    which change, and the `stator`, which don't. `volatility` is the rotor's share of it, and
    `strict_volatility` the share that changes and repeats with no shorter period. It runs the same
    under every rule from `min_rule` to `max_rule`.
    """

    kind: Kind
    name: str | None
    apgcode: str | None
    period: int
    displacement: Vector
    speed: str | None
    mod: int
    symmetry: str
    min_population: int
    max_population: int
    mean_population: Fraction
    heat: Fraction
    rotor: Pattern
    stator: Pattern
    volatility: Fraction
    strict_volatility: Fraction
    envelope: Pattern
    min_rule: str | None
    max_rule: str | None

    def _table(self) -> Table:
        population = abbreviated(self.min_population)
        if self.max_population > self.min_population:
            mean = _decimal(self.mean_population)
            population += f" to {abbreviated(self.max_population)}, mean {mean}"
        facts = {"name": self.name, "apgcode": self.apgcode, "population": population}
        if self.kind != "still life":
            facts |= {"period": f"{self.period:,}", "mod": f"{self.mod:,}"}
            facts["heat"] = _decimal(self.heat)
        if self.kind == "spaceship":
            dx, dy = map(abbreviated, self.displacement)
            heading = heading_of(self.displacement)
            facts["speed"] = f"{self.speed} heading {heading}, by ({dx}, {dy}) each period"
        if self.kind == "oscillator":
            facts["rotor"] = counted(self.rotor.population, "cell")
            facts["stator"] = counted(self.stator.population, "cell")
            facts["volatility"] = _decimal(self.volatility)
            facts["strict volatility"] = _decimal(self.strict_volatility)
        facts["symmetry"] = self.symmetry
        facts["rules"] = self.min_rule and f"{self.min_rule} to {self.max_rule}"
        kind = "An oscillator" if self.kind == "oscillator" else f"A {self.kind}"
        since = abbreviated(self.envelope.generation)
        return fact_table(f"{kind} under {self.envelope.rule}, from generation {since}", facts)

    def __str__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()


def _decimal(number: Fraction) -> str:
    """To two places, marked if that is not exact.

    >>> _decimal(Fraction(112, 5)), _decimal(Fraction(128, 3)), _decimal(Fraction(4))
    ('22.4', '~42.67', '4')
    """
    hundredths = round(100 * number)
    units, places = divmod(hundredths, 100)
    if not (text := abbreviated(units)).replace(",", "").isdigit():
        return text
    return "~" * (hundredths != 100 * number) + f"{text}.{places:02}".rstrip("0").rstrip(".")


def identify(
    pattern: Pattern, *, period: IntLike | None = None, progress: Progress = None
) -> Identity:
    """The measures of a still life, an oscillator or a spaceship, from when it starts to repeat.

    `period` is a guess to try first, as for `fate`. Any other fate is a `ValueError` that tells it.

    >>> from hashlife import load
    >>> identity = identify(load("pentadecathlon"))
    >>> float(identity.heat), float(identity.volatility), identity.symmetry
    (22.4, 1.0, 'D4')
    """
    as_pattern(pattern)
    with tracking(progress, "Identifying"):
        begin_part(0, 0.1)
        verdict = fate(pattern, period=period)
        if verdict.kind not in ("still life", "oscillator", "spaceship"):
            raise ValueError(f"this is no still life, oscillator or spaceship. {verdict}")
        assert verdict.period
        assert verdict.since is not None
        if verdict.period > MAX_OBJECT_PERIOD:
            raise LimitError(
                f"its period is {abbreviated(verdict.period)}, and the limit for identify, which "
                f"looks at every phase, is {MAX_OBJECT_PERIOD:,}"
            )
        start = pattern.advance(verdict.since - pattern.generation)
        return _measure(start, verdict.period, verdict.displacement or (0, 0))


@dataclass(frozen=True)
class _Cycle:
    """Cells that come back after `period` generations."""

    first: Tree
    stepper: Stepper
    period: int

    def phases(self, start: int = 0) -> Iterator[Tree]:
        """One period's worth, from so many generations on."""
        return islice(self._generations(start), self.period)

    def steps(self) -> Iterator[tuple[Tree, Tree]]:
        """Each phase with the one after it."""
        return islice(pairwise(self._generations(0)), self.period)

    def _generations(self, start: int) -> Iterator[Tree]:
        trees = self.stepper.after(start).steps(self.stepper.advance(self.first, start))
        for done, tree in enumerate(trees):
            report_part_done(done / self.period)
            yield tree

    def recurs_turned(self, turn: Turn, delay: int) -> bool:
        """Whether each phase, when turned, has the shape of the one `delay` generations later."""
        if delay % self.stepper.background_period:
            return False
        pairs = zip(self.phases(), self.phases(delay), strict=True)
        return all(turns_into(phase, turn, later, self.stepper.rule.grid) for phase, later in pairs)


def _measure(start: Pattern, period: int, displacement: Vector) -> Identity:
    rule, moves = start.rule, any(displacement)
    cycle = _Cycle(start._tree, start._stepper, period)
    has_range = rule.is_plain and not rule.has_b0
    envelope, rotor, populations, changes, used = EMPTY, EMPTY, [], 0, 0
    begin_part(0.1, 0.5)
    for phase, following in cycle.steps():
        changed = differing(phase, following)
        envelope, rotor = envelope | union(phase.planes()), rotor | changed
        populations.append(phase.population)
        changes += changed.population
        used |= neighbourhoods_in(phase) if has_range else 0
    begin_part(0.5, 0.7)
    if moves:  # a ship leaves every cell behind in the end
        rotor = envelope
    strict_rotor = rotor if moves else _at_full_period(cycle, rotor)
    begin_part(0.7, 0.8)
    mod, symmetry = _mod(cycle, moves), _symmetry(cycle)
    begin_part(0.8, 1)
    code = _apgcode(cycle)
    min_rule, max_rule = rule_range(rule._table, used) if has_range else (None, None)
    as_cells = partial(from_tree, rule=rule, generation=start.generation)
    return Identity(
        kind=kind_of(period, displacement),
        name=NAMES.get(code or ""),
        apgcode=code,
        period=period,
        displacement=displacement,
        speed=speed_of(period, displacement),
        mod=mod,
        symmetry=symmetry,
        min_population=min(populations),
        max_population=max(populations),
        mean_population=Fraction(sum(populations), period),
        heat=Fraction(changes, period),
        rotor=as_cells(rotor),
        stator=as_cells(envelope - rotor),
        volatility=Fraction(rotor.population, envelope.population),
        strict_volatility=Fraction(strict_rotor.population, envelope.population),
        envelope=as_cells(envelope),
        min_rule=min_rule,
        max_rule=max_rule,
    )


def _at_full_period(cycle: _Cycle, rotor: Tree) -> Tree:
    """The cells that have no shorter period. Any such period would divide period / some prime."""
    for prime in set(prime_factors(cycle.period)) - {cycle.period}:
        rotor &= union(map(differing, cycle.phases(), cycle.phases(cycle.period // prime)))
    return rotor


def _turn(name: str) -> Turn:
    return lambda tree: tree.reorient(ORIENTATIONS[name])


def _mod(cycle: _Cycle, moves: bool) -> int:
    turns = [_turn(name) for name in ORIENTATIONS]
    if is_hexagonal(cycle.stepper.rule):
        turns = _hexagonal_turns(cycle.stepper.rule)
    for delay in range(1, cycle.period):
        for turn in turns if cycle.period % delay == 0 else ():
            # An oscillator must be home again once the turns add up to none. That rules out a
            # ship on a torus, which comes back turned but further along.
            is_possible = moves or delay * _order(turn) % cycle.period == 0
            if is_possible and cycle.recurs_turned(turn, delay):
                return delay
    return cycle.period


def _order(turn: Turn) -> int:
    """How many of this turn make no turn at all."""
    cell = Tree.from_cells([(1, 3)])  # on no axis of symmetry
    times, turned = 1, turn(cell)
    while turned.box != cell.box:
        times, turned = times + 1, turn(turned)
    return times


def _hexagonal_turns(rule: Rule) -> list[Turn]:
    """The 12 symmetries of the hexagonal grid, which is drawn as a sheared square one."""

    def sixth(tree: Tree) -> Tree:
        states = {(x - y, x): state for x, y, state in tree.items()}
        return stepper_for(rule).fit(StateTree.from_states(states, rule.states))

    def after_a_sixth(turn: Turn) -> Turn:
        return lambda tree: turn(sixth(tree))

    square = [_turn(name) for name in ("identity", "rotate_180", "transpose", "antitranspose")]
    sixths = [after_a_sixth(turn) for turn in square]
    return [*square, *sixths, *map(after_a_sixth, sixths)]


def _symmetry(cycle: _Cycle) -> str:
    """The group of the turns and mirrors that leave the shape of every phase as it is."""
    kept = {
        name for name in ORIENTATIONS.keys() - {"identity"} if cycle.recurs_turned(_turn(name), 0)
    }
    has_mirror = any(not name.startswith("rotate") for name in kept)
    return f"{'D' if has_mirror else 'C'}{len(kept) + 1}"


def _apgcode(cycle: _Cycle) -> str | None:
    try:
        return apgcode.encode(cycle.first, cycle.stepper.rule)
    except (FormatError, LimitError, RuleError):
        return None  # it is too large for a code, or its rule has none
