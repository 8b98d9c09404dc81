"""From a rule's text to its family and its grid.

A name is looked for in these places, in order: the notations; a rule file that came with the
pattern, lies beside it, or is in HASHLIFE_RULES or the user's folder for Golly; the common names;
an installed Golly's own rule files.
"""

import difflib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from pathlib import Path

from hashlife.base.errors import RuleError
from hashlife.base.files import with_home
from hashlife.rules import grid as grids
from hashlife.rules import larger_than_life, multistate, notation
from hashlife.rules.family import Family, RuleText, TwoState
from hashlife.rules.grid import Grid
from hashlife.rules.investigator import Investigator
from hashlife.rules.langtons_loops import langtons_loops
from hashlife.rules.larger_than_life import LargerThanLife
from hashlife.rules.names import COMMON_NAMES, LIFEVIEWER_MEANINGS, SPELLINGS, simplified
from hashlife.rules.notation import SpellingError
from hashlife.rules.rule_file import SUFFIXES, name_of, open_rule_file, read_rule_file
from hashlife.rules.von_neumann import von_neumann_rule

_VON_NEUMANN = {"jvn29": "JvN29", "jvn-29": "JvN29", "nobili32": "Nobili32", "jvn-32": "Nobili32"}
_HUTTON = "hutton32", "modjvn-32"


def on_grid(family: Family, suffix: str) -> tuple[Family, Grid | None]:
    """The family with the grid that follows its colon."""
    grid = grids.parse(suffix)
    if grid is None or not isinstance(family, LargerThanLife):
        return family, grid
    if grid.kind not in "PT" or grid.shift_x or grid.shift_y:
        raise SpellingError("Larger than Life runs on a plane, or on a torus with no shift")
    # Golly widens a grid that is narrower than the neighbourhood.
    least = 2 * family.range
    return family, Grid(grid.kind, max(grid.width, least), max(grid.height, least))


def from_file(path: Path) -> Family:
    file = open_rule_file(path)
    name = name_of(file) or "_".join(path.stem.split())
    family = read_rule_file(file, name)
    try:
        other = _from_notation(name)
    except SpellingError:
        other = None
    # A saved pattern holds only the rule's name, so one that is also a notation reopens as that.
    differs = other and (other.states, other.plain_table) != (family.states, family.plain_table)
    if differs or ":" in name:
        raise RuleError(f"{path}: the name {name!r} would be read as another rule; rename it")
    return family


def built_in(name: str) -> Family | None:
    """The rule that a notation or a common name gives, whatever files there are."""
    return _from_notation(name) or _from_common_name(name)


def find_family(name: str, inline: Iterable[RuleText], folder: Path | None, typed: bool) -> Family:
    """The rule of that name. `typed` says that the user gave the name, and not a pattern's file."""
    misspelling = None
    try:
        if family := _from_notation(name):
            return family
    except SpellingError as error:
        misspelling = error  # unless a rule file has this name
    for file in inline:
        if name_of(file) == name:
            return read_rule_file(file, name)
    own_folders = [folder] if folder else []
    own_folders += map(Path, filter(None, os.environ.get("HASHLIFE_RULES", "").split(os.pathsep)))
    if family := _from_folders(name, [*own_folders, *_golly_user_folders()]):
        return family
    if not typed and (theirs := LIFEVIEWER_MEANINGS.get(simplified(name))):
        ours = SPELLINGS[simplified(name)]
        raise SpellingError(f"it is {theirs} to LifeViewer and {ours} to others; give one of those")
    family = _from_common_name(name) or _from_folders(name, _golly_folders())
    if family is None:
        raise misspelling or SpellingError(_why_unknown(name))
    return family


@lru_cache(maxsize=256)
def _from_notation(text: str) -> Family | None:
    if not text.isascii():
        return None
    if text.lower() in _VON_NEUMANN:
        return von_neumann_rule(_VON_NEUMANN[text.lower()])
    # A MAP's data may end in letters that look like a suffix. At a valid length, they are data.
    if not re.fullmatch("map(.{6}|.{22}|.{86})(==)?", text, re.IGNORECASE):
        if match := re.fullmatch(
            r"(.+?)(?:\b[-_/]|_)?(history|super|investigator)", text, re.IGNORECASE
        ):
            base = text[: match.start(2)] if text.lower().startswith("map") else match[1]
            base = SPELLINGS.get(simplified(base), base)
            plain = built_in(base)
            return _with_suffix(plain, base, match[2].title()) if plain else None
        if family := larger_than_life.parse(text) or multistate.parse_generations(text):
            return family
    table = notation.parse(text)
    return None if table is None else TwoState(table)


def _with_suffix(plain: Family, spelling: str, suffix: str) -> Family:
    if not isinstance(plain, TwoState):
        raise SpellingError(f"{suffix} follows a two-state rule on the 3x3 neighbourhood")
    if plain.strobes:
        raise SpellingError(f"{suffix} can't follow B0, unless a cell survives with all neighbours")
    neighbours = notation.neighbours_in(spelling)
    if suffix == "Investigator":
        return Investigator(plain, neighbours)
    return multistate.Marked(plain, neighbours, suffix, 7 if suffix == "History" else 26)


def _from_common_name(name: str) -> Family | None:
    key = simplified(name)
    if key == "wireworld":
        return multistate.WIREWORLD
    if key in ("langtonsloops", "langtonsloop"):
        return langtons_loops()
    return _from_notation(SPELLINGS[key]) if key in SPELLINGS else None


def _from_folders(name: str, folders: Iterable[Path]) -> Family | None:
    stem = re.sub(r"[/\\]", "_", name)  # as in Golly, so that a name can't lead out of its folder
    for folder, suffix in product(folders, SUFFIXES):
        if path := existing_file(folder / (stem + suffix)):
            return read_rule_file(open_rule_file(path), name)
    return None


def existing_file(path: Path) -> Path | None:
    """The path with `~` expanded, if it is a file.

    Path's own methods would raise an error for an unknown user, or a folder that we may not read.
    """
    expanded = with_home(path)
    return Path(expanded) if os.path.isfile(expanded) else None  # noqa: PTH113


def _golly_user_folders() -> Iterator[Path]:
    """Where Golly keeps the user's rules, on each system."""
    yield from (Path("~/.golly/Rules"), Path("~/Library/Application Support/Golly/Rules"))
    yield Path(os.environ.get("APPDATA") or "~/AppData/Roaming", "Golly/Rules")


def _golly_folders() -> Iterator[Path]:
    """Where an installed Golly keeps its own rules, on each system."""
    for program in filter(None, map(shutil.which, ("golly", "bgolly"))):
        beside = Path(program).resolve().parent
        yield from (beside / "Rules", beside.parent / "share/golly/Rules")
    yield from (Path("/usr/share/golly/Rules"), Path("/usr/local/share/golly/Rules"))
    yield from Path(os.environ.get("PROGRAMFILES") or "/Applications").glob("[Gg]olly*/Rules")


def _why_unknown(name: str) -> str:
    if not name.isascii():
        return "it has a character that is not ASCII"
    where = "beside the pattern, in a folder of HASHLIFE_RULES, or in an installed Golly"
    if name.lower() in _HUTTON:
        return "Hutton32 is not supported, only JvN29 and Nobili32"
    known = [*COMMON_NAMES, "Life", "LifeHistory", "WireWorld", "Langtons-Loops", "JvN29"]
    known += [path.stem for folder in _golly_folders() for path in folder.glob("*.rule")]
    by_key = {simplified(other): other for other in known}
    close = difflib.get_close_matches(simplified(name), by_key, n=1, cutoff=0.8)
    return (
        f"expected a notation such as B3/S23 or 345/2/4, a name such as HighLife, or a rule file "
        f"of that name {where}" + (f"; did you mean {by_key[close[0]]}?" if close else "")
    )
