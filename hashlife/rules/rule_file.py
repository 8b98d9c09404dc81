"""Golly's `.rule` files: a name, a `@TABLE` or a `@TREE`, and perhaps `@COLORS`."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from hashlife.base.errors import LimitError, RuleError
from hashlife.base.limits import MAX_RULE_FILE_BYTES
from hashlife.rules.colors import BACKGROUND, RED, YELLOW, gradient
from hashlife.rules.definition import (
    CENTRE,
    NE,
    NW,
    SE,
    SW,
    DecisionTree,
    DefinitionError,
    E,
    N,
    S,
    TransitionTable,
    W,
)
from hashlife.rules.family import Color, Family, RuleText
from hashlife.rules.table import read_table, state_count

_RULE_LINE = re.compile(r"^[ \t]*@RULE[ \t]+(\S+).*", re.MULTILINE)
_TREE_CELLS = {"4": (N, W, E, S, CENTRE), "8": (NW, NE, SW, SE, N, W, E, S, CENTRE)}
_TREE_SETTINGS = ("num_states", "num_neighbors", "num_nodes")

# Before rule files, Golly kept each of these sections in a file of its own.
_SECTION_OF_SUFFIX = {".table": "@TABLE", ".tree": "@TREE"}
SUFFIXES = (".rule", *_SECTION_OF_SUFFIX)

Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class NamedRule(Family):
    """A rule that a table or a tree defines. `text` is its rule file, unless it is built in."""

    name: str
    definition: TransitionTable | DecisionTree
    states: int
    palette: tuple[Color, ...] | None = field(compare=False)
    text: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.name

    @property
    def is_for_circuits(self) -> bool:
        return True

    @cached_property
    def plain_table(self) -> int | None:
        plain = self.states == 2 and not self.fills_empty_space
        return self.definition.two_state_table() if plain else None

    @property
    def fills_empty_space(self) -> bool:
        return self.definition.fills_empty_space

    @property
    def colors(self) -> tuple[Color, ...] | None:
        return self.palette

    @property
    def source(self) -> str | None:
        return self.text


def open_rule_file(path: Path) -> RuleText:
    with path.open("rb") as file:
        data = file.read(MAX_RULE_FILE_BYTES + 1)
    if len(data) > MAX_RULE_FILE_BYTES:
        raise LimitError(f"{path} is past the limit of {MAX_RULE_FILE_BYTES >> 20} MB for a rule")
    text = data.decode("utf-8-sig", "replace")
    if section := _SECTION_OF_SUFFIX.get(path.suffix):
        return RuleText(f"{section}\n{text}", str(path), first_line=0)
    return RuleText(text, str(path))


def name_of(file: RuleText) -> str | None:
    match = _RULE_LINE.search(_with_plain_newlines(file.text))
    return file.name or (match[1] if match else None)


@lru_cache(maxsize=16)
def read_rule_file(file: RuleText, name: str) -> NamedRule:
    """The rule in the text, under that name. A fault is refused with its line and its cause."""
    text = _with_plain_newlines(file.text)
    sections = dict(reversed(list(_sections(text, file.first_line))))  # the first of each counts
    try:
        kinds = [kind for kind in sections if kind in ("@TABLE", "@TREE")]
        if not kinds:
            raise DefinitionError("there is no line that is just @TABLE or @TREE")
        kind = min(kinds, key=lambda kind: sections[kind][0])
        definition = (read_table if kind == "@TABLE" else _read_tree)(sections[kind][1:])
    except DefinitionError as error:
        line = f", line {error.args[1]}" if error.args[1:] else ""
        raise RuleError(f"{file.origin}{line}: {error.args[0]}") from None
    except LimitError as error:
        raise LimitError(f"{file.origin}: {error}") from None
    colors = _read_colors(sections.get("@COLORS", [])[1:], definition.states)
    body = _RULE_LINE.sub("", text, count=1).strip("\n")
    return NamedRule(name, definition, definition.states, colors, f"@RULE {name}\n{body}\n")


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _sections(text: str, first_line: int) -> Iterator[tuple[str, Lines]]:
    """Each `@` line, and the numbered lines from it to the next, without comments or blanks."""
    lines: Lines = []
    for number, written in enumerate(text.split("\n"), first_line):
        if line := written.partition("#")[0].strip():
            if line.startswith("@"):
                lines = []
                yield line, lines
            lines.append((number, line))


def _read_tree(lines: Lines) -> DecisionTree:
    settings: dict[str, str] = {}
    nodes: Lines = []
    for number, line in lines:
        key, equals, value = map(str.strip, line.partition("="))
        if not equals:
            nodes.append((number, line))
            continue
        try:
            _check_tree_setting(key, value)
        except DefinitionError as error:
            raise DefinitionError(error.args[0], number) from None
        settings[key] = value
    if len(settings) < len(_TREE_SETTINGS):
        raise DefinitionError(f"a tree starts with {', '.join(_TREE_SETTINGS)}")
    states, cells = int(settings["num_states"]), _TREE_CELLS[settings["num_neighbors"]]
    entries, levels = _read_nodes(nodes, states)
    if len(levels) != int(settings["num_nodes"]):
        cause = f"the tree has {len(levels)} nodes, but num_nodes is {settings['num_nodes']}"
        raise DefinitionError(cause, lines[-1][0])
    if levels[-1:] != [len(cells)]:
        raise DefinitionError(f"the last node is the root, of level {len(cells)}", lines[-1][0])
    return DecisionTree(states, cells, entries)


def _check_tree_setting(key: str, value: str) -> None:
    if key not in _TREE_SETTINGS:
        raise DefinitionError(f"expected one of {', '.join(_TREE_SETTINGS)}, not {key[:40]!r}")
    if key == "num_states":
        state_count(value)
    elif key == "num_neighbors" and value not in _TREE_CELLS:
        raise DefinitionError(f"num_neighbors is 4 or 8, not {value[:40]!r}")
    elif not re.fullmatch("[0-9]{1,9}", value):
        raise DefinitionError(f"{key} is a whole number, not {value[:40]!r}")


def _read_nodes(nodes: Lines, states: int) -> tuple[bytes, list[int]]:
    """The entries of all the nodes, and the level of each."""
    entries, levels = array("I"), list[int]()
    for number, line in nodes:
        words = line.split()
        if len(words) != states + 1 or not re.fullmatch(r"(?:[0-9]{1,9}+(?:\s+|$))++", line):
            raise DefinitionError(f"a node is a level and {states} numbers", number)
        level, *children = map(int, words)
        if level == 1 and max(children) >= states:
            raise DefinitionError(f"state {max(children)} is past the last, {states - 1}", number)
        if level != 1 and (
            max(children) >= len(levels) or {levels[child] for child in children} != {level - 1}
        ):
            raise DefinitionError("a node's entries are earlier nodes, one level down", number)
        entries.extend(children)
        levels.append(level)
    return entries.tobytes(), levels


def _read_colors(lines: Iterable[tuple[int, str]], states: int) -> tuple[Color, ...] | None:
    """Like Golly, it passes over a line that gives no colour."""
    colors, given = [BACKGROUND, *gradient(RED, YELLOW, states - 1)], False
    for _, line in lines:
        start = re.match(r"(?:[0-9]{1,3}\b[\s,]*)*", line)
        numbers = [int(word) % 256 for word in re.findall("[0-9]+", start[0] if start else "")]
        match numbers:
            case [red, green, blue, last_red, last_green, last_blue, *_]:
                last = last_red, last_green, last_blue
                colors[1:], given = gradient((red, green, blue), last, states - 1), True
            case [state, red, green, blue, *_] if state < states:
                colors[state], given = (red, green, blue), True
    return tuple(colors) if given or states > 2 else None
