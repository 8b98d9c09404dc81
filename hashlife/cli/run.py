"""`hashlife run`."""

import sys
import time
from pathlib import Path
from typing import Any

import click

import hashlife
from hashlife import Pattern
from hashlife.analysis.tables import fact_table
from hashlife.base.files import check_writable, with_home
from hashlife.base.integers import abbreviated
from hashlife.cli import options
from hashlife.cli.output import print_json, print_report, show_progress
from hashlife.formats.writing import check_savable, format_for
from hashlife.pattern.marks import count_only_marked, live_cells
from hashlife.rules.rule import without_marks


@options.pattern_command()
@options.output_option(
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
def run(
    source: str,
    setup: options.Setup,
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
    path = options.file_to_save(output, as_json)
    if format is not None and not output:
        raise click.UsageError("--format needs -o FILE, or -o - for standard output")
    if output:
        with options.as_wrong_call():
            format = format_for(output, "rle" if output == "-" and format is None else format).name
    pattern = setup.open_to_show(source)
    if output:  # so that a refusal doesn't come after a long jump
        check_savable(path, pattern.rule, format)
    if path:
        check_writable(path)
    started = time.perf_counter()
    if checkpoint:
        from hashlife.formats.checkpoint import advance_with_checkpoint  # slow to import

        later = advance_with_checkpoint(
            pattern,
            setup.generations(pattern),
            Path(with_home(checkpoint)),
            progress=show_progress(),
        )
    else:
        later = setup.jump(pattern)
    if output == "-":  # in UTF-8 like a file, whatever the terminal's, so a pipe loses nothing
        text = hashlife.dumps(later, format or "rle", progress=show_progress())
        sys.stdout.buffer.write(text.removesuffix("\n").encode(errors="replace") + b"\n")
        return
    facts = _facts(later) | {"seconds": time.perf_counter() - started}
    if as_json:
        print_json(facts)
    else:
        print_report(_report(facts))
    if output:
        hashlife.save(later, output, format, progress=show_progress())


def _facts(pattern: Pattern) -> dict[str, Any]:
    """What --json prints. The population and the box are of the live cells, without the marks."""
    marked = without_marks(pattern.rule) is not None
    live = live_cells(pattern._tree) if marked else pattern._tree
    return {
        "name": pattern.name,
        "rule": str(pattern.rule),
        "generation": pattern.generation,
        "population": live.population,
        **({"marked": count_only_marked(pattern)} if marked else {}),
        "box": live.bounds._asdict() if live else None,
    }


def _report(facts: dict[str, Any]) -> str:
    box = "none: no cell is alive"
    if facts["box"]:
        x, y, width, height = map(abbreviated, facts["box"].values())
        box = f"{width} by {height}, at ({x}, {y})"
    rows = {
        "pattern": facts["name"],
        "rule": facts["rule"],
        "generation": abbreviated(facts["generation"]),
        "population": abbreviated(facts["population"]),
        "marked": f"{abbreviated(facts['marked'])} dead cells" if "marked" in facts else None,
        "box": box,
        "time": f"{facts['seconds']:.3f} s",
    }
    return fact_table("", rows).text()
