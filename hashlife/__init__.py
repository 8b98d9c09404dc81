"""Conway's Game of Life on an unbounded plane, by HashLife."""

import sys
from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

# Python started in a checkout finds this folder first, and the compiled core in the installed one.
__path__ = extend_path(__path__, __name__)

from hashlife.base.interrupts import deferred_interrupts

__version__ = "2.0.0"

# Every name is imported on first use, so that a jump pays for neither NumPy nor matplotlib.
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
# These are not public. They are parts of results, which pickles look for here.
_PARTS_OF_RESULTS = {"Find", "Law", "LongLaw", "Soup"}

if TYPE_CHECKING:  # `X as X` tells a type checker that X is a public name
    from hashlife.analysis.events import Events as Events
    from hashlife.analysis.events import when as when
    from hashlife.analysis.fates.growth import Growth as Growth
    from hashlife.analysis.fates.inquiry import fate as fate
    from hashlife.analysis.fates.verdict import Fate as Fate
    from hashlife.analysis.fates.verdict import Stream as Stream
    from hashlife.analysis.identity import Identity as Identity
    from hashlife.analysis.identity import identify as identify
    from hashlife.analysis.objects.census import Census as Census
    from hashlife.analysis.objects.census import census as census
    from hashlife.analysis.objects.lanes import Lane as Lane
    from hashlife.analysis.objects.lanes import lanes as lanes
    from hashlife.analysis.objects.listing import Object as Object
    from hashlife.analysis.objects.listing import isolate as isolate
    from hashlife.analysis.objects.listing import objects as objects
    from hashlife.analysis.objects.species import Tally as Tally
    from hashlife.analysis.objects.traffic import ships_through as ships_through
    from hashlife.analysis.populations import populations as populations
    from hashlife.analysis.surveys.findings import Survey as Survey
    from hashlife.analysis.surveys.survey import survey as survey
    from hashlife.base.errors import FormatError as FormatError
    from hashlife.base.errors import HashLifeError as HashLifeError
    from hashlife.base.errors import LimitError as LimitError
    from hashlife.base.errors import MemoryBudgetError as MemoryBudgetError
    from hashlife.base.errors import RuleError as RuleError
    from hashlife.base.geometry import Box as Box
    from hashlife.base.settings import Stats as Stats
    from hashlife.base.settings import configure as configure
    from hashlife.base.settings import stats as stats
    from hashlife.formats import catalogue as catalogue
    from hashlife.formats import dumps as dumps
    from hashlife.formats import load as load
    from hashlife.formats import loads as loads
    from hashlife.formats import save as save
    from hashlife.pattern.metafy import metafy as metafy
    from hashlife.pattern.pattern import Pattern as Pattern
    from hashlife.pattern.soups import hashsoup as hashsoup
    from hashlife.pattern.soups import soup as soup
    from hashlife.render import Raster as Raster
    from hashlife.render import raster as raster
    from hashlife.rules.rule import Rule as Rule
    from hashlife.viewer.animation import animate as animate
    from hashlife.viewer.page.saving import save_page as save_page
    from hashlife.viewer.plotting import plot as plot
    from hashlife.viewer.strips import strip as strip
    from hashlife.viewer.window.window import view as view
else:
    __all__ = sorted({name for names in _LAZY.values() for name in names} - _PARTS_OF_RESULTS)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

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
