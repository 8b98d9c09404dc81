"""How the commands print."""

import json
import sys

import click


def printable(text: str) -> str:
    """A user's text with the characters that a terminal would act on, or choke on, spelt out."""
    shown = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def show_progress() -> bool:
    """The `progress` argument for a command's long calls: a bar, but only on a terminal."""
    return sys.stderr.isatty()
