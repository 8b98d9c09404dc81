"""Jumps on a bounded grid, and its cycles.

A jump goes in strides. Between them we look for a cycle, after which any generation costs at most
one more period.
"""

import math
import warnings

from hashlife.base.integers import abbreviated
from hashlife.base.progress import tracking
from hashlife.rules.grid import Grid
from hashlife.rules.rule import Rule
from hashlife.step.grid_strides import GridStepper
from hashlife.tree.states import (
    joined,
)
from hashlife.tree.tree import Tree


def advance(tree: Tree, rule: Rule, grid: Grid, generations: int, threads: int | None) -> Tree:
    """The cells that many generations later. Any outside the grid last for just one step."""
    if tree.box and grid.clearance(tree.box) < 0:
        _warn_of_cells_outside(tree, rule, grid)
    stepper = GridStepper(rule, grid, threads)
    # Brent's method: compare with a saved state, which is renewed each time the strides double.
    saved, saved_at, strides, done = None, 0, 0, 0
    with tracking(None, "Advancing") as tracker:
        while done < generations and (tree or rule._family.fills_empty_space):
            count = min(stepper.stride(tree, strides), generations - done)
            tracker.begin(done / generations, (done + count) / generations)
            tree, count, period = stepper.run(tree, count)
            strides, done = strides + 1, done + count
            if done == generations:
                break
            if period:
                done = generations - (generations - done) % period
            elif saved is not None and (motion := _motion(saved, tree, grid)) is not None:
                cycles = (generations - done) // (done - saved_at)
                tree = _wrapped(tree.shift(cycles * motion[0], cycles * motion[1]), grid)
                saved, done = None, done + cycles * (done - saved_at)
            elif strides & (strides - 1) == 0:
                saved, saved_at = tree, done
    return tree


def _warn_of_cells_outside(tree: Tree, rule: Rule, grid: Grid) -> None:
    lost = tree.population - tree.crop(grid.clip(tree.bounds)).population
    spans = [
        f"{axis} from {first} to {first + side - 1}"
        for axis, first, side in [("x", grid.left, grid.width), ("y", grid.top, grid.height)]
        if side
    ]
    warnings.warn(
        f"the grid of {rule} has {' and '.join(spans)}; cells outside it vanish at the first step, "
        f"and this pattern has {abbreviated(lost)}",
        stacklevel=6,  # the caller of Pattern.advance
    )


def _motion(earlier: Tree, later: Tree, grid: Grid) -> tuple[int, int] | None:
    """How the cells have moved, if they are the same and will go on so. A torus has no places."""
    start, end = earlier.bounds, later.bounds
    dx, dy = end.x - start.x, end.y - start.y
    slides = grid.kind == "T" or not ((dx and grid.width) or (dy and grid.height))
    return (dx, dy) if slides and start[2:] == end[2:] and earlier.shape == later.shape else None


def _wrapped(tree: Tree, grid: Grid) -> Tree:
    """Cells that have been moved along a torus, brought back onto the grid."""
    if tree.box is None or grid.clearance(tree.box) >= 0:
        return tree
    images = grid.images(tree.box)
    return joined(tree.crop(image.box).shift(-image.dx, -image.dy) for image in images)


def find_cycle(tree: Tree, rule: Rule, limit: int) -> tuple[int, int] | None:
    """The generations before the cells first stand as they will again, and their least period.

    It is None if either is past `limit`. The cells are on a finite grid.
    """
    with tracking(None, "Finding the cycle") as tracker:
        tracker.begin(0, 0.5)
        late = tree.advance(rule, limit)
        tracker.begin(0.5, 0.5)
        period = _least_period(late, rule, limit)
        if period is None:
            return None
        # Double the step until the cells are on the cycle, and then halve it.
        start, step, growing, ahead = 0, 1, True, tree.advance(rule, period)
        if tree == ahead:
            return 0, period
        while step:
            pair = tree.advance(rule, step), ahead.advance(rule, step)
            if pair[0] == pair[1]:
                growing = False
            else:
                (tree, ahead), start = pair, start + step
            step = step * 2 if growing else step // 2
        return start + 1, period


def _least_period(tree: Tree, rule: Rule, limit: int) -> int | None:
    """By baby steps and giant steps, so that only about the square root of `limit` are taken."""
    stride = math.isqrt(limit) + 1
    seen, later = {tree: 0}, tree
    for step in range(1, stride + 1):
        later = later.advance(rule, 1)
        if later in seen:
            return step if seen[later] == 0 and step <= limit else None
        seen[later] = step
    for steps in range(2 * stride, limit + stride + 1, stride):
        later = later.advance(rule, stride)
        if later in seen:
            period = steps - seen[later]
            return period if period <= limit and tree.advance(rule, period) == tree else None
    return None
