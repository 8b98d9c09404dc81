"""Running a pattern backwards, where it is made of objects that don't meet.

A pattern has many pasts, but an object that repeats has an obvious one: its earlier phase, further
back along its path. We guess the objects, move each back, and run the result forwards to see that
it becomes the pattern.

If two objects would have met, that one run could spend for ever on the debris. So first we try
short runs, going back from the present, through each stretch of time in which two could be near.
"""

import math
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from itertools import combinations

from hashlife.base.geometry import Box, enclosing, padded
from hashlife.base.integers import abbreviated
from hashlife.base.limits import MAX_REWOUND_PERIOD
from hashlife.base.progress import report_done
from hashlife.rules.rule import Rule, without_grid
from hashlife.separation.layers import Layers, NoWayBackError, layers_of
from hashlife.step import Stepper, stepper_for
from hashlife.step.images import unfolded, wrapped
from hashlife.step.recurrence import Recurrence
from hashlife.tree.tree import Tree, union

_Zone = tuple[Recurrence, Box]  # a velocity, and a box that moves at it

_FIRST_STRIDE = 16  # generations; a longer run through a collision could make a great mess


def rewind(tree: Tree, rule: Rule, now: int, generations: int) -> Tree:
    """Cells that become these, which are at generation `now`, after so many generations."""
    try:
        if rule.strobes and generations > now and (generations - now) % 2:
            raise NoWayBackError(
                f"that is an odd number before generation 0, and under {rule} the background is "
                "on at odd generations; go back one more or one fewer"
            )
        if not generations:
            return tree
        return (_on_grid if rule.grid else _by_objects)(tree, stepper_for(rule, now), generations)
    except NoWayBackError as cause:
        raise ValueError(f"can't rewind by {abbreviated(generations)}: {cause}") from None


def _by_objects(tree: Tree, stepper: Stepper, generations: int) -> Tree:
    """Moves each object back, on the plane or on a torus."""
    plane, torus = _without_grid(stepper), stepper.rule.grid

    def attempt(by_census: bool) -> Tree:
        past = _Past(layers_of(tree, plane, torus, by_census=by_census), stepper)
        past.look_for_meetings(generations)
        past.check(0, generations)
        return past.at(generations)

    try:
        return attempt(by_census=plane.rule.is_plain)
    except NoWayBackError:
        # What looks like objects that meet may be one of a long period, such as a glider loop.
        if plane.rule.is_plain:
            with suppress(NoWayBackError):
                return attempt(by_census=False)
        raise


def _on_grid(tree: Tree, stepper: Stepper, generations: int) -> Tree:
    """Moves each object back if that works, and else goes round the pattern's own cycle."""
    grid = stepper.rule.grid
    assert grid
    cause = f"is not made of objects that stay clear of each other and of the {grid.name}'s edges"
    if tree and not stepper.fills_empty_space and grid.clearance(tree.bounds) >= 0:
        try:
            if grid.kind == "T":
                return _by_objects(tree, stepper, generations)
            earlier = _by_objects(tree, _without_grid(stepper), generations)
            fits = grid.clearance(earlier.bounds) >= 0
            if fits and stepper.after(-generations).advance(earlier, generations) == tree:
                return earlier
        except NoWayBackError as error:
            cause = str(error)
    match stepper.find_cycle(tree, MAX_REWOUND_PERIOD):
        case 0, period:
            return stepper.advance(tree, -generations % period)
    # The whole pattern may be a ship that flies along the grid's infinite side.
    if grid.box is None and (flight := stepper.find_recurrence(tree, MAX_REWOUND_PERIOD)):
        return _moved_back(tree, flight, stepper, generations)
    raise NoWayBackError(
        f"it does not repeat within {MAX_REWOUND_PERIOD:,} generations, and {cause}"
    )


def _without_grid(stepper: Stepper) -> Stepper:
    return stepper_for(without_grid(stepper.rule), stepper.odd)


def _moved_back(tree: Tree, motion: Recurrence, stepper: Stepper, generations: int) -> Tree:
    """The cells, moved back by whole periods and then run forwards for the excess."""
    periods, excess = divmod(-generations, motion.period)
    dx, dy = motion.displacement
    return stepper.advance(tree, excess).shift(periods * dx, periods * dy)


class _Past:
    """The pattern's past, on the assumption that its objects have never met.

    A layer is all the objects that have one period and displacement. Times are in generations ago.
    """

    def __init__(self, layers: Layers, stepper: Stepper) -> None:
        self._layers, self._stepper, self._plane = layers, stepper, _without_grid(stepper)
        self._torus = stepper.rule.grid

    def at(self, ago: int) -> Tree:
        return union(self._layer_at(motion, ago) for motion in self._layers)

    def _layer_at(self, motion: Recurrence, ago: int) -> Tree:
        cells = _moved_back(self._layers[motion], motion, self._plane, ago)
        return wrapped(cells, self._torus) if self._torus else cells

    def look_for_meetings(self, generations: int) -> None:
        """Raises an error at the latest meeting of two objects that it finds."""
        groups: dict[Recurrence, Layers] = defaultdict(dict)  # by velocity
        for motion, cells in self._layers.items():
            groups[motion.velocity][motion] = cells
        zones = {}  # a box for each group, which moves with it and holds its cells' neighbours too
        for velocity, layers in groups.items():
            # A group's objects move together, so if they don't meet in one period they never do.
            alone, period = _Past(layers, self._stepper), math.lcm(*(m.period for m in layers))
            alone._retrace(0, min(period, generations))
            alone.check(0, generations % period)
            zones[velocity] = enclosing(
                padded(cells.bounds, (2 * motion.period + 1) * self._plane.rule.range)
                for motion, cells in layers.items()
            )
        spans = [_encounter(*pair, generations) for pair in combinations(zones.items(), 2)]
        checked = 0
        # On a torus, objects that fly apart can meet again at any time.
        for start, end in [(0, generations)] if self._torus else sorted(spans):
            report_done(checked / generations)
            self._retrace(max(start, checked), end)
            checked = max(checked, end)

    def _retrace(self, start: int, end: int) -> None:
        stride = _FIRST_STRIDE
        while start < end:
            self.check(start, min(start + stride, end))
            start, stride = start + stride, 2 * stride

    def check(self, later: int, earlier: int) -> None:
        """Raises an error unless the cells of the earlier time become those of the later."""
        if not self._errors(later, earlier):
            return
        while earlier - later > 1:
            middle = (later + earlier) // 2
            later, earlier = (later, middle) if self._errors(later, middle) else (middle, earlier)
        first_error = next(self._errors(later, earlier).cells())
        x, y = (bit >> self._plane.patch_level for bit in first_error)
        when = f"{abbreviated(earlier)} generation{'' if earlier == 1 else 's'} ago"
        raise NoWayBackError(
            f"{self._objects_near(Box(x, y, 1, 1), earlier)} would have met {when}, "
            f"at ({abbreviated(x)}, {abbreviated(y)})"
        )

    def _errors(self, later: int, earlier: int) -> Tree:
        """The bits that are not as they should be after a run from one time to the other."""
        reached = self._stepper.after(-earlier).advance(self.at(earlier), earlier - later)
        return reached.patches ^ self._plane.fit(self.at(later)).patches

    def _objects_near(self, place: Box, ago: int) -> str:
        # Objects are named in a higher layer of the package, which only this message needs.
        describe = import_module("hashlife.analysis.objects.listing").describe_objects
        rule, torus, names = self._plane.rule, self._torus, []
        for motion in self._layers:
            cells = self._layer_at(motion, ago)
            if torus:
                cells = unfolded(cells, torus, padded(place, max(torus.width, torus.height)))
            names += describe(cells, rule, motion, padded(place, rule.range))
        return " and ".join(names) if len(names) > 1 else "its objects"


def _encounter(first: _Zone, second: _Zone, generations: int) -> tuple[int, int]:
    """The span of generations ago in which two moving boxes overlap. It is (0, 0) if they don't."""
    (u, a), (v, b) = first, second
    start, end = 0, generations
    gaps = (b.x - a.right, b.right - a.x), (b.y - a.bottom, b.bottom - a.y)
    for (near, far), own, other in zip(gaps, u.displacement, v.displacement, strict=True):
        # How fast the first moves towards the second, going back.
        if closing := Fraction(other, v.period) - Fraction(own, u.period):
            enters, leaves = sorted([near / closing, far / closing])
            start, end = max(start, math.floor(enters)), min(end, math.ceil(leaves))
        elif not near <= 0 <= far:
            return 0, 0
    return (start, end) if start < end else (0, 0)
