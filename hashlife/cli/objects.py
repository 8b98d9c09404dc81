"""`hashlife objects`."""

from contextlib import nullcontext
from fractions import Fraction
from itertools import islice

import click

from hashlife import Box, LimitError, Pattern
from hashlife.analysis.objects.inventory import Inventory, as_max_period
from hashlife.analysis.objects.lanes import Lane, find_lanes, first_gaps
from hashlife.analysis.objects.listing import Object, as_objects, exact_text
from hashlife.analysis.objects.species import Wanted
from hashlife.analysis.tables import Table, counted
from hashlife.base.files import replacing
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_LISTED_OBJECTS
from hashlife.base.progress import tracking
from hashlife.cli import options
from hashlife.cli.census import max_period_option
from hashlife.cli.output import print_json, print_report, show_progress
from hashlife.cli.population import csv_text
from hashlife.rules.rule import require_plain

_DEFAULT_FIRST = 1000

Row = dict[str, object]  # an object or a lane, as JSON has it

# The columns of the printed table and of a CSV file, for objects and for lanes.
_OBJECT_TABLE = "x y name kind period heading speed lane timing apgcode"
_OBJECT_CSV = "x y width height name kind period heading speed lane timing apgcode"
_LANE_TABLE = "heading lane name count timing gaps apgcode"
_LANE_CSV = "heading lane name count timings gaps apgcode"


@options.pattern_command()
@click.option(
    "--object",
    "name",
    metavar="NAME",
    help="Only this object or kind, such as glider or oscillator.",
)
@click.option("--heading", metavar="H", help="Only the ships with this heading, such as SE.")
@click.option(
    "--by", type=click.Choice(["lane"]), help="List each lane, with the gaps between its ships."
)
@options.region_option
@click.option("--first", type=options.COUNT, help="List at most N.  [default: 1000]")
@max_period_option
@options.output_option(help="Save a .csv, or with - print it.")
@options.json_option
def objects(
    source: str,
    setup: options.Setup,
    name: str | None,
    heading: str | None,
    by: str | None,
    region: Box | None,
    first: int | None,
    max_period: int | None,
    output: str | None,
    as_json: bool,
) -> None:
    """List the objects in reading order, with each ship's lane and timing.

    A ship's lane is the x at which it crosses y = 0, and its timing is the generation at which it
    does. For one that flies due east or west, they are its y, and when it crosses x = 0.

    Example: hashlife objects gosper-gun -g 1e9 --object glider --first 5
    """
    if (path := options.file_to_save(output, as_json)) is not None:
        options.output_format(path, ["csv"])
    pattern = setup.open_to_count(source)
    require_plain(pattern.rule, "a list of objects")
    wanted = (Wanted.ships if by else Wanted)(name, heading, pattern.rule)
    period, most = as_max_period(max_period), _DEFAULT_FIRST if first is None else first
    noun, table_heads, csv_heads = (
        ("lane", _LANE_TABLE, _LANE_CSV) if by else ("object", _OBJECT_TABLE, _OBJECT_CSV)
    )
    with replacing(path) if path else nullcontext() as file:
        pattern = setup.jump(pattern)
        with tracking(show_progress(), "Finding objects"):
            if by:
                lanes = find_lanes(pattern, wanted, region, period)
                total, rows = len(lanes), [_lane_facts(lane) for lane in lanes[:most]]
            else:
                total, rows = _first_objects(pattern, wanted, region, period, most)
        if file:
            file.write_text(csv_text(*row_texts(rows, csv_heads)), encoding="utf-8")
    remaining = total - len(rows)
    if as_json:
        print_json({"generation": pattern.generation, f"{noun}s": rows, "remaining": remaining})
        return
    if output == "-":
        click.echo(csv_text(*row_texts(rows, csv_heads)), nl=False)
    elif not output:
        if by:
            rows = [
                row | {"timing": exact_text(lane.timings[0]), "gaps": first_gaps(lane)}
                for row, lane in zip(rows, lanes, strict=False)
            ]
        caption = f"Generation {abbreviated(pattern.generation)}: {counted(total, noun)}"
        print_report(Table(caption, *row_texts(rows, table_heads)).text())
    if remaining and (first is None or not output):
        note = f"{abbreviated(remaining)} more {'remains' if remaining == 1 else 'remain'}"
        click.echo(f"{note}; --first N lists more.", err=bool(output))


def _first_objects(
    pattern: Pattern, wanted: Wanted, region: Box | None, max_period: int | None, most: int
) -> tuple[int, list[Row]]:
    """How many there are in all, and the facts of the first few."""
    inventory = Inventory(pattern._tree, pattern.rule, region, max_period, wanted)
    total = inventory.counts(wanted).total()
    if (count := min(total, most)) > MAX_LISTED_OBJECTS:
        raise LimitError(
            f"the limit is {MAX_LISTED_OBJECTS:,} objects, not {abbreviated(count)}; "
            "lower --first, or give a --region"
        )
    bodies = islice(inventory.bodies(wanted), count)
    return total, [
        object_facts(found) for found in as_objects(bodies, pattern.rule, pattern.generation)
    ]


def _lane_facts(lane: Lane) -> Row:
    return {
        "apgcode": lane.apgcode,
        "name": lane.name,
        "heading": lane.heading,
        "lane": lane.lane,
        "count": len(lane.timings),
        "timings": lane.timings,
        "gaps": lane.gaps,
    }


def object_facts(found: Object) -> Row:
    keys = "name", "kind", "period", "displacement", "heading", "speed", "lane", "timing", "apgcode"
    return found.box._asdict() | {key: getattr(found, key) for key in keys}


def row_texts(rows: list[Row], columns: str) -> tuple[list[str], list[list[str]]]:
    """The heads of these columns, and the text of each row under them."""
    heads = columns.split()
    return heads, [[_text(row[head]) for head in heads] for row in rows]


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_text, value))
    return exact_text(value) if isinstance(value, int | Fraction) else str(value or "")
