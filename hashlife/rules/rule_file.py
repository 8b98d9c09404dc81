"""Golly's `.rule` files: a name, a `@TABLE` or a `@TREE`, and perhaps `@COLORS` and `@NAMES`."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from hashlife.base.errors import LimitError, RuleError
from hashlife.base.limits import MAX_RULE_FILE_BYTES
from hashlife.base.text import printable
from hashlife.rules.colors import BACKGROUND, RED, YELLOW, gradient
from hashlife.rules.definition import DecisionTree, DefinitionError, TransitionTable, cells_named
from hashlife.rules.family import Color, Family, RuleText, fact
from hashlife.rules.table import read_table, state_count

# A file may be mostly prose. Regular expressions pass over that without making a string per line.
_RULE_LINE = re.compile(r"(?<![^\r\n])[ \t]*+@RULE[ \t]+(\S+)[^\r\n]*")
_SECTION_LINE = r"(?m)^[^\S\n]*+@({})[^\S\n]*+(?:#.*)?$"
_CODE = re.compile(r"^[^\S\n]*+([^#\n]+)", re.MULTILINE)  # a line, up to its comment
_NUMBERS = re.compile(r"^[^\S\n]*+((?:[0-9]{1,3}\b(?:[^\S\n]|,)*+){4,6})", re.MULTILINE)
_STATE_NAME = re.compile(r"^[ \t]*+([0-9]{1,3})[ \t]++([^#\n]{1,80})", re.MULTILINE)

_TREE_CELLS = {"4": cells_named("N W E S C"), "8": cells_named("NW NE SW SE N W E S C")}
_TREE_SETTINGS = ("num_states", "num_neighbors", "num_nodes")

# Before rule files, Golly kept each of these sections in a file of its own.
_SECTION_OF_SUFFIX = {".table": "@TABLE", ".tree": "@TREE"}
SUFFIXES = (".rule", *_SECTION_OF_SUFFIX)


@dataclass(frozen=True)
class NamedRule(Family):
    """A rule that a table or a tree defines. `source` is its rule file, unless it is built in."""

    name: str
    definition: TransitionTable | DecisionTree
    states: int
    colors: tuple[Color, ...] | None = field(compare=False)
    source: str | None = field(default=None, compare=False)
    is_for_circuits = True

    def __str__(self) -> str:
        return self.name

    @fact
    def plain_table(self) -> int | None:
        plain = self.states == 2 and not self.fills_empty_space
        return self.definition.two_state_table() if plain else None

    @fact
    def fills_empty_space(self) -> bool:
        return self.definition.fills_empty_space

    @fact
    def state_names(self) -> tuple[str | None, ...]:
        text = self.source or ""
        lines = _STATE_NAME.finditer(text, *_section(text, "NAMES")[1:])
        names = {int(line[1]): printable(line[2].rstrip()) for line in lines}
        return tuple(map(names.get, range(self.states)))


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
    return file.name or (match[1] if (match := _RULE_LINE.search(file.text)) else None)


@lru_cache(maxsize=16)
def read_rule_file(file: RuleText, name: str) -> NamedRule:
    """The rule in the text, under that name. A fault is refused with its line and its cause."""
    text, origin = file.text.replace("\r\n", "\n").replace("\r", "\n"), printable(file.origin)
    kind, start, end = _section(text, "TABLE|TREE")
    if not kind:
        raise RuleError(f"{origin}: there is no line that is just @TABLE or @TREE")

    def lines() -> Iterator[str]:
        nonlocal start  # it follows the reader, so that an error can name its line
        for match in _CODE.finditer(text, start, end):
            start = match.start()
            yield match[1].rstrip()

    try:
        definition = read_table(lines()) if kind == "TABLE" else _read_tree(lines())
    except DefinitionError as error:
        line = file.first_line + text.count("\n", 0, start)
        raise RuleError(f"{origin}, line {line}: {error}") from None
    except LimitError as error:
        raise LimitError(f"{origin}: {error}") from None
    colors = _read_colors(text, definition.states)
    # The name goes into reports and messages, where an escape sequence would control the terminal.
    name, body = printable(name), _RULE_LINE.sub("", text, count=1).strip("\n")
    return NamedRule(name, definition, definition.states, colors, f"@RULE {name}\n{body}\n")


def _section(text: str, kinds: str) -> tuple[str | None, int, int]:
    """The first section of some kinds, such as `TABLE|TREE`: its kind, and its lines' span."""
    if not (heading := re.search(_SECTION_LINE.format(kinds), text)):
        return None, 0, 0
    following = re.compile(_SECTION_LINE.format(".*+")).search(text, heading.end())
    return heading[1], heading.end(), following.start() if following else len(text)


def _read_tree(lines: Iterable[str]) -> DecisionTree:
    settings: dict[str, str] = {}
    entries, levels = array("I"), list[int]()
    for line in lines:
        key, equals, value = map(str.strip, line.partition("="))
        if equals and not levels:
            settings[key] = _checked_setting(key, value)
        elif len(settings) == len(_TREE_SETTINGS):
            level, *children = _read_node(line, int(settings["num_states"]), levels)
            entries.extend(children)
            levels.append(level)
        else:
            break
    if not levels:
        raise DefinitionError(f"a tree has {', '.join(_TREE_SETTINGS)}, and then its nodes")
    cells = _TREE_CELLS[settings["num_neighbors"]]
    if len(levels) != (promised := int(settings["num_nodes"])):
        raise DefinitionError(f"the tree has {len(levels)} nodes, but num_nodes is {promised}")
    if levels[-1] != len(cells):
        raise DefinitionError(f"the last node is the root, of level {len(cells)}")
    return DecisionTree(int(settings["num_states"]), cells, bytes(entries))


def _checked_setting(key: str, value: str) -> str:
    if key not in _TREE_SETTINGS:
        raise DefinitionError(f"expected one of {', '.join(_TREE_SETTINGS)}, not {key[:40]!r}")
    if key == "num_states":
        state_count(value)
    elif key == "num_neighbors" and value not in _TREE_CELLS:
        raise DefinitionError(f"num_neighbors is 4 or 8, not {value[:40]!r}")
    elif not re.fullmatch("[0-9]{1,9}", value):
        raise DefinitionError(f"{key} is a whole number, not {value[:40]!r}")
    return value


def _read_node(line: str, states: int, levels: list[int]) -> list[int]:
    """A node's level and its entries. `levels` are those of the nodes before it."""
    if not re.fullmatch(rf"(?:[0-9]{{1,9}}+(?:\s+|$)){{{states + 1}}}", line):
        raise DefinitionError(f"a node is a level and {states} numbers")
    level, *children = map(int, line.split())
    if level == 1 and max(children) >= states:
        raise DefinitionError(f"state {max(children)} is past the last, {states - 1}")
    if level != 1 and any(child >= len(levels) or levels[child] != level - 1 for child in children):
        raise DefinitionError("a node's entries are earlier nodes, one level down")
    return [level, *children]


def _read_colors(text: str, states: int) -> tuple[Color, ...] | None:
    """Like Golly, it passes over a line that gives no colour."""
    colors, given = [BACKGROUND, *gradient(RED, YELLOW, states - 1)], False
    for line in _NUMBERS.finditer(text, *_section(text, "COLORS")[1:]):
        match [int(word) % 256 for word in re.findall("[0-9]+", line[1])]:
            case [red, green, blue, last_red, last_green, last_blue]:
                last = last_red, last_green, last_blue
                colors[1:], given = gradient((red, green, blue), last, states - 1), True
            case [state, red, green, blue, *_] if state < states:
                colors[state], given = (red, green, blue), True
    return tuple(colors) if given or states > 2 else None
