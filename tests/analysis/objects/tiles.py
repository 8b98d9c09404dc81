from contextlib import contextmanager
from unittest import mock

from hashlife.separation import reach, search


@contextmanager
def in_tiles(tiled=True):
    """Within this, a small pattern is searched tile by tile, as a large one is."""
    with (
        mock.patch.object(reach, "_CHEAP_WORK", 0 if tiled else reach._CHEAP_WORK),
        mock.patch.object(search, "_FEW_CELLS", 0 if tiled else search._FEW_CELLS),
    ):
        yield
