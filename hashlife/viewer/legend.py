"""The legend of a coloured picture."""

from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.patches import Patch

from hashlife.viewer import labels
from hashlife.viewer.coloring import BLACK, WHITE, Coloring, Layer

LEGEND_INCHES = 1.7  # the width that a figure sets aside for one
LEGEND_HEIGHT_INCHES = 3.2  # of a figure that holds the longest one


def add_legend(ax: Axes, coloring: Coloring) -> Legend:
    """Puts the legend to the right of the axes, where it hides no cell, in place of any other."""
    font = {"family": labels.plain_text()["fontfamily"], "size": "small"}
    legend = ax.legend(
        handles=[_swatch(layer) for layer in coloring.layers],
        title=coloring.title.replace(", ", ",\n"),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        borderaxespad=0,
        borderpad=0.9,
        alignment="left",
        frameon=False,
        handlelength=1,
        handleheight=1,
        prop=font,
        title_fontproperties=font,
    )
    for text in legend.get_title(), *legend.get_texts():
        text.update(labels.plain_text())
    return legend


def _swatch(layer: Layer) -> Patch:
    edge = BLACK if layer.color == WHITE else layer.color
    return Patch(facecolor=layer.color, edgecolor=edge, label=layer.label)


def make_room_for_legend(ax: Axes) -> None:
    """Narrows axes that no layout engine will narrow, as a colour bar does."""
    if ax.figure.figure.get_layout_engine() is None:
        x, y, width, height = ax.get_position(original=True).bounds
        share = LEGEND_INCHES * ax.figure.dpi / ax.figure.bbox.width
        ax.set_position((x, y, max(width - share, width / 2), height))
