"""Two-state rule strings: from any usual spelling to a table, and back to the canonical one."""

import base64
import re

from hashlife.rules.neighbourhood import (
    CENTRE,
    HEXAGONAL,
    MOORE,
    NE,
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

# The letters of a half are all but the markers b and s and the suffixes h and v.
_HALF = "((?:[0-9][-ac-gi-rtuw-z]*)*)"
_FORMS = (
    (f"b{_HALF}(?:[/_]s?|s|$){_HALF}", "birth first"),
    (f"s{_HALF}(?:[/_]b?|b|$){_HALF}", "survival first"),
    (f"{_HALF}[/_]s{_HALF}", "birth first"),
    (f"{_HALF}(?:[/_]b?|b){_HALF}", "survival first"),
    (f"{_HALF}s{_HALF}", "birth first"),
)


class SpellingError(Exception):
    """The reason why a text gives no rule. `read_rule` puts it beside the text."""


def parse(text: str) -> int | None:
    """The table that a text without blanks spells, or None if it is in no two-state notation."""
    lower = text.lower()
    if not text.isascii():
        return None
    if lower.startswith("map"):
        return _parse_map(text[3:].removesuffix("=="))
    if lower == "life":
        return _parse_halves("3", "23", MOORE)
    suffix = lower[-1] if lower.endswith(("h", "v")) else ""
    for form, order in _FORMS:
        if match := re.fullmatch(form, lower.removesuffix(suffix)):
            birth, survival = match.groups() if order == "birth first" else match.groups()[::-1]
            _refuse_if_generations(survival)
            return _parse_halves(birth, survival, _NEIGHBOURS_BY_SUFFIX[suffix.upper()])
    if re.fullmatch("w[0-9]+", lower):
        if int(lower[1:]) not in range(0, 255, 2):
            raise SpellingError("a Wolfram rule's number is even, from 0 to 254")
        return _wolfram_table(int(lower[1:]))
    return None


def spell(table: int, *, wolfram: bool = False) -> str:
    """The canonical spelling: in counts if they can say it, else letters, else the shortest MAP.

    With `wolfram`, a number such as W30 comes before a MAP.
    """
    for suffix, neighbours in _NEIGHBOURS_BY_SUFFIX.items():
        birth, survival = (_spell_counts(half, neighbours) for half in (table, table >> CENTRE))
        if _parse_halves(birth, survival, neighbours) == table:
            return f"B{birth}/S{survival}{suffix}"
    birth, survival = _spell_letters(table), _spell_letters(table >> CENTRE)
    if _parse_halves(birth, survival, MOORE) == table:
        return f"B{birth}/S{survival}"
    number = sum((table >> cells & 1) << bit for bit, cells in enumerate(subsets((NW, N, NE))))
    if wolfram and number % 2 == 0 and _wolfram_table(number) == table:
        return f"W{number}"
    maps = (_spell_map(table, cells) for cells in _MAP_CELLS.values())
    return "MAP" + next(data for data in maps if _parse_map(data) == table)


def _wolfram_table(number: int) -> int:
    """Each row grows from the one above it, and live cells stay, so that time runs downward."""
    return set_of(index for index in range(512) if index & CENTRE or number >> (index >> 6) & 1)


def _refuse_if_generations(survival: str) -> None:
    """In B2S345C4, Golly takes C for a Hensel letter and 4 again, though 4 states are meant."""
    match = re.fullmatch("(.*[0-9])c([0-9]+)", survival)
    if match and set(match[1]) & set(match[2]):
        raise SpellingError(
            f"its C could be a Hensel letter, or give {match[2]} states; "
            f"for a Generations rule write /C{match[2]}"
        )


def _parse_halves(birth: str, survival: str, neighbours: int) -> int:
    return _parse_half(birth, neighbours) | _parse_half(survival, neighbours) << CENTRE


def _parse_half(half: str, neighbours: int) -> int:
    """The neighbourhoods, with a dead centre, that a list such as `2-a34iz` names."""
    chosen = 0
    for digit, letters in re.findall("([0-9])([^0-9]*)", half):
        count = int(digit)
        if count > neighbours.bit_count():
            raise SpellingError(f"a cell has {neighbours.bit_count()} neighbours, not {count}")
        if half.count(digit) > 1 and f"{digit}-" in half:
            raise SpellingError(f"the count {count} is given twice, and with a minus")
        if letters and neighbours != MOORE:
            raise SpellingError("letters are not supported with the H and V suffixes")
        chosen |= _parse_letters(count, letters) if letters else with_count(neighbours, count)
    return chosen


def _parse_letters(count: int, letters: str) -> int:
    known = with_letter(count)
    if not known:
        raise SpellingError(f"the count {count} takes no letters")
    named = 0
    for letter in letters.removeprefix("-") or "-":
        if letter not in known:
            raise SpellingError(
                f"the count {count} takes the letters {''.join(known)}, not {letter!r}"
            )
        named |= known[letter]
    return with_count(MOORE, count) & ~named if letters.startswith("-") else named


def _parse_map(data: str) -> int:
    if stray := re.search("[^A-Za-z0-9+/]", data):
        raise SpellingError(f"MAP data is base64, which has no {stray[0]!r}")
    if len(data) not in _MAP_CELLS:
        raise SpellingError(f"MAP data has 86, 22 or 6 characters, not {len(data)}")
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
