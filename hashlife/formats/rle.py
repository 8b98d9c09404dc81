"""Run-length encoding, `.rle`: `#` lines, a header, and runs of cells up to a `!`."""

import re
from collections.abc import Iterator

from hashlife.base.errors import FormatError
from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated, digits
from hashlife.formats.comments import comment_lines, unwrapped
from hashlife.formats.labels import Labels, check_size, read_coordinate
from hashlife.formats.rle_header import RULE_ALONE, Header, read_header
from hashlife.formats.runs import STATE_TAGS, Runs, state_tag
from hashlife.formats.text import SPACES, Text, joined, without_comments
from hashlife.pattern.pattern import Pattern
from hashlife.tree import codecs
from hashlife.tree.tree import Cell, Tree

_LINE_LENGTH = 70

_HEADER_START = re.compile(rb"(?im)^[^\S\n]*+x[^\S\n]*+=")
_CORNER = re.compile(r"#[PR]\s*+([-+]?[0-9]++)[\s,]++([-+]?[0-9]++)")

_PLAIN_ITEMS = b"0123456789bo$"
_OTHER_TWO_STATE_TAGS = b".BAOxyz"
_TO_PLAIN_TAGS = bytes.maketrans(_OTHER_TWO_STATE_TAGS, b"bbooooo")


def header_offset(text: Text) -> int | None:
    """The start of the first line that begins `x =`."""
    for number, piece in text.pieces():
        if b"=" in piece and (match := _HEADER_START.search(piece)):
            return text.line_offset(number + piece.count(b"\n", 0, match.start()))
    return None


def end_offset(text: Text, start: int) -> int:
    """Just past the `!` that closes the runs, or else the end of the text."""
    while (bang := text.data.find(b"!", start)) >= 0:
        line_start = text.data.rfind(b"\n", start, bang) + 1 or start
        line = text.data[line_start : min(bang, line_start + 200)].decode(errors="ignore")
        if not line.lstrip(SPACES).startswith("#"):
            return bang + 1
        start = text.line_end(bang)
    return len(text.data)


def is_bare_runs(text: Text) -> bool:
    """Whether the text is RLE without a header."""
    tagged = False
    for _, piece in text.pieces():
        items, bang, _ = without_comments(piece, b"#").partition(b"!")
        if items.translate(None, _PLAIN_ITEMS).strip():
            return False
        tagged = tagged or any(tag in items for tag in b"bo$")
        if bang:
            break
    return tagged


def read(text: Text, labels: Labels) -> Pattern:
    hash_lines, header, start = [], Header(), 0
    for number, line, end in text.lines():
        if line.startswith("#"):
            hash_lines.append((number, line))
            continue
        if rule := RULE_ALONE.fullmatch(line):
            labels.note_rule(rule[1], number)
            start = end
            continue
        if re.match(r"(?ai:x|rule)\s*+=", line):
            with text.blame(number):
                header, start = read_header(line), end
        break
    corner = None
    for hash_number, line in unwrapped(hash_lines):
        corner = _read_hash_line(line, hash_number, labels) or corner
    if header.rule:
        labels.note_rule(header.rule, text.line_number(start))
    tree = _within_grid_size(_read_runs(text, start, header, labels), labels)
    return labels.pattern(tree, corner or labels.default_corner(header.width, header.height))


def _read_runs(text: Text, start: int, header: Header, labels: Labels) -> Tree:
    body = _Body(text, labels)
    if not header.runs:
        # Most files need no tidying, and the core reads them where they lie, up to the `!`.
        states = labels.states if body.lettered else None
        tree, _, _, stop = codecs.read_rle(text.data, start, len(text.data), states)
        if text.data.startswith(b"!", stop):
            return tree
    items = joined(body.items(start, header.runs.encode()))
    runs = Runs(items, text.line_number(start), labels, lettered=body.lettered)
    rows = runs.y + bool(runs.x)
    if not body.closed and (rows < header.height or runs.ends_in_count):
        sign = f"has {abbreviated(rows)} of its {abbreviated(header.height)} rows"
        labels.warnings.append(
            f"{text.name} may be cut short: it has no closing '!', and "
            + (sign if rows < header.height else "ends in a count")
        )
    return runs.tree


def _read_hash_line(line: str, number: int, labels: Labels) -> Cell | None:
    """Notes what the line says, and returns the top-left corner if it gives that."""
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
        return None
    if len(position) != 2:
        raise labels.text.error("expected a position such as Pos=-7,12", number)
    with labels.text.blame(number):
        x, y = (read_coordinate(word.strip(), "the position") for word in position)
    return x, y


def _within_grid_size(tree: Tree, labels: Labels) -> Tree:
    """As in Golly, a pattern keeps no more columns and rows than its bounded grid has."""
    if labels.rule.bounds is None:
        return tree
    width, height = labels.rule.bounds
    kept = tree.crop(Box(0, 0, width or tree.bounds.right, height or tree.bounds.bottom))
    if dropped := tree.population - kept.population:
        labels.warnings.append(
            f"{labels.text.name} is larger than the grid of {labels.rule}, so "
            f"{abbreviated(dropped)} of its cells were dropped"
        )
    return kept


class _Body:
    """The runs of a file, line for line, as `Runs` takes them. `closed` is whether a `!` ends them.

    They are `lettered` if A, B, C and so on are states. Under two states, B is a dead cell.
    """

    def __init__(self, text: Text, labels: Labels) -> None:
        self._text = text
        self.lettered = labels.states > 2 or not labels.own_rule or labels.own_rule.states > 2
        self.closed = False

    def items(self, start: int, first_items: bytes) -> Iterator[bytes]:
        check = self._text.check_characters
        for number, piece in self._text.pieces(start, lead=first_items):
            items, bang, _ = without_comments(piece, b"#").partition(b"!")
            if self.lettered:
                check(number, items, _PLAIN_ITEMS + STATE_TAGS, "a count, a state's letter or $")
                yield items
            else:
                check(number, items, _PLAIN_ITEMS + _OTHER_TWO_STATE_TAGS, "a count, b, o or $")
                yield items.translate(_TO_PLAIN_TAGS)
            if bang:
                self.closed = True
                return


def write(pattern: Pattern, rule_file: str | None) -> Iterator[str]:
    rule, box = pattern.rule, pattern._tree.bounds
    width, height = rule.bounds or (None, None)
    if box.width > (width or box.width) or box.height > (height or box.height):
        raise FormatError(
            f"the pattern is larger than the grid of {rule}, and RLE would reopen without the "
            "cells that don't fit; crop it, or use macrocell (.mc)"
        )
    edges = codecs.run_edges(pattern._tree)
    check_size(_most_bytes(edges.population, box, len(state_tag(rule.states - 1))), "RLE")
    if box.x or box.y or pattern.generation or rule.bounds:
        generation = f" Gen={digits(pattern.generation)}" if pattern.generation else ""
        yield f"#CXRLE Pos={digits(box.x)},{digits(box.y)}{generation}\n"
    yield comment_lines(pattern, "#N", "#C")
    yield f"x = {digits(box.width)}, y = {digits(box.height)}, rule = {rule}\n"
    if edges and codecs.fits_machine_words(edges):
        yield codecs.write_rle(edges, box.x, box.y)
    else:
        yield from _wrapped(_items(edges, box, lettered=rule.states > 2))
    if rule_file:
        yield rule_file.rstrip() + "\n"


def _most_bytes(runs: int, box: Box, tag_length: int) -> int:
    """A bound on the size of the items. Counts have the most digits when they are all equal."""
    if not runs:
        return 0
    rows = min(box.height, runs // 2)
    size = runs * (tag_length - 1)
    for count, total in (runs, rows * box.width), (rows, box.height):
        size += count * (2000 + 302 * (total // count).bit_length()) // 1000  # log10(2) < 0.302
    return size + size // 50  # and the line ends


def _items(edges: Tree, box: Box, lettered: bool) -> Iterator[str]:
    """As `codecs.write_rle`, for counts of any size."""
    x, y, state = box.x, box.y, 0
    for edge_x, edge_y, change in edges.items():
        if edge_y > y:
            yield _item(edge_y - y, "$")
            x, y = box.x, edge_y
        if edge_x > x:
            yield _item(edge_x - x, state_tag(state) if lettered else "bo"[state])
        x, state = edge_x, state ^ change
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
