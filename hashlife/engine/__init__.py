"""The Python side of the compiled core. Nothing outside this folder imports `_core`."""

from hashlife.engine.settings import Stats

__all__ = ["Stats"]  # pickles from release 1.0 look for it here
