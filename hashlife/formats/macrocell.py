"""Macrocell, `.mc`: the tree itself, a node to a line, so a file costs only the distinct nodes."""

from collections.abc import Iterator

from hashlife.base.geometry import Box
from hashlife.base.integers import digits, too_large
from hashlife.engine.tree import MacrocellError, Tree, level_for
from hashlife.formats.labels import Labels, label_lines
from hashlife.formats.text import Text
from hashlife.pattern.pattern import Pattern

_DRAWN_LEVEL = 3
_CAUSES = {
    "syntax": "expected a leaf such as '.*$..*$***$' or a node such as '4 1 0 0 2'",
    "leaf": "a leaf is larger than 8x8",
    "state": "a cell's state is above 255",
    "forward reference": "a node refers to a child that is not defined above it",
    "child level": "a node's child is not one level below it",
    "unreachable": "the file is cut short, or holds several patterns: "
    "some nodes are unreachable from the last",
}


def read(text: Text, labels: Labels) -> Pattern:
    for number, line in text.marked_lines(b"#"):
        if line.startswith("#R"):
            labels.note_rule(line[2:], number)
        elif line.startswith("#G"):
            labels.note_generation(line[2:], number)
        elif line.startswith("#FRAMES"):
            raise text.error("this is a timeline, which holds several patterns", number)
        else:
            labels.note(line)
    labels.rule()  # refused before the long part
    lines = text.whole()
    try:
        tree, level, states = Tree.from_macrocell_lines(lines)
    except MacrocellError as error:
        cause, offset = error.args
        number = lines.count(b"\n", 0, offset) + 1
        if cause == "level":
            with text.blame(number):
                raise too_large("a node's level") from None
        raise text.error(_CAUSES[cause], number) from None
    if level == _DRAWN_LEVEL and lines.endswith((b".", b"*")):
        raise text.error("the file is cut short in the middle of a leaf", lines.count(b"\n") + 1)
    for state in states:
        labels.check_state(state)
    root = _root_frame(max(level, 1))
    return labels.pattern(tree.shift(root.x, root.y))


def write(pattern: Pattern) -> Iterator[str]:
    yield f"[M2] (hashlife)\n#R {pattern.rule}\n"
    if pattern.generation:
        yield f"#G {digits(pattern.generation)}\n"
    yield label_lines(pattern, "#N", "#C")
    yield _as_root(pattern._tree).macrocell_lines()


def _root_frame(level: int) -> Box:
    """Where the format puts a root: its south-east quarter starts at (0, 1)."""
    half = 1 << (level - 1)
    return Box(-half, 1 - half, 2 * half, 2 * half)


def _as_root(tree: Tree) -> Tree:
    if tree.frame == _root_frame(tree.node.level) or (box := tree.box) is None:
        return tree
    level = level_for(2 * max(-box.x, 1 - box.y, box.right, box.bottom - 1))
    x, y, _, _ = _root_frame(level)
    return Tree(tree.window(x, y, level), x, y)
