"""Life 1.06, `.lif`: the x and y of a live cell on each line."""

import re
from collections.abc import Iterator
from itertools import islice

from hashlife.base.integers import digits
from hashlife.base.progress import report_part_done
from hashlife.formats.comments import comment_lines, unwrapped
from hashlife.formats.labels import Labels, check_size, read_coordinate
from hashlife.formats.text import Text, shortened, without_comments
from hashlife.pattern.pattern import Pattern
from hashlife.tree.tree import Cell, Tree, union

# Lines whose numbers are short enough for NumPy and for `Tree.from_offsets`.
_SMALL_PAIRS = re.compile(rb"(?:\s*+-?[0-9]{1,17}+[ \t]++-?[0-9]{1,17}+[ \t]*+(?:\n|\Z))*+\s*+")
_CELLS_AT_ONCE = 1 << 12


def read(text: Text, labels: Labels) -> Pattern:
    for number, line in unwrapped(text.marked_lines(b"#")):
        if line.startswith("#R"):
            labels.note_rule(line[2:], number)
        elif line != "#N":  # alone, it means normal Life
            labels.note(line)
    labels.check_rule()
    return labels.pattern(union(_parts(text)), (0, 0))


def _parts(text: Text) -> Iterator[Tree]:
    from hashlife.base.arrays import np

    for number, piece in text.pieces(share=1):
        piece = without_comments(piece, b"#")
        if not _SMALL_PAIRS.fullmatch(piece):
            yield Tree.from_cells(list(_cells(text, number, piece.decode())))
        elif words := piece.split():
            cells = np.array(list(map(int, words)), np.int64).reshape(-1, 2)
            corner = cells.min(axis=0) & -1024  # on one grid, the parts merge without shifting
            yield Tree.from_offsets((cells - corner).astype(np.uint64)).shift(*corner.tolist())


def _cells(text: Text, first_number: int, lines: str) -> Iterator[Cell]:
    for number, line in enumerate(lines.split("\n"), first_number):
        if words := line.split():
            if len(words) != 2:
                raise text.error(f"expected two coordinates, found {shortened(line)}", number)
            with text.blame(number):
                x, y = (read_coordinate(word, "a coordinate") for word in words)
            yield x, y


def write(pattern: Pattern) -> Iterator[str]:
    box, population = pattern._tree.bounds, pattern.population
    longest = sum(
        max(len(digits(first)), len(digits(last))) + 1
        for first, last in ((box.x, box.right), (box.y, box.bottom))
    )
    check_size(population * longest, "Life 1.06")
    yield "#Life 1.06\n" + comment_lines(pattern, "#N", "#D")
    cells = pattern.cells()
    for done in range(0, population, _CELLS_AT_ONCE):
        report_part_done(done / population)
        yield "".join(f"{digits(x)} {digits(y)}\n" for x, y in islice(cells, _CELLS_AT_ONCE))
