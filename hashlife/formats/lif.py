"""The two formats of `.lif` files.

Life 1.05 has pictures in `.` and `*`, each placed by a `#P` line; we only read it. Life 1.06 has
the x and y of a live cell on each line.
"""

import re
from collections.abc import Iterator
from itertools import islice

from hashlife.base.integers import digits
from hashlife.base.progress import report_part_done
from hashlife.formats.comments import comment_lines, unwrapped
from hashlife.formats.metadata import Metadata, check_size, read_cell
from hashlife.formats.plaintext import PICTURE_TO_RUNS, check_rows
from hashlife.formats.text import Text, without_comments
from hashlife.pattern.pattern import Pattern
from hashlife.tree import codecs
from hashlife.tree.tree import Cell, Tree, union

# Lines whose numbers are short enough for NumPy and for `Tree.from_offsets`.
_SMALL_PAIRS = re.compile(rb"(?:\s*+-?[0-9]{1,17}+[ \t]++-?[0-9]{1,17}+[ \t]*+(?:\n|\Z))*+\s*+")
_CELLS_AT_ONCE = 1 << 12


def read_105(text: Text, metadata: Metadata) -> Pattern:
    _read_hash_lines(text, metadata, skipping="#[NP].*")  # `#N` means normal Life, not a name
    return metadata.pattern(union(_blocks(text)), (0, 0))


def read_106(text: Text, metadata: Metadata) -> Pattern:
    _read_hash_lines(text, metadata, skipping="#N")
    return metadata.pattern(union(_parts(text)), (0, 0))


def _read_hash_lines(text: Text, metadata: Metadata, skipping: str) -> None:
    for line in unwrapped(text.marked_lines("#")):
        if line.text.startswith("#R"):
            metadata.note_rule(line.text[2:], line.number)
        elif not re.fullmatch(skipping, line.text):
            metadata.note(line)


def _blocks(text: Text) -> Iterator[Tree]:
    x = y = 0
    for number, piece in text.pieces(share=1):
        for part in re.split(rb"(?m)^[^\S\n]*+(#.*)", piece):
            if part.startswith(b"#P") and part[2:].strip():
                with text.blame(number):
                    x, y = read_cell(part[2:].decode().replace(",", " "))
            elif not part.startswith(b"#") and (rows := part.split()):
                check_rows(text, number, part)
                items = b"$".join(rows).translate(PICTURE_TO_RUNS)
                yield codecs.read_rle(items, 0, len(items), None)[0].shift(x, y)
                y += len(rows)
            number += part.count(b"\n")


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
        if line.strip():
            with text.blame(number):
                yield read_cell(line)


def write_106(pattern: Pattern) -> Iterator[str]:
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
