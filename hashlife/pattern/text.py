"""A small pattern's cells as lines of text, for `str`."""

from hashlife.tree.tree import Tree

_MOST_COLUMNS, _MOST_ROWS = 80, 40
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"


def rows_of(tree: Tree, states: int) -> list[str]:
    """A line for each row of the tree's box, or no lines if they would not fit a terminal.

    Two states are `.` and `O`, as in a `.cells` file. More have the letters that RLE gives them.
    """
    left, top, width, height = tree.bounds
    if width > _MOST_COLUMNS or height > _MOST_ROWS:
        return []
    symbols = {(x, y): "O" if states == 2 else _symbol(state) for x, y, state in tree.items()}
    room = max(map(len, symbols.values()), default=1)
    if width * room > _MOST_COLUMNS:
        return []
    return [
        "".join(symbols.get((x, y), ".").rjust(room) for x in range(left, left + width))
        for y in range(top, top + height)
    ]


def _symbol(state: int) -> str:
    """A to X, and then pA to pX, qA and so on."""
    prefix, letter = divmod(state - 1, len(_LETTERS))
    return (chr(ord("o") + prefix) if prefix else "") + _LETTERS[letter]
