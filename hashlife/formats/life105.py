"""Life 1.05, `.lif`: pictures in `.` and `*`, each placed by a `#P` line. We only read it."""

import re
from collections.abc import Iterator

from hashlife.formats.labels import Labels, read_coordinate
from hashlife.formats.runs import picture_runs, picture_tree
from hashlife.formats.text import Text
from hashlife.pattern.pattern import Pattern
from hashlife.tree.tree import Cell, Tree, union

_HASH_LINE = re.compile(rb"(?m)^[^\S\n]*+(#.*)")


def read(text: Text, labels: Labels) -> Pattern:
    for number, line in text.marked_lines(b"#"):
        if line.startswith("#R"):
            labels.note_rule(line[2:], number)
        elif not line.startswith("#N"):  # it means normal Life, and is not a name
            labels.note(line)
    labels.check_rule()
    return labels.pattern(union(_blocks(text)), (0, 0))


def _blocks(text: Text) -> Iterator[Tree]:
    x = y = 0
    for number, piece in text.pieces(share=1):
        for part in _HASH_LINE.split(piece):
            if part.startswith(b"#P") and part[2:].strip():
                x, y = _corner(text, number, part[2:].decode())
            elif not part.startswith(b"#") and (rows := part.split()):
                text.check_picture(number, part)
                yield picture_tree(picture_runs(b"\n".join(rows))).shift(x, y)
                y += len(rows)
            number += part.count(b"\n")


def _corner(text: Text, number: int, words: str) -> Cell:
    position = words.replace(",", " ").split()
    if len(position) != 2:
        raise text.error("expected two coordinates after #P", number)
    with text.blame(number):
        x, y = (read_coordinate(word, "a coordinate") for word in position)
    return x, y
