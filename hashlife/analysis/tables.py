"""How results are shown: tables as text and as HTML, and counts in words."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, TypeVar, dataclass_transform

from hashlife.base.integers import abbreviated, digits
from hashlife.base.text import printable

Result = TypeVar("Result")

_NUMBER = re.compile(r"[-~<]*[0-9][-0-9,./%^x ]*|")  # or a blank
_LONGEST_APGCODE = 48  # characters shown; a code can run to pages


class Table(NamedTuple):
    """Rows of text under a caption and column heads, either of which may be left empty.

    A column of numbers is aligned to the right. Cells may hold a user's text.

    >>> print(Table("", ["count", "name"], [["12", "block"], ["3", "boat"]]).text())
    count  name
       12  block
        3  boat
    """

    caption: str
    heads: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def text(self) -> str:
        if not self.rows:
            return self.caption
        rows = [self.heads, *self._shown_rows()] if self.heads else self._shown_rows()
        layout = "  ".join(
            f"{{:{'>' if numeric else '<'}{max(map(len, column))}}}"
            for column, numeric in zip(zip(*rows, strict=True), self._numeric(), strict=True)
        )
        lines = [layout.format(*row).rstrip() for row in rows]
        return "\n".join([self.caption, *lines] if self.caption else lines)

    def html(self) -> str:
        import html  # slow to import, and no command needs it

        sides = ["right" if numeric else "left" for numeric in self._numeric()]

        def line(tag: str, row: Iterable[str]) -> str:
            cells = (
                f'<{tag} style="text-align: {side}">{html.escape(cell)}</{tag}>'
                for side, cell in zip(sides, row, strict=True)
            )
            return f"<tr>{''.join(cells)}</tr>"

        caption = f"<p>{html.escape(self.caption)}</p>" if self.caption else ""
        if not self.rows:
            return caption
        head = f"<thead>{line('th', self.heads)}</thead>" if self.heads else ""
        body = "".join(line("td", row) for row in self._shown_rows())
        return f"{caption}<table>{head}<tbody>{body}</tbody></table>"

    def _shown_rows(self) -> list[Sequence[str]]:
        return [[printable(shortened(cell)) for cell in row] for row in self.rows]

    def _numeric(self) -> list[bool]:
        """For each column, whether it is a headed column of numbers."""
        return [
            bool(self.heads) and any(column) and all(map(_NUMBER.fullmatch, column))
            for column in zip(*self.rows, strict=True)
        ]


def fact_table(caption: str, facts: Mapping[str, str | None]) -> Table:
    """A label and a value on each row. A fact with no value is left out."""
    return Table(caption, (), [(label, value) for label, value in facts.items() if value])


def shortened(cell: str) -> str:
    """The text, or the start of it if it is a long apgcode."""
    is_long_code = len(cell) > _LONGEST_APGCODE and re.fullmatch(r"x[spq][0-9]+_\w+", cell)
    return cell[: _LONGEST_APGCODE - 3] + "..." if is_long_code else cell


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def result_class(*, kw_only: bool = False) -> Callable[[type[Result]], type[Result]]:
    """Makes a frozen dataclass for a result that users print and pickle.

    A pickle knows it as a class of the module `hashlife`, so its file is free to move.
    """

    def make(cls: Any) -> type[Result]:
        cls.__module__, cls.__repr__ = "hashlife", vars(cls).get("__repr__", _exact_repr)
        return dataclass(frozen=True, kw_only=kw_only)(cls)

    return make


def _exact_repr(result: Any) -> str:
    """A dataclass's usual repr, which Python itself refuses for integers past 4,300 digits."""
    values = ((one.name, getattr(result, one.name)) for one in fields(result) if one.repr)
    items = (f"{name}={digits(v) if type(v) is int else repr(v)}" for name, v in values)
    return f"{type(result).__name__}({', '.join(items)})"


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "cell"), counted(2000, "cell")
    ('1 cell', '2,000 cells')
    """
    return f"{abbreviated(count)} {noun}{'' if count == 1 else 's'}"
