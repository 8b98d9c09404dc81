"""Conway's Game of Life on an unbounded plane, by HashLife."""

import sys
from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

# Python started in a checkout finds this folder first, and the compiled core in the installed one.
__path__ = extend_path(__path__, __name__)

from hashlife.base.interrupts import deferred_interrupts

__version__ = "2.0.0"

# Every name is imported on first use, so that a jump pays for neither NumPy nor matplotlib. The
# names that are not in `__all__` are the parts of results, which pickles look for here.
_LAZY = {
    "base.errors": ["FormatError", "HashLifeError", "LimitError", "MemoryBudgetError", "RuleError"],
    "base.geometry": ["Box"],
    "base.settings": ["Stats", "configure", "stats"],
    "rules.rule": ["Rule"],
    "pattern.metafy": ["metafy"],
    "pattern.pattern": ["Pattern"],
    "pattern.soups": ["hashsoup", "soup"],
    "formats": ["catalogue", "dumps", "load", "loads", "save"],
    "analysis.events": ["Events", "when"],
    "analysis.identity": ["Identity", "identify"],
    "analysis.populations": ["populations"],
    "analysis.objects.census": ["Census", "census"],
    "analysis.objects.lanes": ["Lane", "lanes"],
    "analysis.objects.listing": ["Object", "isolate", "objects"],
    "analysis.objects.species": ["Tally"],
    "analysis.objects.traffic": ["ships_through"],
    "analysis.fates.growth": ["Growth", "Law", "LongLaw"],
    "analysis.fates.inquiry": ["fate"],
    "analysis.fates.verdict": ["Fate", "Stream"],
    "analysis.surveys.findings": ["Find", "Soup", "Survey"],
    "analysis.surveys.survey": ["survey"],
    "render": ["Raster", "raster"],
    "viewer.animation": ["animate"],
    "viewer.page.saving": ["save_page"],
    "viewer.plotting": ["plot"],
    "viewer.strips": ["strip"],
    "viewer.window.window": ["view"],
}

if TYPE_CHECKING:
    from hashlife.analysis.events import Events, when
    from hashlife.analysis.fates.growth import Growth
    from hashlife.analysis.fates.inquiry import fate
    from hashlife.analysis.fates.verdict import Fate, Stream
    from hashlife.analysis.identity import Identity, identify
    from hashlife.analysis.objects.census import Census, census
    from hashlife.analysis.objects.lanes import Lane, lanes
    from hashlife.analysis.objects.listing import Object, isolate, objects
    from hashlife.analysis.objects.species import Tally
    from hashlife.analysis.objects.traffic import ships_through
    from hashlife.analysis.populations import populations
    from hashlife.analysis.surveys.findings import Survey
    from hashlife.analysis.surveys.survey import survey
    from hashlife.base.errors import (
        FormatError,
        HashLifeError,
        LimitError,
        MemoryBudgetError,
        RuleError,
    )
    from hashlife.base.geometry import Box
    from hashlife.base.settings import Stats, configure, stats
    from hashlife.formats import catalogue, dumps, load, loads, save
    from hashlife.pattern.metafy import metafy
    from hashlife.pattern.pattern import Pattern
    from hashlife.pattern.soups import hashsoup, soup
    from hashlife.render import Raster, raster
    from hashlife.rules.rule import Rule
    from hashlife.viewer.animation import animate
    from hashlife.viewer.page.saving import save_page
    from hashlife.viewer.plotting import plot
    from hashlife.viewer.strips import strip
    from hashlife.viewer.window.window import view
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                # NumPy can't be imported again after an import that Ctrl-C cut short.
                with deferred_interrupts():
                    globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


# Pickles from release 1.0 look for classes in these modules, which are gone.
for _old in "errors", "engine", "analysis.findings", "analysis.growth":
    sys.modules[f"{__name__}.{_old}"] = sys.modules[__name__]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


__all__ = [
    "Box",
    "Census",
    "Events",
    "Fate",
    "FormatError",
    "Growth",
    "HashLifeError",
    "Identity",
    "Lane",
    "LimitError",
    "MemoryBudgetError",
    "Object",
    "Pattern",
    "Raster",
    "Rule",
    "RuleError",
    "Stats",
    "Stream",
    "Survey",
    "Tally",
    "animate",
    "catalogue",
    "census",
    "configure",
    "dumps",
    "fate",
    "hashsoup",
    "identify",
    "isolate",
    "lanes",
    "load",
    "loads",
    "metafy",
    "objects",
    "plot",
    "populations",
    "raster",
    "save",
    "save_page",
    "ships_through",
    "soup",
    "stats",
    "strip",
    "survey",
    "view",
    "when",
]
