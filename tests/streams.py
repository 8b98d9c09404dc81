"""Streams of spaceships that pass each other, and the switch that forces copying on or off."""

import random
from contextlib import contextmanager
from typing import NamedTuple

import naive
from hashlife import _core

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
LWSS = {(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)}


class Axis(NamedTuple):
    ship: set  # flies along it
    along: tuple
    across: tuple

    def put(self, cells, distance, lane):
        dx, dy = (distance * a + lane * b for a, b in zip(self.along, self.across, strict=True))
        return {(x + dx, y + dy) for x, y in cells}

    def ship_at(self, distance, lane, forward, phase):
        ship = naive.run(self.ship, phase) if phase else self.ship
        return self.put(ship if forward else {(-x, -y) for x, y in ship}, distance, lane)


AXES = {
    "diagonal": Axis(GLIDER, (1, 1), (1, 0)),
    "antidiagonal": Axis({(x, -y) for x, y in GLIDER}, (1, -1), (1, 0)),
    "row": Axis(LWSS, (1, 0), (0, 1)),
    "column": Axis({(y, x) for x, y in LWSS}, (0, 1), (1, 0)),
}


def stream(axis, lane, forward, count, gaps, seed):
    """Ships in random phases, with gaps from the range given, centred on distance 0."""
    chance = random.Random(seed)
    phases = [axis.ship_at(0, lane, forward, phase) for phase in range(4)]
    cells, distance = set(), -count * (gaps.start + gaps.stop) // 4
    for _ in range(count):
        cells |= axis.put(chance.choice(phases), distance, 0)
        distance += chance.choice(gaps)
    return cells


@contextmanager
def copying(use):
    """Runs with the case for opposing streams "ALWAYS" or "NEVER" used, from an empty cache."""
    _core.collect()
    _core.set_stream_use(_core.StreamUse[use])
    try:
        yield
    finally:
        _core.set_stream_use(_core.StreamUse.WHEN_IT_PAYS)
