"""`hashlife objects`."""

from contextlib import nullcontext
from fractions import Fraction
from itertools import islice

import click

from hashlife import Box, LimitError
from hashlife.analysis.objects.inventory import Inventory, as_max_period
from hashlife.analysis.objects.listing import Object, as_objects, exact_text
from hashlife.analysis.objects.species import Wanted
from hashlife.analysis.tables import Table, counted
from hashlife.base.files import replacing
from hashlife.base.integers import abbreviated, digits
from hashlife.base.limits import MAX_LISTED_OBJECTS
from hashlife.base.progress import tracking
from hashlife.cli import options
from hashlife.cli.census import max_period_option
from hashlife.cli.output import print_json, print_report, show_progress
from hashlife.cli.population import csv_text
from hashlife.rules.rule import require_plain

_DEFAULT_FIRST = 1000
_COLUMNS = "x y width height name kind period heading speed lane timing apgcode".split()  # noqa: SIM905


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@click.option(
    "--object",
    "name",
    metavar="NAME",
    help="Only this object or kind, such as glider or oscillator.",
)
@click.option("--heading", metavar="H", help="Only the ships with this heading, such as SE.")
@options.region_option
@click.option("--first", type=options.COUNT, help="List at most N.  [default: 1000]")
@max_period_option
@click.option("-o", "--output", metavar="FILE", help="Save a .csv, or with - print it.")
@options.rule_option
@options.marks_option
@options.json_option
@options.engine_options
def objects(
    source: str,
    jump: options.Jump,
    name: str | None,
    heading: str | None,
    region: Box | None,
    first: int | None,
    max_period: int | None,
    output: str | None,
    rule: str | None,
    marks: bool | None,
    as_json: bool,
) -> None:
    """List the objects in reading order, with each ship's lane and timing.

    A ship's lane is the x at which it crosses y = 0, and its timing is the generation at which it
    does. For one that flies due east or west, they are its y, and when it crosses x = 0.

    Example: hashlife objects gosper-gun -g 1e9 --object glider --first 5
    """
    if output is not None and output != "-":
        options.output_format(output, ["csv"])
    if output == "-" and as_json:
        raise click.UsageError("-o - and --json would both print; give one")
    pattern = options.open_to_count(source, rule, marks)
    require_plain(pattern.rule, "a list of objects")
    wanted, period = Wanted(name, heading, pattern.rule), as_max_period(max_period)
    with replacing(output) if output and output != "-" else nullcontext() as file:
        pattern = jump.apply(pattern)
        with tracking(show_progress(), "Finding objects"):
            inventory = Inventory(pattern._tree, pattern.rule, region, period, wanted)
        total = inventory.counts(wanted).total()
        count = min(total, _DEFAULT_FIRST if first is None else first)
        if count > MAX_LISTED_OBJECTS:
            raise LimitError(
                f"the limit is {MAX_LISTED_OBJECTS:,} objects, not {abbreviated(count)}; "
                "lower --first, or give a --region"
            )
        bodies = islice(inventory.bodies(wanted), count)
        rows = [_facts(found) for found in as_objects(bodies, pattern.rule, pattern.generation)]
        if file:
            file.write_text(_csv(rows), encoding="utf-8")
    remaining = total - count
    if as_json:
        print_json({"generation": pattern.generation, "objects": rows, "remaining": remaining})
        return
    if output == "-":
        click.echo(_csv(rows), nl=False)
    elif not output:
        caption = f"Generation {abbreviated(pattern.generation)}: {counted(total, 'object')}"
        heads = [head for head in _COLUMNS if head not in ("width", "height")]
        print_report(Table(caption, heads, [_texts(row, heads) for row in rows]).text())
    if remaining and (first is None or not output):
        note = f"{abbreviated(remaining)} more {'remains' if remaining == 1 else 'remain'}"
        click.echo(f"{note}; --first N lists more.", err=bool(output))


def _facts(found: Object) -> dict[str, object]:
    keys = "name", "kind", "period", "displacement", "heading", "speed", "lane", "timing", "apgcode"
    return found.box._asdict() | {key: _for_json(getattr(found, key)) for key in keys}


def _for_json(value: object) -> object:
    """JSON has no fractions, so one becomes text such as `5/2`."""
    return exact_text(value) if isinstance(value, Fraction) else value


def _texts(row: dict[str, object], heads: list[str]) -> list[str]:
    values = (row[head] for head in heads)
    return [digits(value) if isinstance(value, int) else str(value or "") for value in values]


def _csv(rows: list[dict[str, object]]) -> str:
    return csv_text(_COLUMNS, (_texts(row, _COLUMNS) for row in rows))
