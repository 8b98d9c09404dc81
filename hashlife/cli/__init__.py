"""The `hashlife` command. Each subcommand parses, calls the library and prints."""

import gc
import signal
import sys
import warnings
from importlib import import_module
from typing import NoReturn

import click

from hashlife import HashLifeError, __version__
from hashlife.base.interrupts import deferred_interrupts
from hashlife.base.text import printable
from hashlife.cli import streams
from hashlife.cli.signals import StopSignals

# Each is the function of that name in the module of that name, imported only when it is wanted.
_COMMANDS = [
    "run",
    "image",
    "animate",
    "view",
    "population",
    "census",
    "objects",
    "when",
    "through",
    "fate",
    "identify",
    "survey",
    "patterns",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        with deferred_interrupts():  # Python drops a Ctrl-C that lands in an import's finalizers
            command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        gc.freeze()  # so that the collector never searches what has been imported
        gc.enable()
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hashlife")
def commands() -> None:
    """Conway's Game of Life on an unbounded plane.

    A PATTERN is a file, a name from `hashlife patterns`, an apgcode, or - for standard input.
    Numbers are exact: 1e9, 10^9, 2**40 and 1,000,000 all work.

    Try: hashlife run gosper-gun -g 1e9
    """


def main() -> None:
    streams.prepare()
    sys.set_int_max_str_digits(0)  # JSON integers are exact at any size
    warnings.formatwarning = lambda message, *_, **__: f"hashlife: warning: {message}\n"
    signals = StopSignals()
    try:
        with signals:
            # On Windows, click would take 2**40 for a wildcard, and turn $$ into $.
            commands.main(prog_name="hashlife", standalone_mode=False, windows_expand_args=False)
            sys.stdout.flush()
    except (Exception, KeyboardInterrupt) as error:
        # A library that is interrupted may raise an error of its own in place of ours.
        if signals.received == signal.SIGTERM:
            _fail("terminated", 128 + signal.SIGTERM)
        if signals.received or isinstance(error, click.Abort | KeyboardInterrupt):
            _fail("interrupted", 128 + signal.SIGINT)
        _report(error)


def _report(error: BaseException) -> NoReturn:
    """Ends with a line or two that name the cause. Only a bug of ours gives a traceback."""
    match error:
        case click.exceptions.NoArgsIsHelpError():
            error.show()
            sys.exit(2)
        case click.UsageError():
            command = error.ctx.command_path if error.ctx else "hashlife"
            _fail(f"{error.format_message()}\nSee '{command} --help'.", 2)
        case click.ClickException():
            _fail(error.format_message())
        case BrokenPipeError():
            sys.exit(1)  # the reader has all that it wants, as with `| head`
        case OSError():
            cause = error.strerror or str(error)
            _fail(f"{error.filename}: {cause}" if error.filename else cause)
        case HashLifeError() | ValueError():
            _fail(str(error))
        case MemoryError():
            _fail("the system refused more memory")
    raise error


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo("hashlife: " + "\n".join(map(printable, message.split("\n"))), err=True)
    sys.exit(status)
