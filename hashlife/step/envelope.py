"""Every cell that is alive at some time in a span of generations, at a cost by distinct nodes."""

from collections.abc import Callable

from hashlife import _core
from hashlife.base.errors import MemoryBudgetError
from hashlife.base.integers import describe_bytes, to_bytes
from hashlife.base.progress import begin_part, tracking
from hashlife.base.settings import stats
from hashlife.step.kernels import jump
from hashlife.tree.states import as_cells
from hashlife.tree.tree import Tree

# The core keeps all the results of one call alive, with their nodes. It gives up at a number that
# usually fits the budget with room to spare, since a store that is nearly full is slow.
_BUDGET_PER_RESULT = 1024
_LEAST_RESULTS = 1 << 16

# We give up when spans have failed to fit this often, while so many spans are still to go.
_MAX_FAILURES = 200
_HOPELESS_SPANS = 10**9


def trace(
    tree: Tree, base_case_after: Callable[[int], _core.Rule], generations: int
) -> tuple[Tree, Tree]:
    """The bits of the last generation, and the envelope, on the unbounded plane.

    It tries all the generations at once. If that needs too much memory, it goes on in spans that
    start short, and double for as long as they fit.
    """
    bits, visited = tree.patches, tree.occupied
    done, span, failures = 0, generations, 0
    with tracking():
        while done < generations and bits:
            span = min(span, generations - done)
            begin_part(done / generations, (done + span) / generations)
            if traced := _trace_at_once(bits, base_case_after(done), span):
                bits, done, span = traced[0], done + span, 2 * span
                visited |= as_cells(traced[1], tree.patch_level).occupied
                continue
            failures += 1
            if failures > _MAX_FAILURES and generations - done > _HOPELESS_SPANS * span:
                budget = describe_bytes(stats().budget)
                raise MemoryBudgetError(
                    f"this envelope doesn't fit the memory budget of {budget}; raise it with "
                    "hashlife.configure(memory=...), or ask for fewer generations"
                )
            span = max(span // 4, 1) if done else 1
    return bits, visited


def _trace_at_once(bits: Tree, base_case: _core.Rule, span: int) -> tuple[Tree, Tree] | None:
    """The last generation's bits, and those set in any after the first; or None if too large."""
    if span == 1:
        return (later := jump(bits, base_case, 1, None)), later
    max_results = max(stats().budget // _BUDGET_PER_RESULT, _LEAST_RESULTS)
    try:
        nodes = _core.envelope(bits.node, base_case, to_bytes(span), max_results)
    except MemoryBudgetError:
        return None
    if nodes is None:
        return None
    last, visited = map(bits.concentric, nodes)
    return last.around(last.bounds), visited.around(visited.bounds)
