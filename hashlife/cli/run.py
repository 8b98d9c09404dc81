"""`hashlife run`."""

import sys
import time
from pathlib import Path

import click

import hashlife
from hashlife import FormatError, Pattern, Rule
from hashlife.analysis.tables import fact_table
from hashlife.base.files import check_writable
from hashlife.base.integers import abbreviated
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress
from hashlife.formats.writing import check_savable, format_name


@click.command()
@click.argument("source", metavar="PATTERN")
@options.jump_options
@options.rule_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Save the result: .rle, .mc, .cells or .lif, with .gz or not. "
    "With -, print the pattern in place of the report.",
)
@click.option(
    "--format",
    metavar="NAME",
    help="Write rle, macrocell, plaintext, life106 or apgcode.  "
    "[default: by the extension, and rle for -]",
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
    format: str | None,
    checkpoint: Path | None,
    as_json: bool,
) -> None:
    """Jump ahead, report, and save the result.

    Example: hashlife run gosper-gun -g 1e9 -o later.mc
    """
    if output and checkpoint and Path(output).resolve() == checkpoint.resolve():
        raise click.UsageError("-o and --checkpoint must name different files")
    if output == "-" and as_json:
        raise click.UsageError("give -o - or --json, not both")
    if format is not None and not output:
        raise click.UsageError("--format needs -o FILE, or -o - for standard output")
    if output:
        format = _chosen_format(output, format)
    pattern = options.open_pattern(source, rule)
    if output:
        _check_output(output, format, pattern.rule)
    started = time.perf_counter()
    if checkpoint:
        from hashlife.formats.checkpoint import advance_with_checkpoint  # slow to import

        later = advance_with_checkpoint(
            pattern, jump.generations(pattern), checkpoint.expanduser(), progress=show_progress()
        )
    else:
        later = jump.apply(pattern)
    if output == "-":
        _print_pattern(later, format or "rle")
        return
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
        print_report(_report(later, population, seconds))
    if output:
        hashlife.save(later, output, format, progress=show_progress())


def _chosen_format(output: str, format: str | None) -> str:
    try:
        return format_name(output, "rle" if output == "-" and format is None else format)
    except FormatError as error:
        raise click.UsageError(str(error)) from None


def _check_output(output: str, format: str | None, rule: Rule) -> None:
    """Raises now what writing the result would raise after a long jump."""
    check_savable(output, rule, format)
    if output != "-":
        check_writable(output)


def _print_pattern(pattern: Pattern, format: str) -> None:
    """In UTF-8 like a file, whatever the terminal's encoding, so that a pipe loses nothing."""
    text = hashlife.dumps(pattern, format, progress=show_progress())
    sys.stdout.buffer.write(text.encode(errors="replace"))
    if not text.endswith("\n"):
        sys.stdout.buffer.write(b"\n")


def _report(pattern: Pattern, population: int, seconds: float) -> str:
    box = "none: no cell is alive"
    if pattern.box:
        x, y, width, height = map(abbreviated, pattern.box)
        box = f"{width} by {height}, at ({x}, {y})"
    facts = {
        "pattern": pattern.name,
        "rule": str(pattern.rule),
        "generation": abbreviated(pattern.generation),
        "population": abbreviated(population),
        "box": box,
        "time": f"{seconds:.3f} s",
    }
    return fact_table("", facts).text()
