"""`hashlife census`."""

from dataclasses import asdict

import hashlife
from hashlife import Box
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress
from hashlife.rules.rule import require_plain

max_period_option = options.positive_option(
    "--max-period", help="Search periods up to N.  [default: 1024, or less past 10,000 cells]"
)


@options.pattern_command()
@options.region_option
@max_period_option
@options.json_option
def census(
    source: str, setup: options.Setup, region: Box | None, max_period: int | None, as_json: bool
) -> None:
    """Count the still lifes, oscillators and spaceships.

    A region selects whole objects, by the first cell of each in reading order.

    Example: hashlife census gosper-gun -g 1e18
    """
    pattern = setup.open_to_count(source)
    require_plain(pattern.rule, "a census")  # before a jump that may be long
    pattern = setup.jump(pattern)
    result = hashlife.census(pattern, region, max_period=max_period, progress=show_progress())
    if as_json:
        print_json({key: value for key, value in asdict(result).items() if key[0] != "_"})
    else:
        print_report(result)
