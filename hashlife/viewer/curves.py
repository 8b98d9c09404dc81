"""Population curves, for numbers of any size."""

import math
from collections.abc import Mapping, Sequence

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from hashlife.analysis.tables import shortened
from hashlife.base.integers import abbreviated
from hashlife.viewer.labels import one_line

_PLAIN_BELOW = 10**7
_MARKED_POINTS = 60  # a curve of no more than this shows each one
_TITLE_LENGTH = 80
_LEGEND_ROWS = 18
_COLORS, _DASHES = 10, ("-", "--", ":", "-.")  # each style of dash goes through all the colours


def curve(
    generations: Sequence[int],
    counts: Sequence[int] | Mapping[str, Sequence[int]],
    title: str,
    label: str,
    logarithmic: bool,
    *,
    mark_extremes: bool = False,
) -> Figure:
    """One curve, or several by name with a legend.

    With logarithmic time, counts are logarithmic too if they span over two powers of ten.
    """
    figure = Figure((8, 4.5), dpi=120, layout="constrained")
    ax = figure.add_subplot()
    curves = counts if isinstance(counts, Mapping) else {"": counts}
    values = [count for column in curves.values() for count in column] or [0]
    wide = logarithmic and max(values) > 100 * min(filter(None, values), default=1)
    xs = (_logarithmic if logarithmic else _linear)(ax.xaxis, generations, "generation")
    all_ys = (_logarithmic if wide else _linear)(ax.yaxis, values, label)
    lines = []
    for place, (name, column) in enumerate(curves.items()):
        ys = all_ys[place * len(xs) : (place + 1) * len(xs)]
        color, dashes = f"C{place % _COLORS}", _DASHES[place // _COLORS % len(_DASHES)]
        marker = "." if len(xs) <= _MARKED_POINTS else None
        lines += ax.plot(xs, ys, linewidth=1.2, color=color, linestyle=dashes, marker=marker)
        lines[-1].set_label(shortened(name))
        if mark_extremes:
            for count, marker in (max(column), "^"), (min(column), "v"):
                at = column.index(count)
                ax.plot(xs[at], ys[at], marker, color=color, markersize=6)
    if isinstance(counts, Mapping) and lines:
        more = f"{_LEGEND_ROWS} of {len(lines)}" if len(lines) > _LEGEND_ROWS else None
        figure.legend(
            handles=lines[:_LEGEND_ROWS],
            loc="outside right center",
            title=more,
            frameon=False,
            fontsize="small",
        )
    ax.set_title(one_line(title, _TITLE_LENGTH), parse_math=False)
    ax.grid(alpha=0.3)
    ax.spines[["top", "right"]].set_visible(False)
    return figure


def _tick_whole_numbers(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))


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
        _tick_whole_numbers(axis)
        axis.set_major_formatter("{x:,.0f}")
    axis.set_label_text(label, parse_math=False)
    unit = 10**exponent
    return [(value - offset) / unit for value in values]


def _logarithmic(axis: Axis, values: Sequence[int], label: str) -> list[float]:
    """The values' logarithms, on an axis that shows powers of ten. A value of 0 is left out.

    matplotlib's own logarithmic scale can't be used, because it stops at the largest float.
    """
    least = min((value for value in values if value), default=0)
    if not least or max(values) < 10 * least:
        return _linear(axis, values, label)
    _tick_whole_numbers(axis)
    axis.set_major_formatter(FuncFormatter(lambda exponent, _: f"$10^{{{round(exponent)}}}$"))
    axis.set_label_text(label, parse_math=False)
    return [math.log10(value) if value else math.nan for value in values]
