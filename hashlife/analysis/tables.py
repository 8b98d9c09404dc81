"""How results are shown: tables as text and as HTML, and counts in words."""

import html
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from hashlife.base.integers import abbreviated, digits

_RIGHT_ALIGNED = {"count", "period", "share", "lifespan", "seed"}
_MAX_CELL_LENGTH = 48  # an apgcode can run to pages


class Table(NamedTuple):
    caption: str
    heads: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def text(self) -> str:
        if not self.rows:
            return self.caption
        rows = [self.heads, *([shortened(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        aligners = [str.rjust if head in _RIGHT_ALIGNED else str.ljust for head in self.heads]
        lines = (
            "  ".join(
                align(cell, width) for cell, align, width in zip(row, aligners, widths, strict=True)
            )
            for row in rows
        )
        return "\n".join([self.caption, *map(str.rstrip, lines)])

    def html(self) -> str:
        def line(tag: str, row: Sequence[str]) -> str:
            cells = (
                f'<{tag} style="text-align: {"right" if head in _RIGHT_ALIGNED else "left"}">'
                f"{html.escape(shortened(cell))}</{tag}>"
                for head, cell in zip(self.heads, row, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        caption = f"<p>{html.escape(self.caption)}</p>"
        if not self.rows:
            return caption
        body = "".join(line("td", row) for row in self.rows)
        return (
            f"{caption}<table><thead>{line('th', self.heads)}</thead><tbody>{body}</tbody></table>"
        )


def shortened(cell: str) -> str:
    """The text, or the start of it if it is a long apgcode."""
    is_long_word = len(cell) > _MAX_CELL_LENGTH and " " not in cell and "_" in cell
    return cell[: _MAX_CELL_LENGTH - 3] + "..." if is_long_word else cell


def exact_repr(result: Any) -> str:
    """A dataclass's usual repr, which Python itself refuses for integers past 4,300 digits."""
    values = ((field.name, getattr(result, field.name)) for field in fields(result))
    items = (f"{name}={digits(v) if type(v) is int else repr(v)}" for name, v in values)
    return f"{type(result).__name__}({', '.join(items)})"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "cell"), counted(2000, "cell")
    ('1 cell', '2,000 cells')
    """
    return f"{abbreviated(count)} {noun}{'' if count == 1 else 's'}"
