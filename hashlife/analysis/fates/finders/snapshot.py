"""Which recurrences the live cells of one generation obey, square by square.

Here a live cell obeys a recurrence if it has a copy both one period earlier and one period later,
each moved by the displacement. A square obeys a recurrence if all its live cells do.
"""

import heapq
from collections.abc import Sequence
from itertools import count, product
from typing import NamedTuple

from hashlife.analysis.fates.proofs.zones import quarters
from hashlife.analysis.fates.timeline import Timeline
from hashlife.base.geometry import Box
from hashlife.base.progress import check_cancelled
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import LEAF_LEVEL, Node, Tree

_SQUARES = 256  # about how many a pattern is cut into. More give tighter zones, but take longer
_SQUARES_SEARCHED = 2000  # for an unexplained cell, before giving up


class Square(NamedTuple):
    """A node of the pattern, and for each recurrence the same node less the cells that break it."""

    x: int
    y: int
    node: Node
    obedient: tuple[Node, ...]

    @property
    def cells(self) -> Tree:
        return Tree(self.node, self.x, self.y)

    @property
    def obeys(self) -> frozenset[int]:
        return frozenset(place for place, node in enumerate(self.obedient) if node == self.node)

    def quarters(self) -> list["Square"]:
        half = 1 << self.node.level - 1
        children = zip(*(node.children() for node in (self.node, *self.obedient)), strict=True)
        return [
            Square(self.x + i % 2 * half, self.y + i // 2 * half, nodes[0], nodes[1:])
            for i, nodes in enumerate(children)
            if nodes[0]
        ]


class Snapshot:
    """One generation. Its `age` counts from `start`, when the pattern took its present course."""

    def __init__(self, timeline: Timeline, generation: int, start: int = 0) -> None:
        self.timeline, self.generation, self.age = timeline, generation, generation - start
        self.cells = timeline.at(generation)
        self._obedient: dict[Recurrence, Node] = {}

    def _root(self, recurrences: Sequence[Recurrence]) -> Square:
        for recurrence in set(recurrences) - self._obedient.keys():
            period, (dx, dy) = recurrence.period, recurrence.displacement
            before = self.timeline.at(self.generation - period).shift(dx, dy)
            after = self.timeline.at(self.generation + period).shift(-dx, -dy)
            self._obedient[recurrence] = (self.cells & before & after).node
        obedient = tuple(self._obedient[recurrence] for recurrence in recurrences)
        return Square(self.cells.x, self.cells.y, self.cells.node, obedient)

    def farthest_unexplained(self, recurrences: Sequence[Recurrence], a: int, b: int) -> Box | None:
        """The box of the cells that are farthest in direction (a, b) and obey no recurrence."""
        queue: list[tuple[int, int, Square]] = []
        order = count()
        squares = [self._root(recurrences)]
        for _ in range(_SQUARES_SEARCHED):
            for square in squares:
                if not square.obeys:
                    x, y, width, height = square.cells.bounds
                    reach = a * (x + width * (a > 0)) + b * (y + height * (b > 0))
                    heapq.heappush(queue, (-reach, next(order), square))
            if not queue:
                break
            _, _, square = heapq.heappop(queue)
            if square.node.level == LEAF_LEVEL:
                return square.cells.box
            squares = square.quarters()
        return None

    def squares(self, recurrences: Sequence[Recurrence]) -> list[tuple[Tree, frozenset[int]]]:
        """The squares that break some recurrence, each with the recurrences that it does obey.

        A square that obeys none is cut finer, since it may hold two things that each obey one.
        """
        found: list[tuple[Tree, frozenset[int]]] = []
        squares = [self._root(recurrences)]
        while squares and len(squares) < _SQUARES and squares[0].node.level > LEAF_LEVEL:
            while squares and len(squares) < _SQUARES and squares[0].node.level > LEAF_LEVEL:
                check_cancelled()
                smaller = (quarter for square in squares for quarter in square.quarters())
                squares = [square for square in smaller if len(square.obeys) < len(recurrences)]
            found += _with_neighbours([square for square in squares if square.obeys])
            squares = [square for square in squares if not square.obeys]
        return found + [(square.cells, square.obeys) for square in squares]


def _with_neighbours(squares: list[Square]) -> list[tuple[Tree, frozenset[int]]]:
    """Each square's cells and what they obey, which is lowered to match an adjacent square's.

    A square may hold only a sliver of an object, and a sliver can obey a recurrence by chance.
    """
    own = {(square.x, square.y): square.obeys for square in squares}
    found = []
    for square in squares:
        side, obeys = 1 << square.node.level, own[square.x, square.y]
        for dx, dy in product((-side, 0, side), repeat=2):
            if (theirs := own.get((square.x + dx, square.y + dy))) and theirs < obeys:
                obeys = theirs
        found.append((square.cells, obeys))
    return found


def boxes_round(cells: Tree) -> list[Box]:
    """Some boxes that together hold all the cells, and little else."""
    pieces = [cells] if cells else []
    while pieces and len(pieces) < _SQUARES // 2 and pieces[0].node.level > LEAF_LEVEL:
        pieces = [quarter for piece in pieces for quarter in quarters(piece)]
    return [piece.bounds for piece in pieces]
