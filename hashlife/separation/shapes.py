"""Separating cells into objects, a window at a time. The method is in separation.hpp.

A shape is the cells of an object in reading order, as 32-bit x and y measured from the first.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hashlife import _core
from hashlife._core import Goal
from hashlife.base.geometry import Box
from hashlife.rules.hexagonal import hexagonal_symmetries
from hashlife.rules.neighbourhood import CENTRE, HEXAGONAL, MOORE
from hashlife.rules.rule import Rule, require_plain
from hashlife.tree.tree import Cell, Node

__all__ = [
    "ANY_SPAN",
    "Goal",
    "Places",
    "Separation",
    "cells_of",
    "join",
    "offsets_of",
    "separate",
    "shape_of",
    "size_of",
    "split_window",
]

ANY_SPAN = 1 << 30  # the widest that a shape can be
_ANY_WORK = (1 << 64) - 1

Places = NDArray[np.int64]  # rows of x and y, in reading order

join, split_window = _core.join, _core.split_window


class Separation(NamedTuple):
    """What lies in the core. Places are measured from the corner of the node."""

    objects: dict[bytes, Places]  # the first cell of each, by shape
    unidentified: Places  # the cells that are in no object
    fragments: dict[bytes, Places]  # the sets of touching cells among those, unless too wide
    horizon: int  # as was asked for, or less if the work ran out

    def placed(self) -> Iterator[tuple[bytes, int, int]]:
        """Each object's shape, and the x and y of its first cell."""
        return ((shape, x, y) for shape, at in self.objects.items() for x, y in at.tolist())


def separate(
    node: Node,
    rule: Rule,
    core: Box,
    watch: int,
    horizon: int,
    *,
    goal: Goal = Goal.LARGEST_OBJECTS,
    span: int = ANY_SPAN,
    work: int | None = None,
) -> Separation:
    """The objects that start in the core, and are back after from `watch` to `horizon` generations.

    All that an object covers meanwhile is at most `span` across. `work` is the most cells times
    generations to spend.
    """
    require_plain(rule, "a census")
    table = rule._table.to_bytes(64, "little")
    touching = CENTRE | (HEXAGONAL if hexagonal_symmetries(rule) else MOORE)
    objects, unidentified, fragments, reached = _core.separate(
        node, table, touching, goal, core, watch, horizon, span, work or _ANY_WORK
    )
    return Separation(_by_shape(objects), _places(unidentified), _by_shape(fragments), reached)


def _places(data: bytes) -> Places:
    return np.frombuffer(data, np.int64).reshape(-1, 2)


def _by_shape(places: dict[bytes, bytes]) -> dict[bytes, Places]:
    return {shape: _places(data) for shape, data in places.items()}


def size_of(shape: bytes) -> int:
    """The number of cells."""
    return len(shape) // 8


def offsets_of(shape: bytes) -> NDArray[np.int32]:
    return np.frombuffer(shape, np.int32).reshape(-1, 2)


def cells_of(shape: bytes, x: int = 0, y: int = 0) -> list[Cell]:
    """The cells of a shape whose first cell is (x, y)."""
    return [(x + dx, y + dy) for dx, dy in offsets_of(shape).tolist()]


def shape_of(cells: list[Cell]) -> bytes:
    """The shape of cells that are in reading order, and near the origin."""
    return bytes((np.array(cells) - cells[0]).astype(np.int32).data)
