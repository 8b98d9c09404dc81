"""The `hashlife` command. Each subcommand parses, calls the library and prints."""

import os
import signal
import sys
import warnings
from importlib import import_module
from typing import NoReturn

import click

from hashlife import HashLifeError, __version__

# Each is the function of that name in the module of that name, imported only when it is wanted.
_COMMANDS = [
    "run",
    "image",
    "animate",
    "view",
    "population",
    "census",
    "fate",
    "survey",
    "patterns",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="hashlife")
def commands() -> None:
    """Conway's Game of Life on an unbounded plane.

    A PATTERN is a file, a name from `hashlife patterns`, an apgcode, or - for standard input.
    Numbers are exact: 1e9, 10^9, 2**40 and 1,000,000 all work.

    Try: hashlife run gosper-gun -g 1e9
    """


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which stops a command as tidily as Ctrl-C does."""


def main() -> None:
    signal.signal(signal.SIGTERM, _terminate)
    sys.set_int_max_str_digits(0)  # JSON integers are exact at any size
    warnings.formatwarning = lambda message, *_, **__: f"hashlife: warning: {message}\n"
    try:
        commands.main(prog_name="hashlife", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "hashlife"
        _fail(f"{error.format_message()}\nSee '{command} --help'.", 2)
    except click.ClickException as error:
        _fail(error.format_message())
    except (click.Abort, KeyboardInterrupt) as error:
        if isinstance(error.__cause__ or error, _Terminated):
            _fail("terminated", 128 + signal.SIGTERM)
        _fail("interrupted", 130)
    except BrokenPipeError:
        os._exit(1)  # the reader has gone, and a normal exit would try to write to it again
    except OSError as error:
        cause = error.strerror or str(error)
        _fail(f"{error.filename}: {cause}" if error.filename else cause)
    except (HashLifeError, ValueError) as error:
        _fail(str(error))
    except MemoryError:
        _fail("the system refused more memory")


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def _fail(message: str, status: int = 1) -> NoReturn:
    from hashlife.cli.output import printable

    click.echo("hashlife: " + "\n".join(map(printable, message.split("\n"))), err=True)
    sys.exit(status)
