"""The random cells that lifelib draws from a Catagolue seed, before any symmetry unfolds them.

They are the bits of the seed's SHA-256. A soup that needs more bits goes on with the digests of the
seed, a colon and a counter.
"""

import hashlib
import re
from collections.abc import Iterator
from itertools import count, islice, product

import numpy as np

from hashlife.pattern.symmetry import Cells, symmetry_of

# Two phases of a glider that heads north-west.
_GLIDERS = np.array(
    [[[1, 1, 1], [1, 0, 0], [0, 1, 0]], [[0, 1, 1], [1, 1, 0], [0, 0, 1]]], np.bool_
)
GLIDER_REACH = 128  # every glider of a collision lies within this many cells of (0, 0)


def hashed_block(seed: str, symmetry: str) -> Cells:
    seed, name = seed.removeprefix("@"), symmetry.lstrip("i")  # to lifelib, @ is a switch
    if match := re.fullmatch("Mateon1_Glider(.)_(.)_(.)_Test", name):
        return _collision(seed, *map(int, match.groups()))
    width, height = symmetry_of(name).block_size or (16, 16)
    data = np.frombuffer(b"".join(islice(_digests(seed, 3), width * height // 256)), np.uint8)
    if name.startswith("Mateon1"):
        # Each eight bytes fill a square of 8 by 8 cells, a byte to a row.
        rows = data.reshape(height // 8, width // 8, 8).swapaxes(1, 2).reshape(height, -1)
        return np.unpackbits(rows, axis=1, bitorder="little").view(np.bool_)
    bits = np.unpackbits(data).view(np.bool_).reshape(height, width)
    if name in ("C2_2", "G2_2") and not seed.startswith("l_"):
        bits = bits.T  # Catagolue's older searchers made these soups the other way round
    return bits[:, ::-1]


def _digests(seed: str, counter_digits: int) -> Iterator[bytes]:
    for counter in count():
        text = f"{seed}:{counter:0{counter_digits}}" if counter else seed
        yield hashlib.sha256(text.encode(errors="surrogateescape")).digest()


def _collision(seed: str, gliders: int, lane_bits: int, distance_bits: int) -> Cells:
    """So many gliders from each diagonal, aimed near the middle of the array."""
    bits = (byte >> bit & 1 for digest in _digests(seed, 1) for byte in digest for bit in range(8))
    cells = np.zeros((2 * GLIDER_REACH,) * 2, np.bool_)
    for south, east in product((-1, 1), repeat=2):
        placed = 0
        while placed < gliders:
            sideways, is_flipped, phase, lane, distance = (
                sum(next(bits) << place for place in range(size))
                for size in (1, 1, 1, lane_bits, distance_bits)
            )
            x = GLIDER_REACH + east * (distance + 4 + (lane + 1 if sideways else 0))
            y = GLIDER_REACH + south * (distance + 4 + (0 if sideways else lane))
            if not cells[y - 2 : y + 5, x - 2 : x + 5].any():
                glider = _GLIDERS[phase].T if is_flipped else _GLIDERS[phase]
                cells[y : y + 3, x : x + 3] = glider[::south, ::east]
                placed += 1
    return cells
