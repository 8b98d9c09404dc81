"""Two-state rule strings: from any usual spelling to a table, and back to the canonical one."""

import base64
import re
from collections.abc import Iterator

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

# MAP data has a bit for each state of these cells, read as a binary number. The length of the data
# says which cells they are.
_MAP_CELLS = {
    6: (N, W, CENTRE, E, S),
    22: (S, SE, W, CENTRE, E, NW, N),
    86: TRANSFORMS["identity"],
}

# A half is the list of births or of survivals. It may hold any letter except b and s, which mark
# the halves, and the suffixes h and v.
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
    suffix = lower[-1] if lower.endswith(("h", "v")) else ""
    if lower == f"life{suffix}":
        return _parse_halves("3", "23", _NEIGHBOURS_BY_SUFFIX[suffix.upper()])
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


def neighbours_in(text: str) -> int:
    """The neighbours that a two-state spelling speaks of: eight, six under H, or four under V."""
    if text.lower().startswith("map"):
        return sum(_MAP_CELLS[len(text[3:].removesuffix("=="))]) - CENTRE
    return _NEIGHBOURS_BY_SUFFIX.get(text[-1].upper(), MOORE)


def spell(table: int, *, wolfram: bool = False, neighbours: int | None = None) -> str:
    """The canonical spelling: in counts if they can say it, else letters, else the shortest MAP.

    With `wolfram`, a number such as W30 comes before a MAP. With `neighbours`, only the spellings
    that speak of those neighbours are used.
    """
    spellings = (text for text in _spellings(table, wolfram) if parse(text) == table)
    return next(text for text in spellings if neighbours in (None, neighbours_in(text)))


def _spellings(table: int, wolfram: bool) -> Iterator[str]:
    """What the table would be in each notation, best first. Some notations can't express it."""
    for suffix, cells in _NEIGHBOURS_BY_SUFFIX.items():
        yield f"B{_spell_counts(table, cells)}/S{_spell_counts(table >> CENTRE, cells)}{suffix}"
    yield f"B{_spell_letters(table)}/S{_spell_letters(table >> CENTRE)}"
    if wolfram and not table & 1:
        yield f"W{sum((table >> row & 1) << bit for bit, row in enumerate(subsets((NW, N, NE))))}"
    for order in _MAP_CELLS.values():
        bits = "".join(str(table >> index & 1) for index in subsets(order))
        yield "MAP" + base64.b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode().rstrip("=")


def _wolfram_table(number: int) -> int:
    """Each row grows from the one above it, and live cells stay, so that time runs downward."""
    return set_of(index for index in range(512) if index & CENTRE or number >> (index >> 6) & 1)


def _refuse_if_generations(survival: str) -> None:
    """B2S345C4 surely means 4 states, but Golly reads a Hensel letter c and then the count 4."""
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
    for digit in dict.fromkeys(re.findall("[0-9]", half)):
        count, mentions = int(digit), re.findall(f"{digit}(-?)([^0-9]*)", half)
        if count > neighbours.bit_count():
            raise SpellingError(f"a cell has {neighbours.bit_count()} neighbours, not {count}")
        # 2a2c is 2ac, and 2-a2-c is 2-ac. Programs disagree about any other mix, such as 3a3.
        forms = {minus + "letters" if letters else "all" for minus, letters in mentions}
        if len(forms) > 1:
            raise SpellingError(
                f"it is ambiguous, as the count {count} is given twice, in two ways"
            )
        letters = "".join(letters for _, letters in mentions)
        if letters and neighbours != MOORE:
            raise SpellingError("letters are not supported with the H and V suffixes")
        named = _parse_letters(count, letters)
        chosen |= named if "letters" in forms else with_count(neighbours, count) & ~named
    return chosen


def _parse_letters(count: int, letters: str) -> int:
    known = with_letter(count)
    if wrong := [letter for letter in letters if letter not in known]:
        allowed = f"the letters {''.join(known)}" if known else "no letters"
        raise SpellingError(f"the count {count} takes {allowed}, not {wrong[0]!r}")
    return sum(known[letter] for letter in set(letters))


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
