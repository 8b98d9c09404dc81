"""`hashlife when`."""

from dataclasses import replace
from itertools import islice

import click

import hashlife
from hashlife import Box
from hashlife.analysis.tables import counted
from hashlife.base.integers import abbreviated, digits
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress
from hashlife.pattern.marks import has_marks, live_cells


@options.pattern_command()
@click.option("--changes", type=options.REGION, help="This box differs from the start.")
@click.option("--occupied", type=options.REGION, help="This box has a live cell.")
@click.option("--empty", type=options.REGION, help="This box has no live cell.")
@click.option("--shows", metavar="FILE", help="This pattern stands in its place, untouched.")
@click.option("--population", type=options.COUNT, help="There are at least N cells.")
@click.option("--count", "counts", is_flag=True, help="Count the generations at which it holds.")
@click.option("--first", type=options.LISTED, help="List the first N of those generations.")
@options.json_option
def when(
    source: str,
    setup: options.Setup,
    changes: Box | None,
    occupied: Box | None,
    empty: Box | None,
    shows: str | None,
    population: int | None,
    counts: bool,
    first: int | None,
    as_json: bool,
) -> None:
    """Find the first generation at which a condition holds.

    Give one condition, and with -g or --to, how far to look. The answer is exact for every
    generation, from the pattern's own to the last.

    Example: hashlife when gosper-gun -g 1e12 --occupied 1e9,1e9-13,3,3
    """
    if [changes, occupied, empty, shows, population].count(None) != 4:
        raise click.UsageError(
            "give one of --changes, --occupied, --empty, --shows or --population"
        )
    setup.require_span()
    pattern = setup.open_to_count(source)
    shown = None if shows is None else setup.open_to_count(shows)
    if shown and has_marks(shown) and not setup.marks:  # they stayed, since it has state 6
        shown = shown._with(live_cells(shown._tree))
    events = hashlife.when(
        pattern,
        setup.generations(pattern),
        changes=changes,
        occupied=occupied,
        empty=empty,
        shows=shown,
        population=population,
        progress=show_progress(),
    )
    events = replace(events, _ignores_marks=has_marks(pattern) and not setup.marks)
    listed = None if first is None else list(islice(events, first))
    if as_json:
        answers = {"first": events.first, "count": events.count if counts else None}
        print_json({"start": events.start, "end": events.end, **answers, "generations": listed})
    elif listed is not None and not counts:
        click.echo("".join(f"{digits(generation)}\n" for generation in listed), nl=False)
    elif counts and events:
        span = f"from {abbreviated(events.start)} to {abbreviated(events.end)}"
        lines = [events, f"That holds at {counted(events.count, 'generation')} {span}."]
        print_report("\n".join(map(str, [*lines, *map(digits, listed or ())])))
    else:
        print_report(events)
