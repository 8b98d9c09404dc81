"""The patterns that open by name: the catalogue's files, and the objects that a census names."""

from pathlib import Path

from hashlife.base.settings import INSTALLED_FOLDER
from hashlife.formats import object_names
from hashlife.formats.object_names import name_key

_FOLDER = INSTALLED_FOLDER / "patterns"


def catalogue() -> list[str]:
    """The names of the patterns that ship with the package, in order. `load` opens them.

    >>> catalogue()[:3]
    ['acorn', 'b-52-bomber', 'b-heptomino']
    """
    return sorted(path.stem for path in _FOLDER.glob("*.rle"))


def catalogue_file(name: str) -> Path | None:
    """The file for a name, whatever its case, spaces, hyphens and apostrophes."""
    key = name_key(name)
    return next((_FOLDER / f"{known}.rle" for known in catalogue() if name_key(known) == key), None)


def named_object(name: str) -> tuple[str, str] | None:
    """The usual name and the apgcode of the object that has this among its names."""
    code = object_names.named_code(name)
    return (object_names.NAMES[code], code) if code else None


def nearest_names(name: str) -> list[str]:
    """Up to three names that open and look like this one, the likeliest first."""
    from difflib import get_close_matches

    names = {name_key(known): known for known in [*object_names.NAMES.values(), *catalogue()]}
    key = name_key(name)
    containing = [known for known in names if len(key) > 2 and key in known]
    nearest = dict.fromkeys(get_close_matches(key, names, cutoff=0.65) + containing)
    return [names[known] for known in nearest][:3]
