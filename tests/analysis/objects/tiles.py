from contextlib import nullcontext
from unittest import mock

from hashlife.separation import reach


def in_tiles(tiled=True):
    """Within this, a small pattern is searched tile by tile, as a large one is."""
    return mock.patch.object(reach, "_CHEAP_WORK", 0) if tiled else nullcontext()
