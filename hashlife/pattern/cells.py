"""Cells as a user gives them: pairs, a dict of states, or an array. Each is checked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from hashlife.base.errors import RuleError
from hashlife.base.geometry import as_cell
from hashlife.base.integers import IntLike, abbreviated, as_integer
from hashlife.rules.rule import Rule
from hashlife.tree.states import StateTree
from hashlife.tree.tree import MAX_WORD_LEVEL, Tree, union

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_PAIRS_AT_ONCE = 1 << 17


def tree_of_cells(cells: Iterable[Sequence[IntLike]] | Mapping[Any, IntLike], rule: Rule) -> Tree:
    if isinstance(cells, str | bytes):
        raise TypeError("cells are (x, y) pairs; for text use loads(), and for a name load()")
    if isinstance(cells, Mapping):
        states = {as_cell(pair): as_state(state, rule) for pair, state in cells.items()}
        return StateTree.from_states(states, rule.states)
    return union(map(_tree_of_pairs, _batches(cells)))


def tree_of_array(array: ArrayLike, rule: Rule) -> Tree:
    """The cells of a `[row, column]` array, from (0, 0)."""
    from hashlife.base.arrays import np

    values = np.asarray(array)
    if values.ndim != 2:
        raise ValueError(f"the array must have 2 dimensions, not {values.ndim}")
    if values.dtype.kind not in "biuf":
        raise TypeError(f"the array must hold booleans or numbers, not {values.dtype}")
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise ValueError("the array holds NaN, which is neither alive nor dead")
    if rule.states == 2:
        return Tree.from_array(values.astype(np.bool_, copy=False))
    for extreme in values.min(initial=0), values.max(initial=0):
        as_state(extreme.item(), rule)
    states = np.ascontiguousarray(values, np.uint8)
    if values.dtype.kind == "f" and (states != values).any():
        raise ValueError("the array holds a fraction, but states are whole numbers")
    return StateTree.from_state_array(states, rule.states)


def as_state(value: IntLike, rule: Rule) -> int:
    is_truth = getattr(value, "dtype", None) == "bool"  # NumPy's booleans are not integers
    state = bool(value) if is_truth else as_integer(value, "a state")
    if not 0 <= state < rule.states:
        raise RuleError(f"{rule} has the states 0 to {rule.states - 1}, not {abbreviated(state)}")
    return state


def _batches(pairs: Any) -> Iterator[Any]:
    """A few pairs at a time, since Ctrl-C can't stop the sorting or conversion of one batch."""
    if getattr(pairs, "ndim", 0) > 0:
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            yield pairs[start : start + _PAIRS_AT_ONCE]
    else:
        remaining = iter(pairs)
        while batch := list(islice(remaining, _PAIRS_AT_ONCE)):
            yield batch


def _tree_of_pairs(pairs: Any) -> Tree:
    """From a list or an array. An array of machine integers needs no loop in Python."""
    if type(pairs).__name__ == "ndarray" and pairs.dtype.kind in "iu" and pairs.shape[1:] == (2,):
        corner = pairs.min(axis=0)
        offsets = pairs.astype("u8") - corner.astype("u8")
        if offsets.max() < 1 << MAX_WORD_LEVEL:
            return Tree.from_offsets(offsets).shift(*corner.tolist())
    listed = pairs.tolist() if hasattr(pairs, "tolist") else pairs
    return Tree.from_cells([as_cell(pair) for pair in listed])
