"""Rule strings: from any usual spelling to a transition table, and back to the canonical one."""

import base64
import re

from hashlife.base.errors import RuleError
from hashlife.base.limits import MAX_RULE_LENGTH
from hashlife.rules.neighbourhood import (
    CENTRE,
    HEXAGONAL,
    MOORE,
    NW,
    SE,
    TRANSFORMS,
    VON_NEUMANN,
    E,
    N,
    S,
    W,
    set_of,
    subsets,
    with_count,
    with_letter,
)

_NEIGHBOURS_BY_SUFFIX = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}

# The cells behind the bits of a MAP entry's number, highest first, by the length of the data.
_MAP_CELLS = {
    6: (N, W, CENTRE, E, S),
    22: (S, SE, W, CENTRE, E, NW, N),
    86: TRANSFORMS["identity"],
}

# Room for any real rule: with all its letters and both halves, a Hensel rule has 119 characters.

# The letters of a half are all but the markers b and s and the suffixes h and v.
_HALF = "((?:[0-9][-ac-gi-rtuw-z]*)*)"
_FORMS = (
    (f"b{_HALF}(?:[/_]s?|s|$){_HALF}", "birth first"),
    (f"s{_HALF}(?:[/_]b?|b|$){_HALF}", "survival first"),
    (f"{_HALF}[/_]s{_HALF}", "birth first"),
    (f"{_HALF}[/_]b?{_HALF}", "survival first"),
)

_UNSUPPORTED = (
    (r".*:[tpkcs][0-9].*", "bounded grids are not supported, only the unbounded plane"),
    (r"r[0-9]+,.*|r[0-9]+b[0-9].*|[0-9]+(,[0-9]+){4}", "Larger than Life is not supported"),
    (
        r"[^/]*/[^/]*/[cg]?[0-9]+[hv]?|g[0-9]+/?b.*",
        "Generations rules are not supported, only two-state rules",
    ),
    (r"life(history|super)", "multi-state rules are not supported, only two-state rules"),
)


class _UnreadableError(Exception):
    """The reason why a text gives no table, for `parse` to put beside the text."""


def parse(text: str) -> int:
    """The transition table that `text` spells, or a RuleError that quotes it and says why not."""
    try:
        table = _parse_any("".join(text.split()))
        if table & 1:
            raise _UnreadableError("B0 (birth with no live neighbours) is not supported")
    except _UnreadableError as reason:
        shown = text if len(text) <= MAX_RULE_LENGTH else text[:60] + "..."
        raise RuleError(f"rule {shown!r}: {reason}") from None
    return table


def spell(table: int) -> str:
    """The canonical spelling: in counts if they can say it, else letters, else the shortest MAP."""
    for suffix, neighbours in _NEIGHBOURS_BY_SUFFIX.items():
        birth, survival = (_spell_counts(half, neighbours) for half in (table, table >> CENTRE))
        if _parse_halves(birth, survival, neighbours) == table:
            return f"B{birth}/S{survival}{suffix}"
    birth, survival = _spell_letters(table), _spell_letters(table >> CENTRE)
    if _parse_halves(birth, survival, MOORE) == table:
        return f"B{birth}/S{survival}"
    maps = (_spell_map(table, cells) for cells in _MAP_CELLS.values())
    return "MAP" + next(data for data in maps if _parse_map(data) == table)


def _parse_any(text: str) -> int:
    if len(text) > MAX_RULE_LENGTH:
        raise _UnreadableError("it is too long to be a rule")
    if not text.isascii():
        raise _UnreadableError("it has a character that is not ASCII")
    lower = text.lower()
    # MAP data can look like any other notation, but it never has a colon.
    if lower.startswith("map") and ":" not in text:
        return _parse_map(text[3:].removesuffix("=="))
    if lower == "life":
        return _parse_halves("3", "23", MOORE)
    for form, reason in _UNSUPPORTED:
        if re.fullmatch(form, lower):
            raise _UnreadableError(reason)
    suffix = lower[-1] if lower.endswith(("h", "v")) else ""
    for form, order in _FORMS:
        if match := re.fullmatch(form, lower.removesuffix(suffix)):
            birth, survival = match.groups() if order == "birth first" else match.groups()[::-1]
            return _parse_halves(birth, survival, _NEIGHBOURS_BY_SUFFIX[suffix.upper()])
    raise _UnreadableError(
        "expected a two-state rule such as B3/S23, B2-a/S12 or MAP...; the only name known is Life"
    )


def _parse_halves(birth: str, survival: str, neighbours: int) -> int:
    return _parse_half(birth, neighbours) | _parse_half(survival, neighbours) << CENTRE


def _parse_half(half: str, neighbours: int) -> int:
    """The neighbourhoods, with a dead centre, that a list such as `2-a34iz` names."""
    chosen = 0
    for digit, letters in re.findall("([0-9])([^0-9]*)", half):
        count = int(digit)
        if count > neighbours.bit_count():
            raise _UnreadableError(f"a cell has {neighbours.bit_count()} neighbours, not {count}")
        if half.count(digit) > 1:
            raise _UnreadableError(f"the count {count} is given twice")
        if letters and neighbours != MOORE:
            raise _UnreadableError("letters are not supported with the H and V suffixes")
        chosen |= _parse_letters(count, letters) if letters else with_count(neighbours, count)
    return chosen


def _parse_letters(count: int, letters: str) -> int:
    known = with_letter(count)
    if not known:
        raise _UnreadableError(f"the count {count} takes no letters")
    named = 0
    for letter in letters.removeprefix("-") or "-":
        if letter not in known:
            raise _UnreadableError(
                f"the count {count} takes the letters {''.join(known)}, not {letter!r}"
            )
        named |= known[letter]
    return with_count(MOORE, count) & ~named if letters.startswith("-") else named


def _parse_map(data: str) -> int:
    if stray := re.search("[^A-Za-z0-9+/]", data):
        raise _UnreadableError(f"MAP data is base64, which has no {stray[0]!r}")
    if len(data) not in _MAP_CELLS:
        raise _UnreadableError(f"MAP data has 86, 22 or 6 characters, not {len(data)}")
    cells = _MAP_CELLS[len(data)]
    bits = "".join(f"{byte:08b}" for byte in base64.b64decode(data + "=="))
    alive = {index for index, bit in zip(subsets(cells), bits, strict=True) if bit == "1"}
    counted = sum(cells)
    return set_of(index for index in range(512) if index & counted in alive)


def _spell_counts(half: int, neighbours: int) -> str:
    return "".join(str(count) for count in range(9) if half & with_count(neighbours, count))


def _spell_letters(half: int) -> str:
    spelling = ""
    for digit in _spell_counts(half, MOORE):
        known = with_letter(int(digit))
        present = "".join(letter for letter in known if half & known[letter])
        absent = "".join(letter for letter in known if letter not in present)
        spelling += digit + (min(present, "-" + absent, key=len) if absent else "")
    return spelling


def _spell_map(table: int, cells: tuple[int, ...]) -> str:
    bits = "".join(str(table >> index & 1) for index in subsets(cells))
    return base64.b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode().rstrip("=")
