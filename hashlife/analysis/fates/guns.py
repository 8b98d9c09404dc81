"""Knowing a gun, and proving that it fires for ever.

One period on, a gun and its streams look the same except at the front, where there are more ships.
So only the difference between two generations is looked at, however long the streams are.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice

from hashlife.analysis.fates.timeline import Timeline
from hashlife.analysis.objects.motion import (
    Body,
    Velocity,
    bodies_in,
    by_velocity,
    passing,
    tree_of_bodies,
)
from hashlife.analysis.objects.species import Identity, Vector, identities
from hashlife.base.geometry import Box, enclosing, overlap, padded
from hashlife.base.limits import MAX_GUN_MULTIPLE
from hashlife.engine.progress import check_cancelled
from hashlife.engine.tree import Tree, union

_USUAL_MULTIPLES = 12  # of the population's period, that are all tried as the mechanism's
_MAX_FRONT_CELLS = 50_000
_MAX_SHIP_PERIOD, _SHIP_WORK = 1024, 1_000_000
_MAX_WIDENING = 4
_FIRST_LOOK = 8  # generations, after which most wrong periods have shown
_PERIODS_FOLLOWED = 16
_ASH_PERIOD, _SLOW_SHIP_CELLS = 120, 8  # a Cordership moves 10 cells in that time


@dataclass(frozen=True)
class Front:
    """A generation and the one `period` later are the same, but for ships `gone` and `new`."""

    period: int
    gone: list[Body]
    new: list[Body]

    @property
    def emitted(self) -> Counter[Identity]:
        gained = identities((body.species, 1) for body in self.new)
        gained.subtract(identities((body.species, 1) for body in self.gone))
        return Counter({identity: count for identity, count in gained.items() if count})


def find_gun(timeline: Timeline, generation: int, law_period: int) -> Front | None:
    """The front for the least period at which ships are the only gain."""
    rare = _rare_multiple(timeline, generation, law_period)
    for multiple in chain(range(1, _USUAL_MULTIPLES + 1), rare):
        if front := find_front(timeline, generation, multiple * law_period):
            for factor in _prime_factors(front.period):
                front = find_front(timeline, generation, front.period // factor) or front
            return front
    return None


def _rare_multiple(timeline: Timeline, generation: int, law_period: int) -> Iterator[int]:
    """The multiple at which the cells repeat where the pattern began, if it is not a usual one."""
    home = enclosing(filter(None, (timeline.at(early).box for early in (0, generation // 32))))
    start = timeline.at(generation)
    at_home = start.crop(home)
    most = min(8 * generation // law_period, MAX_GUN_MULTIPLE)
    for multiple, later in enumerate(islice(timeline.steps(start, law_period), 1, most + 1), 1):
        if later.crop(home) == at_home:
            if multiple > _USUAL_MULTIPLES:
                yield multiple
            return


def _prime_factors(number: int) -> Iterator[int]:
    factor = 2
    while number > 1:
        if number % factor:
            factor += 1
        else:
            number //= factor
            yield factor


def find_front(timeline: Timeline, generation: int, period: int) -> Front | None:
    before = timeline.at(generation)
    after = timeline.advance(before, period)
    zone = before ^ after
    if zone.population > _MAX_FRONT_CELLS:
        return None

    def runs_alone(gone: Tree, new: Tree, generations: int) -> bool:
        a, b, c, d = (timeline.advance(tree, generations) for tree in (before, after, gone, new))
        return a ^ b == c ^ d

    # A stray ship may share cells with where a new one will be, and then the zone cuts them both.
    for _ in range(_MAX_WIDENING + 1):
        check_cancelled()
        gone, new = zone & before, zone & after
        if runs_alone(gone, new, _FIRST_LOOK):
            break
        zone = union(zone.shift(dx, 0) for dx in (-1, 0, 1))
        zone = union(zone.shift(0, dy) for dy in (-1, 0, 1))
    else:
        return None
    new_ships = _ships_in(timeline, new)
    if not new_ships or (gone_ships := _ships_in(timeline, gone)) is None:
        return None
    front = Front(period, gone_ships, new_ships)
    gains = min(front.emitted.values(), default=0) > 0
    return front if gains and runs_alone(gone, new, _PERIODS_FOLLOWED * period) else None


def _ships_in(timeline: Timeline, tree: Tree) -> list[Body] | None:
    """The ships that the cells make up, or None if there is anything else."""
    if not tree:
        return []
    if _is_mostly_ash(timeline, tree):
        return None  # seeing it now halves the time for the puffer train
    horizon = min(_MAX_SHIP_PERIOD, _SHIP_WORK // tree.population)
    bodies = bodies_in(tree, timeline.rule, 2, horizon)
    return bodies if bodies and all(any(body.species.displacement) for body in bodies) else None


def _is_mostly_ash(timeline: Timeline, tree: Tree) -> bool:
    """A stream also covers its own cells, until its last ship has passed where the first was."""
    assert tree.box
    passed = _ASH_PERIOD << (max(tree.box.width, tree.box.height) // _SLOW_SHIP_CELLS).bit_length()
    return all(
        2 * (tree & timeline.advance(tree, time)).population > tree.population
        for time in (_ASH_PERIOD, passed)
    )


def front_for_stride(
    timeline: Timeline, generation: int, front: Front, law_period: int
) -> Front | None:
    """The front for a stride: a period after which the ships and the law are in phase as well."""
    periods = (body.species.period for body in front.gone + front.new)
    stride = math.lcm(front.period, law_period, *periods)
    whole = find_front(timeline, generation, stride)
    if not whole or any(stride % body.species.period for body in whole.gone + whole.new):
        return None
    return whole


def lasts(timeline: Timeline, generation: int, whole: Front) -> bool:
    """Whether the pattern is proved to make the gain of this stride for ever.

    In a stride, every ship comes back to its phase, and all change is in one box for each velocity.
    Pad each box by three strides at the speed of light, to make a zone. Suppose that one stride on
    each zone, moved with its ships, holds just what it held; that its way ahead is empty; and that
    no two ways cross. Then the next stride makes the same changes, moved along: a cell depends only
    on those within a stride of it, which are either unchanged or in the zone. So the same three
    things are true one stride later, and by induction for ever.
    """
    stride = whole.period
    before = timeline.at(generation)
    after = timeline.advance(before, stride)
    zones = {
        velocity: padded(enclosing(body.envelope for body in bodies), 3 * stride)
        for velocity, bodies in by_velocity(whole.gone + whole.new).items()
    }
    assert before.box
    everything = enclosing([before.box, *zones.values()])
    ways = [_way(zone, velocity, everything) for velocity, zone in zones.items()]
    if any(overlap(*pair) for pair in combinations(ways, 2)):
        return False
    for (velocity, zone), way in zip(zones.items(), ways, strict=True):
        dx, dy = _move(velocity, stride)
        inside = before.crop(zone)
        if after.shift(-dx, -dy).crop(zone) != inside:
            return False
        if not _is_clear(before.crop(way) - inside, zone, velocity):
            return False
    return True


def steady_since(timeline: Timeline, generation: int, whole: Front) -> int:
    """When the pattern began to change only as it does at the front, taken back along its way.

    A ship that was turned or made anew on the way shows here, even if the population is as before.
    """
    stride = whole.period
    gone, new = by_velocity(whole.gone), by_velocity(whole.new)
    changes = {
        _move(velocity, stride): tree_of_bodies(gone.get(velocity, []))
        ^ tree_of_bodies(new.get(velocity, []))
        for velocity in gone | new
    }

    def is_steady(time: int, tree: Tree) -> bool:
        strides, rest = divmod(generation - time, stride)
        before = timeline.advance(tree, rest)
        expected = union(
            change.shift(-strides * dx, -strides * dy) for (dx, dy), change in changes.items()
        )
        return before ^ timeline.advance(before, stride) == expected

    first = timeline.first(is_steady, generation)
    return first + (generation - first) % stride


def _move(velocity: Velocity, generations: int) -> Vector:
    dx, dy, time = velocity
    return dx * generations // time, dy * generations // time


def _way(zone: Box, velocity: Velocity, everything: Box) -> Box:
    """A box round all of `everything` that the zone will pass over.

    If the endless ways of two zones cross, they do within any box that holds both zones.
    """
    dx, dy, _ = velocity
    x, y = everything.x if dx < 0 else zone.x, everything.y if dy < 0 else zone.y
    right = everything.right if dx > 0 else zone.right
    bottom = everything.bottom if dy > 0 else zone.bottom
    return Box(x, y, right - x, bottom - y)


def _is_clear(obstacles: Tree, zone: Box, velocity: Velocity) -> bool:
    """Whether the moving zone misses every cell. Halves what it can't rule out as a whole."""
    pieces = [obstacles]
    while pieces:
        check_cancelled()
        piece = pieces.pop()
        if piece.box and passing(zone, velocity, piece.box, 0):
            x, y, width, height = piece.box
            if width == height == 1:
                return False
            half = (
                Box(x, y, width // 2, height) if width > height else Box(x, y, width, height // 2)
            )
            first = piece.crop(half)
            pieces += first, piece - first
    return True
