"""Patterns to and from files and text. Each format has a module, with its `read` and `write`."""

from hashlife.formats.names import catalogue
from hashlife.formats.reading import load, loads
from hashlife.formats.writing import check_savable, dumps, save

__all__ = ["catalogue", "check_savable", "dumps", "load", "loads", "save"]
