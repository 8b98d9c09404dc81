"""Whether a pattern comes back, and after how long."""

from dataclasses import dataclass

from hashlife.engine.tree import Tree
from hashlife.rules.rule import Rule


@dataclass(frozen=True)
class Recurrence:
    """After `period` generations, and no sooner, the cells are back, moved by `displacement`."""

    period: int
    displacement: tuple[int, int]


def find_recurrence(
    tree: Tree, rule: Rule, max_period: int, *, max_population: int | None = None
) -> Recurrence | None:
    """How these very cells come back within `max_period` generations. No cells have period 1.

    The search also gives up at a generation with more than `max_population` cells.
    """
    start = tree.box
    if start is None:
        return Recurrence(1, (0, 0))
    later = tree
    for period in range(1, max_period + 1):
        later = later.advance(rule, 1)
        box = later.box
        if box is None or (max_population is not None and later.population > max_population):
            break
        if (box.width, box.height) == (start.width, start.height) and later.shape == tree.shape:
            return Recurrence(period, (box.x - start.x, box.y - start.y))
    return None
