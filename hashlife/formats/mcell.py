"""MCell, `.mcl`: `#` lines for the rule, the board and comments, and runs on `#L` lines.

We only read it, and do so as Golly does.
"""

import re

from hashlife.formats.metadata import Metadata, read_integer
from hashlife.formats.runs import STATE_TAGS, Runs, state_tag, tag_state
from hashlife.formats.text import Text, shortened
from hashlife.pattern.pattern import Pattern
from hashlife.tree.tree import Cell, Tree

# MCell's game "Rules table" gives a rule as a list of numbers. These two are known by their lists.
_LIFE_TABLE = "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"
_HISTORY_TABLE = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2"
# A longer list that starts as History's is a version of it with its states in another order.
_EXTENDED_HISTORY_STATES = {8: 4, 3: 5, 5: 3}

_KEYS_WITHOUT_EFFECT = "#C", "#N", "#O", "#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"
_ITEMS = b"0123456789$.ABCDEFGHIJKLMNOPQRSTUVWXabcdefghij"
_TO_RLE_PREFIXES = bytes.maketrans(b"abcdefghij", STATE_TAGS[-10:])


def read(text: Text, metadata: Metadata) -> Pattern:
    settings: dict[str, tuple[int, str]] = {}
    items, last_number = [], text.first_line
    for number, _, _, line in text.lines():
        key, words = re.split(r"\s", line + " ", maxsplit=1)
        key = key.upper()
        if key == "#L":
            # Line ends are kept, so that a fault in the runs is reported on its own line.
            items += [b"\n" * (number - last_number), _line_items(text, number, words)]
            last_number = number
        elif key in ("#GOLLY", "#RULE", "#GAME", "#BOARD", "#WRAP"):
            settings.setdefault("#RULE" if key == "#GOLLY" else key, (number, words.strip()))
        elif key.startswith("#D"):
            metadata.note_comment(line[2:])
        elif key not in _KEYS_WITHOUT_EFFECT and not key.startswith("#MCELL"):
            raise text.error(f"expected a line such as '#L 3A', found {shortened(line)}", number)
    renumbering = _note_rule(text, metadata, settings)
    lettered = _with_rule_states(b"".join(items), metadata, renumbering)
    tree = Runs(lettered, text.first_line, metadata, lettered=True).tree
    return metadata.pattern(tree, _corner(tree, metadata))


def _line_items(text: Text, number: int, words: str) -> bytes:
    """The runs of a `#L` line, spelt as in RLE. A count that ends the line counts nothing."""
    items = "".join(words.split()).encode()
    text.check_characters(number, items, _ITEMS, "a count, a state's letter, '.' or $")
    if re.search(rb"[a-j](?![A-X])", items):
        raise text.error("expected a letter from A to X after each of a to j", number)
    return items.rstrip(b"0123456789").translate(_TO_RLE_PREFIXES)


def _note_rule(
    text: Text, metadata: Metadata, settings: dict[str, tuple[int, str]]
) -> dict[int, int]:
    """Notes the rule with its board, and returns the states that it numbers differently."""
    number, rule = settings.get(
        "#RULE", (text.first_line, "B3/S23" if "#BOARD" in settings else "")
    )
    renumbering = _EXTENDED_HISTORY_STATES if rule.startswith(_HISTORY_TABLE + ",") else {}
    if rule == _HISTORY_TABLE or renumbering:
        rule = "LifeHistory"
    elif rule == _LIFE_TABLE:
        rule = "B3/S23"
    elif metadata.options.rule is None and re.fullmatch(r"[0-9,]{30,}", rule):
        raise text.error(
            "the rule is one of MCell's tables of numbers, of which only Life and LifeHistory are "
            "known; name the rule in a line such as '#GOLLY WireWorld' above it",
            number,
        )
    game_line, game = settings.get("#GAME", (number, ""))
    # The rules of these games can look like Larger than Life, but mean something else.
    if metadata.options.rule is None and re.match("1-?D", game) and "," in rule:
        raise text.error("MCell's one-dimensional games are not supported", game_line)
    if "#BOARD" in settings:
        board_line, board = settings["#BOARD"]
        size = re.fullmatch(r"([0-9]++)\s*+[xX]\s*+([0-9]++)", board)
        if not size:
            raise text.error(
                f"expected a board such as 80x60, found {shortened(board)}", board_line
            )
        wrap_line, wrap = settings.get("#WRAP", (board_line, "0"))
        with text.blame(wrap_line):
            rule += f":{'T' if read_integer(wrap, '#WRAP') else 'P'}{size[1]},{size[2]}"
    metadata.note_rule(rule, number)
    return renumbering


def _with_rule_states(items: bytes, metadata: Metadata, renumbering: dict[int, int]) -> bytes:
    """The items with each state renumbered, and any that the rule lacks made state 1."""
    tags, rule = {}, metadata.rule_of_cells
    for tag in sorted(set(re.findall(rb"[p-y]?[A-X]", items))):
        written = tag_state(tag.decode())
        state = renumbering.get(written, written)
        tags[tag] = state_tag(state if state < rule.states else 1).encode()
        if state >= rule.states:
            metadata.warn(f"{rule} has no state {state}, so those cells were given state 1")
    if all(old == new for old, new in tags.items()):
        return items
    return re.sub(rb"[p-y]?[A-X]", lambda tag: tags[tag[0]], items)


def _corner(tree: Tree, metadata: Metadata) -> Cell:
    """The cells are laid from the grid's corner, and then moved by half of the room left over."""
    grid = metadata.rule.grid
    if grid is None:
        return 0, 0
    spare_x, spare_y = grid.width + 1 - tree.bounds.width, grid.height + 1 - tree.bounds.height
    return grid.left + max(spare_x, 0) // 2, grid.top + max(spare_y, 0) // 2
