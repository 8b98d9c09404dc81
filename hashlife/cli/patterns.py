"""`hashlife patterns`."""

import click

import hashlife
from hashlife.analysis.tables import Table
from hashlife.cli import options
from hashlife.cli.output import print_json
from hashlife.formats.names import catalogue_file


@click.command()
@options.json_option
def patterns(as_json: bool) -> None:
    """List the patterns that open by name."""
    # We load each by its path. By name, a file of that name in the user's folder would be opened.
    entries = [hashlife.load(catalogue_file(name) or name) for name in hashlife.catalogue()]
    if as_json:
        print_json(
            [
                {"name": p.name, "population": p.population, "description": p.comments[-1]}
                for p in entries
            ]
        )
        return
    rows = [(p.name or "", str(p.population), p.comments[-1]) for p in entries]
    click.echo(Table("", ("name", "cells", "description"), rows).text())
