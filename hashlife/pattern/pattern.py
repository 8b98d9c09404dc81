"""The value that users hold."""

from __future__ import annotations

import enum
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, get_args

from hashlife.base.errors import LimitError, RuleError
from hashlife.base.geometry import Box, Region, Transform, as_box, as_cell, as_orientation
from hashlife.base.integers import (
    IntLike,
    abbreviated,
    as_count,
    as_integer,
    too_large,
)
from hashlife.base.interrupts import deferred_interrupts
from hashlife.base.limits import MAGNITUDE, MAX_ARRAY_CELLS
from hashlife.base.progress import Progress, begin_part, tracking
from hashlife.pattern import search
from hashlife.pattern.cells import as_state, tree_of_array, tree_of_cells
from hashlife.pattern.past import Past
from hashlife.pattern.rewind import rewind
from hashlife.pattern.text import rows_of
from hashlife.rules.rule import LIFE, Rule, as_rule, symmetries, without_marks
from hashlife.step import Stepper, stepper_for
from hashlife.tree.states import StateTree
from hashlife.tree.tree import Cell, Tree

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class _Unchanged(enum.Enum):
    UNCHANGED = enum.auto()


class Pattern:
    """Cells on the plane, with a rule and a generation. It never changes.

    `cells` are `(x, y)` pairs, or a dict from those to states. State 0 is empty, and "live" below
    means any other state.

    Patterns are equal when their cells, position and rule are. Every operation costs by the
    distinct nodes of the pattern's tree, never by its area or population, unless it returns an item
    for each cell.

    >>> blinker = Pattern([(0, 1), (1, 1), (2, 1)])
    >>> list(blinker.advance().cells())
    [(1, 0), (1, 1), (1, 2)]
    >>> blinker.advance(10**100) == blinker
    True
    """

    __slots__ = ("__weakref__", "_comments", "_generation", "_name", "_past", "_rule", "_tree")
    __module__ = "hashlife"

    _tree: Tree
    _rule: Rule
    _generation: int
    _name: str | None
    _comments: tuple[str, ...]
    _past: Past | None

    def __new__(
        cls,
        cells: Iterable[Sequence[IntLike]] | Mapping[Any, IntLike] = (),
        *,
        rule: Rule | str = "B3/S23",
        generation: IntLike = 0,
    ) -> Pattern:
        rule, generation = as_rule(rule), as_count(generation, "the generation")
        return from_tree(tree_of_cells(cells, rule), rule, generation)

    @staticmethod
    def from_array(
        array: ArrayLike, *, origin: Sequence[IntLike] = (0, 0), rule: Rule | str = "B3/S23"
    ) -> Pattern:
        """The cells that are not zero in a `[row, column]` array, whose `[0, 0]` is at `origin`.

        Under a rule of more than two states, the array holds the states.
        """
        rule = as_rule(rule)
        return from_tree(tree_of_array(array, rule).shift(*as_cell(origin)), rule)

    @property
    def population(self) -> int:
        """The number of live cells."""
        return self._tree.population

    @property
    def state_counts(self) -> dict[int, int]:
        """The number of cells in each state that is present, but for 0."""
        return self._tree.state_counts()

    def state(self, x: IntLike, y: IntLike) -> int:
        """The state of one cell. An empty one has 0."""
        cell = self._tree.crop(Box(*as_cell((x, y)), 1, 1))
        return next(iter(cell.state_counts()), 0)

    def only(self, *states: IntLike) -> Pattern:
        """Only the cells in these states, which they keep.

        >>> Pattern({(0, 0): 2, (1, 0): 1, (2, 0): 3}, rule="WireWorld").only(1, 3).state_counts
        {1: 1, 3: 1}
        """
        return self._with(self._tree.only({as_state(state, self._rule) for state in states}))

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def rule(self) -> Rule:
        return self._rule

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def comments(self) -> tuple[str, ...]:
        return self._comments

    @property
    def box(self) -> Box | None:
        """The smallest box that holds every live cell, or `None` if there are none."""
        return self._tree.box

    def advance(self, generations: IntLike = 1, *, progress: Progress = None) -> Pattern:
        """The pattern that many generations later.

        `progress` is `True` for a bar, or a function of the fraction done. If that function raises
        an exception, the jump stops and the exception comes out of it.
        """
        count = as_count(generations, "the number of generations")
        generation = as_count(self._generation + count, "the generation")
        if progress:
            with tracking(progress, "Advancing"):
                begin_part(0, 1)
                tree = self._stepper.advance(self._tree, count)
        else:
            tree = self._stepper.advance(self._tree, count)
        past = self._past
        if count and (past is None or past.crop):  # a new run starts here
            past = Past(self._tree, self._generation)
        return from_tree(tree, self._rule, generation, self._name, self._comments, past)

    def rewind(self, generations: IntLike, *, progress: Progress = None) -> Pattern:
        """An earlier pattern that becomes this one. Its generation stops at 0.

        This one must be made of still lifes, oscillators and spaceships that don't meet on the way
        back, or it is a `ValueError`.
        """
        count = as_count(generations, "the number of generations")
        with tracking(progress, "Rewinding"):
            tree = rewind(self._tree, self._rule, self._generation, count)
        generation = max(self._generation - count, 0)
        return from_tree(tree, self._rule, generation, self._name, self._comments)

    def envelope(self, generations: IntLike, *, progress: Progress = None) -> Pattern:
        """Every cell that is alive now, or at some time in the next so many generations."""
        count = as_count(generations, "the number of generations")
        with tracking(progress, "Tracing the envelope"):
            begin_part(0, 1)
            tree = self._stepper.envelope(self._tree, count)
        return from_tree(tree, self._rule, self._generation)

    def shift(self, dx: IntLike, dy: IntLike) -> Pattern:
        """The pattern moved `dx` to the right and `dy` down."""
        dx, dy = as_integer(dx, "dx"), as_integer(dy, "dy")
        past = self._past.shifted(dx, dy) if self._past and not self._rule.grid else None
        return self._with(self._tree.shift(dx, dy), past)

    def crop(self, region: Region) -> Pattern:
        """Only the cells in the region `(x, y, width, height)`, where they were."""
        box = as_box(region)
        return self._with(self._tree.crop(box), self._past and self._past.cropped(box))

    def transform(self, name: Transform) -> Pattern:
        """The pattern turned or mirrored about the cell (0, 0). The rule stays as it is."""
        orientation, past = as_orientation(name), None
        if self._past and orientation in map(as_orientation, symmetries(self._rule)):
            past = self._past.reoriented(orientation)
        return self._with(self._tree.reorient(orientation), past)

    def normalized(self) -> Pattern:
        """The pattern moved so that its box starts at (0, 0)."""
        box = self._tree.bounds
        return self.shift(-box.x, -box.y)

    def cells(self, region: Region | None = None) -> Iterator[Cell]:
        """The live cells as `(x, y)`, in reading order. They are found as they are asked for."""
        return (self._tree if region is None else self._tree.crop(as_box(region))).cells()

    def to_array(self, region: Region | None = None) -> NDArray[Any]:
        """The region, or else the pattern's box, as a `[row, column]` array.

        It holds booleans, or under a rule of more than two states, the states as `uint8`.
        """
        box = self._tree.bounds if region is None else as_box(region)
        if max(box.width * box.height, box.width, box.height) > MAX_ARRAY_CELLS:
            raise LimitError(
                f"an array of {abbreviated(box.width)} by {abbreviated(box.height)} is past the "
                f"limit of {MAX_ARRAY_CELLS:,} cells; pass a smaller region, or use raster()"
            )
        return self._tree.to_array(box) if self._rule.states == 2 else self._tree.to_states(box)

    def find(
        self,
        other: Pattern,
        *,
        phases: bool = False,
        orientations: bool = False,
        border: search.Border = "box",
        progress: Progress = None,
    ) -> Pattern:
        """A cell at the top-left corner of each place where `other` stands with a dead border.

        The `border` is the ring round its `"box"` and the dead cells inside that, or only the
        `"cells"` that touch it, or `"none"`. With `phases`, its other phases under this pattern's
        rule match too, and with `orientations`, its turns and mirror images.
        """
        if not isinstance(other, Pattern):
            raise TypeError(f"find looks for a Pattern, not {type(other).__name__}")
        if not other:
            raise ValueError("can't find an empty pattern, which stands almost everywhere")
        if border not in get_args(search.Border):
            raise ValueError(f"border is 'box', 'cells' or 'none', not {border!r}")
        with tracking(progress, "Finding"):
            forms = search.forms_of(
                other._tree, other._generation, self._stepper, phases, orientations
            )
            tree = search.find_any(self._tree, self._rule, forms, border)
        return from_tree(tree, self._rule, self._generation)

    def replace(
        self,
        *,
        rule: Rule | str | _Unchanged = _Unchanged.UNCHANGED,
        generation: IntLike | _Unchanged = _Unchanged.UNCHANGED,
        name: str | _Unchanged | None = _Unchanged.UNCHANGED,
        comments: Iterable[str] | _Unchanged = _Unchanged.UNCHANGED,
    ) -> Pattern:
        """The same cells with another rule, generation, name or comments.

        The new rule must have every state that is present, except that a two-state rule drops the
        marks of History and Super.
        """
        new_rule = self._rule if rule is _Unchanged.UNCHANGED else as_rule(rule)
        tree = self._tree
        if new_rule.states == 2 and without_marks(self._rule):
            tree = _live_cells(tree)
        if generation is _Unchanged.UNCHANGED:
            generation = self._generation
        generation = as_count(generation, "the generation")
        past = self._past if (new_rule, generation) == (self._rule, self._generation) else None
        copy = from_tree(tree, new_rule, generation, self._name, self._comments, past)
        if name is not _Unchanged.UNCHANGED:
            copy._name = name
        if comments is not _Unchanged.UNCHANGED:
            copy._comments = (comments,) if isinstance(comments, str) else tuple(comments)
        if not all(isinstance(text, str) for text in (copy._name or "", *copy._comments)):
            raise TypeError("a name and comments are strings")
        return copy

    @property
    def _stepper(self) -> Stepper:
        return stepper_for(self._rule, self._generation)

    def _with(self, tree: Tree, past: Past | None = None) -> Pattern:
        return from_tree(tree, self._rule, self._generation, self._name, self._comments, past)

    def _combined(self, operation: Callable[[Tree, Tree], Tree], other: object) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented  # type: ignore[no-any-return]
        if other._rule != self._rule:
            raise RuleError(
                f"can't combine patterns under {self._rule} and {other._rule}; "
                "change one with replace(rule=...)"
            )
        return self._with(operation(self._tree, other._tree))

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined(operator.or_, other)

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined(operator.and_, other)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined(operator.sub, other)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined(operator.xor, other)

    def __contains__(self, cell: Sequence[IntLike]) -> bool:
        return bool(self._tree.crop(Box(*as_cell(cell), 1, 1)))

    def __bool__(self) -> bool:
        return bool(self._tree)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        if self._rule != other._rule or self._tree != other._tree:
            return False
        # Where the background flips each generation, the same cells on the other one differ.
        return not self or self._stepper.odd == other._stepper.odd

    def __hash__(self) -> int:
        return hash((self._rule, self._tree))

    def __repr__(self) -> str:
        facts = [f"generation {abbreviated(self._generation)}"]
        facts.append(f"population {abbreviated(self.population)}")
        if self.box:
            x, y, width, height = map(abbreviated, self.box)
            facts.append(f"{width} by {height} at ({x}, {y})")
        name = f" {self._name!r}" if self._name else ""
        return f"<Pattern{name}: {', '.join(facts)}, {self._rule}>"

    def __str__(self) -> str:
        """The summary that `repr` gives, and below it the cells if they fit in 80 by 40."""
        return "\n".join([repr(self), *rows_of(self._tree, self._rule.states)])

    def _repr_png_(self) -> bytes:
        with deferred_interrupts():  # a notebook asks the pattern itself, though the viewer draws
            viewer = import_module("hashlife.viewer.plotting")
        return bytes(viewer.notebook_png(self))

    # A pickle holds only the public class and plain values, so that later releases can read it.
    def __reduce__(self) -> tuple[Any, ...]:
        tree = self._tree
        planes = [plane.macrocell_lines() for plane in tree.planes()]
        lines = planes if self._rule.states > 2 else planes[0]
        metadata = self._rule, self._generation, self._name, self._comments
        return Pattern, (), (lines, tree.x, tree.y, *metadata)

    def __setstate__(
        self, state: tuple[str | list[str], int, int, Rule | str, int, str | None, tuple[str, ...]]
    ) -> None:
        lines, x, y, rule, self._generation, self._name, self._comments = state
        self._rule, self._past = as_rule(rule), None
        if isinstance(lines, str):
            tree = Tree.from_macrocell_lines(lines.encode())
        else:
            planes = [Tree.from_macrocell_lines(plane.encode()) for plane in lines]
            tree = StateTree.from_planes(planes, self._rule.states)
        self._tree = self._stepper.fit(tree.shift(x, y))


def from_tree(
    tree: Tree,
    rule: Rule = LIFE,
    generation: int = 0,
    name: str | None = None,
    comments: tuple[str, ...] = (),
    past: Past | None = None,
) -> Pattern:
    """A pattern with these cells, which must lie within the limit for coordinates.

    It takes the tree of any rule: a plain one's cells get state 1, and a state that the rule
    lacks is refused.
    """
    if tree.patch_level or rule.states > 2:
        tree = stepper_for(rule).fit(tree)
    if max(abs(tree.x), abs(tree.y)) + (1 << tree.level) >= MAGNITUDE:
        box = tree.bounds
        if min(box.x, box.y) <= -MAGNITUDE or max(box.right, box.bottom) > MAGNITUDE:
            raise too_large("a cell's coordinate")
        tree = tree.around(box)  # so that no tree is much deeper than the limit
    pattern = object.__new__(Pattern)
    pattern._tree, pattern._rule, pattern._generation = tree, rule, generation
    pattern._name, pattern._comments, pattern._past = name, comments, past
    return pattern


def as_pattern(pattern: object) -> Pattern:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}; load() makes one")
    return pattern


def _live_cells(marked: Tree) -> Tree:
    """The cells that are alive under History or Super, whose other states are only marks."""
    if marked.where([6]):
        raise RuleError(
            "a cell has state 6, a boundary that kills its neighbours, so the marks must stay"
        )
    return marked.where(range(1, 26, 2))
