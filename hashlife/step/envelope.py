"""Every cell that is alive at some time in a span of generations, at a cost by distinct nodes."""

from hashlife import _core
from hashlife.base.errors import MemoryBudgetError
from hashlife.base.integers import describe_bytes, to_bytes
from hashlife.base.limits import MAX_STATES
from hashlife.base.progress import Tracker, tracking
from hashlife.base.settings import stats
from hashlife.rules.rule import Rule
from hashlife.step import automata
from hashlife.tree.states import StateTree, from_patches
from hashlife.tree.tree import EMPTY, Node, OddTree, Tree

# The core keeps all the results of one call alive, with their nodes. It gives up at a number that
# usually fits the budget with room to spare, since a store that is nearly full is slow.
_BUDGET_PER_RESULT = 1024
_LEAST_RESULTS = 1 << 16

# When spans have failed to fit this often, and this many of them are still to go, we give up.
_PATIENCE, _HOPELESS_SPANS = 200, 10**9


def envelope(tree: Tree, rule: Rule, generations: int, tracker: Tracker) -> Tree:
    """The cells that are not empty in the tree, or in any of its next so many generations."""
    if rule._grid or rule._family.fills_empty_space:
        return _on_grid(tree, rule, generations, tracker)
    tracker.begin(0, 1)
    return _on_plane(tree, rule, generations)[1]


def _occupied(tree: Tree) -> Tree:
    return tree.where(range(1, MAX_STATES))


def _on_grid(tree: Tree, rule: Rule, generations: int, tracker: Tracker) -> Tree:
    """Goes a generation at a time while an edge is in reach, and stops once the cells repeat."""
    visited, done, strides = _occupied(tree), 0, 0
    saved, saved_at, since_saved = tree, 0, EMPTY
    while done < generations:
        if done > saved_at and (move := _move_along_grid(saved, tree, rule)) is not None:
            if move == (0, 0):
                break
            periods = (generations - done) // (done - saved_at)
            visited |= _copies(since_saved, move, periods)
            tree = tree.shift(periods * move[0], periods * move[1])
            done += periods * (done - saved_at)
            strides = 0
            if done == generations:
                break
        if strides & (strides - 1) == 0:  # Brent's method: renew it each time the strides double
            saved, saved_at, since_saved = tree, done, EMPTY
        span = 1
        if rule._grid and tree.box and not rule._family.fills_empty_space:
            span = min(max(rule._grid.clearance(tree.box) // rule._range, 1), generations - done)
        tracker.begin(done / generations, (done + span) / generations)
        if span > 1:
            tree, cells = _on_plane(tree, rule, span)
        else:
            tree = tree.advance(rule, 1)
            cells = _occupied(tree)
        since_saved, done, strides = since_saved | cells, done + span, strides + 1
        visited |= cells
    return visited


def _move_along_grid(earlier: Tree, later: Tree, rule: Rule) -> tuple[int, int] | None:
    """How far the cells have moved, if they are the same and will go on doing that."""
    dx, dy = later.bounds.x - earlier.bounds.x, later.bounds.y - earlier.bounds.y
    is_free = rule._grid.is_alike_after(dx, dy) if rule._grid else (dx, dy) == (0, 0)
    is_same = is_free and later.bounds[2:] == earlier.bounds[2:] and later == earlier.shift(dx, dy)
    return (dx, dy) if is_same else None


def _copies(cells: Tree, move: tuple[int, int], count: int) -> Tree:
    """The cells moved once, twice, and so on up to `count` times. It goes by doubling."""
    (dx, dy), row, length = move, EMPTY, 0
    for bit in f"{count:b}":
        row, length = row | row.shift(length * dx, length * dy), 2 * length
        if bit == "1":
            length += 1
            row |= cells.shift(length * dx, length * dy)
    return row


def _on_plane(tree: Tree, rule: Rule, generations: int) -> tuple[Tree, Tree]:
    """The last generation and the envelope, whatever the rule's grid.

    It tries all the generations at once. If that needs too much memory, it goes on in spans that
    start short, and double for as long as they fit.
    """
    visited, done, span, failures = _occupied(tree), 0, generations, 0
    with tracking(None, "") as tracker:
        while done < generations and tree:
            span = min(span, generations - done)
            tracker.begin(done / generations, (done + span) / generations)
            if traced := _trace(tree, rule, span):
                tree, done, span = traced[0], done + span, 2 * span
                visited |= _occupied(traced[1])
                continue
            failures += 1
            if failures > _PATIENCE and generations - done > _HOPELESS_SPANS * span:
                budget = describe_bytes(stats().budget)
                raise MemoryBudgetError(
                    f"this envelope doesn't fit the memory budget of {budget}; raise it with "
                    "hashlife.configure(memory=...), or ask for fewer generations"
                )
            span = max(span // 4, 1) if done else 1
    return tree, visited


def _trace(tree: Tree, rule: Rule, generations: int) -> tuple[Tree, Tree] | None:
    """The last generation, and the bits of all after the first; or None if they don't fit."""
    if generations == 1:
        return (later := automata.jump(tree, rule, 1, None)), later
    odd, bits = isinstance(tree, OddTree), tree.patches
    base_case = automata.base_case(rule._family, odd, tree.patch_level)
    max_results = max(stats().budget // _BUDGET_PER_RESULT, _LEAST_RESULTS)
    try:
        nodes = _core.envelope(bits.node, base_case, to_bytes(generations), max_results)
    except MemoryBudgetError:
        return None
    if nodes is None:
        return None
    last, visited = (_placed(node, bits) for node in nodes)
    # The union of two states' bits can be past the rule's last state, so set no limit on them.
    visited = StateTree(visited, tree.patch_level) if tree.patch_level else visited
    return from_patches(last, rule, odd != generations % 2), visited


def _placed(node: Node, source: Tree) -> Tree:
    """A node that has the same centre as the source's, without its empty margin."""
    growth = ((1 << node.level) - (1 << source.level)) >> 1
    tree = Tree(node, source.x - growth, source.y - growth)
    return tree.around(tree.bounds)
