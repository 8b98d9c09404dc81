"""Proof that a pattern is made of objects that never affect one another again.

Objects of one velocity keep their places, so watching them for a common period settles it. Objects
of different velocities are within reach of each other only while their envelopes pass, and those
few generations are run.
"""

import math
from collections.abc import Iterator
from itertools import combinations

from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.objects.motion import (
    REACH,
    Body,
    bodies_in,
    by_velocity,
    passing,
    relative,
    tree_of_bodies,
)
from hashlife.base.geometry import Box, enclosing, overlap, padded
from hashlife.base.limits import MAX_ASH_PERIOD
from hashlife.engine.progress import check_cancelled
from hashlife.engine.tree import Tree, union

_SHORT_PERIOD = 1024


class _Flock:
    """Objects that repeat together. Time counts from the generation at which they were found."""

    def __init__(self, timeline: Timeline, tree: Tree, bodies: list[Body]) -> None:
        self._timeline, self._phases = timeline, {0: tree}
        self._period = common_period(bodies)
        dx, dy, time = bodies[0].species.velocity
        self._dx, self._dy = dx * self._period // time, dy * self._period // time

    def at(self, time: int) -> Tree:
        periods, phase = divmod(time, self._period)
        if phase not in self._phases:
            self._phases[phase] = self._timeline.advance(self._phases[0], phase)
        return self._phases[phase].shift(periods * self._dx, periods * self._dy)


def common_period(bodies: list[Body]) -> int:
    return math.lcm(*{body.species.period for body in bodies})


class Ash:
    """The objects that make up one generation. Those of equal velocity never affect each other."""

    def __init__(self, timeline: Timeline, generation: int, bodies: list[Body]) -> None:
        self.bodies, self.groups = bodies, by_velocity(bodies)
        self._timeline, self._generation = timeline, generation
        passers = self.groups if len(self.groups) > 1 else {}
        self._envelopes = {key: [body.envelope for body in passers[key]] for key in passers}
        self._hulls = {velocity: enclosing(boxes) for velocity, boxes in self._envelopes.items()}
        flocks: list[list[Body]] = []
        for group in self.groups.values():
            if common_period(group) <= _SHORT_PERIOD:
                flocks.append(group)
            else:
                periods = {body.species.period for body in group}
                flocks += ([body for body in group if body.species.period == p] for p in periods)
        *smaller, largest = sorted(flocks, key=len)
        rest = timeline.at(generation)
        self._flocks = []
        for flock in smaller:
            rest -= (tree := tree_of_bodies(flock))
            self._flocks.append(_Flock(timeline, tree, flock))
        self._flocks.insert(0, _Flock(timeline, rest, largest))

    @staticmethod
    def find(timeline: Timeline, generation: int, watch: int, horizon: int) -> "Ash | None":
        """The ash at a generation that is not empty, if objects are all that there is."""
        tree = timeline.at(generation)
        while bodies := bodies_in(tree, timeline.rule, watch, horizon):
            needed = max(_watch_needed(group, watch) for group in by_velocity(bodies).values())
            if needed <= watch:
                return Ash(timeline, generation, bodies)
            if needed > MAX_ASH_PERIOD:
                break
            watch, horizon = needed, max(horizon, 2 * needed)
        return None

    def next_meeting(self, start: int, end: int | None = None) -> int | None:
        """The first generation from `start`, before `end`, whose objects affect each other.

        Before the generation at which they were found, it takes them back along their courses.
        """
        checked = start
        for passage in sorted(self._passages(start), key=lambda passage: passage.start):
            stop = passage.stop if end is None else min(passage.stop, end)
            for generation in range(max(passage.start, checked), stop):
                check_cancelled()
                later = self._timeline.advance(union(self._parts(generation)), 1)
                if not self._is_all_of(generation + 1, later):
                    return generation
            checked = max(checked, stop)
        return None

    def since(self) -> int:
        """The first generation from which the pattern is these objects and nothing else."""
        since = self._timeline.first(self._is_all_of, self._generation)
        # A ship can graze the ash and leave no trace, which bisection could step over.
        while (meeting := self.next_meeting(since, self._generation)) is not None:
            since = self._timeline.first(self._is_all_of, self._generation, meeting + 1)
        return since

    def _parts(self, generation: int) -> list[Tree]:
        return [flock.at(generation - self._generation) for flock in self._flocks]

    def _is_all_of(self, generation: int, tree: Tree) -> bool:
        parts = self._parts(generation)
        if tree.population != sum(part.population for part in parts):
            return False
        for part in parts:
            tree -= part
        return not tree

    def _passages(self, start: int) -> Iterator[range]:
        """The spells from `start` on in which two objects may be within reach of each other."""
        now = self._generation
        boxes = self._envelopes
        for few, many in combinations(sorted(boxes, key=lambda key: len(boxes[key])), 2):
            velocity, whole = relative(few, many), self._hulls[many]
            for box in boxes[few]:
                check_cancelled()
                if passing(box, velocity, whole, start - now):
                    for other in boxes[many]:
                        if times := passing(box, velocity, other, start - now):
                            yield range(now + times.start, now + times.stop)


def _watch_needed(group: list[Body], watched: int) -> int:
    """The generations that show these objects of one velocity in all their phases together.

    Only neighbours matter, so a collection of oscillators needs far less than its whole period.
    """
    if (period := common_period(group)) <= watched:
        return period
    if len(group) == 1:
        return 1
    needed = 1
    passed: list[tuple[Box, int]] = []
    for box, period in sorted((body.envelope, body.species.period) for body in group):
        check_cancelled()
        # What happens at a cell depends on its neighbours, which are all within reach of the last
        # of them in this order.
        reach = padded(box, REACH + 1)
        passed = [(other, p) for other, p in passed if other.right > reach.x]
        if near := [p for other, p in passed if overlap(other, reach)]:
            needed = max(needed, math.lcm(period, *near))
        passed.append((box, period))
    return needed
