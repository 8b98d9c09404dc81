"""`strip`: several generations side by side, all on one region so that motion shows."""

import itertools
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from matplotlib.colors import Colormap
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from hashlife.base.errors import LimitError
from hashlife.base.geometry import Box, Region, padded
from hashlife.base.integers import IntLike, as_count
from hashlife.base.limits import MAX_PANELS
from hashlife.base.progress import Progress
from hashlife.pattern.pattern import Pattern, as_pattern
from hashlife.viewer import labels
from hashlife.viewer.coloring import ColorBy, Coloring
from hashlife.viewer.figures import (
    FigureMaker,
    axes_at,
    close_if_inline,
    figure_of,
    new_image,
    pyplot_figure,
)
from hashlife.viewer.framing import (
    Aspect,
    Framing,
    as_framing,
    check_size,
)
from hashlife.viewer.legend import add_legend
from hashlife.viewer.strip_layout import GAP, LETTER, lay_out
from hashlife.viewer.style import Style
from hashlife.viewer.walking import look_at_each


def strip(
    pattern: Pattern,
    generations: Iterable[IntLike] | IntLike,
    *,
    region: Region | None = None,
    columns: IntLike | None = None,
    color: ColorType | None = None,
    background: ColorType | None = None,
    cmap: Colormap | str | None = None,
    color_by: ColorBy | None = None,
    grid: bool | None = None,
    title: str | None = None,
    bare: bool = False,
    margin: IntLike | None = None,
    cell_size: IntLike | None = None,
    rotate: int = 0,
    dot: IntLike | None = None,
    aspect: Aspect = "equal",
    progress: Progress = None,
) -> Figure:
    """A matplotlib figure with a panel after each of the given numbers of generations.

    One number stands for every generation from 0 to it. All the panels show the region, or else
    one that holds the pattern in every panel. They fill rows of `columns`, by default as many as
    keep the cells clear. `title` replaces the pattern's name, and `bare` leaves out the labels.
    The other options are those of `plot`.
    """
    framing = as_framing(
        region,
        bare=bare,
        margin=margin,
        cell_size=cell_size,
        title=title,
        rotate=rotate,
        aspect=aspect,
    )
    style = Style(color, background, cmap, bool(grid) if bare else grid, color_by, dot)
    offsets, make_figure = (
        panel_generations(generations),
        partial(pyplot_figure, FigureClass=_Strip),
    )
    return draw_strip(as_pattern(pattern), offsets, columns, framing, style, make_figure, progress)


class _Strip(Figure):
    def _repr_html_(self) -> str | None:
        """A notebook asks for this when the figure is a cell's value, and is about to show it."""
        close_if_inline(self)
        return super()._repr_html_()


def panel_generations(generations: Iterable[IntLike] | IntLike) -> list[int]:
    if not isinstance(generations, Iterable):
        generations = range(as_count(generations, "the number of generations") + 1)
    listed = list(itertools.islice(generations, MAX_PANELS + 1))
    if len(listed) > MAX_PANELS:
        raise LimitError(f"the limit for a strip is {MAX_PANELS} panels; list fewer generations")
    if not listed:
        raise ValueError("a strip needs at least one generation")
    return [as_count(count, "a number of generations") for count in listed]


def draw_strip(
    start: Pattern,
    offsets: Sequence[int],
    columns: IntLike | None,
    framing: Framing,
    style: Style,
    make_figure: FigureMaker,
    progress: Progress,
) -> Figure:
    if columns is not None and not (columns := as_count(columns, "the number of columns")):
        raise ValueError("a strip has at least one column")
    style.check(start.rule)
    colorer = style.colorer()

    def panel_of(pattern: Pattern) -> _Panel:
        coloring = colorer(pattern, framing.cells_to_color) if colorer else None
        cells = coloring.cells if coloring else style.drawn_cells(pattern)
        return _Panel(pattern, coloring, framing.box_of(cells))

    panels = look_at_each(start, offsets, panel_of, progress)
    box = framing.box([panel.box for panel in panels], start.rule.grid) or Box(0, 0, 5, 5)
    if framing.follows_cells and framing.margin is None:
        box = padded(box, 1 + (min if framing.is_stretched else max)(box[2:]) // 40)
    legend = None if framing.bare else _legend_for_all(panels)
    numbers = [labels.rounded(panel.pattern.generation) for panel in panels]
    longest = 0 if framing.bare else max(map(len, numbers))
    heading = labels.heading(start) if framing.title is None and not framing.bare else framing.title
    layout = lay_out(box, len(panels), columns, framing, longest, heading or "", legend)

    # A label is just the number if there is no room for more. The heading then says what it is.
    is_terse = (len("generation ") + longest) * LETTER > layout.slot[0] + GAP // 2
    if is_terse and framing.title is None and not framing.bare:
        heading = f"{heading}, by generation" if heading else "By generation"
        layout = lay_out(box, len(panels), columns, framing, longest, heading, legend)
    check_size(layout.figure)
    figure = figure_of(make_figure, layout.figure)
    if layout.heading:
        top = 1 - GAP / 2 / layout.figure[1]
        middle = (layout.left + layout.columns * (layout.slot[0] + GAP) / 2) / layout.figure[0]
        figure.suptitle(layout.heading, x=middle, y=top, size=11, **labels.plain_text())
    panel_framing = framing._replace(bare=True, title=None, size=layout.panel, cell_size=None)
    view = panel_framing.view(box)
    for place, (panel, number) in enumerate(zip(panels, numbers, strict=True)):
        ax = axes_at(figure, *layout.corner_of(place), layout.panel)
        new_image(ax, panel.pattern, view, panel_framing, style).coloring = panel.coloring
        if not framing.bare:
            label = number if is_terse else f"generation {number}"
            ax.set_title(label, size=9, pad=3, y=1, **labels.plain_text())
        if legend and place == layout.columns - 1:
            add_legend(ax, legend)
    return figure


class _Panel(NamedTuple):
    pattern: Pattern
    coloring: Coloring | None
    box: Box | None  # that its cells take up


def _legend_for_all(panels: Sequence[_Panel]) -> Coloring | None:
    """A colouring whose legend explains every panel."""
    latest_first = sorted(panels, key=lambda panel: -panel.pattern.generation)
    colorings = [panel.coloring for panel in latest_first if panel.coloring]
    layers = {layer[:2]: layer for coloring in colorings for layer in coloring.layers}
    return colorings[0]._replace(layers=tuple(layers.values())) if colorings else None
