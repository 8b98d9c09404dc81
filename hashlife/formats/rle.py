"""Run-length encoding, `.rle`: `#` lines, a header, and runs of cells up to a `!`."""

import re
from collections.abc import Iterator

from hashlife.base.errors import FormatError
from hashlife.base.geometry import Box
from hashlife.base.integers import abbreviated, digits
from hashlife.formats.comments import comment_lines, unwrapped
from hashlife.formats.metadata import Metadata, check_size
from hashlife.formats.prose import RULE_LINE
from hashlife.formats.rle_header import read_header
from hashlife.formats.runs import STATE_TAGS, Runs, state_tag
from hashlife.formats.text import Line, Text, joined, without_comments
from hashlife.pattern.pattern import Pattern
from hashlife.tree import codecs
from hashlife.tree.tree import Tree

_LINE_LENGTH = 70

_OTHER_TWO_STATE_TAGS = b".BAOxyz"
_TO_PLAIN_TAGS = bytes.maketrans(_OTHER_TWO_STATE_TAGS, b"bbooooo")


def read(text: Text, metadata: Metadata, start: int) -> Pattern:
    """The header or the runs begin at the offset `start`. Only `#` lines are read above that."""
    for line in unwrapped(text.marked_lines("#")):
        is_above_header = line.start < start and text.data[start] in b"xX"
        _read_hash_line(line, metadata, is_above_header)
    width = height = 0
    for line in (line for line in text.lines(start) if line.text[0] != "#"):
        if not re.match(r"[xX]\s*+=", line.text):  # as in Golly, there may be several headers
            break
        with text.blame(line.number):
            width, height, runs = read_header(line, metadata)
        start = runs.start
        if runs.text:
            break
    tree = _within_grid_size(_read_runs(text, start, height, metadata), metadata)
    return metadata.pattern(tree, metadata.corner or metadata.default_corner(width, height))


def _read_hash_line(line: Line, metadata: Metadata, is_above_header: bool) -> None:
    if line.text[:6].upper() == "#CXRLE":
        metadata.note_extended_header(line)
    elif re.match(r"#P\s|#[PR]\s*+[-+]?[0-9]++[\s,]++[-+0-9]", line.text):
        metadata.note_corner(line.text[2:], line.number)
    elif re.match(r"#[rR](?:[^a-zA-Z]|.*/)", line.text):
        metadata.note_rule(line.text[2:], line.number)
    elif is_above_header and re.fullmatch(r"#[^CcDNO\s]\S*+\s*+\d*+", line.text):
        metadata.note_mentions(line)  # a divider or a date, which can't be cells there
    else:
        metadata.note(line)
        if RULE_LINE.match(line.text[2:].lstrip()):  # a comment such as `#C Rule: HighLife`
            metadata.note_mentions(line)


def _read_runs(text: Text, start: int, height: int, metadata: Metadata) -> Tree:
    lettered = _has_letters_for_states(text, start, metadata)
    # Most files need no tidying, and the core reads them where they lie, up to the `!`.
    states = metadata.rule_of_cells.states if lettered else None
    tree, _, _, stop = codecs.read_rle(text.data, start, len(text.data), states)
    if text.data.startswith(b"!", stop):
        return tree
    items = joined(_tidied(text, start, lettered)).rstrip()
    runs = Runs(items.removesuffix(b"!"), text.line_number(start), metadata, lettered=lettered)
    rows = runs.y + bool(runs.x)
    if not items.endswith(b"!") and (rows < height or runs.ends_in_count):
        sign = f"has {abbreviated(rows)} of its {abbreviated(height)} rows"
        sign = sign if rows < height else "ends in a count"
        metadata.warn(f"the file may be cut short: it has no closing '!', and {sign}")
    return runs.tree


def _has_letters_for_states(text: Text, start: int, metadata: Metadata) -> bool:
    """Whether A, B, C and so on are states. Under two states, B is a capital `b`: a dead cell."""
    if metadata.rule_of_cells.states > 2 or not metadata.own_rule or metadata.own_rule.states > 2:
        return True
    # With no rule, `.A$2.B!` is far more likely to have lost its header than to be Life.
    has_a, has_b, has_dot = (text.data.find(tag, start) >= 0 for tag in b"AB.")
    return not metadata.has_rule and has_b and (has_a or has_dot)


def _tidied(text: Text, start: int, lettered: bool) -> Iterator[bytes]:
    """The runs as `Runs` takes them, line for line, with any closing `!`."""
    tags, expected = (
        (STATE_TAGS, "a state's letter") if lettered else (_OTHER_TWO_STATE_TAGS, "b, o")
    )
    for number, piece in text.pieces(start):
        items = without_comments(piece, b"#")
        text.check_characters(number, items, b"0123456789bo$!" + tags, f"a count, {expected} or $")
        yield items if lettered else items.translate(_TO_PLAIN_TAGS)


def _within_grid_size(tree: Tree, metadata: Metadata) -> Tree:
    """As in Golly, a pattern keeps no more columns and rows than its bounded grid has."""
    if metadata.rule.bounds is None:
        return tree
    width, height = metadata.rule.bounds
    kept = tree.crop(Box(0, 0, width or tree.bounds.right, height or tree.bounds.bottom))
    if dropped := tree.population - kept.population:
        metadata.warn(
            f"the pattern is larger than the grid of {metadata.rule}, so "
            f"{abbreviated(dropped)} of its cells were dropped"
        )
    return kept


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
        yield from codecs.write_rle(edges, box.x, box.y)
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
