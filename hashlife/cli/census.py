"""`hashlife census`."""

from dataclasses import asdict

import click

import hashlife
from hashlife import Box
from hashlife.cli import options
from hashlife.cli.output import print_json, show_progress


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.region_option
@click.option(
    "--max-period",
    type=options.COUNT,
    help="Search periods up to N.  [default: 64, and on to 1024 where that is cheap]",
)
@options.rule_option
@options.json_option
@options.engine_options
def census(
    source: str,
    jump: options.Jump,
    region: Box | None,
    max_period: int | None,
    rule: str | None,
    as_json: bool,
) -> None:
    """Count the still lifes, oscillators and spaceships.

    A region selects whole objects, by the first cell of each in reading order.

    Example: hashlife census gosper-gun -g 1e18
    """
    if max_period == 0:
        raise click.UsageError("--max-period must be at least 1")
    pattern = jump.apply(options.open_pattern(source, rule))
    result = hashlife.census(pattern, region, max_period=max_period, progress=show_progress())
    if as_json:
        print_json(asdict(result))
        return
    click.echo(text := str(result))
    if "~" in text:
        click.echo("Numbers marked ~ are rounded; --json gives every digit.")
