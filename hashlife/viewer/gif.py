"""Writing a GIF a frame at a time, each holding only the pixels that have changed.

Pillow's own writer keeps every frame in memory, and its search for a palette reads every pixel of
each. Between two generations few pixels change, and their exact colours nearly always fit.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from hashlife.viewer.painting import Pixels

_TRANSPARENT = 255  # the place in each palette for pixels that stay as they were
_KEPT_EXACT = 63  # of a frame with too many colours for a palette, this many are kept exact
_KEEP_PREVIOUS_FRAME = 1  # a GIF's "disposal method"


def gif_pieces(frames: Iterator[Pixels], fps: float) -> Iterator[bytes]:
    """The bytes of a GIF that loops."""
    previous = None
    for number, frame in enumerate(frames):
        # A GIF counts in hundredths of a second. Rounding each start keeps the mean rate.
        start, end = (int(100 * count / fps + 0.5) for count in (number, number + 1))
        if previous is None:
            canvas = Image.new("P", frame.shape[::-1])
            yield from GifImagePlugin.getheader(canvas, info={"loop": 0})[0]
            changed = np.ones(frame.shape, np.bool_)
        else:
            changed = frame != previous
            changed[0, 0] |= not changed.any()  # a frame needs at least one pixel
        rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        yield from GifImagePlugin.getdata(
            _indexed(frame[box], changed[box]),
            (int(columns[0]), int(rows[0])),
            duration=10 * (end - start),
            disposal=_KEEP_PREVIOUS_FRAME,
            include_color_table=True,
            **({} if previous is None else {"transparency": _TRANSPARENT}),
        )
        previous = frame
    yield b";"


def _indexed(pixels: Pixels, changed: NDArray[np.bool_]) -> Image.Image:
    """An image with a palette, which is transparent where nothing has changed."""
    values = pixels[changed]
    colors, counts = np.unique(values, return_counts=True)
    palette, places = _palette(colors.view(np.uint8).reshape(-1, 4)[:, :3], counts)
    indices = np.full(pixels.shape, _TRANSPARENT, np.uint8)
    indices[changed] = places[np.searchsorted(colors, values)]
    image = Image.fromarray(indices)
    image.putpalette(palette.ljust(3 * 256, b"\0"))
    return image


def _palette(
    colors: NDArray[np.uint8], counts: NDArray[np.intp]
) -> tuple[bytes, NDArray[np.uint8]]:
    """A palette for these rows of RGB, and the place in it of each."""
    if len(colors) <= _TRANSPARENT:
        return colors.tobytes(), np.arange(len(colors), dtype=np.uint8)
    # Large areas keep their exact colour, or they would flicker. The rest are mostly edges of text.
    common, rare = np.split(np.argsort(-counts), [_KEPT_EXACT])
    merged = Image.fromarray(colors[np.newaxis, rare]).quantize(_TRANSPARENT - _KEPT_EXACT)
    places = np.empty(len(colors), np.uint8)
    places[common], places[rare] = np.arange(_KEPT_EXACT), np.asarray(merged)[0] + _KEPT_EXACT
    return colors[common].tobytes() + bytes(merged.getpalette() or []), places
