"""`hashlife run`."""

import time
from pathlib import Path

import click

import hashlife
from hashlife import Pattern
from hashlife.base.files import check_writable
from hashlife.base.integers import abbreviated
from hashlife.cli import options
from hashlife.cli.output import print_json, printable, show_progress
from hashlife.formats import check_savable
from hashlife.formats.checkpoint import advance_with_checkpoint


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.rule_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Save the result: .rle, .mc, .cells or .lif, with .gz or not.",
)
@click.option(
    "--checkpoint",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the state here now and then, and when stopped. The same command resumes from it.",
)
@options.json_option
@options.engine_options
def run(
    source: str,
    jump: options.Jump,
    rule: str | None,
    output: str | None,
    checkpoint: Path | None,
    as_json: bool,
) -> None:
    """Jump ahead, report, and save the result.

    Example: hashlife run gosper-gun -g 1e9 -o later.mc
    """
    if output and checkpoint and Path(output).resolve() == checkpoint.resolve():
        raise click.UsageError("-o and --checkpoint must name different files")
    pattern = options.open_pattern(source, rule)
    if output:
        check_savable(output, pattern.rule)
        check_writable(output)
    started = time.perf_counter()
    if checkpoint:
        later = advance_with_checkpoint(
            pattern, jump.generations(pattern), checkpoint.expanduser(), progress=show_progress()
        )
    else:
        later = jump.apply(pattern)
    population = later.population
    seconds = time.perf_counter() - started
    if as_json:
        print_json(
            {
                "name": later.name,
                "rule": str(later.rule),
                "generation": later.generation,
                "population": population,
                "box": later.box and later.box._asdict(),
                "seconds": seconds,
            }
        )
    else:
        click.echo(_report(later, population, seconds))
    if output:
        hashlife.save(later, output, progress=show_progress())


def _report(pattern: Pattern, population: int, seconds: float) -> str:
    box = "none: no cell is alive"
    if pattern.box:
        x, y, width, height = map(abbreviated, pattern.box)
        box = f"{width} by {height}, at ({x}, {y})"
    rows = {
        "pattern": printable(pattern.name or ""),
        "rule": str(pattern.rule),
        "generation": abbreviated(pattern.generation),
        "population": abbreviated(population),
        "box": box,
        "time": f"{seconds:.3f} s",
    }
    lines = [f"{label:<12}{value}" for label, value in rows.items() if value]
    if "~" in rows["generation"] + rows["population"] + box:
        lines.append("Numbers marked ~ are rounded; --json gives every digit.")
    return "\n".join(lines)
