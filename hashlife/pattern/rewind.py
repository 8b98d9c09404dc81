"""Running a pattern backwards, where it is made of objects that don't meet.

A pattern has many pasts, but an object that repeats has an obvious one: its earlier phase, further
back along its path. We guess the objects, move each back, and then prove the guess by running the
result forwards through every stretch of time in which two of them could be near each other.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from hashlife.base.geometry import Box, enclosing, padded
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_REWOUND_PERIOD
from hashlife.base.progress import report_done
from hashlife.rules.rule import Rule, without_grid
from hashlife.separation.layers import Layers, NotPeriodicError, layers_by_gaps, layers_by_objects
from hashlife.step import Stepper, stepper_for
from hashlife.tree.tree import Tree, union

_FIRST_STRIDE = 16  # generations; a longer run through a collision could make a great mess


class _NoWayBackError(ValueError):
    """The reason, for `rewind` to put into its message."""


class _Group(NamedTuple):
    """The layers that move at one velocity, in cells a generation."""

    velocity: tuple[Fraction, Fraction]
    layers: Layers

    @property
    def period(self) -> int:
        return math.lcm(*(motion.period for motion in self.layers))

    def reach(self, light_speed: int) -> Box:
        """A box that holds the cells and their neighbours, if it moves smoothly with them."""
        return enclosing(
            padded(tree.bounds, (2 * motion.period + 1) * light_speed)
            for motion, tree in self.layers.items()
        )


def rewind(tree: Tree, rule: Rule, now: int, generations: int) -> Tree:
    """Cells that become these, which are at generation `now`, after so many generations."""
    try:
        if rule.strobes and generations > now and (generations - now) % 2:
            raise _NoWayBackError(
                f"that is an odd number before generation 0, and under {rule} the background is "
                "on at odd generations; go back one more or one fewer"
            )
        if not generations:
            return tree
        return (_on_grid if rule.grid else _on_plane)(tree, stepper_for(rule, now), generations)
    except (NotPeriodicError, _NoWayBackError) as cause:
        raise ValueError(f"can't rewind by {abbreviated(generations)}: {cause}") from None


def _on_plane(tree: Tree, stepper: Stepper, generations: int) -> Tree:
    def proved(layers: Layers) -> Tree:
        _prove(layers, stepper, generations)
        return _earlier(layers, stepper, generations)

    try:
        return proved(layers_by_objects(tree, stepper))
    except (NotPeriodicError, _NoWayBackError):
        # What looks like objects that meet may be one of a long period, such as a glider loop.
        if stepper.rule.is_plain:
            with suppress(NotPeriodicError, _NoWayBackError):
                return proved(layers_by_gaps(tree, stepper))
        raise


def _on_grid(tree: Tree, stepper: Stepper, generations: int) -> Tree:
    """As on the plane if the edges make no difference, and else round the pattern's own cycle."""
    grid = stepper.rule.grid
    assert grid
    if tree and not stepper.fills_empty_space:
        with suppress(NotPeriodicError, _NoWayBackError):
            on_plane = stepper_for(without_grid(stepper.rule), stepper.odd)
            earlier = _on_plane(tree, on_plane, generations)
            fits = grid.clearance(earlier.bounds) >= 0
            if fits and stepper.after(-generations).advance(earlier, generations) == tree:
                return earlier
    match stepper.find_cycle(tree, MAX_REWOUND_PERIOD):
        case 0, period:
            return stepper.advance(tree, -generations % period)
    # It may fly along an infinite side.
    if grid.box is None and (flight := stepper.find_recurrence(tree, MAX_REWOUND_PERIOD)):
        return _earlier({flight: tree}, stepper, generations)
    raise _NoWayBackError(
        f"it does not repeat within {MAX_REWOUND_PERIOD:,} generations, and is not made of objects "
        f"that stay clear of each other and of the {grid.name}'s edges"
    )


def _earlier(layers: Layers, stepper: Stepper, generations: int) -> Tree:
    """Each layer moved back by whole periods, and then run forwards for the excess."""
    moved = []
    for motion, tree in layers.items():
        periods, excess = divmod(-generations, motion.period)
        dx, dy = motion.displacement
        moved.append(stepper.advance(tree, excess).shift(periods * dx, periods * dy))
    return union(moved)


def _prove(layers: Layers, stepper: Stepper, generations: int) -> None:
    groups = _by_velocity(layers)
    for group in groups:  # what holds for one period of a group holds for all of them
        _retrace(group.layers, stepper, 0, min(group.period, generations))
    pairs = combinations(groups, 2)
    encounters = [
        span for pair in pairs for span in _encounter(*pair, stepper.rule.range, generations)
    ]
    checked = 0
    for start, end in sorted(encounters):
        report_done(checked / generations)
        _retrace(layers, stepper, max(start, checked), end)
        checked = max(checked, end)


def _by_velocity(layers: Layers) -> Sequence[_Group]:
    groups: dict[tuple[Fraction, Fraction], Layers] = {}
    for motion, tree in layers.items():
        dx, dy = (Fraction(move, motion.period) for move in motion.displacement)
        groups.setdefault((dx, dy), {})[motion] = tree
    return [_Group(*item) for item in groups.items()]


def _encounter(
    first: _Group, second: _Group, light_speed: int, generations: int
) -> Iterator[tuple[int, int]]:
    """The span of generations ago, if any, in which the two groups' boxes overlap."""
    a, b = first.reach(light_speed), second.reach(light_speed)
    start, end = 0, generations
    gaps = (b.x - a.right, b.right - a.x), (b.y - a.bottom, b.bottom - a.y)
    for (near, far), own, other in zip(gaps, first.velocity, second.velocity, strict=True):
        if closing := other - own:  # how fast the first moves towards the second, going back
            enters, leaves = sorted([near / closing, far / closing])
            start, end = max(start, math.floor(enters)), min(end, math.ceil(leaves))
        elif not near <= 0 <= far:
            return
    if start < end:
        yield start, end


def _retrace(layers: Layers, stepper: Stepper, start: int, end: int) -> None:
    """Checks that the layers as of `end` generations ago become those of `start` ago."""

    def leads_to(back: int, later: int) -> bool:
        reached = stepper.after(-back).advance(_earlier(layers, stepper, back), back - later)
        return reached == _earlier(layers, stepper, later)

    stride = _FIRST_STRIDE
    while start < end:
        back = min(start + stride, end)
        if not leads_to(back, start):
            while back - start > 1:
                middle = (start + back) // 2
                start, back = (middle, back) if leads_to(middle, start) else (start, middle)
            ago = f"{abbreviated(back)} generation{'' if back == 1 else 's'}"
            raise _NoWayBackError(f"its objects would have met {ago} ago")
        start, stride = back, 2 * stride
