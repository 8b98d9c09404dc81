"""What the studies ask of the core: separating cells into objects, a window at a time."""

from typing import NamedTuple

import numpy as np

from hashlife import _core
from hashlife.base.geometry import Box
from hashlife.engine.tree import Cell, Node
from hashlife.rules.rule import Rule

__all__ = [
    "MAX_SPAN",
    "Separation",
    "cells_of",
    "separate",
    "shape_of",
    "split_window",
]

MAX_SPAN = 1 << 30

split_window = _core.split_window


class Separation(NamedTuple):
    """What the core finds. An object is its shape and its first cell's x and y."""

    objects: list[tuple[bytes, int, int]]
    unidentified: int
    work: int  # cells times generations
    too_wide: bool


def separate(
    node: Node, rule: Rule, core: Box, watch: int, horizon: int, span: int = MAX_SPAN
) -> Separation:
    """The objects that start in the core, and are back after from `watch` to `horizon` generations.

    All that an object covers meanwhile is at most `span` across.
    """
    table = rule._table.to_bytes(64, "little")
    return Separation(*_core.separate(node, table, *core, watch, horizon, span))


def cells_of(shape: bytes, x: int = 0, y: int = 0) -> list[Cell]:
    """The cells of a shape whose first cell is (x, y)."""
    return [(x + dx, y + dy) for dx, dy in np.frombuffer(shape, np.int32).reshape(-1, 2).tolist()]


def shape_of(cells: list[Cell]) -> bytes:
    """The shape of cells that are in reading order, and near the origin."""
    return bytes((np.array(cells) - cells[0]).astype(np.int32).data)
