"""Knowing a gun, and proving that it fires for ever.

One period on, a gun and its streams look the same except at the front, where there are more ships.
So only the difference between two generations is looked at, however long the streams are.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from hashlife.analysis.motion import (
    Body,
    Velocity,
    bodies_in,
    by_velocity,
    hull,
    overlap,
    padded,
    passing,
)
from hashlife.analysis.objects import Identity, identities
from hashlife.analysis.timeline import Timeline
from hashlife.geometry import Box
from hashlife.progress import native_progress
from hashlife.tree import Tree, union

_MAX_MULTIPLE = 12  # of the population's period, that the mechanism's may be
_MAX_FRONT_CELLS = 50_000
_MAX_SHIP_PERIOD, _SHIP_WORK = 1024, 1_000_000
_MAX_WIDENING = 4
_FIRST_LOOK = 8  # generations, after which most wrong periods have shown
_PERIODS_FOLLOWED = 16
_ASH_PERIOD = 120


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
    for multiple in range(1, _MAX_MULTIPLE + 1):
        if front := find_front(timeline, generation, multiple * law_period):
            for factor in _prime_factors(front.period):
                front = find_front(timeline, generation, front.period // factor) or front
            return front
    return None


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
        native_progress(0)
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
    if 2 * (tree & timeline.advance(tree, _ASH_PERIOD)).population > tree.population:
        return None  # mostly a puffer's ash: seeing it now halves the time for the puffer train
    horizon = min(_MAX_SHIP_PERIOD, _SHIP_WORK // tree.population)
    bodies = bodies_in(tree, timeline.rule, 2, horizon)
    return bodies if bodies and all(any(body.species.displacement) for body in bodies) else None


def lasting_stride(
    timeline: Timeline, generation: int, front: Front, law_period: int
) -> int | None:
    """A number of generations in which the pattern is proved to make the same gain for ever.

    In a stride, every ship comes back to its phase, and all change is in one box for each velocity.
    Pad each box by three strides at the speed of light, to make a zone. Suppose that one stride on
    each zone, moved with its ships, holds just what it held; that its way ahead is empty; and that
    no two ways cross. Then the next stride makes the same changes, moved along: a cell depends only
    on those within a stride of it, which are either unchanged or in the zone. So the same three
    things are true one stride later, and by induction for ever.
    """
    periods = (body.species.period for body in front.gone + front.new)
    stride = math.lcm(front.period, law_period, *periods)
    whole = find_front(timeline, generation, stride)
    if not whole or any(stride % body.species.period for body in whole.gone + whole.new):
        return None
    before = timeline.at(generation)
    after = timeline.advance(before, stride)
    zones = {
        velocity: padded(hull(body.envelope for body in bodies), 3 * stride)
        for velocity, bodies in by_velocity(whole.gone + whole.new).items()
    }
    assert before.box
    everything = hull([before.box, *zones.values()])
    ways = [_way(zone, velocity, everything) for velocity, zone in zones.items()]
    if any(overlap(*pair) for pair in combinations(ways, 2)):
        return None
    for (velocity, zone), way in zip(zones.items(), ways, strict=True):
        dx, dy = (move * stride // velocity[2] for move in velocity[:2])
        inside = before.crop(zone)
        if after.shift(-dx, -dy).crop(zone) != inside:
            return None
        if not _is_clear(before.crop(way) - inside, zone, velocity):
            return None
    return stride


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
        native_progress(0)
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
