"""`hashlife fate`."""

import json
from dataclasses import asdict, replace
from typing import Any

import click

import hashlife
from hashlife.analysis.tables import Table, counted
from hashlife.base.integers import abbreviated
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress


@options.pattern_command("sources", metavar="PATTERN...", nargs=-1, required=True)
@click.option(
    "--limit",
    type=options.COUNT,
    default="1e6",
    show_default=True,
    help="Look this many generations ahead, and as far past a meeting of two parts.",
)
@options.positive_option("--period", help="Try this period first, whatever the limit.")
@options.json_option
def fate(
    sources: tuple[str, ...], limit: int, period: int | None, setup: options.Setup, as_json: bool
) -> None:
    """Say what becomes of a pattern, and whether that is proved.

    It dies, repeats, settles, is a gun, grows by a law, or is unknown within the limit. Several
    patterns give a table.

    Example: hashlife fate gosper-gun
    """
    # All are opened first, so that a mistyped name doesn't come after minutes of work.
    patterns = [setup.open_to_count(source) for source in sources]
    results = [
        hashlife.fate(setup.jump(pattern), limit=limit, period=period, progress=show_progress())
        for pattern in patterns
    ]
    named = list(zip(sources, results, strict=True))
    if len(named) == 1 and as_json:
        print_json(_as_json(results[0]))
    elif len(named) == 1:
        print_report(results[0])
    elif as_json:
        print_json([{"pattern": source} | _as_json(result) for source, result in named])
    else:
        proved = sum(result.proved for result in results)
        heads = "pattern", "fate", "period", "speed", "population", "since", "proved", "name"
        rows = [(source, *_as_row(result)) for source, result in named]
        print_report(
            Table(f"{counted(len(rows), 'pattern')}, {proved:,} proved", heads, rows).text()
        )


def _as_row(result: "hashlife.Fate") -> tuple[str, ...]:
    def number(value: int | None) -> str:
        return "" if value is None else abbreviated(value)

    population, since = number(result.population), number(result.since)
    if result.growth:
        population = result.growth._leading_term()
        since += " or earlier" if "since" in result.growth.upper_bounds else ""
    elif result.trend:
        population = f"{result.trend} (estimate)"
    proved = "yes" if result.proved else f"no, checked to {number(result.checked_to)}"
    speed = result.speed or ""
    return result.kind, number(result.period), speed, population, since, proved, result.name or ""


def _as_json(result: "hashlife.Fate") -> dict[str, Any]:
    shown = "degree", "period", "leading", "since", "upper_bounds"
    growth = result.growth and {name: getattr(result.growth, name) for name in shown}
    fields = asdict(replace(result, growth=None)) | {"growth": growth, "speed": result.speed}
    fields["constellations"] = None if result.objects is None else dict(result.constellations or ())
    # JSON has no exact fractions, so a leading term, a lane or a timing may be a string.
    return dict(json.loads(json.dumps(fields, default=str)))
