"""`hashlife population`."""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import get_args

import click

from hashlife import Box, LimitError, Pattern
from hashlife.analysis.extrema import with_extrema
from hashlife.analysis.populations import TOTAL, Grouping, as_columns, counter, measure
from hashlife.base.files import replacing
from hashlife.base.integers import abbreviated, digits
from hashlife.base.limits import MAX_EXTREMA_SPAN, MAX_OBJECT_EXTREMA_SPAN, MAX_POINTS
from hashlife.base.spacing import equal_ratios, equal_steps
from hashlife.base.text import printable
from hashlife.cli import options
from hashlife.cli.output import print_json, show_progress
from hashlife.pattern.marks import has_marks, live_cells

_DEFAULT_SPAN = 1000
_DEFAULT_POINTS, _DEFAULT_LOG_POINTS = 1001, 200
_PLOTS = ("png", "svg", "pdf")


@options.pattern_command()
@options.positive_option("--every", metavar="K", help="Count every K generations.")
@options.positive_option(
    "--points",
    metavar="K",
    help="Count at K generations, from first to last.  [default: 1001, or 200 with --log]",
)
@click.option("--log", "logarithmic", is_flag=True, help="Space the points in logarithmic time.")
@options.region_option
@click.option(
    "--object", "name", metavar="NAME", help="Count this object or kind, such as glider, not cells."
)
@click.option("--heading", metavar="H", help="Count the ships with this heading, such as SE.")
@click.option("--by", type=click.Choice(get_args(Grouping)), help="Give a column for each.")
@click.option("--extrema", is_flag=True, help="Add the peaks and troughs between the points.")
@options.output_option(help="Save a .csv, or a plot: .png, .svg or .pdf.")
@options.json_option
def population(
    source: str,
    setup: options.Setup,
    every: int | None,
    points: int | None,
    logarithmic: bool,
    region: Box | None,
    name: str | None,
    heading: str | None,
    by: Grouping | None,
    extrema: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Give the population through time, as CSV, JSON or a plot.

    It covers 1000 generations unless -g or --to says otherwise.

    Example: hashlife population acorn -g 6000 -o acorn.png
    """
    if every is not None and (points is not None or logarithmic):
        raise click.UsageError("--every goes with neither --points nor --log")
    if by == "state" and (name is not None or heading is not None):
        raise click.UsageError(
            "--by state counts cells, so it goes with neither --object nor --heading"
        )
    output = options.file_to_save(output, as_json)
    format = "csv" if output is None else options.output_format(output, ["csv", *_PLOTS])
    setup = replace(setup, marks=by == "state" if setup.marks is None else setup.marks)
    pattern = setup.open_to_count(source)
    offsets = _offsets(setup.generations(pattern, _DEFAULT_SPAN), every, points, logarithmic)
    count = count_all = counter(pattern.rule, region, name, heading, by)
    # A pattern with a cell of state 6 keeps its marks, since that state changes which cells live.
    # So we run it with the marks, and leave them out of each count.
    if has_marks(pattern) and not setup.marks:
        count = lambda tree: count_all(live_cells(tree))  # noqa: E731
    label = _label(name, heading, by)
    full_span = MAX_EXTREMA_SPAN if label == TOTAL else MAX_OBJECT_EXTREMA_SPAN
    is_exact = offsets[-1] - offsets[0] <= full_span
    with replacing(output) if output else nullcontext() as file:
        if extrema:
            found = with_extrema(pattern, offsets, count, full_span, show_progress())
            offsets, rows = list(found), list(found.values())
        else:
            rows = measure(pattern, offsets, count, show_progress())
        generations = [pattern.generation + offset for offset in offsets]
        columns = as_columns(rows, by)
        if file and format in _PLOTS:
            from hashlife.viewer.curves import curve

            curves = columns if by else columns[TOTAL]
            title = _title(pattern, region)
            figure = curve(generations, curves, title, label, logarithmic, mark_extremes=extrema)
            figure.savefig(file, format=format)
        elif file:
            file.write_text(_csv(generations, columns), encoding="utf-8")
    if as_json:
        answer: dict[str, object] = {"generations": generations}
        answer["populations"] = [sum(row.values()) for row in rows]
        if by:
            answer |= {"by": by, "columns": columns}
        if extrema:
            extremes = {head: _extremes(generations, counts) for head, counts in columns.items()}
            answer |= {"extrema": extremes, "every_generation": is_exact}
        print_json(answer)
    elif not output:
        click.echo(_csv(generations, columns), nl=False)
    if extrema and not is_exact:
        click.echo(
            f"hashlife: past {full_span:,} generations, --extrema searches only near the turns of "
            "the curve, so it can miss a narrow peak or trough",
            err=True,
        )


def _offsets(span: int, every: int | None, points: int | None, logarithmic: bool) -> Sequence[int]:
    """The numbers of generations after which to count."""
    points = points or (_DEFAULT_LOG_POINTS if logarithmic else _DEFAULT_POINTS)
    count = span // every + 1 if every else min(points, span + 1)
    if count > MAX_POINTS:
        raise LimitError(f"the limit is {MAX_POINTS:,} points, not {abbreviated(count)}")
    if every:
        return range(0, span + 1, every)
    if logarithmic and count > 1:
        return [0, *equal_ratios(span, count - 1)]
    return equal_steps(span, count)


def _extremes(generations: Sequence[int], counts: list[int]) -> dict[str, dict[str, int]]:
    """The greatest and the least count, and the first of these generations that has each."""
    return {
        key: {"generation": generations[counts.index(count)], "population": count}
        for key, count in (("max", max(counts)), ("min", min(counts)))
    }


def _label(name: str | None, heading: str | None, by: Grouping | None) -> str:
    """What is counted, for the axis of a plot."""
    if name is None and heading is None and by in (None, "state"):
        return TOTAL
    what = printable(name) if name else "object" if by == "object" and not heading else "spaceship"
    return f"{what} count, heading {heading.upper()}" if heading else f"{what} count"


def _title(pattern: Pattern, region: Box | None) -> str:
    title = printable(pattern.name or "")
    if region:
        x, y, width, height = map(abbreviated, region)
        title += f" in {width} by {height} at ({x}, {y})"
    return title


def _csv(generations: Sequence[int], columns: dict[str, list[int]]) -> str:
    rows = zip(generations, *columns.values(), strict=True)
    return csv_text(["generation", *columns], (map(digits, row) for row in rows))


def csv_text(heads: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(heads)
    writer.writerows(rows)
    return text.getvalue()
