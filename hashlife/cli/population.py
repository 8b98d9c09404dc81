"""`hashlife population`."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

import hashlife
from hashlife import Box, LimitError, Pattern
from hashlife.base.files import replacing
from hashlife.base.integers import abbreviated, digits
from hashlife.base.limits import MAX_POINTS
from hashlife.base.spacing import equal_ratios, equal_steps
from hashlife.cli import options
from hashlife.cli.output import print_json, printable, show_progress

_DEFAULT_SPAN = 1000
_DEFAULT_POINTS, _DEFAULT_LOG_POINTS = 1001, 200
_PLOTS = ("png", "svg", "pdf")


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@click.option("--every", type=options.COUNT, metavar="K", help="Count every K generations.")
@click.option(
    "--points",
    type=options.COUNT,
    metavar="K",
    help="Count at K generations, from first to last.  [default: 1001, or 200 with --log]",
)
@click.option("--log", "logarithmic", is_flag=True, help="Space the points in logarithmic time.")
@options.region_option
@click.option(
    "--object", "wanted", metavar="NAME", help="Count this object, such as glider, and not cells."
)
@click.option("-o", "--output", metavar="FILE", help="Save a .csv, or a plot: .png, .svg or .pdf.")
@options.rule_option
@options.json_option
@options.engine_options
def population(
    source: str,
    jump: options.Jump,
    every: int | None,
    points: int | None,
    logarithmic: bool,
    region: Box | None,
    wanted: str | None,
    output: str | None,
    rule: str | None,
    as_json: bool,
) -> None:
    """Give the population through time, as CSV, JSON or a plot.

    It covers 1000 generations unless -g or --to says otherwise.

    Example: hashlife population acorn -g 6000 -o acorn.png
    """
    if every is not None and (points is not None or logarithmic):
        raise click.UsageError("--every goes with neither --points nor --log")
    if 0 in (every, points):
        raise click.UsageError("--every and --points must be at least 1")
    format = Path(output).suffix.lower()[1:] if output is not None else "csv"
    if format not in ("csv", *_PLOTS):
        raise ValueError(f"{output}: the output must end in .csv, .png, .svg or .pdf")
    pattern = options.open_pattern(source, rule)
    offsets = _offsets(jump.generations(pattern, _DEFAULT_SPAN), every, points, logarithmic)
    generations = [pattern.generation + offset for offset in offsets]
    with replacing(output) if output else nullcontext() as file:
        counts = _counts(pattern, offsets, region, wanted)
        if file and format in _PLOTS:
            from hashlife.viewer.curves import curve

            title = printable(pattern.name or "")
            if region:
                x, y, width, height = map(abbreviated, region)
                title += f" in {width} by {height} at ({x}, {y})"
            label = f"{printable(wanted)} count" if wanted else "population"
            curve(generations, counts, title, label, logarithmic).savefig(file, format=format)
        elif file:
            file.write_text(_csv(generations, counts), encoding="ascii")
    if as_json:
        print_json({"generations": generations, "populations": counts})
    elif not output:
        click.echo(_csv(generations, counts), nl=False)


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


def _counts(
    pattern: Pattern, offsets: Sequence[int], region: Box | None, wanted: str | None
) -> list[int]:
    if wanted is None:
        return hashlife.populations(pattern, offsets, region, progress=show_progress())
    from hashlife.analysis.populations import object_counts

    return object_counts(pattern, offsets, region, wanted, show_progress())


def _csv(generations: Sequence[int], counts: Sequence[int]) -> str:
    rows = (f"{digits(t)},{digits(count)}\n" for t, count in zip(generations, counts, strict=True))
    return "generation,population\n" + "".join(rows)
