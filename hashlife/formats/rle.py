"""Run-length encoding, `.rle`: `#` lines, a header, and runs of cells up to a `!`."""

import re
import warnings
from collections.abc import Iterator

from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated, digits
from hashlife.engine.tree import MAX_WORD_LEVEL, Cell, Tree
from hashlife.formats.labels import (
    Labels,
    check_size,
    label_lines,
    read_coordinate,
    read_integer,
)
from hashlife.formats.runs import Runs
from hashlife.formats.text import Text, joined, shortened, without_comments
from hashlife.pattern.pattern import Pattern

_LINE_LENGTH = 70

_HEADER_START = re.compile(rb"(?im)^[^\S\n]*+x[^\S\n]*+=")
_HEADER = re.compile(
    rb"\s*+x\s*+=\s*+[-+]?[0-9]++[\s,]*+y\s*+=\s*+(?P<height>[-+]?[0-9]++)[\s,]*+"
    rb"(?:rule\s*+=\s*+(?P<rule>\S*+))?(?P<rest>.*)",
    re.IGNORECASE,
)
_CORNER = re.compile(r"#[PR]\s*+([-+]?[0-9]++)[\s,]++([-+]?[0-9]++)")

_PLAIN = b"0123456789bo$"
_TWO_STATE_TAGS = b".BAOxyz"
_FROM_TWO_STATE = bytes.maketrans(_TWO_STATE_TAGS, b"bbooooo")
_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWX"  # the states from 1; a prefix adds a multiple of 24
_PREFIXES = b"pqrstuvwxy"
_FROM_MULTI_STATE = bytes.maketrans(b"." + _LETTERS, b"b" + b"ob" * 12)


def header_line(text: Text) -> int | None:
    """The number of the first line that starts `x =`."""
    for number, piece in text.pieces():
        if b"=" in piece and (match := _HEADER_START.search(piece)):
            return number + piece.count(b"\n", 0, match.start())
    return None


def is_bare_runs(text: Text) -> bool:
    """Whether the text is RLE without a header."""
    tagged = False
    for _, piece in text.pieces():
        items, bang, _ = without_comments(piece, b"#").partition(b"!")
        if items.translate(None, _PLAIN).strip():
            return False
        tagged = tagged or any(tag in items for tag in b"bo$")
        if bang:
            break
    return tagged


def read(text: Text, labels: Labels) -> Pattern:
    header = header_line(text)
    corner, height, start, first_items = (0, 0), 0, 0, b""
    for number, line, end in text.lines():
        if line.startswith("#"):
            corner = _read_hash_line(line, number, labels, corner)
        elif number == header:
            height, first_items = _read_header(" ".join(line.split()), number, labels)
            start = end
            break
        elif header is None:
            break
    labels.rule()  # a rule that we lack is the cause, rather than the tags that come with it
    body = _Body(text, labels)
    runs = Runs(joined(body.plain_items(start, first_items)), text, header or 1)
    rows = runs.y + bool(runs.x)
    if not body.closed and (rows < height or runs.ends_in_count):
        sign = f"has {abbreviated(rows)} of its {abbreviated(height)} rows"
        warnings.warn(
            f"{text.name} may be cut short: it has no closing '!', and "
            + (sign if rows < height else "ends in a count"),
            stacklevel=4,
        )
    return labels.pattern(runs.tree.shift(*corner))


def _read_hash_line(line: str, number: int, labels: Labels, corner: Cell) -> Cell:
    """Notes what the line says, and returns the top-left corner as it then stands."""
    position: list[str] | None = None
    if line[:6].upper() == "#CXRLE":
        for key, value in re.findall(r"(?i)(pos|gen)\s*+=\s*+((?:,\s*+(?![a-z])|\S)*+)", line):
            if key.lower() == "gen":
                labels.note_generation(value.rstrip(","), number)
            else:
                position = value.rstrip(",").split(",")
    elif match := _CORNER.fullmatch(line):
        position = list(match.groups())
    elif line[:2] in ("#r", "#R") and ("/" in line or not line[2:3].isalpha()):
        labels.note_rule(line[2:], number)
    else:
        labels.note(line)
    if position is None:
        return corner
    if len(position) != 2:
        raise labels.text.error("expected a position such as Pos=-7,12", number)
    with labels.text.blame(number):
        x, y = (read_coordinate(word.strip(), "the position") for word in position)
    return x, y


def _read_header(line: str, number: int, labels: Labels) -> tuple[int, bytes]:
    """Notes the rule, and returns the height that is claimed and any items that follow."""
    match = _HEADER.fullmatch(line.encode())
    if not match:
        raise labels.text.error(
            f"expected a header such as 'x = 3, y = 3, rule = B3/S23', found {shortened(line)}",
            number,
        )
    rule, rest = match["rule"], match["rest"]
    if rule:
        if not any(tag in rest for tag in b"o$!="):  # a rule typed with spaces, as in `B3 / S23`
            rule, rest = rule + rest, b""
        labels.note_rule(rule.rstrip(b", ").decode(), number)
    with labels.text.blame(number):
        return read_integer(match["height"].decode(), "the height"), rest


class _Body:
    """Turns the data into plain items, line for line. `closed` is whether it met the `!`."""

    def __init__(self, text: Text, labels: Labels) -> None:
        self._text, self._labels = text, labels
        self.closed = False

    def plain_items(self, start: int, first_items: bytes) -> Iterator[bytes]:
        convert = self._two_state if self._labels.state_count == 2 else self._multi_state
        for number, piece in self._text.pieces(start, lead=first_items):
            items, bang, _ = without_comments(piece, b"#").partition(b"!")
            yield convert(number, items)
            if bang:
                self.closed = True
                return

    def _two_state(self, number: int, items: bytes) -> bytes:
        self._text.check_characters(number, items, _PLAIN + _TWO_STATE_TAGS, "a count, b, o or $")
        return items.translate(_FROM_TWO_STATE)

    def _multi_state(self, number: int, items: bytes) -> bytes:
        allowed = _PLAIN + b"." + _LETTERS + _PREFIXES
        self._text.check_characters(number, items, allowed, "a count, a state's letter or $")
        doubtful = rb"[F-X]" if self._labels.state_count < len(_LETTERS) else rb"F"
        for match in re.finditer(rb"[p-y][A-X]?|" + doubtful, items):
            *prefix, letter = match[0]
            if match[0] == b"pA" and self._labels.state_count > len(_LETTERS) + 1:
                continue
            line = number + items.count(b"\n", 0, match.start())
            if letter in _PREFIXES:
                raise self._text.error(f"expected a letter from A to X after {chr(letter)}", line)
            high = sum(_PREFIXES.index(tag) + 1 for tag in prefix)
            self._labels.check_state(high * len(_LETTERS) + _LETTERS.index(letter) + 1, line)
        return items.translate(_FROM_MULTI_STATE, _PREFIXES)


def write(pattern: Pattern) -> Iterator[str]:
    box = pattern._tree.bounds
    tree = pattern._tree
    edges = tree ^ tree.shift(1, 0)  # where a run of live cells begins, or has just ended
    check_size(_most_bytes(edges.population, box), "RLE")
    if box.x or box.y or pattern.generation:
        generation = f" Gen={digits(pattern.generation)}" if pattern.generation else ""
        yield f"#CXRLE Pos={digits(box.x)},{digits(box.y)}{generation}\n"
    yield label_lines(pattern, "#N", "#C")
    yield f"x = {digits(box.width)}, y = {digits(box.height)}, rule = {pattern.rule}\n"
    if edges and edges.node.level <= MAX_WORD_LEVEL:
        yield edges.rle_lines(box.x, box.y)
    else:
        yield from _wrapped(_items(edges, box))


def _most_bytes(runs: int, box: Box) -> int:
    """A bound on the size of the items. Counts have the most digits when they are all equal."""
    if not runs:
        return 0
    rows = min(box.height, runs // 2)
    size = 0
    for count, total in (runs, rows * box.width), (rows, box.height):
        size += count * (2000 + 302 * (total // count).bit_length()) // 1000  # log10(2) < 0.302
    return size + size // 50  # and the line ends


def _items(edges: Tree, box: Box) -> Iterator[str]:
    """As `Tree.rle_lines`, for counts of any size."""
    x, y, alive = box.x, box.y, False
    for edge_x, edge_y in edges.cells():
        if edge_y > y:
            yield _item(edge_y - y, "$")
            x, y = box.x, edge_y
        if edge_x > x:
            yield _item(edge_x - x, "o" if alive else "b")
        x, alive = edge_x, not alive
    yield "!"


def _item(count: int, tag: str) -> str:
    return tag if count == 1 else digits(count) + tag


def _wrapped(items: Iterator[str]) -> Iterator[str]:
    line = ""
    for item in items:
        if line and len(line) + len(item) > _LINE_LENGTH:
            yield line + "\n"
            line = ""
        line += item
    yield line + "\n"
