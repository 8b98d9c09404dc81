"""`hashlife through`."""

from dataclasses import asdict
from itertools import islice

import click

import hashlife
from hashlife import Box
from hashlife.analysis.objects.species import tally_table
from hashlife.analysis.tables import Table, counted
from hashlife.base.integers import abbreviated
from hashlife.cli import options
from hashlife.cli.objects import object_facts, row_texts
from hashlife.cli.output import print_json, print_report, show_progress

_COLUMNS = "generation x y name heading speed lane timing apgcode"


@options.pattern_command()
@click.option("--region", type=options.REGION, required=True, help="The box that ships must touch.")
@click.option("--object", "name", metavar="NAME", help="Only this ship, such as glider.")
@click.option("--first", type=options.LISTED, default="5", help="List N ships.  [default: 5]")
@options.json_option
def through(
    source: str, setup: options.Setup, region: Box, name: str | None, first: int, as_json: bool
) -> None:
    """Count the ships that pass through a region, and list the first few.

    Each ship counts once, at the first generation at which it has a cell there. Say with -g or --to
    how long to watch.

    Example: hashlife through gosper-gun -g 1e18 --region 0,100,200,1
    """
    setup.require_span()
    pattern = setup.open_to_count(source)
    generations = setup.generations(pattern)
    traffic = hashlife.ships_through(
        pattern, region, generations, name=name, progress=show_progress()
    )
    kinds, total = traffic._tallies(), traffic.count()
    ships = [
        {"generation": ship.pattern.generation, **object_facts(ship)}
        for ship in islice(traffic, min(first, total))
    ]
    traffic.close()
    start, end = pattern.generation, pattern.generation + generations
    if as_json:
        counts = {"count": total, "counts": [asdict(tally) for tally in kinds]}
        print_json({"start": start, "end": end, **counts, "ships": ships})
        return
    caption = f"Generations {abbreviated(start)} to {abbreviated(end)}: {counted(total, 'ship')}"
    tables = [tally_table(caption, kinds)]
    if ships:
        caption = (
            "As they arrive:" if len(ships) == total else f"The first {len(ships):,} to arrive:"
        )
        tables.append(Table(caption, *row_texts(ships, _COLUMNS)))
    print_report("\n\n".join(table.text() for table in tables))
