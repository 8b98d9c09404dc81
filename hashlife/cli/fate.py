"""`hashlife fate`."""

from dataclasses import asdict, replace

import click

import hashlife
from hashlife.cli import options
from hashlife.cli.output import print_json, show_progress


@click.command()
@click.argument("source", metavar="PATTERN")
@click.option(
    "--limit",
    type=options.COUNT,
    default="1e6",
    show_default=True,
    help="Look this many generations ahead.",
)
@options.jump_options
@options.rule_option
@options.json_option
@options.engine_options
def fate(source: str, limit: int, jump: options.Jump, rule: str | None, as_json: bool) -> None:
    """Say what becomes of a pattern, and whether that is proved.

    It dies, repeats, settles, is a gun, grows by a law, or is unknown within the limit.

    Example: hashlife fate gosper-gun
    """
    pattern = jump.apply(options.open_pattern(source, rule))
    result = hashlife.fate(pattern, limit=limit, progress=show_progress())
    if not as_json:
        click.echo(result)
        return
    growth = result.growth and {
        "degree": result.growth.degree,
        "period": result.growth.period,
        "leading": str(result.growth.leading),
        "since": result.growth.since,
    }
    print_json(asdict(replace(result, growth=None)) | {"growth": growth})
