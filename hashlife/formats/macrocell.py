"""Macrocell, `.mc`: the tree itself, a node to a line, so a file costs only the distinct nodes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from hashlife.base.geometry import Box
from hashlife.base.integers import digits, too_large
from hashlife.base.text import printable
from hashlife.formats.comments import comment_lines, marked_lines, unwrapped
from hashlife.formats.metadata import Metadata
from hashlife.formats.text import Text
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import RuleText
from hashlife.tree import codecs
from hashlife.tree.tree import Tree, level_for

_DRAWN_LEVEL = 3  # under two states, a square of 8x8 cells is drawn in `.`, `*` and `$`
_FIRST_NODE = re.compile(rb"(?m)^[^\S\n]*+([.*$]|[0-9])")
# The format has no end mark, and the first lines of a file can be a whole, smaller, tree. So our
# heading gives the level of the root, which is the last line. Other programs skip the heading.
_STATED_LEVEL = re.compile(rb"\s*+\[M2\] \(hashlife, level ([0-9]{1,9})\)")
# The format has no place for a rule file, so we put its lines after this mark, which Golly skips.
_RULE_FILE_MARK = "#@"
_RULE_FILE = rb"\n(?P<indent>[ \t]*+)#@ @RULE.*+(?:\s*+#@.*+)*+"
_CAUSES = {
    "syntax": "expected a leaf such as '.*$..*$***$' or a node such as '4 1 0 0 2'",
    "leaf": "a leaf is larger than 8x8",
    "state": "a cell's state is above 255",
    "forward reference": "a node refers to a child that is not defined above it",
    "child level": "a node's child is not one level below it",
    "unreachable": "the file is cut short, or holds several patterns: "
    "some nodes are unreachable from the last",
}


def read(text: Text, metadata: Metadata) -> Pattern:
    _read_hash_lines(text, metadata)
    tree, level, states_found = _read_nodes(text, metadata.rule_of_cells.states)
    _check_is_whole(text, level)
    for state in states_found:
        metadata.check_state(state)
    root = _root_frame(max(level, 1))
    return metadata.pattern(tree, (root.x, root.y))


def _check_is_whole(text: Text, level: int) -> None:
    if level == _DRAWN_LEVEL and text.data.endswith((b".", b"*")):
        cause = " in the middle of a leaf"
    elif (stated := _STATED_LEVEL.match(text.data)) and level < int(stated[1]):
        cause = f": it ends before the node of level {int(stated[1])} that its first line promises"
    else:
        return
    raise text.error(f"the file is cut short{cause}", text.line_number(len(text.data.rstrip())))


def _read_nodes(text: Text, states: int) -> tuple[Tree, int, list[int]]:
    first_node = _FIRST_NODE.search(text.data)
    is_drawn = first_node and not first_node[1].isdigit()
    try:
        return codecs.read_macrocell(text.data, 2 if is_drawn else states)
    except codecs.MacrocellError as error:
        cause, offset = error.args
        if cause == "level":
            with text.blame(text.line_number(offset)):
                raise too_large("a node's level") from None
        raise text.error(_CAUSES[cause], text.line_number(offset)) from None


def _read_hash_lines(text: Text, metadata: Metadata) -> None:
    if b"@" in text.data and (found := re.search(_RULE_FILE, text.data)):
        metadata.rule_files.append(_unmarked_rule_file(text, found))
        blank_lines = b"\n" * found[0].count(b"\n")
        text = replace(text, data=text.data.replace(found[0], blank_lines, 1))
    for line in unwrapped(text.marked_lines("#")):
        if line.text.startswith("#R"):
            metadata.note_rule(line.text[2:], line.number)
        elif line.text.startswith("#G"):
            metadata.note_generation(line.text[2:], line.number)
        elif line.text.startswith("#FRAMES"):
            raise text.error("this is a timeline, which holds several patterns", line.number)
        else:
            metadata.note(line)


def _unmarked_rule_file(text: Text, found: re.Match[bytes]) -> RuleText:
    """It may have millions of lines, so the marks come off them all at once."""
    mark = f"\n{found['indent'].decode()}{_RULE_FILE_MARK}"
    source = found[0].decode().replace(f"\\{mark}+", "").replace(f"{mark} ", mark)
    first_line = text.line_number(found.start()) + 1
    return RuleText(source.replace(mark, "\n")[1:] + "\n", printable(text.name), first_line)


def write(pattern: Pattern, rule_file: str | None) -> Iterator[str]:
    rule, root = pattern.rule, _root_around(pattern._tree)
    level = f", level {root.width.bit_length() - 1}" if pattern else ""
    yield f"[M2] (hashlife{level})\n#R {rule}\n"
    if pattern.generation:
        yield f"#G {digits(pattern.generation)}\n"
    yield comment_lines(pattern, "#N", "#C")
    if rule_file:
        yield marked_lines(rule_file.rstrip(), _RULE_FILE_MARK)
    # Golly's algorithms for rule files read no drawn leaves, even under two states.
    drawn = rule.states == 2 and not rule.source
    yield from codecs.write_macrocell(pattern._tree, root, drawn=drawn)


def _root_frame(level: int) -> Box:
    """Where the format puts a root: its south-east quarter starts at (0, 1)."""
    half = 1 << (level - 1)
    return Box(-half, 1 - half, 2 * half, 2 * half)


def _root_around(tree: Tree) -> Box:
    """A root that holds the cells. The tree's own is kept if it can be, which costs nothing."""
    if tree.frame == _root_frame(tree.level):
        return tree.frame
    box = tree.bounds
    return _root_frame(level_for(2 * max(-box.x, 1 - box.y, box.right, box.bottom - 1)))
