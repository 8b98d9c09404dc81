"""`hashlife identify`."""

from dataclasses import fields
from fractions import Fraction

import click

import hashlife
from hashlife import Pattern
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress


@click.command()
@click.argument("source", metavar="PATTERN")
@click.option("--period", type=options.COUNT, help="A period to try first, however long.")
@options.jump_options
@options.rule_option
@options.marks_option
@options.json_option
@options.engine_options
def identify(
    source: str,
    period: int | None,
    jump: options.Jump,
    rule: str | None,
    marks: bool | None,
    as_json: bool,
) -> None:
    """Measure a still life, an oscillator or a spaceship.

    It gives the period, mod, speed, heat, volatility, symmetry and range of rules.

    Example: hashlife identify pentadecathlon
    """
    if period == 0:
        raise click.UsageError("--period must be at least 1")
    pattern = jump.apply(options.open_to_count(source, rule, marks))
    identity = hashlife.identify(pattern, period=period, progress=show_progress())
    if as_json:
        print_json({f.name: _plain(getattr(identity, f.name)) for f in fields(identity)})
    else:
        print_report(identity)


def _plain(value: object) -> object:
    """A fraction as exact text, and a set of cells as its population."""
    if isinstance(value, Pattern):
        return value.population
    return str(value) if isinstance(value, Fraction) else value
