"""apgcodes: the names, such as `xq4_153`, that Catagolue gives to periodic objects.

After the `_`, the cells are cut into strips 5 high. A character from `0` to `v` is one column of a
strip, `w`, `x` and `y` stand for runs of empty columns, and `z` starts the next strip.

With several states, each state is given a number, and the code has a layer for each bit of those
numbers, lowest first. A further `_` divides the layers, which all start at the same corner.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from hashlife.base.errors import FormatError, LimitError, RuleError
from hashlife.base.geometry import ORIENTATIONS
from hashlife.base.integers import parse_integer
from hashlife.base.limits import (
    MAX_APGCODE_LENGTH,
    MAX_APGCODE_PERIOD,
    MAX_APGCODE_POPULATION,
    MAX_APGCODE_SIDE,
)
from hashlife.base.progress import report_part_done
from hashlife.formats.metadata import Metadata
from hashlife.formats.text import Line, Text, shortened
from hashlife.pattern.pattern import Pattern
from hashlife.rules.hexagonal import Matrix, hexagonal_symmetries
from hashlife.rules.rule import LIFE, Rule, symmetries, without_marks
from hashlife.step import stepper_for
from hashlife.tree.states import StateTree
from hashlife.tree.tree import Cell, Tree

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_MOST_LAYERS = 10  # that the numbers of 256 states need, so a cell in any later one has no state
_GAPS = ["", "0", "w", "x", *("y" + digit for digit in _DIGITS)]  # by the number of columns
_LONGEST_GAP = len(_GAPS) - 1
_GAP_WIDTHS = {gap: width for width, gap in enumerate(_GAPS)}

_ANY_CODE = re.compile(r"(?:x[spq][0-9]+|yl[0-9]+|zz|ov)_\w*", re.ASCII | re.IGNORECASE)
_CODE = re.compile(r"x([spq])([0-9]+)((?:_(?:y[0-9a-z]|[0-9a-xz])++)++)")
_CODE_IN_TEXT = re.compile(
    r"""(?ax) (?:/object/|(?<![\w/])) (x[spq]\d++_[0-9a-z_]++) (?:/[-\w]*+){,2}
    (?=[.,;:!?)>"']*+(?:\s|$) | [?\#&]\w)"""
)


def is_apgcode(word: str) -> bool:
    """Whether the word is meant as an apgcode, good or bad."""
    return bool(_ANY_CODE.fullmatch(word))


def decode(code: str, rule: Rule = LIFE) -> Tree:
    """The cells, with the first column of the first strip at (0, 0)."""
    if len(code) > MAX_APGCODE_LENGTH:
        raise LimitError(f"the apgcode is past the limit of {MAX_APGCODE_LENGTH:,} characters")
    match = _CODE.fullmatch(code.lower())
    if not match:
        raise FormatError(
            f"{shortened(code)} is not an apgcode with cells: expected xs, xp or xq, a number, "
            "an underscore and whole columns, as in xq4_153"
        )
    kind, number, layers = match.groups()
    states = {number: state for state, number in enumerate(_state_numbers(rule))}
    cells: Counter[Cell] = Counter()  # with the number of each cell's state
    for bit, layer in enumerate(layers.split("_")[1:]):
        cells.update(dict.fromkeys(_cells_in(layer), 1 << min(bit, _MOST_LAYERS)))
    if not set(cells.values()) <= states.keys():
        raise FormatError(
            f"the apgcode {shortened(code)} has states that {rule} lacks; "
            "give the rule that it is from"
        )
    if kind == "s" and number != str(len(cells)):
        raise FormatError(
            f"the apgcode {shortened(code)} is cut short or mistyped: it draws {len(cells)} cells, "
            "which is not the number after xs"
        )
    if rule.states == 2:
        return Tree.from_cells(list(cells))
    return StateTree.from_states({cell: states[cells[cell]] for cell in cells}, rule.states)


def _cells_in(layer: str) -> Iterator[Cell]:
    x = top = 0
    for token in re.findall("y?.", layer):
        if token == "z":
            x, top = 0, top + _STRIP
        elif token in _GAP_WIDTHS:
            x += _GAP_WIDTHS[token]
        else:
            yield from ((x, top + row) for row in range(_STRIP) if _DIGITS.index(token) >> row & 1)
            x += 1


def _state_numbers(rule: Rule) -> Sequence[int]:
    """The number that stands for each state, as in lifelib.

    A dying state has bit 1 set, and above that how many more generations the cell will linger.
    Marks are no part of an object, so History and Super have numbers only for dead and alive.
    """
    if rule.has_dying_states:
        return [0, 1, *(4 * (rule.states - state) - 2 for state in range(2, rule.states))]
    return range(2 if without_marks(rule) else rule.states)


def period_in(code: str) -> int:
    """The period that a good apgcode states."""
    return 1 if code.startswith("xs") else parse_integer(code[2:].partition("_")[0])


def encode(tree: Tree, rule: Rule) -> str:
    """The canonical code of a still life, an oscillator or a spaceship."""
    if rule.grid or rule.strobes or stepper_for(rule).fills_empty_space or without_marks(rule):
        raise RuleError(f"an apgcode needs an empty, unbounded plane and no marks, unlike {rule}")
    _check_size(tree)
    recurrence = stepper_for(rule).find_recurrence(
        tree, MAX_APGCODE_PERIOD, max_population=MAX_APGCODE_POPULATION
    )
    if recurrence is None:
        raise FormatError(
            "only a still life, an oscillator or a spaceship has an apgcode, and this pattern does "
            f"not come back within {MAX_APGCODE_PERIOD:,} generations "
            f"and {MAX_APGCODE_POPULATION:,} cells"
        )
    phases = _phases(tree, rule, recurrence.period)
    return canonical_code(phases, recurrence.period, any(recurrence.displacement), rule)


def canonical_code(
    phases: Iterable[Sequence[tuple[int, ...]]], period: int, moves: bool, rule: Rule
) -> str:
    """The shortest code, then the first, over the phases and the rule's own symmetries.

    A hexagonal rule has up to 12 of those, and any other up to 8. A cell is its x and y, and if
    the rule has more than two states, its state too.
    """
    from hashlife.base.arrays import np

    matrices = np.array(hexagonal_symmetries(rule) or _square_symmetries(rule)).reshape(-1, 2, 2)
    best = ""
    population = 0
    for cells in phases:
        population = len(cells)
        if not cells:
            return "xs0_0"
        left, top = cells[0][:2]
        turned = matrices @ np.array([(cell[0] - left, cell[1] - top) for cell in cells]).T
        turned -= turned.min(axis=2, keepdims=True)
        if rule.states == 2:
            spellings = _spellings(turned, len(best) or math.inf)
        else:
            numbers = np.array(_state_numbers(rule))[[cell[2] for cell in cells]]
            spellings = _layered_spellings(turned, numbers)
        for columns in spellings:
            if not best or (len(columns), columns) < (len(best), best):
                best = columns
    assert best, "an object has at least one phase"
    prefix = f"xq{period}" if moves else f"xp{period}" if period > 1 else f"xs{population}"
    return f"{prefix}_{best}"


def _square_symmetries(rule: Rule) -> list[Matrix]:
    images = (
        ORIENTATIONS[name].apply(1, 0) + ORIENTATIONS[name].apply(0, 1) for name in symmetries(rule)
    )
    return [(a, b, c, d) for a, c, b, d in images]


def codes_in(line: Line) -> Iterator[Line]:
    """The parts of the line that are apgcodes, as words or at the end of an address."""
    for found in _CODE_IN_TEXT.finditer(line.text):
        yield Line(
            line.number, line.rest(found.start(1)).start, line.rest(found.end()).start, found[1]
        )


def read(text: Text, metadata: Metadata) -> Pattern:
    """The text is a code, which the address of a page on Catagolue follows with `/` and a rule."""
    metadata.name, _, rule_name = text.data.decode().strip().partition("/")
    metadata.note_rule(rule_name.rstrip("/"), text.first_line)
    rule = metadata.rule_of_cells
    with text.blame(text.first_line):
        tree = decode(metadata.name, rule)
    return metadata.pattern(tree)


def write(pattern: Pattern) -> Iterator[str]:
    yield encode(pattern._tree, pattern.rule)


def _check_size(tree: Tree) -> None:
    _, _, width, height = tree.bounds
    if max(width, height) > MAX_APGCODE_SIDE or tree.population > MAX_APGCODE_POPULATION:
        raise LimitError(
            f"the limit for an apgcode is {MAX_APGCODE_POPULATION:,} cells in a box "
            f"{MAX_APGCODE_SIDE:,} across; save this pattern as macrocell (.mc)"
        )


def _phases(tree: Tree, rule: Rule, period: int) -> Iterator[list[tuple[int, int, int]]]:
    for done in range(period):
        report_part_done(done / period)
        yield list(tree.items())
        tree = stepper_for(rule).advance(tree, 1)


def _layered_spellings(turned: NDArray[np.int64], numbers: NDArray[np.int64]) -> Iterator[str]:
    """As `_spellings`, given the number of each cell's state. An empty layer is a lone 0."""
    masks = (numbers >> bit & 1 == 1 for bit in range(int(numbers.max()).bit_length()))
    layers = [
        _spellings(turned[:, :, mask], math.inf) if mask.any() else repeat("0") for mask in masks
    ]
    return map("_".join, zip(*layers, strict=False))


def _spellings(turned: NDArray[np.int64], longest: float) -> Iterator[str]:
    """The code after the underscore in each orientation, but for some that would be too long.

    `turned` holds the xs and the ys of each, from its corner. They are done together, since most
    objects are so small that a call to NumPy costs more than its work.
    """
    from hashlife.base.arrays import np

    xs, ys = turned.swapaxes(0, 1)
    sizes = len(turned), ys.max() // _STRIP + 1, xs.max() + 1
    keys = np.ravel_multi_index((np.arange(len(turned))[:, None], ys // _STRIP, xs), sizes)
    places, place_of_cell = np.unique(keys.ravel(), return_inverse=True)
    bits = np.bincount(place_of_cell, (1 << ys % _STRIP).ravel()).astype(int)
    turns, strips, xs = np.unravel_index(places, sizes)
    # Before each column come a `z` for each new strip, and then the empty columns.
    is_first = np.diff(turns, prepend=-1) > 0
    new_strips = np.where(is_first, strips, np.diff(strips, prepend=0))
    gaps = np.where(is_first | (new_strips > 0), xs, np.diff(xs, prepend=0) - 1)
    least_lengths = np.bincount(turns, 1 + new_strips + (gaps > 0) + (gaps > 3))
    for turn in np.flatnonzero(least_lengths <= longest):
        columns = np.array([new_strips, gaps, bits])[:, turns == turn].T.tolist()
        yield "".join("z" * new + _gap(gap) + _DIGITS[column] for new, gap, column in columns)


def _gap(columns: int) -> str:
    return _GAPS[-1] * (columns // _LONGEST_GAP) + _GAPS[columns % _LONGEST_GAP]
