"""The arguments and options that several commands share."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import click

import hashlife
from hashlife import Box, LimitError, Pattern
from hashlife.base.files import format_of
from hashlife.base.geometry import as_box
from hashlife.base.integers import abbreviated, as_count, parse_integer, within_limit
from hashlife.base.limits import MAX_LISTED_OBJECTS
from hashlife.base.settings import as_bytes
from hashlife.base.text import printable
from hashlife.cli.output import saving_first, show_progress
from hashlife.cli.streams import named_error
from hashlife.pattern.marks import count_only_marked, drop_marks, has_marks

Value = TypeVar("Value")
Command = Callable[..., None]


class Parsed(click.ParamType[Value]):
    """An option's type, from a function that raises ValueError at text that it can't read."""

    def __init__(self, name: str, parse: Callable[[str], Value]) -> None:
        self.name, self._parse = name, parse

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> Value:
        try:
            return self._parse(str(value))
        except LimitError:
            raise
        except ValueError as error:
            self.fail(str(error), param, ctx)


def _at_least_one(context: click.Context, option: click.Parameter, value: int | None) -> int | None:
    """The callback of a `COUNT` that can't be 0."""
    if value == 0:
        raise click.UsageError(f"{option.opts[0]} must be at least 1", context)
    return value


def _parse_region(text: str) -> Box:
    parts = text.split(",")
    if len(parts) != 4:
        raise ValueError(f"a region is X,Y,WIDTH,HEIGHT, but {text!r} has {len(parts)} parts")
    return as_box([parse_integer(part) for part in parts])


def _parse_count(text: str) -> int:
    return as_count(parse_integer(text), "the number")


COUNT = Parsed("N", _parse_count)
REGION = Parsed("X,Y,W,H", _parse_region)
LISTED = Parsed("N", lambda text: within_limit(_parse_count(text), MAX_LISTED_OBJECTS, "a list"))

output_option = functools.partial(click.option, "-o", "--output", metavar="FILE")
positive_option = functools.partial(click.option, type=COUNT, callback=_at_least_one)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, with exact numbers."
)
region_option = click.option(
    "--region",
    type=REGION,
    help="Only this box: its top-left cell, width and height.",
)
rule_option = click.option("--rule", metavar="RULE", help="Run under this rule, such as B36/S23.")


def _configure(context: click.Context, option: click.Parameter, value: int | None) -> None:
    hashlife.configure(**{str(option.name): value})


def with_engine_options(command: click.Command) -> click.Command:
    """Adds --memory and --threads after the command's own options. They apply themselves."""
    option = functools.partial(click.option, callback=_configure, expose_value=False)
    memory_help = "The memory budget, such as 2GB.  [default: half of what it may use]"
    option("--memory", type=Parsed("SIZE", as_bytes), help=memory_help)(command)
    threads_help = "Threads to use.  [default: all cores]"
    return option("--threads", type=click.IntRange(min=1), metavar="N", help=threads_help)(command)


@contextmanager
def as_wrong_call() -> Iterator[None]:
    """Turns the library's refusal of an option into a usage error, like one of click's own."""
    try:
        yield
    except LimitError:
        raise
    except ValueError as error:
        raise click.UsageError(str(error)) from None


def output_format(output: str, formats: Sequence[str]) -> str:
    """The format that the extension of -o names. Any but these is a wrong call."""
    with as_wrong_call():
        return format_of(output, formats)


def file_to_save(output: str | None, as_json: bool) -> str | None:
    """The file that -o names. There is none for `-o -`, which prints what it would have held."""
    if output == "-" and as_json:
        raise click.UsageError("give -o - or --json, not both")
    return None if output == "-" else output


@dataclass(frozen=True)
class Setup:
    """How to open a PATTERN, by --rule and --marks, and how far to run it, by -g or --to."""

    by: int | None
    to: int | None
    rule: str | None
    marks: bool | None

    def open_to_show(self, source: str) -> Pattern:
        """The pattern that a PATTERN argument names, with its marks unless --no-marks was given."""
        pattern = self._load(source, marks=self.marks is not False)
        return drop_marks(pattern) if self.marks is False else pattern

    def open_to_count(self, source: str) -> Pattern:
        """The pattern that a PATTERN argument names, without its marks unless --marks was given."""
        pattern = self._load(source, marks=True)
        live = pattern if self.marks else drop_marks(pattern)
        if live is not pattern and (count := count_only_marked(pattern)):
            note = f"{printable(source)}: cells that are only marked, and not counted"
            click.echo(f"hashlife: {note}: {abbreviated(count)}", err=True)
        elif has_marks(live) and not self.marks:
            note = "state 6 changes which cells live, so the marks stay"
            counted = "only `population` and `when` leave them out of a count"
            click.echo(f"hashlife: {printable(source)}: {note}; {counted}", err=True)
        return live

    def _load(self, source: str, marks: bool) -> Pattern:
        try:
            file = sys.stdin.buffer if source == "-" else source
            return hashlife.load(file, rule=self.rule, marks=marks, progress=show_progress())
        except OSError as error:
            if source == "-" and error.errno and not error.filename:
                raise named_error(error, "standard input") from None
            raise

    def generations(self, pattern: Pattern, default: int = 0) -> int:
        """How far to advance the pattern."""
        if self.to is None:
            return default if self.by is None else self.by
        if self.to < pattern.generation:
            raise ValueError(
                f"can't go back to generation {abbreviated(self.to)}: "
                f"the pattern is at generation {abbreviated(pattern.generation)}"
            )
        return self.to - pattern.generation

    def require_span(self) -> None:
        if self.by is None and self.to is None:
            raise click.UsageError("say how far to look, with -g or --to")

    def jump(self, pattern: Pattern) -> Pattern:
        return pattern.advance(self.generations(pattern), progress=show_progress())


def _setup_options(command: Command) -> Command:
    """Adds -g, --to, --rule and --marks, which reach the command as one argument, `setup`."""

    @click.option("-g", "--generations", type=COUNT, help="Advance by N generations.")
    @click.option("--to", type=COUNT, help="Advance to generation N.")
    @rule_option
    @click.option(
        "--marks/--no-marks",
        default=None,
        help="Keep the marks of a History or Super pattern, or drop them.  "
        "[default: keep them to show or save, and drop them to count]",
    )
    @functools.wraps(command)
    def with_setup(**arguments: Any) -> None:
        setup = Setup(*map(arguments.pop, ("generations", "to", "rule", "marks")))
        if setup.by is not None and setup.to is not None:
            raise click.UsageError("give -g or --to, not both")
        with nullcontext() if arguments.get("output") in (None, "-") else saving_first():
            command(setup=setup, **arguments)

    return with_setup


def pattern_command(
    name: str = "source", metavar: str = "PATTERN", **settings: Any
) -> Callable[[Command], click.Command]:
    """Makes a command that has a PATTERN argument, a `setup` and the engine's options."""
    argument = click.argument(name, metavar=metavar, **settings)
    return lambda function: with_engine_options(click.command(argument(_setup_options(function))))
