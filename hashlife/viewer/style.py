"""The choice of colours for a picture."""

import math
from dataclasses import dataclass

import matplotlib
from matplotlib.colors import Colormap, is_color_like, to_rgb, to_rgba
from matplotlib.typing import ColorType

from hashlife.base.errors import LimitError
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_DOT
from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import LIFE, Rule
from hashlife.tree.tree import Tree
from hashlife.viewer.coloring import ALL_COLORS, WHITE, ColorBy, Colorer, live, new_colorer
from hashlife.viewer.painting import GREEN, GREY, fading

# A colour this close to a black background, in RGB, is drawn in white instead. The distance shrinks
# as the background gets paler, since white would then show no better.
_TOO_ALIKE = 0.3


@dataclass(frozen=True)
class Style:
    """The user's choice of how cells look. `None` leaves the choice to us."""

    color: ColorType | None = None
    background: ColorType | None = None
    cmap: Colormap | str | None = None
    grid: bool | None = None
    color_by: ColorBy | None = None
    dot: IntLike | None = None

    def __post_init__(self) -> None:
        for color in self.color, self.background:
            if color is not None and not is_color_like(color):
                raise ValueError(f"{color!r} is not a colour; try a name such as navy, or #rrggbb")
        if isinstance(self.cmap, str) and self.cmap not in matplotlib.colormaps:
            raise ValueError(f"no colour map is named {self.cmap!r}; try viridis or magma")
        if self.dot is not None and as_count(self.dot, "the size of a dot") > MAX_DOT:
            raise LimitError(f"the limit for a dot is {MAX_DOT} pixels")
        if self.colorer() and (self.color is not None or self.cmap is not None):
            raise ValueError("color_by has its own colours, so it takes no color or cmap")

    def colormap(self, rule: Rule = LIFE) -> Colormap:
        if self.cmap is not None:
            return matplotlib.colormaps.get_cmap(self.cmap)
        usual = state_colors(rule)[1] if self._leaves_colors_to_rule else GREEN
        return fading(usual if self.color is None else self.color, self.background_under(rule))

    @property
    def _leaves_colors_to_rule(self) -> bool:
        return self.color is None and self.cmap is None and self.color_by is None

    def check(self, rule: Rule) -> None:
        """Refuses a colouring that the rule does not allow, before any long jump."""
        if colorer := self.colorer():
            colorer(Pattern(rule=rule))

    def colorer(self) -> Colorer | None:
        if self.color_by is None:
            return None
        colorer = new_colorer(self.color_by)
        if self.background is None or not (lost := _lost_against(self.background)):
            return colorer
        return lambda pattern, region=None: colorer(pattern, region).recolored(*lost)

    def shows_states(self, rule: Rule) -> bool:
        """Whether each cell takes the rule's colour for its state."""
        return rule.states > 2 and self._leaves_colors_to_rule

    def drawn_cells(self, pattern: Pattern) -> Tree:
        """The cells to draw. In one colour a mark would look alive, so it is then left out."""
        return pattern._tree if self.shows_states(pattern.rule) else live(pattern)

    def background_under(self, rule: Rule) -> ColorType:
        if self.background is not None:
            return self.background
        return state_colors(rule)[0] if self._leaves_colors_to_rule else GREY


def _lost_against(background: ColorType) -> tuple[str, str] | None:
    """The colour of a legend that would vanish on this background, and one to take its place."""
    *rgb, alpha = to_rgba(background)
    distance, nearest = min((math.dist(rgb, to_rgb(color)), color) for color in ALL_COLORS)
    return (nearest, WHITE) if alpha > 0.5 and distance < _TOO_ALIKE * (1 - min(rgb)) else None


def state_colors(rule: Rule) -> list[str]:
    """The colour of each state, from 0."""
    if not rule.colors:
        return [GREY, GREEN]
    return ["#" + bytes(color).hex() for color in rule.colors]
