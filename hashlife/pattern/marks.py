"""The marks of History and Super: states above 1, which annotate a two-state pattern.

Odd states are alive, marked or not. A cell in an even state is dead, and only marked.
"""

from hashlife.pattern.pattern import Pattern
from hashlife.rules.rule import without_marks
from hashlife.tree.tree import Tree

# This state kills its neighbours, so a pattern that has it runs differently without its marks.
_BOUNDARY_STATE = 6


def has_marks(pattern: Pattern) -> bool:
    return without_marks(pattern.rule) is not None and max(pattern.state_counts, default=0) > 1


def count_only_marked(pattern: Pattern) -> int:
    """How many cells of the pattern's population are dead but marked. Under other rules, 0."""
    if without_marks(pattern.rule) is None:
        return 0
    return sum(count for state, count in pattern.state_counts.items() if state % 2 == 0)


def live_cells(marked: Tree) -> Tree:
    return marked.where(range(1, 26, 2))


def drop_marks(pattern: Pattern) -> Pattern:
    """The live cells under the plain rule, or the pattern itself if they would run differently."""
    plain = without_marks(pattern.rule)
    if plain is None or pattern._tree.where([_BOUNDARY_STATE]):
        return pattern
    return pattern.replace(rule=plain)
