"""A jump under any rule that is not plain, on the unbounded plane or on a grid."""

from hashlife.base.errors import LimitError, RuleError
from hashlife.base.limits import MAX_FILLED_GRID_CELLS
from hashlife.rules.rule import Rule
from hashlife.step import grids
from hashlife.step.automata import jump
from hashlife.tree.states import fitted
from hashlife.tree.tree import OddTree, Tree


def advance(tree: Tree, rule: Rule, generations: int, threads: int | None) -> Tree:
    tree = fitted(tree, rule, isinstance(tree, OddTree))
    if generations == 0:
        return tree
    if rule._family.fills_empty_space:
        _require_finite_grid(rule)
    if rule._grid:
        return grids.advance(tree, rule, rule._grid, generations, threads)
    return jump(tree, rule, generations, threads)


def _require_finite_grid(rule: Rule) -> None:
    if not (rule._grid and (box := rule._grid.box)):
        raise RuleError(
            f"{rule} turns empty space on, which would fill the infinite plane; "
            "give it a finite grid, with a suffix such as :T100,100"
        )
    if box.width * box.height > MAX_FILLED_GRID_CELLS:
        raise LimitError(
            f"{rule} turns empty space on, and for such a rule the limit is a grid of "
            f"{MAX_FILLED_GRID_CELLS:,} cells"
        )
