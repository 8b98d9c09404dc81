"""How a pattern or a raster shows itself in a notebook, without importing the viewer.

The viewer is a higher layer, so the package's `__init__` hands its drawing function down to here.
"""

from collections.abc import Callable
from typing import Any

as_png: Callable[[Any], bytes]
