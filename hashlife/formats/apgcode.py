"""apgcodes: the names, such as `xq4_153`, that Catagolue gives to periodic objects.

After the `_`, the cells are cut into strips 5 high. A character from `0` to `v` is one column of a
strip, `w`, `x` and `y` stand for runs of empty columns, and `z` starts the next strip.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from hashlife.base.errors import FormatError, LimitError
from hashlife.base.geometry import ORIENTATIONS
from hashlife.base.limits import (
    MAX_APGCODE_LENGTH,
    MAX_APGCODE_PERIOD,
    MAX_APGCODE_POPULATION,
    MAX_APGCODE_SIDE,
)
from hashlife.engine.progress import report_part_done
from hashlife.engine.tree import Cell, Tree
from hashlife.formats.labels import Labels
from hashlife.formats.text import Text, shortened
from hashlife.pattern.pattern import Pattern
from hashlife.pattern.recurrence import find_recurrence
from hashlife.rules.rule import Rule, symmetries

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_GAPS = ["", "0", "w", "x", *("y" + digit for digit in _DIGITS)]  # by the number of columns
_LONGEST_GAP = len(_GAPS) - 1
_GAP_WIDTHS = {gap: width for width, gap in enumerate(_GAPS)}

_ANY_CODE = re.compile(r"(?:x[spq][0-9]+|yl[0-9]+|zz|ov)_\w*", re.ASCII | re.IGNORECASE)
_CODE = re.compile(r"x([spq])([0-9]+)_((?:y[0-9a-z]|[0-9a-xz])++)")


def is_apgcode(word: str) -> bool:
    """Whether the word is meant as an apgcode, good or bad."""
    return bool(_ANY_CODE.fullmatch(word))


def decode(code: str) -> Tree:
    """The cells, with the first column of the first strip at (0, 0)."""
    if len(code) > MAX_APGCODE_LENGTH:
        raise LimitError(f"the apgcode is past the limit of {MAX_APGCODE_LENGTH:,} characters")
    match = _CODE.fullmatch(code.lower())
    if not match:
        raise FormatError(
            f"{shortened(code)} is not an apgcode with cells: expected xs, xp or xq, a number, "
            "an underscore and whole columns, as in xq4_153"
        )
    kind, number, columns = match.groups()
    cells: list[Cell] = []
    x = top = 0
    for token in re.findall("y?.", columns):
        if token == "z":
            x, top = 0, top + _STRIP
        elif token in _GAP_WIDTHS:
            x += _GAP_WIDTHS[token]
        else:
            bits = _DIGITS.index(token)
            cells += [(x, top + row) for row in range(_STRIP) if bits >> row & 1]
            x += 1
    if kind == "s" and number != str(len(cells)):
        raise FormatError(
            f"the apgcode {shortened(code)} is cut short or mistyped: it draws {len(cells)} cells, "
            "which is not the number after xs"
        )
    return Tree.from_cells(cells)


def encode(tree: Tree, rule: Rule) -> str:
    """The canonical code of a still life, an oscillator or a spaceship."""
    _check_size(tree)
    recurrence = find_recurrence(
        tree, rule, MAX_APGCODE_PERIOD, max_population=MAX_APGCODE_POPULATION
    )
    if recurrence is None:
        raise FormatError(
            "only a still life, an oscillator or a spaceship has an apgcode, and this pattern does "
            f"not come back within {MAX_APGCODE_PERIOD:,} generations "
            f"and {MAX_APGCODE_POPULATION:,} cells"
        )
    phases = _phases(tree, rule, recurrence.period)
    return canonical_code(phases, recurrence.period, any(recurrence.displacement), rule)


def canonical_code(phases: Iterable[Sequence[Cell]], period: int, moves: bool, rule: Rule) -> str:
    """The shortest code, then the first, over the phases and the rule's own symmetries."""
    orientations = [ORIENTATIONS[name] for name in symmetries(rule)]
    best: tuple[int, str] | None = None
    population = 0
    for cells in phases:
        population = len(cells)
        if not cells:
            return "xs0_0"
        x_axis, y_axis = map(_from_each_end, zip(*cells, strict=True))
        for transpose, flip_x, flip_y in orientations:
            across, down = (y_axis, x_axis) if transpose else (x_axis, y_axis)
            columns = _columns(across[flip_x], down[flip_y])
            if best is None or (len(columns), columns) < best:
                best = len(columns), columns
    assert best, "an object has at least one phase"
    prefix = f"xq{period}" if moves else f"xp{period}" if period > 1 else f"xs{population}"
    return f"{prefix}_{best[1]}"


def read(text: Text, labels: Labels) -> Pattern:
    (number, labels.name, _), *others = islice(text.lines(), 2)
    if others:
        raise text.error("expected nothing after the apgcode", others[0][0])
    with text.blame(number):
        tree = decode(labels.name)
    return labels.pattern(tree)


def write(pattern: Pattern) -> Iterator[str]:
    yield encode(pattern._tree, pattern.rule)


def _check_size(tree: Tree) -> None:
    _, _, width, height = tree.bounds
    if max(width, height) > MAX_APGCODE_SIDE or tree.population > MAX_APGCODE_POPULATION:
        raise LimitError(
            f"the limit for an apgcode is {MAX_APGCODE_POPULATION:,} cells in a box "
            f"{MAX_APGCODE_SIDE:,} across; save this pattern as macrocell (.mc)"
        )


def _phases(tree: Tree, rule: Rule, period: int) -> Iterator[list[Cell]]:
    for done in range(period):
        report_part_done(done / period)
        yield list(tree.cells())
        tree = tree.advance(rule, 1)


def _from_each_end(values: Sequence[int]) -> tuple[list[int], list[int]]:
    least, most = min(values), max(values)
    return [value - least for value in values], [most - value for value in values]


def _columns(xs: list[int], ys: list[int]) -> str:
    """The code after the underscore, for cells whose least x and y are 0."""
    columns: dict[Cell, int] = {}
    for x, y in zip(xs, ys, strict=True):
        place = y // _STRIP, x
        columns[place] = columns.get(place, 0) | 1 << y % _STRIP
    code = ""
    last_strip = next_x = 0
    for (strip, x), bits in sorted(columns.items()):
        if strip > last_strip:
            code += "z" * (strip - last_strip)
            last_strip, next_x = strip, 0
        whole, rest = divmod(x - next_x, _LONGEST_GAP)
        code += _GAPS[-1] * whole + _GAPS[rest] + _DIGITS[bits]
        next_x = x + 1
    return code
