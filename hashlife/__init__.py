"""Conway's Game of Life on an unbounded plane, by HashLife."""

from pkgutil import extend_path
from typing import TYPE_CHECKING

# Python started in a checkout finds this folder first, and the compiled core in the installed one.
__path__ = extend_path(__path__, __name__)

from hashlife.engine import Stats, configure, stats
from hashlife.errors import FormatError, HashLifeError, LimitError, MemoryBudgetError, RuleError
from hashlife.geometry import Box
from hashlife.imports import import_whole
from hashlife.pattern import Pattern
from hashlife.rule import Rule

__version__ = "1.0.0"

# These are imported on first use, so that a jump pays for neither NumPy nor matplotlib.
_LAZY = {
    "formats": ["catalogue", "dumps", "load", "loads", "save"],
    "analysis": [
        "Census",
        "Fate",
        "Growth",
        "Survey",
        "Tally",
        "census",
        "fate",
        "populations",
        "survey",
    ],
    "render": ["Raster", "raster"],
    "soups": ["soup"],
    "viewer": ["animate", "plot", "view"],
}

if TYPE_CHECKING:
    from hashlife.analysis import (
        Census,
        Fate,
        Growth,
        Survey,
        Tally,
        census,
        fate,
        populations,
        survey,
    )
    from hashlife.formats import catalogue, dumps, load, loads, save
    from hashlife.render import Raster, raster
    from hashlife.soups import soup
    from hashlife.viewer import animate, plot, view
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                globals()[name] = getattr(import_whole(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


__all__ = [
    "Box",
    "Census",
    "Fate",
    "FormatError",
    "Growth",
    "HashLifeError",
    "LimitError",
    "MemoryBudgetError",
    "Pattern",
    "Raster",
    "Rule",
    "RuleError",
    "Stats",
    "Survey",
    "Tally",
    "animate",
    "catalogue",
    "census",
    "configure",
    "dumps",
    "fate",
    "load",
    "loads",
    "plot",
    "populations",
    "raster",
    "save",
    "soup",
    "stats",
    "survey",
    "view",
]
