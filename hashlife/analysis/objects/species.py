"""Objects: still lifes, oscillators and spaceships, known by running them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Literal, get_args

from hashlife.analysis.tables import Table, counted, result_class, shortened
from hashlife.base.errors import RuleError
from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated, digits
from hashlife.base.limits import MAX_OBJECT_PERIOD
from hashlife.formats.apgcode import canonical_code, decode, period_in
from hashlife.formats.object_names import NAMES, codes_for, name_key
from hashlife.rules.hexagonal import apply, hexagonal_symmetries
from hashlife.rules.rule import Rule, as_rule
from hashlife.separation.reach import ANY_SHIP, Reach
from hashlife.separation.search import Role
from hashlife.separation.shapes import cells_of, shape_of, size_of
from hashlife.step import stepper_for
from hashlife.tree.tree import Cell, Tree

Kind = Literal["still life", "oscillator", "spaceship"]
Vector = tuple[int, int]

_Fields = tuple[str, str | None, Kind, int, Vector, str | None]

HEADINGS = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split()  # noqa: SIM905

_CORDERSHIP_PERIOD = 96
_CACHED_SHAPES, _CACHED_SHAPE_BYTES = 4096, 8192


@dataclass(frozen=True)
class Described:
    """What a `Tally` and an `Object` both say of an object.

    `displacement` is how far it moves in a period. `name` is `None` if we have no name for it.
    """

    apgcode: str
    name: str | None
    kind: Kind
    period: int
    displacement: Vector
    heading: str | None

    @property
    def speed(self) -> str | None:
        """Such as `c/4`, `2c/5` or `(2,1)c/6`, or `None` for what stays put."""
        return speed_of(self.period, self.displacement)


def described(code: str, period: int, move: Vector, *, headed: bool = True) -> _Fields:
    """The fields of `Described`."""
    heading = heading_of(move) if headed else None
    return code, NAMES.get(code), kind_of(period, move), period, move, heading


@result_class()
class Tally(Described):
    """How many there are of one object. Ships with different headings are tallied apart."""

    count: int

    def __str__(self) -> str:
        heading = f" heading {self.heading}" if self.heading else ""
        if self.name:
            name = self.name if self.count == 1 else _plural(self.name)
            return f"{abbreviated(self.count)} {name}{heading}"
        speed = f" at {self.speed}" if self.heading else ""
        return f"{counted(self.count, self.kind)} ({shortened(self.apgcode)}){heading}{speed}"

    def _repr_html_(self) -> str:
        return tally_table(str(self), [self]).html()


def _plural(name: str) -> str:
    if any(word in name for word in (" on ", " with ", " tie ")) or name[-1] in "sSxy2":
        return f"of {name}"
    return {"loaf": "loaves", "Canada goose": "Canada geese"}.get(name, name + "s")


def kind_of(period: int, displacement: Vector) -> Kind:
    return "spaceship" if any(displacement) else "oscillator" if period > 1 else "still life"


def heading_of(displacement: Vector) -> str | None:
    """
    >>> [heading_of(move) for move in [(0, 0), (0, -2), (1, 1), (-1, -2), (23, 5)]]
    [None, 'N', 'SE', 'NNW', 'ESE']
    """
    dx, dy = displacement
    down, across = "S" if dy > 0 else "N" if dy else "", "E" if dx > 0 else "W" if dx else ""
    if not dx or not dy or abs(dx) == abs(dy):
        return down + across or None
    return (down if abs(dy) > abs(dx) else across) + down + across


def speed_of(period: int, displacement: Vector) -> str | None:
    """The speed as people write it: in lowest terms, where c is one cell a generation.

    >>> [speed_of(4, (1, -1)), speed_of(10, (0, 4)), speed_of(79, (-5, 23)), speed_of(2, (0, 0))]
    ['c/4', '2c/5', '(23,5)c/79', None]
    """
    divisor = math.gcd(*displacement, period)
    less, more = sorted(abs(move) // divisor for move in displacement)
    if not more:
        return None
    if less not in (0, more):
        cells = f"({digits(more)},{digits(less)})"
    else:
        cells = digits(more) if more > 1 else ""
    return f"{cells}c" if period == divisor else f"{cells}c/{digits(period // divisor)}"


def unheaded(displacement: Vector, rule: Rule) -> Vector:
    """One displacement to stand for all the ways that a ship can be turned."""
    if turns := hexagonal_symmetries(rule):
        return max(apply(turn, *displacement) for turn in turns)
    less, more = sorted(map(abs, displacement))
    return more, less


class Species:
    """One phase and orientation of an object, with its first cell at (0, 0)."""

    def __init__(self, shape: bytes, rule: Rule) -> None:
        self.shape, self._rule = shape, rule
        recurrence = stepper_for(rule).find_recurrence(self.tree, MAX_OBJECT_PERIOD)
        assert recurrence, "the core saw it come back"
        self.population = size_of(shape)
        self.period, self.displacement = recurrence.period, recurrence.displacement
        self.kind = kind_of(self.period, self.displacement)
        self.heading = heading_of(self.displacement)
        self.velocity = recurrence.velocity

    @property
    def tree(self) -> Tree:
        """It is built afresh, so that the cache of species keeps no nodes in the store."""
        return Tree.from_cells(cells_of(self.shape))

    def _phases(self) -> Iterator[Tree]:
        return islice(stepper_for(self._rule).steps(self.tree), self.period)

    @cached_property
    def apgcode(self) -> str:
        """Working out an apgcode is slow, so all the phases take it from one of them."""
        shapes = (shape_of(list(phase.cells())) for phase in self._phases())
        least = min(shapes) if self.period > 1 else self.shape
        return (self if least == self.shape else species_of(least, self._rule))._own_apgcode

    @cached_property
    def _own_apgcode(self) -> str:
        phases = (list(phase.cells()) for phase in self._phases())
        return canonical_code(phases, self.period, any(self.displacement), self._rule)

    @cached_property
    def reference(self) -> tuple[int, int, int]:
        """The x and y of its first cell when it is next in its reference phase, and how soon.

        That is the phase with the fewest cells. A tie goes to the phase whose cells, measured from
        its first, come first in reading order.
        """

        def rank(cells: list[Cell]) -> tuple[int, list[Cell]]:
            left, top = cells[0]
            return len(cells), [(y - top, x - left) for x, y in cells]

        phases = enumerate(list(phase.cells()) for phase in self._phases())
        wait, cells = min(phases, key=lambda phase: rank(phase[1]))
        return *cells[0], wait

    @cached_property
    def extent(self) -> Box:
        """A box that always holds it, if the box moves smoothly at its velocity."""
        visited = stepper_for(self._rule).envelope(self.tree, self.period)
        dx, dy = self.displacement
        return (visited | visited.shift(-dx, -dy)).bounds


_cached_species = lru_cache(maxsize=_CACHED_SHAPES)(Species)


def species_of(shape: bytes, rule: Rule) -> Species:
    return (_cached_species if len(shape) <= _CACHED_SHAPE_BYTES else Species)(shape, rule)


TallyKey = tuple[str, int, Vector]  # apgcode, period and displacement


def tally_species(counts: Mapping[Species, int]) -> tuple[Tally, ...]:
    """The tallies of these species, in which all the phases of an object count together."""
    totals: Counter[TallyKey] = Counter()
    for species, count in counts.items():
        totals[species.apgcode, species.period, species.displacement] += count
    return tallies(totals)


def tallies(counts: Mapping[TallyKey, int], *, headed: bool = True) -> tuple[Tally, ...]:
    """Commonest first."""
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    return tuple(Tally(*described(*key, headed=headed), count) for key, count in rows)


class Wanted:
    """The objects that a user asks for: by a name, an apgcode or a kind, and by a heading."""

    def __init__(self, name: str | None, heading: str | None, rule: Rule | None) -> None:
        self.heading = None if heading is None else str(heading).upper()
        if self.heading is not None and self.heading not in HEADINGS:
            raise ValueError(f"{self.heading!r} is not a heading; try {', '.join(HEADINGS)}")
        key = name_key(name) if isinstance(name, str) else None
        self.kind = next((kind for kind in get_args(Kind) if name_key(kind) == key), None)
        self.is_cordership = key == "cordership"
        self._rule = rule
        self._codes: frozenset[str] = frozenset()
        self._period = None
        if name is not None and not self.kind and not self.is_cordership:
            self._codes = codes_for(name, rule, other_names=[*get_args(Kind), "Cordership"])
            self._period = period_in(min(self._codes))

    @staticmethod
    def ships(name: str | None, heading: str | None, rule: Rule) -> "Wanted":
        """The same, for a caller that deals only in ships. With no name, it is every ship."""
        wanted = Wanted("spaceship" if name is None else name, heading, rule)
        if not wanted.can_move:
            raise ValueError(f"{name!r} is no spaceship, and only a spaceship has a lane")
        return wanted

    @property
    def roles(self) -> tuple[Role, ...]:
        """Where to look: among whole objects, or among the ships in flight."""
        if self.is_named and self.can_move:
            return Role.SHIP, Role.INNER_SHIP
        is_for_ships = self.kind == "spaceship" or self.heading or self.is_cordership
        return (Role.SHIP,) if is_for_ships else (Role.OBJECT,)

    @property
    def can_move(self) -> bool:
        return self.kind in (None, "spaceship") and all(code[1] == "q" for code in self._codes)

    @property
    def is_named(self) -> bool:
        """Whether it is an object that is given by its name or apgcode."""
        return bool(self._codes)

    @property
    def least_reach(self) -> Reach:
        """A search that goes less far than this may miss an object that is asked for by name."""
        period = _CORDERSHIP_PERIOD if self.is_cordership else self._period or 1
        shapes = [decode(code) for code in self._codes]
        if self._rule and period <= MAX_OBJECT_PERIOD:
            # A search watches it for one period, which may start at any phase.
            shapes = [stepper_for(self._rule).envelope(shape, 2 * period) for shape in shapes]
        return Reach(period, max((max(shape.bounds[2:]) for shape in shapes), default=0))

    @cached_property
    def reach(self) -> Reach:
        """A reach that is sure to find a named object. For any other request it is `ANY_SHIP`."""
        if self._period is None:
            return ANY_SHIP
        period = min(max(self._period, 2), MAX_OBJECT_PERIOD)
        side = max(max(decode(code).bounds[2:]) for code in self._codes)
        # In a period it can spread by that many cells on each side, and move by as many.
        return Reach(period, side + 3 * period)

    def __call__(self, found: "Species | Tally") -> bool:
        if self.is_cordership and not _is_cordership(found.period, found.displacement):
            return False
        return (
            self.kind in (None, found.kind)
            and self.heading in (None, found.heading)
            and self._period in (None, found.period)  # far quicker than to spell its apgcode
            and (not self._codes or found.apgcode in self._codes)
        )


def _is_cordership(period: int, displacement: Vector) -> bool:
    """Whether it moves as a switch engine does: 8 cells diagonally in 96 generations."""
    return period % _CORDERSHIP_PERIOD == 0 and all(
        12 * abs(move) == period for move in displacement
    )


Selection = Callable[[Species], bool]


def wanted_of_result(name: str, heading: str | None, spelling: str) -> Wanted:
    """What a user asks of a result, which holds only the spelling of its rule."""
    if name is None:
        raise TypeError("an object is a name or an apgcode, not None")
    try:
        rule = as_rule(spelling)
    except RuleError:  # it came from a rule file that is not to be found now
        rule = None
    return Wanted(name, heading, rule)


def tally_table(caption: str, objects: Iterable[Tally]) -> Table:
    rows = [
        (abbreviated(t.count), t.name or "", t.heading or "", t.kind, str(t.period), t.apgcode)
        for t in objects
    ]
    return Table(caption, ("count", "name", "heading", "kind", "period", "apgcode"), rows)
