"""Population curves, for numbers of any size."""

import math
from collections.abc import Sequence

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from hashlife.base.integers import abbreviated

_PLAIN_BELOW = 10**7
_MAX_MARKED_POINTS = 60
_MAX_TITLE = 80


def curve(
    generations: Sequence[int], counts: Sequence[int], title: str, label: str, logarithmic: bool
) -> Figure:
    """With logarithmic time, counts are logarithmic too if they span over two powers of ten."""
    figure = Figure((8, 4.5), dpi=120, layout="constrained")
    ax = figure.add_subplot()
    wide = logarithmic and max(counts) > 100 * min((count for count in counts if count), default=1)
    xs = (_logarithmic if logarithmic else _linear)(ax.xaxis, generations, "generation")
    ys = (_logarithmic if wide else _linear)(ax.yaxis, counts, label)
    ax.plot(xs, ys, linewidth=1.2, marker="." if len(xs) <= _MAX_MARKED_POINTS else None)
    ax.set_title(
        title if len(title) <= _MAX_TITLE else title[:_MAX_TITLE] + "...", parse_math=False
    )
    ax.grid(alpha=0.3)
    ax.spines[["top", "right"]].set_visible(False)
    return figure


def _linear(axis: Axis, values: Sequence[int], label: str) -> list[float]:
    """Floats for the values, less an offset and in a unit that the label states."""
    least, most = min(values), max(values)
    offset = least if most >= _PLAIN_BELOW and (most - least) * 1000 < least else 0
    exponent = int(math.log10(most - offset)) if most - offset >= _PLAIN_BELOW else 0
    if offset:
        label += f" minus {abbreviated(offset)}"
    if exponent:
        label += f", in units of 10^{exponent}"
    else:
        axis.set_major_locator(
            MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
        )
        axis.set_major_formatter("{x:,.0f}")
    axis.set_label_text(label, parse_math=False)
    unit = 10**exponent
    return [(value - offset) / unit for value in values]


def _logarithmic(axis: Axis, values: Sequence[int], label: str) -> list[float]:
    """Exponents on a linear axis, as matplotlib's own scale ends with floats. 0 is left out."""
    least = min((value for value in values if value), default=0)
    if not least or max(values) < 10 * least:
        return _linear(axis, values, label)
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    axis.set_major_formatter(FuncFormatter(lambda exponent, _: f"$10^{{{round(exponent)}}}$"))
    axis.set_label_text(label, parse_math=False)
    return [math.log10(value) if value else math.nan for value in values]
